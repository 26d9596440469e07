package backend

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"
	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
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
