package solve

import (
	"cmp"
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file solves column generation's pricing subproblem: the order at one facility with the lowest reduced cost,
// which is its total less the dual value of its lines. The floor makes that a covering knapsack.
//
// The floor is first relaxed into a dual, the rebate, under which each line chooses its steps independently. Every
// order is those choices plus some moves, each with a penalty of at least 0. A branch and bound tries moves that add
// goods while the floor is not reached, and moves that remove goods once it is.

// A move changes one line from the steps that the rebate favours.
type move struct {
	arc   int32 // in the subproblem
	steps int64
	// goods and earned are differences, and rate is the penalty for each unit of goods that it adds or removes.
	goods, earned, penalty, rate float64
	// alike counts it and the moves right after it that change the same arc at the same rate, each by less.
	alike int
}

// A knapsack is the search for one facility's best order. An order's worth is its reduced cost.
type knapsack struct {
	*subproblem
	tax            money.Decimal
	prices         []float64
	rebate         float64
	raises, lowers []move  // by rate
	maxPenalty     float64 // the highest penalty of a move that is worth listing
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
	knapsackVisits = 5000
	// movesPerSpan is how many steps of one span are tried, besides its far end.
	movesPerSpan = 24
	// epsilon is a difference that can only be floating-point error.
	epsilon = 1e-6
)

// price solves a subproblem. It sets value and relaxed, and returns the best order if its reduced cost is below limit.
func (g *generator) price(m *subproblem, limit float64) *pattern {
	k := &g.knapsack
	rebate := &g.rebates[m.id]
	g.work += 3 * int64(len(m.arcs))
	// The previous rebate usually proves at once that no order is below the limit.
	if m.relaxed = m.relax(g.prices, *rebate); m.relaxed >= limit {
		m.value = m.relaxed
		return nil
	}
	k.subproblem, k.tax, k.prices = m, g.shops[m.shop].Terms.Tax, g.prices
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

func (k *knapsack) listMoves(goods, earned float64) {
	k.raises, k.lowers, k.maxPenalty = k.raises[:0], k.lowers[:0], k.worth-k.relaxed
	if goods >= k.least {
		k.maxPenalty = min(k.maxPenalty, k.total(goods)-earned-k.relaxed)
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
	k.skipped = min(k.skipped, k.relaxed+k.maxPenalty)
	for _, moves := range [...]*[]move{&k.raises, &k.lowers} {
		*moves = slices.DeleteFunc(*moves, func(mv move) bool { return mv.penalty > k.maxPenalty })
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

func (k *knapsack) listSpan(arc int, sp *span, goods float64) {
	from := k.arcs[arc].ends[k.arcs[arc].best]
	near, far, stride := sp.lo, sp.hi, int64(1)
	if lo, hi := k.moveTo(arc, sp.lo).penalty, k.moveTo(arc, sp.hi).penalty; hi < lo || hi == lo && from.steps >= sp.hi.steps {
		near, far, stride = sp.hi, sp.lo, -1
	}
	for tried, steps := 0, near.steps; ; tried, steps = tried+1, steps+stride {
		mv := k.moveTo(arc, sp.at(steps))
		if mv.penalty >= k.maxPenalty {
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

// list adds a move, given the goods before it. A move that reaches the floor by itself lowers maxPenalty.
func (k *knapsack) list(mv move, goods float64) {
	if mv.penalty >= k.maxPenalty || mv.goods == 0 {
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
		k.maxPenalty = min(k.maxPenalty, mv.penalty+float64(k.weight*math.Abs(goods-k.counted))+float64(2*k.roundings)+epsilon)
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

// visit evaluates the order that the moves taken so far give, and branches on further moves.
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
	for n := 0; n < len(raises) && unchanged+epsilon < k.worth; n++ {
		if unchanged+raises[n].penalty < k.worth {
			take(&raises[n], raises[n+1:], nil)
		}
	}
}

// relax gives each arc its best end, and returns the resulting lower bound. The rebate is charged on the floor and
// refunded on all goods.
func (m *subproblem) relax(prices []float64, rebate float64) float64 {
	bound, rate := m.fee+float64(rebate*m.counted), m.weight-rebate
	for n := range m.arcs {
		a := &m.arcs[n]
		price := prices[a.item]
		a.net = math.Inf(1)
		for k := range a.ends {
			if net := float64(rate*a.ends[k].goods) - float64(price*a.ends[k].share); net < a.net {
				a.best, a.net = k, net
			}
		}
		if m.inexact {
			a.net = min(a.net, a.roundedDown(rate, price))
		}
		bound += a.net
	}
	return bound
}

// roundedDown returns the least net cost that rounding could give an arc between the ends of its spans.
func (a *subArc) roundedDown(rate, price float64) float64 {
	net := math.Inf(1)
	for n := range a.spans {
		sp := &a.spans[n]
		net = min(net, sp.least(sp.lo, rate, price), sp.least(sp.hi, rate, price))
	}
	return net
}

// A slope is an arc's next end with more goods, and the dual value gained for each unit of them.
type slope struct {
	to    int
	earns float64
}

func (a *subArc) nextSlope(price float64) slope {
	from, next := &a.ends[a.best], slope{to: -1, earns: math.Inf(-1)}
	for k := range a.ends {
		if e := &a.ends[k]; e.goods > from.goods {
			if earns := float64(price*(e.share-from.share)) / (e.goods - from.goods); earns > next.earns {
				next = slope{k, earns}
			}
		}
	}
	return next
}

// bestRebate returns the rebate that gives the highest bound. It adds goods greedily, steepest slope first, and the
// slope that reaches the floor sets the rebate.
func (k *knapsack) bestRebate() float64 {
	k.relax(k.prices, 0)
	var goods, rebate float64
	for n := range k.arcs {
		goods += k.arcs[n].ends[k.arcs[n].best].goods
	}
	if goods >= k.counted {
		return 0
	}
	k.slopes = k.slopes[:0]
	for n := range k.arcs {
		k.slopes = append(k.slopes, k.arcs[n].nextSlope(k.prices[k.arcs[n].item]))
	}
	for goods < k.counted {
		steepest := 0
		for n := range k.slopes {
			if k.slopes[n].earns > k.slopes[steepest].earns {
				steepest = n
			}
		}
		a, next := &k.arcs[steepest], k.slopes[steepest]
		if next.to < 0 {
			return k.weight
		}
		goods += a.ends[next.to].goods - a.ends[a.best].goods
		a.best, rebate = next.to, k.weight-next.earns
		k.slopes[steepest] = a.nextSlope(k.prices[a.item])
	}
	return min(max(rebate, 0), k.weight)
}
