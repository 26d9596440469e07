package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
)

// A failure over one item gets a fallback that still buys the rest of the order.

// coverItems gives a first order a fallback for each item that is better bought
// elsewhere by itself. It reports whether the limits let it try them all.
func (g *builder) coverItems(f failure) bool {
	general, items := slices.Clone(f.order.fallbacks), len(itemsOn(f.order, nil))
	wholeReplaced := len(general) > 0 && general[0].lost == 0
	for i, line := range f.order.Lines {
		if i > 0 && f.order.Lines[i-1].Item == line.Item {
			continue
		}
		if g.mustStop() {
			return false
		}
		f.struck = struckWith(f.order, []string{line.Item})
		without := itemsOn(f.order, f.struck)
		if len(without) == items {
			continue
		}
		var s *swap
		try := func(f failure, how strategy) { s = g.better(s, g.ifReversible(g.replace(f, how), f, general)) }
		reduced := f
		if reduced.kept = g.reduce(f, without); reduced.kept != nil {
			if try(reduced, alone); len(f.unpaid) > 0 {
				try(reduced, join)
			}
		}
		// Giving up optional items may free money for a required one.
		crowdedOut := s == nil && !wholeReplaced && !g.Need(line.Item).Optional && g.buysOptional(append([]*node{f.order}, f.unpaid...))
		if crowdedOut || g.needsReplan(f, reduced.kept) {
			if try(f.sameSupplier(), alone); crowdedOut && len(f.unpaid) > 0 {
				try(f.sameSupplier(), afresh)
			}
		}
		if s == nil || len(general) > 0 && g.better(general[0], s) != s {
			continue
		}
		s.item = line.Item
		g.adoptReversible(s, f, general, len(f.order.fallbacks)-len(general))
	}
	return true
}

// struckWith returns the items that an order's supplier may have lost when it fails over some. A disruption
// strikes every offer that serves its item, and it could have been aimed at any item that their offers serve.
func struckWith(n *node, items []string) map[string]bool {
	failed, struck := setOf(items), map[string]bool{}
	for _, line := range n.Lines {
		if failed[line.Item] {
			for _, item := range n.supplier.Offer(line.Offer).Items {
				struck[item] = true
			}
		}
	}
	return struck
}

// itemsOn returns the items for which an order has an offer that serves a struck item, or all its items if struck is nil.
func itemsOn(n *node, struck map[string]bool) (items []string) {
	listed := map[string]bool{}
	for _, line := range n.Lines {
		if !listed[line.Item] && (struck == nil || servesAny(n.supplier.Offer(line.Offer), struck)) {
			listed[line.Item], items = true, append(items, line.Item)
		}
	}
	return items
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// reduce returns a failed order without some items, shipped and discounted as is now cheapest.
// It returns nil if what is left cannot be ordered.
func (g *builder) reduce(f failure, without []string) *node {
	n, gone := f.order, setOf(without)
	rest := func(lines []doc.Line) []doc.Line {
		return slices.DeleteFunc(slices.Clone(lines), func(line doc.Line) bool { return gone[line.Item] })
	}
	lines := rest(n.Lines)
	if len(lines) == 0 {
		return nil
	}
	reduced := g.cheapestNode(n.supplier, lines, &swap{drop: []*node{n}}, f)
	switch {
	case reduced == nil, len(n.without)+len(without) > 2*len(lines): // Its own lines are then the shorter form.
	case n.base == nil:
		reduced.base, reduced.without = n, without
	default:
		reduced.base, reduced.without, reduced.own = n.base, slices.Concat(n.without, without), rest(n.own)
	}
	return reduced
}

// needsReplan reports whether a reduced order should be planned again: it has fallen under a minimum or a threshold, is
// quoted above its terms, or holds extra units whose best number may have changed.
func (g *builder) needsReplan(f failure, reduced *node) bool {
	n, terms := f.order, &f.order.supplier.Terms
	if reduced == nil {
		return terms.MinimumOrder > 0
	}
	if pricing.Adjustment(g.Snapshot, n.supplier, reduced.Choice, reduced.Lines) > 0 {
		return true
	}
	if terms.MinimumOrder == 0 && terms.FreeShippingOver == nil && len(terms.ShippingOptions)+len(terms.Discounts) == 0 {
		return false
	}
	before := g.bill(n.supplier, n.Choice, n.Lines, f.round)
	after := g.bill(n.supplier, reduced.Choice, reduced.Lines, f.round)
	g.work -= 200 * int64(len(n.Lines))
	return after.Shipping(terms) > before.Shipping(terms) || reduced.DiscountCode != n.DiscountCode || g.hasExtras(solve.Order{Supplier: n.supplier, Lines: reduced.Lines})
}

// keepFirst sorts a swap's order at the failed supplier first, so that it is paid before anything else.
func (s *swap) keepFirst(supplier *doc.Supplier) {
	slices.SortStableFunc(s.add, func(a, b *node) int { return compareBools(a.supplier != supplier, b.supplier != supplier) })
	if len(s.add) > 0 && s.add[0].supplier == supplier {
		s.kept = s.add[0]
	}
}

// ifReversible returns an item's swap, or nil if it would cut the plan off from its general fallbacks. A refusal names
// one item even when the supplier has lost them all, so the reduced order may fail in turn, and then needs those.
func (g *builder) ifReversible(s *swap, f failure, general []*swap) *swap {
	if s == nil {
		return nil
	}
	if s.keepFirst(f.order.supplier); s.kept != nil && len(general) > 0 && len(g.reversals(s, f, general)) == 0 {
		return nil
	}
	return s
}

// adoptReversible adopts a swap from [builder.ifReversible], and makes the reversals its reduced order's fallbacks.
func (g *builder) adoptReversible(s *swap, f failure, general []*swap, position int) {
	if g.adopt(s, position); s.kept != nil {
		s.kept.fallbacks = g.reversals(s, f, general)
	}
}

// reversals returns the swaps that undo an item's swap and take another of the order's instead.
func (g *builder) reversals(s *swap, f failure, others []*swap) []*swap {
	next := failure{live: s.after(f.live), unpaid: except(f.unpaid, s.drop), round: f.round + 1}
	var reversals []*swap
	for _, to := range others {
		back := &swap{drop: slices.Concat(s.add, except(to.drop, s.drop)), add: to.add, lost: to.lost}
		if len(except(s.drop, to.drop)) == 0 && g.valid(back, next) {
			reversals = append(reversals, back)
		}
	}
	return reversals
}
