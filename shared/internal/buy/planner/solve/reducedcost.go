package solve

import (
	"cmp"
	"slices"
)

// narrowByPrices is reduced-cost fixing: it rules out each choice, and each pattern, that would raise the bound past
// the cutoff. It reports whether the node is still feasible.
func (g *generator) narrowByPrices() bool {
	copy(g.prices, g.best)
	spare := g.highest() - g.evaluate(func(*pattern) {})
	if g.below() > g.ceiling {
		return true // There is no cutoff yet.
	}
	for n := range g.subproblems {
		if m := &g.subproblems[n]; m.state != closed && !g.narrowFacility(m, spare+g.gains[m.shop]-g.quotaDual(m)) {
			return false
		}
	}
	// Open a shop's last facility if doing without the shop would prune the node.
	for from := 0; from < len(g.subproblems); {
		shop, left := g.subproblems[from].shop, 0
		var last *subproblem
		for ; from < len(g.subproblems) && g.subproblems[from].shop == shop; from++ {
			if g.subproblems[from].state != closed {
				last, left = &g.subproblems[from], left+1
			}
		}
		if left == 1 && -g.gains[shop] > spare {
			g.decide(last.id, open)
		}
	}
	g.patterns = slices.DeleteFunc(g.patterns, func(p *pattern) bool {
		worth := p.total
		for _, e := range p.Entries[:len(p.lines)] {
			worth -= float64(e.Value * g.prices[e.Row])
		}
		return worth-g.gains[g.facilities[p.facility].shop] > spare
	})
	return true
}

// narrowFacility restricts a facility to the orders whose reduced cost may be within limit.
func (g *generator) narrowFacility(m *subproblem, limit float64) bool {
	if m.state == undecided {
		// Pricing stopped once the reduced cost was known not to be negative, so price again with the higher limit.
		if m.value <= limit && m.value+g.quotaDual(m) >= 0 {
			g.price(m, limit+1)
		}
		if m.value > limit {
			return g.decide(m.id, closed)
		}
	}
	for k := range m.arcs {
		a := &m.arcs[k]
		lo, hi := a.within(m.weight-g.rebates[m.id], g.prices[a.item], limit-m.relaxed+a.net)
		if m.state != open {
			lo = 0
		}
		if !g.narrow(g.view.arcs[a.arc].id, lo, hi) {
			return false
		}
	}
	g.work += 8 * int64(len(m.arcs))
	return true
}

// within returns the range of an arc's steps whose reduced cost may be within a limit. It is empty, with hi at 0, if there are none.
func (a *subArc) within(rate, price, limit float64) (lo, hi int64) {
	if lo = Plenty; a.ends[0].steps == 0 && limit >= 0 {
		lo = 0
	}
	for n := range a.spans {
		sp := &a.spans[n]
		first, last := sp.least(sp.lo, rate, price), sp.least(sp.hi, rate, price)
		length := float64(sp.hi.steps - sp.lo.steps)
		switch {
		case first <= limit && last <= limit:
			lo, hi = min(lo, sp.lo.steps), sp.hi.steps
		case first <= limit:
			lo, hi = min(lo, sp.lo.steps), sp.lo.steps+int64(float64((limit-first)*length)/(last-first))
		case last <= limit:
			lo, hi = min(lo, sp.hi.steps-int64(float64((limit-last)*length)/(first-last))), sp.hi.steps
		}
	}
	return lo, hi
}

// narrowByCovers bounds and tightens a node by [search.lift], at column generation's duals. That is stronger for
// packs, which the linear program can buy in fractions. It reports whether the node is still of interest.
func (g *generator) narrowByCovers(n *node, m solution) bool {
	s := g.search
	if !s.propagate() {
		return false
	}
	s.buildView()
	for i := range s.needs {
		s.duals[i] = s.fixed(g.best[i], s.maxPrice)
	}
	for j := range s.view.facilities {
		st := &s.view.facilities[j]
		*s.floorDual(st) = s.fixed(g.rebates[st.id]*float64(max(st.floor, st.off)), st.floorValue)
	}
	for k, p := range m.patterns {
		if j, live := slices.BinarySearchFunc(s.view.facilities, p.facility, func(st liveFacility, id int32) int { return cmp.Compare(st.id, id) }); live {
			s.view.facilities[j].often = min(unit, s.view.facilities[j].often+int64(m.levels[k]*unit))
		}
	}
	lifted := s.lift(s.evaluate())
	s.guess(false)
	if n.bound = max(n.bound, float64(s.amountOf(lifted))); n.bound > g.highest() {
		return false
	}
	_, ok := s.tighten(lifted, g.below())
	return ok
}
