// Package fail starts the function that records why a run has no report. The
// state machine calls it for a failure that it caught, and EventBridge for an
// execution that ended in a way that no state can catch.
package fail

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/buy/tasks"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/dynamo"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/s3"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
)

// Main serves invocations, and never returns.
func Main() { cloud.Main(Open) }

// A statusChange is the detail of a "Step Functions Execution Status Change" event.
type statusChange struct {
	Status string `json:"status"`
	Error  string `json:"error"`
	Input  string `json:"input"`
}

// Open returns the handler for the given settings. It calls nothing yet.
func Open(getenv func(string) string) (cloud.Handler, error) {
	env := cloud.NewEnv(getenv)
	work := &tasks.Tasks{Records: dynamo.New(env.AWS, env.Need(deploy.EnvTable), time.Now), Now: time.Now, Log: env.Log}
	if env.Get(deploy.EnvModel) != "" {
		work.Evidence = s3.New(env.AWS, env.Need(deploy.EnvBucket)) // to read what a model's calls cost
	}
	caught := work.Handlers()[deploy.Fail]
	return func(ctx context.Context, input []byte) ([]byte, error) {
		var event struct {
			Detail *statusChange `json:"detail"`
		}
		if json.Unmarshal(input, &event) != nil || event.Detail == nil {
			return caught(ctx, input)
		}
		return []byte("{}"), ended(ctx, work, event.Detail)
	}, env.Err()
}

// ended fails an execution's run, unless that has an ending already.
func ended(ctx context.Context, work *tasks.Tasks, change *statusChange) error {
	var in task.Input
	if err := json.Unmarshal([]byte(change.Input), &in); err != nil {
		return fmt.Errorf("read the execution's input: %w", err)
	}
	why := cloud.Ending(change.Status, change.Error)
	if why == nil {
		return nil
	}
	work.Log.WarnContext(ctx, "execution ended", "org", in.Org, "run", in.Run, "status", change.Status)
	work.ChargeAllowance(ctx, in)
	_, err := run.NewStore(work.Records).Fail(ctx, in.Org, in.Run, work.Now(), why)
	if refusal.Is(err, refusal.NotFound) {
		return nil // Somebody started the execution by hand.
	}
	return err
}
