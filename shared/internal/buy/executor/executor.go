// Package executor carries out a plan: it gets quotes, places the orders and pays them.
// On a failure it takes the plan's fallback or stops. It never makes a new plan.
//
// Every call that changes something is journalled, with its idempotency key, before it is sent (send.go).
// The executor's state is rebuilt from its own entries, so it can be killed at any point and run again
// on the journal so far, and nothing is paid twice.
//
// [Executor.Run] rehearses in a simulated world, and [Executor.Apply] buys from real merchants. They share
// the loop, the keys, the caps, the deadline and the choice of a fallback. They must differ in this:
//
//   - A real merchant quotes only by opening a checkout, so Apply quotes and places in one
//     call. It does not wait between the stages, as a rehearsal does to let prices move.
//   - A simulated merchant obeys the limit that comes with a payment. A real one takes no limit, and
//     others can reach its checkouts, so Apply reads each checkout before it pays or cancels.
//     That read also shows what became of a call whose reply was lost.
//   - A world answers at once, has one buyer and never forgets a key. Apply puts a timeout on
//     each call, waits for another worker's payment, and resends less often and for less long.
//   - Only a real order can be handed to a person, end in conflict, or have been paid
//     by a purchase whose journal is lost. Only a real purchase ends with receipts.
//   - The verifier recomputes every line of a rehearsal, so Run cannot take on
//     any of Apply's steps without a new version of [doc.Rules].
package executor

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// A Clock tells the time and waits.
type Clock interface {
	Now() calendar.Instant
	SleepUntil(ctx context.Context, until calendar.Instant) error
}

// A Journal keeps the buyer's entries.
type Journal interface {
	// Append returns once e is stored. It does not retain e.
	Append(ctx context.Context, e *doc.Entry) error
	// First returns the hash of the journal's first line.
	First() canon.Hash
}

// An Executor carries out plans with one merchant, clock and journal.
type Executor struct {
	Merchant merchant.Merchant
	Clock    Clock
	Journal  Journal
	// Pace is the seconds between quoting and placing, and between placing and paying.
	Pace int64
}

// Run rehearses a plan in a world, resuming after the entries in history. After an error it can be run again.
func (x Executor) Run(ctx context.Context, plan *doc.Plan, condition canon.Hash, history []doc.Entry) error {
	r := &rehearsal{state: state{plan: plan, pace: x.Pace}, condition: condition}
	replay(r, history)
	return x.loop(ctx, r, &r.state)
}

// Apply buys a plan from real merchants, resuming a journal that has at least its first line.
// It ends by journalling a receipt for every order that it started.
//
// Any number of workers may apply one journal, provided that only one of them can
// append each line. After an error the journal must be read again.
func (x Executor) Apply(ctx context.Context, plan *doc.Plan, history []doc.Entry) error {
	if len(history) == 0 || history[0].Kind != doc.Begin || history[0].Plan != plan.Hash {
		return errors.New("the journal does not begin with this plan")
	}
	p := &purchase{state: state{plan: plan, sendTime: SendTime}, logs: map[doc.OrderID]*orderLog{}}
	replay(p, history)
	p.justRead = "" // A read by an earlier worker may be out of date, so read again before paying.
	return x.loop(ctx, p, &p.state)
}

// A mode is what differs between a rehearsal and a real purchase.
type mode interface {
	// fold updates the state with an entry that has been journalled.
	fold(e *doc.Entry)
	// next returns the step that is due, with the earliest time for it in At.
	next(now calendar.Instant) doc.Entry
	// keySubject returns the part of a step's idempotency key that tells it from other steps with the same verb.
	keySubject(e *doc.Entry) string
	// addPaymentHistory adds to a call what its merchant must know of earlier payments.
	addPaymentHistory(call merchant.Call) merchant.Call
}

func replay(m mode, history []doc.Entry) {
	for i := range history {
		if history[i].By == doc.Buyer {
			m.fold(&history[i])
		}
	}
}

func (x Executor) loop(ctx context.Context, m mode, s *state) error {
	var e doc.Entry
	for !s.finished {
		now := x.Clock.Now()
		e = m.next(now)
		if err := x.Clock.SleepUntil(ctx, e.At); err != nil {
			return err
		}
		if e.At > now {
			e = m.next(x.Clock.Now()) // A key may have grown too old during the wait.
		}
		if err := x.execute(ctx, m, s, &e); err != nil {
			return err
		}
	}
	return nil
}
