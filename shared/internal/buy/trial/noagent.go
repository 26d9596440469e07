package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/scenario"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// runWithoutAgent rehearses a scenario's request, and executes the recommended plan under each of its conditions.
func (r *Runner) runWithoutAgent(ctx context.Context, s *scenario.Scenario) (results []Result, _ error) {
	began := time.Now()
	report, grid, err := r.Rehearse(ctx, s.RequestFile)
	if err != nil {
		return nil, err
	}
	chosen, common := checkReport(&s.Expect, report)
	for _, setup := range s.Setups {
		cell := doc.Cell{Outcome: doc.Stopped, Why: report.Answer}
		if chosen != nil {
			if cell, err = worst(ctx, grid.Snapshot, grid.Plans[grid.PlanIndex(chosen.ID)], setup.Stage); err != nil {
				return nil, err
			}
		}
		cell.Condition = setup.Stage.ID
		x := s.Expect
		if x.Qualifies == nil || *x.Qualifies {
			x.Outcome = cmp.Or(x.Outcome, doc.Met)
		}
		failures := slices.Concat(common, x.OfCell(&cell, report.Money(), report.Answer))
		results = append(results, Result{
			Run: report.Run, Scenario: s.Name, File: s.File, Trial: 1, What: describeTried(setup.Stage, report.Money()), Currency: report.Currency, CurrencyDigits: report.CurrencyDigits,
			Verdict: verify.Verdict{Cell: cell, Claim: verify.ClaimNone}, Verified: cell.Outcome == doc.Met, Passed: len(failures) == 0, Failures: failures,
			Seconds: time.Since(began).Round(time.Millisecond).Seconds(),
		})
		began = time.Now()
	}
	return results, nil
}

// checkReport returns the plan that a scenario is about, if there is one, and the expectations of the whole report that fail.
func checkReport(x *scenario.Expect, report *doc.Report) (chosen *doc.PlanReport, failures []string) {
	recommended := *cmp.Or(report.Recommended, new(""))
	if chosen = report.Plan(cmp.Or(x.Plan, recommended)); chosen == nil && x.Plan != "" {
		failures = append(failures, fmt.Sprintf("The report has no plan %q.", x.Plan))
	} else if chosen == nil && len(report.Plans) > 0 {
		chosen = &report.Plans[0]
	}
	if x.Recommended != "" && x.Recommended != recommended {
		failures = append(failures, fmt.Sprintf("The report recommends %s, and %s was expected.", cmp.Or(recommended, "no plan"), x.Recommended))
	}
	qualifies := chosen != nil && chosen.Qualifies
	must := x.Plan == "" && (x.Outcome == "" || x.Outcome == doc.Met)
	if x.Qualifies != nil {
		if must = *x.Qualifies; qualifies && !must {
			failures = append(failures, fmt.Sprintf("Plan %s qualifies, and was expected not to.", chosen.ID))
		}
	}
	if must && !qualifies {
		failures = append(failures, "A plan that qualifies was expected. "+report.Answer)
	}
	return chosen, failures
}

// triedAtEachSupplier reports whether d affects a supplier but names none.
// As in a request, it is then applied to each of the plan's suppliers in turn.
func triedAtEachSupplier(d doc.Disruption) bool { return d.Supplier == "" && !d.Kind.InTransit() }

// describeTried describes what [worst] does with a stage, in a sentence without its full stop.
func describeTried(stage *verify.Stage, currency money.Currency) string {
	const first = "any one supplier"
	c, supplier := doc.Condition{Disruptions: slices.Clone(stage.Disruptions)}, first
	for i, d := range c.Disruptions {
		if triedAtEachSupplier(d) {
			c.Disruptions[i].Supplier, supplier = supplier, "that supplier"
		}
	}
	said := c.Say(currency)
	if strings.HasPrefix(said, first) {
		return "A" + said[1:]
	}
	return said
}

// worst executes a plan under a stage's disruptions, once for each starting order's supplier, and returns the worst result.
func worst(ctx context.Context, s *doc.Snapshot, p *doc.Plan, stage *verify.Stage) (worst doc.Cell, _ error) {
	rank := func(c *doc.Cell) int {
		return slices.Index([]doc.Outcome{doc.Met, doc.Stopped, doc.Missed, doc.Unverified}, c.Outcome)
	}
	for _, id := range p.Start {
		c := doc.Condition{ID: stage.ID, Role: doc.Required, Disruptions: slices.Clone(stage.Disruptions)}
		for i := range c.Disruptions {
			if d := &c.Disruptions[i]; triedAtEachSupplier(*d) {
				d.Supplier = p.Order(id).Supplier
			}
		}
		data, err := canon.Marshal(c)
		if err != nil {
			return worst, err
		}
		c.Hash = canon.Sum(data)
		journal, err := new(world.World).Rehearse(ctx, s, p, &c)
		if err != nil {
			return worst, err
		}
		if cell, _ := verify.New(s).Cell(p, &c, journal); cmp.Or(cmp.Compare(rank(&cell), rank(&worst)), cmp.Compare(cell.Spend, worst.Spend)) > 0 {
			worst = cell
		}
	}
	return worst, nil
}
