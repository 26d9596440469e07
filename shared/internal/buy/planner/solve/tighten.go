package solve

import "github.com/rehearsal/rehearsal/shared/internal/core/money"

// lift raises a bound from [search.evaluate] by covering each item in whole steps.
//
// An arc at an undecided facility is charged what it added to that facility's gain. At those charges an item's cheapest
// cover costs at least what the bound allowed for it, and more where packs, price breaks or minimum quantities rule out
// fractions. Once every facility is decided, the covers form a purchase, which is left in s.picks.
func (s *search) lift(bound value) value {
	v := &s.view
	decided := v.undecided == 0
	clear(s.lifts)
	s.clearOptions()
	allowed := s.supply
	copy(allowed, s.duals)
	for n := range v.arcs {
		a := &v.arcs[n]
		if !decided && !s.discrete[a.item] {
			continue
		}
		st, net := &v.facilities[a.facility], s.counted(a)
		o := option{arc: int32(n), keep: st.keep, most: Plenty}
		if st.state == open {
			allowed[a.item] = min(allowed[a.item]+net, infinite)
		} else {
			o.charge = -net
		}
		allowed[a.item] += a.roundoff
		s.options[a.item] = append(s.options[a.item], o)
	}
	s.picks = s.picks[:0]
	for i, options := range s.options {
		if len(options) > 0 {
			s.lifts[i] = max(0, s.cover(i)-allowed[i])
			bound = min(bound+s.lifts[i], infinite)
		}
	}
	return bound
}

// counted returns an arc's reduced cost as [search.evaluate] counted it.
func (s *search) counted(a *liveArc) value {
	return netCost(s.view.points[a.pointsFrom:a.pointsTo], s.duals, s.view.facilities[a.facility].keep)
}

// net returns the reduced cost of the steps at one end of a piece, allowing for rounding.
func (s *search) net(a *liveArc, p *piece, steps int64) value {
	earned := partUp(s.duals[a.item], shareOf(steps*a.units, s.needs[a.item].Units))
	return partDown(p.at(steps), s.view.facilities[a.facility].keep) - a.roundoff - earned
}

// affordable returns the range of an arc's steps, other than 0, whose reduced cost may be within a limit. It is empty,
// with hi at 0, if there are none.
func (s *search) affordable(a *liveArc, limit value) (lo, hi int64) {
	lo = Plenty
	for n := a.from; n < a.to; n++ {
		p := &s.view.pieces[n]
		first := s.net(a, p, p.lo)
		last := first
		if p.lo < p.hi {
			last = s.net(a, p, p.hi)
		}
		switch {
		case first <= limit && last <= limit:
			lo, hi = min(lo, p.lo), p.hi
		case first <= limit:
			lo, hi = min(lo, p.lo), p.lo+mulDiv(limit-first, p.hi-p.lo, last-first)
		case last <= limit:
			lo, hi = min(lo, p.hi-mulDiv(limit-last, p.hi-p.lo, first-last)), p.hi
		}
	}
	s.work += 8 * int64(a.to-a.from)
	return lo, hi
}

// tighten is reduced-cost fixing: it rules out each choice that would raise a lifted bound to the cutoff. It returns
// how many arcs that fixed, and whether the node is still feasible.
func (s *search) tighten(bound value, cutoff money.Amount) (fixed int, ok bool) {
	v := &s.view
	spare := s.valueOf(cutoff-1) - bound
	if cutoff > s.ceiling {
		return 0, true // There is no cutoff yet.
	}
	for j := range v.facilities {
		st := &v.facilities[j]
		var entry value // what opening the facility adds to the bound
		if st.state != open {
			entry = max(0, -st.gain)
		}
		switch {
		case st.state == closed || entry > spare:
			s.decide(st.id, closed)
			fixed += int(st.to - st.from)
			continue
		case st.state == undecided && st.gain > spare:
			s.decide(st.id, open)
			fixed += int(st.to - st.from)
		}
		for n := st.from; n < st.to; n++ {
			// If the arc changes, its item's lift no longer applies.
			a := &v.arcs[n]
			limit := spare - entry + s.lifts[a.item] + s.counted(a)
			lo, hi := s.affordable(a, limit)
			if !a.forced && (limit >= 0 || st.state != open) {
				lo = 0
			}
			before := s.arcs[a.id]
			if !s.narrow(a.id, lo, hi) {
				return fixed, false
			}
			if after := s.arcs[a.id]; after.lo == after.hi && before.lo < before.hi {
				fixed++
			}
		}
	}
	return fixed, true
}

// dropDominated removes each arc whose smallest quantity costs as much as the whole item does at an open facility, and
// returns how many. That is safe only while neither facility has a floor.
func (s *search) dropDominated() (dropped int) {
	if s.noExtras {
		return 0 // Buying the whole item there could turn another line into forbidden extra units.
	}
	v := &s.view
	costs, cheapest := s.supply, s.cheapest
	for i := range costs {
		costs[i] = infinite
	}
	for j := range v.facilities {
		st := &v.facilities[j]
		for n := st.from; n < st.to && st.state == open && st.floorless(); n++ {
			if item, cost := v.arcs[n].item, s.wholeItemCost(n); cost < costs[item] {
				costs[item], cheapest[item] = cost, n
			}
		}
	}
	for j := range v.facilities {
		st := &v.facilities[j]
		for n := st.from; n < st.to && st.state != closed && st.floorless(); n++ {
			a, least := &v.arcs[n], infinite
			for _, p := range v.pieces[a.from:a.to] {
				least = min(least, p.first)
			}
			if least-a.roundoff-2*st.roundoff >= costs[a.item] && n != cheapest[a.item] && s.arcs[a.id].lo == 0 && s.arcs[a.id].hi > 0 {
				s.narrow(a.id, 0, 0)
				dropped++
			}
		}
	}
	s.work += 2 * int64(len(v.pieces))
	return dropped
}

// wholeItemCost returns the most that buying a whole item from one arc in the view adds to its order, or infinite if that
// would exceed the arc's range, use shared stock or raise the shipping fee.
func (s *search) wholeItemCost(n int32) value {
	live, l := &s.view.arcs[n], s.lineOf(n)
	a, st := &s.arcs[live.id], &s.view.facilities[live.facility]
	steps := max(divUp(s.needs[l.item].Units, l.units), s.least(l), a.lo)
	if steps > a.hi || l.stock >= 0 || st.way.OwnFee(l.offer) > st.shipping {
		return infinite
	}
	s.work += 8
	cost := s.cost(l, steps)
	if st.roundoff > 0 {
		cost = cost.Plus(cost.PercentDown(s.shops[st.shop].Terms.Tax) + 1)
	}
	if cost == money.Beyond {
		return infinite
	}
	return s.valueOf(cost)
}
