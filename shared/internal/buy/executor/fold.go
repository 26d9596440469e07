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

// state is what every walk knows of a plan. Only folding an entry changes it.
type state struct {
	plan     *doc.Plan
	pace     int64 // seconds between the stages
	sendTime int64 // seconds within which a call is sent, or 0 for no limit

	root      canon.Hash       // of the keys, if the first line gives one
	round     calendar.Instant // when the plan began, or last fell back
	orders    []progress       // those taken up so far, in the plan's order
	committed money.Amount     // their amounts, together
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
	// inherited means that an earlier purchase from the same brief paid it. That
	// purchase may have bought everything, so no failure of this one cancels the order.
	inherited bool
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

type failure struct {
	order  doc.OrderID // absent when there is none
	reason doc.Reason
	item   string
	// settled means that what an earlier purchase did decides what follows: the fallback with this number, or with 0 a stop.
	settled  bool
	fallback int
}

func (s *state) fold(e *doc.Entry) {
	switch e.Kind {
	case doc.Begin:
		s.round, s.root = e.At, canon.Hash(e.Key)
		s.takeUp(s.plan.Start)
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

func (s *state) takeUp(ids []doc.OrderID) {
	for _, id := range ids {
		o := s.plan.Order(id)
		s.orders = append(s.orders, progress{Order: o, position: s.plan.Index(id), amount: o.Quoted})
		s.committed += o.Quoted
	}
	slices.SortFunc(s.orders, func(a, b progress) int { return cmp.Compare(a.position, b.position) })
}

// hold counts a new amount for o against the plan's cap.
func (s *state) hold(o *progress, amount money.Amount) {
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

// exceeds reports whether an amount is more than o may cost.
func (s *state) exceeds(o *progress, amount money.Amount) bool { return amount > s.limit(o) }

// lateAt reports whether o would be too late if it arrived at some time.
func (o *progress) lateAt(arrives calendar.Instant) bool {
	return o.ArriveBy != 0 && arrives > o.ArriveBy
}
