package executor

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// maxTries bounds the sends and reads for one step, after which its outcome
// stays unknown and its money stays reserved.
const maxTries = 12

// state is everything that the executor knows. Only fold changes it.
type state struct {
	plan      *doc.Plan
	condition canon.Hash
	pace      int64

	round     calendar.Instant // when the plan began, or last fell back
	orders    []progress       // those taken up so far, in the plan's order
	committed money.Amount     // their amounts, together
	call      call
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
}

type stage int

const (
	wanted stage = iota
	quoted
	placed
	paid
	released // never placed, or cancelled
	stuck    // its outcome is unknown, or it could not be cancelled
	handed   // a person is to finish it; only with real merchants
)

// A call is a step that has been journalled and is not settled.
type call struct {
	verb  doc.Kind // absent when there is none
	order doc.OrderID
	limit money.Amount
	next  doc.Kind // doc.Answered, doc.Read, or verb to send it again
	after calendar.Instant
	tries int
}

type failure struct {
	order  doc.OrderID // absent when there is none
	reason doc.Reason
	item   string
}

func (s *state) fold(e *doc.Entry) {
	switch e.Kind {
	case doc.Begin:
		s.round = e.At
		s.takeUp(s.plan.Start)
	case doc.Quote:
		s.settle(doc.Quote, e)
	case doc.Place, doc.Pay, doc.Cancel:
		s.call = call{verb: e.Kind, order: e.Order, limit: e.Limit, next: doc.Answered, tries: s.call.tries + 1}
	case doc.Answered:
		s.foldAnswer(e)
	case doc.Read:
		s.foldRead(e)
	case doc.FellBack:
		f := &s.plan.Fallbacks[e.Fallback-1]
		for _, id := range f.Drop {
			s.drop(s.find(id))
		}
		s.takeUp(f.Add)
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

func (s *state) foldAnswer(e *doc.Entry) {
	switch e.Answer {
	case doc.Slow:
		s.retry(s.call.verb, e.At.Add(e.Wait))
	case doc.Unknown:
		s.retry(doc.Read, e.At)
	default:
		s.settle(s.call.verb, e)
	}
}

// foldRead settles a call whose answer was lost, by what became of its order.
func (s *state) foldRead(e *doc.Entry) {
	verb := s.call.verb
	s.call.tries++
	switch {
	case e.Answer == doc.No && e.Reason == doc.UnknownOrder && verb == doc.Place:
		s.retry(verb, e.At)
	case e.Answer != doc.Done:
		s.retry(doc.Read, e.At.Add(max(e.Wait, int64(s.call.tries))))
	case e.State == doc.IsCancelled && verb != doc.Cancel:
		s.release(s.find(e.Order))
		s.call, s.failure = call{}, failure{order: e.Order, reason: doc.OrderCancelled}
	case verb == doc.Pay && e.State == doc.IsPlaced, verb == doc.Cancel && e.State != doc.IsCancelled:
		s.retry(verb, e.At)
	default:
		s.settle(verb, e)
	}
}

func (s *state) retry(next doc.Kind, after calendar.Instant) {
	if s.call.tries < maxTries {
		s.call.next, s.call.after = next, after
		return
	}
	s.find(s.call.order).stage = stuck
	if !s.stopped {
		s.failure = failure{order: s.call.order, reason: doc.NoAnswer}
	}
	s.call = call{}
}

// settle takes in the final reply to a step.
func (s *state) settle(verb doc.Kind, e *doc.Entry) {
	o := s.find(e.Order)
	s.call = call{}
	switch {
	case verb == doc.Cancel && e.Answer == doc.Done:
		s.release(o)
	case verb == doc.Cancel:
		o.stage = stuck
	case e.Answer == doc.HandedOver:
		o.stage, s.failure = stuck, failure{order: o.ID, reason: doc.NeedsPerson}
	case e.Answer != doc.Done:
		s.failure = failure{o.ID, cmp.Or(e.Reason, doc.NoAnswer), e.Item}
	case verb == doc.Quote && e.Amount > s.limit(o):
		s.failure = failure{order: o.ID, reason: cmp.Or(e.Reason, doc.AboveLimit)} // A quote says when it is without its code.
	default:
		o.stage++
		s.committed += e.Amount - o.amount
		o.amount = e.Amount
		if verb != doc.Pay && o.ArriveBy != 0 && e.Arrives > o.ArriveBy {
			s.failure = failure{order: o.ID, reason: doc.TooLate}
		}
	}
}

func (s *state) takeUp(ids []doc.OrderID) {
	for _, id := range ids {
		o := s.plan.Order(id)
		s.orders = append(s.orders, progress{Order: o, position: s.plan.Index(id), amount: o.Quoted})
		s.committed += o.Quoted
	}
	slices.SortFunc(s.orders, func(a, b progress) int { return cmp.Compare(a.position, b.position) })
}

func (s *state) drop(o *progress) {
	o.dropped = true
	if o.stage < placed {
		s.release(o)
	}
}

func (s *state) release(o *progress) {
	s.committed -= o.amount
	o.stage, o.amount = released, 0
}

// find returns an order that has been taken up, or nil.
func (s *state) find(id doc.OrderID) *progress {
	i, ok := slices.BinarySearchFunc(s.orders, s.plan.Index(id), func(o progress, position int) int { return cmp.Compare(o.position, position) })
	if !ok {
		return nil
	}
	return &s.orders[i]
}

// limit returns the most that o may cost, given what the other orders hold.
func (s *state) limit(o *progress) money.Amount {
	return max(0, min(o.Cap, s.plan.Cap-(s.committed-o.amount)))
}
