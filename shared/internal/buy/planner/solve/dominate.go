package solve

import "github.com/rehearsal/rehearsal/shared/internal/core/money"

// dropDominated rules out each arc whose least quantity costs as much as buying
// its whole item at a stall that is already open, and returns how many. Moving
// an item there can do no harm so long as neither stall has a floor to keep.
func (s *search) dropDominated() (dropped int) {
	if s.lean {
		return 0 // Buying the whole item there could make an extra of a line elsewhere.
	}
	v := &s.view
	costs, keepers := s.supply, s.keepers
	for i := range costs {
		costs[i] = never
	}
	for j := range v.stalls {
		st := &v.stalls[j]
		for n := st.from; n < st.to && st.state == open && st.floorless(); n++ {
			if item, cost := v.arcs[n].item, s.outright(n); cost < costs[item] {
				costs[item], keepers[item] = cost, n
			}
		}
	}
	for j := range v.stalls {
		st := &v.stalls[j]
		for n := st.from; n < st.to && st.state != closed && st.floorless(); n++ {
			a, least := &v.arcs[n], never
			for _, p := range v.pieces[a.from:a.to] {
				least = min(least, p.first)
			}
			if least-a.slop-2*st.slop >= costs[a.item] && n != keepers[a.item] && s.arcs[a.id].lo == 0 && s.arcs[a.id].hi > 0 {
				s.narrow(a.id, 0, 0)
				dropped++
			}
		}
	}
	s.work += 2 * int64(len(v.pieces))
	return dropped
}

// outright returns the most that buying all of an item from one arc in the view
// could add to its stall's order, or never if that is not free of consequences.
func (s *search) outright(n int32) value {
	live, l := &s.view.arcs[n], s.lineOf(n)
	a, st := &s.arcs[live.id], &s.view.stalls[live.stall]
	steps := max(divUp(s.needs[l.item].Units, l.units), s.least(l), a.lo)
	if steps > a.hi || l.stock >= 0 || st.way.OwnFee(l.offer) > st.shipping {
		return never
	}
	s.work += 8
	cost := s.cost(l, steps)
	if st.slop > 0 {
		cost = cost.Plus(cost.PercentDown(s.shops[st.shop].Terms.Tax) + 1)
	}
	if cost == money.Beyond {
		return never
	}
	return s.valueOf(cost)
}
