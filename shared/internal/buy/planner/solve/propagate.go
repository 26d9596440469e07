package solve

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A change undoes one decision. It holds an arc's earlier range or, if arc is negative, says that facility ^arc was undecided.
type change struct {
	arc    int32
	lo, hi int64
}

func (s *search) undo(length int) {
	for _, c := range slices.Backward(s.trail[length:]) {
		if c.arc < 0 {
			s.facilities[^c.arc].state = undecided
		} else {
			s.arcs[c.arc].lo, s.arcs[c.arc].hi = c.lo, c.hi
		}
	}
	s.trail = s.trail[:length]
}

// decide opens or closes a facility, and reports whether it could. Opening one closes the shop's others.
func (s *search) decide(j int32, to state) bool {
	if s.facilities[j].state != undecided {
		return s.facilities[j].state == to
	}
	s.facilities[j].state, s.trail = to, append(s.trail, change{arc: ^j})
	if to == open {
		shop := s.facilities[j].shop
		for k := j - 1; k >= 0 && s.facilities[k].shop == shop; k-- {
			s.decide(k, closed)
		}
		for k := j + 1; int(k) < len(s.facilities) && s.facilities[k].shop == shop; k++ {
			s.decide(k, closed)
		}
	}
	return true
}

// narrow restricts an arc's steps to the range from lo to hi, and reports whether any are left.
func (s *search) narrow(n int32, lo, hi int64) bool {
	a := &s.arcs[n]
	lo, hi = max(lo, a.lo), min(hi, a.hi)
	if lo == a.lo && hi == a.hi {
		return true
	}
	least := s.least(&s.lines[a.line])
	if lo > 0 {
		lo = max(lo, least)
	}
	if 0 < hi && hi < least {
		hi = 0
	}
	if lo > hi {
		return false
	}
	s.trail = append(s.trail, change{n, a.lo, a.hi})
	a.lo, a.hi = lo, hi
	return lo == 0 || s.decide(a.facility, open)
}

// propagate applies constraint propagation until nothing changes, and reports whether the node may still be feasible.
func (s *search) propagate() bool {
	for {
		before := len(s.trail)
		if !s.limitQuota() || !s.excludeOmitted() || !s.limitExtras() || !s.limitStocks() || !s.limitFloors() || !s.forceNeeds() {
			return false
		}
		if len(s.trail) == before {
			return true
		}
	}
}

func (s *search) limitQuota() bool {
	if s.quota == unlimited {
		return true
	}
	s.quotaLeft = s.quota
	for j := range s.facilities {
		if st := &s.facilities[j]; st.inQuota && st.state == open {
			s.quotaLeft--
		}
	}
	for j := range s.facilities {
		if st := &s.facilities[j]; s.quotaLeft == 0 && st.inQuota && st.state == undecided {
			s.decide(int32(j), closed)
		}
	}
	return s.quotaLeft >= 0
}

// limitStocks limits each arc to the stock that the other arcs of its offer leave.
func (s *search) limitStocks() bool {
	if len(s.stocks) == 0 {
		return true
	}
	copy(s.left, s.stocks)
	for _, n := range s.sharing {
		l := &s.lines[s.arcs[n].line]
		if s.left[l.stock] -= s.arcs[n].lo * l.offer.Multiple; s.left[l.stock] < 0 {
			return false
		}
	}
	for _, n := range s.sharing {
		l := &s.lines[s.arcs[n].line]
		s.narrow(n, 0, s.arcs[n].lo+s.left[l.stock]/l.offer.Multiple)
	}
	s.work += 2 * int64(len(s.sharing))
	return true
}

// limitFloors closes the facilities that have nothing to sell, or too little for their floor.
func (s *search) limitFloors() bool {
	for j := range s.facilities {
		st := &s.facilities[j]
		if st.state == closed || st.alwaysOpen {
			continue
		}
		var goods money.Amount
		enough := false
		for n := st.from; n < st.to && !enough; n++ {
			if a := &s.arcs[n]; a.hi > 0 {
				goods = goods.Plus(s.mostCost(&s.lines[a.line], a.lo, a.hi))
				enough = goods >= st.floor
				s.work += 8
			}
		}
		if !enough && !s.decide(int32(j), closed) {
			return false
		}
	}
	return true
}

// forceNeeds makes each arc supply what all the others of its item cannot.
func (s *search) forceNeeds() bool {
	supply := s.supply
	clear(supply)
	for j := range s.facilities {
		if st := &s.facilities[j]; st.state != closed {
			for _, a := range s.arcs[st.from:st.to] {
				if a.hi > 0 {
					l := &s.lines[a.line]
					supply[l.item] += s.supplied(l, a.hi)
				}
			}
			s.work += int64(st.to - st.from)
		}
	}
	scarce := false
	for i, need := range s.needs {
		if supply[i] < need.Units {
			return false
		}
		scarce = scarce || supply[i] < 2*need.Units
	}
	for j := 0; scarce && j < len(s.facilities); j++ {
		for n := s.facilities[j].from; n < s.facilities[j].to && s.facilities[j].state != closed; n++ {
			l := &s.lines[s.arcs[n].line]
			need := s.needs[l.item].Units
			others := supply[l.item] - min(s.arcs[n].hi*l.units, need)
			if others < need && !s.narrow(n, divUp(need-others, l.units), Plenty) {
				return false
			}
		}
	}
	return true
}

// wasteful reports, for [Limits.NoExtras], whether a line could be cheaper and still cover its item, given the units
// that all lines, this one included, supply of each item.
func (s *search) wasteful(l *line, steps int64, supply []int64) bool {
	others := supply[l.item] - s.supplied(l, steps)
	lacking := s.needs[l.item].Units - others
	if lacking > s.supplied(l, steps) {
		return false
	}
	_, cost := s.cheapestFor(l, lacking, steps)
	return cost < s.cost(l, steps)
}

// limitExtras enforces [Limits.NoExtras]: it limits each arc to what is still needed once the other arcs have their minimums.
func (s *search) limitExtras() bool {
	if !s.noExtras {
		return true
	}
	supply := s.supply
	clear(supply)
	for n := range s.arcs {
		if a := &s.arcs[n]; a.lo > 0 {
			l := &s.lines[a.line]
			supply[l.item] += s.supplied(l, a.lo)
		}
	}
	s.work += 2 * int64(len(s.arcs))
	for n := range s.arcs {
		a := &s.arcs[n]
		l := &s.lines[a.line]
		if a.hi == 0 || supply[l.item] == 0 || s.facilities[a.facility].state == closed {
			continue
		}
		lacking := s.needs[l.item].Units - supply[l.item] + s.supplied(l, a.lo)
		if lacking > s.supplied(l, a.hi) {
			continue
		}
		// More steps than the cheapest cover are extra units, unless they cost exactly the same.
		steps, cost := s.cheapestFor(l, lacking, a.hi)
		if s.work += 8; s.costsAgain(l, cost, steps, a.hi) {
			continue
		}
		if !s.narrow(int32(n), 0, steps) {
			return false
		}
	}
	return true
}

// costsAgain reports whether a line costs no more than some amount at any steps above from, up to most.
func (s *search) costsAgain(l *line, cost money.Amount, from, most int64) bool {
	for _, t := range s.tiersFrom(l, from+1) {
		if k := max(t.lo, from+1); k <= most && s.cost(l, k) <= cost {
			return true
		}
	}
	return false
}
