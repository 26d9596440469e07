package planner

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Limits on a plan's fallbacks.
const (
	// fallbackWork is the work for all of them, in the solver's steps.
	fallbackWork = 500_000_000
	// A plan's fallbacks may add spareOrders orders, and ordersPerItem more for each item, up to mostOrders. The limit does
	// not apply to a first order's own fallback.
	spareOrders   = 16
	ordersPerItem = 4
	mostOrders    = 512
	// afreshLines is the most unpaid lines that are planned again only to save money.
	afreshLines = 12
)

// A builder adds the fallbacks to one plan. Each of its cover methods adds those for one kind of failure.
type builder struct {
	*market
	hazards
	start []*node // as they are paid
	// only, if set, is the one supplier from which the plan may buy.
	only *doc.Supplier
	// coded holds the plan's orders that use each code.
	coded map[code][]*node
	// dependsOn names the optional items whose loss no fallback could be found for.
	dependsOn []string
	// worthwhile is the least saving that justifies a longer plan.
	worthwhile money.Amount
	ordersLeft int
	work       int64
	held       map[timed]bool // caches [builder.feasible]
}

// timed is an order paid after some number of fallbacks.
type timed struct {
	order *node
	round int
}

func (m *market) newBuilder(orders []doc.Order, work int64) *builder {
	g := &builder{
		market: m, held: map[timed]bool{}, coded: map[code][]*node{},
		ordersLeft: min(spareOrders+ordersPerItem*len(m.Request.Items), mostOrders), work: work,
	}
	for _, o := range orders {
		n := &node{Order: o, supplier: m.Source.Supplier(o.Supplier)}
		g.start = append(g.start, n)
		g.noteCode(n)
	}
	g.worthwhile = max(1, quoted(g.start)/100)
	return g
}

func (m *market) withFallbacks(w *winner, a hazards) testedPlan {
	g := m.newBuilder(m.orders(w.Result, 0), fallbackWork)
	g.hazards = a
	// A plan that cannot qualify has no use for fallbacks.
	limited := m.mayQualify(w.Result) && !g.addFallbacks()
	m.worked += fallbackWork - g.work
	return testedPlan{Plan: assemble(m.Snapshot, w.id, w.rationale, g.start), limited: limited, dependsOn: g.dependsOn}
}

func (g *builder) firstFailures() []failure {
	failures := make([]failure, len(g.start))
	for k, n := range g.start {
		failures[k] = failure{order: n, live: g.start, unpaid: g.start[k+1:], avoid: []*doc.Supplier{n.supplier}, round: 1}
	}
	return failures
}

// walk visits each order's failure once, depth first, including the orders of fallbacks that visit itself adds. from is
// the swap that adds the order, or nil for a first order.
func (g *builder) walk(visit func(f failure, from *swap)) {
	seen := map[*node]bool{}
	var descend func(f failure, from *swap)
	descend = func(f failure, from *swap) {
		if seen[f.order] || g.cutOff() {
			return
		}
		seen[f.order] = true
		visit(f, from)
		// Going backwards reaches the general fallbacks' orders by their own swap first, and not by a reversal.
		for _, s := range slices.Backward(f.order.fallbacks) {
			for i, n := range s.add {
				descend(failure{
					order: n, live: s.after(f.live), unpaid: slices.Concat(s.add[i+1:], except(f.unpaid, s.drop)),
					avoid: append(slices.Clip(f.avoid), n.supplier), round: f.round + 1,
				}, s)
			}
		}
	}
	for _, f := range g.firstFailures() {
		descend(f, nil)
	}
}

// addFallbacks adds the fallbacks that matter most first, since the limits may run out.
func (g *builder) addFallbacks() (complete bool) {
	plain := g.arrange()
	failures := g.firstFailures()
	for _, f := range failures {
		g.coverOrder(f, plain[f.order])
	}
	complete = g.work > 0
	var replaceable []failure
	for _, f := range failures {
		if len(f.order.fallbacks) > 0 {
			replaceable = append(replaceable, f)
		} else {
			complete = g.coverItems(f) && complete
		}
	}
	for _, f := range replaceable {
		g.coverSwap(f, f.order.fallbacks[0])
	}
	for _, f := range replaceable {
		g.coverItems(f)
	}
	for _, f := range failures {
		for _, s := range slices.Backward(f.order.fallbacks) {
			g.coverSwap(f, s)
		}
		for i := range g.tailored {
			if d := &g.tailored[i]; d.Targets(f.order.supplier, f.order.Lines) {
				g.tailor(f, d)
			}
		}
	}
	g.coverCodes()
	g.coverOptional()
	return complete
}

func (g *builder) mustStop() bool { return g.ordersLeft <= 0 || g.work <= 0 || g.cutOff() }

// arrange sorts the first orders so that a failure leaves as little as possible half bought. First come those that a
// required condition strikes, then those that cannot simply drop their optional items, those that cannot be replaced,
// those that cannot wait, and the dearest to replace. Orders with only optional items come last, so that they can still
// be given up. It returns the swap that replaces each order alone.
func (g *builder) arrange() map[*node]*swap {
	plain, extra := map[*node]*swap{}, map[*node]money.Amount{}
	safe, onlyOptional, canOmit, replaceable := map[*node]bool{}, map[*node]bool{}, map[*node]bool{}, map[*node]bool{}
	for _, n := range g.start {
		f := failure{order: n, live: g.start, avoid: []*doc.Supplier{n.supplier}, round: 1}
		safe[n] = !slices.ContainsFunc(g.first, func(d doc.Disruption) bool { return d.Targets(n.supplier, n.Lines) })
		items := g.optionalIn(n)
		onlyOptional[n], canOmit[n] = g.onlyOptional(n), len(items) == 0 || len(g.start) == 1 || g.omit(f, items) != nil
		if g.work > 0 && !g.cutOff() {
			plain[n] = g.replace(f, alone)
		}
		if s := plain[n]; s != nil && s.lost == 0 {
			replaceable[n], extra[n] = true, s.extra()
		}
	}
	slices.SortStableFunc(g.start, func(a, b *node) int {
		return cmp.Or(compareBools(onlyOptional[a], onlyOptional[b]), compareBools(safe[a], safe[b]), compareBools(canOmit[a], canOmit[b]),
			compareBools(replaceable[a], replaceable[b]), compareBools(g.feasible(a, 1), g.feasible(b, 1)),
			cmp.Compare(extra[b], extra[a]), compareBools(b.Cancellable, a.Cancellable))
	})
	return plain
}

// coverOrder gives a first order its fallbacks for any failure. One that changes
// other orders comes first if it saves enough. The plain one stays behind it,
// because an earlier fallback may have dropped those orders.
func (g *builder) coverOrder(f failure, plain *swap) {
	if plain != nil && !g.valid(plain, f) {
		plain = g.replace(f, alone)
	}
	best := plain
	if len(f.unpaid) > 0 && g.work > 0 && !g.cutOff() {
		best = g.better(best, g.replace(f, join))
		lines := 0
		for _, n := range f.unpaid {
			lines += len(n.Lines)
		}
		if best == nil || best.lost > 0 || lines <= afreshLines {
			best = g.better(best, g.replace(f, afresh))
		}
	}
	if best != plain {
		g.adopt(best, len(f.order.fallbacks))
	}
	if plain != nil {
		g.adopt(plain, len(f.order.fallbacks))
	}
}

// better returns the first swap, unless it is nil or the second gives up fewer items, or as few and saves enough.
func (g *builder) better(simple, other *swap) *swap {
	if simple == nil || other != nil && (other.lost < simple.lost || other.lost == simple.lost && other.extra()+g.worthwhile <= simple.extra()) {
		return other
	}
	return simple
}

func (g *builder) adopt(s *swap, position int) {
	failed := s.drop[0]
	failed.fallbacks = slices.Insert(failed.fallbacks, position, s)
	for _, n := range s.add {
		if n.path == nil {
			n.path = append(slices.Clip(failed.path), s)
			g.noteCode(n)
			g.ordersLeft--
		}
	}
}

// coverSwap gives each order that a swap adds a fallback of its own, for a second disruption. Orders that get none are paid first.
func (g *builder) coverSwap(f failure, s *swap) {
	added := s.add
	if s.kept != nil {
		added = added[1:] // The reduced order already has its reversals.
	}
	live, unpaid := s.after(f.live), slices.Concat(added, except(f.unpaid, s.drop))
	for _, n := range added {
		if len(n.fallbacks) > 0 || g.mustStop() {
			continue
		}
		next := failure{order: n, live: live, avoid: append(slices.Clip(f.avoid), n.supplier), round: f.round + 1}
		own := g.replace(next, alone)
		if next.unpaid = except(unpaid, []*node{n}); own != nil && len(own.add) <= g.ordersLeft && g.valid(own, next) {
			g.adopt(own, 0)
		}
	}
	slices.SortStableFunc(added, func(a, b *node) int { return compareBools(len(a.fallbacks) > 0, len(b.fallbacks) > 0) })
}
