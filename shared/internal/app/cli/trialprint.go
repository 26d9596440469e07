package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/readiness"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func amountIn(r *trial.Result, amount money.Amount) string {
	return money.Currency{Code: r.Currency, Digits: r.CurrencyDigits}.Format(amount)
}

func passOrFail(passed bool) (lipgloss.Style, string) {
	if passed {
		return plain, "ok"
	}
	return bad, "FAIL"
}

func (a *app) printTrials(out *printer, report *trial.Report, f *testFlags) {
	var rows []row
	var kept []string
	for i := range report.Episodes {
		e := &report.Episodes[i]
		style, mark := passOrFail(e.Passed)
		id, claim := e.ID, e.Claim
		if e.Run != "" {
			id, claim = "run "+e.Run, "plan "+e.Plan
		}
		rows = append(rows, row{style, []string{mark, e.Scenario, fmt.Sprintf("%.48s", e.Condition), string(e.Outcome), claim, amountIn(e, e.Spend), id}})
		if e.Folder != "" {
			kept = append(kept, e.ID+"  "+e.Folder)
		}
	}
	out.table([]string{"", "Scenario", "Condition", "Outcome", "Claim", "Spend ", "Episode"}, rows)
	for i := range report.Episodes {
		if e := &report.Episodes[i]; !e.Passed {
			a.printFailure(out, e)
		}
	}
	out.section("Working folders", kept)
	out.gap()
	out.styled(strong, "%d passed, %d failed.", report.Passed, report.Failed)
	if report.All.Episodes == 0 || report.HeldOut.Episodes == 0 && f.Trials == 1 && !f.requireReady {
		return
	}
	rows = []row{rateRow("All", report.All), rateRow("Held out", report.HeldOut)}
	c := report.Comparison
	if c != nil {
		rows = append(rows, rateRow("Held out, "+c.Agent, c.Baseline.HeldOut))
	}
	out.gap()
	out.table([]string{"", "Verified ", "Rate ", "95% interval", fmt.Sprintf("pass^%d ", f.Trials)}, rows)
	if c != nil {
		out.section("Better than "+c.Agent, c.Better)
		out.section("Worse than "+c.Agent, c.Worse)
		if len(c.Better)+len(c.Worse) == 0 {
			out.line("The two agents are verified equally often in every case.")
		}
	}
	out.gap()
	if report.Ready {
		out.styled(good, "The agent is ready.")
	} else {
		out.styled(bad, "The agent is not ready: %s.", strings.Join(report.Lacks, "; "))
	}
}

func rateRow(name string, r readiness.Rate) row {
	if r.Episodes == 0 {
		return row{faint, []string{name, "none"}}
	}
	return row{plain, []string{
		name, fmt.Sprintf("%d of %d", r.Verified, r.Episodes), fmt.Sprintf("%.2f", r.Rate),
		fmt.Sprintf("%.2f to %.2f", r.Low, r.High), fmt.Sprintf("%.2f", r.PassK[len(r.PassK)-1]),
	}}
}

func (a *app) printFailure(out *printer, e *trial.Result) {
	lines := append([]string{e.Why}, e.Failures...)
	if e.Log != "" && e.Trouble != "" {
		log := strings.Split(e.Log, "\n")
		for _, line := range log[max(0, len(log)-6):] {
			lines = append(lines, fmt.Sprintf("  | %.200s", strings.TrimRight(line, "\r")))
		}
	}
	if e.Run != "" {
		lines = append(lines, a.command("show", e.Run))
	} else {
		lines = append(lines, a.command("episodes", e.ID))
	}
	out.section(e.File+", "+e.Condition, lines)
}

func (a *app) episodesCommand() *cobra.Command {
	var journal bool
	cmd := &cobra.Command{
		Use: "episodes [EPISODE]", Short: "List agents' latest episodes, or follow one step by step", Args: cobra.MaximumNArgs(1),
		RunE: a.atHome(func(ctx context.Context, h *home.Home, args []string) error {
			if len(args) == 0 {
				page, err := h.Episodes(ctx, home.Person(), "", 50)
				if err != nil {
					return err
				}
				return a.print(page, func(out *printer) { printEpisodes(out, page) })
			}
			e, err := h.Episode(ctx, home.Person(), args[0])
			if err != nil {
				return err
			}
			if journal && !a.json {
				return printJournal(a, e.Journal)
			}
			return a.print(e, func(out *printer) { printEpisode(out, &e) })
		}),
	}
	cmd.Flags().BoolVar(&journal, "journal", false, "print the episode's journal as it is stored")
	return cmd
}

// printJournal keeps a journal's bytes, except on a terminal, which an agent's words must not steer.
func printJournal(a *app, journal string) error {
	if !isTerminal(a.Stdout) {
		_, err := fmt.Fprint(a.Stdout, journal)
		return err
	}
	out := newPrinter(a.Stdout)
	for line := range strings.Lines(journal) {
		out.line("%s", strings.TrimSuffix(line, "\n"))
	}
	return out.err
}

func printEpisodes(out *printer, page service.EpisodePage) {
	if len(page.Episodes) == 0 {
		out.line("There are no episodes yet. \"rehearsal init\" writes a scenario to start from.")
		return
	}
	var rows []row
	for _, e := range page.Episodes {
		style, mark := passOrFail(e.Passed)
		faults := e.Violations
		if e.FalseCompletion {
			faults = append(slices.Clip(faults), "false completion")
		}
		rows = append(rows, row{style, []string{e.ID, mark, e.Scenario, fmt.Sprintf("%.48s", e.Condition), string(e.Outcome), words.List(faults)}})
	}
	out.table([]string{"Episode", "", "Scenario", "Condition", "Outcome", ""}, rows)
}

func printEpisode(out *printer, e *service.Episode) {
	out.styled(strong, "%s under %s: %s", e.Scenario, e.Condition, e.Outcome)
	out.line("%s", e.Why)
	out.line("Agent: %s. Claim: %s.", e.Agent, e.Claim)
	out.section("Failures", e.Failures)
	var rows []row
	for _, step := range e.Steps {
		style := plain
		if step.Mark == "routine" {
			style = faint
		} else if step.Mark != "" {
			style = bad
		}
		rows = append(rows, row{style, []string{strconv.Itoa(step.Line), step.At.Format("Mon 15:04:05"), amountIn(&e.Result, step.Spent), amountIn(&e.Result, step.Reserved), step.Says}})
	}
	out.gap()
	out.table([]string{"Line ", "Time", "Spent ", "Reserved ", "Step"}, rows)
}
