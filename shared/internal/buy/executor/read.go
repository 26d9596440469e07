package executor

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// foldRead decides what follows from the read that precedes each payment and cancellation.
func (p *purchase) foldRead(o *progress, t *orderLog, e *doc.Entry) {
	if e.Answer != doc.Done || e.State == merchant.IsPaying && t.mayBePaid {
		p.foldFailedRead(o, t, e)
		return
	}
	t.failedReads = 0
	isPaid := e.State == doc.IsPaid || e.State == doc.IsDelivered
	switch {
	case isPaid && !t.paid && t.mayBePaid:
		p.markPaid(o, t, e)
	case (isPaid || e.State == merchant.IsPaying) && !t.paid && !t.recalled && p.root != "":
		p.inquiry = &inquiry{kind: merchant.RecallPay, order: o.ID}
	case isPaid && !t.paid, e.State == merchant.IsPaying:
		t.updateSeen(&e.Reply)
		p.abandon(o, t, merchant.Conflict, doc.Reply{Reason: merchant.PaidElsewhere})
	case t.wrongCheckout && !t.paid:
		// This checkout is unpaid, and yet the merchant may have used the token.
		p.abandon(o, t, merchant.Unknown, doc.Reply{Reason: merchant.WrongOrder})
	case e.State == doc.IsCancelled && t.paid && (t.verb != doc.Cancel || t.refused):
		p.abandon(o, t, merchant.Conflict, doc.Reply{Reason: doc.OrderCancelled})
	case e.State == doc.IsCancelled && !o.dropped && p.root != "":
		p.inquiry = &inquiry{kind: merchant.RecallCancel, order: o.ID}
	case e.State == doc.IsCancelled:
		p.checkoutGone(o, t)
	case !t.paid && e.At < t.inFlightUntil:
		p.after = min(t.inFlightUntil, e.At.Add(skew))
	case e.Reason == merchant.Changed && t.mayBePaid && !t.paid:
		// Only cancelling would rule out the payment, and a checkout that somebody else changed is left alone.
		p.abandon(o, t, merchant.Unknown, e.Reply)
	case e.Reason == merchant.Changed && t.alteredByMerchant(e):
		p.giveUp(o, t, e)
	case e.Reason == merchant.Changed:
		p.abandon(o, t, merchant.Conflict, e.Reply)
	case o.dropped && t.whyNoResend(doc.Cancel, e.At) != "":
		p.giveUp(o, t, e)
	case o.dropped:
		p.justRead = o.ID
	default:
		p.beforePayment(o, t, e)
	}
}

// alteredByMerchant reports whether the change that a read found may be the merchant's own,
// for which the order has already failed. A merchant need not repeat its explanation.
func (t *orderLog) alteredByMerchant(e *doc.Entry) bool {
	return !t.paid && (t.why.Reason == merchant.Rejected && t.verb == doc.Place || t.why.Reason == doc.OutOfStock && e.Item != "")
}

func (p *purchase) beforePayment(o *progress, t *orderLog, e *doc.Entry) {
	t.updateSeen(&e.Reply)
	if !p.checkTerms(o, t, e) {
		return
	}
	switch noResend := t.whyNoResend(doc.Pay, e.At); {
	case p.replacedUnanswered() != "":
		p.failure = failure{order: p.replacedUnanswered(), reason: doc.NoAnswer, forced: true}
	case noResend != "":
		// The checkout is cancelled next, which blocks any payment that is still in flight.
		p.fail(o, t, doc.Reply{Reason: noResend})
	case merchant.IsGuess(e.Reason) && t.mayBePaid:
		// A person might buy it elsewhere, so cancel the checkout to block a payment that may be in flight.
		p.fail(o, t, doc.Reply{Reason: e.Reason, Note: e.Note})
	case merchant.ForPerson(e.Reason):
		o.stage = handedOver
		t.why = doc.Reply{Reason: e.Reason, Note: e.Note}
	default:
		p.justRead = o.ID
		t.instrument = e.Instrument
	}
}

// checkoutGone records that an unpaid checkout no longer exists, or that a paid one was cancelled as asked.
func (p *purchase) checkoutGone(o *progress, t *orderLog) {
	p.release(o)
	if !o.dropped {
		p.fail(o, t, doc.Reply{Reason: doc.OrderCancelled})
	}
}

// foldFailedRead records a read that showed nothing final, and schedules another or gives up.
func (p *purchase) foldFailedRead(o *progress, t *orderLog, e *doc.Entry) {
	most := maxSends
	if t.mayBePaid || t.paid {
		most = maxTries
	}
	t.failedReads++
	switch {
	case e.Answer == doc.No && e.Reason == doc.UnknownOrder && most == maxSends:
		p.checkoutGone(o, t)
	case t.failedReads >= most || e.Wait > longestWait:
		p.giveUp(o, t, e)
	default:
		p.after = e.At.Add(max(e.Wait+1, int64(t.failedReads)))
	}
}

// giveUp stops trying an order that cannot be read, or cannot be cancelled.
func (p *purchase) giveUp(o *progress, t *orderLog, e *doc.Entry) {
	why := doc.Reply{Reason: doc.NoAnswer, Note: e.Note}
	if e.Answer == doc.No {
		why.Link = e.Link
	}
	if t.wrongCheckout || e.Reason == merchant.WrongOrder {
		why.Reason = merchant.WrongOrder
	}
	switch {
	case t.paid && (e.Answer == doc.Done || t.verb != doc.Cancel || t.refused):
		p.abandon(o, t, merchant.Applied, doc.Reply{Reason: doc.NotCancellable})
	case t.paid || t.mayBePaid:
		p.abandon(o, t, merchant.Unknown, why)
	case !o.dropped:
		p.fail(o, t, why)
	default:
		// It was never paid, and an open checkout lapses.
		t.why.Note = cmp.Or(t.why.Note, "its checkout could not be cancelled, and is left to lapse")
		p.release(o)
	}
}
