package buy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) printPlans(r *doc.Report, run service.Run) {
	const most = 20
	if len(r.Plans) == 0 {
		return
	}
	headings := []string{"Plan", "Cost ", "Arrival", "Must-pass tests", "Mishaps survived", "At worst ", ""}
	shown := report.Ranked(r)[:min(len(r.Plans), most)]
	if r.Coverage.Stress == 0 {
		headings = slices.Delete(headings, 4, 6)
		slices.SortFunc(shown, func(a, b *doc.PlanReport) int { return strings.Compare(a.ID, b.ID) })
	}
	var rows term.Rows
	for _, p := range shown {
		addPlanRow(&rows, r, p, run)
	}
	a.Out.Gap()
	a.Out.Table(rows, headings...)
	if len(r.Plans) > most {
		a.Out.Faint("  and %s that rank below these; --json has them all", words.Count(len(r.Plans)-most, "plan"))
	}
	a.Out.Faint("  %s", report.MustPass(r))
}

func addPlanRow(rows *term.Rows, r *doc.Report, p *doc.PlanReport, run service.Run) {
	// A plan that cannot be completed spends little or nothing, so show its quoted cost instead.
	cost, arrival, worst := p.Quoted, "cannot be bought", "-"
	switch {
	case p.Arrival != nil:
		cost, arrival = p.Spend, formatTime(r, *p.Arrival)
	case p.Spend > 0:
		arrival = "half bought"
	case p.Required.Unverified > 0:
		arrival = "not verified"
	}
	if p.HasWorstSpend() {
		worst = r.Money().Format(p.WorstSpend)
	}
	style, cells := term.Plain, []string{p.ID, r.Money().Format(cost), arrival, p.Required.String()}
	if r.Coverage.Stress > 0 {
		cells = append(cells, p.Stress.String(), worst)
	}
	var remarks []string
	switch own := p.ID == run.Standing.Plan; {
	case run.Decision != nil && run.Decision.Subject == p.ID:
		style, remarks = term.Strong, []string{"accepted"}
	case own && run.Standing.State == standing.Awaiting:
		style, remarks = term.Strong, []string{"awaits approval"}
	case r.Recommended != nil && *r.Recommended == p.ID:
		remarks = []string{"recommended"}
		if own && run.Standing.State == standing.Open && len(run.Standing.Warnings) == 0 {
			style = term.Good
		}
	case r.MostRobust != nil && r.MostRobust.Plan == p.ID:
		remarks = []string{"most robust"}
	case p.Qualifies:
		remarks = []string{"qualifies"}
	case p.Arrival == nil && p.WhyNot != "":
		remarks = []string{shortWhyNot(p)}
	}
	if len(p.LeftOut) > 0 {
		remarks = append(remarks, "without "+words.List(p.LeftOut))
	}
	if p.By == doc.ByModel || p.By == doc.ByAssistant {
		remarks = append(remarks, "the "+string(p.By)+"'s")
	}
	if p.Name != p.ID {
		remarks = append(remarks, "from "+p.Name)
	}
	rows.Add(style, append(cells, strings.Join(remarks, "; "))...)
}

// shortWhyNot shortens a plan's WhyNot to a remark: "$10.00 over budget". Other wording is left whole.
func shortWhyNot(p *doc.PlanReport) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(p.WhyNot, "."), "It is "), "It cannot be bought: ")
}

// printOrderSummary prints a line for each of a plan's orders, up to limit. An order of up to limit goods lists their prices.
func (a *app) printOrderSummary(r *doc.Report, p *doc.PlanReport, limit int) {
	money := r.Money()
	var orders []string
	for i := range p.Orders {
		o := &p.Orders[i]
		var lines, items []string
		for _, line := range o.Lines {
			text := doc.Goods(line.Quantity, line.Units/max(1, line.Quantity), line.Item) + " at " + money.FormatPrice(line.Each)
			if line.Extra > 0 {
				text += " (" + words.Number(line.Extra) + " extra)"
			}
			lines = append(lines, text)
			if !slices.Contains(items, line.Item) {
				items = append(items, line.Item)
			}
		}
		goods := words.Several(items, "item")
		if limit >= len(lines) {
			goods = strings.Join(lines, ", ")
		}
		orders = append(orders, fmt.Sprintf("%s: %s. %s (%s), at most %s, arriving %s.",
			o.Supplier, goods, money.Format(o.Total), report.SayCharges(money, o.Goods(), o), money.Format(max(0, min(o.Cap, p.Cap-p.Quoted+o.Total))), formatTime(r, o.Arrives)))
	}
	a.Out.ShortSection("Plan "+p.ID+planTitles(r, p), orders, limit)
}

// planTitles says what a plan is best at, and whether that is proved, as text to follow "Plan A".
func planTitles(r *doc.Report, p *doc.PlanReport) string {
	if len(p.Titles) == 0 {
		return ""
	}
	text := ": " + strings.Join(p.Titles, "; ")
	switch {
	case p.Optimal && slices.ContainsFunc(p.Orders, func(o doc.OrderReport) bool { return o.TotalFrom != "" }):
		text += " (proved for the quotes and the terms as learnt)"
	case p.Optimal:
		text += " (proved)"
	case p.Gap != nil && *p.Gap > 0:
		text += " (not proved: another plan might save up to " + r.Money().Format(*p.Gap) + ")"
	case p.Gap != nil:
		text += " (not proved)"
	}
	return text
}

// printFallbacks lists a plan's fallbacks up to limit, and counts the others, with the command that shows them.
func (a *app) printFallbacks(p *doc.PlanReport, limit int, command string) {
	var lines []string
	for i, says := range p.Fallbacks {
		if i == limit && len(p.Fallbacks) > limit+1 {
			lines = append(lines, fmt.Sprintf("and %s more; see them with: %s", words.Number(len(p.Fallbacks)-limit), command))
			break
		}
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, says))
	}
	a.Out.Section("If something goes wrong: "+words.Count(len(p.Fallbacks), "fallback"), lines)
}

// printLimits prints a plan's breaking points and failures, up to limit of each, and then its drawbacks.
func (a *app) printLimits(p *doc.PlanReport, limit int) {
	var points, failures []string
	for _, point := range p.BreakingPoints {
		points = append(points, point.Says)
	}
	failed, listed := p.Stress.Total()-p.Stress.Met, 0
	for _, g := range p.Groups {
		alike := g.Counts.Total() - g.Counts.Met
		if alike == 0 || len(failures) == limit {
			break // The groups with failures come first.
		}
		says := g.Example.Why
		if alike > 1 {
			says += " It fails in " + words.Number(alike-1) + " more like that."
		}
		failures, listed = append(failures, says), listed+alike
	}
	if listed < failed {
		failures = append(failures, "and "+words.Number(failed-listed)+" more")
	}
	if p.Unverified != "" {
		a.Out.Section("In the "+string(p.By)+"'s own words, unverified", []string{p.Unverified})
	}
	a.Out.ShortSection("How much it can take", points, limit)
	a.Out.Section("Where it fails: "+words.Count(failed, "mishap"), failures)
	a.Out.Section("Its drawbacks", p.Drawbacks)
}
