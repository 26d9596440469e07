// Package asl runs an Amazon States Language file on one machine, so that the
// same file can also run on Step Functions. It implements this subset of the
// language, and [Load] refuses the rest:
//
//	machine  StartAt, States, TimeoutSeconds
//	Task     Resource, TimeoutSeconds, Parameters, Retry, Catch
//	Map      ItemsPath, ItemSelector, ItemProcessor (inline), MaxConcurrency, Retry, Catch
//	Pass     Result, Parameters
//	Succeed
//	Fail     Error, Cause
//
// InputPath, ResultPath and OutputPath work wherever the language allows them.
// A path is "$" followed by ".name" and "[index]" steps. An ItemSelector may
// also read $$.Map.Item.Value and $$.Map.Item.Index.
//
// Numbers in a payload keep their digits. White space and the order of an
// object's keys are not kept. Neither is a history, so the limit that Step
// Functions puts on history events does not apply.
package asl

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
)

// A Task stands in for a Lambda function: it takes JSON and returns JSON, and
// no output means null. It must return soon after ctx is done, because the
// machine waits for it: no task outlives [Machine.Run].
//
// Retry and Catch know a task's error as aws-lambda-go reports it: by the name
// of its type, without the package or a pointer. Wrapping an error therefore
// renames it. A panic is a failure, named for the type of the panic's value.
type Task func(ctx context.Context, input []byte) ([]byte, error)

// A Machine is a loaded definition. It may run many executions at once.
type Machine struct {
	flow    flow
	timeout time.Duration // 0 for none
}

// Options adjust one execution. The zero value is ready to use.
type Options struct {
	// Concurrency caps the iterations that a Map runs at once; 0 means
	// GOMAXPROCS. A lower MaxConcurrency wins, as does the 40 of Step Functions.
	Concurrency int
	// Sleep waits before a retry; nil means real time. The iterations of a Map
	// call it concurrently. An error from it ends the execution.
	Sleep func(context.Context, time.Duration) error
	// OnEnter, if set, is called with the name of each state as it begins, one call at a time.
	OnEnter func(state string)
}

// Run executes the machine and returns its output. An empty input means {}.
//
// A failed execution returns an [*Error]. Once ctx is done, Run takes no Retry
// or Catch and returns ctx's error: the process is stopping, and must not
// record as failed a run that it can resume later.
func (m *Machine) Run(ctx context.Context, input []byte, o Options) ([]byte, error) {
	if len(input) == 0 {
		input = []byte("{}")
	}
	if err := checkSize("the execution's input", input); err != nil {
		return nil, err
	}
	value, err := decode(input)
	if err != nil {
		return nil, fmt.Errorf("the execution's input is not JSON: %w", err)
	}
	if o.Concurrency <= 0 {
		o.Concurrency = runtime.GOMAXPROCS(0)
	}
	if o.Sleep == nil {
		o.Sleep = pause.For
	}

	timed, cancel := withTimeout(ctx, m.timeout)
	defer cancel()
	value, err = m.flow.run(timed, scope{execution: &execution{Options: o}}, value)
	switch {
	case err == nil:
		return encode("the execution's output", value)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case timed.Err() != nil:
		return nil, failf(errTimeout, "the execution ran for more than %v", m.timeout)
	}
	return nil, err
}

type execution struct {
	Options
	entering sync.Mutex
}

type scope struct {
	*execution
	state string
}

func (sc scope) enter() {
	if sc.OnEnter != nil {
		sc.entering.Lock()
		defer sc.entering.Unlock()
		sc.OnEnter(sc.state)
	}
}

// withTimeout is context.WithTimeout, except that 0 means no limit.
func withTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if d == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, d)
}
