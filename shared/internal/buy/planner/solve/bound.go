package solve

import (
	"cmp"
	"slices"
)

// The bound relaxes two kinds of constraint. That each item is bought in full
// becomes a price, which an arc earns its share of. That a stall reaches its
// floor becomes a reward, which the stall pays on opening and its arcs earn
// back as a discount. What is left falls apart by stall. Any prices and rewards
// give a true bound, so nothing in their search needs to be exact.
//
// Both are kept in search.duals: the items' prices, then the stalls' rewards.

func (s *search) reward(st *liveStall) *value { return &s.duals[len(s.needs)+int(st.id)] }

// evaluate returns the bound that the duals give, and notes in the view which
// stalls it chose.
func (s *search) evaluate() value {
	prices := s.duals[:len(s.needs)]
	var total value
	for _, price := range prices {
		total += price
	}
	for j := range s.view.stalls {
		st := &s.view.stalls[j]
		reward := *s.reward(st)
		if st.keep = whole; reward > 0 {
			st.keep -= shareOf(reward, st.floorValue)
		}
		st.gain = -(st.fee + reward + netCost(st.points, prices, st.keep))
		st.chosen = st.state == open || st.gain > 0
	}
	if s.quota != unlimited {
		total -= s.ration()
	}
	for j := range s.view.stalls {
		if st := &s.view.stalls[j]; st.chosen {
			total = min(total-st.gain, never)
		}
	}
	s.work += int64(len(s.view.points) + 4*len(s.view.stalls) + len(prices))
	return total
}

// netCost returns the least that some arcs can cost, less what they earn.
func netCost(points []point, prices []value, keep int64) value {
	var sum value
	least := never
	for i := range points {
		p := &points[i]
		cost := p.cost
		if keep != whole {
			cost = partDown(cost, keep)
		}
		least = min(least, cost-partUp(prices[p.item], p.share))
		if p.last {
			if p.forced {
				sum = min(sum+least, never)
			} else {
				sum += min(least, 0)
			}
			least = never
		}
	}
	return sum
}

// ration charges each rationed stall that is undecided the toll at which no more are chosen than
// there is room for, and returns the tolls that those would pay.
func (s *search) ration() value {
	wanted := s.ranked[:0]
	for j := range s.view.stalls {
		if st := &s.view.stalls[j]; st.rationed && st.state == undecided && st.chosen {
			wanted = append(wanted, st)
		}
	}
	if s.ranked = wanted; len(wanted) <= s.room {
		return 0
	}
	slices.SortFunc(wanted, func(a, b *liveStall) int { return cmp.Or(cmp.Compare(b.gain, a.gain), cmp.Compare(a.id, b.id)) })
	s.work += 16 * int64(len(wanted))
	toll := wanted[s.room].gain
	for _, st := range wanted[s.room:] {
		st.chosen = false
	}
	for j := range s.view.stalls {
		if st := &s.view.stalls[j]; st.rationed && st.state == undecided {
			st.gain -= toll
		}
	}
	return toll * value(s.room)
}

// shortfall sets s.slope to how far the last evaluation left each relaxed
// constraint unmet, out of unit.
func (s *search) shortfall() {
	const steepest = -16 * unit
	slope, prices := s.slope, s.duals[:len(s.needs)]
	for i := range prices {
		slope[i] = unit
	}
	for j := range s.view.stalls {
		st := &s.view.stalls[j]
		floor := &slope[len(prices)+int(st.id)]
		if *floor = 0; !st.chosen {
			continue
		}
		var goods value
		least, best := never, 0
		for i := range st.points {
			p := &st.points[i]
			if net := partDown(p.cost, st.keep) - partUp(prices[p.item], p.share); net < least {
				least, best = net, i
			}
			if p.last {
				if p.forced || least < 0 {
					slope[p.item] = max(slope[p.item]-st.points[best].share/(whole/unit), steepest)
					goods = min(goods+max(st.points[best].cost, 0), never)
				}
				least = never
			}
		}
		if st.floorValue > 0 {
			*floor = max(unit-mulDiv(goods, unit, st.floorValue), steepest)
		}
		s.work += 2 * int64(len(st.points))
	}
}

// ascend improves the duals by the volume algorithm, for at most some rounds,
// and returns their bound. Each round steps from the best duals so far along a
// running mean of the shortfalls. The same mean of the stalls chosen comes near
// to the fractional optimum, which guides guesses and branches.
func (s *search) ascend(rounds int) value {
	s.moving = s.moving[:0]
	for i := range s.needs {
		s.moving = append(s.moving, dual{i, s.maxPrice})
	}
	best := s.evaluate()
	for j := range s.view.stalls {
		if st := &s.view.stalls[j]; st.floorValue > 0 {
			s.moving = append(s.moving, dual{len(s.needs) + int(st.id), st.floorValue})
		}
	}
	s.shortfall()
	s.blend(1)
	copy(s.centre, s.duals)

	// The pace grows with each gain, and shrinks after a few rounds without one.
	const patience = 4
	pace, failures := int64(unit/8), 0
	for round := 0; round < rounds && pace > 0 && s.amountOf(best) < s.cutoff && !s.spent(); round++ {
		// Aim a little past the cutoff, unless that is too far to be a guide.
		aim := min(s.valueOf(s.cutoff)-best+max(best, 0)/10_000, max(best, -best)/2) + s.half()
		if !s.step(mulDiv(aim, pace, unit)) {
			break
		}
		bound := s.evaluate()
		s.shortfall()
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

// A dual is a place in search.duals that can move, and how high.
type dual struct {
	at   int
	most value
}

// blend moves the running means one part in some towards the last evaluation.
func (s *search) blend(parts int64) {
	weight := unit / parts
	for _, d := range s.moving {
		s.heading[d.at] += (s.slope[d.at] - s.heading[d.at]) * weight / unit
	}
	for j := range s.view.stalls {
		st := &s.view.stalls[j]
		var now int64
		if st.chosen {
			now = unit
		}
		st.often += (now - st.often) * weight / unit
	}
}

// step moves the duals from the centre along the heading, as far as would
// raise the bound by rise if it were linear. It reports whether they moved.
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
	length := min(mulDiv(rise, unit*unit, norm), never>>6)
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

// startPrices sets each item's price to the least that any arc asks for it.
func (s *search) startPrices() {
	prices := s.duals[:len(s.needs)]
	for i := range prices {
		prices[i] = s.maxPrice
	}
	for _, p := range s.view.points {
		prices[p.item] = min(prices[p.item], mulDiv(max(p.cost, 0), whole, p.share))
	}
}
