package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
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
		return err
	}
	for _, warning := range r.Warnings {
		newPrinter(a.Stderr).line("warning: %s", warning)
	}
	return a.print(jsontext.Value(stored), func(out *printer) {
		out.styled(strong, "%s", run.Title)
		out.line("%s, by %s, for at most %s", needs(r.Request.Items), say(r, r.Request.Deadline), r.Money().Format(r.Request.Budget))
		out.styled(faint, "Ordering %s (%s)", r.Request.OrderAt.Format("Monday, January 2, 2006, 3:04 PM"), r.Request.Timezone)
		out.gap()
		out.styled(strong, "%s", r.Answer)
		printPlans(out, r)
		out.section("What would work", r.Advice)
		out.section("The other plans", r.TradeOffs)
		if r.Recommended != nil {
			const most = 5
			p := r.Plan(*r.Recommended)
			printOrderSummary(out, r, p, most)
			fallbacks := numbered(p.Fallbacks)
			if len(fallbacks) > most {
				fallbacks = append(fallbacks[:most], "For every one, with all that it buys: "+a.command("show", run.ID, p.ID))
			}
			out.section("Its "+doc.Count(len(p.Fallbacks), "fallback"), fallbacks)
			printLimits(out, p, most)
		}
		out.section("The model", modelLines(r))
		out.section("Not tested", r.NotTested)
		out.section("Evidence", slices.Concat([]string{coverage(r)}, r.Sources, r.Notes))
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
		parts[i] = doc.Number(item.Quantity) + " × " + item.Name
	}
	return doc.List(parts)
}

func printPlans(out *printer, r *doc.Report) {
	const most = 20
	if len(r.Plans) == 0 {
		return
	}
	headings := []string{"Plan", "Spend ", "Arrival", "Conditions met", "Stress met", "Worst spend ", ""}
	if r.Coverage.Stress == 0 {
		headings = slices.Delete(headings, 4, 6)
	}
	shown := report.Ranked(r)[:min(len(r.Plans), most)]
	if r.Coverage.Stress == 0 {
		slices.SortFunc(shown, func(a, b *doc.PlanReport) int { return strings.Compare(a.ID, b.ID) })
	}
	var rows []row
	for _, p := range shown {
		line := row{plain, []string{p.ID, r.Money().Format(p.Spend), "nothing arrives", p.Required.String()}}
		if p.Arrival != nil {
			line.cells[2] = say(r, *p.Arrival)
		} else if p.Spend > 0 {
			line.cells[2] = "half bought"
		}
		if r.Coverage.Stress > 0 {
			line.cells = append(line.cells, p.Stress.String(), r.Money().Format(p.WorstSpend))
		}
		var remarks []string
		switch {
		case r.Recommended != nil && *r.Recommended == p.ID:
			line.style, remarks = good, []string{"recommended"}
		case r.MostRobust != nil && r.MostRobust.Plan == p.ID:
			remarks = []string{"most robust"}
		case p.Qualifies:
			remarks = []string{"qualifies"}
		}
		if p.By == doc.ByModel || p.By == doc.ByAssistant {
			remarks = append(remarks, "the "+string(p.By)+"'s")
		}
		if p.Name != p.ID {
			remarks = append(remarks, "from "+p.Name)
		}
		line.cells = append(line.cells, strings.Join(remarks, "; "))
		rows = append(rows, line)
	}
	out.gap()
	out.table(headings, rows)
	if len(r.Plans) > most {
		out.styled(faint, "  and %s that rank below these; --json has them all", doc.Count(len(r.Plans)-most, "plan"))
	}
}

// numbered puts before each line its number, from 1.
func numbered(lines []string) []string {
	list := make([]string, len(lines))
	for i, line := range lines {
		list[i] = fmt.Sprintf("%d. %s", i+1, line)
	}
	return list
}

// printOrderSummary prints a line for each of a plan's first orders. It names an order's goods if they are few.
func printOrderSummary(out *printer, r *doc.Report, p *doc.PlanReport, most int) {
	money := r.Money()
	var orders []string
	for _, o := range p.Orders {
		var lines []string
		for _, line := range o.Lines {
			lines = append(lines, line.Goods()+" at "+money.FormatPrice(line.Each))
		}
		goods := doc.Count(len(lines), "line")
		if most >= len(lines) {
			goods = strings.Join(lines, ", ")
		}
		with := "shipping"
		if o.TaxIncluded {
			with += " and tax"
		}
		orders = append(orders, fmt.Sprintf("%s: %s. %s with %s, at most %s, arriving %s.",
			o.Supplier, goods, money.Format(o.Total), with, money.Format(o.Cap), say(r, o.Arrives)))
	}
	out.shortSection("Plan "+p.ID+claim(r, p), orders, most)
}

// printLimits prints what a plan can bear and where it fails, with no more than most lines of each sort.
func printLimits(out *printer, p *doc.PlanReport, most int) {
	var edges, failures []string
	for _, point := range p.BreakingPoints {
		edges = append(edges, point.Says)
	}
	for _, g := range p.Groups {
		if g.Example.Outcome != doc.Met {
			failures = append(failures, fmt.Sprintf("%s (met %s): %s", g.Title, g.Counts, g.Example.Why))
		}
	}
	if p.Unverified != "" {
		out.section("In the "+string(p.By)+"'s own words, unverified", []string{p.Unverified})
	}
	out.shortSection("Its breaking points", edges, most)
	heading := "Where it fails: " + doc.Count(p.Stress.Total()-p.Stress.Met, "stress condition")
	if p.MoreGroups > 0 && len(failures) == len(p.Groups) {
		heading += fmt.Sprintf(", of which the report lists the first %d groups", len(p.Groups))
	}
	out.shortSection(heading, failures, most)
	out.section("Its drawbacks", p.Drawbacks)
}

func claim(r *doc.Report, p *doc.PlanReport) string {
	if len(p.Titles) == 0 {
		return ""
	}
	text := ": " + strings.Join(p.Titles, "; ")
	switch {
	case p.Optimal:
		text += " (proved)"
	case p.Gap != nil:
		text += " (another might save up to " + r.Money().Format(*p.Gap) + ")"
	}
	return text
}

func coverage(r *doc.Report) string {
	c := r.Coverage
	text := fmt.Sprintf("Run %s: %s under %s required and %s, making %s",
		r.Run, doc.Count(len(r.Plans), "plan"), doc.Number(c.Required), doc.Count(c.Stress, "stress condition"), doc.Count(c.Cells, "cell"))
	if c.Probes > 0 {
		text += " and " + doc.Count(c.Probes, "probe")
	}
	if c.Unverified > 0 {
		return text + "; " + doc.Number(c.Unverified) + " unverified."
	}
	return text + ", all verified."
}

func (a *app) nextSteps(c client, run service.Run, r *doc.Report, bundle string) []string {
	var steps []string
	switch {
	case run.Status == service.Revoked:
		steps = []string{"An approval was revoked, so this run cannot be applied. Rehearse the request again."}
	case run.Status == service.Accepted || run.Status == service.Applied:
		steps = []string{
			fmt.Sprintf("%s accepted plan %s at %s. For its order sheets and its brief:", run.Decision.Name, run.Decision.Subject, stamp(run.Decision.At)),
			"  " + a.command("orders --out orders", run.ID),
			"  " + a.command("brief --out brief.html", run.ID),
		}
	case run.Status == service.Declined:
		steps = []string{strings.TrimSpace(fmt.Sprintf("%s declined it at %s. %s", run.Decision.Name, stamp(run.Decision.At), run.Decision.Reason))}
	case r.Recommended != nil && run.Now.Before(r.ExpiresAt):
		steps = []string{
			fmt.Sprintf("Accept by %s, for a signed brief. Nothing is ordered.", stamp(r.ExpiresAt)),
			"  " + a.command("accept", run.ID, *r.Recommended),
		}
	case r.Recommended != nil:
		steps = []string{fmt.Sprintf("This report expired at %s. Rehearse the request again.", stamp(r.ExpiresAt))}
	}
	if run.Status == service.Awaiting {
		steps = append(steps, "It awaits approval. Pass on this link:", "  "+c.pageOf(run.ID))
	}
	if run.Status != service.Open && run.Status != service.Awaiting {
		steps = append(steps, "Rehearse it again, with today's offers:", "  "+a.command("again", run.ID))
	}
	if len(r.Plans) > 0 {
		steps = append(steps, "See all that a plan buys, its fallbacks and its results:", "  "+a.command("show", run.ID, report.Ranked(r)[0].ID))
	}
	if bundle != "" {
		steps = append(steps, "Check the evidence:", "  "+(&app{}).command("verify", bundle))
	}
	return steps
}

// stamp gives a real time in this machine's zone.
func stamp(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") }
