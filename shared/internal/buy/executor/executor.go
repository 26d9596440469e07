// Package executor walks a plan: it takes quotes, places the orders, pays them,
// and on a failure takes the plan's fallback or stops. It never plans afresh.
//
// Whatever changes something is journalled with its key before it is sent, and
// the executor's state is a fold of its own entries. It can therefore be cut off
// anywhere and run again on the journal so far, and nothing is paid twice.
//
// [Executor.Run] and [Executor.Apply] take the same steps in the same order, and
// the same fallbacks. Apply adds the care that real merchants call for.
package executor

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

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
	// Append returns once e is kept. It does not retain e.
	Append(ctx context.Context, e *doc.Entry) error
	// First returns the hash of the journal's first line.
	First() canon.Hash
}

// An Executor is a careful buyer.
type Executor struct {
	Merchant merchant.Merchant
	Clock    Clock
	Journal  Journal
	// Pace is the seconds between quoting and placing, and between placing and paying.
	Pace int64
}

// Run carries a plan to its end, going on from the entries journalled so far.
// After an error it can be run again.
func (x Executor) Run(ctx context.Context, plan *doc.Plan, condition canon.Hash, history []doc.Entry) error {
	s := state{plan: plan, condition: condition, pace: x.Pace}
	for i := range history {
		if history[i].By == doc.Buyer {
			s.fold(&history[i])
		}
	}
	var e doc.Entry
	for !s.finished {
		e = s.next()
		if err := x.step(ctx, &s, &e); err != nil {
			return err
		}
	}
	return nil
}

// step takes the step e, no earlier than e.At.
func (x Executor) step(ctx context.Context, s *state, e *doc.Entry) error {
	if err := x.Clock.SleepUntil(ctx, e.At); err != nil {
		return err
	}
	call := merchant.Call{Verb: e.Kind, Order: e.Order, Supplier: e.Supplier, Lines: e.Lines, Choice: e.Choice, Limit: e.Limit}
	var err error
	switch e.Kind {
	case doc.Quote, doc.Read:
		if e.Reply, err = x.Merchant.Call(ctx, call); err != nil {
			return err
		}
	case doc.Place, doc.Pay, doc.Cancel:
		e.Key = key(x.Journal.First(), e.Order, e.Kind)
		call.Key = e.Key
		if err := x.record(ctx, s, e); err != nil {
			return err
		}
		*e = doc.Entry{Kind: doc.Answered, Order: call.Order}
		if e.Reply, err = x.Merchant.Call(ctx, call); err != nil {
			return err
		}
	default:
	}
	return x.record(ctx, s, e)
}

func (x Executor) record(ctx context.Context, s interface{ fold(*doc.Entry) }, e *doc.Entry) error {
	e.At, e.By = x.Clock.Now(), doc.Buyer
	if err := x.Journal.Append(ctx, e); err != nil {
		return err
	}
	s.fold(e)
	return nil
}

// key returns a step's idempotency key: the first 32 hex digits of the SHA-256
// of the journal's first line's hash, the order and the verb, parted by newlines.
func key(first canon.Hash, order doc.OrderID, verb doc.Kind) string {
	sum := sha256.Sum256([]byte(string(first) + "\n" + string(order) + "\n" + string(verb)))
	return hex.EncodeToString(sum[:16])
}
