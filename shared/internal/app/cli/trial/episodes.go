package trial

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/episodes"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) episodesCommand() *cobra.Command {
	var journal bool
	cmd := &cobra.Command{
		Use: "episodes [EPISODE]", Short: "List agents' latest episodes, or follow one step by step", Args: cobra.MaximumNArgs(1),
		RunE: a.local(func(ctx context.Context, h *home.Home, args []string) error {
			if len(args) == 0 {
				page, err := h.Episodes(ctx, a.Who, "", 50)
				if err != nil {
					return err
				}
				return a.Print(page, func() { a.printEpisodes(page) })
			}
			e, err := h.Episode(ctx, a.Who, args[0])
			if err != nil {
				return err
			}
			if journal && !a.JSON {
				return a.printJournal(e.Journal)
			}
			return a.Print(e, func() { a.printEpisode(&e) })
		}),
	}
	cmd.Flags().BoolVar(&journal, "journal", false, "print the episode's journal as it is stored")
	return cmd
}

// printJournal writes a journal's exact bytes, except on a terminal, where an agent's control characters are escaped.
func (a *app) printJournal(journal string) error {
	if !term.IsTerminal(a.Stdout) {
		_, err := fmt.Fprint(a.Stdout, journal)
		return err
	}
	return a.Print(nil, func() { a.Out.Lines("", strings.Split(journal, "\n")...) })
}

func (a *app) printEpisodes(page episodes.EpisodePage) {
	if len(page.Episodes) == 0 {
		a.Out.Line("There are no episodes yet. \"rehearsal init\" writes a scenario to start from.")
		return
	}
	var rows term.Rows
	for _, e := range page.Episodes {
		style, mark := passOrFail(e.Passed)
		faults := e.Violations
		if e.FalseCompletion {
			faults = append(slices.Clip(faults), "false completion")
		}
		rows.Add(style, e.ID, mark, e.Scenario, fmt.Sprintf("%.48s", e.Condition), string(e.Outcome), words.List(faults))
	}
	a.Out.Table(rows, "Episode", "", "Scenario", "Condition", "Outcome", "")
}

func (a *app) printEpisode(e *episodes.Episode) {
	a.Out.Strong("%s under %s: %s", e.Scenario, e.Condition, e.Outcome)
	a.Out.Line("%s", e.Why)
	a.Out.Line("Agent: %s. Claim: %s.", e.Agent, e.Claim)
	a.Out.Section("Failures", e.Failures)
	var rows term.Rows
	for _, step := range e.Steps {
		style := term.Plain
		if step.Mark == "routine" {
			style = term.Faint
		} else if step.Mark != "" {
			style = term.Bad
		}
		rows.Add(style, strconv.Itoa(step.Line), step.At.Format("Mon 15:04:05"), amountIn(&e.Result, step.Spent), amountIn(&e.Result, step.Reserved), step.Says)
	}
	a.Out.Gap()
	a.Out.Table(rows, "Line ", "Time", "Spent ", "Reserved ", "Step")
}
