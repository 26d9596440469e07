// Package pricing works out what a plan's orders cost and when they arrive. [Order] is the place to start. Planners and
// worlds use it. The verifier must not: it has arithmetic of its own.
package pricing

import (
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Each returns what one offer costs in a line of some quantity at some time.
func Each(o *doc.Offer, quantity int64, at calendar.Instant) money.Decimal {
	each := o.Prices[max(0, breaksReached(o, quantity)-1)].Each
	if s := o.Sale; s != nil && at >= s.From && (s.Until == 0 || at < s.Until) && s.Each.Compare(each) < 0 {
		return s.Each
	}
	return each
}

// Line returns what a line of some quantity costs at some time, before any discount, shipping or tax.
func Line(c money.Currency, o *doc.Offer, quantity int64, at calendar.Instant) money.Amount {
	return c.Line(Each(o, quantity, at), quantity)
}

// CheapestQuantity returns the quantity from low to high that can be ordered and costs least, and that cost. A tie goes
// to the smallest. The only candidates are low itself and the price breaks above it. If low is not positive, it returns 0.
func CheapestQuantity(o *doc.Offer, low, high int64, cost func(quantity int64) money.Amount) (best int64, least money.Amount) {
	if low <= 0 {
		return 0, 0
	}
	best = o.RoundUp(low)
	least = cost(best)
	for _, price := range o.Prices[breaksReached(o, best):] {
		quantity := o.RoundUp(price.From)
		if quantity > high {
			break
		}
		if c := cost(quantity); c < least {
			best, least = quantity, c
		}
	}
	return best, least
}

func breaksReached(o *doc.Offer, quantity int64) int {
	return sort.Search(len(o.Prices), func(n int) bool { return o.Prices[n].From > quantity })
}

// A Bill adds up one order. The zero Bill is empty, ships the usual way and has no code.
type Bill struct {
	Way
	Goods money.Amount
	// Adjustment is the shop's quote less what its terms give. See [Adjustment].
	Adjustment money.Amount
	// shipping is the highest fee that one of the offers has of its own.
	shipping money.Amount
}

// Add adds a line that costs amount.
func (b *Bill) Add(o *doc.Offer, amount money.Amount) {
	b.Goods = b.Goods.Plus(amount)
	b.shipping = max(b.shipping, b.OwnFee(o))
}

// Discount returns what the order's code takes off its goods.
func (b *Bill) Discount() money.Amount { return b.Off(b.Goods) }

// Shipping returns the order's shipping fee.
func (b *Bill) Shipping(t *doc.Terms) money.Amount {
	if over := b.FreeOver(t); over != nil && b.Goods-b.Discount() >= *over {
		return 0
	}
	return max(b.shipping, b.Fee(t))
}

// Total returns the goods less their discount, with shipping, tax and what the shop quoted beyond those.
func (b *Bill) Total(t *doc.Terms) money.Amount {
	total := (b.Goods - b.Discount()).Plus(b.Shipping(t))
	if t.Tax != "" {
		total = total.Plus(total.Percent(t.Tax))
	}
	if total > money.Max {
		return total
	}
	return max(0, total.Plus(b.Adjustment))
}

// Order returns the bill for some lines that are paid at an instant, and when the
// slowest arrives. The supplier must have the lines' offers, and what the choice names.
func Order(s *doc.Snapshot, supplier *doc.Supplier, choice doc.Choice, lines []doc.Line, paid calendar.Instant) (bill Bill, arrives calendar.Instant) {
	bill, arrives = ByTerms(s, supplier, choice, lines, paid)
	bill.Adjustment = Adjustment(s, supplier, choice, lines)
	return bill, arrives
}

// Adjustment returns how much more the shop quoted for an order than its terms give at the time of ordering.
// It is negative if the shop quoted less, and 0 if it did not quote that order.
func Adjustment(s *doc.Snapshot, supplier *doc.Supplier, choice doc.Choice, lines []doc.Line) money.Amount {
	quote := supplier.Quote(lines, choice)
	if quote == nil {
		return 0
	}
	bill, _ := ByTerms(s, supplier, choice, lines, s.Request.OrderAt)
	return quote.Total - bill.Total(&supplier.Terms)
}

// ByTerms is [Order] without regard to the supplier's quotes.
func ByTerms(s *doc.Snapshot, supplier *doc.Supplier, choice doc.Choice, lines []doc.Line, paid calendar.Instant) (bill Bill, arrives calendar.Instant) {
	bill.Way = WayOf(&supplier.Terms, choice)
	for _, line := range lines {
		o := supplier.Offer(line.Offer)
		bill.Add(o, Line(s.Currency, o, line.Quantity, paid))
		arrives = max(arrives, Arrival(s, &supplier.Terms, bill.Way, o, paid))
	}
	return bill, arrives
}
