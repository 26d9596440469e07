package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
)

type code struct {
	supplier *doc.Supplier
	name     string
}

func (g *builder) noteCode(n *node) {
	if key := (code{n.supplier, n.DiscountCode}); n.DiscountCode != "" {
		g.coded[key] = append(g.coded[key], n)
	}
}

// codeFree reports whether an order that a swap adds may use a code. It may not if the supplier has refused a code on the way to the
// swap, or if another order with the code could be paid as well. That order is safe if it is dropped on the way, or lies behind a
// different swap of an order that is: an order is dropped only once, so two such swaps are never both taken.
func (g *builder) codeFree(supplier *doc.Supplier, name string, s *swap) bool {
	path := append(slices.Clip(s.drop[0].path), s)
	if slices.ContainsFunc(path, func(s *swap) bool { return s.reason == doc.CodeNotTaken && s.drop[0].supplier == supplier }) {
		return false
	}
	for _, user := range g.coded[code{supplier, name}] {
		excludes := func(mine *swap) bool {
			return slices.Contains(mine.drop, user) || slices.ContainsFunc(user.path, func(theirs *swap) bool {
				return theirs != mine && slices.ContainsFunc(theirs.drop, func(n *node) bool { return slices.Contains(mine.drop, n) })
			})
		}
		if !slices.ContainsFunc(path, excludes) {
			return false
		}
	}
	return true
}

func (g *builder) usableCodes(supplier *doc.Supplier, s *swap, f failure) func(string) bool {
	return func(name string) bool { return !f.refusesCodes(supplier) && g.codeFree(supplier, name, s) }
}

// coverCodes gives a fallback to each order that would be above its limit without its code. The limits do not apply to a first order's.
func (g *builder) coverCodes() {
	if len(g.coded) == 0 {
		return
	}
	g.walk(func(f failure, from *swap) {
		answered := slices.ContainsFunc(f.order.fallbacks, func(s *swap) bool { return s.reason == doc.CodeNotTaken })
		if f.order.DiscountCode != "" && !answered && (from == nil || !g.mustStop() && len(f.order.fallbacks) == 0) {
			g.coverCode(f)
		}
	})
}

// coverCode adds the fallback for a refused code: the same order without it, or whatever is cheaper.
func (g *builder) coverCode(f failure) {
	n := f.order
	bill := g.bill(n.supplier, doc.Choice{ShippingOption: n.ShippingOption}, n.Lines, f.round-1)
	bill.Adjustment = pricing.Adjustment(g.Snapshot, n.supplier, n.Choice, n.Lines) // It is still the order that was quoted with its code.
	if total := bill.Total(&n.supplier.Terms); total <= n.Cap && quoted(f.live)-n.Quoted+total <= g.Request.Budget {
		return
	}
	f.under = &doc.Disruption{Kind: doc.CodeRefused, Supplier: n.supplier.Name}
	var s *swap
	same := f
	if same.kept = g.reduce(f, nil); same.kept != nil {
		s = g.replace(same, alone)
	}
	if s = g.better(s, g.replace(f.sameSupplier(), alone)); len(f.unpaid) > 0 {
		if s = g.better(s, g.replace(f.sameSupplier(), join)); s == nil || s.lost > 0 {
			s = g.better(s, g.replace(f.sameSupplier(), afresh))
		}
	}
	if general := n.generals(); s == nil || len(general) > 0 && g.better(general[0], s) != s {
		return
	}
	s.reason = doc.CodeNotTaken
	g.adopt(s, 0)
	g.coverSwap(f, s)
}
