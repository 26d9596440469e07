package asl_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
	"github.com/rehearsal/rehearsal/statemachine"
)

// A rehearsal runs the real workflow over fake tasks.
type rehearsal struct {
	trace
	shards int
	// fault, if set, may answer in a task's place. It sees how many times the
	// task has been called with this input, counting from 1.
	fault func(task string, attempt int) ([]byte, error)
	calls []string
}

func (r *rehearsal) run(t *testing.T, input string) string {
	t.Helper()
	shards := make([]string, r.shards)
	for i := range shards {
		shards[i] = fmt.Sprint(i)
	}
	var mu sync.Mutex
	attempts := map[string]int{}
	tasks := map[string]asl.Task{}
	for _, name := range []string{"Propose", "Seal", "Simulate", "Verify", "Report", "Fail"} {
		tasks["${"+name+"Function}"] = func(_ context.Context, input []byte) ([]byte, error) {
			mu.Lock()
			defer mu.Unlock()
			call := name + " " + string(input)
			r.calls = append(r.calls, call)
			attempts[call]++
			if r.fault != nil {
				if output, err := r.fault(name, attempts[call]); output != nil || err != nil {
					return output, err
				}
			}
			if name == "Seal" {
				return []byte(`{"shards":[` + strings.Join(shards, ",") + `]}`), nil
			}
			return []byte(`{"org":"discarded"}`), nil
		}
	}
	m, err := asl.Load(statemachine.Rehearse(), tasks)
	if err != nil {
		t.Fatal(err)
	}
	o := r.options()
	o.Concurrency = 1
	return outcome(m.Run(t.Context(), []byte(input), o))
}

const keys = `{"org":"o","run":"r"}`

func TestRehearseGivesEachTaskExactlyItsKeys(t *testing.T) {
	r := &rehearsal{shards: 2}
	if got := r.run(t, `{"org":"o","run":"r","stray":1}`); got != `{}` {
		t.Errorf("got %s", got)
	}
	want := []string{
		"Propose " + keys,
		"Seal " + keys,
		`Simulate {"org":"o","run":"r","shard":0}`,
		`Verify {"org":"o","run":"r","shard":0}`,
		`Simulate {"org":"o","run":"r","shard":1}`,
		`Verify {"org":"o","run":"r","shard":1}`,
		"Report " + keys,
	}
	if !slices.Equal(r.calls, want) {
		t.Errorf("calls:\n got %q\nwant %q", r.calls, want)
	}
	if got := len(r.entered); got != len(want)+1 {
		t.Errorf("entered %d states; each is billed, and only the tasks and the Map are needed", got)
	}
}

func TestRehearseRecordsEachFailure(t *testing.T) {
	stages := map[string]string{"Propose": "propose", "Seal": "seal", "Simulate": "simulate", "Verify": "simulate", "Report": "report"}
	for _, tt := range []struct {
		name    string
		output  []byte
		err     error
		retried bool
	}{
		{"busyError", nil, busyError{}, true},
		{"PermanentError", nil, &PermanentError{}, false},
		{"States.DataLimitExceeded", make([]byte, 1<<20), nil, false},
	} {
		for broken, stage := range stages {
			t.Run(broken+"/"+tt.name, func(t *testing.T) {
				r := &rehearsal{shards: 2, fault: func(task string, _ int) ([]byte, error) {
					if task == broken {
						return tt.output, tt.err
					}
					return nil, nil
				}}
				if got := r.run(t, keys); got != "RunFailed" {
					t.Fatalf("got %s", got)
				}
				if retried := len(r.delays) > 0; retried != tt.retried || retried && r.delays[0] != time.Second {
					t.Errorf("delays = %v", r.delays)
				}
				var told struct {
					Error struct{ Cause json.RawMessage }
				}
				err := json.Unmarshal([]byte(strings.TrimPrefix(r.calls[len(r.calls)-1], "Fail ")), &told)
				cause := told.Error.Cause
				if err != nil || len(cause) <= len(`""`) {
					t.Fatalf("the cause is %s, %v", cause, err)
				}
				want := fmt.Sprintf(`Fail {"error":{"Cause":%s,"Error":%q},"org":"o","run":"r","stage":%q}`, cause, tt.name, stage)
				if last := r.calls[len(r.calls)-2:]; !strings.HasPrefix(last[0], broken) || last[1] != want {
					t.Errorf("last calls:\n got %s\nwant %s, %s", last, broken, want)
				}
			})
		}
	}
}

func TestRehearseRetriesRecordingAFailure(t *testing.T) {
	r := &rehearsal{fault: func(task string, attempt int) ([]byte, error) {
		if task != "Fail" {
			return nil, &PermanentError{}
		}
		if attempt == 1 {
			return nil, busyError{}
		}
		return nil, nil
	}}
	if got := r.run(t, keys); got != "RunFailed" || len(r.calls) != 3 {
		t.Errorf("got %s after %q", got, r.calls)
	}
}

func TestLargestRehearsalFitsStepFunctions(t *testing.T) {
	probe := &rehearsal{shards: 1}
	retries := map[string]int{}
	for _, broken := range []string{"Propose", "Seal", "Simulate", "Verify", "Report"} {
		probe.fault = func(task string, attempt int) ([]byte, error) {
			if task != broken {
				return nil, nil
			}
			retries[task] = attempt - 1
			return nil, busyError{}
		}
		probe.run(t, keys)
	}

	// Every task uses all its retries. The long key would overflow the Map's
	// result if the iterations returned their inputs.
	r := &rehearsal{shards: 1000, fault: func(task string, attempt int) ([]byte, error) {
		if attempt <= retries[task] {
			return nil, busyError{}
		}
		return nil, nil
	}}
	if got := r.run(t, `{"org":"`+strings.Repeat("o", 300)+`","run":"r"}`); got != `{}` {
		t.Fatalf("got %s", got)
	}
	// An execution, a Map, an iteration and a state each log a start and an
	// end. An invocation logs that it was scheduled, started and ended.
	events := 2*(2+r.shards+len(r.entered)) + 3*len(r.calls)
	if events > 25_000 {
		t.Errorf("%d history events", events)
	}
	t.Logf("%d history events", events)
}
