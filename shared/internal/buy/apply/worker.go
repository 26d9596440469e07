package apply

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
)

// A Worker places and pays the orders of purchases that have begun. Nothing else pays a real merchant.
type Worker struct {
	Store
	// Wallet is called for each purchase, so that a changed token takes effect without a restart.
	Wallet    func(context.Context) (ucp.Wallet, error)
	Transport http.RoundTripper
	// Agent is how the buyer presents itself to merchants.
	Agent *ucp.Agent
}

// Task is [Worker.Work] for a state machine, whose input is a [Ref].
func (w *Worker) Task(ctx context.Context, input []byte) ([]byte, error) {
	var in Ref
	if err := json.Unmarshal(input, &in); err != nil {
		return nil, fmt.Errorf("read the task's input: %w", err)
	}
	return []byte("{}"), w.Work(ctx, in.Org, in.Run)
}

// Work returns once a run's purchase has finished, by this worker or another. It never begins one.
func (w *Worker) Work(ctx context.Context, org, run string) error {
	basis, err := w.acceptedBasis(ctx, org, run)
	if err != nil {
		return err
	}
	wallet, err := w.Wallet(ctx)
	if err != nil {
		return err
	}
	clock := realClock{w.Now}
	shops := &ucp.Client{Snapshot: basis.Snapshot, Plan: basis.Plan, Wallet: wallet, Transport: w.Transport, Agent: w.Agent, Now: clock.Now}
	return w.runToEnd(ctx, org, basis, shops, clock)
}

func (s *Store) runToEnd(ctx context.Context, org string, basis *receipt.Basis, shops merchant.Merchant, clock executor.Clock) error {
	for {
		// Reading checks the brief's hash on the first line, so no other plan can be applied to this journal.
		p, err := s.Purchase(ctx, org, basis)
		if err != nil || p.State == receipt.Finished {
			return err
		}
		x := executor.Executor{Merchant: shops, Clock: clock, Journal: p.journal}
		err = x.Apply(ctx, basis.Plan, p.journal.Entries)
		if !errors.Is(err, durable.ErrLineTaken) {
			return p.journal.cutOff(basis.Plan, err)
		}
		if err := p.journal.awaitOtherWorker(ctx, clock); err != nil {
			return err
		}
	}
}

// awaitOtherWorker polls the journal until it has finished, or has not grown for longer than any call may take.
func (j *purchaseJournal) awaitOtherWorker(ctx context.Context, clock executor.Clock) error {
	const patience = executor.SendTime + 5 // seconds
	for seen, idle := 0, 0; ; idle++ {
		if err := j.Refresh(ctx); err != nil {
			return err
		}
		if len(j.Entries) != seen {
			seen, idle = len(j.Entries), 0
		}
		if j.finished() || idle >= patience {
			return nil
		}
		if err := clock.SleepUntil(ctx, clock.Now().Add(1)); err != nil {
			return err
		}
	}
}

type realClock struct{ now func() time.Time }

func (c realClock) Now() calendar.Instant { return calendar.InstantOf(c.now()) }

func (c realClock) SleepUntil(ctx context.Context, until calendar.Instant) error {
	if until <= c.Now() {
		return ctx.Err()
	}
	return pause.For(ctx, until.UTC().Sub(c.now()))
}

// A CutOffError is a worker's failure, with the facts as that worker knew them. They may
// include more than the journal does, such as a merchant's confirmation that could not be stored.
type CutOffError struct {
	Facts *receipt.Facts
	Err   error
}

func (e *CutOffError) Error() string { return e.Err.Error() }

func (e *CutOffError) Unwrap() error { return e.Err }

// cutOff wraps a worker's error, if there is one, in a [CutOffError]. It reads nothing from the store.
func (j *purchaseJournal) cutOff(plan *doc.Plan, err error) error {
	if err == nil {
		return nil
	}
	entries := j.Entries
	if last := len(entries) - 1; j.unwritten && entries[last].Kind == doc.Pay {
		entries = entries[:last] // A payment is sent only once its line is stored.
	}
	facts, wrong := receipt.ReadFacts(plan, entries)
	if wrong != nil {
		return err
	}
	return &CutOffError{facts, err}
}
