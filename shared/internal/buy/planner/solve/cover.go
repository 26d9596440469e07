package solve

import (
	"cmp"
	"slices"
)

// An option is an arc as a candidate for covering its item.
type option struct {
	arc    int32 // in the view
	keep   int64 // the share of its cost that counts
	charge value // for buying it at all
	most   int64 // steps

	// These are set by cover. rate is its lowest unit cost times the need, and capacity the most units that it supplies.
	*liveArc
	rate        value
	capacity    int64
	steps, best int64
}

// A pick is some steps of an arc in the view.
type pick struct {
	arc   int32
	steps int64
}

// A coverSearch finds the cheapest way to buy one item: a covering knapsack, solved by branch and bound over ranges of steps.
type coverSearch struct {
	pieces  []piece
	options []option // those that are forced, then by rate
	need    int64
	cost    value // of the best so far
	// bound is the least bound of a branch that was skipped, for being within tolerance of the best or for lack of visits.
	bound, tolerance value
	visits           int
}

func (s *search) clearOptions() {
	for i := range s.options {
		s.options[i] = s.options[i][:0]
	}
}

// cover buys one item from its options. It adds the best cover found to s.picks, and returns a lower bound on its cost,
// or infinite if there is none.
func (s *search) cover(item int) value {
	f := coverSearch{pieces: s.view.pieces, need: s.needs[item].Units, cost: infinite, bound: infinite, tolerance: 1 << s.shift >> 12}
	options := s.options[item]
	s.work += 6 * int64(len(options))

	// Most items are best bought whole from one arc, which is quickly seen.
	var alone pick
	lowest, forced := infinite, false
	for n := range options {
		o := &options[n]
		o.liveArc = &s.view.arcs[o.arc]
		if cost, steps := f.survey(o); cost < f.cost {
			f.cost, alone = cost, pick{o.arc, steps}
		}
		lowest, forced = min(lowest, o.rate), forced || o.forced
	}
	if forced {
		f.cost, alone = infinite, pick{}
	}
	if forced || lowest+f.tolerance < f.cost {
		f.options = slices.DeleteFunc(options, func(o option) bool { return o.capacity == 0 && !o.forced })
		slices.SortFunc(f.options, func(a, b option) int {
			return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.capacity, a.capacity), cmp.Compare(a.arc, b.arc))
		})
		allowed := 256 + 4*len(options)
		before := f.cost
		f.visits = allowed
		f.from(0, f.need, 0)
		s.work += 20 * int64(len(options)+allowed-f.visits)
		if f.cost < before {
			alone = pick{}
			for _, o := range f.options {
				if o.best > 0 {
					s.picks = append(s.picks, pick{o.arc, o.best})
				}
			}
		}
	} else {
		f.bound = lowest
	}
	if alone.steps > 0 {
		s.picks = append(s.picks, alone)
	}
	return min(f.cost, f.bound)
}

func (o *option) rank() value {
	if o.forced {
		return -1
	}
	return o.rate
}

func (o *option) cost(p *piece, steps int64) value { return partDown(p.at(steps), o.keep) + o.charge }

// survey sets an option's rate and capacity, and returns its cheapest way to cover the item alone.
func (f *coverSearch) survey(o *option) (cost value, steps int64) {
	cost, o.rate = infinite, infinite
	for n := o.from; n < o.to && f.pieces[n].lo <= o.most; n++ {
		p := &f.pieces[n]
		for k, hi := p.lo, min(p.hi, o.most); ; k = hi {
			c := o.cost(p, k)
			if o.capacity = min(k*o.units, f.need); o.capacity < f.need {
				c = mulDiv(c, f.need, o.capacity)
			} else if c < cost {
				cost, steps = c, k
			}
			if o.rate = min(o.rate, c); k == hi {
				break
			}
		}
	}
	if o.forced {
		o.rate = 0 // It is sorted first, and must not seem dearer than those after it.
	}
	return cost, steps
}

func (f *coverSearch) from(i int, left int64, cost value) {
	if left <= 0 && (i == len(f.options) || !f.options[i].forced) {
		f.cost = cost
		for n := range f.options {
			f.options[n].best = f.options[n].steps
		}
		return
	}
	o := &f.options[i]
	for n := o.to - 1; n >= o.from; n-- {
		p := &f.pieces[n]
		if hi := min(p.hi, o.most, max(p.lo, divUp(left, o.units))); hi >= p.lo {
			f.within(i, p, hi, hi, left, cost)
			f.within(i, p, p.lo, hi-1, left, cost)
		}
	}
	if !o.forced && f.worth(cost+f.relaxed(i+1, left, 0, 0)) {
		f.from(i+1, left, cost)
	}
}

func (f *coverSearch) within(i int, p *piece, lo, hi, left int64, cost value) {
	if lo > hi {
		return
	}
	o := &f.options[i]
	paid, rest := cost+o.cost(p, lo), left-lo*o.units
	var rate value
	if lo < hi {
		const rounding = 2 // of the costs at the piece's two ends
		rate = mulDiv(max(0, partDown(p.last-p.first, o.keep)-rounding), f.need, (p.hi-p.lo)*o.units)
	}
	switch {
	case !f.worth(paid + f.relaxed(i+1, rest, (hi-lo)*o.units, rate)):
	case lo == hi:
		o.steps = lo
		f.from(i+1, rest, paid)
		o.steps = 0
	default:
		middle := (lo + hi) / 2
		f.within(i, p, middle+1, hi, left, cost)
		f.within(i, p, lo, middle, left, cost)
	}
}

func (f *coverSearch) worth(bound value) bool {
	if bound+f.tolerance >= f.cost || f.visits == 0 {
		f.bound = min(f.bound, bound)
		return false
	}
	f.visits--
	return true
}

// relaxed returns the fractional (LP) cost of covering left units from options i and later, and from some more capacity at a rate.
func (f *coverSearch) relaxed(i int, left, capacity int64, rate value) value {
	var cost value
	for left > 0 {
		var units int64
		var at value
		switch {
		case capacity > 0 && (i == len(f.options) || rate <= f.options[i].rate):
			units, at, capacity = min(capacity, left), rate, 0
		case i < len(f.options):
			units, at = min(f.options[i].capacity, left), f.options[i].rate
			i++
		default:
			return infinite
		}
		cost, left = min(cost+mulDiv(at, units, f.need), infinite), left-units
	}
	return cost
}
