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
	// A plan has room for spareOrders orders in fallbacks, and ordersPerItem more
	// for each item, up to mostOrders. A first order's own fallback always has room.
	spareOrders   = 16
	ordersPerItem = 4
	mostOrders    = 512
	// afreshLines is the most unpaid lines that are bought anew just to save money.
	afreshLines = 12
)

// A guard gives one plan its fallbacks.
type guard struct {
	*market
	aim
	start []*node // as they are paid
	// only, if set, is the one supplier from which the plan may buy.
	only *doc.Supplier
	// coded holds the plan's orders that use each code.
	coded map[code][]*node
	// dependsOn names the optional items whose loss no fallback could be found for.
	dependsOn []string
	// worthwhile is the least saving that justifies a longer plan.
	worthwhile money.Amount
	// room and work are what is left of the limits.
	room int
	work int64
	held map[timed]bool // remembers [guard.holds]
}

// timed is an order in a round.
type timed struct {
	order *node
	round int
}

// newGuard returns the guard of a plan that starts with some orders.
func (m *market) newGuard(orders []doc.Order, work int64) *guard {
	g := &guard{
		market: m, held: map[timed]bool{}, coded: map[code][]*node{},
		room: min(spareOrders+ordersPerItem*len(m.Request.Items), mostOrders), work: work,
	}
	for _, o := range orders {
		n := &node{Order: o, supplier: m.Source.Supplier(o.Supplier)}
		g.start = append(g.start, n)
		g.noteCode(n)
	}
	g.worthwhile = max(1, quoted(g.start)/100)
	return g
}

// A shortfall is what a plan's fallbacks leave unanswered.
type shortfall struct {
	// limited means that the limits kept it from looking for a fallback for every single failure.
	limited bool
	// dependsOn names the optional items without which it cannot go on.
	dependsOn []string
}

// protect returns a winner's plan, with fallbacks.
func (m *market) protect(w *winner, a aim) (*doc.Plan, shortfall) {
	g := m.newGuard(m.orders(w.Result, 0), fallbackWork)
	g.aim = a
	// A plan that cannot qualify has no use for fallbacks.
	limited := m.mayQualify(w.Result) && !g.addFallbacks()
	m.worked += fallbackWork - g.work
	return assemble(m.Snapshot, w.id, w.claim, g.start), shortfall{limited, g.dependsOn}
}

// firstFailures returns the failure of each first order.
func (g *guard) firstFailures() []failure {
	failures := make([]failure, len(g.start))
	for k, n := range g.start {
		failures[k] = failure{order: n, live: g.start, unpaid: g.start[k+1:], avoid: []*doc.Supplier{n.supplier}, round: 1}
	}
	return failures
}

// walk visits the failure of every order once, each before those that its fallbacks add, which
// include any that the visit gives it. from is the swap that adds the order, and nil for a first one.
func (g *guard) walk(visit func(f failure, from *swap)) {
	seen := map[*node]bool{}
	var descend func(f failure, from *swap)
	descend = func(f failure, from *swap) {
		if seen[f.order] || g.cutOff() {
			return
		}
		seen[f.order] = true
		visit(f, from)
		// The general fallbacks come last, and their orders are met here before a retreat leads to them.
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

// addFallbacks adds the fallbacks that matter most first, since room or work may run out.
func (g *guard) addFallbacks() (complete bool) {
	plain := g.arrange()
	failures := g.firstFailures()
	for _, f := range failures {
		g.guardOrder(f, plain[f.order])
	}
	complete = g.work > 0
	var replaceable []failure
	for _, f := range failures {
		if len(f.order.fallbacks) > 0 {
			replaceable = append(replaceable, f)
		} else {
			complete = g.guardItems(f) && complete
		}
	}
	for _, f := range replaceable {
		g.guardSwap(f, f.order.fallbacks[0])
	}
	for _, f := range replaceable {
		g.guardItems(f)
	}
	for _, f := range failures {
		for _, s := range slices.Backward(f.order.fallbacks) {
			g.guardSwap(f, s)
		}
		for i := range g.tailored {
			if d := &g.tailored[i]; strikes(d, f.order.supplier, f.order.Lines) {
				g.tailor(f, d)
			}
		}
	}
	g.guardCodes()
	g.guardOptional()
	return complete
}

// spent reports whether no more fallbacks may be added.
func (g *guard) spent() bool { return g.room <= 0 || g.work <= 0 || g.cutOff() }

// arrange sorts the first orders so that a failure leaves the least half bought:
// after those that the aim puts first come those that need other orders changed to go on
// without their optional items, those that cannot be replaced, those that cannot wait,
// and the dearest to replace. Those with only optional items come last, so that they can
// still be given up. It returns the swap that replaces each order alone.
func (g *guard) arrange() map[*node]*swap {
	plain, extra := map[*node]*swap{}, map[*node]money.Amount{}
	safe, dispensable, canShed, replaceable := map[*node]bool{}, map[*node]bool{}, map[*node]bool{}, map[*node]bool{}
	for _, n := range g.start {
		f := failure{order: n, live: g.start, avoid: []*doc.Supplier{n.supplier}, round: 1}
		safe[n] = !slices.ContainsFunc(g.first, func(d doc.Disruption) bool { return strikes(&d, n.supplier, n.Lines) })
		items := g.optionalIn(n)
		dispensable[n], canShed[n] = g.dispensable(n), len(items) == 0 || len(g.start) == 1 || g.shed(f, items) != nil
		if g.work > 0 && !g.cutOff() {
			plain[n] = g.replace(f, alone)
		}
		if s := plain[n]; s != nil && s.lost == 0 {
			replaceable[n], extra[n] = true, s.extra()
		}
	}
	slices.SortStableFunc(g.start, func(a, b *node) int {
		return cmp.Or(compareBools(dispensable[a], dispensable[b]), compareBools(safe[a], safe[b]), compareBools(canShed[a], canShed[b]),
			compareBools(replaceable[a], replaceable[b]), compareBools(g.holds(a, 1), g.holds(b, 1)),
			cmp.Compare(extra[b], extra[a]), compareBools(b.Cancellable, a.Cancellable))
	})
	return plain
}

// guardOrder gives a first order its fallbacks for any failure. One that changes
// other orders comes first if it saves enough. The plain one stays behind it,
// because an earlier fallback may have dropped those orders.
func (g *guard) guardOrder(f failure, plain *swap) {
	if plain != nil && !g.sound(plain, f) {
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
func (g *guard) better(simple, other *swap) *swap {
	if simple == nil || other != nil && (other.lost < simple.lost || other.lost == simple.lost && other.extra()+g.worthwhile <= simple.extra()) {
		return other
	}
	return simple
}

// adopt makes a swap its order's fallback at a position.
func (g *guard) adopt(s *swap, position int) {
	failed := s.drop[0]
	failed.fallbacks = slices.Insert(failed.fallbacks, position, s)
	for _, n := range s.add {
		if n.path == nil {
			n.path = append(slices.Clip(failed.path), s)
			g.noteCode(n)
			g.room--
		}
	}
}

// guardSwap gives each order that a swap adds a fallback of its own, for a
// second disruption, and has those that get none paid first.
func (g *guard) guardSwap(f failure, s *swap) {
	added := s.add
	if s.kept != nil {
		added = added[1:] // The reduced order has its retreats.
	}
	live, unpaid := s.after(f.live), slices.Concat(added, except(f.unpaid, s.drop))
	for _, n := range added {
		if len(n.fallbacks) > 0 || g.spent() {
			continue
		}
		next := failure{order: n, live: live, avoid: append(slices.Clip(f.avoid), n.supplier), round: f.round + 1}
		own := g.replace(next, alone)
		if next.unpaid = except(unpaid, []*node{n}); own != nil && len(own.add) <= g.room && g.sound(own, next) {
			g.adopt(own, 0)
		}
	}
	slices.SortStableFunc(added, func(a, b *node) int { return compareBools(len(a.fallbacks) > 0, len(b.fallbacks) > 0) })
}
