package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file finds a stall's best order when each item has a price: the order whose total is lowest
// beside what its lines earn. Reaching the stall's floor makes that a covering knapsack.
//
// First the floor is relaxed into a rebate on all goods, at which each line can choose for itself.
// Every order is then those choices with some lines changed, and each change has a penalty that is never
// negative. The search tries changes that raise the goods while the floor is not reached, and changes that
// lower them once it is, for as long as the penalties leave room for a better order.

// A move changes one line from the steps that the rebate favours.
type move struct {
	arc   int32 // in the menu
	steps int64
	// goods and earned are differences, and rate is the penalty for each unit of goods that it adds or removes.
	goods, earned, penalty, rate float64
	// alike counts it and the moves right after it that change the same arc at the same rate, each by less.
	alike int
}

// A knapsack is the search for one stall's best order.
type knapsack struct {
	*menu
	tax            money.Decimal
	prices         []float64
	rebate         float64
	raises, lowers []move  // by rate
	room           float64 // the highest penalty of a move that is worth listing
	moved          []bool  // by arc
	taken, best    []*move
	// worth is that of the best order so far, or the limit until one is found.
	worth float64
	found bool
	// skipped is the least bound of any orders that were not looked at, although they might be better.
	skipped float64
	visits  int
	slopes  []slope
}

const (
	// knapsackVisits bounds the search for one order.
	knapsackVisits = 5000
	// movesPerSpan is how many steps of one span are tried, besides its far end.
	movesPerSpan = 24
	// hair is a difference too small to be anything but the rounding of floating point.
	hair = 1e-6
)

// price sets a menu's value and relaxed, and returns its best order if that is worth less than limit.
func (g *generator) price(m *menu, limit float64) *pattern {
	k := &g.knapsack
	rebate := &g.rebates[m.id]
	g.work += 3 * int64(len(m.arcs))
	// The last rebate usually shows at once that the stall is of no use.
	if m.relaxed = m.relax(g.prices, *rebate); m.relaxed >= limit {
		m.value = m.relaxed
		return nil
	}
	k.menu, k.tax, k.prices = m, g.shops[m.shop].Terms.Tax, g.prices
	k.worth, k.found, k.skipped, k.visits, k.best = limit, false, math.Inf(1), knapsackVisits, k.best[:0]
	if m.counted > 0 {
		*rebate = k.bestRebate()
		m.relaxed = m.relax(g.prices, *rebate)
		g.work += 16 * int64(len(m.arcs))
	}
	if m.value, k.rebate = m.relaxed, *rebate; m.relaxed >= limit {
		return nil
	}
	var goods, earned float64
	for n := range m.arcs {
		a := &m.arcs[n]
		goods, earned = goods+a.ends[a.best].goods, earned+float64(g.prices[a.item]*a.ends[a.best].share)
	}
	k.listMoves(goods, earned)
	k.moved = append(k.moved[:0], make([]bool, len(m.arcs))...)
	k.visit(k.raises, k.lowers, goods, earned, 0)
	g.work += int64(8*len(m.arcs) + 24*(len(k.raises)+len(k.lowers)) + 8*(knapsackVisits-k.visits))
	if !m.inexact {
		m.value = max(m.relaxed, min(k.worth, k.skipped))
	}
	if !k.found {
		return nil
	}
	return g.newPattern(k)
}

// listMoves lists the moves whose penalty alone leaves room for a better order than the best that one move gives.
func (k *knapsack) listMoves(goods, earned float64) {
	k.raises, k.lowers, k.room = k.raises[:0], k.lowers[:0], k.worth-k.relaxed
	if goods >= k.least {
		k.room = min(k.room, k.total(goods)-earned-k.relaxed)
	}
	for n := range k.arcs {
		a := &k.arcs[n]
		if a.ends[0].steps == 0 {
			k.list(k.moveTo(n, a.ends[0]), goods)
		}
		for i := range a.spans {
			k.listSpan(n, &a.spans[i], goods)
		}
	}
	k.skipped = min(k.skipped, k.relaxed+k.room)
	for _, moves := range [...]*[]move{&k.raises, &k.lowers} {
		*moves = slices.DeleteFunc(*moves, func(mv move) bool { return mv.penalty > k.room })
		slices.SortFunc(*moves, func(a, b move) int {
			return cmp.Or(cmp.Compare(a.rate, b.rate), cmp.Compare(a.arc, b.arc), cmp.Compare(math.Abs(b.goods), math.Abs(a.goods)), cmp.Compare(a.steps, b.steps))
		})
		for n := len(*moves) - 1; n > 0; n-- {
			if mv, next := &(*moves)[n-1], &(*moves)[n]; mv.arc == next.arc && mv.rate == next.rate {
				mv.alike += next.alike
			}
		}
	}
}

// listSpan lists the moves of an arc to one of its spans, from the end with the lower penalty.
func (k *knapsack) listSpan(arc int, sp *span, goods float64) {
	from := k.arcs[arc].ends[k.arcs[arc].best]
	near, far, stride := sp.lo, sp.hi, int64(1)
	if lo, hi := k.moveTo(arc, sp.lo).penalty, k.moveTo(arc, sp.hi).penalty; hi < lo || hi == lo && from.steps >= sp.hi.steps {
		near, far, stride = sp.hi, sp.lo, -1
	}
	for tried, steps := 0, near.steps; ; tried, steps = tried+1, steps+stride {
		mv := k.moveTo(arc, sp.at(steps))
		if mv.penalty >= k.room {
			return
		}
		if k.list(mv, goods); steps == far.steps {
			return
		}
		if tried == movesPerSpan {
			k.skipped = min(k.skipped, k.relaxed+mv.penalty)
			k.list(k.moveTo(arc, far), goods)
			k.list(k.moveTo(arc, sp.reaching(from.goods+k.counted-goods)), goods)
			return
		}
	}
}

func (k *knapsack) moveTo(arc int, to end) move {
	a := &k.arcs[arc]
	from := &a.ends[a.best]
	mv := move{arc: int32(arc), steps: to.steps, goods: to.goods - from.goods, earned: float64(k.prices[a.item] * (to.share - from.share))}
	mv.penalty = max(0, float64((k.weight-k.rebate)*mv.goods)-mv.earned)
	return mv
}

// list adds a move from an order with some goods. If it alone reaches the floor, it leaves less room for the others.
func (k *knapsack) list(mv move, goods float64) {
	if mv.penalty >= k.room || mv.goods == 0 {
		return
	}
	// The rate is rounded down, so that moves along one span have the very same.
	const grid = 1 << 30
	mv.rate, mv.alike = math.Floor(mv.penalty/math.Abs(mv.goods)*grid)/grid, 1
	if mv.goods > 0 {
		k.raises = append(k.raises, mv)
	} else {
		k.lowers = append(k.lowers, mv)
	}
	if goods += mv.goods; goods >= k.least {
		k.room = min(k.room, mv.penalty+float64(k.weight*math.Abs(goods-k.counted))+float64(2*k.roundings)+hair)
	}
}

// total returns what an order with some goods comes to, rounded as a shop would.
func (k *knapsack) total(goods float64) float64 {
	amount := money.Amount(min(math.Round(goods), float64(money.Beyond)))
	net := (amount - k.way.Off(amount)).Plus(k.shipping)
	if k.tax != "" {
		net = net.Plus(net.Percent(k.tax))
	}
	return float64(net)
}

// leastPenalty returns the least for which some moves could add some goods, if they could be taken in part.
func (k *knapsack) leastPenalty(raises []move, goods float64) (penalty float64) {
	for n := 0; n < len(raises); n += raises[n].alike {
		if mv := &raises[n]; !k.moved[mv.arc] {
			if mv.goods >= goods {
				return penalty + float64(goods*mv.rate)
			}
			penalty, goods = penalty+float64(mv.goods*mv.rate), goods-mv.goods
		}
	}
	return math.Inf(1)
}

// visit looks at the order that the moves taken so far give, and at those that further moves lead to.
func (k *knapsack) visit(raises, lowers []move, goods, earned, penalty float64) {
	bound := k.relaxed + penalty
	if k.visits--; k.visits < 0 {
		k.skipped = min(k.skipped, bound)
		return
	}
	take := func(mv *move, raises, lowers []move) {
		if !k.moved[mv.arc] && bound+mv.penalty < k.worth {
			k.moved[mv.arc], k.taken = true, append(k.taken, mv)
			k.visit(raises, lowers, goods+mv.goods, earned+mv.earned, penalty+mv.penalty)
			k.moved[mv.arc], k.taken = false, k.taken[:len(k.taken)-1]
		}
	}
	if lacking := k.least - goods; lacking > 0 {
		for n := 0; n < len(raises); {
			if k.moved[raises[n].arc] {
				n += raises[n].alike
				continue
			}
			if bound+k.leastPenalty(raises[n:], lacking) >= k.worth {
				break
			}
			take(&raises[n], raises[n+1:], lowers)
			n++
		}
		return
	}
	surplus := max(0, goods-k.counted)
	unchanged := bound + float64(k.rebate*surplus)
	if unchanged < k.worth {
		if worth := k.total(goods) - earned; worth < k.worth {
			k.worth, k.found, k.best = worth, true, append(k.best[:0], k.taken...)
		}
	}
	for n := 0; n < len(lowers) && bound+float64(surplus*min(k.rebate, lowers[n].rate)) < k.worth; n++ {
		take(&lowers[n], raises, lowers[n+1:])
	}
	// Past the floor, more goods pay only by better rounding, or by using up an amount off.
	for n := 0; n < len(raises) && unchanged+hair < k.worth; n++ {
		if unchanged+raises[n].penalty < k.worth {
			take(&raises[n], raises[n+1:], nil)
		}
	}
}
