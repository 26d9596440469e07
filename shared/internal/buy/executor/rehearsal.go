package executor

import (
	"cmp"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A rehearsal is the mode that runs in a simulated world.
type rehearsal struct {
	state
	condition canon.Hash
	call      call
}

// A call is a step that has been journalled, and whose outcome is not known yet.
type call struct {
	verb  doc.Kind // empty if no call is pending
	order doc.OrderID
	limit money.Amount
	next  doc.Kind // doc.Answered, doc.Read, or verb to send it again
	after calendar.Instant
	tries int
}

func (r *rehearsal) keySubject(e *doc.Entry) string { return string(e.Order) }

func (r *rehearsal) next(calendar.Instant) doc.Entry {
	switch {
	case r.round == 0:
		return doc.Entry{Kind: doc.Begin, Format: doc.JournalFormat, Snapshot: r.plan.Snapshot, Plan: r.plan.Hash, Condition: r.condition}
	case r.call.verb != "":
		return r.nextForPending()
	}
	return r.planned()
}

func (r *rehearsal) nextForPending() doc.Entry {
	if r.call.next == doc.Answered {
		// The executor was cut off while sending, so the call may have arrived.
		return doc.Entry{Kind: doc.Answered, Order: r.call.order, Reply: doc.Reply{Answer: doc.Unknown}}
	}
	e := request(r.call.next, r.find(r.call.order))
	e.At = r.call.after
	if e.Kind != doc.Read {
		e.Limit = r.call.limit
	}
	return e
}

func (r *rehearsal) fold(e *doc.Entry) {
	switch e.Kind {
	case doc.Quote:
		r.resolve(doc.Quote, e)
	case doc.Place, doc.Pay, doc.Cancel:
		r.call = call{verb: e.Kind, order: e.Order, limit: e.Limit, next: doc.Answered, tries: r.call.tries + 1}
	case doc.Answered:
		r.foldAnswer(e)
	case doc.Read:
		r.foldRead(e)
	default:
		r.state.fold(e)
	}
}

func (r *rehearsal) foldAnswer(e *doc.Entry) {
	switch e.Answer {
	case doc.Slow:
		r.retry(r.call.verb, e.At.Add(e.Wait))
	case doc.Unknown:
		r.retry(doc.Read, e.At)
	default:
		r.resolve(r.call.verb, e)
	}
}

// foldRead works out from an order's state what became of a call whose reply was lost.
func (r *rehearsal) foldRead(e *doc.Entry) {
	verb := r.call.verb
	r.call.tries++
	switch {
	case e.Answer == doc.No && e.Reason == doc.UnknownOrder && verb == doc.Place:
		r.retry(verb, e.At)
	case e.Answer != doc.Done:
		r.retry(doc.Read, e.At.Add(max(e.Wait, int64(r.call.tries))))
	case e.State == doc.IsCancelled && verb != doc.Cancel:
		r.release(r.find(e.Order))
		r.call = call{}
		r.failure = failure{order: e.Order, reason: doc.OrderCancelled}
	case verb == doc.Pay && e.State == doc.IsPlaced, verb == doc.Cancel && e.State != doc.IsCancelled:
		r.retry(verb, e.At)
	default:
		r.resolve(verb, e)
	}
}

func (r *rehearsal) retry(next doc.Kind, after calendar.Instant) {
	if r.call.tries < maxTries {
		r.call.next, r.call.after = next, after
		return
	}
	r.find(r.call.order).stage = stuck
	if !r.stopped {
		r.failure = failure{order: r.call.order, reason: doc.NoAnswer}
	}
	r.call = call{}
}

// resolve records the final reply to a step.
func (r *rehearsal) resolve(verb doc.Kind, e *doc.Entry) {
	o := r.find(e.Order)
	r.call = call{}
	switch {
	case verb == doc.Cancel && e.Answer == doc.Done:
		r.release(o)
	case verb == doc.Cancel:
		o.stage = stuck
	case e.Answer == doc.HandedOver:
		o.stage = stuck
		r.failure = failure{order: o.ID, reason: doc.NeedsPerson}
	case e.Answer != doc.Done:
		r.failure = failure{order: o.ID, reason: cmp.Or(e.Reason, doc.NoAnswer), item: e.Item}
	case verb == doc.Quote && r.exceeds(o, e.Amount):
		r.failure = failure{order: o.ID, reason: cmp.Or(e.Reason, doc.AboveLimit)} // The quote has a reason if its discount code was refused.
	default:
		o.stage++
		r.reserve(o, e.Amount)
		if verb != doc.Pay && o.lateAt(e.Arrives) {
			r.failure = failure{order: o.ID, reason: doc.TooLate}
		}
	}
}

// addPaymentHistory adds nothing, since a world takes no payment tokens.
func (*rehearsal) addPaymentHistory(call merchant.Call) merchant.Call { return call }
