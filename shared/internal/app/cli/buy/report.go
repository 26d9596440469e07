package buy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) fetchReport(ctx context.Context, id string) (*doc.Report, []byte, error) {
	stored, err := a.Backend.Report(ctx, a.Who, id)
	if err != nil {
		return nil, nil, err
	}
	r := new(doc.Report)
	return r, stored, canon.Decode(stored, doc.ReportFormat, r)
}

// showReport prints a run's report. bundle is where its evidence was written, if anywhere.
func (a *app) showReport(ctx context.Context, run service.Run, bundle string) error {
	r, stored, err := a.fetchReport(ctx, run.ID)
	if err != nil {
		return a.withNextSteps(err, run)
	}
	for _, warning := range r.Warnings {
		a.Warn("%s", warning)
	}
	if a.JSON {
		session.PrintWarnings(a.Err, run)
	}
	return a.Print(jsontext.Value(stored), func() {
		a.Out.Strong("%s", run.Title)
		a.Out.Line("%s, by %s, for at most %s", listItems(r.Request.Items), formatTime(r, r.Request.Deadline), r.Money().Format(r.Request.Budget))
		a.Out.Faint("Ordering %s (%s)", r.Request.OrderAt.Format("Monday, January 2, 2006, 3:04 PM"), r.Request.Timezone)
		a.Out.Gap()
		if fresh := run.Standing.State == standing.Open || run.Standing.State == standing.NoPlan; fresh && run.Standing.RestOf == "" {
			a.Out.Strong("%s", r.Answer)
			session.PrintWarnings(a.Out, run)
		} else {
			a.PrintStanding(run)
			a.Out.Gap()
			a.Out.Line("As rehearsed: %s", r.Answer)
		}
		a.printPlans(r, run)
		if len(r.Remedies) > 0 {
			a.Out.Section("What stands in the way", r.Advice)
			a.Out.Section("What would work", a.remedyLines(r))
		} else {
			a.Out.Section("What would work", r.Advice)
		}
		if r.Recommended == nil {
			a.Out.Section("Why each plan fails", r.TradeOffs)
		} else {
			const most = 5
			p := cmp.Or(r.Plan(run.Standing.Plan), r.Plan(*r.Recommended))
			if p.ID == *r.Recommended {
				a.Out.Section("The other plans", r.TradeOffs)
			} else {
				a.Out.Section("Compared with plan "+*r.Recommended+", which was recommended", r.TradeOffs)
			}
			a.printOrderSummary(r, p, most)
			a.Out.Section("Optional items", p.LeftOutSays)
			a.printFallbacks(p, most, a.Command("show", run.ID, p.ID))
			a.printLimits(p, most)
		}
		a.Out.Section("The model", modelLines(r))
		a.Out.Section("Not tested", r.NotTested)
		a.Out.Section("Evidence", slices.Concat([]string{coverage(r)}, r.Sources, report.IfNoneAsked(r.Asked), r.Notes))
		a.Out.Section("Next", a.reportSteps(run, r, bundle))
	})
}

// formatTime writes a time relative to the time of ordering, such as "Friday 6:00 PM".
func formatTime(r *doc.Report, t time.Time) string {
	offset := func(t time.Time) calendar.Offset {
		_, seconds := t.Zone()
		return calendar.Offset{From: calendar.InstantOf(t), Seconds: seconds}
	}
	zone := calendar.Zone{Offsets: []calendar.Offset{offset(r.Request.OrderAt), offset(t)}}
	return zone.Say(calendar.InstantOf(t), calendar.InstantOf(r.Request.OrderAt))
}

func listItems(items []doc.Item) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = words.Number(item.Quantity) + " × " + item.Name
		if item.Optional {
			parts[i] += " (optional)"
		}
	}
	return words.List(parts)
}

func (a *app) remedyLines(r *doc.Report) (lines []string) {
	for i, remedy := range r.Remedies {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, remedy.Says), "     "+a.takeCommand(r.Run, remedy.ID))
	}
	return lines
}

func (a *app) takeCommand(run, remedy string) string {
	return a.Command("again", run) + " --take " + term.Quote(remedy)
}

func coverage(r *doc.Report) string {
	c := r.Coverage
	text := fmt.Sprintf("Run %s: %s of %s", r.Run, words.Count(c.Cells+c.Probes, "test"), words.Count(len(r.Plans), "plan"))
	if c.Unverified > 0 {
		return text + "; " + words.Number(c.Unverified) + " unverified."
	}
	return text + ", all verified."
}

func (a *app) reportSteps(run service.Run, r *doc.Report, bundle string) []string {
	var steps []string
	s := run.Standing
	if s.State == standing.Open && run.Now.Before(s.ExpiresAt) {
		steps = []string{fmt.Sprintf("Accept by %s, for a signed brief.", term.Time(s.ExpiresAt))}
	}
	// The report has listed its remedies already.
	run.Standing.Next = slices.DeleteFunc(slices.Clone(s.Next), func(step standing.NextStep) bool { return step.Action == standing.Take })
	steps = append(steps, a.NextSteps(run, "show")...)
	if p := r.Plan(s.Plan); s.State == standing.Open && p != nil && p.Extras != nil && !p.Extras.Bought {
		steps = append(steps, "Or rehearse it again, with extra units allowed:", "  "+a.takeCommand(run.ID, "extra-units"))
	}
	if run.Status == runs.Accepted || run.Status == runs.Applied {
		steps = append(steps, "Save its brief:", "  "+a.Command("brief --out brief.html", run.ID))
	}
	if len(r.Plans) > 0 {
		steps = append(steps, "See all that a plan buys, its fallbacks and its results:", "  "+a.Command("show", run.ID, cmp.Or(s.Plan, report.Ranked(r)[0].ID)))
	}
	if bundle != "" {
		steps = append(steps, "Check the evidence:", "  "+term.Command("verify", bundle))
	}
	return steps
}

func (a *app) withNextSteps(err error, run service.Run) error {
	why := refusal.As(err)
	if why == nil || run.Failure == nil {
		return err
	}
	completed := *why
	for _, step := range run.Standing.Next {
		if step.Action != standing.Wait {
			completed.Steps = append(completed.Steps, step.Says, "  "+a.StepCommand(run.ID, step))
		}
	}
	return &completed
}

func modelLines(r *doc.Report) (lines []string) {
	m := r.Model
	if m == nil {
		return nil
	}
	if m.Plan != "" {
		lines = append(lines, "Plan "+m.Plan+" is from "+m.Name+". It passes "+r.Plan(m.Plan).Required.String()+" must-pass tests.")
	} else {
		lines = append(lines, m.Failure)
	}
	if m.Unverified != "" {
		lines = append(lines, "In its own words, unverified: “"+m.Unverified+"”")
	}
	if m.Calls > 0 {
		lines = append(lines, m.Says)
	}
	return lines
}
