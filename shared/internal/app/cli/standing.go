package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// printStanding prints where a run stands, until when, and what to beware of.
func printStanding(out *printer, run service.Run) {
	s := run.Standing
	if s.State == "" { // A server of an earlier release gives only a status.
		out.styled(strong, "Run %s is %s.", run.ID, run.Status)
		return
	}
	if s.State == standing.Declined {
		s.Says = strings.TrimSpace(run.Decision.Name + " declined it at " + stamp(run.Decision.At) + ". " + run.Decision.Reason)
	}
	out.styled(stateStyle(s.State).Bold(true), "%s. %s", s.Label, s.Says)
	switch {
	case s.ExpiresAt.IsZero():
	case !run.Now.Before(s.ExpiresAt):
		out.line("It expired at %s.", stamp(s.ExpiresAt))
	case s.State == standing.Accepted:
		out.line("Its brief expires at %s, so buy it before then.", stamp(s.ExpiresAt))
	default:
		out.line("Accept by %s, for a signed brief.", stamp(s.ExpiresAt))
	}
	if s.Family != nil && s.Family.GivenUp != nil {
		out.line("The rest was given up at %s.", stamp(s.Family.GivenUp.At))
	}
	if s.RestOf != "" {
		out.line("This is the rest of run %s.", s.RestOf)
	}
	if len(s.Rests) > 0 {
		out.line("Its rest was rehearsed as %s.", words.List(s.Rests))
	}
	printWarnings(out, run)
}

func printWarnings(out *printer, run service.Run) {
	for _, warning := range run.Standing.Warnings {
		out.styled(bad, "warning: %s", warning)
	}
}

func stateStyle(state standing.State) lipgloss.Style {
	switch state {
	case standing.Bought:
		return good
	case standing.Failed, standing.Revoked, standing.Interrupted, standing.NeedsSettling, standing.PartBought:
		return bad
	default:
		return plain
	}
}

// stepLines returns a run's next steps, each with its command. It leaves out the one whose command has just been given.
func (a *app) stepLines(c client, run service.Run, given string) (lines []string) {
	for _, step := range run.Standing.Next {
		switch {
		case step.Action == standing.Wait && run.Standing.State == standing.Awaiting:
			lines = append(lines, "It awaits approval. Pass on this link:", "  "+c.pageOf(run.ID))
			if given != "approvals" {
				lines = append(lines, "See who has approved it:", "  "+a.stepCommand(run.ID, step))
			}
		case step.Action == standing.Receipts && given == "receipts":
		case step.Action == standing.Settle && strings.HasPrefix(step.Command, "rehearsal settle --paid"):
			lines = append(lines, step.Says, "  "+a.stepCommand(run.ID, step), "  "+a.command("settle --not-paid", run.ID, string(step.Order)))
		default:
			lines = append(lines, step.Says, "  "+a.stepCommand(run.ID, step))
		}
		if step.Link != "" && given != "receipts" { // The receipts have shown it.
			lines = append(lines, "  The shop's link: "+step.Link)
		}
	}
	return lines
}

// stepCommand returns a step's command, with the flags that lead to the same data as this command's do.
func (a *app) stepCommand(run string, step standing.NextStep) string {
	// A command's arguments begin with its run, and perhaps with "--" before that.
	id := cmp.Or(step.Run, run)
	words, more, _ := strings.Cut(strings.TrimPrefix(step.Command, "rehearsal "), " "+id)
	words, guarded := strings.CutSuffix(words, " --")
	if guarded {
		id = "-- " + id
	}
	return a.command(words) + " " + id + more
}

// runNow returns a run as it stands after a command has acted on it. The command has
// succeeded whether or not the run can be read, so a failure to read it is only a warning.
func (a *app) runNow(ctx context.Context, c client, id string) (run service.Run, found bool) {
	run, err := c.Run(ctx, c.who, id)
	if err != nil {
		newPrinter(a.Stderr).line("warning: Where run %s stands cannot be shown. %v", id, err)
		return service.Run{ID: id}, false
	}
	return run, true
}

// printPurchaseSteps ends a run's receipts with its standing and its next steps. A dry run changes neither.
func (a *app) printPurchaseSteps(ctx context.Context, c client, out *printer, r *receipt.Receipts) {
	run, found := a.runNow(ctx, c, r.Run)
	if !found {
		return
	}
	out.gap()
	if r.DryRun {
		out.line("The run itself stands as it did:")
	}
	printStanding(out, run)
	lines := a.stepLines(c, run, "receipts")
	if run.Standing.State == standing.HandedOver && slices.ContainsFunc(r.Receipts, func(one receipt.Receipt) bool { return one.Reason == merchant.NoToken }) {
		lines = append(lines, "Or record those orders as not paid, set "+ucp.EnvToken+", and buy the rest:", "  "+a.command("again --rest", r.Run))
	}
	if !r.DryRun && r.State == receipt.Finished {
		lines = append(lines, "Save the rehearsal, the approval and the purchase as one file that anyone can verify:", "  "+a.command("brief --out purchase.zip", r.Run))
	}
	out.section("Next", lines)
}

// withSteps adds its next steps to the failure of a run that has no report. It returns any other error as it is.
func (a *app) withSteps(err error, run service.Run) error {
	why := refusal.As(err)
	if why == nil || run.Failure == nil {
		return err
	}
	told := *why
	for _, step := range run.Standing.Next {
		if step.Action != standing.Wait {
			told.Steps = append(told.Steps, step.Says, "  "+a.stepCommand(run.ID, step))
		}
	}
	return &told
}
