// Package functions holds a folder for each Lambda function, and tests what they share.
package functions

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/start/api"
	"github.com/rehearsal/rehearsal/shared/start/apply"
	"github.com/rehearsal/rehearsal/shared/start/fail"
	"github.com/rehearsal/rehearsal/shared/start/job"
	"github.com/rehearsal/rehearsal/shared/start/model"
	"github.com/rehearsal/rehearsal/shared/start/report"
	"github.com/rehearsal/rehearsal/shared/start/task"
)

func open(name string, getenv func(string) string) (err error) {
	switch name {
	case deploy.API:
		_, err = api.Open(getenv)
	case deploy.Apply:
		_, err = apply.Open(getenv)
	case deploy.Job:
		_, err = job.Open(getenv)
	case deploy.Report:
		_, err = report.Open(getenv)
	case deploy.Fail:
		_, err = fail.Open(getenv)
	case deploy.Model:
		_, err = model.Open(getenv)
	default:
		_, err = task.Open(name, getenv)
	}
	return err
}

// required is the settings that have no default. Nothing is called while a function opens.
func required() map[string]string {
	return map[string]string{
		"AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		deploy.EnvBucket: "bucket", deploy.EnvTable: "table", deploy.EnvKey: "key", deploy.EnvIssuer: "http://127.0.0.1:9", deploy.EnvClientID: "page",
		deploy.EnvMachine(deploy.Rehearse): "machine", deploy.EnvMachine(deploy.Apply): "apply", deploy.EnvFunction(deploy.Job): "job",
	}
}

func TestEachFunctionReadsExactlyTheSettingsThatItDeclares(t *testing.T) {
	for i, f := range slices.Concat(deploy.Functions(), deploy.WithModel()) {
		env, read := required(), map[string]bool{}
		if i >= len(deploy.Functions()) {
			env[deploy.EnvModel], env[deploy.EnvFunction(deploy.Model)] = "bedrock", "model"
		}
		err := open(f.Name, func(name string) string {
			if !strings.HasPrefix(name, "AWS_") {
				read[name] = true
			}
			return env[name]
		})
		if got := slices.Sorted(maps.Keys(read)); err != nil || !slices.Equal(got, f.Settings()) {
			t.Errorf("%s reads %v with error %v, and declares %v", f.Name, got, err, f.Settings())
		}
	}
}

func TestAMissingSettingIsNamed(t *testing.T) {
	for missing := range required() {
		env := required()
		delete(env, missing)
		if err := open(deploy.API, func(name string) string { return env[name] }); err == nil || !strings.Contains(err.Error(), missing) {
			t.Errorf("without %s the error is %v", missing, err)
		}
	}
}

func links(t *testing.T, program string) string {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", program).Output()
	if err != nil {
		t.Fatalf("list %s: %v", program, err)
	}
	return string(out)
}

func TestAProgramLinksOnlyWhatItMayCall(t *testing.T) {
	for _, f := range deploy.WithModel() {
		linked := links(t, "./"+strings.ToLower(f.Name))
		for part, allowed := range map[string]bool{
			"bedrockruntime": f.Name == deploy.Model, "openai-go": false, "core/model": f.Name == deploy.Model,
			"aws-cdk-go": false, "modernc.org/sqlite": false, "huma": f.Name == deploy.API,
			"v2/service/s3": len(f.Reads) > 0, "v2/service/dynamodb": len(f.Commits) > 0, "v2/service/kms": f.Verifies,
			"v2/service/sfn": len(f.Starts) > 0, "v2/service/lambda": len(f.Invokes) > 0, "v2/service/secretsmanager": f.Pays || f.SignsIn || f.Shops,
		} {
			if strings.Contains(linked, part) && !allowed {
				t.Errorf("%s links %s", f.Name, part)
			}
		}
	}
	command := links(t, "../cmd/rehearsal")
	for _, part := range []string{"aws-cdk-go", "aws-lambda-go", "v2/service/s3", "v2/service/dynamodb", "v2/service/kms", "v2/service/sfn"} {
		if strings.Contains(command, part) {
			t.Errorf("the rehearsal command links %s", part)
		}
	}
}
