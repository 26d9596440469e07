package solve

import (
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/simplex"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file bounds a node by column generation. The master problem is a linear program whose columns are whole orders,
// called patterns: each item must be covered, and each shop has at most one order. Given its dual prices, each
// facility's pricing subproblem (knapsack.go) looks for a pattern with a negative reduced cost.
//
// The bound comes from the subproblems alone, so it holds for any prices.

// A pattern is one order at a facility.
type pattern struct {
	simplex.Column
	facility int32
	lines    []patternLine // by arc
	total    float64
}

// A patternLine is some steps of one of the search's arcs.
type patternLine struct {
	arc   int32
	steps int64
}

// A generator is a search that uses column generation.
type generator struct {
	*search
	linear  bool // as [Problem.Linear] says
	program simplex.Program
	// The program has a row for each item, one for the quota if any, and one for each shop that has had a pattern. buys and
	// sells are slack columns that keep each item's dual in a box around its best price (boxstep stabilisation).
	buys, sells []simplex.Column
	spareQuota  simplex.Column
	noOrder     []simplex.Column // by shop
	patterns    []*pattern
	columns     []*simplex.Column

	// prices holds a dual for each item, and then the quota's. best holds those of the best bound.
	prices, best []float64
	rebates      []float64 // by facility
	// gains holds what each shop adds to the last bound.
	gains []float64

	subproblems []subproblem
	subArcs     []subArc
	spans       []span
	ends        []end
	knapsack    knapsack
	round
	pseudocosts
}

func newGenerator(s *search) *generator {
	items := len(s.needs)
	g := &generator{
		search: s, buys: make([]simplex.Column, items), sells: make([]simplex.Column, items), noOrder: make([]simplex.Column, len(s.shops)),
		prices: make([]float64, items+1), best: make([]float64, items+1),
		rebates: make([]float64, len(s.facilities)), gains: make([]float64, len(s.shops)),
	}
	g.linear, g.target, g.own = s.Linear(), money.Beyond+1, make([]sides, len(s.facilities)+len(s.arcs))
	for i := range items {
		g.best[i] = s.minor(s.duals[i])
		g.sells[i].Entries = []simplex.Entry{{Row: g.program.AddRow(1-nudge(i), &g.buys[i]), Value: -1}}
	}
	if s.quota != unlimited {
		g.program.AddRow(float64(s.quota)+nudge(items), &g.spareQuota)
	}
	return g
}

// nudge returns a tiny perturbation of a row's target, which keeps the simplex method from cycling on degenerate ties.
func nudge(row int) float64 { return float64(1000+row*7919%997) / 1e10 }

func (g *generator) newPattern(k *knapsack) *pattern {
	p := &pattern{facility: k.id}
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
	if k.inQuota {
		p.Entries = append(p.Entries, simplex.Entry{Row: len(g.needs), Value: 1})
	}
	g.work += int64(60 + 20*len(p.lines))
	return p
}

func (g *generator) add(p *pattern) {
	none := &g.noOrder[g.facilities[p.facility].shop]
	if none.Entries == nil {
		g.program.AddRow(1+nudge(len(g.program.Basis)), none)
		g.columns = append(g.columns, none)
	}
	p.Entries = append(p.Entries, none.Entries[0])
	g.patterns, g.columns, p.Meaning = append(g.patterns, p), append(g.columns, &p.Column), p
}

func (g *generator) allows(p *pattern, forced []int) bool {
	if g.facilities[p.facility].state == closed {
		return false
	}
	lacking := forced[p.facility]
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

func (g *generator) forcedArcs() []int {
	forced := make([]int, len(g.facilities))
	for j := range g.facilities {
		if st := &g.facilities[j]; st.state == open {
			for _, a := range g.arcs[st.from:st.to] {
				if a.lo > 0 {
					forced[j]++
				}
			}
		}
	}
	return forced
}

// load sets the program up for the current node. A forbidden pattern cannot simply leave the basis, so it gets a
// prohibitive cost, and the next solve pivots it out.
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
	for n := range g.subproblems {
		if m := &g.subproblems[n]; m.state == open {
			g.noOrder[m.shop].Cost = prohibitive
		}
	}
	for _, p := range g.patterns {
		p.Cost = p.total
		g.columns = append(g.columns, &p.Column)
	}
	g.work += int64(8*len(g.patterns) + 2*len(g.facilities))
}

// prohibitive returns a cost too high for any optimal solution (a "big M").
func (g *generator) prohibitive() float64 {
	cost := 1000.0
	for _, price := range g.best {
		cost += price
	}
	return cost
}

// evaluate returns the Lagrangian bound for g.prices, and passes keep each facility's best pattern, if that improves on ordering nothing.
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
	for n := range g.subproblems {
		m := &g.subproblems[n]
		limit := -g.quotaDual(m)
		if m.state == open {
			limit = math.Inf(1)
		}
		if p := g.price(m, limit); p != nil {
			keep(p)
		}
		scale += math.Abs(m.fee)
		if value := m.value + g.quotaDual(m); m.state == open || value < g.gains[m.shop] {
			g.gains[m.shop] = value
		}
	}
	for _, gain := range g.gains {
		bound, scale = bound+gain, scale+math.Abs(gain)
	}
	if math.IsInf(bound, 1) {
		return bound
	}
	// This margin is far more than the floating-point error in all the sums.
	return bound - float64(1e-11*scale) - 1e-3
}

func (g *generator) quotaDual(m *subproblem) float64 {
	if m.inQuota {
		return g.prices[len(g.needs)]
	}
	return 0
}

// converge generates columns, and returns the best bound found. The duals stay within box of the best so far, and the box doubles
// when it binds. It stops once the bound prunes the node, or can rise by only nearness times what pruning would take.
func (g *generator) converge(box, nearness float64) float64 {
	g.load()
	copy(g.prices, g.best)
	bound := g.evaluate(g.add)
	for rounds := mostRounds; rounds > 0 && bound <= g.highest() && !g.mustStop(); rounds-- {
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
			if none := &g.noOrder[g.facilities[p.facility].shop]; none.Entries != nil {
				reduced -= g.program.Duals[none.Entries[0].Row]
			}
			if reduced < -1e-3 {
				g.add(p)
			}
		})
		converged := len(g.patterns) == before
		if next > bound {
			bound = next
			copy(g.best, g.prices)
		}
		near := converged || cost < g.highest() && cost-bound < float64(nearness*(g.highest()-bound))
		switch {
		case near && !boxed:
			return bound
		case boxed && (near || cost-bound < box):
			box *= 2
		}
	}
	return bound
}

// boxed reports whether the box binds, so that better prices may lie outside it.
func (g *generator) boxed() bool {
	for n, c := range g.program.Basis {
		if len(c.Entries) == 1 && c.Entries[0].Row < len(g.needs) && c.Cost != 0 && g.program.Levels[n] > trace {
			return true
		}
	}
	return false
}

const (
	// trace is a level so low that it comes from the perturbation, or from rounding.
	trace = 1e-4
	// mostRounds bounds the rounds of pricing for one node.
	mostRounds = 200
	// multiplicationsPerStep turns the program's work into the search's.
	multiplicationsPerStep = 3
)
