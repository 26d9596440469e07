package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// printPlans prints the table that compares a report's plans.
func printPlans(out *printer, r *doc.Report, run service.Run) {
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
	var rows []row
	for _, p := range shown {
		rows = append(rows, planRow(r, p, run))
	}
	out.gap()
	out.table(headings, rows)
	if len(r.Plans) > most {
		out.styled(faint, "  and %s that rank below these; --json has them all", words.Count(len(r.Plans)-most, "plan"))
	}
	out.styled(faint, "  %s", report.MustPass(r))
}

func planRow(r *doc.Report, p *doc.PlanReport, run service.Run) row {
	// A plan that stops has spent little or nothing, so its cost is what it would have paid.
	cost, arrival, worst := p.Quoted, "cannot be bought", "-"
	switch {
	case p.Arrival != nil:
		cost, arrival = p.Spend, say(r, *p.Arrival)
	case p.Spend > 0:
		arrival = "half bought"
	case p.Required.Unverified > 0:
		arrival = "not verified"
	}
	if p.HasWorstSpend() {
		worst = r.Money().Format(p.WorstSpend)
	}
	line := row{plain, []string{p.ID, r.Money().Format(cost), arrival, p.Required.String()}}
	if r.Coverage.Stress > 0 {
		line.cells = append(line.cells, p.Stress.String(), worst)
	}
	var remarks []string
	switch own := p.ID == run.Standing.Plan; {
	case run.Decision != nil && run.Decision.Subject == p.ID:
		line.style, remarks = strong, []string{"accepted"}
	case own && run.Standing.State == standing.Awaiting:
		line.style, remarks = strong, []string{"awaits approval"}
	case r.Recommended != nil && *r.Recommended == p.ID:
		remarks = []string{"recommended"}
		if own && run.Standing.State == standing.Open && len(run.Standing.Warnings) == 0 {
			line.style = good
		}
	case r.MostRobust != nil && r.MostRobust.Plan == p.ID:
		remarks = []string{"most robust"}
	case p.Qualifies:
		remarks = []string{"qualifies"}
	case p.Arrival == nil && p.WhyNot != "":
		remarks = []string{whyUnbought(p)}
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
	line.cells = append(line.cells, strings.Join(remarks, "; "))
	return line
}

// whyUnbought shortens a plan's WhyNot to a remark: "$10.00 over budget". Other wording is left whole.
func whyUnbought(p *doc.PlanReport) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(p.WhyNot, "."), "It is "), "It cannot be bought: ")
}

// printOrderSummary prints a line for each of a plan's first orders. It prices an order's goods if they are few.
func printOrderSummary(out *printer, r *doc.Report, p *doc.PlanReport, most int) {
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
			if lines = append(lines, text); !slices.Contains(items, line.Item) {
				items = append(items, line.Item)
			}
		}
		goods := words.Several(items, "item")
		if most >= len(lines) {
			goods = strings.Join(lines, ", ")
		}
		orders = append(orders, fmt.Sprintf("%s: %s. %s (%s), at most %s, arriving %s.",
			o.Supplier, goods, money.Format(o.Total), report.SayCharges(money, o.Goods(), o), money.Format(max(0, min(o.Cap, p.Cap-p.Quoted+o.Total))), say(r, o.Arrives)))
	}
	out.shortSection("Plan "+p.ID+claim(r, p), orders, most)
}

func claim(r *doc.Report, p *doc.PlanReport) string {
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

// printFallbacks numbers a plan's fallbacks. If it lists only the first, it counts the rest, and gives the command that shows them.
func printFallbacks(out *printer, p *doc.PlanReport, most int, command string) {
	var lines []string
	for i, says := range p.Fallbacks {
		if i == most && len(p.Fallbacks) > most+1 {
			lines = append(lines, fmt.Sprintf("and %s more; see them with: %s", words.Number(len(p.Fallbacks)-most), command))
			break
		}
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, says))
	}
	out.section("If something goes wrong: "+words.Count(len(p.Fallbacks), "fallback"), lines)
}

// printLimits prints what a plan can bear and where it fails, with no more than most lines of each sort.
func printLimits(out *printer, p *doc.PlanReport, most int) {
	var edges, failures []string
	for _, point := range p.BreakingPoints {
		edges = append(edges, point.Says)
	}
	failed, listed := p.Stress.Total()-p.Stress.Met, 0
	for _, g := range p.Groups {
		alike := g.Counts.Total() - g.Counts.Met
		if alike == 0 || len(failures) == most {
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
		out.section("In the "+string(p.By)+"'s own words, unverified", []string{p.Unverified})
	}
	out.shortSection("How much it can take", edges, most)
	out.section("Where it fails: "+words.Count(failed, "mishap"), failures)
	out.section("Its drawbacks", p.Drawbacks)
}
