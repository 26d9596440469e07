package solve

import "math"

// A subproblem is one facility's pricing problem in column generation. Amounts are in minor units.
type subproblem struct {
	*liveFacility
	arcs []subArc
	// An order of goods that cost g comes to at least fee + weight × max(g, counted), and must have g ≥ least.
	fee, weight, least, counted float64
	// inexact means that some line is rounded, so that its cost is not in proportion to its steps.
	inexact bool
	// roundings is the most that rounding can take off an order's total, or add to it.
	roundings float64

	// These are set by [generator.price]. value is a lower bound on any order's reduced cost, and relaxed is the bound with the floor relaxed.
	value, relaxed float64
}

type subArc struct {
	arc, item int32 // the arc is in the view
	spans     []span
	// ends are the only steps that can be optimal for a linear cost: the ends of its spans, and 0 if that is allowed.
	ends []end
	// best is the position in ends that the last pricing favoured, and net its reduced cost.
	best int
	net  float64
}

// A span is a range of steps over which goods and share are both linear.
type span struct {
	lo, hi end
	// rounding is the most that a line within it can differ from that.
	rounding float64
}

// An end is some steps of an arc, with what they cost and the share of their item that they supply.
type end struct {
	steps        int64
	goods, share float64
}

func (sp *span) at(steps int64) end {
	switch steps {
	case sp.lo.steps:
		return sp.lo
	case sp.hi.steps:
		return sp.hi
	}
	along, length := float64(steps-sp.lo.steps), float64(sp.hi.steps-sp.lo.steps)
	// Dividing first keeps the goods exact when each step costs a whole amount, however many steps there are.
	return end{steps, sp.lo.goods + float64((sp.hi.goods-sp.lo.goods)/length*along), sp.lo.share + float64((sp.hi.share-sp.lo.share)*along)/length}
}

// least returns the lowest reduced cost of a point of a span, allowing for rounding.
func (sp *span) least(e end, rate, price float64) float64 {
	return float64(rate*(e.goods-sp.rounding)) - float64(price*e.share)
}

// reaching returns the first point of a span that has some goods, or else its last.
func (sp *span) reaching(goods float64) end {
	if goods >= sp.hi.goods || sp.lo.goods == sp.hi.goods {
		return sp.hi
	}
	along := float64(max(0, goods-sp.lo.goods)*float64(sp.hi.steps-sp.lo.steps)) / (sp.hi.goods - sp.lo.goods)
	return sp.at(min(sp.lo.steps+int64(math.Ceil(along)), sp.hi.steps))
}

func (g *generator) buildSubproblems() {
	v := &g.view
	g.subproblems, g.subArcs, g.spans, g.ends = g.subproblems[:0], g.subArcs[:0], g.spans[:0], g.ends[:0]
	for j := range v.facilities {
		st := &v.facilities[j]
		m := subproblem{liveFacility: st, fee: g.minor(st.fee), weight: float64(st.weight) / weightOne, least: float64(st.floor), counted: float64(max(st.floor, st.off)), roundings: g.minor(st.roundoff)}
		first := len(g.subArcs)
		for n := st.from; n < st.to; n++ {
			g.subArcs = append(g.subArcs, g.readArc(n))
			m.inexact = m.inexact || v.arcs[n].roundoff > 0
		}
		// If append moves the array, earlier slices still point at valid copies.
		m.arcs = g.subArcs[first:]
		g.subproblems = append(g.subproblems, m)
	}
	g.work += 12 * int64(len(g.spans))
}

func (g *generator) readArc(n int32) subArc {
	a, l := &g.view.arcs[n], g.lineOf(n)
	endAt := func(steps int64) end {
		return end{steps, float64(g.cost(l, steps)), float64(g.supplied(l, steps)) / float64(g.needs[l.item].Units)}
	}
	firstSpan, firstEnd := len(g.spans), len(g.ends)
	if !a.forced {
		g.ends = append(g.ends, end{})
	}
	for _, p := range g.view.pieces[a.from:a.to] {
		sp := span{lo: endAt(p.lo)}
		if sp.hi = sp.lo; p.lo < p.hi {
			if sp.hi = endAt(p.hi); a.roundoff > 0 {
				sp.rounding = 1
			}
			g.ends = append(g.ends, sp.lo)
		}
		g.spans, g.ends = append(g.spans, sp), append(g.ends, sp.hi)
	}
	return subArc{arc: n, item: a.item, spans: g.spans[firstSpan:], ends: g.ends[firstEnd:]}
}
