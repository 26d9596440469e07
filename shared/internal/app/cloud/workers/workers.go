// Package workers hands jobs to a Lambda function.
package workers

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
)

// A Function is the job function as [jobs.Workers].
type Function struct {
	client *lambda.Client
	arn    string
}

// New returns the function with the given ARN.
func New(config aws.Config, arn string) *Function {
	return &Function{lambda.NewFromConfig(config), arn}
}

// Launch returns once Lambda has queued the job.
func (f *Function) Launch(ctx context.Context, org, job string) error {
	payload, err := json.Marshal(cloud.JobInput{Org: org, Job: job})
	if err != nil {
		return err
	}
	if _, err := f.client.Invoke(ctx, &lambda.InvokeInput{FunctionName: &f.arn, InvocationType: types.InvocationTypeEvent, Payload: payload}); err != nil {
		return fmt.Errorf("launch job %s: %w", job, err)
	}
	return nil
}

// Lost reports false, as Lambda does not say. The service gives a job up when its time is over.
func (*Function) Lost(_, _ string) bool { return false }

// Await invokes the function, which must be the model's, on the work that was reserved under an ID, and waits for it.
func (f *Function) Await(ctx context.Context, org, id string) error {
	payload, err := json.Marshal(map[string]string{"org": org, "run": id})
	if err != nil {
		return err
	}
	out, err := f.client.Invoke(ctx, &lambda.InvokeInput{FunctionName: &f.arn, Payload: payload})
	switch {
	case err != nil:
		return fmt.Errorf("invoke the model's function: %w", err)
	case out.FunctionError != nil:
		return fmt.Errorf("the model's function failed: %.500s", out.Payload)
	}
	return nil
}
