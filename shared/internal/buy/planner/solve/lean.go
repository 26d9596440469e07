package solve

import "github.com/rehearsal/rehearsal/shared/internal/core/money"

// This file holds the search to [Limits.NoExtras].

// wasteful reports whether a line could be cheaper and still cover its item,
// given the units that all lines, this one included, supply of each item.
func (s *search) wasteful(l *line, steps int64, supply []int64) bool {
	others := supply[l.item] - s.supplied(l, steps)
	lacking := s.needs[l.item].Units - others
	if lacking > s.supplied(l, steps) {
		return false
	}
	_, cost := s.cheapestFor(l, lacking, steps)
	return cost < s.cost(l, steps)
}

// keepLean leaves no arc more steps than could be of use beside those that the other arcs must have.
func (s *search) keepLean() bool {
	if !s.lean {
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
		if a.hi == 0 || supply[l.item] == 0 || s.stalls[a.stall].state == closed {
			continue
		}
		lacking := s.needs[l.item].Units - supply[l.item] + s.supplied(l, a.lo)
		if lacking > s.supplied(l, a.hi) {
			continue
		}
		// Beyond the cheapest steps that cover the rest, only steps that cost exactly as much are no extra.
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
