package task_test

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
)

func call(t *testing.T, input string, failure error) ([]byte, error) {
	do := func(_ context.Context, in task.Input) (any, error) { return []any{in.Org, in.Run, in.Shard}, failure }
	return task.New("Test", do, slog.New(slog.DiscardHandler), time.Now)(t.Context(), []byte(input))
}

func TestInputAndOutputAreJSON(t *testing.T) {
	if out, err := call(t, `{"org":"acme","run":"r1","shard":2}`, nil); err != nil || string(out) != `["acme","r1",2]` {
		t.Errorf("got %s; %v", out, err)
	}
}

func TestAFailureReachesTheTaskThatRecordsIt(t *testing.T) {
	for _, c := range []struct {
		input     string
		failure   error
		permanent bool
		says      string
	}{
		{`{}`, refusal.New(refusal.LimitExceeded, "It is too large."), true, "It is too large."},
		{`{}`, store.ErrDifferent, true, "The run's evidence is not as"},
		{`{}`, store.ErrNotFound, true, "The run's evidence is not as"},
		{`{`, nil, true, "The task's input is malformed"},
		{`{}`, errors.New("the disk is full"), false, "The seal stage failed: the disk is full."},
	} {
		_, err := call(t, c.input, c.failure)
		// Lambda reports an error by the name of its type, and puts its text in errorMessage.
		if name := reflect.TypeOf(err).Elem().Name(); (name == "PermanentError") != c.permanent {
			t.Errorf("%v is a %s", err, name)
		}
		cause, err := json.Marshal(map[string]string{"errorMessage": err.Error()})
		in := task.Input{Stage: "seal"}
		in.Error.Cause = string(cause)
		if got := in.Failure().Message; err != nil || !strings.HasPrefix(got, c.says) {
			t.Errorf("got %q, want %q; %v", got, c.says, err)
		}
	}
}
