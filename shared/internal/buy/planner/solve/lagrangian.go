package solve

import (
	"cmp"
	"slices"
)

// This file computes the Lagrangian bound. Two kinds of constraint are relaxed into dual prices: that each item is
// bought in full, and that each open facility reaches its floor. Any duals give a valid bound, so the search for good
// ones need not be exact. search.duals holds the items' prices, and then the floors' duals.

func (s *search) floorDual(st *liveFacility) *value { return &s.duals[len(s.needs)+int(st.id)] }

// evaluate returns the Lagrangian bound for the current duals, and marks in the view the facilities that it opens.
func (s *search) evaluate() value {
	prices := s.duals[:len(s.needs)]
	var total value
	for _, price := range prices {
		total += price
	}
	for j := range s.view.facilities {
		st := &s.view.facilities[j]
		floorDual := *s.floorDual(st)
		if st.keep = whole; floorDual > 0 {
			st.keep -= shareOf(floorDual, st.floorValue)
		}
		st.gain = -(st.fee + floorDual + netCost(st.points, prices, st.keep))
		st.chosen = st.state == open || st.gain > 0
	}
	if s.quota != unlimited {
		total -= s.applyQuota()
	}
	for j := range s.view.facilities {
		if st := &s.view.facilities[j]; st.chosen {
			total = min(total-st.gain, infinite)
		}
	}
	s.work += int64(len(s.view.points) + 4*len(s.view.facilities) + len(prices))
	return total
}

// netCost returns the least reduced cost of some arcs: their cost less the dual value of what they supply.
func netCost(points []point, prices []value, keep int64) value {
	var sum value
	least := infinite
	for i := range points {
		p := &points[i]
		cost := p.cost
		if keep != whole {
			cost = partDown(cost, keep)
		}
		least = min(least, cost-partUp(prices[p.item], p.share))
		if p.last {
			if p.forced {
				sum = min(sum+least, infinite)
			} else {
				sum += min(least, 0)
			}
			least = infinite
		}
	}
	return sum
}

// applyQuota keeps only the most gainful facilities that fit the quota. The gain of the first that does not is the
// quota's dual, which each is charged. It returns that dual times the places left.
func (s *search) applyQuota() value {
	wanted := s.ranked[:0]
	for j := range s.view.facilities {
		if st := &s.view.facilities[j]; st.inQuota && st.state == undecided && st.chosen {
			wanted = append(wanted, st)
		}
	}
	if s.ranked = wanted; len(wanted) <= s.quotaLeft {
		return 0
	}
	slices.SortFunc(wanted, func(a, b *liveFacility) int { return cmp.Or(cmp.Compare(b.gain, a.gain), cmp.Compare(a.id, b.id)) })
	s.work += 16 * int64(len(wanted))
	quotaDual := wanted[s.quotaLeft].gain
	for _, st := range wanted[s.quotaLeft:] {
		st.chosen = false
	}
	for j := range s.view.facilities {
		if st := &s.view.facilities[j]; st.inQuota && st.state == undecided {
			st.gain -= quotaDual
		}
	}
	return quotaDual * value(s.quotaLeft)
}

// subgradient sets s.slope to how far the last evaluation violated each relaxed constraint, as a fraction of unit.
func (s *search) subgradient() {
	const steepest = -16 * unit
	slope, prices := s.slope, s.duals[:len(s.needs)]
	for i := range prices {
		slope[i] = unit
	}
	for j := range s.view.facilities {
		st := &s.view.facilities[j]
		floor := &slope[len(prices)+int(st.id)]
		if *floor = 0; !st.chosen {
			continue
		}
		var goods value
		least, best := infinite, 0
		for i := range st.points {
			p := &st.points[i]
			if net := partDown(p.cost, st.keep) - partUp(prices[p.item], p.share); net < least {
				least, best = net, i
			}
			if p.last {
				if p.forced || least < 0 {
					slope[p.item] = max(slope[p.item]-st.points[best].share/(whole/unit), steepest)
					goods = min(goods+max(st.points[best].cost, 0), infinite)
				}
				least = infinite
			}
		}
		if st.floorValue > 0 {
			*floor = max(unit-mulDiv(goods, unit, st.floorValue), steepest)
		}
		s.work += 2 * int64(len(st.points))
	}
}

// ascend improves the duals by the volume algorithm, and returns their bound. Each round steps from the best duals so
// far along a running mean of the subgradients. The running mean of the facilities opened approximates the fractional
// optimum, which guides the heuristics and the branching.
func (s *search) ascend(rounds int) value {
	s.moving = s.moving[:0]
	for i := range s.needs {
		s.moving = append(s.moving, dual{i, s.maxPrice})
	}
	best := s.evaluate()
	for j := range s.view.facilities {
		if st := &s.view.facilities[j]; st.floorValue > 0 {
			s.moving = append(s.moving, dual{len(s.needs) + int(st.id), st.floorValue})
		}
	}
	s.subgradient()
	s.blend(1)
	copy(s.centre, s.duals)

	// The step size grows with each improvement, and shrinks after a few rounds without one.
	const patience = 4
	pace, failures := int64(unit/8), 0
	for round := 0; round < rounds && pace > 0 && s.amountOf(best) < s.cutoff && !s.mustStop(); round++ {
		// Aim a little past the cutoff, unless that is too far to be a guide.
		aim := min(s.valueOf(s.cutoff)-best+max(best, 0)/10_000, max(best, -best)/2) + s.half()
		if !s.step(mulDiv(aim, pace, unit)) {
			break
		}
		bound := s.evaluate()
		s.subgradient()
		s.blend(min(int64(round)+2, 10+int64(round)/8))
		if bound > best {
			best, failures, pace = bound, 0, min(pace+pace/8, 2*unit)
			copy(s.centre, s.duals)
		} else if failures++; failures == patience {
			failures, pace = 0, pace*2/3
		}
	}
	copy(s.duals, s.centre)
	return s.evaluate()
}

// A dual is a position in search.duals, with its upper limit.
type dual struct {
	at   int
	most value
}

// blend mixes the last evaluation into the running means, with a weight of 1/parts.
func (s *search) blend(parts int64) {
	weight := unit / parts
	for _, d := range s.moving {
		s.heading[d.at] += (s.slope[d.at] - s.heading[d.at]) * weight / unit
	}
	for j := range s.view.facilities {
		st := &s.view.facilities[j]
		var now int64
		if st.chosen {
			now = unit
		}
		st.often += (now - st.often) * weight / unit
	}
}

// step moves the duals from the best so far along the mean subgradient, far enough to raise a linear bound by rise. It
// reports whether they moved.
func (s *search) step(rise value) bool {
	var norm int64
	for _, d := range s.moving {
		if h := s.heading[d.at]; h > 0 || s.centre[d.at] > 0 {
			norm += h * h
		}
	}
	if norm == 0 {
		return false
	}
	length := min(mulDiv(rise, unit*unit, norm), infinite>>6)
	for _, d := range s.moving {
		h := s.heading[d.at]
		move := partDown(length<<4, min(max(h, -h), 16*unit)*(whole/unit>>4))
		if h < 0 {
			move = -move
		}
		s.duals[d.at] = min(max(s.centre[d.at]+move, 0), d.most)
	}
	s.work += 4*int64(len(s.moving)) + 32
	return length > 0
}

func (s *search) startPrices() {
	prices := s.duals[:len(s.needs)]
	for i := range prices {
		prices[i] = s.maxPrice
	}
	for _, p := range s.view.points {
		prices[p.item] = min(prices[p.item], mulDiv(max(p.cost, 0), whole, p.share))
	}
}
