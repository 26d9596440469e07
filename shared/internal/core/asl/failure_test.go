package asl_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
)

func TestRetry(t *testing.T) {
	var busy, permanent error = busyError{}, &PermanentError{}
	always := slices.Repeat([]error{busy}, 10)
	for _, tt := range []struct {
		name, retriers string
		errs           []error
		want, delays   string
	}{
		{"defaults", `{"ErrorEquals":["busyError"]}`, always, "busyError", "[1s 2s 4s]"},
		{"recovers", `{"ErrorEquals":["States.ALL"]}`, always[:3], `{}`, "[1s 2s 4s]"},
		{"no match", `{"ErrorEquals":["Other"]}`, always, "busyError", "[]"},
		{"rate", `{"ErrorEquals":["States.TaskFailed"],"IntervalSeconds":3,"BackoffRate":1.5,"MaxAttempts":2}`,
			always, "busyError", "[3s 4.5s]"},
		{"capped", `{"ErrorEquals":["States.ALL"],"BackoffRate":1e300,"MaxDelaySeconds":5}`,
			always, "busyError", "[1s 5s 5s]"},
		{"first match decides", `{"ErrorEquals":["PermanentError"],"MaxAttempts":0},{"ErrorEquals":["States.ALL"]}`,
			[]error{busy, permanent}, "PermanentError", "[1s]"},
		{"separate counts", `{"ErrorEquals":["busyError"],"MaxAttempts":2},{"ErrorEquals":["States.ALL"],"IntervalSeconds":5}`,
			[]error{busy, permanent, busy, busy}, "busyError", "[1s 5s 2s]"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tr := expect(t, machine(taskA(`"Retry":[`+tt.retriers+`]`)), failing(tt.errs...), `{}`, tt.want)
			if got := fmt.Sprint(tr.delays); got != tt.delays {
				t.Errorf("delays = %s, want %s", got, tt.delays)
			}
		})
	}
}

func TestCatch(t *testing.T) {
	const caught = `{"Cause":"{\"errorMessage\":\"busy\",\"errorType\":\"busyError\"}","Error":"busyError"}`
	const all = `{"ErrorEquals":["States.ALL"],"Next":"B"`
	for _, tt := range []struct{ name, fields, want string }{
		{"replaces the input", `"Catch":[` + all + `}]`, caught},
		{"joins the whole input", `"InputPath":"$.a","OutputPath":null,"Catch":[` + all + `,"ResultPath":"$.e"}]`, `{"a":1,"e":` + caught + `}`},
		{"first match decides", `"Catch":[{"ErrorEquals":["X","busyError"],"Next":"B","ResultPath":null},` + all + `}]`, `{"a":1}`},
		{"no match", `"Catch":[{"ErrorEquals":["States.Timeout"],"Next":"B"}]`, "busyError"},
		{"bad ResultPath", `"Catch":[` + all + `,"ResultPath":"$.a.e"}]`, "States.ResultPathMatchFailure"},
		{"never States.Runtime", `"InputPath":"$.z","Catch":[` + all + `}]`, "States.Runtime"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			expect(t, machine(taskA(tt.fields)+succeedB), failing(busyError{}), `{"a":1}`, tt.want)
		})
	}
}

// handleAll retries any error once and then catches it.
const handleAll = `"Retry":[{"ErrorEquals":["States.ALL"],"MaxAttempts":1}],
	"Catch":[{"ErrorEquals":["States.ALL"],"ResultPath":null,"Next":"B"}]`

func TestARetriedMapEntersItsStatesAgain(t *testing.T) {
	tr := expect(t, machine(mapA(handleAll)+succeedB), failing(busyError{}, &PermanentError{}), `[7]`, `[7]`)
	if want := []string{"A", "Each", "Each", "B"}; !slices.Equal(tr.entered, want) || !slices.Equal(tr.delays, []time.Duration{time.Second}) {
		t.Errorf("entered %q with the delays %v, want %q with one second", tr.entered, tr.delays, want)
	}
}

func TestTaskFailuresLookLikeLambdas(t *testing.T) {
	panicking := func(value any) asl.Task {
		return func(context.Context, []byte) ([]byte, error) { panic(value) }
	}
	for _, tt := range []struct {
		task          asl.Task
		name, message string
		stack         bool
	}{
		{failing(errors.New("plain")), "errorString", "plain", false},
		{failing(busyError{}), "busyError", "busy", false},
		{failing(&PermanentError{}), "PermanentError", "no use trying again", false},
		{failing(fmt.Errorf("seal: %w", busyError{})), "wrapError", "seal: busy", false},
		{failing(context.Canceled), "errorString", "context canceled", false},
		{failing(errors.New(strings.Repeat("€", 1<<20))), "errorString", strings.Repeat("€", 16<<10/3) + "…", false},
		{panicking("boom"), "string", "boom", true},
		{panicking(busyError{}), "busyError", "busy", true},
	} {
		// Inside a Map, a stray panic would be on a goroutine that nobody guards.
		_, err := load(t, machine(mapA(``)), tt.task).Run(t.Context(), []byte(`[1]`), asl.Options{})
		failure, ok := errors.AsType[*asl.Error](err)
		if !ok {
			t.Fatalf("%s: got %v", tt.name, err)
		}
		var cause struct{ ErrorMessage, ErrorType string }
		if err := json.Unmarshal([]byte(failure.Cause), &cause); err != nil {
			t.Fatal(err)
		}
		if failure.Name != tt.name || cause.ErrorType != tt.name || cause.ErrorMessage != tt.message ||
			strings.Contains(failure.Cause, "failure_test.go") != tt.stack {
			t.Errorf("got %.300v, want %s: %.40s", failure, tt.name, tt.message)
		}
	}
}
