package internal_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/rehearsal/rehearsal/"

// dependencies returns everything that each of some packages links, with ours named from shared/internal.
func dependencies(t *testing.T, patterns ...string) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", `{{.ImportPath}} {{join .Deps " "}}`}, patterns...)...).Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %s: %v", patterns, err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module+"shared/internal/", "")) {
		fields := strings.Fields(line)
		all[fields[0]] = fields[1:]
	}
	return all
}

func TestImportsPointDown(t *testing.T) {
	for from, rule := range map[string]struct{ never, except []string }{
		"./core/...":     {never: []string{"buy/", "app/"}},
		"./buy/...":      {never: []string{"app/"}},
		"./buy/doc":      {never: []string{"buy/", "core/store", "net/http"}},
		"./buy/verify":   {never: []string{"buy/"}, except: []string{"buy/doc"}},
		"./buy/report":   {never: []string{"buy/"}, except: []string{"buy/doc", "buy/verify", "buy/format1"}},
		"./buy/format1":  {never: []string{"buy/"}, except: []string{"buy/doc"}},
		"./buy/audit":    {never: []string{"buy/world", "buy/executor", "buy/planner"}},
		"./buy/executor": {never: []string{"buy/"}, except: []string{"buy/doc", "buy/merchant"}},
		"./buy/planner":  {never: []string{"buy/report", "buy/evidence", "core/store", "core/decision", "net/http"}},
		"../../cmd/...":  {never: []string{"github.com/aws/aws-cdk-go", "github.com/aws/jsii", "testing"}},
	} {
		for name, linked := range dependencies(t, from) {
			for _, dependency := range linked {
				forbidden := slices.ContainsFunc(rule.never, func(prefix string) bool { return strings.HasPrefix(dependency, prefix) })
				if forbidden && !slices.Contains(rule.except, dependency) {
					t.Errorf("%s links %s", name, dependency)
				}
			}
		}
	}
}

// The verifier may use money's and the calendar's types and words, but not their arithmetic.
func TestTheVerifierDoesItsOwnArithmetic(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, "./buy/verify").Output()
	if err != nil {
		t.Fatal(err)
	}
	borrowed := regexp.MustCompile(`Currency\.(Line|Minor)\(|\.(Percent|PercentDown|Times|Raised|Plus|Shift|RoundUp|Covering|Local)\(|Zone\([^)]*\)\.At\(`)
	for path := range strings.Lines(string(out)) {
		source, err := os.ReadFile(strings.TrimSpace(path))
		if call := borrowed.Find(source); err != nil || call != nil {
			t.Errorf("%s uses %s; %v", path, call, err)
		}
	}
}
