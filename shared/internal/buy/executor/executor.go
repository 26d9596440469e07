// Package executor walks a plan: it takes quotes, places the orders, pays them,
// and on a failure takes the plan's fallback or stops. It never plans afresh.
//
// Whatever changes something is journalled with its key before it is sent, and
// the executor's state is a fold of its own entries. It can therefore be cut off
// anywhere and run again on the journal so far, and nothing is paid twice.
//
// [Executor.Run] rehearses in a world, and [Executor.Apply] buys from real merchants.
// Both are one loop, which makes the keys, sends and records. Both take the next step,
// the caps, the deadline and the choice of a fallback from one state. They must differ in this:
//
//   - A real merchant quotes only by opening a checkout, so Apply quotes and places in one
//     call. It does not wait between the stages, as a rehearsal does to let prices move.
//   - A world's merchant obeys the limit that comes with a payment. A real one takes no limit,
//     and others can reach its checkouts, so Apply reads each one before it pays or cancels.
//     That read also settles a lost answer, for which Run needs a read of its own.
//   - A world answers at once, has one buyer and never forgets a key. Apply bounds the time
//     of each call, waits for a rival worker's payment, and resends less often and less long.
//   - Only a real order can be handed to a person, end in conflict, or have been paid
//     by a purchase whose journal is lost. Only a real purchase ends with receipts.
//   - The verifier works out every line of a cell again, so Run cannot take on
//     any of Apply's steps without new rules for worlds.
package executor

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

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

// Run carries a plan to its end in a world, going on from the entries journalled so far.
// After an error it can be run again.
func (x Executor) Run(ctx context.Context, plan *doc.Plan, condition canon.Hash, history []doc.Entry) error {
	r := &rehearsal{state: state{plan: plan, pace: x.Pace}, condition: condition}
	replay(r, history)
	return x.follow(ctx, r, &r.state)
}

// Apply carries a plan to its end with real merchants, going on from a journal
// that has begun. It ends by journalling a receipt for every order that it took up.
//
// Any number of workers may apply one journal, provided that Append fails for
// all but one of those who would write the same line. After an error the journal
// must be read again.
func (x Executor) Apply(ctx context.Context, plan *doc.Plan, history []doc.Entry) error {
	if len(history) == 0 || history[0].Kind != doc.Begin || history[0].Plan != plan.Hash {
		return errors.New("the journal does not begin with this plan")
	}
	l := &live{state: state{plan: plan, sendTime: SendTime}, trails: map[doc.OrderID]*trail{}}
	replay(l, history)
	l.looked = "" // However recent it seems, it was somebody else's look.
	return x.follow(ctx, l, &l.state)
}

// A walk is what differs between a rehearsal and a real purchase.
type walk interface {
	// fold takes in an entry that has been journalled.
	fold(e *doc.Entry)
	// next returns the step that is due, with the earliest time for it in At.
	next(now calendar.Instant) doc.Entry
	// keyed returns what the key of a step tells apart, besides its purchase and its verb.
	keyed(e *doc.Entry) string
	// complete adds to a call what its merchant must know of the earlier ones.
	complete(call merchant.Call) merchant.Call
}

func replay(w walk, history []doc.Entry) {
	for i := range history {
		if history[i].By == doc.Buyer {
			w.fold(&history[i])
		}
	}
}

// follow takes the steps of w, whose state is s, until it has finished.
func (x Executor) follow(ctx context.Context, w walk, s *state) error {
	var e doc.Entry
	for !s.finished {
		now := x.Clock.Now()
		e = w.next(now)
		if err := x.Clock.SleepUntil(ctx, e.At); err != nil {
			return err
		}
		if e.At > now {
			e = w.next(x.Clock.Now()) // A key may have grown too old during the wait.
		}
		if err := x.step(ctx, w, s, &e); err != nil {
			return err
		}
	}
	return nil
}

// step journals e, and makes the call that it stands for. A call that changes something
// is journalled before it is sent, and any other once, with its reply.
func (x Executor) step(ctx context.Context, w walk, s *state, e *doc.Entry) (err error) {
	call := merchant.Call{Verb: e.Kind, Order: e.Order, Supplier: e.Supplier, Lines: e.Lines, Choice: e.Choice, Limit: e.Limit, Ref: e.Ref, Summed: s.root == ""}
	call = w.complete(call)
	if verb, ok := keyVerb(e.Kind); ok {
		root := s.root
		if root == "" {
			root = x.Journal.First()
		}
		e.Key = key(root, w.keyed(e), verb)
		call.Key = e.Key
	}
	switch e.Kind {
	case doc.Quote, doc.Read, merchant.RecallPay, merchant.RecallCancel:
		e.Reply, err = x.send(ctx, call, x.Clock.Now(), s.sendTime)
	case doc.Place, doc.Pay, doc.Cancel:
		if err := x.record(ctx, w, e); err != nil {
			return err
		}
		written := e.At
		*e = doc.Entry{Kind: doc.Answered, Order: call.Order}
		e.Reply, err = x.send(ctx, call, written, s.sendTime)
	default:
	}
	if err != nil {
		return err
	}
	return x.record(ctx, w, e)
}

// send makes a call within some seconds of from, or not at all. With 0 seconds there is no limit.
func (x Executor) send(ctx context.Context, call merchant.Call, from calendar.Instant, seconds int64) (doc.Reply, error) {
	if seconds == 0 {
		return x.Merchant.Call(ctx, call)
	}
	left := from.Add(seconds) - x.Clock.Now()
	if left <= 0 {
		return doc.Reply{Answer: doc.Unknown}, nil
	}
	limited, cancel := context.WithTimeout(ctx, time.Duration(left)*time.Second)
	defer cancel()
	reply, err := x.Merchant.Call(limited, call)
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		return doc.Reply{Answer: doc.Unknown, Note: "it did not answer in time"}, nil
	}
	return reply, err
}

func (x Executor) record(ctx context.Context, w walk, e *doc.Entry) error {
	e.At, e.By = x.Clock.Now(), doc.Buyer
	if err := x.Journal.Append(ctx, e); err != nil {
		return err
	}
	w.fold(e)
	return nil
}

// keyVerb returns the verb whose key goes with a kind of step, if one does.
func keyVerb(step doc.Kind) (doc.Kind, bool) {
	switch step {
	case doc.Place:
		return doc.Place, true
	case doc.Pay, merchant.RecallPay:
		return doc.Pay, true
	case doc.Cancel, merchant.RecallCancel:
		return doc.Cancel, true
	default:
		return "", false
	}
}

// key returns a step's idempotency key: the first 32 hex digits of the SHA-256 of its
// three arguments, parted by newlines. The root is the key on the journal's first line,
// which is the brief's hash. If that line has no key, the root is the line's own hash.
func key(root canon.Hash, subject string, verb doc.Kind) string {
	sum := sha256.Sum256([]byte(string(root) + "\n" + subject + "\n" + string(verb)))
	return hex.EncodeToString(sum[:16])
}
