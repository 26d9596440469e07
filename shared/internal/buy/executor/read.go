package executor

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// foldRead decides what follows from the read that precedes each payment and cancellation.
func (p *purchase) foldRead(o *progress, l *orderLog, e *doc.Entry) {
	if e.Answer != doc.Done || e.State == merchant.IsPaying && l.mayBePaid {
		p.foldFailedRead(o, l, e)
		return
	}
	l.failedReads = 0
	isPaid := e.State == doc.IsPaid || e.State == doc.IsDelivered
	switch {
	case isPaid && !l.paid && l.mayBePaid:
		p.markPaid(o, l, e)
	case (isPaid || e.State == merchant.IsPaying) && !l.paid && !l.recalled && p.root != "":
		p.inquiry = &inquiry{kind: merchant.RecallPay, order: o.ID}
	case isPaid && !l.paid, e.State == merchant.IsPaying:
		l.updateSeen(&e.Reply)
		p.abandon(o, l, merchant.Conflict, doc.Reply{Reason: merchant.PaidElsewhere})
	case l.wrongCheckout && !l.paid:
		// This checkout is unpaid, and yet the merchant may have used the token.
		p.abandon(o, l, merchant.Unknown, doc.Reply{Reason: merchant.WrongOrder})
	case e.State == doc.IsCancelled && l.paid && (l.verb != doc.Cancel || l.refused):
		p.abandon(o, l, merchant.Conflict, doc.Reply{Reason: doc.OrderCancelled})
	case e.State == doc.IsCancelled && !o.dropped && p.root != "":
		p.inquiry = &inquiry{kind: merchant.RecallCancel, order: o.ID}
	case e.State == doc.IsCancelled:
		p.checkoutGone(o, l)
	case !l.paid && e.At < l.inFlightUntil:
		p.after = min(l.inFlightUntil, e.At.Add(skew))
	case e.Reason == merchant.Changed && l.mayBePaid && !l.paid:
		// Only cancelling would rule out the payment, and a checkout that somebody else changed is left alone.
		p.abandon(o, l, merchant.Unknown, e.Reply)
	case e.Reason == merchant.Changed && l.alteredByMerchant(e):
		p.giveUp(o, l, e)
	case e.Reason == merchant.Changed:
		p.abandon(o, l, merchant.Conflict, e.Reply)
	case o.dropped && l.whyNoResend(doc.Cancel, e.At) != "":
		p.giveUp(o, l, e)
	case o.dropped:
		p.justRead = o.ID
	default:
		p.beforePayment(o, l, e)
	}
}

// alteredByMerchant reports whether the change that a read found may be the merchant's own,
// for which the order has already failed. A merchant need not repeat its explanation.
func (l *orderLog) alteredByMerchant(e *doc.Entry) bool {
	return !l.paid && (l.why.Reason == merchant.Rejected && l.verb == doc.Place || l.why.Reason == doc.OutOfStock && e.Item != "")
}

func (p *purchase) beforePayment(o *progress, l *orderLog, e *doc.Entry) {
	l.updateSeen(&e.Reply)
	if !p.checkTerms(o, l, e) {
		return
	}
	switch noResend := l.whyNoResend(doc.Pay, e.At); {
	case p.replacedUnanswered() != "":
		p.failure = failure{order: p.replacedUnanswered(), reason: doc.NoAnswer, forced: true}
	case noResend != "":
		// The checkout is cancelled next, which blocks any payment that is still in flight.
		p.fail(o, l, doc.Reply{Reason: noResend})
	case merchant.IsGuess(e.Reason) && l.mayBePaid:
		// A person might buy it elsewhere, so cancel the checkout to block a payment that may be in flight.
		p.fail(o, l, doc.Reply{Reason: e.Reason, Note: e.Note})
	case merchant.ForPerson(e.Reason):
		o.stage = handedOver
		l.why = doc.Reply{Reason: e.Reason, Note: e.Note}
	default:
		p.justRead = o.ID
		l.instrument = e.Instrument
	}
}

// checkoutGone records that an unpaid checkout no longer exists, or that a paid one was cancelled as asked.
func (p *purchase) checkoutGone(o *progress, l *orderLog) {
	p.release(o)
	if !o.dropped {
		p.fail(o, l, doc.Reply{Reason: doc.OrderCancelled})
	}
}

// foldFailedRead records a read that showed nothing final, and schedules another or gives up.
func (p *purchase) foldFailedRead(o *progress, l *orderLog, e *doc.Entry) {
	most := maxSends
	if l.mayBePaid || l.paid {
		most = maxTries
	}
	l.failedReads++
	switch {
	case e.Answer == doc.No && e.Reason == doc.UnknownOrder && most == maxSends:
		p.checkoutGone(o, l)
	case l.failedReads >= most || e.Wait > longestWait:
		p.giveUp(o, l, e)
	default:
		p.after = e.At.Add(max(e.Wait+1, int64(l.failedReads)))
	}
}

// giveUp stops trying an order that cannot be read, or cannot be cancelled.
func (p *purchase) giveUp(o *progress, l *orderLog, e *doc.Entry) {
	why := doc.Reply{Reason: doc.NoAnswer, Note: e.Note}
	if e.Answer == doc.No {
		why.Link = e.Link
	}
	if l.wrongCheckout || e.Reason == merchant.WrongOrder {
		why.Reason = merchant.WrongOrder
	}
	switch {
	case l.paid && (e.Answer == doc.Done || l.verb != doc.Cancel || l.refused):
		p.abandon(o, l, merchant.Applied, doc.Reply{Reason: doc.NotCancellable})
	case l.paid || l.mayBePaid:
		p.abandon(o, l, merchant.Unknown, why)
	case !o.dropped:
		p.fail(o, l, why)
	default:
		// It was never paid, and an open checkout lapses.
		l.why.Note = cmp.Or(l.why.Note, "its checkout could not be cancelled, and is left to lapse")
		p.release(o)
	}
}
