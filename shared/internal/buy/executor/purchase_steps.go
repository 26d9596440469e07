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
	e := p.choose(now)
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
	if l := p.logs[call.Order]; l != nil {
		call.Instrument, call.Resend = l.instrument, l.verb == doc.Pay
	}
	return call
}

// choose returns the next entry to journal. A call that was cut off, or an open inquiry, comes before the plan's next step.
func (p *purchase) choose(now calendar.Instant) doc.Entry {
	switch {
	case p.sending != "":
		return doc.Entry{Kind: doc.Answered, Order: p.sending, Reply: doc.Reply{Answer: doc.Unknown, Reason: merchant.CutOff}}
	case p.inquiry != nil:
		return p.nextQuestion()
	}
	e := p.planned()
	switch l := p.logs[e.Order]; e.Kind {
	case doc.Quote:
		// A real merchant quotes by opening a checkout, which binds nobody.
		if l.keyExpired(doc.Place, now) {
			return doc.Entry{Kind: doc.Answered, Order: e.Order, Reply: doc.Reply{Answer: doc.No, Reason: merchant.KeyForgotten}}
		}
		e.Kind = doc.Place
		e.Limit = p.maxTotal(p.find(e.Order))
	case doc.Pay, doc.Cancel:
		e.Ref = l.checkout
		if p.justRead != e.Order {
			// The checkout may have changed or been paid, so read it first.
			e.Kind = doc.Read
			e.Limit = 0
		}
		if e.Kind == doc.Pay {
			e.Instrument = l.instrument
		}
		if e.Kind == doc.Cancel && p.root != "" {
			e.Fallback = l.replacedBy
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
	l := p.logs[o.ID]
	e := doc.Entry{Kind: merchant.Receipt, Order: o.ID, Supplier: o.Supplier, Fallback: l.replacedBy, Reply: doc.Reply{
		State: l.outcome, Reason: l.why.Reason, Item: l.why.Item, Note: l.why.Note,
		Amount: l.seen.Amount, Arrives: l.seen.Arrives, Ref: cmp.Or(l.seen.Ref, l.checkout), Link: l.seen.Link,
	}}
	switch {
	case l.outcome != "":
	case o.stage == paid:
		e.State = merchant.Applied
	case o.stage == handedOver:
		e.State = merchant.HandedOver
	case l.paid:
		e.State, e.Link = merchant.Undone, ""
	case l.replacedBy != 0:
		e.State, e.Link = merchant.Undone, l.why.Link // Only the merchant's own refusal has one.
	default:
		e.State, e.Link = merchant.Held, l.why.Link
	}
	if e.Reason == "" && o.stage == released {
		e.Reason = merchant.Dependent
	}
	return e
}
