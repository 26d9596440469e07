package tasks

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// fail records why a stage failed, once its retries are spent.
func (t *Tasks) fail(ctx context.Context, in Input) (any, error) {
	t.Settle(ctx, in)
	_, err := run.NewStore(t.Records).Fail(ctx, in.Org, in.Run, t.Now(), reason(in))
	return nothing{}, err
}

func reason(in Input) *refusal.Error {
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
