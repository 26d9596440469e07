package executor

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// A purchase is the mode that buys from real merchants. A call with no reply leaves its order's stage unchanged, so the
// same step comes up again. The read that precedes every payment and cancellation then shows what became of the call.
type purchase struct {
	state
	logs map[doc.OrderID]*orderLog

	sending  doc.OrderID      // the order whose call is journalled and unanswered
	justRead doc.OrderID      // the order that the last entry read and found ready for its next step
	after    calendar.Instant // the earliest time for the next step
	inquiry  *inquiry         // set while finding out who closed a checkout
	receipts int              // journalled so far
}

// An orderLog sums up the calls and replies about one order.
type orderLog struct {
	checkout string
	seen     doc.Reply // the latest amount, date, order number and link
	why      doc.Reply // the Reason, Item and Note for its receipt

	// These describe the sends of the latest verb.
	verb        doc.Kind
	first, last calendar.Instant
	sends       int
	refused     bool

	// instrument is the means of payment that the last read found, or the one that was used once a payment has been sent.
	instrument doc.Instrument

	failedReads int // in a row, counting those that showed nothing final
	// mayBePaid means that a payment may have arrived without being confirmed. It can still arrive until inFlightUntil.
	mayBePaid     bool
	inFlightUntil calendar.Instant
	// wrongCheckout means that the merchant's reply to a payment was about another checkout.
	wrongCheckout bool
	// recalled means that the merchant has been asked whether an earlier purchase paid the checkout.
	recalled bool

	// codeRefusal is set if the latest reply said that the discount code was not applied.
	codeRefusal doc.Reply

	paid       bool
	replacedBy int       // the number of a fallback
	outcome    doc.State // of an order that is stuck
}

// maxSends limits the sends of one call, and the reads of an order that has no money at stake.
const maxSends = 4

// keyExpired reports whether the merchant may have forgotten the key with which verb was sent.
func (t *orderLog) keyExpired(verb doc.Kind, now calendar.Instant) bool {
	return t.verb == verb && now >= t.first.Add(keyLife)
}

func (t *orderLog) whyNoResend(verb doc.Kind, now calendar.Instant) doc.Reason {
	switch {
	case t.keyExpired(verb, now):
		return merchant.KeyForgotten
	case t.verb == verb && (t.refused || t.sends >= maxSends):
		return doc.NoAnswer
	}
	return ""
}

func (t *orderLog) updateSeen(r *doc.Reply) {
	t.seen = doc.Reply{
		Amount: cmp.Or(r.Amount, t.seen.Amount), Arrives: cmp.Or(r.Arrives, t.seen.Arrives),
		Ref: cmp.Or(r.Ref, t.seen.Ref), Link: cmp.Or(r.Link, t.seen.Link),
	}
}

func (p *purchase) fold(e *doc.Entry) {
	p.justRead, p.after = "", 0
	switch t := p.logs[e.Order]; e.Kind {
	case doc.Place, doc.Pay, doc.Cancel:
		if t.verb != e.Kind {
			t.verb, t.first = e.Kind, e.At
			t.sends, t.refused = 0, false
		}
		t.last = e.At
		p.sending = e.Order
		if e.Kind == doc.Pay {
			t.instrument = e.Instrument
		}
	case doc.Answered:
		p.sending = ""
		p.foldAnswer(p.find(e.Order), t, e)
	case doc.Read:
		p.foldRead(p.find(e.Order), t, e)
	case merchant.RecallPay, merchant.RecallCancel:
		p.foldRecall(p.find(e.Order), t, e)
	case merchant.Receipt:
		p.receipts++
	default:
		p.state.fold(e)
		p.syncOrders(e.Fallback)
	}
}

// syncOrders updates the logs after orders were started or dropped. fallback is the one that did it, or 0.
func (p *purchase) syncOrders(fallback int) {
	if fallback != 0 {
		for _, id := range p.plan.Fallbacks[fallback-1].Drop {
			p.logs[id].replacedBy = fallback
		}
	}
	for i := range p.orders {
		o := &p.orders[i]
		t := p.logs[o.ID]
		switch {
		case t == nil:
			p.logs[o.ID] = &orderLog{}
		case o.stage != handedOver || !o.dropped:
		case t.checkout == "":
			// It was to be handed over and has no checkout, so there is nothing to cancel.
			t.why = doc.Reply{}
			p.release(o)
		default:
			t.why = doc.Reply{}
			o.stage = placed
		}
	}
}

func (p *purchase) foldAnswer(o *progress, t *orderLog, e *doc.Entry) {
	if t.verb == doc.Place && e.Ref != "" {
		t.checkout = e.Ref
	}
	if e.Reason != merchant.CutOff {
		t.sends++
	}
	switch {
	case e.Answer == doc.Unknown || e.Answer == doc.Slow:
		p.foldUnknown(o, t, e)
	case t.verb == doc.Cancel && e.Answer == doc.Done:
		p.release(o)
	case t.verb == doc.Cancel:
		t.refused = true // The next read shows whether somebody paid it meanwhile.
	case e.Answer == doc.HandedOver:
		t.updateSeen(&e.Reply)
		o.stage = handedOver
		t.why = e.Reply
		t.mayBePaid = t.verb == doc.Pay
	case t.verb == doc.Pay && e.Answer == doc.Done:
		p.markPaid(o, t, e)
	default:
		t.updateSeen(&e.Reply)
		if t.checkout != "" {
			o.stage = placed
		}
		if e.Answer != doc.Done {
			p.fail(o, t, e.Reply)
		} else {
			p.checkTerms(o, t, e)
		}
	}
}

// foldUnknown records a reply that is neither yes nor no.
func (p *purchase) foldUnknown(o *progress, t *orderLog, e *doc.Entry) {
	if e.Wait > longestWait {
		t.sends = maxSends
	} else if e.Answer == doc.Slow || t.verb == doc.Place && e.Reason != merchant.CutOff {
		p.after = e.At.Add(max(e.Wait, int64(t.sends)) + 1)
	}
	switch {
	case t.verb == doc.Place && t.sends >= maxSends:
		// No checkout is paid unless the buyer names it, so nothing is at stake.
		p.after = 0
		if t.checkout != "" {
			o.stage = placed
		}
		p.fail(o, t, doc.Reply{Reason: doc.NoAnswer, Note: e.Note})
	case t.verb != doc.Pay || e.Answer == doc.Slow:
	case e.Reason == merchant.CutOff:
		// The worker that journalled the payment may be alive, and still sending it.
		t.mayBePaid = true
		t.inFlightUntil = t.last.Add(SendTime + skew)
	default:
		t.mayBePaid = true
		t.inFlightUntil = e.At.Add(skew)
		t.wrongCheckout = t.wrongCheckout || e.Reason == merchant.WrongOrder
	}
}

// checkTerms fails an unpaid order whose checkout breaks the plan's terms. It reports whether the order may go on.
func (p *purchase) checkTerms(o *progress, t *orderLog, e *doc.Entry) bool {
	why := e.Reply
	t.codeRefusal = doc.Reply{}
	if why.Reason == doc.CodeNotTaken {
		t.codeRefusal = doc.Reply{Reason: why.Reason, Note: why.Note}
	}
	switch {
	case why.Reason == doc.CodeNotTaken && p.exceeds(o, e.Amount):
	case why.Reason != "" && why.Reason != doc.CodeNotTaken && !merchant.ForPerson(why.Reason):
	case p.exceeds(o, e.Amount):
		why = doc.Reply{Reason: doc.AboveLimit, Item: e.Item}
	case o.lateAt(cmp.Or(e.Arrives, e.At)):
		why = doc.Reply{Reason: doc.TooLate}
	default:
		p.reserveShown(o, e)
		return true
	}
	p.fail(o, t, why)
	return false
}

// reserveShown reserves the amount in e. If e has none, the earlier amount stands.
func (p *purchase) reserveShown(o *progress, e *doc.Entry) { p.reserve(o, cmp.Or(e.Amount, o.amount)) }

func (p *purchase) markPaid(o *progress, t *orderLog, e *doc.Entry) {
	t.seen.Link = "" // It led to the checkout.
	t.updateSeen(&e.Reply)
	t.paid = true
	// The protocol has no way to limit a payment, so a change since the last read can only be reported.
	t.why = doc.Reply{}
	switch {
	case p.exceeds(o, e.Amount):
		t.why.Reason = doc.AboveLimit
	case o.lateAt(e.Arrives):
		t.why.Reason = doc.TooLate
	case e.Reason == doc.CodeNotTaken:
		t.why = doc.Reply{Reason: e.Reason, Note: cmp.Or(e.Note, t.codeRefusal.Note)}
	default:
		t.why = t.codeRefusal
	}
	p.reserveShown(o, e)
	o.stage = paid
	switch {
	case e.Reason == merchant.Changed:
		p.abandon(o, t, merchant.Conflict, e.Reply)
	case o.dropped && !p.stopped && !p.droppedAsOptional(t):
		// Its fallback would buy the same goods again.
		p.failure = failure{order: o.ID, reason: doc.NotCancellable}
	}
}

// fail marks an order as failed, so that a fallback or a stop comes next.
func (p *purchase) fail(o *progress, t *orderLog, why doc.Reply) {
	why.Reason = cmp.Or(why.Reason, merchant.Rejected)
	t.why = why
	if !p.stopped && !p.droppedAsOptional(t) {
		p.failure = failure{order: o.ID, reason: why.Reason, item: why.Item}
	}
}

// droppedAsOptional reports whether an order of optional items was dropped with nothing in its
// place. Whatever becomes of it, nothing is bought twice, so the purchase goes on.
func (p *purchase) droppedAsOptional(t *orderLog) bool {
	return t.replacedBy != 0 && len(p.plan.Fallbacks[t.replacedBy-1].Add) == 0
}

// abandon leaves an order as it is, with its money still reserved. No fallback may buy its goods elsewhere.
func (p *purchase) abandon(o *progress, t *orderLog, outcome doc.State, why doc.Reply) {
	o.stage = stuck
	t.outcome = outcome
	p.fail(o, t, why)
}
