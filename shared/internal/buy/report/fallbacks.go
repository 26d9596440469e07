package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// SayFallback gives one of a plan's fallbacks as an instruction.
func SayFallback(c money.Currency, p *doc.Plan, f doc.FallbackReport) string {
	limit := c.Format(f.Cap)
	if !f.Whole {
		limit += " for that part"
	}
	return fmt.Sprintf("If %s, %s, at most %s.", trigger(p, &f.Fallback), remedy(p, &f), limit)
}

func trigger(p *doc.Plan, f *doc.Fallback) string {
	failed := p.Order(f.Order)
	when := failed.Supplier
	if !slices.Contains(p.Start, f.Order) {
		when += ", after fallback " + addedBy(p, f.Order) + ","
	}
	switch {
	case f.Item != "":
		when += " has no " + f.Item + " or raises its price"
	case len(failed.Lines) == 1:
		when += " has no " + failed.Lines[0].Item + ", raises its price or declines"
	default:
		when += " runs out, raises a price or declines"
	}
	var others []string
	for _, id := range f.Drop {
		if id != f.Order {
			others = append(others, p.Orders[p.Index(id)].Supplier)
		}
	}
	if len(others) > 0 {
		when += " before the payment to " + doc.Several(others, "supplier")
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

// remedy says what changes, and not what stays the same.
func remedy(p *doc.Plan, f *doc.FallbackReport) string {
	had := map[string]map[doc.Line]bool{}
	for _, id := range f.Drop {
		o := p.Order(id)
		had[o.Supplier] = map[doc.Line]bool{}
		for _, line := range o.Lines {
			had[o.Supplier][line] = true
		}
	}
	var moves, kept []string
	for _, id := range f.Add {
		o := p.Order(id)
		var items []string
		all := map[string]bool{}
		for _, line := range o.Lines {
			if !had[o.Supplier][line] && !slices.Contains(items, line.Item) {
				items = append(items, line.Item)
			}
			all[line.Item] = true
		}
		switch {
		case len(f.Add) == 1 && len(all) > 1 && f.Whole:
			moves = append(moves, "buy everything from "+o.Supplier)
		case len(items) == 0:
			kept = append(kept, o.Supplier)
		case len(items) < len(all):
			moves = append(moves, "add "+sayItems(items)+" to the order with "+o.Supplier)
		default:
			moves = append(moves, "buy "+sayItems(items)+" from "+o.Supplier)
		}
	}
	if len(kept) > 0 {
		moves = append(moves, "keep the rest with "+doc.Several(kept, "supplier"))
	}
	return strings.Join(moves, ", and ")
}

// sayItems names a few items, and counts many. The fallback's own list of what to buy has them all.
func sayItems(items []string) string {
	const mostNamed = 4
	if len(items) > mostNamed {
		return doc.Count(len(items), "item")
	}
	return doc.List(items)
}
