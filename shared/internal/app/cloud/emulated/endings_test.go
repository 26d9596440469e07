package emulated

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

func (r *rig) execution(t *testing.T, id string) *sfn.DescribeExecutionOutput {
	client := sfn.NewFromConfig(r.moto)
	for _, e := range must(client.ListExecutions(t.Context(), &sfn.ListExecutionsInput{StateMachineArn: &r.machine})).Executions {
		if strings.HasPrefix(*e.Name, id) {
			return must(client.DescribeExecution(t.Context(), &sfn.DescribeExecutionInput{ExecutionArn: e.ExecutionArn}))
		}
	}
	return nil
}

// stalled starts a run whose first task does not finish until it is released
// or the test ends. moto notices that an execution was stopped only after that.
func (r *rig) stalled(t *testing.T) (id string, release func()) {
	ctx, release := context.WithCancel(t.Context())
	reached := make(chan struct{}, 10)
	r.hooks.on(t, "s3:PutObject", "propose/", func(string) error {
		reached <- struct{}{}
		<-ctx.Done()
		return nil
	})
	id = r.begin(t, oneShard)
	eventually(t, "the first task", func() bool { return len(reached) > 0 })
	return id, release
}

func (r *rig) neverStarted(t *testing.T) {
	var mended atomic.Bool
	r.hooks.on(t, "states:StartExecution", "", func(string) error {
		if mended.Load() {
			return nil
		}
		return errors.New("lost")
	})
	id := r.begin(t, oneShard)
	if r.execution(t, id) != nil {
		t.Fatal("the execution started")
	}
	mended.Store(true)
	r.await(t, id, runs.Open)
}

func (r *rig) aborted(t *testing.T) {
	id, release := r.stalled(t)
	must(sfn.NewFromConfig(r.moto).StopExecution(t.Context(), &sfn.StopExecutionInput{ExecutionArn: r.execution(t, id).ExecutionArn}))
	release()
	if why := r.await(t, id, runs.Failed).Failure; !strings.Contains(why.Message, "stopped from outside") {
		t.Errorf("the failure is %v", why)
	}
}

// timedOutUnwatched sends the event itself, as moto neither times out nor tells EventBridge.
func (r *rig) timedOutUnwatched(t *testing.T) {
	id, _ := r.stalled(t)
	for _, status := range []string{"TIMED_OUT", "ABORTED"} {
		event := object{"source": "aws.states", "detail": object{"status": status, "input": r.execution(t, id).Input, "error": nil}}
		if output, failed := r.function(deploy.Fail).invoke(must(json.Marshal(event))); failed {
			t.Fatalf("%s", output)
		}
	}
	if why := r.await(t, id, runs.Failed).Failure; !strings.Contains(why.Message, "ran out of time") {
		t.Errorf("the failure is %v", why)
	}
}

func (r *rig) cancelled(t *testing.T) {
	id, release := r.stalled(t)
	r.ok(t, "POST /runs/"+id+"/cancel", nil)
	release()
	r.await(t, id, runs.Cancelled)
	eventually(t, "the execution to stop", func() bool { return r.execution(t, id).Status == "ABORTED" })
}

func (r *rig) tasksTwice(t *testing.T) {
	before := r.await(t, r.begin(t, oneShard), runs.Open)
	input := must(json.Marshal(object{"org": as[auth.Principal](r.ok(t, "GET /me", nil)).Org, "run": before.ID}))
	for _, name := range []string{deploy.Propose, deploy.Seal, deploy.Simulate, deploy.Verify, deploy.Report, deploy.Fail} {
		if output, failed := r.function(name).invoke(input); failed {
			t.Errorf("%s again: %s", name, output)
		}
	}
	if after := r.await(t, before.ID, runs.Open); after.Result.Report != before.Result.Report {
		t.Error("the report changed")
	}
}
