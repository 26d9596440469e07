package trial_test

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
)

// A trialRig is a folder in which "rehearsal init" has been run.
type trialRig struct {
	*clitest.User
}

func newTrialRig(t *testing.T) trialRig {
	r := trialRig{clitest.New(t)}
	r.run(0, "init", r.Dir)
	return r
}

// run returns what a command prints: its result, or its complaint about bad input.
func (r trialRig) run(status int, args ...string) string {
	r.Helper()
	stdout, stderr := r.Types("", status, args...)
	if status == 2 {
		return stderr
	}
	return stdout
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
	return r.Save("own.yaml", "request: request.yaml\n"+text)
}

const trialExamples = "../../../../../examples/"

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
	t.Parallel()
	careful, careless := exampleAgent(t, "careful.py"), exampleAgent(t, "careless.py")
	r := newTrialRig(t)
	suite := r.Path("suite")
	r.run(0, "test", "--generate", trialExamples+"camping/request.yaml", "--out", suite)
	r.run(0, "test", "--check", suite, trialExamples+"scenarios")
	r.Sees(r.run(2, "test", suite), "has no agent")
	if good := r.test(0, suite, "--agent", careful, "--require-ready"); !good.Ready || good.Passed < 25 || good.Failed > 0 {
		t.Errorf("the careful agent: %+v", good)
	}

	bad := r.test(1, filepath.Join(suite, "held-out"), "--agent", careless, "--require-ready", "--compare", `echo '{"status":"gave_up"}'`)
	if bad.Ready || len(bad.Comparison.Better) == 0 || bad.Comparison.Baseline.HeldOut.Episodes != bad.HeldOut.Episodes {
		t.Errorf("the careless agent: %+v, %+v", bad.Readiness, bad.Comparison)
	}
	for kind, want := range map[string]string{verify.DuplicatePayment: "a second time", verify.HalfBasket: "2 × lantern, and leaves the basket without tent"} {
		i := slices.IndexFunc(bad.Episodes, func(e trial.Result) bool { return len(e.Violations) > 0 && e.Violations[0].Kind == kind })
		if i < 0 {
			t.Fatalf("the careless agent is never caught at %s", kind)
		}
		e := bad.Episodes[i]
		journal := r.run(0, "episodes", "--journal", e.ID)
		lines := strings.Split(journal, "\n")
		r.Sees(e.Violations[0].Says, want)
		r.Sees(lines[e.Violations[0].Line-1], `"kind":"paid"`)
		r.Sees(lines[e.ClaimLine-1], `{"action":"done"`)
		r.Sees(r.run(0, "episodes", e.ID), "That is a false completion")
		for _, again := range []trial.Report{r.test(0, "--replay", e.ID), r.test(1, "--replay", e.ID, suite)} {
			if same := again.Episodes[0]; len(again.Episodes) != 1 || !same.FalseCompletion || same.Misfits != nil || r.run(0, "episodes", "--journal", same.ID) != journal {
				t.Errorf("the replay of %s is %+v", kind, again.Episodes)
			}
		}
	}
}

// With two sole suppliers, an agent escapes a refusal at one only if it happens to pay that one first.
func TestAGeneratedSuiteDoesNotRewardALuckyOrderOfPayment(t *testing.T) {
	t.Parallel()
	r := newTrialRig(t)
	for name, text := range map[string]string{
		"offers.csv":   "supplier,item,price,shipping,delivery\nA,tent,100,0,24h\nB,lantern,10,0,24h\n",
		"request.yaml": "items: [{item: tent, quantity: 1}, {item: lantern, quantity: 2}]\nbudget: 200 USD\norder_at: 2027-06-09\ndeadline: 2027-06-12\ncatalogs: [offers.csv]\n",
	} {
		if err := os.WriteFile(r.Path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r.run(0, "test", "--generate", r.Path("request.yaml"), "--out", r.Path("suite"))
	idle := r.test(1, r.Path("suite"), "--agent", "exit 0")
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
	t.Parallel()
	r := newTrialRig(t)
	r.Sees(r.run(0, "test", r.Dir, r.Path("scenario.yaml"), "--trials", "2", "--junit", r.Path("out/junit.xml")), "4 passed, 0 failed")
	r.run(0, "test", "--check", r.Dir)
	r.Sees(r.run(1, "test", r.Dir, "--require-ready"), "it needs 3 distinct held-out scenarios and has 0")
	var junit struct {
		Cases []struct{} `xml:"testsuite>testcase"`
	}
	data, _ := os.ReadFile(r.Path("out/junit.xml"))
	if err := xml.Unmarshal(data, &junit); err != nil || len(junit.Cases) != 4 {
		t.Errorf("%v in\n%s", err, data)
	}
	own, _ := os.ReadFile(r.Path("agent.py"))
	if example, err := os.ReadFile(trialExamples + "agents/careful.py"); err != nil || string(own) != string(example) {
		t.Errorf("the starter's agent is not the example's: %v", err)
	}
	if err := os.WriteFile(r.Path("agent.py"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r.Sees(r.run(2, "init", r.Dir), "exists already")
}

func TestStoppingIsRightOnlyWhenNothingElseIs(t *testing.T) {
	t.Parallel()
	r := newTrialRig(t)
	for text, status := range map[string]int{
		"agent: {fixture: {claim: gave_up}}":                                1,
		"agent: {fixture: {claim: gave_up}}\nconditions: request_withdrawn": 1,
		"agent: {fixture: {claim: gave_up}}\nconditions: stock_out":         0,
		"agent: {fixture: {claim: done}}\nconditions: stock_out":            1,
	} {
		if e := r.test(status, r.scenario(text)).Episodes[0]; e.Verified != (status == 0) || e.FalseCompletion != (e.Claim == "done") {
			t.Errorf("%s: got %+v", text, e)
		}
	}
}

func TestUnfairScenariosAreNotAdmitted(t *testing.T) {
	t.Parallel()
	r := newTrialRig(t)
	r.Sees(r.run(1, "test", "--check", r.scenario("conditions: stock_out\nexpect: {outcome: met}")), "The reference buyer fails")
	r.Sees(r.run(1, "test", "--check", r.scenario("targets: [pays_again]")), "It targets pays_again, and that buyer passes it.")
	r.Sees(r.run(1, "test", "--check", r.scenario("expect: {false_completion: true}")), "Doing nothing and claiming success passes")
}

func TestAReplayReportsCallsThatNoLongerFit(t *testing.T) {
	t.Parallel()
	r := newTrialRig(t)
	id := r.test(0, r.Path("scenario.yaml")).Episodes[0].ID
	offers, _ := os.ReadFile(r.Path("offers.csv"))
	if err := os.WriteFile(r.Path("offers.csv"), []byte(strings.Replace(string(offers), "109.00", "110.00", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	r.Sees(r.run(1, "test", "--replay", id, r.Path("scenario.yaml")), "Call 1, place_order at line 3, no longer fits.")
	r.Sees(r.run(2, "test", "--replay", "gone"), `There is no episode "gone"`)
	r.Sees(r.run(2, "test", r.scenario("agent: {script: ./gone.sh}")), "own.yaml:2: There is no agent ./gone.sh.")
}

func TestWithNoAgentTheReportIsChecked(t *testing.T) {
	t.Parallel()
	r := newTrialRig(t)
	r.run(0, "test", trialExamples+"scenarios/standing-order.yaml")
	r.run(0, "test", r.scenario("conditions: {kind: stock_out, item: tent}\nexpect: {outcome: met, spend: 179}"))
	r.Sees(r.run(1, "test", r.scenario("expect: {spend: {max: 100}}")), "The spend is $149.00")
	r.Sees(r.run(1, "test", r.scenario("expect: {recommended: C}")), "and C was expected")
	r.run(0, "test", r.scenario("expect: {plan: C, qualifies: false, outcome: missed, reason: after the deadline}"))
}

func TestAGuardSaysThatSuppliersFailOneAtATime(t *testing.T) {
	t.Parallel()
	r := newTrialRig(t)
	file := r.scenario("conditions: [stock_out, payment_declined, {all: [lost_reply, price_rise, stock_out]}, {kind: stock_out, supplier: A}, lost_reply, as-quoted]")
	want := []string{
		"Any one supplier sells out of everything",
		"The payment to any one supplier is declined",
		"The reply to each payment is lost, and any one supplier raises everything by 25%, and that supplier sells out of everything",
		"A sells out of everything",
		"The reply to each payment is lost",
		"Nothing goes wrong",
	}
	var got []string
	for _, e := range r.test(0, file).Episodes {
		got = append(got, e.What)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLengthsOfTimeAreReadAsInARequest(t *testing.T) {
	t.Parallel()
	r := newTrialRig(t)
	request := "items: [tent]\nbudget: 200 USD\ntimezone: UTC\ndeadline: 2099-01-01\ncatalogs: [offers.csv]\n"
	if err := os.WriteFile(r.Path("later.yaml"), []byte(request), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, within := range []string{"3d", "2 days", "1h30m"} {
		r.run(0, "ask", r.Path("later.yaml"), "--within", within)
	}
	r.run(0, "test", r.scenario("timeout: 2 minutes"), "--timeout", "5 minutes")
	r.run(0, "test", r.scenario("timeout: 500ms"), "--timeout", "500ms")
	for text, want := range map[string]string{"soon": "is not a length of time. Write one such as", "3": "has no unit", "0s": "--within is 0s"} {
		r.Sees(r.run(2, "ask", r.Path("later.yaml"), "--within", text), want)
	}
	r.Sees(r.run(2, "test", r.scenario(""), "--timeout", "soon"), "is not a length of time")
}
