package session

import (
	"cmp"
	"context"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// PrintStanding prints a run's state, when it expires, and its warnings.
func (s *Session) PrintStanding(run service.Run) {
	st := run.Standing
	if st.State == "" { // A server of an earlier release gives only a status.
		s.Out.Strong("Run %s is %s.", run.ID, run.Status)
		return
	}
	if st.State == standing.Declined {
		st.Says = strings.TrimSpace(run.Decision.Name + " declined it at " + term.Time(run.Decision.At) + ". " + run.Decision.Reason)
	}
	s.Out.Styled(StateStyle(st.State).Bold(true), "%s. %s", st.Label, st.Says)
	switch {
	case st.ExpiresAt.IsZero():
	case !run.Now.Before(st.ExpiresAt):
		s.Out.Line("It expired at %s.", term.Time(st.ExpiresAt))
	case st.State == standing.Accepted:
		s.Out.Line("Its brief expires at %s, so buy it before then.", term.Time(st.ExpiresAt))
	default:
		s.Out.Line("Accept by %s, for a signed brief.", term.Time(st.ExpiresAt))
	}
	if st.Family != nil && st.Family.GivenUp != nil {
		s.Out.Line("The rest was given up at %s.", term.Time(st.Family.GivenUp.At))
	}
	if st.RestOf != "" {
		s.Out.Line("This is the rest of run %s.", st.RestOf)
	}
	if len(st.Rests) > 0 {
		s.Out.Line("Its rest was rehearsed as %s.", words.List(st.Rests))
	}
	PrintWarnings(s.Out, run)
}

// PrintWarnings prints what a run's user should beware of.
func PrintWarnings(out *term.Printer, run service.Run) {
	for _, warning := range run.Standing.Warnings {
		out.Bad("warning: %s", warning)
	}
}

// StateStyle returns the colour in which a state is shown.
func StateStyle(state standing.State) term.Style {
	switch state {
	case standing.Bought:
		return term.Good
	case standing.Failed, standing.Revoked, standing.Interrupted, standing.NeedsSettling, standing.PartBought:
		return term.Bad
	default:
		return term.Plain
	}
}

// NextSteps returns a run's next steps, each followed by its command.
// given names the command that is running, which is not suggested again.
func (s *Session) NextSteps(run service.Run, given string) (lines []string) {
	for _, step := range run.Standing.Next {
		switch {
		case step.Action == standing.Wait && run.Standing.State == standing.Awaiting:
			lines = append(lines, "It awaits approval. Pass on this link:", "  "+s.PageOf(run.ID))
			if given != "approvals" {
				lines = append(lines, "See who has approved it:", "  "+s.StepCommand(run.ID, step))
			}
		case step.Action == standing.Receipts && given == "receipts":
		case step.Action == standing.Settle && strings.HasPrefix(step.Command, "rehearsal settle --paid"):
			lines = append(lines, step.Says, "  "+s.StepCommand(run.ID, step), "  "+s.Command("settle --not-paid", run.ID, string(step.Order)))
		default:
			lines = append(lines, step.Says, "  "+s.StepCommand(run.ID, step))
		}
		if step.Link != "" && given != "receipts" { // The receipts have shown it.
			lines = append(lines, "  The shop's link: "+step.Link)
		}
	}
	return lines
}

// StepCommand returns a step's command, with this invocation's --data and --local before its arguments.
func (s *Session) StepCommand(run string, step standing.NextStep) string {
	// A command's arguments begin with its run, and perhaps with "--" before that.
	id := cmp.Or(step.Run, run)
	words, more, _ := strings.Cut(strings.TrimPrefix(step.Command, "rehearsal "), " "+id)
	words, hasDashes := strings.CutSuffix(words, " --")
	if hasDashes {
		id = "-- " + id
	}
	return s.Command(words) + " " + id + more
}

// RunNow reads a run after a command has changed it. The command has succeeded by then, so a failure is only a warning.
func (s *Session) RunNow(ctx context.Context, id string) (run service.Run, found bool) {
	run, err := s.Backend.Run(ctx, s.Who, id)
	if err != nil {
		s.Warn("Where run %s stands cannot be shown. %v", id, err)
		return service.Run{ID: id}, false
	}
	return run, true
}

// PrintApprovals prints the seats that each plan needs, and who has filled them.
func (s *Session) PrintApprovals(ctx context.Context, all purchases.Approvals) error {
	return s.Print(all, func() {
		s.Out.Strong("Run %s is %s, under rules %s.", all.Run, cmp.Or(string(all.Standing.State), string(all.Status)), all.Rules)
		run, found := s.RunNow(ctx, all.Run)
		if found {
			s.PrintStanding(run)
		}
		var rows term.Rows
		for _, p := range all.Plans {
			most := money.Currency{Code: all.Currency, Digits: all.CurrencyDigits}.Format(p.Cap)
			for _, seat := range p.Seats {
				if given := seat.Approval; given != nil {
					rows.Add(term.Plain, p.Plan, most, seat.Name, given.Name, given.By, term.Time(given.At))
				} else {
					rows.Add(term.Faint, p.Plan, most, seat.Name, "nobody yet", "", "")
				}
			}
		}
		if len(rows) > 0 {
			s.Out.Table(rows, "Plan", "Cap ", "Seat", "Approved by", "Id", "At")
			s.Out.Line("The rules go by a plan's cap, the most that applying it can spend.")
		}
		for _, given := range all.History {
			if !given.RevokedAt.IsZero() {
				s.Out.Bad("%s of plan %s at %s.", given.SayRevoked(), given.Subject, term.Time(given.RevokedAt))
			}
		}
		if all.Status == runs.Awaiting {
			s.Out.Line("The brief is issued when the last seat signs.")
		}
		s.Out.Section("Next", s.NextSteps(run, "approvals"))
	})
}

// ShowApprovals reads a run's approvals and prints them.
func (s *Session) ShowApprovals(ctx context.Context, id string) error {
	all, err := s.Backend.Approvals(ctx, s.Who, id)
	if err != nil {
		return err
	}
	return s.PrintApprovals(ctx, all)
}
