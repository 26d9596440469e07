// Package tasks holds the tasks of a purchase's state machine. A task may run twice, and then stores the same bytes again.
package tasks

import (
	"context"
	"log/slog"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
)

// Tasks is what the tasks work with. Only Report and Fail use Records.
type Tasks struct {
	Evidence store.Evidence
	Records  store.Records
	Now      func() time.Time
	Log      *slog.Logger
	// Model, if set, is the task that asks a model for a plan.
	Model func(ctx context.Context, org, run string) error

	grids evidence.Cache
}

// Handlers returns each task by the name that stands for it in the state
// machine's file: Propose is ${ProposeFunction} there.
func (t *Tasks) Handlers() map[string]task.Handler {
	all := map[string]task.Func{
		"Propose": t.propose, "Seal": t.seal, "Simulate": t.simulate, "Verify": t.verify, "Report": t.report, "Fail": t.fail,
	}
	if t.Model != nil {
		all["Model"] = t.model
	}
	handlers := map[string]task.Handler{}
	for name, do := range all {
		handlers[name] = task.New(name, do, t.Log, t.Now)
	}
	return handlers
}

func (t *Tasks) run(in task.Input) evidence.Run {
	return evidence.Run{Store: t.Evidence, Org: in.Org, ID: in.Run}
}

// fail records why a stage failed, once its retries are used up.
func (t *Tasks) fail(ctx context.Context, in task.Input) (any, error) {
	t.ChargeAllowance(ctx, in)
	_, err := run.NewStore(t.Records).Fail(ctx, in.Org, in.Run, t.Now(), in.Failure())
	return nothing{}, err
}

// ChargeAllowance charges a run's calls to the allowance. If that fails, the run goes on, and the reservation is
// charged later as an abandoned one.
func (t *Tasks) ChargeAllowance(ctx context.Context, in task.Input) {
	if t.Evidence == nil {
		return // There is no model.
	}
	manager := allowance.Manager{Records: t.Records, Evidence: t.Evidence, Now: t.Now}
	if err := manager.CloseReservation(ctx, in.Org, in.Run); err != nil {
		t.Log.WarnContext(ctx, "could not settle a reservation", "org", in.Org, "run", in.Run, "error", err)
	}
}
