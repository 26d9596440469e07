package apply

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/executor"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
)

// A Worker carries on purchases that have begun. Only it holds payment tokens.
type Worker struct {
	Desk
	// Wallet is asked for each purchase, so that a token that was changed is the one that is used.
	Wallet    func(context.Context) (ucp.Wallet, error)
	Transport http.RoundTripper
	// Agent is how the buyer presents itself to merchants.
	Agent *ucp.Agent
}

// Task is [Worker.Work] for a state machine, whose input is {"org", "run"}.
func (w *Worker) Task(ctx context.Context, input []byte) ([]byte, error) {
	var in struct {
		Org string `json:"org"`
		Run string `json:"run"`
	}
	if err := json.Unmarshal(input, &in); err != nil {
		return nil, fmt.Errorf("read the task's input: %w", err)
	}
	return []byte("{}"), w.Work(ctx, in.Org, in.Run)
}

// Work returns once a run's purchase has finished, by this worker or another.
// It never begins one.
func (w *Worker) Work(ctx context.Context, org, run string) error {
	decisions := decision.NewStore(w.Records, w.Now)
	decided, found, err := decisions.Get(ctx, org, run)
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("run %s has no brief", run)
	}
	document, err := decisions.Document(ctx, decided)
	if err != nil {
		return err
	}
	signed, err := brief.Open(document)
	if err != nil {
		return fmt.Errorf("the brief of run %s fails: %w", run, err)
	}
	basis, err := w.Basis(ctx, org, signed)
	if err != nil {
		return err
	}
	wallet, err := w.Wallet(ctx)
	if err != nil {
		return err
	}
	clock := realClock{w.Now}
	shops := &ucp.Client{Snapshot: basis.Snapshot, Plan: basis.Plan, Wallet: wallet, Transport: w.Transport, Agent: w.Agent, Now: clock.Now}
	return w.carry(ctx, org, basis, shops, clock)
}

// patience is how many seconds a worker that was outrun waits for the next line before it takes over.
const patience = executor.SendTime + 5

func (d *Desk) carry(ctx context.Context, org string, basis *receipt.Basis, shops merchant.Merchant, clock executor.Clock) error {
	var seen, idle int
	for outrun := false; ; {
		// The first line names the brief by its hash, so no other plan gets past this.
		p, err := d.Purchase(ctx, org, basis)
		if err != nil || p.State == receipt.Finished {
			return err
		}
		if idle++; p.Lines != seen {
			seen, idle = p.Lines, 0
		}
		if outrun && idle < patience {
			if err := clock.SleepUntil(ctx, clock.Now().Add(1)); err != nil {
				return err
			}
			continue
		}
		err = executor.Executor{Merchant: shops, Clock: clock, Journal: p.book}.Apply(ctx, basis.Plan, p.book.entries)
		if outrun, idle = errors.Is(err, errOutrun), 0; !outrun {
			return p.book.cutOff(basis.Plan, err)
		}
	}
}

type realClock struct{ now func() time.Time }

func (c realClock) Now() calendar.Instant { return calendar.InstantOf(c.now()) }

func (c realClock) SleepUntil(ctx context.Context, until calendar.Instant) error {
	if until <= c.Now() {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(until.UTC().Sub(c.now())):
		return nil
	}
}
