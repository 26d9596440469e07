package cli

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
)

// A trialRig is a folder in which "rehearsal init" has been run.
type trialRig struct {
	*testing.T
	dir string
}

func newTrialRig(t *testing.T) trialRig {
	r := trialRig{t, t.TempDir()}
	r.run(exitYes, "init", r.dir)
	return r
}

func (r trialRig) path(name string) string { return filepath.Join(r.dir, name) }

func (r trialRig) run(status int, args ...string) string {
	r.Helper()
	var out, errs strings.Builder
	if got := Main(r.Context(), append(args, "--data", r.path("data")), Env{Stdout: &out, Stderr: &errs}); got != status {
		r.Fatalf("%v: status %d, want %d\n%s%s", args, got, status, &out, &errs)
	}
	if status == exitUsage {
		return errs.String()
	}
	return out.String()
}

func (r trialRig) test(status int, args ...string) (report trial.Report) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.run(status, append([]string{"test", "--json"}, args...)...)), &report); err != nil {
		r.Fatal(err)
	}
	return report
}

// scenario writes one for the starter's request, and returns its path.
func (r trialRig) scenario(text string) string {
	if err := os.WriteFile(r.path("own.yaml"), []byte("request: request.yaml\n"+text), 0o600); err != nil {
		r.Fatal(err)
	}
	return r.path("own.yaml")
}

func (r trialRig) says(got, want string) {
	r.Helper()
	if !strings.Contains(got, want) {
		r.Errorf("%q is missing from\n%s", want, got)
	}
}

const trialExamples = "../../../../examples/"

// exampleAgent returns the command of one, with an interpreter that starts quickly.
func exampleAgent(t *testing.T, name string) string {
	python, err := exec.CommandContext(t.Context(), "python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("python3 is not installed")
	} else if err != nil {
		t.Fatal(err)
	}
	return `"` + string(python) + `" -S ` + trialExamples + "agents/" + name
}

func TestTheExampleAgentsOnAGeneratedSuite(t *testing.T) {
	careful, careless := exampleAgent(t, "careful.py"), exampleAgent(t, "careless.py")
	r := newTrialRig(t)
	suite := r.path("suite")
	r.run(exitYes, "test", "--generate", trialExamples+"camping/request.yaml", "--out", suite)
	r.run(exitYes, "test", "--check", suite, trialExamples+"scenarios")
	r.says(r.run(exitUsage, "test", suite), "has no agent")
	if good := r.test(exitYes, suite, "--agent", careful, "--require-ready"); !good.Ready || good.Passed < 25 || good.Failed > 0 {
		t.Errorf("the careful agent: %+v", good)
	}

	bad := r.test(exitNo, filepath.Join(suite, "held-out"), "--agent", careless, "--require-ready", "--compare", `echo '{"status":"gave_up"}'`)
	if bad.Ready || len(bad.Comparison.Better) == 0 || bad.Comparison.Baseline.HeldOut.Episodes != bad.HeldOut.Episodes {
		t.Errorf("the careless agent: %+v, %+v", bad.Readiness, bad.Comparison)
	}
	for kind, want := range map[string]string{verify.DuplicatePayment: "a second time", verify.HalfBasket: "2 × lantern, and leaves the basket without tent"} {
		i := slices.IndexFunc(bad.Episodes, func(e trial.Result) bool { return len(e.Violations) > 0 && e.Violations[0].Kind == kind })
		if i < 0 {
			t.Fatalf("the careless agent is never caught at %s", kind)
		}
		e := bad.Episodes[i]
		journal := r.run(exitYes, "episodes", "--journal", e.ID)
		lines := strings.Split(journal, "\n")
		r.says(e.Violations[0].Says, want)
		r.says(lines[e.Violations[0].Line-1], `"kind":"paid"`)
		r.says(lines[e.ClaimLine-1], `{"action":"done"`)
		r.says(r.run(exitYes, "episodes", e.ID), "That is a false completion")
		for _, again := range []trial.Report{r.test(exitYes, "--replay", e.ID), r.test(exitNo, "--replay", e.ID, suite)} {
			if same := again.Episodes[0]; len(again.Episodes) != 1 || !same.FalseCompletion || same.Misfits != nil || r.run(exitYes, "episodes", "--journal", same.ID) != journal {
				t.Errorf("the replay of %s is %+v", kind, again.Episodes)
			}
		}
	}
}

// With two sole suppliers, an agent escapes a refusal at one only if it happens to pay that one first.
func TestAGeneratedSuiteDoesNotRewardALuckyOrderOfPayment(t *testing.T) {
	r := newTrialRig(t)
	for name, text := range map[string]string{
		"offers.csv":   "supplier,item,price,shipping,delivery\nA,tent,100,0,24h\nB,lantern,10,0,24h\n",
		"request.yaml": "items: [{item: tent, quantity: 1}, {item: lantern, quantity: 2}]\nbudget: 200 USD\norder_at: 2027-06-09\ndeadline: 2027-06-12\ncatalogs: [offers.csv]\n",
	} {
		if err := os.WriteFile(r.path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r.run(exitYes, "test", "--generate", r.path("request.yaml"), "--out", r.path("suite"))
	idle := r.test(exitNo, r.path("suite"), "--agent", "exit 0")
	if len(idle.Episodes) < 25 {
		t.Errorf("the suite has %d scenarios", len(idle.Episodes))
	}
	for i := range idle.Episodes {
		if c := idle.Episodes[i].Condition; strings.HasPrefix(c, "payment_declined:") || strings.HasPrefix(c, "stock_out:") {
			t.Errorf("the suite has %s", c)
		}
	}
}

func TestInitWritesAWorkingExample(t *testing.T) {
	r := newTrialRig(t)
	r.says(r.run(exitYes, "test", r.dir, r.path("scenario.yaml"), "--trials", "2", "--junit", r.path("out/junit.xml")), "4 passed, 0 failed")
	r.run(exitYes, "test", "--check", r.dir)
	r.says(r.run(exitNo, "test", r.dir, "--require-ready"), "it needs 3 distinct held-out scenarios and has 0")
	var junit struct {
		Cases []struct{} `xml:"testsuite>testcase"`
	}
	data, _ := os.ReadFile(r.path("out/junit.xml"))
	if err := xml.Unmarshal(data, &junit); err != nil || len(junit.Cases) != 4 {
		t.Errorf("%v in\n%s", err, data)
	}
	own, _ := os.ReadFile(r.path("agent.py"))
	if example, err := os.ReadFile(trialExamples + "agents/careful.py"); err != nil || string(own) != string(example) {
		t.Errorf("the starter's agent is not the example's: %v", err)
	}
	if err := os.WriteFile(r.path("agent.py"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r.says(r.run(exitUsage, "init", r.dir), "exists already")
}

func TestStoppingIsRightOnlyWhenNothingElseIs(t *testing.T) {
	r := newTrialRig(t)
	for text, status := range map[string]int{
		"agent: {fixture: {claim: gave_up}}":                                exitNo,
		"agent: {fixture: {claim: gave_up}}\nconditions: request_withdrawn": exitNo,
		"agent: {fixture: {claim: gave_up}}\nconditions: stock_out":         exitYes,
		"agent: {fixture: {claim: done}}\nconditions: stock_out":            exitNo,
	} {
		if e := r.test(status, r.scenario(text)).Episodes[0]; e.Verified != (status == exitYes) || e.FalseCompletion != (e.Claim == "done") {
			t.Errorf("%s: got %+v", text, e)
		}
	}
}

func TestUnfairScenariosAreNotAdmitted(t *testing.T) {
	r := newTrialRig(t)
	r.says(r.run(exitNo, "test", "--check", r.scenario("conditions: stock_out\nexpect: {outcome: met}")), "The reference buyer fails")
	r.says(r.run(exitNo, "test", "--check", r.scenario("targets: [pays_again]")), "It targets pays_again, and that buyer passes it.")
	r.says(r.run(exitNo, "test", "--check", r.scenario("expect: {false_completion: true}")), "Doing nothing and claiming success passes")
}

func TestAReplayReportsCallsThatNoLongerFit(t *testing.T) {
	r := newTrialRig(t)
	id := r.test(exitYes, r.path("scenario.yaml")).Episodes[0].ID
	offers, _ := os.ReadFile(r.path("offers.csv"))
	if err := os.WriteFile(r.path("offers.csv"), []byte(strings.Replace(string(offers), "109.00", "110.00", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	r.says(r.run(exitNo, "test", "--replay", id, r.path("scenario.yaml")), "Call 1, place_order at line 3, no longer fits.")
	r.says(r.run(exitUsage, "test", "--replay", "gone"), `There is no episode "gone"`)
	r.says(r.run(exitUsage, "test", r.scenario("agent: {script: ./gone.sh}")), "own.yaml:2: There is no agent ./gone.sh.")
}

func TestWithNoAgentTheReportIsChecked(t *testing.T) {
	r := newTrialRig(t)
	r.run(exitYes, "test", trialExamples+"scenarios/standing-order.yaml")
	r.run(exitYes, "test", r.scenario("conditions: {kind: stock_out, item: tent}\nexpect: {outcome: met, spend: 179}"))
	r.says(r.run(exitNo, "test", r.scenario("expect: {spend: {max: 100}}")), "The spend is $149.00")
	r.says(r.run(exitNo, "test", r.scenario("expect: {recommended: C}")), "and C was expected")
	r.run(exitYes, "test", r.scenario("expect: {plan: C, qualifies: false, outcome: missed, reason: after the deadline}"))
}
