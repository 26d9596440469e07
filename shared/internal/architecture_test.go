package internal_test

import (
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/rehearsal/rehearsal/"

// short drops the module from import paths, and shared/internal too.
var short = strings.NewReplacer(module+"shared/internal/", "", module, "").Replace

// An importRule limits what the packages in from link, directly or not. Each name stands for a package and all below it.
type importRule struct {
	why                 string
	from, never, except []string
}

var importRules = []importRule{
	{why: "core knows nothing of purchases or deployments", from: []string{"core"}, never: []string{"buy", "app", "shared/deploy", "shared/start", "statemachine"}},
	{why: "purchases do not depend on how they are reached", from: []string{"buy", "shared/deploy"}, never: []string{"app", "shared/start"}},
	{why: "every function links deploy", from: []string{"shared/deploy"}, never: []string{"buy", "net/http"}},
	{
		why: "the service works the same behind every interface and on every home", from: []string{"app/service"},
		never: []string{"app", "core/store/files", "core/store/sqlite", "core/store/dynamo", "core/store/s3"}, except: []string{"app/service"},
	},
	{why: "documents are plain data", from: []string{"buy/doc"}, never: []string{"buy", "core/store", "net/http"}},
	{why: "the verifier shares no code with what it checks", from: []string{"buy/verify"}, never: []string{"buy"}, except: []string{"buy/doc"}},
	{why: "a report's numbers come only from verified cells", from: []string{"buy/report"}, never: []string{"buy"}, except: []string{"buy/doc", "buy/verify", "buy/format1"}},
	{why: "the first version's wording is frozen", from: []string{"buy/format1"}, never: []string{"buy"}, except: []string{"buy/doc"}},
	{why: "an audit checks evidence without producing it again", from: []string{"buy/audit"}, never: []string{"buy/world", "buy/executor", "buy/planner"}},
	{why: "the executor cannot tell a rehearsal from a real purchase", from: []string{"buy/executor"}, never: []string{"buy"}, except: []string{"buy/doc", "buy/merchant"}},
	{why: "planners only propose", from: []string{"buy/planner"}, never: []string{"buy/report", "buy/evidence", "core/store", "core/decision", "net/http"}},
	{
		why: "what pays has no model, and can neither plan nor sign with KMS", from: []string{"buy/apply", "functions/apply"},
		never: []string{
			"core/model", "core/tool", "core/sign/kms", "buy/assistant", "buy/planner", "app/service",
			"github.com/aws/aws-sdk-go-v2/service/bedrockruntime", "github.com/openai", "github.com/modelcontextprotocol",
		},
	},
	{why: "the binary holds no CDK and no test code", from: []string{"cmd"}, never: []string{"github.com/aws/aws-cdk-go", "github.com/aws/jsii-runtime-go", "testing"}},
}

// faults returns how a rule is broken, given what each package links.
// A name that matches no package is a fault too, so that a rename cannot disable the rule.
func (r importRule) faults(links map[string][]string) (faults []string) {
	under := func(pkg string, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return pkg == name || strings.HasPrefix(pkg, name+"/") })
	}
	packages := slices.Sorted(maps.Keys(links))
	for _, name := range slices.Concat(r.from, r.never, r.except) {
		if !slices.ContainsFunc(packages, func(pkg string) bool { return under(pkg, name) }) {
			faults = append(faults, "there is no package "+name+"; give the rule its new name")
		}
	}
	for _, pkg := range packages {
		if !under(pkg, r.from...) {
			continue
		}
		for _, linked := range links[pkg] {
			if under(linked, r.never...) && !under(linked, r.except...) {
				faults = append(faults, pkg+" links "+linked)
			}
		}
	}
	return faults
}

func TestImportRules(t *testing.T) {
	// The test cache does not see what go list reads. Listing the folders here makes any edit run the test again.
	for _, dir := range []string{"..", "../../cmd", "../../functions"} {
		if err := filepath.WalkDir(dir, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	links := map[string][]string{}
	for line := range strings.Lines(short(goList(t, "-deps", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "../../..."))) {
		fields := strings.Fields(line)
		links[fields[0]] = fields[1:]
	}
	for _, rule := range importRules {
		for _, fault := range rule.faults(links) {
			t.Errorf("%s, but %s", rule.why, fault)
		}
	}
}

func TestAnImportRuleCanFail(t *testing.T) {
	links := map[string][]string{"low/a": {"high/b", "high/ok", "higher"}, "high/b": {"high/ok"}, "high/ok": nil, "higher": nil}
	rule := importRule{from: []string{"low"}, never: []string{"high", "renamed"}, except: []string{"high/ok"}}
	if got, want := rule.faults(links), []string{"there is no package renamed; give the rule its new name", "low/a links high/b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func goList(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go list %q: %v\n%s", args, err, &stderr)
	}
	return string(out)
}
