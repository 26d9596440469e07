package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file gives a plan the fallbacks that go on without optional items. They ignore the limits, since losing such an
// item must not stop a plan.

// An order's optional items are given up one by one or, when there are more than mostGroups, in groups.
// A plan's first orders share groupsPerPlan, but each has at least two.
const (
	mostGroups    = 32
	groupsPerPlan = 256
)

func (g *builder) optionalIn(n *node) []string {
	return slices.DeleteFunc(itemsOn(n, nil), func(item string) bool { return !g.Need(item).Optional })
}

func (g *builder) buysOptional(nodes []*node) bool {
	return slices.ContainsFunc(nodes, func(n *node) bool { return len(g.optionalIn(n)) > 0 })
}

func (g *builder) onlyOptional(n *node) bool {
	return !slices.ContainsFunc(n.Lines, func(line doc.Line) bool { return !g.Need(line.Item).Optional })
}

func (g *builder) coverOptional() {
	if !g.buysOptional(g.start) {
		return
	}
	groups := min(mostGroups, max(2, groupsPerPlan/len(g.start)))
	allOptional := !slices.ContainsFunc(g.start, func(n *node) bool { return !g.onlyOptional(n) })
	done := map[*node]bool{}
	g.walk(func(f failure, from *swap) {
		if items := g.optionalIn(f.order); len(items) > 0 && !done[f.order] {
			switch {
			case from == nil:
				g.omitInGroups(f, items, groups)
			case allOptional && f.round == 2: // A second loss should not leave nothing at all.
				g.omitInGroups(f, items, 2)
			}
			if all := g.omitAll(f, items, from != nil && from.kept == f.order); all != nil {
				g.shareReversal(all, f, done)
			} else if from == nil {
				g.dependsOn = append(g.dependsOn, slices.DeleteFunc(items, f.order.hasFallbackFor)...)
			}
		}
		if from == nil {
			g.omitForPrice(f)
		}
	})
}

func (n *node) hasFallbackFor(item string) bool {
	return slices.ContainsFunc(n.fallbacks, func(s *swap) bool { return s.general() || s.item == item || slices.Contains(s.items, item) })
}

// omit returns the swap that goes on without some of an order's optional items, or nil. Where it can, it also avoids
// the offers that may have been lost with them.
func (g *builder) omit(f failure, items []string) *swap {
	f.omit, f.struck = setOf(items), struckWith(f.order, items)
	s := g.omitLines(f, itemsOn(f.order, f.struck))
	if s == nil && len(f.struck) > len(f.omit) {
		f.struck = f.omit
		s = g.omitLines(f, itemsOn(f.order, f.struck))
	}
	// An offer that is shared with another item may still have enough for that.
	if s == nil && len(itemsOn(f.order, f.omit)) > len(items) {
		f.struck = nil
		s = g.omitLines(f, items)
	}
	if s != nil {
		s.keepFirst(f.order.supplier)
	}
	return s
}

// omitLines returns a swap that takes some items' lines out of an order, or nil. If the rest
// falls under a minimum or a threshold, it is planned anew, and then the unpaid orders too.
func (g *builder) omitLines(f failure, without []string) (s *swap) {
	reduced := f
	if reduced.kept = g.reduce(f, without); reduced.kept != nil {
		s = g.replace(reduced, alone)
	}
	if s == nil || g.work > 0 && g.needsReplan(f, reduced.kept) {
		s = g.better(s, g.replace(f.sameSupplier(), alone))
	}
	for _, how := range [...]strategy{join, afresh} {
		if s == nil && len(f.unpaid) > 0 {
			s = g.replace(f.sameSupplier(), how)
		}
	}
	return s
}

// omitInGroups lets an order give up only some of its optional items, where no fallback buys them elsewhere.
// These swaps go before the general ones, which then give up items too.
func (g *builder) omitInGroups(f failure, items []string, groups int) {
	n, general := f.order, f.order.generals()
	if slices.ContainsFunc(general, func(s *swap) bool { return s.lost == 0 }) || len(items) == 1 && (len(general) == 0 || g.onlyOptional(n)) {
		return
	}
	unanswered := slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		return slices.ContainsFunc(n.fallbacks, func(s *swap) bool { return s.item == item })
	})
	for group := range slices.Chunk(unanswered, max(1, (len(unanswered)+groups-1)/groups)) {
		if s := g.ifReversible(g.omit(f, group), f, general); s != nil {
			position := slices.IndexFunc(n.fallbacks, (*swap).general)
			if position < 0 {
				position = len(n.fallbacks)
			}
			g.adoptReversible(s.over(group), f, general, position)
		}
	}
}

// omitAll adds an order's last fallback, which omits all its optional items, and returns that or nil. It answers any
// failure if the order has no other items. So it does for a reduced order, whose quote can fail on an earlier price
// rise without naming an item.
func (g *builder) omitAll(f failure, items []string, reduced bool) *swap {
	s := g.omit(f, items)
	if s == nil {
		return nil
	}
	if !reduced && !g.onlyOptional(f.order) {
		s.over(items)
	}
	// An earlier swap may do the same, or apply whenever this one would.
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

// shareReversal gives each order that was reduced over an optional item a reversal to the swap that omits them all, and marks it as done.
func (g *builder) shareReversal(all *swap, f failure, done map[*node]bool) {
	if len(all.add) == 0 || !slices.ContainsFunc(f.order.fallbacks, func(s *swap) bool { return s.kept != nil && s != all }) {
		return
	}
	for _, s := range f.order.fallbacks {
		overOptional := len(s.items) > 0 || s.item != "" && g.Need(s.item).Optional
		if s == all || s.kept == nil || !overOptional {
			continue
		}
		if len(g.optionalIn(s.kept)) > 0 {
			for _, back := range g.reversals(s, f, []*swap{all}) {
				s.kept.fallbacks, done[s.kept] = append(s.kept.fallbacks, back), true
			}
		}
	}
}

// omitForPrice adds a fallback for a price rise that an order's cap allows, but the budget does not. It gives up the
// order's optional items, and the unpaid orders that have nothing else.
func (g *builder) omitForPrice(f failure) {
	n := f.order
	var caps money.Amount
	for _, live := range f.live {
		caps = caps.Plus(live.Quoted.Plus(live.Quoted.PercentDown(g.Request.PriceTolerance)))
	}
	if caps <= g.Request.Budget || len(n.generals()) > 0 || g.onlyOptional(n) {
		return
	}
	items := g.optionalIn(n)
	s := &swap{reason: doc.AboveLimit, drop: append([]*node{n}, slices.DeleteFunc(slices.Clone(f.unpaid), func(n *node) bool { return !g.onlyOptional(n) })...)}
	if len(items) == 0 && len(s.drop) == 1 {
		return
	}
	if s.kept = g.reduce(f, items); s.kept == nil {
		return
	}
	if s.add = []*node{s.kept}; s.extra() < 0 && g.valid(s, f) {
		g.adopt(s, len(n.fallbacks))
	}
}
