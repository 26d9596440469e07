package solve

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A score ranks a candidate purchase: fewer faults first, and then the lower total.
type score struct {
	faults int // items not bought in full, offers oversold, minimums not met, forbidden extras and orders past the quota
	total  money.Amount
}

func (a score) beats(b score) bool {
	return a.faults < b.faults || a.faults == b.faults && a.total < b.total
}

// guess is the primal heuristic: it tries the facilities that the relaxation favours. If that gives the best purchase
// so far, or if thorough is set, it goes on to local search.
func (s *search) guess(thorough bool) {
	v := &s.view
	if v.undecided == 0 && len(s.picks) > 0 {
		s.consider()
	}
	ranked := make([]*liveFacility, len(v.facilities))
	for j := range v.facilities {
		ranked[j] = &v.facilities[j]
	}
	slices.SortFunc(ranked, func(a, b *liveFacility) int {
		return cmp.Or(cmp.Compare(b.state, a.state), cmp.Compare(b.often, a.often), cmp.Compare(b.gain, a.gain), cmp.Compare(a.id, b.id))
	})
	var set []*liveFacility
	for _, st := range ranked {
		if (st.state == open || st.often > unit/2) && s.fits(set, st) {
			set = append(set, st)
		}
	}
	set = s.complete(set, ranked)
	before := s.cutoff
	if result := s.try(set); thorough || s.cutoff < before && ranked[0].often > 0 {
		s.improve(set, result, ranked[:min(len(ranked), 2*len(set)+8)])
	}
}

func (s *search) fits(set []*liveFacility, st *liveFacility) bool {
	s.work += int64(len(set))
	inQuota := 0
	for _, other := range set {
		if other.shop == st.shop {
			return false
		}
		if other.inQuota {
			inQuota++
		}
	}
	return !st.inQuota || inQuota < s.quota
}

// complete greedily adds facilities to a set until it can supply everything. Each is the one that supplies most of what
// is missing, weighted by how often the relaxation opens it.
func (s *search) complete(set, ranked []*liveFacility) []*liveFacility {
	v, missing := &s.view, s.supply
	for i, need := range s.needs {
		missing[i] = need.Units
	}
	unmet := len(missing)
	copy(s.left, s.stocks)
	// steps returns how many steps of an arc are of use and, if it shares its stock, are still there.
	steps := func(n int32) int64 {
		a := &v.arcs[n]
		most := min(divUp(missing[a.item], a.units), v.pieces[a.to-1].hi)
		if len(s.stocks) > 0 {
			if l := s.lineOf(n); l.stock >= 0 {
				return min(most, s.left[l.stock]/l.offer.Multiple)
			}
		}
		return most
	}
	for counted := 0; ; {
		for _, st := range set[counted:] {
			for n := st.from; n < st.to; n++ {
				if a := &v.arcs[n]; missing[a.item] > 0 {
					taken := steps(n)
					s.takeStock(s.lineOf(n), taken)
					if missing[a.item] -= taken * a.units; missing[a.item] <= 0 {
						unmet--
					}
				}
			}
		}
		if counted = len(set); unmet == 0 {
			return set
		}
		var next *liveFacility
		var most int64
		for _, st := range ranked {
			var use int64
			for n := st.from; n < st.to; n++ {
				if a := &v.arcs[n]; missing[a.item] > 0 {
					use += 1 + min(missing[a.item], steps(n)*a.units)*unit/s.needs[a.item].Units
				}
			}
			if use *= st.often + unit/8; use > most && s.fits(set, st) {
				next, most = st, use
			}
		}
		if s.work += int64(len(v.arcs)); next == nil {
			return set
		}
		set = append(set, next)
	}
}

// improve is local search: it drops, adds and swaps facilities while that helps, within a sixteenth of the work.
func (s *search) improve(set []*liveFacility, current score, candidates []*liveFacility) {
	limit := s.work + s.Work/16
	// move leaves out the facility at a position, if any, and adds another, if any.
	move := func(out int, in *liveFacility) bool {
		if s.work > limit || s.mustStop() || out >= 0 && (set[out].state == open || set[out] == in) {
			return false
		}
		next := slices.Clone(set)
		if out >= 0 {
			next = slices.Delete(next, out, out+1)
		}
		if in != nil {
			if !s.fits(next, in) {
				return false
			}
			next = append(next, in)
		}
		result := s.try(next)
		if !result.beats(current) && (in != nil || result != current) {
			return false
		}
		set, current = next, result
		return true
	}
	for moved := true; moved; {
		moved = false
		for out := len(set) - 1; out >= 0; out-- {
			moved = move(out, nil) || moved
		}
		for _, in := range candidates {
			moved = move(-1, in) || moved
		}
		for out := len(set) - 1; out >= 0 && !moved; out-- {
			moved = slices.ContainsFunc(candidates, func(in *liveFacility) bool { return move(out, in) })
		}
	}
}

func (s *search) try(set []*liveFacility) score {
	s.clearOptions()
	for _, st := range set {
		for n := st.from; n < st.to; n++ {
			item := s.view.arcs[n].item
			s.options[item] = append(s.options[item], option{arc: n, keep: whole, most: Plenty})
		}
	}
	s.picks = s.picks[:0]
	copy(s.left, s.stocks)
	for item, options := range s.options {
		for n := 0; n < len(options) && len(s.stocks) > 0; n++ {
			if l := s.lineOf(options[n].arc); l.stock >= 0 {
				options[n].most = s.left[l.stock] / l.offer.Multiple
			}
		}
		from := len(s.picks)
		s.cover(item)
		for _, p := range s.picks[from:] {
			s.takeStock(s.lineOf(p.arc), p.steps)
		}
	}
	result := s.consider()
	if s.topUp(set) {
		if topped := s.consider(); topped.beats(result) {
			return topped
		}
	}
	return result
}

// consider prices s.picks as a world would, and keeps them if they are the best purchase so far.
func (s *search) consider() score {
	result := score{faults: s.partlyOmitted()}
	clear(s.bills)
	clear(s.used)
	clear(s.supply)
	copy(s.left, s.stocks)
	for _, p := range s.picks {
		l := s.lineOf(p.arc)
		s.bills[l.shop].Way = s.view.facilities[s.view.arcs[p.arc].facility].way
		s.bills[l.shop].Add(l.offer, s.cost(l, p.steps))
		s.used[l.shop] = true
		s.supply[l.item] += s.supplied(l, p.steps)
		if l.stock >= 0 {
			if s.left[l.stock] -= p.steps * l.offer.Multiple; s.left[l.stock] < 0 {
				result.faults++
			}
		}
	}
	for i, need := range s.needs {
		if s.supply[i] < need.Units {
			result.faults++
		}
	}
	for n := 0; s.noExtras && n < len(s.picks); n++ {
		if p := s.picks[n]; s.wasteful(s.lineOf(p.arc), p.steps, s.supply) {
			result.faults++
		}
	}
	inQuota := 0
	for j, used := range s.used {
		if used {
			if s.countsInQuota(&s.shops[j]) {
				inQuota++
			}
			terms := s.shops[j].Terms
			result.total = result.total.Plus(s.bills[j].Total(terms))
			if s.bills[j].Goods < terms.MinimumOrder {
				result.faults++
			}
		}
	}
	if s.quota != unlimited {
		result.faults += max(0, inQuota-s.quota)
	}
	s.work += int64(16*len(s.picks) + len(s.used) + 32)
	if result.faults == 0 && result.total < s.cutoff {
		s.cutoff, s.best = result.total, s.best[:0]
		for _, p := range s.picks {
			s.best = append(s.best, purchased{s.arcs[s.view.arcs[p.arc].id].line, p.steps})
		}
	}
	return result
}
