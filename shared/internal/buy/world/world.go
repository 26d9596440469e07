// Package world simulates the merchants, the clock and the journal in which a plan is rehearsed. The journal's bytes
// depend only on the snapshot, the condition and what the buyer does. docs/worlds.md gives the rules.
package world

import (
	"context"
	"math"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A World serves one buyer at a time. Call Reset before anything else.
type World struct {
	snapshot  *doc.Snapshot
	condition *doc.Condition
	now       calendar.Instant
	journal   journal.Writer
	scratch   doc.Entry // spares an allocation for each line

	orders   []*order // as they were placed
	byID     map[doc.OrderID]*order
	answered map[string]answered // by idempotency key
	struck   map[strike]bool
	lasting  []lasting
	sold     map[*doc.Offer]int64
}

type order struct {
	id       doc.OrderID
	supplier *doc.Supplier
	lines    []doc.Line
	choice   doc.Choice
	state    doc.State
	total    money.Amount     // as placed, then as paid
	taken    money.Amount     // over all payments
	promised calendar.Instant // at payment
	due      calendar.Instant // promised, plus any delays
}

type answered struct {
	call  merchant.Call
	reply doc.Reply
}

// Reset makes w a new world at the request's order time, reusing its memory.
func (w *World) Reset(s *doc.Snapshot, c *doc.Condition) {
	w.snapshot, w.condition, w.now = s, c, s.Request.OrderAt
	w.journal.Reset()
	w.orders, w.lasting = w.orders[:0], w.lasting[:0]
	w.byID, w.answered, w.struck, w.sold = emptied(w.byID), emptied(w.answered), emptied(w.struck), emptied(w.sold)
}

func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil {
		return map[K]V{}
	}
	clear(m)
	return m
}

// Now returns the virtual time.
func (w *World) Now() calendar.Instant { return w.now }

// SleepUntil moves the clock on, through every delivery that is due before then.
func (w *World) SleepUntil(_ context.Context, until calendar.Instant) error {
	if until > w.now {
		w.deliverBefore(until)
		w.now = until
	}
	return nil
}

// Append journals one of the buyer's entries.
func (w *World) Append(_ context.Context, e *doc.Entry) error {
	w.journal.Append(e)
	return nil
}

// First returns the hash of the journal's first line.
func (w *World) First() canon.Hash { return w.journal.First() }

// Close runs the world on to its last delivery, and returns the journal,
// which is valid until the next Reset.
func (w *World) Close() []byte {
	w.deliverBefore(math.MaxInt64)
	return w.journal.Bytes()
}

func (w *World) write(by doc.Author, kind doc.Kind, e doc.Entry) {
	w.scratch = e
	w.scratch.At, w.scratch.By, w.scratch.Kind = w.now, by, kind
	w.journal.Append(&w.scratch)
}

// deliverBefore delivers paid orders as they fall due; a tie goes to the one
// placed first. A late delivery strikes when the order should have arrived.
func (w *World) deliverBefore(until calendar.Instant) {
	for {
		var next *order
		for _, o := range w.orders {
			if o.state == doc.IsPaid && o.due < until && (next == nil || o.due < next.due) {
				next = o
			}
		}
		if next == nil {
			return
		}
		w.now = next.due
		if d := w.strikeOnce(doc.LateDelivery, next); d != nil {
			next.due = next.due.Add(d.Delay)
			continue
		}
		next.state = doc.IsDelivered
		w.write(doc.Merchant, doc.Delivered, doc.Entry{Order: next.id})
	}
}

// Rehearse executes a plan in a fresh world and returns the cell's journal,
// which is valid until w is used again.
func (w *World) Rehearse(ctx context.Context, s *doc.Snapshot, p *doc.Plan, c *doc.Condition) ([]byte, error) {
	w.Reset(s, c)
	buyer := executor.Executor{Merchant: w, Clock: w, Journal: w, Pace: doc.Pace}
	if err := buyer.Run(ctx, p, c.Hash, nil); err != nil {
		return nil, err
	}
	return w.Close(), nil
}

// Record journals a line of an episode, at the present time.
func (w *World) Record(e doc.EpisodeEntry) {
	e.At = w.now
	w.journal.Append(&e)
}

// Price returns what one offer costs now in a line of some quantity. Looking changes nothing.
func (w *World) Price(supplier *doc.Supplier, o *doc.Offer, quantity int64) money.Decimal {
	each, _ := w.risen(supplier, o, pricing.Each(o, quantity, w.now))
	return each
}

// Stock returns how many of an offer are left, or nil if there are plenty.
func (w *World) Stock(supplier *doc.Supplier, o *doc.Offer) *int64 {
	if left, limited := w.stock(supplier, o); limited {
		return new(max(0, left))
	}
	return nil
}
