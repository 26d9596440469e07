package executor

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// planned returns the step that the plan calls for while no call is open, with the earliest time for it in At.
func (s *state) planned() doc.Entry {
	if s.failure.order != "" {
		e := doc.Entry{Kind: doc.Stop, Order: s.failure.order, Reply: doc.Reply{Reason: s.failure.reason, Item: s.failure.item}}
		if e.Fallback = s.fallback(); e.Fallback != 0 {
			e.Kind = doc.FellBack
		}
		return e
	}
	// Dropped orders are cancelled first. Then every order is quoted before
	// any is placed, and placed before any is paid.
	var behind *progress
	for i := range s.orders {
		switch o := &s.orders[i]; {
		case o.dropped && (o.stage == placed || o.stage == paid && o.Cancellable && !o.inherited):
			return request(doc.Cancel, o)
		case !o.dropped && o.stage < paid && (behind == nil || o.stage < behind.stage):
			behind = o
		}
	}
	if behind == nil {
		return doc.Entry{Kind: doc.Finish}
	}
	e := request([...]doc.Kind{wanted: doc.Quote, quoted: doc.Place, placed: doc.Pay}[behind.stage], behind)
	e.At = s.round.Add(int64(behind.stage) * s.pace)
	if e.Kind != doc.Quote {
		e.Limit = s.limit(behind)
	}
	return e
}

func request(verb doc.Kind, o *progress) doc.Entry {
	e := doc.Entry{Kind: verb, Order: o.ID, Supplier: o.Supplier}
	if verb == doc.Quote || verb == doc.Place {
		e.Lines, e.Choice = o.Lines, o.Choice
	}
	return e
}

// fallback returns the number of the first fallback that answers the failure, or 0.
func (s *state) fallback() int {
	if s.failure.settled {
		return s.failure.fallback
	}
	for i := range s.plan.Fallbacks {
		f := &s.plan.Fallbacks[i]
		if s.failure.answeredBy(f) && s.open(f) {
			return i + 1
		}
	}
	return 0
}

// answeredBy reports whether the failure is one that a fallback waits for.
func (why failure) answeredBy(f *doc.Fallback) bool {
	return f.Order == why.order && (f.Reason == "" || f.Reason == why.reason) &&
		(f.Item == "" || f.Item == why.item) && (len(f.Items) == 0 || slices.Contains(f.Items, why.item))
}

// open reports whether f drops only unpaid orders, adds only unused ones, and fits the cap.
// One that adds nothing may drop an order that is in doubt, since nothing can then be bought twice.
func (s *state) open(f *doc.Fallback) bool {
	after := s.committed
	for _, id := range f.Drop {
		o := s.find(id)
		if o == nil || o.dropped || o.stage == paid || o.stage == stuck && len(f.Add) > 0 {
			return false
		}
		after -= o.amount
	}
	for _, id := range f.Add {
		if s.find(id) != nil {
			return false
		}
		after += s.plan.Order(id).Quoted
	}
	return after <= s.plan.Cap
}
