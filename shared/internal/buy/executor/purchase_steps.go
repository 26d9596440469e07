package executor

import (
	"cmp"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// Timing with real merchants, in seconds.
const (
	// SendTime is how long after it is journalled a call may still be in flight.
	// The sender gives up then, so that another worker knows how long to wait.
	SendTime = 20
	// skew allows for two workers' clocks, and for times that are cut to the second.
	skew = 2
	// keyLife is an hour less than the shortest time for which a merchant must remember an idempotency key.
	keyLife = 23 * calendar.Hour
	// longestWait is the most that a merchant may ask the buyer to wait.
	longestWait = 2 * calendar.Minute
)

func (p *purchase) next(now calendar.Instant) doc.Entry {
	e := p.step(now)
	e.At = p.after
	return e
}

// keySubject includes the checkout, since some merchants look a key up without regard to its checkout.
// A cancellation also includes its fallback, so that a later purchase can find out which one was taken.
func (p *purchase) keySubject(e *doc.Entry) string {
	subject := string(e.Order) + "\n" + e.Ref
	if e.Fallback != 0 {
		subject += "\n" + strconv.Itoa(e.Fallback)
	}
	return subject
}

func (p *purchase) addPaymentHistory(call merchant.Call) merchant.Call {
	if t := p.logs[call.Order]; t != nil {
		call.Instrument, call.Resend = t.instrument, t.verb == doc.Pay
	}
	return call
}

// step returns the plan's next step, or the step that must come before it.
func (p *purchase) step(now calendar.Instant) doc.Entry {
	switch {
	case p.sending != "":
		return doc.Entry{Kind: doc.Answered, Order: p.sending, Reply: doc.Reply{Answer: doc.Unknown, Reason: merchant.CutOff}}
	case p.inquiry != nil:
		return p.recall()
	}
	e := p.planned()
	switch t := p.logs[e.Order]; e.Kind {
	case doc.Quote:
		// A real merchant quotes by opening a checkout, which binds nobody.
		if t.keyExpired(doc.Place, now) {
			return doc.Entry{Kind: doc.Answered, Order: e.Order, Reply: doc.Reply{Answer: doc.No, Reason: merchant.KeyForgotten}}
		}
		e.Kind = doc.Place
		e.Limit = p.maxTotal(p.find(e.Order))
	case doc.Pay, doc.Cancel:
		e.Ref = t.checkout
		if p.justRead != e.Order {
			e.Kind, e.Limit = doc.Read, 0
		}
		if e.Kind == doc.Pay {
			e.Instrument = t.instrument
		}
		if e.Kind == doc.Cancel && p.root != "" {
			e.Fallback = t.replacedBy
		}
	case doc.Finish:
		if p.receipts < len(p.orders) {
			return p.receipt(&p.orders[p.receipts])
		}
	default:
	}
	return e
}

func (p *purchase) receipt(o *progress) doc.Entry {
	t := p.logs[o.ID]
	e := doc.Entry{Kind: merchant.Receipt, Order: o.ID, Supplier: o.Supplier, Fallback: t.replacedBy, Reply: doc.Reply{
		State: t.outcome, Reason: t.why.Reason, Item: t.why.Item, Note: t.why.Note,
		Amount: t.seen.Amount, Arrives: t.seen.Arrives, Ref: cmp.Or(t.seen.Ref, t.checkout), Link: t.seen.Link,
	}}
	switch {
	case t.outcome != "":
	case o.stage == paid:
		e.State = merchant.Applied
	case o.stage == handedOver:
		e.State = merchant.HandedOver
	case t.paid:
		e.State, e.Link = merchant.Undone, ""
	case t.replacedBy != 0:
		e.State, e.Link = merchant.Undone, t.why.Link // Only the merchant's own refusal has one.
	default:
		e.State, e.Link = merchant.Held, t.why.Link
	}
	if e.Reason == "" && o.stage == released {
		e.Reason = merchant.Dependent
	}
	return e
}
