package report

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// ExtraUnits returns, for each line of some of a plan's orders, how many of its units could be left
// out for a cheaper line that still covers the need. The orders are paid at an instant, and replace
// those in dropped, if any. The first rules know no extra units, so every count is then 0.
func ExtraUnits(s *doc.Snapshot, v *verify.Verifier, p *doc.Plan, ids, dropped []doc.OrderID, paid calendar.Instant) map[doc.OrderID][]int64 {
	spare, replaced := unitsBought(s, p, ids), unitsBought(s, p, dropped)
	for item := range spare {
		need := s.Need(item).Quantity
		if len(dropped) > 0 {
			need = min(need, replaced[item]) // The orders that stand supply the rest.
		}
		spare[item] -= need
	}
	extras := map[doc.OrderID][]int64{}
	for _, id := range ids {
		extras[id] = make([]int64, len(p.Order(id).Lines))
	}
	if s.Rules == doc.FirstRules {
		return extras
	}
	// When two suppliers share an item, its spare units are first counted where the plan's rationale has them.
	for _, listed := range [...]bool{true, false} {
		for _, id := range ids {
			o := p.Order(id)
			for i, line := range o.Lines {
				if spare[line.Item] > 0 && hasExtra(p, o.Supplier, line.Item) == listed {
					extras[id][i] = extraIn(s, v, o.Supplier, line, spare[line.Item], paid)
					spare[line.Item] -= extras[id][i]
				}
			}
		}
	}
	return extras
}

func hasExtra(p *doc.Plan, supplier, item string) bool {
	extras := p.Rationale.Extras
	return extras != nil && slices.ContainsFunc(extras.Units, func(e doc.Extra) bool { return e.Supplier == supplier && e.Item == item })
}

// extraIn returns how many units a line holds beyond the cheapest line that has at most spare units fewer.
func extraIn(s *doc.Snapshot, v *verify.Verifier, supplier string, line doc.Line, spare int64, paid calendar.Instant) int64 {
	offer := s.Source.Supplier(supplier).Offer(line.Offer)
	units := line.Quantity * offer.Pack
	if spare >= units {
		return units
	}
	// The cheapest quantity is the least that covers the need, or the start of a price break above it.
	least := offer.Covering(units - spare)
	candidates := []doc.Line{line}
	for _, price := range slices.Backward(offer.Prices) {
		if quantity := max(least, offer.RoundUp(price.From)); quantity < candidates[len(candidates)-1].Quantity {
			candidates = append(candidates, doc.Line{Item: line.Item, Offer: line.Offer, Quantity: quantity})
		}
	}
	costs := v.Bill(&doc.Order{Supplier: supplier, Lines: candidates}, paid).Lines
	cheapest := candidates[slices.Index(costs, slices.Min(costs))]
	return (line.Quantity - cheapest.Quantity) * offer.Pack
}
