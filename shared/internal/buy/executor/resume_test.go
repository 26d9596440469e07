package executor_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
)

var errCut = errors.New("cut off")

// A fragile world cuts its buyer off once, and remembers what the buyer journalled.
type fragile struct {
	*world.World
	fuse    int
	history []doc.Entry
}

func (f *fragile) Append(ctx context.Context, e *doc.Entry) error {
	// A world's journal has the answer right after the call, so an answer is never cut here.
	if f.fuse--; f.fuse == 0 && e.Kind != doc.Answered {
		return errCut
	}
	f.history = append(f.history, *e)
	return f.World.Append(ctx, e)
}

func TestResumesFromItsOwnEntries(t *testing.T) {
	for seed := range uint64(60) {
		r := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, r.RichSnapshot())
		p, c := r.Plan(t, s), r.Condition(s)
		want := buytest.Must(new(world.World).Rehearse(t.Context(), s, p, c))
		for fuse := 1; ; fuse++ {
			f := &fragile{World: new(world.World), fuse: fuse}
			f.Reset(s, c)
			x := executor.Executor{Merchant: f, Clock: f, Journal: f, Pace: doc.Pace}
			if err := x.Run(t.Context(), p, c.Hash, nil); f.fuse > 0 && err == nil {
				break
			}
			if err := x.Run(t.Context(), p, c.Hash, slices.Clone(f.history)); err != nil || !slices.Equal(f.Close(), want) {
				t.Fatalf("seed %d, cut at entry %d: %v\n%s\nwant\n%s", seed, fuse, err, f.Close(), want)
			}
		}
	}
}

// A silent merchant takes orders, and never says what became of a payment.
type silent struct {
	*world.World
	calls []merchant.Call
}

func (s *silent) Call(ctx context.Context, c merchant.Call) (doc.Reply, error) {
	if s.calls = append(s.calls, c); c.Verb == doc.Pay || c.Verb == doc.Read {
		return doc.Reply{Answer: doc.Unknown}, nil
	}
	return s.World.Call(ctx, c)
}

func TestAnUnknownPaymentIsNeitherRepeatedNorReplaced(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	p := buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "b", "B", "tent", "lantern")},
		doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b"}})
	m, c := &silent{World: new(world.World)}, buytest.Condition()
	m.Reset(s, c)
	if err := (executor.Executor{Merchant: m, Clock: m, Journal: m, Pace: doc.Pace}).Run(t.Context(), p, c.Hash, nil); err != nil {
		t.Fatal(err)
	}
	sent := slices.DeleteFunc(m.calls, func(c merchant.Call) bool { return c.Verb == doc.Read })
	if len(sent) != 3 || sent[2].Verb != doc.Pay {
		t.Errorf("want a quote, an order and one payment; got %+v", sent)
	}
	if _, fault := verify.New(s).Cell(p, c, m.Close()); fault == nil {
		t.Error("the verifier believed a loss that no disruption accounts for")
	}
}
