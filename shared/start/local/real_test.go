package local_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/connect"
)

var realModel = flag.Bool("real-model", false, "call the model that "+usage.EnvModel+" names")

// answerOf runs a command on this machine, and returns the JSON that it prints. It must exit with one of the statuses.
func answerOf[T any](t *testing.T, command []string, statuses ...int) (answer T) {
	t.Helper()
	var out, log bytes.Buffer
	env := cli.Env{Stdin: strings.NewReader(""), Stdout: &out, Stderr: &log, ConnectModel: connect.Model}
	status := cli.Main(t.Context(), append(command, "--local", "--json"), env)
	if err := json.Unmarshal(out.Bytes(), &answer); err != nil || !slices.Contains(statuses, status) {
		t.Fatalf("%q exits with %d: %v\n%s%s", command, status, err, &out, &log)
	}
	return answer
}

// settled checks that nothing is still reserved, and returns what the allowance has paid.
func settled(t *testing.T) usage.Cost {
	t.Helper()
	b := answerOf[allowance.Balance](t, []string{"allowance"}, 0)
	if b.Reserved != 0 || b.Available != b.Granted-b.Spent-b.Kept {
		t.Errorf("the allowance is not settled: %+v", b)
	}
	return b.Spent + b.Kept
}

// demoReport rehearses the camping example, and returns the report from a bundle that has been verified.
func demoReport(t *testing.T, choice string) (report doc.Report) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "bundle")
	answerOf[any](t, []string{"demo", choice, "--out", dir}, 0)
	answerOf[any](t, []string{"verify", dir}, 0)
	stored, err := os.ReadFile(filepath.Join(dir, doc.ReportFile))
	if err == nil {
		err = json.Unmarshal(stored, &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// The model may answer as badly as it likes, so long as it answers.
func TestARealModel(t *testing.T) {
	if !*realModel {
		t.Skip(`"make test-model" runs this`)
	}
	if os.Getenv(usage.EnvModel) == "" {
		t.Fatalf("name a model, such as %s='openai:local url=http://127.0.0.1:8080/v1 price=1/1'", usage.EnvModel)
	}
	t.Run("run", func(t *testing.T) {
		t.Setenv("REHEARSAL_DATA", t.TempDir())
		plain, report := demoReport(t, "--no-model"), demoReport(t, "--model")
		m := report.Model
		t.Logf("%+v", *m)
		if m.Name == "" {
			t.Error("no model answered, so this shows nothing; a slow one needs a longer " + usage.EnvTime)
		}
		if (report.Plan(m.Plan) != nil) == (m.Failure != "") {
			t.Error("the report must have either the model's plan or the reason why there is none")
		}
		for _, plan := range plain.Plans {
			if got := report.Plan(plan.ID); got == nil || got.Required != plan.Required {
				t.Errorf("the model changed how plan %s does", plan.ID)
			}
		}
		if paid := settled(t); paid != m.Charged {
			t.Errorf("the allowance paid %s, and the report says %s", paid, m.Charged)
		}
	})
	t.Run("check", func(t *testing.T) {
		t.Setenv("REHEARSAL_DATA", t.TempDir())
		var charged usage.Cost
		for _, check := range answerOf[struct{ Models []models.ModelCheck }](t, []string{"model", "check"}, 0, 1).Models {
			t.Logf("%+v", check)
			charged += check.Usage.Charged
		}
		if paid := settled(t); paid != charged {
			t.Errorf("the allowance paid %s, and the checks say %s", paid, charged)
		}
	})
	t.Run("draft", func(t *testing.T) {
		t.Setenv("REHEARSAL_DATA", t.TempDir())
		// A draft may be refused, as a failure or as having nothing to buy.
		t.Log(answerOf[any](t, []string{"draft", "One tent and two lanterns by Friday 6 PM, under $200"}, 0, 1, 2, 3))
		t.Logf("The allowance paid %s.", settled(t))
	})
}
