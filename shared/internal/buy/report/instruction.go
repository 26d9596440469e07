package report

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// This file says how a fallback's orders differ from those that it drops.

// instruction says what changes, and not what stays the same.
func instruction(s *doc.Snapshot, p *doc.Plan, f *doc.FallbackReport) string {
	dropped := map[string]*doc.Order{}
	had := map[string]map[doc.Line]int64{} // Its lines have no quantity, which is the value.
	for _, id := range f.Drop {
		o := p.Order(id)
		dropped[o.Supplier], had[o.Supplier] = o, map[doc.Line]int64{}
		for _, line := range o.Lines {
			had[o.Supplier][doc.Line{Item: line.Item, Offer: line.Offer}] = line.Quantity
		}
	}
	everything := "everything"
	var steps, kept []string
	if len(f.GoesWithout) > 0 {
		steps, everything = []string{"go on without " + sayItems(f.GoesWithout)}, "everything else"
	}
	var moves []move
	stays := staying(p, &f.Fallback)
	for _, id := range f.Add {
		o := p.Order(id)
		supplier := s.Source.Supplier(o.Supplier)
		var items, recounts []string
		all := map[string]bool{}
		for _, line := range o.Lines {
			switch was := had[o.Supplier][doc.Line{Item: line.Item, Offer: line.Offer}]; {
			case line.Quantity < was, line.Quantity > was && stays[line.Item]:
				recounts = append(recounts, doc.Goods(line.Quantity, supplier.Offer(line.Offer).Pack, line.Item)+" in place of "+words.Number(was))
			case line.Quantity > was && !slices.Contains(items, line.Item):
				items = append(items, line.Item)
			}
			all[line.Item] = true
		}
		where := o.Supplier + sayChange(&supplier.Terms, dropped[o.Supplier], o, recounts)
		m := move{items: items, joins: len(items) < len(all), to: []string{where}}
		switch n := slices.IndexFunc(moves, m.isLike); {
		case len(items) == 0:
			kept = append(kept, where)
		case len(f.Add) == 1 && len(all) > 1 && f.Whole:
			steps = append(steps, "buy "+everything+" from "+where)
		case n >= 0:
			moves[n].to = append(moves[n].to, where)
		default:
			moves = append(moves, m)
		}
	}
	for _, m := range moves {
		steps = append(steps, m.say())
	}
	switch {
	case len(kept) > 0 && len(steps) == 0:
		return "order again from " + words.Several(kept, "supplier")
	case len(kept) > 0:
		steps = append(steps, "keep the rest with "+words.Several(kept, "supplier"))
	}
	if last := len(steps) - 1; last > 0 {
		steps[last] = "and " + steps[last]
	}
	return strings.Join(steps, ", ")
}

// staying returns the items that a fallback buys as the same offers, from the same suppliers, as the orders that it drops.
func staying(p *doc.Plan, f *doc.Fallback) map[string]bool {
	type source struct{ item, supplier, offer string }
	sources := func(ids []doc.OrderID) map[source]bool {
		all := map[source]bool{}
		for _, id := range ids {
			o := p.Order(id)
			for _, line := range o.Lines {
				all[source{line.Item, o.Supplier, line.Offer}] = true
			}
		}
		return all
	}
	before, after, stays := sources(f.Drop), sources(f.Add), map[string]bool{}
	for from := range after {
		stays[from.item] = true
	}
	for _, all := range [...]map[source]bool{before, after} {
		for from := range all {
			stays[from.item] = stays[from.item] && before[from] && after[from]
		}
	}
	return stays
}

// A move takes some items to one or more suppliers.
type move struct {
	items []string
	// joins is true if they join other items in the orders there.
	joins bool
	to    []string
}

func (m move) isLike(other move) bool {
	return m.joins == other.joins && slices.Equal(m.items, other.items)
}

func (m move) say() string {
	items, to := sayItems(m.items), words.Several(m.to, "supplier")
	switch {
	case len(m.to) > 1 && m.joins:
		return "split " + items + " between the orders with " + to
	case len(m.to) > 1:
		return "split " + items + " between " + to
	case m.joins:
		return "add " + items + " to the order with " + to
	}
	return "buy " + items + " from " + to
}

// sayChange says how an order's shipping and code differ from those of the order that it replaces at the same
// supplier, which is nil if there is none: " (without the code)". recounts says which of its quantities differ.
func sayChange(terms *doc.Terms, before, after *doc.Order, recounts []string) string {
	var was doc.Choice
	if before != nil {
		was = before.Choice
	}
	var changes []string
	switch option := terms.ShippingOption(after.ShippingOption); {
	case after.ShippingOption == was.ShippingOption:
	case option == nil:
		changes = append(changes, "with the usual shipping")
	case option.Shipping > terms.Shipping && option.FreeShippingOver == nil:
		changes = append(changes, "paying for "+doc.ShippingName(option.Name))
	default:
		changes = append(changes, "with "+doc.ShippingName(option.Name))
	}
	switch after.DiscountCode {
	case was.DiscountCode:
	case "":
		changes = append(changes, "without the code")
	default:
		changes = append(changes, "with code "+after.DiscountCode)
	}
	if len(recounts) > 2 {
		recounts = []string{"with other quantities on " + words.Count(len(recounts), "line")}
	}
	if changes = append(changes, recounts...); len(changes) == 0 {
		return ""
	}
	return " (" + strings.Join(changes, ", ") + ")"
}
