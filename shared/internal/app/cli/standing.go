package cli

import (
	"context"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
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
	if s.RestOf != "" {
		out.line("This is the rest of run %s.", s.RestOf)
	}
	if len(s.Rests) > 0 {
		out.line("Its rest was rehearsed as %s.", doc.Several(s.Rests, "run"))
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
				lines = append(lines, "See who has approved it:", "  "+a.stepCommand(step))
			}
		case step.Action == standing.Receipts && given == "receipts":
		case step.Action == standing.Settle:
			lines = append(lines, step.Says, "  "+a.stepCommand(step), "  "+a.command("settle --not-paid", run.ID, string(step.Order)))
		default:
			lines = append(lines, step.Says, "  "+a.stepCommand(step))
		}
	}
	return lines
}

// stepCommand returns a step's command, with the flags that lead to the same data as this command's do.
func (a *app) stepCommand(step standing.NextStep) string {
	verb, rest, _ := strings.Cut(strings.TrimPrefix(step.Command, "rehearsal "), " ")
	return a.command(verb) + " " + rest
}

// runNow returns a run as it stands after something was done with it. That is done whether or not
// the run can be read, so a failure is only a warning, and the run then has just its ID.
func (a *app) runNow(ctx context.Context, c client, id string) (run service.Run, found bool) {
	run, err := c.Run(ctx, c.who, id)
	if err != nil {
		newPrinter(a.Stderr).line("warning: Where run %s stands cannot be shown. %v", id, err)
		return service.Run{ID: id}, false
	}
	return run, true
}
