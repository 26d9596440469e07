package solve

import (
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/simplex"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file bounds a node by column generation. A linear program mixes whole orders, called patterns,
// so that each item is covered and each shop has at most one order. Its duals put a price on each item,
// and each stall then looks for an order that is a bargain at those prices.
//
// The program only suggests prices. The bound is worked out from the stalls' best orders alone, and holds for any prices.

// A pattern is one order at a stall.
type pattern struct {
	simplex.Column
	stall int32
	lines []patternLine // by arc
	total float64
}

// A patternLine is some steps of one of the search's arcs.
type patternLine struct {
	arc   int32
	steps int64
}

// A generator is the part of a search that works with patterns.
type generator struct {
	*search
	even    bool // as [Problem.Even] says
	program simplex.Program
	// The program has a row for each item, then one for the quota if there is one, then one for each shop that has had a pattern.
	// Two columns for each item buy and sell it at the edges of a box around the best prices, which keeps the duals from swinging wildly.
	buys, sells []simplex.Column
	spareQuota  simplex.Column
	noOrder     []simplex.Column // by shop
	// patterns are those that this node allows.
	patterns []*pattern
	columns  []*simplex.Column

	// prices are by item, and then comes the toll on a rationed stall. best holds those of the best bound.
	prices, best []float64
	rebates      []float64 // by stall
	// gains holds what each shop adds to the last bound.
	gains []float64

	menus    []menu
	menuArcs []menuArc
	spans    []span
	ends     []end
	knapsack knapsack
	round
	history
}

func newGenerator(s *search) *generator {
	items := len(s.needs)
	g := &generator{
		search: s, buys: make([]simplex.Column, items), sells: make([]simplex.Column, items), noOrder: make([]simplex.Column, len(s.shops)),
		prices: make([]float64, items+1), best: make([]float64, items+1),
		rebates: make([]float64, len(s.stalls)), gains: make([]float64, len(s.shops)),
	}
	g.even, g.aspiration, g.own = s.Even(), money.Beyond+1, make([]sides, len(s.stalls)+len(s.arcs))
	for i := range items {
		g.best[i] = s.minor(s.duals[i])
		g.sells[i].Entries = []simplex.Entry{{Row: g.program.AddRow(1-nudge(i), &g.buys[i]), Value: -1}}
	}
	if s.quota != unlimited {
		g.program.AddRow(float64(s.quota)+nudge(items), &g.spareQuota)
	}
	return g
}

// nudge returns a tiny amount that differs from row to row. Targets that are nudged keep the simplex method from stalling on ties.
func nudge(row int) float64 { return float64(1000+row*7919%997) / 1e10 }

// newPattern returns the order that a knapsack found.
func (g *generator) newPattern(k *knapsack) *pattern {
	p := &pattern{stall: k.id}
	var goods float64
	for n := range k.arcs {
		c := &k.arcs[n]
		steps := c.ends[c.best].steps
		if i := slices.IndexFunc(k.best, func(mv *move) bool { return mv.arc == int32(n) }); i >= 0 {
			steps = k.best[i].steps
		}
		if steps == 0 {
			continue
		}
		l := g.lineOf(c.arc)
		goods += float64(g.cost(l, steps))
		p.lines = append(p.lines, patternLine{g.view.arcs[c.arc].id, steps})
		p.Entries = append(p.Entries, simplex.Entry{Row: int(l.item), Value: float64(g.supplied(l, steps)) / float64(g.needs[l.item].Units)})
	}
	p.total = k.total(goods)
	p.Cost = p.total
	if k.rationed {
		p.Entries = append(p.Entries, simplex.Entry{Row: len(g.needs), Value: 1})
	}
	g.work += int64(60 + 20*len(p.lines))
	return p
}

// add offers a pattern to the program.
func (g *generator) add(p *pattern) {
	none := &g.noOrder[g.stalls[p.stall].shop]
	if none.Entries == nil {
		g.program.AddRow(1+nudge(len(g.program.Basis)), none)
		g.columns = append(g.columns, none)
	}
	p.Entries = append(p.Entries, none.Entries[0])
	g.patterns, g.columns, p.Meaning = append(g.patterns, p), append(g.columns, &p.Column), p
}

// allows reports whether the decisions so far allow a pattern.
func (g *generator) allows(p *pattern, forced []int) bool {
	if g.stalls[p.stall].state == closed {
		return false
	}
	lacking := forced[p.stall]
	for _, line := range p.lines {
		a := &g.arcs[line.arc]
		if line.steps < a.lo || line.steps > a.hi {
			return false
		}
		if a.lo > 0 {
			lacking--
		}
	}
	return lacking == 0
}

// forcedArcs counts, for each stall, the arcs that cannot be left out.
func (g *generator) forcedArcs() []int {
	forced := make([]int, len(g.stalls))
	for j := range g.stalls {
		if st := &g.stalls[j]; st.state == open {
			for _, a := range g.arcs[st.from:st.to] {
				if a.lo > 0 {
					forced[j]++
				}
			}
		}
	}
	return forced
}

// load sets the program up for the current node. What the node forbids cannot simply
// leave the basis, so it is made so dear that the next solve takes it out.
func (g *generator) load() {
	forced, prohibitive := g.forcedArcs(), g.prohibitive()
	g.patterns = slices.DeleteFunc(g.patterns, func(p *pattern) bool { return !g.allows(p, forced) })
	for _, c := range g.program.Basis {
		if p, ok := c.Meaning.(*pattern); ok {
			if c.Cost = p.total; !g.allows(p, forced) {
				c.Cost += prohibitive
			}
		}
	}
	g.columns = g.columns[:0]
	for i := range g.buys {
		g.columns = append(g.columns, &g.buys[i], &g.sells[i])
	}
	if g.quota != unlimited {
		g.columns = append(g.columns, &g.spareQuota)
	}
	for j := range g.noOrder {
		if g.noOrder[j].Cost = 0; g.noOrder[j].Entries != nil {
			g.columns = append(g.columns, &g.noOrder[j])
		}
	}
	for n := range g.menus {
		if m := &g.menus[n]; m.state == open {
			g.noOrder[m.shop].Cost = prohibitive
		}
	}
	for _, p := range g.patterns {
		p.Cost = p.total
		g.columns = append(g.columns, &p.Column)
	}
	g.work += int64(8*len(g.patterns) + 2*len(g.stalls))
}

// prohibitive returns a cost that no mix of patterns would rather pay.
func (g *generator) prohibitive() float64 {
	cost := 1000.0
	for _, price := range g.best {
		cost += price
	}
	return cost
}

// evaluate returns the bound that g.prices give, and hands keep each stall's best order if that is a bargain.
func (g *generator) evaluate(keep func(*pattern)) float64 {
	items := len(g.needs)
	var bound, scale float64
	for _, price := range g.prices[:items] {
		bound += price
	}
	scale = bound
	if g.quota != unlimited {
		bound -= float64(g.prices[items] * float64(g.quota))
	}
	clear(g.gains)
	for n := range g.menus {
		m := &g.menus[n]
		limit := -g.toll(m)
		if m.state == open {
			limit = math.Inf(1)
		}
		if p := g.price(m, limit); p != nil {
			keep(p)
		}
		scale += math.Abs(m.fee)
		if value := m.value + g.toll(m); m.state == open || value < g.gains[m.shop] {
			g.gains[m.shop] = value
		}
	}
	for _, gain := range g.gains {
		bound, scale = bound+gain, scale+math.Abs(gain)
	}
	if math.IsInf(bound, 1) {
		return bound
	}
	// This is far more than floating point can have lost in all the sums.
	return bound - float64(1e-11*scale) - 1e-3
}

func (g *generator) toll(m *menu) float64 {
	if m.rationed {
		return g.prices[len(g.needs)]
	}
	return 0
}

// converge improves the prices, and returns the best bound that any gave. The prices stay within box of the best
// so far, until that is seen to hold them back. It stops once the bound rules the node out, or once the most that
// it could still rise is only nearness times what that would take.
func (g *generator) converge(box, nearness float64) float64 {
	g.load()
	copy(g.prices, g.best)
	bound := g.evaluate(g.add)
	for rounds := mostRounds; rounds > 0 && bound <= g.highest() && !g.spent(); rounds-- {
		for i := range g.buys {
			g.buys[i].Cost, g.sells[i].Cost = g.best[i]+box, -max(0, g.best[i]-box)
		}
		g.work += g.program.Solve(g.columns, 1e-4, 20*len(g.program.Basis)) / multiplicationsPerStep
		for i := range g.buys {
			g.prices[i] = min(max(g.program.Duals[i], 0), g.buys[i].Cost)
		}
		if g.quota != unlimited {
			g.prices[len(g.needs)] = max(0, -g.program.Duals[len(g.needs)])
		}
		cost, boxed, before := g.program.Cost(), g.boxed(), len(g.patterns)
		next := g.evaluate(func(p *pattern) {
			reduced := g.program.Reduced(&p.Column)
			if none := &g.noOrder[g.stalls[p.stall].shop]; none.Entries != nil {
				reduced -= g.program.Duals[none.Entries[0].Row]
			}
			if reduced < -1e-3 {
				g.add(p)
			}
		})
		settled := len(g.patterns) == before
		if next > bound {
			bound = next
			copy(g.best, g.prices)
		}
		near := settled || cost < g.highest() && cost-bound < float64(nearness*(g.highest()-bound))
		switch {
		case near && !boxed:
			return bound
		case boxed && (near || cost-bound < box):
			box *= 2
		}
	}
	return bound
}

// boxed reports whether the program's solution leans on the box, so that better prices may lie outside it.
func (g *generator) boxed() bool {
	for n, c := range g.program.Basis {
		if len(c.Entries) == 1 && c.Entries[0].Row < len(g.needs) && c.Cost != 0 && g.program.Levels[n] > trace {
			return true
		}
	}
	return false
}

const (
	// trace is a level so low that it comes from the nudges, or from rounding.
	trace = 1e-4
	// mostRounds bounds the rounds of pricing for one node.
	mostRounds = 200
	// multiplicationsPerStep turns the program's work into the search's.
	multiplicationsPerStep = 3
)
