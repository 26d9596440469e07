package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// SayFallback gives one of a plan's fallbacks: what to do, until when that can be done, and what it may cost.
func SayFallback(s *doc.Snapshot, p *doc.Plan, f doc.FallbackReport) string {
	when := trigger(p, &f.Fallback)
	if n := triedBefore(p, &f.Fallback); n != 0 {
		when += ", and fallback " + strconv.Itoa(n) + " cannot be used"
	}
	says := fmt.Sprintf("If %s, %s.", when, instruction(s, p, &f))
	others := slices.DeleteFunc(slices.Clone(f.Drop), func(id doc.OrderID) bool { return id == f.Order })
	if len(others) > 0 {
		says += " This works only before the payment to " + words.Several(suppliersOf(p, others), "supplier") + "."
	}
	switch limit := s.Currency.Format(min(f.Cap, p.BudgetFor(&f.Fallback))); {
	case f.Whole:
		says += " The total is then at most " + limit + "."
	case len(f.Add) == 1:
		says += " That order then costs at most " + limit + "."
	case len(f.Add) > 1:
		says += " Those orders then cost at most " + limit + " together."
	}
	return says
}

// triedBefore returns the number of the fallback that is tried just before f for the very same failures, or 0.
func triedBefore(p *doc.Plan, f *doc.Fallback) (number int) {
	for i := range p.Fallbacks {
		other := &p.Fallbacks[i]
		switch {
		case other.Order != f.Order || other.Item != f.Item || other.Reason != f.Reason || !slices.Equal(other.Items, f.Items):
		case slices.Equal(other.Drop, f.Drop) && slices.Equal(other.Add, f.Add):
			return number
		default:
			number = i + 1
		}
	}
	return number
}

func suppliersOf(p *doc.Plan, ids []doc.OrderID) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = p.Orders[p.Index(id)].Supplier
	}
	return names
}

// reasonWords complete "If A ..." for a fallback that answers only one kind of failure.
var reasonWords = map[doc.Reason]string{
	doc.OutOfStock: "runs out", doc.AboveLimit: "raises a price", doc.Declined: "declines", doc.BelowMinimum: "finds the order below its minimum",
	doc.TooLate: "can no longer deliver in time", doc.UnknownOption: "no longer has the shipping option",
}

func trigger(p *doc.Plan, f *doc.Fallback) string {
	failed := p.Order(f.Order)
	when := failed.Supplier
	if !slices.Contains(p.Start, f.Order) {
		when += ", after fallback " + addedBy(p, f.Order) + ","
	}
	items := f.Items
	if f.Item != "" {
		items = []string{f.Item}
	}
	switch {
	case f.Reason == doc.CodeNotTaken:
		when += " refuses code " + failed.DiscountCode
	case f.Reason == doc.OutOfStock && len(items) > 0:
		when += " runs out of " + anyOf(items)
	case f.Reason != "":
		when += " " + reasonWords[f.Reason]
	case len(items) == 1:
		when += " has no " + items[0] + " or raises its price"
	case len(items) > 1:
		when += " runs out of " + anyOf(items) + ", or raises the price of one"
	case len(failed.Lines) == 1:
		when += " has no " + failed.Lines[0].Item + ", raises its price or declines"
	default:
		when += " runs out, raises a price or declines"
	}
	return when
}

// addedBy gives the numbers of the fallbacks that add an order: "3", or "3 or 7".
func addedBy(p *doc.Plan, id doc.OrderID) string {
	const mostNamed = 3
	var numbers []string
	for i := range p.Fallbacks {
		if slices.Contains(p.Fallbacks[i].Add, id) {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	if len(numbers) > mostNamed {
		return numbers[0] + " or another that orders the same"
	}
	return strings.Join(numbers, " or ")
}

// anyOf returns "a, b or c", and counts many items.
func anyOf(items []string) string {
	if len(items) > mostItemsNamed {
		return "any of " + words.Several(items, "item")
	}
	return words.Join(items, "or")
}

const mostItemsNamed = 4

// sayItems names a few items, and counts many. The fallback's own list of what to buy has them all.
func sayItems(items []string) string {
	if len(items) > mostItemsNamed {
		return words.Count(len(items), "item")
	}
	return words.List(items)
}

// instruction says how a fallback's orders differ from those that it drops.
func instruction(s *doc.Snapshot, p *doc.Plan, f *doc.FallbackReport) string {
	dropped := map[string]*doc.Order{}
	had := map[string]map[doc.Line]int64{} // by supplier and line; the key's Quantity is 0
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

type move struct {
	items []string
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
