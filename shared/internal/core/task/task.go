// Package task turns a function into a state machine's task, which runs alike on one machine and on Lambda.
package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// An Input is what the state machine gives a task: keys, never documents.
type Input struct {
	Org   string `json:"org"`
	Run   string `json:"run"`
	Shard int    `json:"shard,omitzero"`
	// Stage and Error tell the task that records a failure what failed.
	Stage string `json:"stage,omitzero"`
	Error struct {
		Error string
		Cause string
	} `json:"error,omitzero"`
}

// A Func does a task's work. Its result is encoded as JSON.
type Func = func(context.Context, Input) (any, error)

// A Handler is a task as a state machine calls it.
type Handler = func(ctx context.Context, input []byte) ([]byte, error)

// New returns the handler that calls do and logs how it ended. A refusal, or evidence that is missing or
// differs, becomes a [PermanentError]. The state machine retries any other error.
func New(name string, do Func, log *slog.Logger, now func() time.Time) Handler {
	return func(ctx context.Context, input []byte) ([]byte, error) {
		var in Input
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, permanent(refusal.New(refusal.RunFailed, "The task's input is malformed: %v.", err))
		}
		start := now()
		output, err := do(ctx, in)
		log := log.With("task", name, "org", in.Org, "run", in.Run, "shard", in.Shard, "took", now().Sub(start))
		if err != nil {
			log.WarnContext(ctx, "task failed", "error", err)
			return nil, classify(err)
		}
		log.DebugContext(ctx, "task done")
		return json.Marshal(output)
	}
}

// A PermanentError is a failure that a retry cannot mend. State machines match it by this type's name, so
// the name must not change. Its text is a refusal as JSON, which [Input.Failure] decodes.
type PermanentError struct{ text string }

func (e *PermanentError) Error() string { return e.text }

func permanent(why *refusal.Error) error {
	text, err := json.Marshal(why)
	if err != nil {
		return fmt.Errorf("%w (and encoding that: %w)", why, err)
	}
	return &PermanentError{string(text)}
}

func classify(err error) error {
	switch why := refusal.As(err); {
	case why != nil:
		return permanent(why)
	case errors.Is(err, store.ErrDifferent), errors.Is(err, store.ErrNotFound):
		return permanent(refusal.New(refusal.RunFailed, "The run's evidence is not as its tasks left it: %v.", err).Then("Rehearse again."))
	}
	return err
}

// Failure returns why the stage failed, from the error that the state machine caught.
func (in Input) Failure() *refusal.Error {
	var cause struct {
		Message string `json:"errorMessage"`
	}
	if json.Unmarshal([]byte(in.Error.Cause), &cause) != nil {
		cause.Message = in.Error.Cause
	}
	var why refusal.Error
	if json.Unmarshal([]byte(cause.Message), &why) == nil && why.Code != "" {
		return &why
	}
	text := strings.TrimSuffix(cmp.Or(cause.Message, in.Error.Error), ".")
	return refusal.New(refusal.RunFailed, "The %s stage failed: %.500s.", in.Stage, text).Then("Mend the cause, and rehearse again.")
}
