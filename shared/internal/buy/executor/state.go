package executor

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// maxTries limits the sends and reads for one step. After that its outcome stays unknown and its money stays reserved.
const maxTries = 12

// state is the progress of a plan, in either mode. Only folding an entry changes it.
type state struct {
	plan     *doc.Plan
	pace     int64 // seconds between the stages
	sendTime int64 // seconds within which a call is sent, or 0 for no limit

	root      canon.Hash       // the root of the idempotency keys, if the first line gives one
	round     calendar.Instant // when the plan began, or last fell back
	orders    []progress       // those started so far, in the plan's order
	committed money.Amount     // the sum of their amounts
	failure   failure
	stopped   bool
	finished  bool
}

type progress struct {
	*doc.Order
	position int
	stage    stage
	amount   money.Amount // as planned, quoted, reserved or paid, whichever is latest
	dropped  bool
	// paidEarlier means that an earlier purchase from the same brief paid it. That purchase
	// may have bought everything, so the order is not cancelled if this purchase fails.
	paidEarlier bool
}

type stage int

const (
	wanted stage = iota
	quoted
	placed
	paid
	released   // never placed, or cancelled
	stuck      // its outcome is unknown, or it could not be cancelled
	handedOver // a person is to finish it; only with real merchants
)

type failure struct {
	order  doc.OrderID // empty if nothing has failed
	reason doc.Reason
	item   string
	// forced means that the next step repeats an earlier purchase's: the fallback with this number, or a stop if it is 0.
	forced   bool
	fallback int
}

func (s *state) fold(e *doc.Entry) {
	switch e.Kind {
	case doc.Begin:
		s.round = e.At
		s.root = canon.Hash(e.Key)
		s.start(s.plan.Start)
	case doc.FellBack:
		f := &s.plan.Fallbacks[e.Fallback-1]
		for _, id := range f.Drop {
			s.drop(s.find(id))
		}
		s.start(f.Add)
		s.round, s.failure = e.At, failure{}
	case doc.Stop:
		for i := range s.orders {
			s.drop(&s.orders[i])
		}
		s.stopped, s.failure = true, failure{}
	case doc.Finish:
		s.finished = true
	default:
	}
}

func (s *state) start(ids []doc.OrderID) {
	for _, id := range ids {
		o := s.plan.Order(id)
		s.orders = append(s.orders, progress{Order: o, position: s.plan.Index(id), amount: o.Quoted})
		s.committed += o.Quoted
	}
	slices.SortFunc(s.orders, func(a, b progress) int { return cmp.Compare(a.position, b.position) })
}

// reserve replaces the amount that o counts against the plan's cap.
func (s *state) reserve(o *progress, amount money.Amount) {
	s.committed += amount - o.amount
	o.amount = amount
}

func (s *state) drop(o *progress) {
	o.dropped = true
	if o.stage < placed {
		s.release(o)
	}
}

func (s *state) release(o *progress) {
	s.committed -= o.amount
	o.stage = released
	o.amount = 0
}

// find returns an order that has been started, or nil.
func (s *state) find(id doc.OrderID) *progress {
	i, ok := slices.BinarySearchFunc(s.orders, s.plan.Index(id), func(o progress, position int) int { return cmp.Compare(o.position, position) })
	if !ok {
		return nil
	}
	return &s.orders[i]
}

// maxTotal returns the most that o may cost: its own cap, or what the other orders leave of the plan's.
func (s *state) maxTotal(o *progress) money.Amount {
	return max(0, min(o.Cap, s.plan.Cap-(s.committed-o.amount)))
}

func (s *state) exceeds(o *progress, amount money.Amount) bool { return amount > s.maxTotal(o) }

func (o *progress) lateAt(arrives calendar.Instant) bool {
	return o.ArriveBy != 0 && arrives > o.ArriveBy
}

// planned returns the plan's next step when no call is pending, with the earliest time for it in At.
func (s *state) planned() doc.Entry {
	if s.failure.order != "" {
		e := doc.Entry{Kind: doc.Stop, Order: s.failure.order, Reply: doc.Reply{Reason: s.failure.reason, Item: s.failure.item}}
		e.Fallback = s.fallback()
		if e.Fallback != 0 {
			e.Kind = doc.FellBack
		}
		return e
	}
	// Dropped orders are cancelled first. Then every order is quoted before
	// any is placed, and placed before any is paid.
	var behind *progress
	for i := range s.orders {
		switch o := &s.orders[i]; {
		case o.dropped && (o.stage == placed || o.stage == paid && o.Cancellable && !o.paidEarlier):
			return request(doc.Cancel, o)
		case !o.dropped && o.stage < paid && (behind == nil || o.stage < behind.stage):
			behind = o
		}
	}
	if behind == nil {
		return doc.Entry{Kind: doc.Finish}
	}
	verb := doc.Quote
	switch behind.stage {
	case quoted:
		verb = doc.Place
	case placed:
		verb = doc.Pay
	default:
	}
	e := request(verb, behind)
	e.At = s.round.Add(int64(behind.stage) * s.pace)
	if e.Kind != doc.Quote {
		e.Limit = s.maxTotal(behind)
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

// fallback returns the number, from 1, of the first fallback that can be taken for the failure, or 0.
func (s *state) fallback() int {
	if s.failure.forced {
		return s.failure.fallback
	}
	for i := range s.plan.Fallbacks {
		f := &s.plan.Fallbacks[i]
		if s.failure.triggers(f) && s.canTake(f) {
			return i + 1
		}
	}
	return 0
}

func (why failure) triggers(f *doc.Fallback) bool {
	return f.Order == why.order && (f.Reason == "" || f.Reason == why.reason) &&
		(f.Item == "" || f.Item == why.item) && (len(f.Items) == 0 || slices.Contains(f.Items, why.item))
}

// canTake reports whether f drops only unpaid orders, adds only unused ones, and fits the plan's cap.
// A fallback that adds nothing may drop an order that might be paid, since nothing can then be bought twice.
func (s *state) canTake(f *doc.Fallback) bool {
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
