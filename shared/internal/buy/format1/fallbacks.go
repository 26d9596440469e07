package format1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// fallbacks returns each of a plan's fallbacks as an instruction.
func fallbacks(s *doc.Snapshot, p *doc.Plan) []string {
	var sentences []string
	for i := range p.Fallbacks {
		f := &p.Fallbacks[i]
		var most money.Amount
		for _, id := range f.Add {
			most = most.Plus(p.Orders[p.Index(id)].Cap)
		}
		limit := amount(s.Currency, min(most, p.Cap))
		if !buysEverything(s, p, f) {
			limit += " for that part"
		}
		sentences = append(sentences, fmt.Sprintf("If %s, %s, at most %s.", trigger(p, f), remedy(s, p, f), limit))
	}
	return sentences
}

// buysEverything reports whether a fallback's new orders are the whole basket.
func buysEverything(s *doc.Snapshot, p *doc.Plan, f *doc.Fallback) bool {
	units := map[string]int64{}
	for _, id := range f.Add {
		o := p.Order(id)
		for _, line := range o.Lines {
			units[line.Item] += line.Quantity * s.Source.Supplier(o.Supplier).Offer(line.Offer).Pack
		}
	}
	return !slices.ContainsFunc(s.Request.Items, func(item doc.Item) bool { return units[item.Name] < item.Quantity })
}

func trigger(p *doc.Plan, f *doc.Fallback) string {
	failed := p.Order(f.Order)
	when := failed.Supplier
	if !slices.Contains(p.Start, f.Order) {
		when += ", as a fallback,"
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
		when += " before the payment to " + series(others)
	}
	return when
}

// remedy says what changes, and not what stays the same.
func remedy(s *doc.Snapshot, p *doc.Plan, f *doc.Fallback) string {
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
		case len(f.Add) == 1 && len(all) > 1 && buysEverything(s, p, f):
			moves = append(moves, "buy everything from "+o.Supplier)
		case len(items) == 0:
			kept = append(kept, o.Supplier)
		case len(items) < len(all):
			moves = append(moves, "add "+series(items)+" to the order with "+o.Supplier)
		default:
			moves = append(moves, "buy "+series(items)+" from "+o.Supplier)
		}
	}
	if len(kept) > 0 {
		moves = append(moves, "keep the rest with "+series(kept))
	}
	return strings.Join(moves, ", and ")
}
