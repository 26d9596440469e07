package verify

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// answer returns the reply that a buyer's call had to get, and queues the
// entries that the merchant and the gate had to write on the way.
func (m *market) answer(e *doc.Entry) doc.Reply {
	o := m.byID[e.Order]
	if o != nil && o.supplier.Name != e.Supplier {
		o = nil
	}
	switch {
	case e.Kind == doc.Quote:
		return m.offer(m.draft(e), money.Beyond)
	case e.Kind == doc.Read && o == nil:
		return no(doc.UnknownOrder, "")
	case e.Kind == doc.Read:
		return doc.Reply{Answer: doc.Done, State: o.state, Amount: o.total, Arrives: o.promised}
	case e.Kind != doc.Pay || o == nil:
		return m.receive(e, o)
	case m.hit(doc.LostRequest, o) >= 0:
		return doc.Reply{Answer: doc.Unknown}
	case m.hit(doc.Throttled, o) >= 0:
		return doc.Reply{Answer: doc.Slow, Wait: doc.ThrottleWait}
	}
	if reply := m.receive(e, o); reply.Answer != doc.Done || m.hit(doc.LostReply, o) < 0 {
		return reply
	}
	return doc.Reply{Answer: doc.Unknown}
}

func (m *market) draft(e *doc.Entry) *order {
	return &order{id: e.Order, supplier: m.snapshot.Source.Supplier(e.Supplier), lines: e.Lines, choice: e.Choice}
}

// receive handles a call that changes something, once it reaches the merchant.
func (m *market) receive(e *doc.Entry, o *order) doc.Reply {
	var reply doc.Reply
	first := m.keys[e.Key]
	switch {
	case first != nil && first.kind == e.Kind && first.order == e.Order && first.supplier == e.Supplier &&
		first.limit == e.Limit && first.choice == e.Choice && slices.Equal(first.lines, e.Lines):
		m.expect(doc.Repeated, e.Order, doc.Reply{}).Key = e.Key
		return first.reply
	case first != nil:
		reply = no(doc.KeyReused, "")
	case e.Kind == doc.Place:
		reply = m.place(e)
	case o == nil:
		reply = no(doc.UnknownOrder, "")
	case o.state == doc.IsCancelled:
		reply = no(doc.OrderCancelled, "")
	case e.Kind == doc.Pay:
		reply = m.pay(o, min(e.Limit, money.Max))
	default:
		reply = m.cancel(o)
	}
	if first == nil {
		m.keys[e.Key] = &sent{e.Kind, e.Order, e.Supplier, e.Limit, e.Lines, e.Choice, reply}
	}
	if reply.Answer == doc.No {
		m.expect(doc.Refused, e.Order, reply).Answer = ""
	}
	return reply
}

func (m *market) place(e *doc.Entry) doc.Reply {
	if m.byID[e.Order] != nil {
		return no(doc.OrderExists, "")
	}
	o := m.draft(e)
	reply := m.offer(o, min(e.Limit, money.Max))
	if reply.Answer == doc.Done {
		o.state, o.total, o.placed = doc.IsPlaced, reply.Amount, m.moment()
		m.orders, m.byID[o.id] = append(m.orders, o), o
		m.expect(doc.Placed, o.id, doc.Reply{Amount: o.total})
	}
	return reply
}

func (m *market) pay(o *order, limit money.Amount) doc.Reply {
	reply := doc.Reply{Answer: doc.Done, Amount: o.total, Arrives: o.promised}
	switch {
	case o.payments == 0:
		for n := range m.disruptions {
			lasts := m.covers(n, doc.StockOut, o.supplier, o.offers...) || m.covers(n, doc.PriceRise, o.supplier, o.offers...) ||
				o.choice.DiscountCode != "" && m.covers(n, doc.CodeRefused, o.supplier, o.offers...)
			if lasts && !slices.ContainsFunc(m.inForce, func(f inForce) bool { return f.disruption == n }) {
				m.inForce = append(m.inForce, inForce{n, m.sales})
				m.expectStrike(n, o)
			}
		}
		if reply = m.offer(&order{supplier: o.supplier, lines: o.lines, choice: o.choice}, limit); reply.Answer != doc.Done {
			return reply
		}
	case o.total > limit:
		return doc.Reply{Answer: doc.No, Reason: doc.AboveLimit, Amount: o.total}
	}
	for n := range m.disruptions {
		if m.covers(n, doc.PaymentDeclined, o.supplier, o.offers...) {
			m.expectStrike(n, o)
			return no(doc.Declined, "")
		}
	}
	if o.payments++; o.payments == 1 {
		m.sales++
		o.state, o.sale, o.total, o.promised, o.arrives = doc.IsPaid, m.sales, reply.Amount, reply.Arrives, reply.Arrives
	}
	m.expect(doc.Paid, o.id, doc.Reply{Amount: o.total, Arrives: o.promised})
	return reply
}

func (m *market) cancel(o *order) doc.Reply {
	if o.state != doc.IsPlaced && (o.state != doc.IsPaid || !o.supplier.Terms.Cancellable) {
		return no(doc.NotCancellable, "")
	}
	o.state = doc.IsCancelled
	var back money.Amount
	for range o.payments {
		back = min(back+o.total, money.Beyond)
	}
	m.expect(doc.Cancelled, o.id, doc.Reply{Amount: back})
	return doc.Reply{Answer: doc.Done, Amount: back}
}
