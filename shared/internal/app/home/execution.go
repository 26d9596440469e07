package home

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
)

const (
	// watchEvery is how often a run's record is read, to see whether another process has cancelled it.
	watchEvery = 250 * time.Millisecond
	// shardsState is the state of the machine before which a run's full size is known.
	shardsState = "Shards"
)

// An execution is this process's work on one run, from the queue to its end.
type execution struct {
	*workflow
	run  evidence.Run
	lock *runLock
	turn *turn
}

func (e *execution) work(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { e.watch(ctx, stop) })
	if err := e.execute(ctx, stop); err != nil {
		e.broken.Store(executionName(e.run.Org, e.run.ID), err)
	}
	stop()
	watcher.Wait()
	e.release()
	if e.ended(context.WithoutCancel(ctx)) {
		forgetRun(e.locks, e.run.ID)
	}
}

// execute runs the state machine in its turn. It returns a failure that the machine has not recorded.
func (e *execution) execute(ctx context.Context, stop context.CancelFunc) error {
	input, err := json.Marshal(task.Input{Org: e.run.Org, Run: e.run.ID})
	if err != nil {
		return err
	}
	var unmarked error
	takeTurn := func() {
		e.turn.await(ctx)
		if err := e.lock.begin(ctx); err != nil && ctx.Err() == nil {
			unmarked = fmt.Errorf("mark the run as in flight: %w", err)
			stop()
		}
	}
	takeTurn()
	if e.ended(ctx) {
		return nil
	}
	_, err = e.machine.Run(ctx, input, asl.Options{Sleep: e.sleep, OnEnter: func(state string) {
		if state == shardsState && e.requeue(ctx) {
			takeTurn()
		}
	}})
	if failure, ok := errors.AsType[*asl.Error](err); ok && failure.Name != "RunFailed" {
		return failure
	}
	return unmarked
}

// requeue moves a run that has turned out larger than it seemed to the queue of its size, and reports whether it did.
func (e *execution) requeue(ctx context.Context) bool {
	actual := e.size(ctx)
	if actual <= e.turn.size {
		return false
	}
	e.lock.pause()
	outgrown := e.turn
	e.turn = e.queue.join(actual, outgrown.suspect)
	e.queue.leave(outgrown)
	return true
}

// size classes the run by what it has stored so far. What cannot be read counts as nothing, and is for its tasks to report.
func (e *execution) size(ctx context.Context) size {
	snapshotBytes, _ := e.run.Size(ctx, evidence.Snapshot)
	shards, _ := e.run.Shards(ctx)
	return sizeOf(snapshotBytes, len(shards))
}

// watch stops the work once the run has ended. As soon as the work is stopped it clears the in-flight mark, so that killing a
// process which is already shutting down does not count as a crash.
func (e *execution) watch(ctx context.Context, stop context.CancelFunc) {
	defer e.lock.pause()
	_ = pause.Poll(ctx, watchEvery, watchEvery, func() (bool, error) { return e.ended(ctx), nil }) // It fails only when ctx ends.
	stop()
}

func (e *execution) ended(ctx context.Context) bool {
	record, err := e.runs.Get(ctx, e.run.Org, e.run.ID)
	return err == nil && record.State != run.Running
}

func (e *execution) release() {
	e.queue.leave(e.turn)
	e.lock.release()
}
