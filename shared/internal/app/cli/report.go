package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func fetchReport(ctx context.Context, c client, id string) (*doc.Report, []byte, error) {
	stored, err := c.Report(ctx, c.who, id)
	if err != nil {
		return nil, nil, err
	}
	r := new(doc.Report)
	return r, stored, canon.Decode(stored, doc.ReportFormat, r)
}

// showReport prints a run's report. bundle is where its evidence was written, if anywhere.
func (a *app) showReport(ctx context.Context, c client, run service.Run, bundle string) error {
	r, stored, err := fetchReport(ctx, c, run.ID)
	if err != nil {
		return a.withSteps(err, run)
	}
	for _, warning := range r.Warnings {
		newPrinter(a.Stderr).line("warning: %s", warning)
	}
	if a.json {
		printWarnings(newPrinter(a.Stderr), run)
	}
	return a.print(jsontext.Value(stored), func(out *printer) {
		out.styled(strong, "%s", run.Title)
		out.line("%s, by %s, for at most %s", needs(r.Request.Items), say(r, r.Request.Deadline), r.Money().Format(r.Request.Budget))
		out.styled(faint, "Ordering %s (%s)", r.Request.OrderAt.Format("Monday, January 2, 2006, 3:04 PM"), r.Request.Timezone)
		out.gap()
		if fresh := run.Standing.State == standing.Open || run.Standing.State == standing.NoPlan; fresh && run.Standing.RestOf == "" {
			out.styled(strong, "%s", r.Answer)
			printWarnings(out, run)
		} else {
			printStanding(out, run)
			out.gap()
			out.line("As rehearsed: %s", r.Answer)
		}
		printPlans(out, r, run)
		if len(r.Remedies) > 0 {
			out.section("What stands in the way", r.Advice)
			out.section("What would work", a.remedyLines(r))
		} else {
			out.section("What would work", r.Advice)
		}
		if r.Recommended == nil {
			out.section("Why each plan fails", r.TradeOffs)
		} else {
			const most = 5
			p := cmp.Or(r.Plan(run.Standing.Plan), r.Plan(*r.Recommended))
			if p.ID == *r.Recommended {
				out.section("The other plans", r.TradeOffs)
			} else {
				out.section("Compared with plan "+*r.Recommended+", which was recommended", r.TradeOffs)
			}
			printOrderSummary(out, r, p, most)
			out.section("Optional items", p.LeftOutSays)
			printFallbacks(out, p, most, a.command("show", run.ID, p.ID))
			printLimits(out, p, most)
		}
		out.section("The model", modelLines(r))
		out.section("Not tested", r.NotTested)
		out.section("Evidence", slices.Concat([]string{coverage(r)}, r.Sources, report.IfNoneAsked(r.Asked), r.Notes))
		out.section("Next", a.nextSteps(c, run, r, bundle))
	})
}

// say names a time as the shopper would when ordering.
func say(r *doc.Report, t time.Time) string {
	offset := func(t time.Time) calendar.Offset {
		_, seconds := t.Zone()
		return calendar.Offset{From: calendar.InstantOf(t), Seconds: seconds}
	}
	zone := calendar.Zone{Offsets: []calendar.Offset{offset(r.Request.OrderAt), offset(t)}}
	return zone.Say(calendar.InstantOf(t), calendar.InstantOf(r.Request.OrderAt))
}

func needs(items []doc.Item) string {
	parts := make([]string, len(items))
	for i, item := range items {
		if parts[i] = words.Number(item.Quantity) + " × " + item.Name; item.Optional {
			parts[i] += " (optional)"
		}
	}
	return words.List(parts)
}

// remedyLines numbers the changes after which a plan would qualify, each with the command that takes it.
func (a *app) remedyLines(r *doc.Report) (lines []string) {
	for i, remedy := range r.Remedies {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, remedy.Says), "     "+a.takeCommand(r.Run, remedy.ID))
	}
	return lines
}

func (a *app) takeCommand(run, remedy string) string {
	return a.command("again", run) + " --take " + quote(remedy)
}

func coverage(r *doc.Report) string {
	c := r.Coverage
	text := fmt.Sprintf("Run %s: %s of %s", r.Run, words.Count(c.Cells+c.Probes, "test"), words.Count(len(r.Plans), "plan"))
	if c.Unverified > 0 {
		return text + "; " + words.Number(c.Unverified) + " unverified."
	}
	return text + ", all verified."
}

func (a *app) nextSteps(c client, run service.Run, r *doc.Report, bundle string) []string {
	var steps []string
	s := run.Standing
	if s.State == standing.Open && run.Now.Before(s.ExpiresAt) {
		steps = []string{fmt.Sprintf("Accept by %s, for a signed brief.", stamp(s.ExpiresAt))}
	}
	// The report has listed its remedies already.
	run.Standing.Next = slices.DeleteFunc(slices.Clone(s.Next), func(step standing.NextStep) bool { return step.Action == standing.Take })
	steps = append(steps, a.stepLines(c, run, "show")...)
	if p := r.Plan(s.Plan); s.State == standing.Open && p != nil && p.Extras != nil && !p.Extras.Bought {
		steps = append(steps, "Or rehearse it again, with extra units allowed:", "  "+a.takeCommand(run.ID, "extra-units"))
	}
	if run.Status == service.Accepted || run.Status == service.Applied {
		steps = append(steps, "Save its brief:", "  "+a.command("brief --out brief.html", run.ID))
	}
	if len(r.Plans) > 0 {
		steps = append(steps, "See all that a plan buys, its fallbacks and its results:", "  "+a.command("show", run.ID, cmp.Or(s.Plan, report.Ranked(r)[0].ID)))
	}
	if bundle != "" {
		steps = append(steps, "Check the evidence:", "  "+(&app{}).command("verify", bundle))
	}
	return steps
}

// stamp gives a real time in this machine's zone.
func stamp(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") }
