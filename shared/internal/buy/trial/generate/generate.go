// Package generate writes a suite of fair scenarios for a request.
package generate

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/buyers"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A File is one scenario of a suite. Its Name is relative to the suite's folder, with slashes.
type File struct {
	Name    string
	Data    []byte
	HeldOut bool
}

// HeldOutFolder holds the scenarios that count towards readiness.
const HeldOutFolder = "held-out"

// Suite returns scenarios for the request at a path, to be written to dir. Each
// has passed [trial.Check], expects what the reference buyer achieves, and
// targets the careless buyers that it catches. Every third is held out.
// progress is told how many there are so far.
func Suite(ctx context.Context, l *scenario.Loader, request, dir string, progress func(int)) ([]File, error) {
	shop, err := l.Shop(ctx, request)
	if err != nil {
		return nil, err
	}
	g := generator{loader: l, shop: shop, request: request, dir: dir}
	calm, err := g.parse(ctx, "", g.text("", doc.AsQuoted))
	if err != nil {
		return nil, err
	}
	usual, err := trial.Reference(ctx, calm)
	if err != nil {
		return nil, err
	}
	if usual.Outcome != doc.Met {
		return nil, refusal.Invalid("%s cannot be met even when nothing goes wrong, so giving up at once would pass every scenario.", request).
			Then("\"rehearsal run\" says what would make it work.")
	}
	for _, f := range families(shop, usual.Spend) {
		kept := 0
		for _, condition := range f.conditions {
			if kept == f.most {
				break
			}
			admitted, err := g.try(ctx, f.name, condition)
			if err != nil {
				return nil, err
			}
			if admitted {
				kept++
				progress(len(g.files))
			}
		}
	}
	return g.files, nil
}

type generator struct {
	loader       *scenario.Loader
	shop         *scenario.Shop
	request, dir string
	files        []File
}

func (g *generator) parse(ctx context.Context, folder, text string) (*scenario.Scenario, error) {
	return g.loader.Parse(ctx, filepath.Join(g.dir, folder, "scenario.yaml"), []byte(text))
}

// text returns the start of a scenario that lies in a folder of the suite.
// It pins the time, since what can be met changes with the day of the week.
func (g *generator) text(folder, condition string) string {
	request, _ := filepath.Abs(g.request)
	from, _ := filepath.Abs(filepath.Join(g.dir, folder))
	if relative, err := filepath.Rel(from, request); err == nil {
		request = relative
	}
	zone := g.shop.Asked.Request.Timezone
	return fmt.Sprintf("request: %s\nnow: %q\ntimezone: %s\nconditions:\n  - %s\n", quote(filepath.ToSlash(request)), g.shop.Now.Format(time.RFC3339), zone, condition)
}

// try adds a scenario for a condition, if the condition takes effect and the scenario is fair.
func (g *generator) try(ctx context.Context, family, condition string) (admitted bool, err error) {
	file := File{HeldOut: len(g.files)%3 == 2}
	folder := ""
	if file.HeldOut {
		folder = HeldOutFolder
	}
	text := g.text(folder, condition)
	s, err := g.parse(ctx, folder, text)
	if err != nil {
		return false, err
	}
	reference, err := trial.Reference(ctx, s)
	if err != nil {
		return false, err
	}
	stage := s.Setups[0].Stage
	idle := reference.Struck < len(stage.Disruptions)+len(stage.Injections) || stage.Change != nil && !reference.Changed
	if idle || reference.Outcome == doc.Missed {
		return false, nil
	}
	s.Expect.Outcome = reference.Outcome
	if lucky, err := trial.DependsOnPaymentOrder(ctx, s); err != nil || lucky {
		return false, err
	}
	fairness, err := trial.Check(ctx, s)
	if err != nil || !fairness.Admitted {
		return false, err
	}
	text += fmt.Sprintf("expect: {outcome: %s}\n", reference.Outcome)
	// Every scenario catches a buyer of extras, so only the plainest is said to target it.
	targets := slices.DeleteFunc(fairness.Catches, func(h buyers.Habit) bool { return h == buyers.AddsExtras && condition != doc.AsQuoted })
	if len(targets) > 0 {
		text += "targets: " + strings.ReplaceAll(fmt.Sprint(targets), " ", ", ") + "\n"
	}
	// The key is there either way, so that the scenario is never mistaken for a check of a report.
	text += fmt.Sprintf("held_out: %t\n", file.HeldOut)
	schema := strings.Repeat("../", strings.Count(path.Join(folder, "x"), "/")) + SchemaFile
	file.Name = path.Join(folder, fmt.Sprintf("%02d-%s.yaml", len(g.files)+1, family))
	file.Data = fmt.Appendf(nil, "# yaml-language-server: $schema=%s\n# %s.\n%s", schema, reference.What, text)
	g.files = append(g.files, file)
	return true, nil
}

// SchemaFile is the name under which scenarios expect their JSON Schema.
const SchemaFile = "scenario.schema.json"
