package asl_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
)

func TestTimeouts(t *testing.T) {
	late := func(context.Context, []byte) ([]byte, error) {
		time.Sleep(time.Minute)
		return nil, nil
	}
	const timeout, five = "States.Timeout", `"TimeoutSeconds":5`
	for _, tt := range []struct {
		name, definition string
		task             asl.Task
		want             string
		elapsed          time.Duration
	}{
		{"task", machine(taskA(five)), blocking, timeout, 5 * time.Second},
		{"late success", machine(taskA(five)), late, timeout, time.Minute},
		{"each attempt has its own", machine(taskA(five+","+handleAll) + succeedB), blocking, `{}`, 11 * time.Second},
		{"not a TaskFailed", machine(taskA(five + `,"Retry":[{"ErrorEquals":["States.TaskFailed"]}]`)), blocking, timeout, 5 * time.Second},
		{"the machine's is not caught", `{` + five + `,` + machine(taskA(handleAll) + succeedB)[1:], blocking, timeout, 5 * time.Second},
		{"the machine's ends a wait", `{` + five + `,` + machine(taskA(`"Retry":[{"ErrorEquals":["busyError"],"IntervalSeconds":60}]`))[1:],
			failing(busyError{}), timeout, 5 * time.Second},
	} {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				got := outcome(load(t, tt.definition, tt.task).Run(t.Context(), nil, asl.Options{}))
				if elapsed := time.Since(start); got != tt.want || elapsed != tt.elapsed {
					t.Errorf("got %s after %v, want %s after %v", got, elapsed, tt.want, tt.elapsed)
				}
			})
		})
	}
}

func TestCancellationTakesNoRetryOrCatch(t *testing.T) {
	for name, states := range map[string]string{"Task": taskA(handleAll), "Map": mapA(handleAll)} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			m := load(t, machine(states+succeedB), func(context.Context, []byte) ([]byte, error) {
				cancel()
				return nil, busyError{}
			})
			tr := &trace{}
			if _, err := m.Run(ctx, []byte(`[1,2,3]`), tr.options()); !errors.Is(err, context.Canceled) {
				t.Errorf("err = %v", err)
			}
			if len(tr.delays) > 0 || slices.Contains(tr.entered, "B") {
				t.Errorf("entered %q with the delays %v", tr.entered, tr.delays)
			}
		})
	}
}

func TestCancellationDuringAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	m := load(t, machine(taskA(handleAll)+succeedB), func(context.Context, []byte) ([]byte, error) {
		calls++
		return nil, busyError{}
	})
	o := asl.Options{Sleep: func(context.Context, time.Duration) error {
		cancel()
		return nil
	}}
	// The second execution is cancelled before it begins.
	for range 2 {
		if _, err := m.Run(ctx, nil, o); !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("err = %v after %d calls", err, calls)
		}
	}
}

func TestCallersDeadlineIsNotAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := load(t, machine(taskA(`"TimeoutSeconds":5`)), blocking).Run(ctx, nil, asl.Options{})
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("err = %v", err)
		}
	})
}
