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
	// SendTime is how long after its line a call may still be on its way.
	// Its writer gives up then, so that another worker knows how long to wait.
	SendTime = 20
	// skew allows for two workers' clocks, and for times that are cut to the second.
	skew = 2
	// keyLife is an hour short of the least that a merchant must remember a key.
	keyLife = 23 * calendar.Hour
	// longestWait is the most that a merchant may ask the buyer to wait.
	longestWait = 2 * calendar.Minute
)

func (l *live) next(now calendar.Instant) doc.Entry {
	e := l.step(now)
	e.At = l.after
	return e
}

// keyed names the checkout too, since some merchants look a key up without regard to the checkout
// that it came with. A cancellation names its fallback, so that [live.recall] can find that again.
func (l *live) keyed(e *doc.Entry) string {
	subject := string(e.Order) + "\n" + e.Ref
	if e.Fallback != 0 {
		subject += "\n" + strconv.Itoa(e.Fallback)
	}
	return subject
}

func (l *live) complete(call merchant.Call) merchant.Call {
	if t := l.trails[call.Order]; t != nil {
		call.Instrument, call.Resend = t.instrument, t.verb == doc.Pay
	}
	return call
}

// step returns the step that the plan calls for, or what must come before it.
func (l *live) step(now calendar.Instant) doc.Entry {
	switch {
	case l.sending != "":
		return doc.Entry{Kind: doc.Answered, Order: l.sending, Reply: doc.Reply{Answer: doc.Unknown, Reason: merchant.CutOff}}
	case l.inquiry != nil:
		return l.recall()
	}
	e := l.planned()
	switch t := l.trails[e.Order]; e.Kind {
	case doc.Quote:
		// A real merchant quotes by opening a checkout, which binds nobody.
		if t.forgotten(doc.Place, now) {
			return doc.Entry{Kind: doc.Answered, Order: e.Order, Reply: doc.Reply{Answer: doc.No, Reason: merchant.KeyForgotten}}
		}
		e.Kind, e.Limit = doc.Place, l.limit(l.find(e.Order))
	case doc.Pay, doc.Cancel:
		if e.Ref = t.checkout; l.looked != e.Order {
			e.Kind, e.Limit = doc.Read, 0
		}
		if e.Kind == doc.Pay {
			e.Instrument = t.instrument
		}
		if e.Kind == doc.Cancel && l.root != "" {
			e.Fallback = t.replacedBy
		}
	case doc.Finish:
		if l.receipts < len(l.orders) {
			return l.receipt(&l.orders[l.receipts])
		}
	default:
	}
	return e
}

func (l *live) receipt(o *progress) doc.Entry {
	t := l.trails[o.ID]
	e := doc.Entry{Kind: merchant.Receipt, Order: o.ID, Supplier: o.Supplier, Fallback: t.replacedBy, Reply: doc.Reply{
		State: t.outcome, Reason: t.why.Reason, Item: t.why.Item, Note: t.why.Note,
		Amount: t.seen.Amount, Arrives: t.seen.Arrives, Ref: cmp.Or(t.seen.Ref, t.checkout), Link: t.seen.Link,
	}}
	switch {
	case t.outcome != "":
	case o.stage == paid:
		e.State = merchant.Applied
	case o.stage == handed:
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
