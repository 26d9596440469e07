package executor

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// live is the state of a walk among real merchants. A call that went unanswered
// leaves its order's stage as it was, so the same step falls due again; and since
// no payment or cancellation is sent without a look first, that look settles it.
type live struct {
	state
	trails map[doc.OrderID]*trail

	sending  doc.OrderID      // the order whose call is journalled and unanswered
	looked   doc.OrderID      // the order that the last entry found fit for its next step
	after    calendar.Instant // the earliest time for the next step
	inquiry  *inquiry         // into a checkout that was found closed
	receipts int              // journalled so far
}

// A trail is what has passed between the buyer and a merchant about one order.
type trail struct {
	checkout string
	seen     doc.Reply // the last word on its amount, date, number and link
	why      doc.Reply // the Reason, Item and Note for its receipt

	// These are of the last verb that was sent.
	verb        doc.Kind
	first, last calendar.Instant
	sends       int
	refused     bool

	// instrument is what the last look found to pay with. Once a payment has been sent, it is that payment's.
	instrument doc.Instrument

	misses int // looks in a row that settled nothing
	// exposed means that a payment may have arrived although nobody said so,
	// and quiet is when it can no longer be on its way.
	exposed bool
	quiet   calendar.Instant
	// confused means that the merchant answered a payment with another checkout.
	confused bool
	// recalled means that the merchant has been asked whether an earlier purchase paid the checkout.
	recalled bool

	// codeless is the last word that the order is without its discount code, if that was so.
	codeless doc.Reply

	paid       bool
	replacedBy int       // a fallback
	outcome    doc.State // of an order that is stuck
}

// maxSends bounds the sends of one call, and the looks at an order that has no money at stake.
const maxSends = 4

// forgotten reports whether it is too late to send verb again.
func (t *trail) forgotten(verb doc.Kind, now calendar.Instant) bool {
	return t.verb == verb && now >= t.first.Add(keyLife)
}

// spent returns why verb may not be sent again, or "".
func (t *trail) spent(verb doc.Kind, now calendar.Instant) doc.Reason {
	switch {
	case t.forgotten(verb, now):
		return merchant.KeyForgotten
	case t.verb == verb && (t.refused || t.sends >= maxSends):
		return doc.NoAnswer
	}
	return ""
}

func (t *trail) see(r *doc.Reply) {
	t.seen = doc.Reply{
		Amount: cmp.Or(r.Amount, t.seen.Amount), Arrives: cmp.Or(r.Arrives, t.seen.Arrives),
		Ref: cmp.Or(r.Ref, t.seen.Ref), Link: cmp.Or(r.Link, t.seen.Link),
	}
}

func (l *live) fold(e *doc.Entry) {
	l.looked, l.after = "", 0
	switch t := l.trails[e.Order]; e.Kind {
	case doc.Place, doc.Pay, doc.Cancel:
		if t.verb != e.Kind {
			t.verb, t.first, t.sends, t.refused = e.Kind, e.At, 0, false
		}
		t.last, l.sending = e.At, e.Order
		if e.Kind == doc.Pay {
			t.instrument = e.Instrument
		}
	case doc.Answered:
		l.sending = ""
		l.foldAnswer(l.find(e.Order), t, e)
	case doc.Read:
		l.foldLook(l.find(e.Order), t, e)
	case merchant.RecallPay, merchant.RecallCancel:
		l.foldRecall(l.find(e.Order), t, e)
	case merchant.Receipt:
		l.receipts++
	default:
		l.state.fold(e)
		l.regroup(e.Fallback)
	}
}

// regroup follows the taking up and dropping of orders, by a fallback or by none.
func (l *live) regroup(fallback int) {
	if fallback != 0 {
		for _, id := range l.plan.Fallbacks[fallback-1].Drop {
			l.trails[id].replacedBy = fallback
		}
	}
	for i := range l.orders {
		o := &l.orders[i]
		t := l.trails[o.ID]
		switch {
		case t == nil:
			l.trails[o.ID] = &trail{}
		case o.stage != handed || !o.dropped:
		case t.checkout == "":
			// Nobody has been asked to finish it yet, and now nobody will be.
			t.why = doc.Reply{}
			l.release(o)
		default:
			t.why, o.stage = doc.Reply{}, placed
		}
	}
}

func (l *live) foldAnswer(o *progress, t *trail, e *doc.Entry) {
	if t.verb == doc.Place && e.Ref != "" {
		t.checkout = e.Ref
	}
	if e.Reason != merchant.CutOff {
		t.sends++
	}
	switch {
	case e.Answer == doc.Unknown || e.Answer == doc.Slow:
		l.foldSilence(o, t, e)
	case t.verb == doc.Cancel && e.Answer == doc.Done:
		l.release(o)
	case t.verb == doc.Cancel:
		t.refused = true // The next look shows whether somebody paid it meanwhile.
	case e.Answer == doc.HandedOver:
		t.see(&e.Reply)
		o.stage, t.why, t.exposed = handed, e.Reply, t.verb == doc.Pay
	case t.verb == doc.Pay && e.Answer == doc.Done:
		l.markPaid(o, t, e)
	default:
		t.see(&e.Reply)
		if t.checkout != "" {
			o.stage = placed
		}
		if e.Answer != doc.Done {
			l.fail(o, t, e.Reply)
		} else {
			l.admit(o, t, e)
		}
	}
}

// foldSilence takes in an answer that settles nothing.
func (l *live) foldSilence(o *progress, t *trail, e *doc.Entry) {
	if e.Wait > longestWait {
		t.sends = maxSends
	} else if e.Answer == doc.Slow || t.verb == doc.Place && e.Reason != merchant.CutOff {
		l.after = e.At.Add(max(e.Wait, int64(t.sends)) + 1)
	}
	switch {
	case t.verb == doc.Place && t.sends >= maxSends:
		// No checkout is paid unless the buyer names it, so nothing is at stake.
		if l.after = 0; t.checkout != "" {
			o.stage = placed
		}
		l.fail(o, t, doc.Reply{Reason: doc.NoAnswer, Note: e.Note})
	case t.verb != doc.Pay || e.Answer == doc.Slow:
	case e.Reason == merchant.CutOff:
		// Its writer may be alive and sending still.
		t.exposed, t.quiet = true, t.last.Add(SendTime+skew)
	default:
		t.exposed, t.quiet = true, e.At.Add(skew)
		t.confused = t.confused || e.Reason == merchant.WrongOrder
	}
}

// admit holds what a merchant says of an unpaid order to the plan, and reports whether it may go on.
func (l *live) admit(o *progress, t *trail, e *doc.Entry) bool {
	why := e.Reply
	if t.codeless = (doc.Reply{}); why.Reason == doc.CodeNotTaken {
		t.codeless = doc.Reply{Reason: why.Reason, Note: why.Note}
	}
	switch {
	case why.Reason == doc.CodeNotTaken && l.exceeds(o, e.Amount):
	case why.Reason != "" && why.Reason != doc.CodeNotTaken && !merchant.ForPerson(why.Reason):
	case l.exceeds(o, e.Amount):
		why = doc.Reply{Reason: doc.AboveLimit, Item: e.Item}
	case o.lateAt(cmp.Or(e.Arrives, e.At)):
		why = doc.Reply{Reason: doc.TooLate}
	default:
		l.holdShown(o, e)
		return true
	}
	l.fail(o, t, why)
	return false
}

// holdShown counts the amount in e against the plan's cap. With none, the last that is known stands.
func (l *live) holdShown(o *progress, e *doc.Entry) { l.hold(o, cmp.Or(e.Amount, o.amount)) }

func (l *live) markPaid(o *progress, t *trail, e *doc.Entry) {
	t.seen.Link = "" // It led to the checkout.
	t.see(&e.Reply)
	t.paid, t.why = true, doc.Reply{}
	// The protocol lets a buyer name no limit, so a change since the last look can only be reported.
	switch {
	case l.exceeds(o, e.Amount):
		t.why.Reason = doc.AboveLimit
	case o.lateAt(e.Arrives):
		t.why.Reason = doc.TooLate
	case e.Reason == doc.CodeNotTaken:
		t.why = doc.Reply{Reason: e.Reason, Note: cmp.Or(e.Note, t.codeless.Note)}
	default:
		t.why = t.codeless
	}
	l.holdShown(o, e)
	switch o.stage = paid; {
	case e.Reason == merchant.Changed:
		l.abandon(o, t, merchant.Conflict, e.Reply)
	case o.dropped && !l.stopped && !l.doesWithout(t):
		// Its fallback would buy the same goods again.
		l.failure = failure{order: o.ID, reason: doc.NotCancellable}
	}
}

// fail gives an order up, to a fallback or to a stop.
func (l *live) fail(o *progress, t *trail, why doc.Reply) {
	why.Reason = cmp.Or(why.Reason, merchant.Rejected)
	if t.why = why; !l.stopped && !l.doesWithout(t) {
		l.failure = failure{order: o.ID, reason: why.Reason, item: why.Item}
	}
}

// doesWithout reports whether an order of optional items has been dropped with nothing in its
// place. Whatever then becomes of it, nothing is bought twice, so the purchase goes on.
func (l *live) doesWithout(t *trail) bool {
	return t.replacedBy != 0 && len(l.plan.Fallbacks[t.replacedBy-1].Add) == 0
}

// abandon leaves an order as it is, with its money counted. No fallback can buy its goods elsewhere.
func (l *live) abandon(o *progress, t *trail, outcome doc.State, why doc.Reply) {
	o.stage, t.outcome = stuck, outcome
	l.fail(o, t, why)
}
