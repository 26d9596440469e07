package verify

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Bill is what an order costs and when it arrives if nothing goes wrong.
type Bill struct {
	// Lines has the cost of each line, and Each the price of one offer in it.
	Lines []money.Amount
	Each  []money.Decimal

	// Choice is the order's, with the usual way of shipping named too if the supplier has a name for it.
	doc.Choice
	Charges
	// Quoted means that the shop quoted this very order, so that the charges are the shop's own.
	Quoted  bool
	Arrives calendar.Instant
}

// Bill itemises one of a checked plan's orders, paid at an instant.
func (v *Verifier) Bill(o *doc.Order, paid calendar.Instant) Bill {
	supplier := v.snapshot.Source.Supplier(o.Supplier)
	t, _ := newTally(&supplier.Terms, o.Choice)
	bill := Bill{Choice: o.Choice}
	bill.ShippingOption = cmp.Or(o.ShippingOption, supplier.Terms.UsualShipping)
	for _, line := range o.Lines {
		offer := supplier.Offer(line.Offer)
		price := v.market.price(offer, line.Quantity, paid)
		decimals, _ := price.FloatPrec()
		amount := v.market.line(price, line.Quantity, v.snapshot.Currency)
		bill.Lines, bill.Each = append(bill.Lines, amount), append(bill.Each, money.Decimal(price.FloatString(decimals)))
		delivery, fee, _ := t.carriage(offer)
		t.add(amount, fee)
		bill.Arrives = max(bill.Arrives, arrival(v.snapshot, t.terms, offer, delivery, paid))
	}
	bill.Charges = v.market.charges(&t)
	if q := quoteFor(supplier, o.Choice, o.Lines); q != nil {
		bill.Quoted, bill.Discount, bill.Shipping, bill.Tax = true, q.Discount, q.Shipping, q.Tax
		bill.Total = v.market.quotedTotal(q, supplier, o.Lines, bill.Total)
		bill.Other = bill.Total - (bill.Goods - bill.Discount + bill.Shipping + bill.Tax)
	}
	return bill
}
