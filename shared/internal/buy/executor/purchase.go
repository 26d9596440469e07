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
func (l *orderLog) keyExpired(verb doc.Kind, now calendar.Instant) bool {
	return l.verb == verb && now >= l.first.Add(keyLife)
}

func (l *orderLog) whyNoResend(verb doc.Kind, now calendar.Instant) doc.Reason {
	switch {
	case l.keyExpired(verb, now):
		return merchant.KeyForgotten
	case l.verb == verb && (l.refused || l.sends >= maxSends):
		return doc.NoAnswer
	}
	return ""
}

func (l *orderLog) updateSeen(r *doc.Reply) {
	l.seen = doc.Reply{
		Amount: cmp.Or(r.Amount, l.seen.Amount), Arrives: cmp.Or(r.Arrives, l.seen.Arrives),
		Ref: cmp.Or(r.Ref, l.seen.Ref), Link: cmp.Or(r.Link, l.seen.Link),
	}
}

func (p *purchase) fold(e *doc.Entry) {
	p.justRead, p.after = "", 0
	switch l := p.logs[e.Order]; e.Kind {
	case doc.Place, doc.Pay, doc.Cancel:
		if l.verb != e.Kind {
			l.verb, l.first = e.Kind, e.At
			l.sends, l.refused = 0, false
		}
		l.last = e.At
		p.sending = e.Order
		if e.Kind == doc.Pay {
			l.instrument = e.Instrument
		}
	case doc.Answered:
		p.sending = ""
		p.foldAnswer(p.find(e.Order), l, e)
	case doc.Read:
		p.foldRead(p.find(e.Order), l, e)
	case merchant.RecallPay, merchant.RecallCancel:
		p.foldRecall(p.find(e.Order), l, e)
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
		l := p.logs[o.ID]
		switch {
		case l == nil:
			p.logs[o.ID] = &orderLog{}
		case o.stage != handedOver || !o.dropped: // Only a dropped handover changes.
		case l.checkout == "":
			// It was to be handed over and has no checkout, so there is nothing to cancel.
			l.why = doc.Reply{}
			p.release(o)
		default:
			l.why = doc.Reply{}
			o.stage = placed
		}
	}
}

func (p *purchase) foldAnswer(o *progress, l *orderLog, e *doc.Entry) {
	if l.verb == doc.Place && e.Ref != "" {
		l.checkout = e.Ref
	}
	if e.Reason != merchant.CutOff {
		l.sends++
	}
	switch {
	case e.Answer == doc.Unknown || e.Answer == doc.Slow:
		p.foldUnknown(o, l, e)
	case l.verb == doc.Cancel && e.Answer == doc.Done:
		p.release(o)
	case l.verb == doc.Cancel:
		l.refused = true // The next read shows whether somebody paid it meanwhile.
	case e.Answer == doc.HandedOver:
		l.updateSeen(&e.Reply)
		o.stage = handedOver
		l.why = e.Reply
		l.mayBePaid = l.verb == doc.Pay
	case l.verb == doc.Pay && e.Answer == doc.Done:
		p.markPaid(o, l, e)
	default:
		l.updateSeen(&e.Reply)
		if l.checkout != "" {
			o.stage = placed
		}
		if e.Answer != doc.Done {
			p.fail(o, l, e.Reply)
		} else {
			p.checkTerms(o, l, e)
		}
	}
}

// foldUnknown records a reply that is neither yes nor no.
func (p *purchase) foldUnknown(o *progress, l *orderLog, e *doc.Entry) {
	if e.Wait > longestWait {
		l.sends = maxSends
	} else if e.Answer == doc.Slow || l.verb == doc.Place && e.Reason != merchant.CutOff {
		p.after = e.At.Add(max(e.Wait, int64(l.sends)) + 1)
	}
	switch {
	case l.verb == doc.Place && l.sends >= maxSends:
		// A checkout may be open, but that moves no money, so the order can safely fail.
		p.after = 0
		if l.checkout != "" {
			o.stage = placed
		}
		p.fail(o, l, doc.Reply{Reason: doc.NoAnswer, Note: e.Note})
	case l.verb != doc.Pay || e.Answer == doc.Slow: // No money can have moved.
	case e.Reason == merchant.CutOff:
		// The worker that journalled the payment may be alive, and still sending it.
		l.mayBePaid = true
		l.inFlightUntil = l.last.Add(SendTime + skew)
	default:
		l.mayBePaid = true
		l.inFlightUntil = e.At.Add(skew)
		l.wrongCheckout = l.wrongCheckout || e.Reason == merchant.WrongOrder
	}
}

// checkTerms fails an unpaid order whose checkout breaks the plan's terms. It reports whether the order may go on.
func (p *purchase) checkTerms(o *progress, l *orderLog, e *doc.Entry) bool {
	l.codeRefusal = doc.Reply{}
	if e.Reason == doc.CodeNotTaken {
		l.codeRefusal = doc.Reply{Reason: e.Reason, Note: e.Note}
	}
	tooDear := p.exceeds(o, e.Amount)
	refused := e.Reason != "" && e.Reason != doc.CodeNotTaken && !merchant.ForPerson(e.Reason)
	switch {
	case refused, tooDear && e.Reason == doc.CodeNotTaken:
		p.fail(o, l, e.Reply)
	case tooDear:
		p.fail(o, l, doc.Reply{Reason: doc.AboveLimit, Item: e.Item})
	case o.lateAt(cmp.Or(e.Arrives, e.At)):
		p.fail(o, l, doc.Reply{Reason: doc.TooLate})
	default:
		p.reserveShown(o, e)
		return true
	}
	return false
}

// reserveShown reserves the amount in e. If e has none, the earlier amount stands.
func (p *purchase) reserveShown(o *progress, e *doc.Entry) { p.reserve(o, cmp.Or(e.Amount, o.amount)) }

func (p *purchase) markPaid(o *progress, l *orderLog, e *doc.Entry) {
	l.seen.Link = "" // The checkout's link is of no use once it is paid.
	l.updateSeen(&e.Reply)
	l.paid = true
	// The protocol has no way to limit a payment, so a change since the last read can only be reported.
	l.why = doc.Reply{}
	switch {
	case p.exceeds(o, e.Amount):
		l.why.Reason = doc.AboveLimit
	case o.lateAt(e.Arrives):
		l.why.Reason = doc.TooLate
	case e.Reason == doc.CodeNotTaken:
		l.why = doc.Reply{Reason: e.Reason, Note: cmp.Or(e.Note, l.codeRefusal.Note)}
	default:
		l.why = l.codeRefusal
	}
	p.reserveShown(o, e)
	o.stage = paid
	switch {
	case e.Reason == merchant.Changed:
		p.abandon(o, l, merchant.Conflict, e.Reply)
	case o.dropped && !p.stopped && !p.droppedAsOptional(l):
		// Its fallback would buy the same goods again.
		p.failure = failure{order: o.ID, reason: doc.NotCancellable}
	}
}

// fail marks an order as failed, so that a fallback or a stop comes next.
func (p *purchase) fail(o *progress, l *orderLog, why doc.Reply) {
	why.Reason = cmp.Or(why.Reason, merchant.Rejected)
	l.why = why
	if !p.stopped && !p.droppedAsOptional(l) {
		p.failure = failure{order: o.ID, reason: why.Reason, item: why.Item}
	}
}

// droppedAsOptional reports whether an order of optional items was dropped with nothing in its
// place. Whatever becomes of it, nothing is bought twice, so the purchase goes on.
func (p *purchase) droppedAsOptional(l *orderLog) bool {
	return l.replacedBy != 0 && len(p.plan.Fallbacks[l.replacedBy-1].Add) == 0
}

// abandon leaves an order as it is, with its money still reserved. No fallback may buy its goods elsewhere.
func (p *purchase) abandon(o *progress, l *orderLog, outcome doc.State, why doc.Reply) {
	o.stage = stuck
	l.outcome = outcome
	p.fail(o, l, why)
}
