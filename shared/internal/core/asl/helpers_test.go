package asl_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
)

type PermanentError struct{}

func (*PermanentError) Error() string { return "no use trying again" }

type busyError struct{}

func (busyError) Error() string { return "busy" }

// machine returns a definition that starts at the state A.
func machine(states string) string { return `{"StartAt":"A","States":{` + states + `}}` }

// taskA returns a state A that calls the resource "t", with further fields.
func taskA(fields string) string {
	return `"A":{"Type":"Task","Resource":"t","End":true` + more(fields) + `}`
}

// mapA returns a state A that calls the resource "t" for each item.
func mapA(fields string) string {
	return `"A":{"Type":"Map","End":true,"ItemProcessor":{"StartAt":"Each","States":{
		"Each":{"Type":"Task","Resource":"t","End":true}}}` + more(fields) + `}`
}

const succeedB = `,"B":{"Type":"Succeed"}`

func more(fields string) string { return strings.TrimSuffix(","+fields, ",") }

func echo(_ context.Context, input []byte) ([]byte, error) { return input, nil }

func returning(output string) asl.Task {
	return func(context.Context, []byte) ([]byte, error) { return []byte(output), nil }
}

// failing returns each of errs in turn, and echoes from then on.
func failing(errs ...error) asl.Task {
	return func(_ context.Context, input []byte) ([]byte, error) {
		if len(errs) == 0 {
			return input, nil
		}
		err := errs[0]
		errs = errs[1:]
		return nil, err
	}
}

func blocking(ctx context.Context, _ []byte) ([]byte, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func load(t *testing.T, definition string, task asl.Task) *asl.Machine {
	t.Helper()
	m, err := asl.Load([]byte(definition), map[string]asl.Task{"t": task})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A trace records an execution, and spares it from waiting.
type trace struct {
	mu      sync.Mutex
	delays  []time.Duration
	entered []string
}

func (tr *trace) options() asl.Options {
	return asl.Options{
		Sleep: func(_ context.Context, d time.Duration) error {
			tr.mu.Lock()
			defer tr.mu.Unlock()
			tr.delays = append(tr.delays, d)
			return nil
		},
		// With no lock, so that the race detector checks that calls are serial.
		OnEnter: func(state string) { tr.entered = append(tr.entered, state) },
	}
}

// outcome returns an execution's output, or the name of its failure.
func outcome(output []byte, err error) string {
	if failure, ok := errors.AsType[*asl.Error](err); ok {
		return failure.Name
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return string(output)
}

// expect runs a machine, and checks its outcome.
func expect(t *testing.T, definition string, task asl.Task, input, want string) *trace {
	t.Helper()
	tr := &trace{}
	if got := outcome(load(t, definition, task).Run(t.Context(), []byte(input), tr.options())); got != want {
		t.Errorf("got %.300s, want %.300s", got, want)
	}
	return tr
}
