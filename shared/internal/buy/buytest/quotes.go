package buytest

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Quote has a supplier of a snapshot that is not yet frozen quote for an order, at some amount beyond what its terms give.
func Quote(s *doc.Snapshot, o *doc.Order, beyond money.Amount) {
	supplier := s.Source.Supplier(o.Supplier)
	bill, _ := pricing.ByTerms(s, supplier, o.Choice, o.Lines, s.Request.OrderAt)
	q := doc.NewQuote(o.Lines, o.Choice)
	q.Discount, q.Shipping = bill.Discount(), bill.Shipping(&supplier.Terms)
	q.Tax = bill.Total(&supplier.Terms) - (bill.Goods - q.Discount + q.Shipping)
	q.Total = max(0, bill.Total(&supplier.Terms)+beyond)
	supplier.Terms.Live = true
	supplier.AddQuote(q)
}

// Quoting returns a frozen snapshot as one to freeze again, with quotes for most orders of some plans.
// They are above, below and at what the terms give, by a minor unit or by a good part of the total.
func (r Random) Quoting(frozen *doc.Snapshot, plans ...*doc.Plan) doc.Snapshot {
	s := *frozen
	s.Source.Suppliers = slices.Clone(s.Source.Suppliers)
	for i := range s.Source.Suppliers {
		s.Source.Suppliers[i].Quotes = slices.Clone(s.Source.Suppliers[i].Quotes)
	}
	for _, p := range plans {
		for o := range p.All() {
			if s.Source.Supplier(o.Supplier).Quote(o.Lines, o.Choice) == nil && !r.oneIn(4) {
				Quote(&s, o, pick(r, 0, 1, -1, o.Quoted/10, -o.Quoted/10, o.Quoted/2, o.Quoted/2, -o.Quoted/2, -o.Quoted))
			}
		}
	}
	return s
}
