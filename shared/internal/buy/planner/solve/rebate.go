package solve

import "math"

// This file relaxes a stall's floor. The stall pays a rebate on the goods that its floor asks for, and gets it back
// on all that it sells. Each arc can then choose for itself, and no order that reaches the floor is worth less than their choices.

// relax gives each arc its best end under a rebate, and returns the bound that follows.
func (m *menu) relax(prices []float64, rebate float64) float64 {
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
func (a *menuArc) roundedDown(rate, price float64) float64 {
	net := math.Inf(1)
	for n := range a.spans {
		sp := &a.spans[n]
		net = min(net, sp.least(sp.lo, rate, price), sp.least(sp.hi, rate, price))
	}
	return net
}

// A slope is an arc's next end towards more goods, with what it earns for each unit of them.
type slope struct {
	to    int
	earns float64
}

func (a *menuArc) nextSlope(price float64) slope {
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

// bestRebate returns the rebate that gives the highest bound. It raises the goods to the floor,
// each time by the line that earns most for them, and the last of those sets the rebate.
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
