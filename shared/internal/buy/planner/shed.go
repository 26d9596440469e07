package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file gives a plan the fallbacks that go on without optional items. They are added
// whatever room and work are left, since losing such an item must not stop a plan.

// An order's optional items are given up one by one or, when there are more than mostGroups, in groups.
// A plan's first orders share groupsPerPlan, but each has at least two.
const (
	mostGroups    = 32
	groupsPerPlan = 256
)

// optionalIn returns the optional items of an order.
func (g *guard) optionalIn(n *node) []string {
	return slices.DeleteFunc(itemsOn(n, nil), func(item string) bool { return !g.Request.Items[g.Item(item)].Optional })
}

// buysOptional reports whether any of some orders has an optional item.
func (g *guard) buysOptional(nodes []*node) bool {
	return slices.ContainsFunc(nodes, func(n *node) bool { return len(g.optionalIn(n)) > 0 })
}

// dispensable reports whether an order has only optional items.
func (g *guard) dispensable(n *node) bool {
	return !slices.ContainsFunc(n.Lines, func(line doc.Line) bool { return !g.Request.Items[g.Item(line.Item)].Optional })
}

// guardOptional gives every order that has optional items a way to go on without them.
func (g *guard) guardOptional() {
	if !g.buysOptional(g.start) {
		return
	}
	groups := min(mostGroups, max(2, groupsPerPlan/len(g.start)))
	allOptional := !slices.ContainsFunc(g.start, func(n *node) bool { return !g.dispensable(n) })
	done := map[*node]bool{}
	g.walk(func(f failure, from *swap) {
		if items := g.optionalIn(f.order); len(items) > 0 && !done[f.order] {
			switch {
			case from == nil:
				g.shedInGroups(f, items, groups)
			case allOptional && f.round == 2: // A second loss should not leave nothing at all.
				g.shedInGroups(f, items, 2)
			}
			if all := g.shedAll(f, items, from != nil && from.kept == f.order); all != nil {
				g.retreatTo(all, f, done)
			} else if from == nil {
				g.dependsOn = append(g.dependsOn, slices.DeleteFunc(items, f.order.answers)...)
			}
		}
		if from == nil {
			g.shedForPrice(f)
		}
	})
}

// answers reports whether an order has a fallback for a failure over an item.
func (n *node) answers(item string) bool {
	return slices.ContainsFunc(n.fallbacks, func(s *swap) bool { return s.general() || s.item == item || slices.Contains(s.items, item) })
}

// shed returns the swap that goes on without some of an order's optional items, or nil.
// It does without the offers that may have been lost with them, as far as it can.
func (g *guard) shed(f failure, items []string) *swap {
	f.shed, f.struck = setOf(items), struckWith(f.order, items)
	s := g.shedLines(f, itemsOn(f.order, f.struck))
	if s == nil && len(f.struck) > len(f.shed) {
		f.struck = f.shed
		s = g.shedLines(f, itemsOn(f.order, f.struck))
	}
	// An offer that is shared with another item may still have enough for that.
	if s == nil && len(itemsOn(f.order, f.shed)) > len(items) {
		f.struck = nil
		s = g.shedLines(f, items)
	}
	if s != nil {
		s.keepFirst(f.order.supplier)
	}
	return s
}

// shedLines returns a swap that takes some items' lines out of an order, or nil. If the rest
// falls under a minimum or a threshold, it is planned anew, and then the unpaid orders too.
func (g *guard) shedLines(f failure, without []string) (s *swap) {
	reduced := f
	if reduced.kept = g.reduce(f, without); reduced.kept != nil {
		s = g.replace(reduced, alone)
	}
	if s == nil || g.work > 0 && g.weakened(f, reduced.kept) {
		s = g.better(s, g.replace(f.forgiving(), alone))
	}
	for _, how := range [...]strategy{join, afresh} {
		if s == nil && len(f.unpaid) > 0 {
			s = g.replace(f.forgiving(), how)
		}
	}
	return s
}

// shedInGroups lets an order give up only some of its optional items, where no fallback buys them elsewhere.
// These swaps go before the general ones, which then give up items too.
func (g *guard) shedInGroups(f failure, items []string, groups int) {
	n, general := f.order, f.order.generals()
	if slices.ContainsFunc(general, func(s *swap) bool { return s.lost == 0 }) || len(items) == 1 && (len(general) == 0 || g.dispensable(n)) {
		return
	}
	unanswered := slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		return slices.ContainsFunc(n.fallbacks, func(s *swap) bool { return s.item == item })
	})
	for group := range slices.Chunk(unanswered, max(1, (len(unanswered)+groups-1)/groups)) {
		if s := g.retreating(g.shed(f, group), f, general); s != nil {
			position := slices.IndexFunc(n.fallbacks, (*swap).general)
			if position < 0 {
				position = len(n.fallbacks)
			}
			g.adoptRetreating(s.over(group), f, general, position)
		}
	}
}

// shedAll gives an order its last fallback, which gives up all its optional items, and returns that or nil.
// An order that has no other items takes it whatever the failure. So does a reduced order, since a
// price that has risen already makes its quote fail, and that failure names no item.
func (g *guard) shedAll(f failure, items []string, reduced bool) *swap {
	s := g.shed(f, items)
	if s == nil {
		return nil
	}
	if !reduced && !g.dispensable(f.order) {
		s.over(items)
	}
	// An earlier swap may do just the same, or be open whenever this one would be.
	redundant := slices.ContainsFunc(f.order.fallbacks, func(earlier *swap) bool {
		if s.general() {
			return earlier.general() && len(earlier.add)+len(s.add) == 0 && slices.Equal(earlier.drop, s.drop)
		}
		return s.item != "" && earlier.item == s.item && len(earlier.drop) == 1 && (earlier.lost > 0 || earlier.extra() <= s.extra())
	})
	if redundant {
		return &swap{}
	}
	g.adopt(s, len(f.order.fallbacks))
	return s
}

// retreatTo lets the orders that were reduced over an optional item share the swap that gives up them all.
// It marks those orders as done.
func (g *guard) retreatTo(all *swap, f failure, done map[*node]bool) {
	if len(all.add) == 0 || !slices.ContainsFunc(f.order.fallbacks, func(s *swap) bool { return s.kept != nil && s != all }) {
		return
	}
	for _, s := range f.order.fallbacks {
		overOptional := len(s.items) > 0 || s.item != "" && g.Request.Items[g.Item(s.item)].Optional
		if s == all || s.kept == nil || !overOptional {
			continue
		}
		if len(g.optionalIn(s.kept)) > 0 {
			for _, back := range g.retreats(s, f, []*swap{all}) {
				s.kept.fallbacks, done[s.kept] = append(s.kept.fallbacks, back), true
			}
		}
	}
}

// shedForPrice answers a price rise that an order's cap allows, but for which optional items leave no
// room in the budget. It gives up those of the order, and the unpaid orders that have nothing else.
func (g *guard) shedForPrice(f failure) {
	n := f.order
	var caps money.Amount
	for _, live := range f.live {
		caps = caps.Plus(live.Quoted.Plus(live.Quoted.PercentDown(g.Request.PriceTolerance)))
	}
	if caps <= g.Request.Budget || len(n.generals()) > 0 || g.dispensable(n) {
		return
	}
	items := g.optionalIn(n)
	s := &swap{reason: doc.AboveLimit, drop: append([]*node{n}, slices.DeleteFunc(slices.Clone(f.unpaid), func(n *node) bool { return !g.dispensable(n) })...)}
	if len(items) == 0 && len(s.drop) == 1 {
		return
	}
	if s.kept = g.reduce(f, items); s.kept == nil {
		return
	}
	if s.add = []*node{s.kept}; s.extra() < 0 && g.sound(s, f) {
		g.adopt(s, len(n.fallbacks))
	}
}
