package buy

import (
	"context"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) showCommand() *cobra.Command {
	var fallback int
	cmd := &cobra.Command{
		Use: "show RUN [PLAN [CONDITION]]", Short: "Show a run's report, one plan's results, or one cell's story", Args: cobra.RangeArgs(1, 3),
		Long: "Show a run's report; one plan's results, with all that it and each of its fallbacks buys; or one cell's story.\nA run that was cut off is finished first.",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			if fallback != 0 && len(args) != 2 {
				return refusal.Invalid("--fallback needs a run and a plan, and no condition.").Then("Use: rehearsal show RUN PLAN --fallback NUMBER")
			}
			run, err := a.Backend.Run(ctx, a.Who, args[0])
			if err == nil {
				run, err = a.Await(ctx, run)
			}
			switch {
			case err != nil:
				return err
			case len(args) == 1:
				return a.showReport(ctx, run, "")
			case fallback != 0:
				return a.showFallback(ctx, run.ID, purchases.OrdersQuery{Plan: args[1], Fallback: fallback})
			}
			r, _, err := a.fetchReport(ctx, run.ID)
			switch {
			case err != nil:
				return err
			case len(args) == 2:
				return a.showPlan(ctx, run, r, args[1])
			}
			return a.showCell(ctx, r, args[1], args[2])
		}),
	}
	cmd.Flags().IntVar(&fallback, "fallback", 0, "show only what the plan's fallback with this `number` buys")
	return cmd
}

func (a *app) showFallback(ctx context.Context, run string, q purchases.OrdersQuery) error {
	list, err := a.Backend.Orders(ctx, a.Who, run, q)
	if err != nil {
		return err
	}
	return a.Print(list, func() {
		a.printReplacement(list.Fallback)
		a.printBuyingList(list)
	})
}

func outcomeStyle(o doc.Outcome) term.Style {
	if o == doc.Met {
		return term.Plain
	}
	return term.Bad
}

func (a *app) showPlan(ctx context.Context, run service.Run, r *doc.Report, id string) error {
	const mostCells = 40
	failed, err := a.Backend.Cells(ctx, a.Who, r.Run, purchases.CellQuery{Plan: id, Role: doc.Stress, Outcome: "failed", Limit: mostCells})
	if err != nil {
		return err
	}
	list, err := a.Backend.Orders(ctx, a.Who, r.Run, purchases.OrdersQuery{Plan: id})
	if err != nil {
		return err
	}
	fallbacks, err := a.Backend.Fallbacks(ctx, a.Who, r.Run, id, 1)
	if err != nil {
		return err
	}
	p := r.Plan(list.Plan)
	return a.Print(p, func() {
		a.Out.Strong("Plan %s meets %s.", p.ID, conditionsMet(p))
		a.Out.Lines("", p.WhyNot)
		var rows term.Rows
		for _, result := range p.Results {
			rows.Add(outcomeStyle(result.Outcome), result.Condition, "required", string(result.Outcome), r.Money().Format(result.Spend), result.Why)
		}
		for _, cell := range failed.Cells {
			rows.Add(term.Bad, cell.Condition, "stress", string(cell.Outcome), r.Money().Format(cell.Spend), cell.Why)
		}
		a.Out.Gap()
		a.Out.Table(rows, "Condition", "", "Outcome", "Spend ", "Why")
		if more := p.Required.Total() + p.Stress.Total() - len(rows); more > 0 {
			a.Out.Faint("  A bundle's cells.jsonl has its other %s.", words.Count(more, "cell"))
		}
		a.Out.Gap()
		a.Out.Strong("Plan %s%s", p.ID, planTitles(r, p))
		a.Out.Lines("", p.ExtrasSays)
		a.printBuyingList(list)
		a.Out.Section("Optional items", p.LeftOutSays)
		a.printLimits(p, math.MaxInt-1)
		next := []string{"Follow one cell step by step:", "  " + a.Command("show", r.Run, p.ID, p.Results[0].Condition)}
		if fitInFull(fallbacks) {
			for _, fallback := range fallbacks.Fallbacks {
				a.printReplacement(fallback.Fallback)
				a.printBuyingList(fallback)
			}
		} else {
			a.printFallbacks(p, len(p.Fallbacks), "")
			next = append(next, "See all that a fallback buys, by its number:", "  "+a.Command("show --fallback 1", r.Run, p.ID))
		}
		a.Out.Gap()
		a.PrintStanding(run)
		a.Out.Section("Next", append(next, a.NextSteps(run, "show")...))
	})
}

func conditionsMet(p *doc.PlanReport) string {
	text := p.Required.String() + " required conditions"
	if p.Stress.Total() > 0 {
		text += " and " + p.Stress.String() + " stress conditions"
	}
	return text
}

// fitInFull reports whether a plan's fallbacks are short enough to print with all their lines.
// Those of a plan of forty items can have thousands.
func fitInFull(page purchases.FallbackPage) bool {
	const mostLines = 300
	lines := 0
	for _, list := range page.Fallbacks {
		lines += list.Len()
	}
	return page.Next == 0 && lines <= mostLines
}

func (a *app) showCell(ctx context.Context, r *doc.Report, plan, condition string) error {
	story, err := a.Backend.Story(ctx, a.Who, r.Run, plan, condition)
	if err != nil {
		return err
	}
	return a.Print(story, func() {
		a.Out.Strong("Plan %s under %s: %s", story.Plan, story.Condition, story.Outcome)
		a.Out.Line("%s", story.Why)
		a.Out.Line("On time: %d of %s. Duplicate payments: %d. Open reservations: %d.",
			story.ItemsOnTime, words.Count(len(r.Request.Items), "item"), story.DuplicatePayments, story.OpenReservations)
		var rows term.Rows
		for _, step := range story.Steps {
			style := map[string]term.Style{"": term.Plain, "routine": term.Faint, "trouble": term.Bad, "disruption": term.Bad.Bold(true)}[step.Mark]
			if step.Mark == "disruption" {
				step.Says = "Disruption: " + step.Says
			}
			rows.Add(style, strconv.Itoa(step.Line), formatTime(r, step.At), r.Money().Format(step.Spent), r.Money().Format(step.Reserved), step.Says)
		}
		a.Out.Gap()
		a.Out.Table(rows, "Line ", "Time", "Spent ", "Reserved ", "Step")
	})
}
