package verify

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// quoteFor returns the shop's quote for exactly these lines and this choice, or nil.
func quoteFor(supplier *doc.Supplier, choice doc.Choice, lines []doc.Line) *doc.ShopQuote {
	if len(supplier.Quotes) == 0 {
		return nil
	}
	ordered := make(map[string]int64, len(lines))
	for _, line := range lines {
		ordered[line.Offer] += line.Quantity
	}
	differs := func(line doc.QuoteLine) bool { return ordered[line.Offer] != line.Quantity }
	for i := range supplier.Quotes {
		if q := &supplier.Quotes[i]; q.Choice == choice && len(q.Lines) == len(ordered) && !slices.ContainsFunc(q.Lines, differs) {
			return q
		}
	}
	return nil
}

// isRefused reports whether the shop refused an order with only offers that these lines have, and did not quote this one.
func isRefused(supplier *doc.Supplier, choice doc.Choice, lines []doc.Line) bool {
	for _, refused := range supplier.Refused {
		held := 0
		for _, offer := range refused.Offers {
			if slices.ContainsFunc(lines, func(line doc.Line) bool { return line.Offer == offer }) {
				held++
			}
		}
		if held == len(refused.Offers) && (refused.Choice == nil || *refused.Choice == choice) {
			return quoteFor(supplier, choice, lines) == nil
		}
	}
	return false
}

// quotedTotal returns what a quoted order costs, given what the terms ask for it now. That is the quote plus any change
// in the terms' total since the order time, and at least 0.
func (m *market) quotedTotal(q *doc.ShopQuote, supplier *doc.Supplier, lines []doc.Line, now money.Amount) money.Amount {
	if now == money.Beyond {
		return now
	}
	t, _ := newTally(&supplier.Terms, q.Choice)
	for _, line := range lines {
		offer := supplier.Offer(line.Offer)
		cost, _ := m.cost(supplier, offer, line.Quantity, moment{at: m.snapshot.Request.OrderAt})
		_, fee, _ := t.shipping(offer)
		t.add(cost, fee)
	}
	moved := now - m.charges(&t).Total
	return min(max(0, q.Total+moved), money.Beyond)
}
