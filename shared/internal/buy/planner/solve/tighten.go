package solve

import "github.com/rehearsal/rehearsal/shared/internal/core/money"

// lift raises a bound from [search.evaluate] by filling items exactly.
//
// An arc at an undecided stall hands what it earns to its stall, so it is
// charged that much. The cheapest way to fill an item at those charges costs at
// least what the bound allowed for it, and more where packs, breaks or minimum
// quantities keep it from being bought in fractions. Once every stall is decided
// the fillings make up a purchase, which is left in s.picks.
func (s *search) lift(bound value) value {
	v := &s.view
	decided := v.undecided == 0
	clear(s.lifts)
	s.clearOptions()
	allowed := s.supply
	copy(allowed, s.duals)
	for n := range v.arcs {
		a := &v.arcs[n]
		if !decided && !s.lumpy[a.item] {
			continue
		}
		st, net := &v.stalls[a.stall], s.counted(a)
		o := option{arc: int32(n), keep: st.keep, most: Plenty}
		if st.state == open {
			allowed[a.item] = min(allowed[a.item]+net, never)
		} else {
			o.charge = -net
		}
		allowed[a.item] += a.slop
		s.options[a.item] = append(s.options[a.item], o)
	}
	s.picks = s.picks[:0]
	for i, options := range s.options {
		if len(options) > 0 {
			s.lifts[i] = max(0, s.cover(i)-allowed[i])
			bound = min(bound+s.lifts[i], never)
		}
	}
	return bound
}

// counted returns what an arc adds to its stall in [search.evaluate].
func (s *search) counted(a *liveArc) value {
	return netCost(s.view.points[a.pointsFrom:a.pointsTo], s.duals, s.view.stalls[a.stall].keep)
}

// net returns the least that some steps at one end of a piece cost, less what they earn.
func (s *search) net(a *liveArc, p *piece, steps int64) value {
	earned := partUp(s.duals[a.item], shareOf(steps*a.units, s.needs[a.item].Units))
	return partDown(p.at(steps), s.view.stalls[a.stall].keep) - a.slop - earned
}

// affordable returns the range of an arc's steps, other than 0, whose net cost
// may be within a limit. It is empty, with hi at 0, if there are none.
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

// tighten makes each decision whose opposite would take a lifted bound to the
// cutoff. It returns how many arcs that settled, and whether the decisions
// agree with one another.
func (s *search) tighten(bound value, cutoff money.Amount) (settled int, ok bool) {
	v := &s.view
	spare := s.valueOf(cutoff-1) - bound
	if cutoff > s.ceiling {
		return 0, true // Nothing is too dear yet.
	}
	for j := range v.stalls {
		st := &v.stalls[j]
		var entry value // what opening the stall adds to the bound
		if st.state != open {
			entry = max(0, -st.gain)
		}
		switch {
		case st.state == closed || entry > spare:
			s.decide(st.id, closed)
			settled += int(st.to - st.from)
			continue
		case st.state == undecided && st.gain > spare:
			s.decide(st.id, open)
			settled += int(st.to - st.from)
		}
		for n := st.from; n < st.to; n++ {
			// Whatever the arc does instead, its item's lift no longer holds.
			a := &v.arcs[n]
			limit := spare - entry + s.lifts[a.item] + s.counted(a)
			lo, hi := s.affordable(a, limit)
			if !a.forced && (limit >= 0 || st.state != open) {
				lo = 0
			}
			before := s.arcs[a.id]
			if !s.narrow(a.id, lo, hi) {
				return settled, false
			}
			if after := s.arcs[a.id]; after.lo == after.hi && before.lo < before.hi {
				settled++
			}
		}
	}
	return settled, true
}
