package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const runsShown = 20

func (a *app) runsCommand() *cobra.Command {
	var q runs.RunQuery
	cmd := &cobra.Command{
		Use: "runs", Short: "List runs, newest first, with where each stands and its next step", Args: cobra.NoArgs,
		Example: "  rehearsal runs --status awaiting\n  rehearsal runs --state part_bought,needs_settling,handed_over,interrupted",
		RunE: a.Connected(func(ctx context.Context, _ []string) error {
			if q.Limit < 1 || q.Limit > 200 {
				return refusal.Invalid("--limit is %d.", q.Limit).Then("Give a number from 1 to 200, and --after for more.")
			}
			page, err := a.fullPage(ctx, q)
			if err != nil {
				return err
			}
			return a.Print(page, func() { a.printRuns(q, page) })
		}),
	}
	cmd.Flags().IntVar(&q.Limit, "limit", runsShown, "how many to list")
	cmd.Flags().StringVar((*string)(&q.Status), "status", "", "list only runs with this `status`; awaiting is an approver's inbox")
	cmd.Flags().StringSliceVar(&q.States, "state", nil, "list only runs whose standing is one of these `states`, such as part_bought")
	cmd.Flags().StringVar(&q.Search, "search", "", "list only runs with this `text` in their title or id")
	cmd.Flags().StringVar(&q.After, "after", "", "start after this `run`")
	return cmd
}

// fullPage asks for runs until it has q.Limit of them or there are no more, since a search may return a short page.
func (a *app) fullPage(ctx context.Context, q runs.RunQuery) (all service.RunPage, _ error) {
	for {
		page, err := a.Backend.Runs(ctx, a.Who, q)
		if err != nil {
			return all, err
		}
		all.Runs, all.Next = append(all.Runs, page.Runs...), page.Next
		q.After, q.Limit = page.Next, q.Limit-len(page.Runs)
		if page.Next == "" || q.Limit <= 0 {
			return all, nil
		}
	}
}

func (a *app) printRuns(q runs.RunQuery, page service.RunPage) {
	switch {
	case len(page.Runs) > 0:
	case q.After != "":
		a.Out.Line("No runs follow that one.")
		return
	case filterFlags(q) != "":
		a.Out.Line("No runs match. For all of them: %s", a.Command("runs"))
		return
	default:
		a.Out.Line("No runs. Try: %s", a.Command("demo"))
		return
	}
	var rows term.Rows
	var warnings []string
	for _, run := range page.Runs {
		rows.Add(session.StateStyle(run.Standing.State), a.runCells(run)...)
		for _, warning := range run.Standing.Warnings {
			warnings = append(warnings, run.ID+": "+warning)
		}
	}
	a.Out.Table(rows, "Run", "Started", "Standing", "Plan", "Title", "Planned ", "Paid ", "Next")
	a.Out.Section("Warnings", warnings)
	if page.Next != "" {
		flags := "runs" + filterFlags(q)
		if q.Limit != runsShown {
			flags += " --limit " + strconv.Itoa(q.Limit)
		}
		a.Out.Line("For more: %s", a.Command(flags+" --after "+page.Next))
	}
}

func (a *app) runCells(run service.Run) []string {
	s := run.Standing
	var quoted, paid, next string
	if s.Quoted > 0 {
		quoted = s.Money().Format(s.Quoted)
	}
	if run.Status == runs.Applied && s.State != "" {
		paid = s.Money().Format(s.Paid)
	}
	if s.InDoubt > 0 {
		paid += " (" + s.Money().Format(s.InDoubt) + " unsettled)"
	}
	if len(s.Next) > 0 {
		next = a.StepCommand(run.ID, s.Next[0])
	}
	return []string{run.ID, term.Time(run.Created), cmp.Or(string(s.State), string(run.Status)), s.Plan, run.Title, quoted, paid, next}
}

func filterFlags(q runs.RunQuery) (flags string) {
	for _, flag := range [][2]string{{"status", string(q.Status)}, {"state", strings.Join(q.States, ",")}, {"search", q.Search}} {
		if flag[1] != "" {
			flags += " --" + flag[0] + " " + term.Quote(flag[1])
		}
	}
	return flags
}
