package solve

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A change is what it takes to undo one decision: an arc's earlier range or,
// with a negative arc, that stall ^arc was undecided.
type change struct {
	arc    int32
	lo, hi int64
}

// undo takes back the decisions since the trail had some length.
func (s *search) undo(length int) {
	for _, c := range slices.Backward(s.trail[length:]) {
		if c.arc < 0 {
			s.stalls[^c.arc].state = undecided
		} else {
			s.arcs[c.arc].lo, s.arcs[c.arc].hi = c.lo, c.hi
		}
	}
	s.trail = s.trail[:length]
}

// decide opens or closes a stall, and reports whether it could. Opening one
// closes its shop's others.
func (s *search) decide(j int32, to state) bool {
	if s.stalls[j].state != undecided {
		return s.stalls[j].state == to
	}
	s.stalls[j].state, s.trail = to, append(s.trail, change{arc: ^j})
	if to == open {
		shop := s.stalls[j].shop
		for k := j - 1; k >= 0 && s.stalls[k].shop == shop; k-- {
			s.decide(k, closed)
		}
		for k := j + 1; int(k) < len(s.stalls) && s.stalls[k].shop == shop; k++ {
			s.decide(k, closed)
		}
	}
	return true
}

// narrow keeps an arc's steps from lo to hi, and reports whether any are left.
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
	return lo == 0 || s.decide(a.stall, open)
}

// propagate draws the plain consequences of the decisions so far, and reports
// whether a purchase may still exist.
func (s *search) propagate() bool {
	for {
		before := len(s.trail)
		if !s.keepQuota() || !s.keepOut() || !s.keepLean() || !s.keepStocks() || !s.keepFloors() || !s.keepNeeds() {
			return false
		}
		if len(s.trail) == before {
			return true
		}
	}
}

// keepQuota closes the other rationed stalls once as many are open as may be.
func (s *search) keepQuota() bool {
	if s.quota == unlimited {
		return true
	}
	s.room = s.quota
	for j := range s.stalls {
		if st := &s.stalls[j]; st.rationed && st.state == open {
			s.room--
		}
	}
	for j := range s.stalls {
		if st := &s.stalls[j]; s.room == 0 && st.rationed && st.state == undecided {
			s.decide(int32(j), closed)
		}
	}
	return s.room >= 0
}

// keepStocks leaves each arc only what the others that share its stock may spare.
func (s *search) keepStocks() bool {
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

// keepFloors closes the stalls that have nothing to sell, or too little for their floor.
func (s *search) keepFloors() bool {
	for j := range s.stalls {
		st := &s.stalls[j]
		if st.state == closed || st.gratis {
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

// keepNeeds makes each arc supply what all the others of its item cannot.
func (s *search) keepNeeds() bool {
	supply := s.supply
	clear(supply)
	for j := range s.stalls {
		if st := &s.stalls[j]; st.state != closed {
			for _, a := range s.arcs[st.from:st.to] {
				if a.hi > 0 {
					l := &s.lines[a.line]
					supply[l.item] += min(a.hi*l.units, s.needs[l.item].Units)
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
	for j := 0; scarce && j < len(s.stalls); j++ {
		for n := s.stalls[j].from; n < s.stalls[j].to && s.stalls[j].state != closed; n++ {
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
