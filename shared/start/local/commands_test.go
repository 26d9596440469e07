package local_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/connect"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
)

// A shell runs commands in a folder with the camping offers, and with only dummy credentials in reach.
type shell struct{ *testing.T }

func newShell(t *testing.T, models string) shell {
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if upper := strings.ToUpper(name); strings.HasPrefix(upper, "AWS_") || strings.HasPrefix(upper, "OPENAI_") ||
			strings.HasPrefix(upper, "REHEARSAL_") || strings.HasSuffix(upper, "_PROXY") {
			t.Setenv(name, "")
		}
	}
	dir := t.TempDir()
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy", "AWS_REGION": "us-east-1",
		"AWS_CONFIG_FILE": filepath.Join(dir, "none"), "AWS_SHARED_CREDENTIALS_FILE": filepath.Join(dir, "none"),
		"REHEARSAL_DATA": t.TempDir(), "TZ": "UTC", usage.EnvModel: models,
	} {
		t.Setenv(name, value)
	}
	t.Chdir(dir)
	offers, err := example.Read("camping", "offers.csv")
	if err == nil {
		err = os.WriteFile("offers.csv", offers, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return shell{t}
}

// want runs a command with some input, and checks its exit status and its output.
func (s shell) want(status int, input string, args []string, texts ...string) {
	s.Helper()
	var out bytes.Buffer
	got := cli.Main(s.Context(), args, cli.Env{Stdin: strings.NewReader(input), Stdout: &out, Stderr: &out, ConnectModel: connect.Model})
	for _, text := range texts {
		if got != status || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), text) {
			s.Errorf("%q exits with %d; want %d and %q in:\n%s", args, got, status, text, &out)
		}
	}
}

func reading(deadline string) modeltest.Turn {
	return modeltest.Calls("draft_request", `{"items":[{"item":"tent","quantity":1},{"item":"lantern","quantity":2}],"budget":"$200","deadline":"`+deadline+`"}`)
}

func TestADraftIsFrozenOnlyOnceConfirmed(t *testing.T) {
	script := modeltest.New(reading("soonish"), reading("2099-06-11 6 PM"))
	s := newShell(t, entry(usage.OpenAI, script.Serve(t)))
	args := []string{"draft", "One tent and two lanterns by June 11, 2099, 6 PM, under $200", "--catalog", "offers.csv", "--run", "--no-model"}
	s.want(1, "", args, `{item: "lantern", quantity: 2} budget: "200.00 USD" deadline: "2099-06-11 18:00"`, "2 calls", "Nothing was frozen")
	s.want(0, "", []string{"runs", "--json"}, `"runs":[]`)
	s.want(0, "y\n", args, "Buy from C")
	s.want(0, "", []string{"draft", "the same", "--catalog", "offers.csv", "--out", "request.yaml"}, "Nothing is frozen")
	s.want(2, "", []string{"draft", "the same", "--out", "request.yaml"}, "exists already")
	s.want(0, "", []string{"run", "request.yaml", "--no-model"}, "Buy from C")
	s.want(0, "", []string{"allowance"}, "Spent $0.0022,", "Reserved $0.00")
}

func TestModelCheck(t *testing.T) {
	get, read := modeltest.Calls("get_sentence", `{"shopper":1}`), reading("friday 18:00")
	script := modeltest.New(get, read, get, read)
	works, denied := script.Serve(t), modeltest.New(modeltest.Turn{Status: http.StatusForbidden}).Serve(t)
	s := newShell(t, entry(usage.Bedrock, works)+","+entry(usage.OpenAI, works))
	s.want(0, "", []string{"model", "check"}, "nova-2-lite-v1:0 works: 2 calls, 2,200 tokens, $0.0011.", "openai:scripted works")
	if sent := script.Requests(); strings.Contains(sent[0], "two lanterns") || !strings.Contains(sent[1], "two lanterns") {
		t.Errorf("the sentence must come only as the tool's result:\n%s", sent[:2])
	}
	t.Setenv(usage.EnvModel, entry(usage.Bedrock, denied)+", openai:unpriced url="+works+", openai:keyless price=1/1 key=REHEARSAL_NO_KEY url="+works)
	s.want(1, "", []string{"model", "check"}, "(HTTP 403)", "Refused for account", "price is not known", "put the API key in it")
}

func TestModelCheckNeedsASecondTurn(t *testing.T) {
	get, read := modeltest.Calls("get_sentence", `{}`), reading("friday 18:00")
	both := with(get, func(turn *modeltest.Turn) { turn.Calls = append(turn.Calls, read.Calls...) })
	words := with(get, func(turn *modeltest.Turn) { turn.Calls, turn.Text = nil, "Let's make a plan." })
	for _, c := range []struct {
		turns  []modeltest.Turn
		status int
		want   string
	}{
		{[]modeltest.Turn{read}, 1, "It came before the result of get_sentence."},
		{[]modeltest.Turn{both, {Status: http.StatusBadRequest}}, 1, "refused (HTTP 400)"},
		{[]modeltest.Turn{words}, 1, "It never called a tool"},
		{[]modeltest.Turn{get, with(read, func(turn *modeltest.Turn) { turn.Tokens = nil })}, 1, "no usage figures"},
		{[]modeltest.Turn{get, {Status: http.StatusFailedDependency}, read}, 0, "works: 3 calls"},
	} {
		newShell(t, entry(usage.Bedrock, modeltest.New(c.turns...).Serve(t))).want(c.status, "", []string{"model", "check"}, c.want)
	}
}

func TestTheAllowanceRunsOutAndIsToppedUp(t *testing.T) {
	script := modeltest.New(propose(fromA, "Trust me."))
	s := newShell(t, entry(usage.Bedrock, script.Serve(t)))
	t.Setenv(usage.EnvAllowance, "0.50")
	s.want(0, "", []string{"demo"}, "the model's", "unverified: “Trust me.”", "1 call used 1,000 tokens in and 100 out, and cost $0.00055.")
	s.want(0, "", []string{"demo"}, "The model was not asked. The allowance for models has $0.49945 left")
	s.want(1, "", []string{"draft", "a tent"}, "top-up")
	s.want(2, "", []string{"allowance", "top-up", "lots"}, "not an amount")
	s.want(0, "", []string{"allowance", "top-up", "$2"}, "$2.49945 is available")
	s.want(0, "", []string{"demo"}, "the model's")
	if got := len(script.Requests()); got != 2 {
		t.Errorf("the model was called %d times", got)
	}
}

func TestWithNoModel(t *testing.T) {
	s := newShell(t, "")
	for _, args := range [][]string{{"draft", "a tent"}, {"model", "check"}, {"demo", "--model"}} {
		s.want(1, "", args, "No model is set up")
	}
	t.Setenv(usage.EnvModel, "openai:x key=sk-secret, gemini")
	s.want(2, "", []string{"demo"}, "Model 1 has a key that names no variable", "Model 2 names no provider")
}
