package local_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model/modeltest"
)

// families has a model of each kind that the scripted providers hold to rules of its own.
var families = []string{
	"openai:gemini-3-flash", "openai:deepseek-v4", "openai:gpt-5.6 api=responses", "openai:gpt-4.1 api=responses",
	"bedrock:us.anthropic.claude-sonnet-5", "bedrock:us.amazon.nova-pro-v1:0",
}

func drafts(t *testing.T, script *modeltest.Script, names ...string) models.Drafted {
	t.Helper()
	options := " price=1/1 url=" + script.Serve(t)
	r := rigWith(t, strings.Join(names, options+",")+options)
	drafted, err := r.Draft(t.Context(), apptest.Shopper, models.Sentence{Sentence: "A tent"})
	r.Must(err)
	return drafted
}

// wanders returns a turn with words and some calls, none of which ends the work.
func wanders(calls int) modeltest.Turn {
	return with(reading("soonish"), func(turn *modeltest.Turn) { turn.Text, turn.Calls = "Let me try.", slices.Repeat(turn.Calls, calls) })
}

// The scripted provider fails the test if reasoning is lost, changed, moved, or sent to another model.
func TestReasoningGoesBackOnlyToTheModelThatGaveIt(t *testing.T) {
	words := with(wanders(0), func(turn *modeltest.Turn) { turn.Text = "Hm." })
	for _, first := range families {
		for _, second := range slices.DeleteFunc(slices.Clone(families), func(other string) bool { return other == first }) {
			t.Run(first+" then "+second, func(t *testing.T) {
				t.Parallel()
				script := modeltest.New(wanders(2), words, wanders(9), modeltest.Turn{Status: http.StatusForbidden}, wanders(1), reading("friday"))
				if got := drafts(t, script, first, second); !strings.HasPrefix(second, got.Model) || got.Usage.Calls != 6 {
					t.Errorf("%s answered after %d calls", got.Model, got.Usage.Calls)
				}
				if last := script.Requests()[5]; strings.Count(last, "Let me try.") != 3 || strings.Count(last, "Only the first 8 calls") != 1 {
					t.Errorf("the conversation is not whole:\n%s", last)
				}
			})
		}
	}
}

func TestOnlyNovaGetsNovasSettings(t *testing.T) {
	for id, want := range map[string]string{
		"us.amazon.nova-pro-v1:0":      `{"maxTokens":4096,"temperature":0} {"inferenceConfig":{"topK":1}}`,
		"eu.amazon.nova-2-lite-v1:0":   `{"maxTokens":4096,"temperature":0} null`,
		"us.anthropic.claude-sonnet-5": `{"maxTokens":4096} null`,
	} {
		script := modeltest.New(reading("friday"))
		drafts(t, script, "bedrock:"+id)
		var sent struct{ InferenceConfig, AdditionalModelRequestFields map[string]any }
		if err := json.Unmarshal([]byte(script.Requests()[0]), &sent); err != nil {
			t.Fatal(err)
		}
		config, _ := json.Marshal(sent.InferenceConfig)
		more, _ := json.Marshal(sent.AdditionalModelRequestFields)
		if got := string(config) + " " + string(more); got != want {
			t.Errorf("%s is sent %s", id, got)
		}
	}
}

func TestARejectedReplyCostsAtMostItsOwnCall(t *testing.T) {
	script := modeltest.New(modeltest.Turn{Status: http.StatusFailedDependency}, propose(fromB, ""))
	r := rigWith(t, entry(usage.Bedrock, script.Serve(t)))
	run := r.Go()
	cells(r, run)
	balance, err := r.Allowance(t.Context(), apptest.Shopper)
	r.Must(err)
	// The longest reply alone costs $0.01024.
	m := r.ReportOf(run).Model
	if m.Plan == "" || m.Unmetered != 1 || balance.Kept < usage.Dollar/100 || balance.Kept > usage.Dollar/50 || m.Charged != balance.Spent+balance.Kept {
		t.Errorf("%+v leaves %+v", m, balance)
	}
	if !strings.Contains(m.Says, "charged "+m.Charged.String()+", the most") {
		t.Errorf("the report says %q", m.Says)
	}
}
