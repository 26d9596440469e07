package world

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Call implements [merchant.Merchant] for every supplier in the snapshot.
func (w *World) Call(_ context.Context, c merchant.Call) (doc.Reply, error) {
	switch c.Verb {
	case doc.Quote:
		reply, _ := w.quote(w.snapshot.Source.Supplier(c.Supplier), c.Choice, c.Lines)
		return reply, nil
	case doc.Read:
		return w.read(c), nil
	case doc.Place:
		return w.idempotently(c, w.place), nil
	case doc.Cancel:
		return w.idempotently(c, w.cancel), nil
	case doc.Pay:
		return w.carryPayment(c), nil
	default:
		return doc.Reply{}, fmt.Errorf("a merchant cannot %q", c.Verb)
	}
}

func refusal(why doc.Reason, item string) doc.Reply {
	return doc.Reply{Answer: doc.No, Reason: why, Item: item}
}

// idempotently carries out a call, or repeats its first reply if its key has been seen. It journals any refusal.
func (w *World) idempotently(c merchant.Call, do func(merchant.Call) doc.Reply) doc.Reply {
	first, seen := w.answered[c.Key]
	var reply doc.Reply
	switch f := first.call; {
	case !seen:
		reply = do(c)
		w.answered[c.Key] = answered{c, reply}
	case f.Verb == c.Verb && f.Order == c.Order && f.Supplier == c.Supplier && f.Limit == c.Limit && f.Choice == c.Choice && slices.Equal(f.Lines, c.Lines):
		w.write(doc.Merchant, doc.Repeated, doc.Entry{Order: c.Order, Key: c.Key})
		return first.reply
	default:
		reply = refusal(doc.KeyReused, "")
	}
	if reply.Answer == doc.No {
		w.write(doc.Merchant, doc.Refused, doc.Entry{Order: c.Order, Reply: doc.Reply{Reason: reply.Reason, Item: reply.Item, Amount: reply.Amount}})
	}
	return reply
}

func (w *World) find(c merchant.Call) *order {
	if o := w.byID[c.Order]; o != nil && o.supplier.Name == c.Supplier {
		return o
	}
	return nil
}

// quote prices lines as if they were paid now. dearer is the first item whose price has risen.
func (w *World) quote(supplier *doc.Supplier, choice doc.Choice, lines []doc.Line) (reply doc.Reply, dearer string) {
	switch {
	case len(lines) == 0:
		return refusal(doc.BadQuantity, ""), ""
	case supplier == nil:
		return refusal(doc.UnknownOffer, lines[0].Item), ""
	}
	bill := pricing.Bill{Way: pricing.WayOf(&supplier.Terms, choice)}
	switch {
	case choice.ShippingOption != "" && bill.Option == nil:
		return refusal(doc.UnknownOption, ""), ""
	case choice.DiscountCode != "" && bill.Code == nil:
		return refusal(doc.CodeNotTaken, ""), ""
	case bill.Code != nil && w.RefusesCodes(supplier):
		bill.Code, reply.Reason = nil, doc.CodeNotTaken
	}
	var wanted map[*doc.Offer]int64
	for _, line := range lines {
		o := supplier.Offer(line.Offer)
		if o == nil || !o.Serves(line.Item) {
			return refusal(doc.UnknownOffer, line.Item), ""
		}
		if line.Quantity != o.RoundUp(line.Quantity) {
			return refusal(doc.BadQuantity, line.Item), ""
		}
		if !bill.Carries(o) {
			return refusal(doc.UnknownOption, line.Item), ""
		}
		if left, limited := w.stock(supplier, o); limited {
			if wanted == nil {
				wanted = map[*doc.Offer]int64{}
			}
			if wanted[o] += line.Quantity; wanted[o] > left {
				return refusal(doc.OutOfStock, line.Item), ""
			}
		}
		each, rose := w.risen(supplier, o, pricing.Each(o, line.Quantity, w.now))
		if rose && dearer == "" {
			dearer = line.Item
		}
		bill.Add(o, w.snapshot.Currency.Line(each, line.Quantity))
		reply.Arrives = max(reply.Arrives, pricing.Arrival(w.snapshot, &supplier.Terms, bill.Way, o, w.now))
	}
	if bill.Goods < supplier.Terms.MinimumOrder {
		return refusal(doc.BelowMinimum, ""), ""
	}
	if supplier.Refusal(lines, choice) != nil {
		return refusal(doc.Rejected, ""), ""
	}
	bill.Adjustment = pricing.Adjustment(w.snapshot, supplier, choice, lines)
	reply.Answer, reply.Amount = doc.Done, bill.Total(&supplier.Terms)
	return reply, dearer
}

func (w *World) quoteWithin(limit money.Amount, supplier *doc.Supplier, choice doc.Choice, lines []doc.Line) doc.Reply {
	reply, dearer := w.quote(supplier, choice, lines)
	if reply.Amount > min(limit, money.Max) {
		return doc.Reply{Answer: doc.No, Reason: cmp.Or(reply.Reason, doc.AboveLimit), Item: dearer, Amount: reply.Amount}
	}
	return reply
}

func (w *World) place(c merchant.Call) doc.Reply {
	if w.byID[c.Order] != nil {
		return refusal(doc.OrderExists, "")
	}
	supplier := w.snapshot.Source.Supplier(c.Supplier)
	reply := w.quoteWithin(c.Limit, supplier, c.Choice, c.Lines)
	if reply.Answer == doc.Done {
		o := &order{id: c.Order, supplier: supplier, lines: c.Lines, choice: c.Choice, state: doc.IsPlaced, total: reply.Amount}
		w.orders, w.byID[o.id] = append(w.orders, o), o
		w.write(doc.Merchant, doc.Placed, doc.Entry{Order: o.id, Reply: doc.Reply{Amount: o.total}})
	}
	return reply
}

// carryPayment takes a payment through the gate, to the merchant and back.
func (w *World) carryPayment(c merchant.Call) doc.Reply {
	o := w.find(c)
	switch {
	case o == nil:
		return w.idempotently(c, w.pay)
	case w.strikeOnce(doc.LostRequest, o) != nil:
		return doc.Reply{Answer: doc.Unknown}
	case w.strikeOnce(doc.Throttled, o) != nil:
		return doc.Reply{Answer: doc.Slow, Wait: doc.ThrottleWait}
	}
	reply := w.idempotently(c, w.pay)
	if reply.Answer == doc.Done && w.strikeOnce(doc.LostReply, o) != nil {
		return doc.Reply{Answer: doc.Unknown}
	}
	return reply
}

// pay takes the order's total. A paid order is charged again, as many real
// merchants would charge it, and still arrives once.
func (w *World) pay(c merchant.Call) doc.Reply {
	o := w.find(c)
	switch {
	case o == nil:
		return refusal(doc.UnknownOrder, "")
	case o.state == doc.IsCancelled:
		return refusal(doc.OrderCancelled, "")
	}
	reply := doc.Reply{Answer: doc.Done, Amount: o.total, Arrives: o.promised}
	if o.state == doc.IsPlaced {
		w.strikeLasting(o)
		reply = w.quoteWithin(c.Limit, o.supplier, o.choice, o.lines)
	} else if o.total > c.Limit {
		reply = doc.Reply{Answer: doc.No, Reason: doc.AboveLimit, Amount: o.total}
	}
	if reply.Answer != doc.Done {
		return reply
	}
	if w.declines(o) {
		return refusal(doc.Declined, "")
	}
	if o.state == doc.IsPlaced {
		o.state, o.total, o.promised, o.due = doc.IsPaid, reply.Amount, reply.Arrives, reply.Arrives
		w.sell(o, 1)
	}
	o.taken = o.taken.Plus(o.total)
	w.write(doc.Merchant, doc.Paid, doc.Entry{Order: o.id, Reply: doc.Reply{Amount: o.total, Arrives: o.promised}})
	return reply
}

func (w *World) sell(o *order, sign int64) {
	for _, line := range o.lines {
		w.sold[o.supplier.Offer(line.Offer)] += sign * line.Quantity
	}
}

func (w *World) cancel(c merchant.Call) doc.Reply {
	o := w.find(c)
	switch {
	case o == nil:
		return refusal(doc.UnknownOrder, "")
	case o.state == doc.IsCancelled:
		return refusal(doc.OrderCancelled, "")
	case o.state == doc.IsDelivered, o.state == doc.IsPaid && !o.supplier.Terms.Cancellable:
		return refusal(doc.NotCancellable, "")
	case o.state == doc.IsPaid:
		w.sell(o, -1)
	}
	o.state = doc.IsCancelled
	w.write(doc.Merchant, doc.Cancelled, doc.Entry{Order: o.id, Reply: doc.Reply{Amount: o.taken}})
	return doc.Reply{Answer: doc.Done, Amount: o.taken}
}

func (w *World) read(c merchant.Call) doc.Reply {
	o := w.find(c)
	if o == nil {
		return refusal(doc.UnknownOrder, "")
	}
	return doc.Reply{Answer: doc.Done, State: o.state, Amount: o.total, Arrives: o.promised}
}
