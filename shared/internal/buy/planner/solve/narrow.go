package solve

import (
	"cmp"
	"slices"
)

// This file narrows a node by the prices that patterns gave.

// narrowByPrices makes each decision whose opposite would take the bound of the best prices too high,
// and forgets the patterns that would. It reports whether the decisions agree with one another.
func (g *generator) narrowByPrices() bool {
	copy(g.prices, g.best)
	spare := g.highest() - g.evaluate(func(*pattern) {})
	if g.below() > g.ceiling {
		return true // Nothing is too dear yet.
	}
	for n := range g.menus {
		if m := &g.menus[n]; m.state != closed && !g.narrowStall(m, spare+g.gains[m.shop]-g.toll(m)) {
			return false
		}
	}
	// A stall must open if the bound cannot do without its shop, and the shop has no other left.
	for from := 0; from < len(g.menus); {
		shop, left := g.menus[from].shop, 0
		var last *menu
		for ; from < len(g.menus) && g.menus[from].shop == shop; from++ {
			if g.menus[from].state != closed {
				last, left = &g.menus[from], left+1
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
		return worth-g.gains[g.stalls[p.stall].shop] > spare
	})
	return true
}

// narrowStall leaves a stall only the orders that may be worth no more than limit.
func (g *generator) narrowStall(m *menu, limit float64) bool {
	if m.state == undecided {
		// The bound asked only whether the stall is a bargain, and not by how much it is none.
		if m.value <= limit && m.value+g.toll(m) >= 0 {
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

// within returns the range of an arc's steps whose net cost may be within a limit. It is empty, with hi at 0, if there are none.
func (a *menuArc) within(rate, price, limit float64) (lo, hi int64) {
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

// narrowByFilling bounds and narrows a node by [search.lift], at the prices that patterns gave.
// A mix can buy part of a pack, which filling each item exactly cannot. It reports whether the node is still of interest.
func (g *generator) narrowByFilling(n *node, m mix) bool {
	s := g.search
	if !s.propagate() {
		return false
	}
	s.look()
	for i := range s.needs {
		s.duals[i] = s.fixed(g.best[i], s.maxPrice)
	}
	for j := range s.view.stalls {
		st := &s.view.stalls[j]
		*s.reward(st) = s.fixed(g.rebates[st.id]*float64(max(st.floor, st.off)), st.floorValue)
	}
	for k, p := range m.patterns {
		if j, live := slices.BinarySearchFunc(s.view.stalls, p.stall, func(st liveStall, id int32) int { return cmp.Compare(st.id, id) }); live {
			s.view.stalls[j].often = min(unit, s.view.stalls[j].often+int64(m.levels[k]*unit))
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
