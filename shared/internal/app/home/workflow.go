package home

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/tasks"
	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/statemachine"
)

// mostCrashes is how many processes may die with a run in flight before it is failed.
const mostCrashes = 2

// workflow runs the state machine in this process. It saves no position: a run
// that is cut off starts again from the top, and its tasks store the same bytes again.
type workflow struct {
	background *background
	machine    *asl.Machine
	sleep      func(context.Context, time.Duration) error
	evidence   store.Evidence
	runs       *run.Store
	// locks is the folder of every [runLock].
	locks string
	queue queue
	// broken holds, until it is asked for, the error of an execution that failed with nothing recorded.
	broken sync.Map
}

func newWorkflow(b *background, work *tasks.Tasks, locks string, sleep func(context.Context, time.Duration) error) (*workflow, error) {
	resources := map[string]asl.Task{}
	for name, handler := range work.Handlers() {
		resources["${"+name+"Function}"] = handler
	}
	definition := statemachine.Rehearse()
	if work.Model != nil {
		definition = statemachine.RehearseWithModel()
	}
	machine, err := asl.Load(definition, resources)
	return &workflow{background: b, machine: machine, sleep: sleep, evidence: work.Evidence, runs: run.NewStore(work.Records), locks: locks}, err
}

func executionName(org, id string) string { return "run " + org + "/" + id }

// Ensure implements [runs.Workflow]. A run whose lock is held is under way, here or in another process.
func (w *workflow) Ensure(ctx context.Context, record run.Run) error {
	org, id := record.Org, record.ID
	name := executionName(org, id)
	if why, ok := w.broken.LoadAndDelete(name); ok {
		return refusal.New(refusal.RunFailed, "The run's workflow failed: %v.", why).Then("Rehearse again.")
	}
	lock, err := lockRun(w.locks, id)
	if errors.Is(err, errHeld) {
		return nil
	}
	if err != nil {
		return refusal.New(refusal.RunFailed, "The run could not be started: %v.", err).Then("Mend the cause, and rehearse again.")
	}
	if lock.crashes >= mostCrashes {
		lock.release()
		why := refusal.New(refusal.RunFailed, "Rehearsal crashed or was killed twice while this run was in flight, so the run is not resumed again.").
			Then("It may need more memory than this machine has. Rehearse it with less stress, fewer plans or fewer items, or as it is if the cause lay elsewhere.")
		why.Fixes = purchases.LessStress(ctx, w.evidence, record)
		return why
	}
	e := &execution{workflow: w, run: evidence.Run{Store: w.evidence, Org: org, ID: id}, lock: lock}
	e.turn = w.queue.join(e.size(ctx), lock.crashes > 0)
	if !w.background.start(ctx, name, e.work) {
		e.release()
	}
	return nil
}

// Stop implements [runs.Workflow]. Another process stops by itself, once it sees the run's record.
func (w *workflow) Stop(_ context.Context, org, id string) error {
	w.background.stop(executionName(org, id))
	forgetRun(w.locks, id)
	return nil
}

// resume calls start to queue every unfinished run before any begins, and then removes the locks of runs that have ended.
func (w *workflow) resume(ctx context.Context, start func(context.Context) error) error {
	release := w.queue.hold()
	err := start(ctx)
	release()
	if err != nil {
		return err
	}
	// The locks are listed first, since a run is recorded before it has a lock.
	locks, _ := os.ReadDir(w.locks) // A folder that has had no run has none.
	unfinished, err := w.runs.Unfinished(ctx)
	if err != nil {
		return err
	}
	for _, lock := range locks {
		id := strings.TrimSuffix(lock.Name(), lockSuffix)
		if run.ValidID(id) && !slices.ContainsFunc(unfinished, func(r run.Run) bool { return r.ID == id }) {
			forgetRun(w.locks, id)
		}
	}
	return nil
}
