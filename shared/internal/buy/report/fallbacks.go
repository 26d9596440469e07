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
	if n := firstResort(p, &f.Fallback); n != 0 {
		when += ", and fallback " + strconv.Itoa(n) + " cannot be used"
	}
	says := fmt.Sprintf("If %s, %s.", when, instruction(s, p, &f))
	others := slices.DeleteFunc(slices.Clone(f.Drop), func(id doc.OrderID) bool { return id == f.Order })
	if len(others) > 0 {
		says += " This works only before the payment to " + words.Several(suppliersOf(p, others), "supplier") + "."
	}
	switch limit := s.Currency.Format(min(f.Cap, p.Room(&f.Fallback))); {
	case f.Whole:
		says += " The total is then at most " + limit + "."
	case len(f.Add) == 1:
		says += " That order then costs at most " + limit + "."
	case len(f.Add) > 1:
		says += " Those orders then cost at most " + limit + " together."
	}
	return says
}

// firstResort returns the number of the fallback that is tried just before f for the very same failures, or 0.
func firstResort(p *doc.Plan, f *doc.Fallback) (number int) {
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
	switch last := len(items) - 1; {
	case last == 0:
		return items[0]
	case len(items) > mostItemsNamed:
		return "any of " + words.Several(items, "item")
	default:
		return strings.Join(items[:last], ", ") + " or " + items[last]
	}
}

const mostItemsNamed = 4

// sayItems names a few items, and counts many. The fallback's own list of what to buy has them all.
func sayItems(items []string) string {
	if len(items) > mostItemsNamed {
		return words.Count(len(items), "item")
	}
	return words.List(items)
}
