package backend

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/test/aws/awstest"
)

func TestEnsure(t *testing.T) {
	described := func(body string) awstest.Fault { return awstest.Answer(http.StatusOK, body) }
	failure := func(name string) awstest.Fault { return awstest.Answer(http.StatusBadRequest, `{"__type":"`+name+`"}`) }
	absent := failure("ExecutionDoesNotExist")
	for name, c := range map[string]struct {
		answers []awstest.Fault
		// says is in the error, which ends the run only if it is a refusal.
		says    string
		refused bool
	}{
		"running":         {answers: []awstest.Fault{described(`{"status":"RUNNING"}`)}},
		"never started":   {answers: []awstest.Fault{absent, described("{}")}},
		"started by now":  {answers: []awstest.Fault{absent, failure("ExecutionAlreadyExists")}},
		"cannot start":    {[]awstest.Fault{absent, failure("ExecutionLimitExceeded")}, "ExecutionLimitExceeded", false},
		"cannot be seen":  {[]awstest.Fault{failure("AccessDeniedException")}, "AccessDenied", false},
		"timed out":       {[]awstest.Fault{described(`{"status":"TIMED_OUT"}`)}, "ran out of time", true},
		"aborted":         {[]awstest.Fault{described(`{"status":"ABORTED"}`)}, "stopped", true},
		"failed":          {[]awstest.Fault{described(`{"status":"FAILED","error":"States.Runtime"}`)}, "States.Runtime", true},
		"ended unnoticed": {[]awstest.Fault{described(`{"status":"SUCCEEDED"}`)}, "without recording", true},
	} {
		server := awstest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Errorf("%s: one call too many", name) }))
		server.FailNext(c.answers...)
		err := newWorkflow(server.Config, "machine").Ensure(t.Context(), run.Run{Org: "acme", ID: "run"})
		if (err == nil) != (c.says == "") || err != nil && !strings.Contains(err.Error(), c.says) || (refusal.As(err) != nil) != c.refused {
			t.Errorf("%s: error is %v", name, err)
		}
	}
}

func TestAnyOrganisationGivesAValidName(t *testing.T) {
	w := &workflow{machine: "arn:aws:states:us-east-1:1:stateMachine:m"}
	name, arn := w.execution(strings.Repeat("Ünïon: *", 100), "0123456789abcdef")
	other, _ := w.execution("acme", "0123456789abcdef")
	if !regexp.MustCompile(`^[\w-]{1,80}$`).MatchString(name) || name == other || arn != "arn:aws:states:us-east-1:1:execution:m:"+name {
		t.Errorf("the name is %q and the ARN %q", name, arn)
	}
}
