package executor

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// foldLook takes in the read that comes before each payment and cancellation.
func (l *live) foldLook(o *progress, t *trail, e *doc.Entry) {
	if e.Answer != doc.Done || e.State == merchant.IsPaying && t.exposed {
		l.foldMiss(o, t, e)
		return
	}
	t.misses = 0
	isPaid := e.State == doc.IsPaid || e.State == doc.IsDelivered
	switch {
	case isPaid && !t.paid && t.exposed:
		l.markPaid(o, t, e)
	case (isPaid || e.State == merchant.IsPaying) && !t.paid && !t.recalled && l.root != "":
		l.inquiry = &inquiry{kind: merchant.RecallPay, order: o.ID}
	case isPaid && !t.paid, e.State == merchant.IsPaying:
		t.see(&e.Reply)
		l.abandon(o, t, merchant.Conflict, doc.Reply{Reason: merchant.PaidElsewhere})
	case t.confused && !t.paid:
		// This checkout is unpaid, and yet the merchant may have used the token.
		l.abandon(o, t, merchant.Unknown, doc.Reply{Reason: merchant.WrongOrder})
	case e.State == doc.IsCancelled && t.paid && (t.verb != doc.Cancel || t.refused):
		l.abandon(o, t, merchant.Conflict, doc.Reply{Reason: doc.OrderCancelled})
	case e.State == doc.IsCancelled && !o.dropped && l.root != "":
		l.inquiry = &inquiry{kind: merchant.RecallCancel, order: o.ID}
	case e.State == doc.IsCancelled:
		l.gone(o, t)
	case !t.paid && e.At < t.quiet:
		l.after = min(t.quiet, e.At.Add(skew))
	case e.Reason == merchant.Changed && t.exposed && !t.paid:
		// It may not be cancelled, and only that would rule out the payment.
		l.abandon(o, t, merchant.Unknown, e.Reply)
	case e.Reason == merchant.Changed && t.alteredByMerchant(e):
		l.giveUp(o, t, e)
	case e.Reason == merchant.Changed:
		l.abandon(o, t, merchant.Conflict, e.Reply)
	case o.dropped && t.spent(doc.Cancel, e.At) != "":
		l.giveUp(o, t, e)
	case o.dropped:
		l.looked = o.ID
	default:
		l.beforePayment(o, t, e)
	}
}

// alteredByMerchant reports whether the difference that a look found may be the
// one for which the order failed: a merchant need not explain it twice.
func (t *trail) alteredByMerchant(e *doc.Entry) bool {
	return !t.paid && (t.why.Reason == merchant.Rejected && t.verb == doc.Place || t.why.Reason == doc.OutOfStock && e.Item != "")
}

func (l *live) beforePayment(o *progress, t *trail, e *doc.Entry) {
	t.see(&e.Reply)
	switch spent := t.spent(doc.Pay, e.At); {
	case !l.admit(o, t, e):
	case l.unreached() != "":
		l.failure = failure{order: l.unreached(), reason: doc.NoAnswer, settled: true}
	case spent != "":
		// Cancelling the checkout comes next, and shuts out a payment that is still on its way.
		l.fail(o, t, doc.Reply{Reason: spent})
	case merchant.IsGuess(e.Reason) && t.exposed:
		// A person might buy it elsewhere, so the payment that may be on its way must be shut out.
		l.fail(o, t, doc.Reply{Reason: e.Reason, Note: e.Note})
	case merchant.ForPerson(e.Reason):
		o.stage, t.why = handed, doc.Reply{Reason: e.Reason, Note: e.Note}
	default:
		l.looked, t.instrument = o.ID, e.Instrument
	}
}

// gone takes in that an unpaid checkout is no more, or that a paid one was cancelled as asked.
func (l *live) gone(o *progress, t *trail) {
	if l.release(o); !o.dropped {
		l.fail(o, t, doc.Reply{Reason: doc.OrderCancelled})
	}
}

// foldMiss takes in a look that showed nothing final.
func (l *live) foldMiss(o *progress, t *trail, e *doc.Entry) {
	most := maxSends
	if t.exposed || t.paid {
		most = maxTries
	}
	switch t.misses++; {
	case e.Answer == doc.No && e.Reason == doc.UnknownOrder && most == maxSends:
		l.gone(o, t)
	case t.misses >= most || e.Wait > longestWait:
		l.giveUp(o, t, e)
	default:
		l.after = e.At.Add(max(e.Wait+1, int64(t.misses)))
	}
}

// giveUp ends the pursuit of an order that cannot be read, or cannot be cancelled.
func (l *live) giveUp(o *progress, t *trail, e *doc.Entry) {
	why := doc.Reply{Reason: doc.NoAnswer, Note: e.Note}
	if e.Answer == doc.No {
		why.Link = e.Link
	}
	if t.confused || e.Reason == merchant.WrongOrder {
		why.Reason = merchant.WrongOrder
	}
	switch {
	case t.paid && (e.Answer == doc.Done || t.verb != doc.Cancel || t.refused):
		l.abandon(o, t, merchant.Applied, doc.Reply{Reason: doc.NotCancellable})
	case t.paid || t.exposed:
		l.abandon(o, t, merchant.Unknown, why)
	case !o.dropped:
		l.fail(o, t, why)
	default:
		// It was never paid, and an open checkout lapses.
		t.why.Note = cmp.Or(t.why.Note, "its checkout could not be cancelled, and is left to lapse")
		l.release(o)
	}
}
