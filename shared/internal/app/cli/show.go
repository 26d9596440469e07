package cli

import (
	"context"
	"math"
	"strconv"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) showCommand() *cobra.Command {
	var fallback int
	cmd := &cobra.Command{
		Use: "show RUN [PLAN [CONDITION]]", Short: "Show a run's report, one plan's results, or one cell's story", Args: cobra.RangeArgs(1, 3),
		Long: "Show a run's report; one plan's results, with all that it and each of its fallbacks buys; or one cell's story.\nA run that was cut off is finished first.",
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			if fallback != 0 && len(args) != 2 {
				return refusal.New(refusal.InvalidInput, "--fallback needs a run and a plan, and no condition.").Then("Use: rehearsal show RUN PLAN --fallback NUMBER")
			}
			run, err := c.Run(ctx, c.who, args[0])
			if err == nil {
				run, err = a.await(ctx, c, run)
			}
			switch {
			case err != nil:
				return err
			case len(args) == 1:
				return a.showReport(ctx, c, run, "")
			case fallback != 0:
				return a.showFallback(ctx, c, run.ID, service.OrdersQuery{Plan: args[1], Fallback: fallback})
			}
			r, _, err := fetchReport(ctx, c, run.ID)
			switch {
			case err != nil:
				return err
			case len(args) == 2:
				return a.showPlan(ctx, c, run, r, args[1])
			}
			return a.showCell(ctx, c, r, args[1], args[2])
		}),
	}
	cmd.Flags().IntVar(&fallback, "fallback", 0, "show only what the plan's fallback with this `number` buys")
	return cmd
}

func (a *app) showFallback(ctx context.Context, c client, run string, q service.OrdersQuery) error {
	list, err := c.Orders(ctx, c.who, run, q)
	if err != nil {
		return err
	}
	return a.print(list, func(out *printer) {
		printReplacement(out, list.Fallback)
		printBuyingList(out, list)
	})
}

func outcomeStyle(o doc.Outcome) lipgloss.Style {
	if o == doc.Met {
		return plain
	}
	return bad
}

func (a *app) showPlan(ctx context.Context, c client, run service.Run, r *doc.Report, id string) error {
	const mostCells = 40
	failed, err := c.Cells(ctx, c.who, r.Run, service.CellQuery{Plan: id, Role: doc.Stress, Outcome: "failed", Limit: mostCells})
	if err != nil {
		return err
	}
	list, err := c.Orders(ctx, c.who, r.Run, service.OrdersQuery{Plan: id})
	if err != nil {
		return err
	}
	fallbacks, err := c.Fallbacks(ctx, c.who, r.Run, id, 1)
	if err != nil {
		return err
	}
	p := r.Plan(list.Plan)
	return a.print(p, func(out *printer) {
		out.styled(strong, "Plan %s meets %s.", p.ID, score(p))
		if p.WhyNot != "" {
			out.line("%s", p.WhyNot)
		}
		var rows []row
		for _, result := range p.Results {
			rows = append(rows, row{outcomeStyle(result.Outcome), []string{result.Condition, "required", string(result.Outcome), r.Money().Format(result.Spend), result.Why}})
		}
		for _, cell := range failed.Cells {
			rows = append(rows, row{bad, []string{cell.Condition, "stress", string(cell.Outcome), r.Money().Format(cell.Spend), cell.Why}})
		}
		out.gap()
		out.table([]string{"Condition", "", "Outcome", "Spend ", "Why"}, rows)
		if more := p.Required.Total() + p.Stress.Total() - len(rows); more > 0 {
			out.styled(faint, "  A bundle's cells.jsonl has its other %s.", words.Count(more, "cell"))
		}
		out.gap()
		out.styled(strong, "Plan %s%s", p.ID, claim(r, p))
		if p.ExtrasSays != "" {
			out.line("%s", p.ExtrasSays)
		}
		printBuyingList(out, list)
		out.section("Optional items", p.LeftOutSays)
		printLimits(out, p, math.MaxInt-1)
		next := []string{"Follow one cell step by step:", "  " + a.command("show", r.Run, p.ID, p.Results[0].Condition)}
		if fewEnoughToOpen(fallbacks) {
			for _, fallback := range fallbacks.Fallbacks {
				printReplacement(out, fallback.Fallback)
				printBuyingList(out, fallback)
			}
		} else {
			printFallbacks(out, p, len(p.Fallbacks), "")
			next = append(next, "See all that a fallback buys, by its number:", "  "+a.command("show --fallback 1", r.Run, p.ID))
		}
		out.gap()
		printStanding(out, run)
		out.section("Next", append(next, a.stepLines(c, run, "show")...))
	})
}

// score says how many conditions a plan meets, in the terms of the evidence.
func score(p *doc.PlanReport) string {
	text := p.Required.String() + " required conditions"
	if p.Stress.Total() > 0 {
		text += " and " + p.Stress.String() + " stress conditions"
	}
	return text
}

// fewEnoughToOpen reports whether a plan's fallbacks can all be printed with their lists,
// and still be read. A plan of forty items can have thousands of lines in them.
func fewEnoughToOpen(page service.FallbackPage) bool {
	const mostLines = 300
	lines := 0
	for _, list := range page.Fallbacks {
		lines += list.Len()
	}
	return page.Next == 0 && lines <= mostLines
}

func (a *app) showCell(ctx context.Context, c client, r *doc.Report, plan, condition string) error {
	told, err := c.Story(ctx, c.who, r.Run, plan, condition)
	if err != nil {
		return err
	}
	return a.print(told, func(out *printer) {
		out.styled(strong, "Plan %s under %s: %s", told.Plan, told.Condition, told.Outcome)
		out.line("%s", told.Why)
		out.line("On time: %d of %s. Duplicate payments: %d. Open reservations: %d.",
			told.ItemsOnTime, words.Count(len(r.Request.Items), "item"), told.DuplicatePayments, told.OpenReservations)
		var rows []row
		for _, step := range told.Steps {
			style := map[string]lipgloss.Style{"": plain, "routine": faint, "trouble": bad, "disruption": bad.Bold(true)}[step.Mark]
			if step.Mark == "disruption" {
				step.Says = "Disruption: " + step.Says
			}
			rows = append(rows, row{style, []string{strconv.Itoa(step.Line), say(r, step.At), r.Money().Format(step.Spent), r.Money().Format(step.Reserved), step.Says}})
		}
		out.gap()
		out.table([]string{"Line ", "Time", "Spent ", "Reserved ", "Step"}, rows)
	})
}
