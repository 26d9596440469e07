package backend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"
	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// workflow is a state machine on Step Functions as [runs.Workflow].
// A run has one execution, named for it, so it cannot be started twice.
type workflow struct {
	client  *sfn.Client
	machine string
}

func newWorkflow(config aws.Config, machine string) *workflow {
	return &workflow{sfn.NewFromConfig(config), machine}
}

// execution returns the name and ARN of a run's execution. An organisation may
// be called anything, and a name may not, so the name has a hash of it.
func (w *workflow) execution(org, run string) (name, arn string) {
	name = run + "-" + string(canon.Sum([]byte(org)))[:16]
	return name, strings.Replace(w.machine, ":stateMachine:", ":execution:", 1) + ":" + name
}

func (w *workflow) Ensure(ctx context.Context, record run.Run) error {
	name, arn := w.execution(record.Org, record.ID)
	found, err := w.client.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: &arn})
	if _, absent := errors.AsType[*types.ExecutionDoesNotExist](err); absent {
		return w.start(ctx, name, record.Org, record.ID)
	}
	if err != nil {
		return fmt.Errorf("look for the execution: %w", err)
	}
	if why := cloud.Ending(string(found.Status), aws.ToString(found.Error)); why != nil {
		return why
	}
	return nil
}

func (w *workflow) start(ctx context.Context, name, org, run string) error {
	input, err := json.Marshal(map[string]string{"org": org, "run": run}, json.Deterministic(true))
	if err != nil {
		return err
	}
	_, err = w.client.StartExecution(ctx, &sfn.StartExecutionInput{StateMachineArn: &w.machine, Name: &name, Input: aws.String(string(input))})
	// A description lags, so somebody else may have started it. The next look sees how it went.
	if _, started := errors.AsType[*types.ExecutionAlreadyExists](err); err != nil && !started {
		return fmt.Errorf("start the execution: %w", err)
	}
	return nil
}

func (w *workflow) Stop(ctx context.Context, org, run string) error {
	_, arn := w.execution(org, run)
	_, err := w.client.StopExecution(ctx, &sfn.StopExecutionInput{ExecutionArn: &arn, Error: aws.String("Cancelled")})
	if _, absent := errors.AsType[*types.ExecutionDoesNotExist](err); err != nil && !absent {
		return fmt.Errorf("stop the execution: %w", err)
	}
	return nil
}

// SignFinishedPurchases signs a purchase's receipts when EventBridge reports that its state machine has succeeded,
// and passes any other invocation to next. The API function does this because the function that pays may not sign.
func SignFinishedPurchases(c service.Config, next cloud.Handler) cloud.Handler {
	applied := &apply.Store{Records: c.Records, Evidence: c.Evidence, Now: c.Now}
	return func(ctx context.Context, input []byte) ([]byte, error) {
		var event struct {
			Detail *struct {
				Input string `json:"input"`
			} `json:"detail"`
		}
		// Requests can be megabytes, so they are not parsed here. Only a key can hold these bytes: a string's quotes are escaped.
		if !bytes.Contains(input, []byte(`"detail-type"`)) || json.Unmarshal(input, &event) != nil || event.Detail == nil {
			return next(ctx, input)
		}
		var in apply.Ref
		if err := json.Unmarshal([]byte(event.Detail.Input), &in); err != nil {
			return nil, fmt.Errorf("read the execution's input: %w", err)
		}
		applied.SignOrWarn(ctx, in.Org, in.Run, c.Signer, c.Log)
		return []byte("{}"), nil
	}
}

// Applying returns how the API has plans applied: by the apply state machine, if that is turned on.
func Applying(env *cloud.Env) purchases.ApplyConfig {
	on, err := deploy.ParseApply(env.Get(deploy.EnvApply))
	env.Fault(err)
	w := newWorkflow(env.AWS, env.Need(deploy.EnvMachine(deploy.Apply)))
	if !on {
		return purchases.ApplyConfig{}
	}
	return purchases.ApplyConfig{Launch: func(ctx context.Context, org, run string) error {
		// The journal makes a second execution harmless. The name only keeps them to one a minute.
		name, _ := w.execution(org, run)
		return w.start(ctx, fmt.Sprintf("%s-%d", name, time.Now().Unix()/60), org, run)
	}}
}
