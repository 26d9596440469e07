package verify

import (
	"slices"
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// OrderBy returns the last instant at which a plan could begin and still miss
// no cut-off, no sale and no deadline that it, or one of its fallbacks, meets
// when it begins at the request's order time.
func (v *Verifier) OrderBy(p *doc.Plan) calendar.Instant {
	request := &v.snapshot.Request
	slack := int(request.Deadline - request.OrderAt)
	for o := range p.All() {
		spoilt := v.spoiler(o, request.OrderAt.Add(4*doc.Pace), 0)
		if slices.Contains(p.Start, o.ID) {
			spoilt = v.spoiler(o, request.OrderAt.Add(2*doc.Pace), v.requiredDelay(o))
		}
		if spoilt(slack) {
			slack = sort.Search(slack, spoilt) - 1
		}
	}
	return request.OrderAt.Add(int64(slack))
}

// requiredDelay returns the longest delay of o that the request requires a plan to bear.
func (v *Verifier) requiredDelay(o *doc.Order) (seconds int64) {
	supplier := v.snapshot.Source.Supplier(o.Supplier)
	for _, d := range v.snapshot.Request.Conditions {
		aimed := func(line doc.Line) bool { return d.Item == "" || supplier.Offer(line.Offer).Serves(d.Item) }
		if d.Kind == doc.LateDelivery && (d.Supplier == "" || d.Supplier == o.Supplier) && slices.ContainsFunc(o.Lines, aimed) {
			seconds = max(seconds, d.Delay)
		}
	}
	return seconds
}

// spoiler returns a test of whether paying o some seconds later is worse:
// dearer, past a cut-off, or newly too late with or without a delay.
func (v *Verifier) spoiler(o *doc.Order, paid calendar.Instant, delay int64) func(seconds int) bool {
	s := v.snapshot
	supplier := s.Source.Supplier(o.Supplier)
	terms := &supplier.Terms
	return func(seconds int) bool {
		later := paid.Add(int64(seconds))
		return slices.ContainsFunc(o.Lines, func(line doc.Line) bool {
			offer := supplier.Offer(line.Offer)
			if terms.Cutoff != nil && offer.Delivery.Unit != doc.OnDate {
				then, _ := dispatch(s, terms, max(paid, offer.ShipsAt))
				if now, _ := dispatch(s, terms, max(later, offer.ShipsAt)); now.After(then) {
					return true
				}
			}
			was, is := arrival(s, terms, offer, paid), arrival(s, terms, offer, later)
			// A promised date cannot be met by an order that comes after it. The first version's evidence did not count that.
			if s.Version() > 1 && offer.Delivery.Unit == doc.OnDate && was > max(paid, offer.ShipsAt) && is > was {
				return true
			}
			passes := func(limit calendar.Instant) bool { return was <= limit && is > limit }
			return passes(s.Request.Deadline) || passes(s.Request.Deadline.Add(-delay)) ||
				v.market.price(offer, line.Quantity, later).Cmp(v.market.price(offer, line.Quantity, paid)) > 0
		})
	}
}

// A Bill is what an order costs and when it arrives if nothing goes wrong.
type Bill struct {
	// Lines has the cost of each line, and Each the price of one offer in it.
	Lines []money.Amount
	Each  []money.Decimal

	Shipping, Tax, Total money.Amount
	Arrives              calendar.Instant
}

// Bill itemises one of a checked plan's orders, paid at an instant.
func (v *Verifier) Bill(o *doc.Order, paid calendar.Instant) Bill {
	supplier := v.snapshot.Source.Supplier(o.Supplier)
	var bill Bill
	var goods, fee money.Amount
	for _, line := range o.Lines {
		offer := supplier.Offer(line.Offer)
		price := v.market.price(offer, line.Quantity, paid)
		decimals, _ := price.FloatPrec()
		amount := v.market.line(price, line.Quantity, v.snapshot.Currency)
		bill.Lines, bill.Each = append(bill.Lines, amount), append(bill.Each, money.Decimal(price.FloatString(decimals)))
		goods, fee = min(goods+amount, money.Beyond), max(fee, offer.Shipping)
		bill.Arrives = max(bill.Arrives, arrival(v.snapshot, &supplier.Terms, offer, paid))
	}
	untaxed := supplier.Terms
	untaxed.Tax = ""
	net := v.market.total(&untaxed, goods, fee)
	bill.Total = v.market.total(&supplier.Terms, goods, fee)
	bill.Shipping, bill.Tax = net-goods, bill.Total-net
	return bill
}
