package format1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func wordPlan(g *doc.Grid, p *doc.Plan, r *doc.PlanReport, first *Firsts) {
	var suppliers []string
	for _, o := range r.Orders {
		suppliers = append(suppliers, o.Supplier)
	}
	if r.Name = series(suppliers); len(p.Fallbacks) > 0 {
		r.Name += ", with fallbacks"
	}
	for i := range r.Results {
		r.Results[i].What = what(g, conditionOf(g, p, r.Results[i].Condition))
	}
	for i := range r.Groups {
		c := conditionOf(g, p, r.Groups[i].Example.Condition)
		r.Groups[i].Title, r.Groups[i].Example.What = groupTitle(c), what(g, c)
	}
	for i := range r.BreakingPoints {
		r.BreakingPoints[i].Says = breakingPoint(g.Snapshot, r, &r.BreakingPoints[i])
	}
	r.Fallbacks, r.Drawbacks = fallbacks(g.Snapshot, p), drawbacks(g, p, r, first)
}

func breakingPoint(s *doc.Snapshot, r *doc.PlanReport, point *doc.BreakingPoint) string {
	switch {
	case point.Slack != nil && *point.Slack == 0:
		return point.Supplier + " cannot be late at all."
	case point.Slack != nil:
		return point.Supplier + " can be up to " + span(*point.Slack) + " late."
	}
	perPack := ""
	for _, o := range r.Orders {
		if o.Supplier == point.Supplier && slices.ContainsFunc(o.Lines, func(l doc.LineReport) bool { return l.Item == point.Item && l.Units > l.Quantity }) {
			perPack = " a pack"
		}
	}
	then := map[doc.Outcome]string{doc.Met: "the fallback takes over", doc.Stopped: "the buyer stops", doc.Missed: "the goal is missed with money spent"}
	return point.Supplier + "'s " + point.Item + " can rise to " + price(s.Currency, point.Price) + perPack + "; just above that, " + then[point.Beyond] + "."
}

// drawbacks returns what a shopper should read beside the plan's price, worst first.
func drawbacks(g *doc.Grid, p *doc.Plan, r *doc.PlanReport, first *Firsts) []string {
	s := g.Snapshot
	var lines []string
	if first.Strayed.Strayed != "" {
		lines = append(lines, first.Strayed.Strayed)
	}
	if why := shortfall(s, r); why != "" {
		lines = append(lines, "It "+why+".")
	}
	if r.HalfBought > 0 {
		cell := &first.HalfBought
		halfway := "if " + clause(what(g, conditionOf(g, p, cell.Condition))) + ", " + amount(s.Currency, cell.Spend) + " is spent without " + cell.Unbought
		lines = append(lines, fmt.Sprintf("It is left half bought under %s: %s.", count(r.HalfBought, "condition"), halfway))
	}
	if len(r.SinglePoints) > 0 {
		lines = append(lines, "It cannot do without "+series(singlePoints(r.SinglePoints))+".")
	}
	bought := map[string]int64{}
	var extra []string
	for _, o := range r.Orders {
		for _, line := range o.Lines {
			bought[line.Item] += line.Units
		}
	}
	for _, item := range s.Request.Items {
		if n := bought[item.Name]; n > item.Quantity {
			extra = append(extra, fmt.Sprintf("%s of %s for the %s needed", number(n), item.Name, number(item.Quantity)))
		}
	}
	if len(extra) > 0 {
		lines = append(lines, "A pack, a minimum or a price break has it buy "+series(extra)+".")
	}
	if names := untaxed(s, p); len(names) > 0 {
		lines = append(lines, "Prices from "+series(names)+": tax not included.")
	}
	return lines
}

// untaxed names the suppliers with no tax rate from which some plans or their fallbacks buy.
func untaxed(s *doc.Snapshot, plans ...*doc.Plan) []string {
	var names []string
	for _, p := range plans {
		for i := range p.Orders {
			if name := p.Orders[i].Supplier; s.Source.Supplier(name).Terms.Tax == "" {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// singlePoints names each supplier that is needed whole, and each item that is needed from another.
func singlePoints(points []doc.SinglePoint) []string {
	var names []string
	whole := map[string]bool{}
	for _, point := range points {
		if point.Item == "" && !whole[point.Supplier] {
			names, whole[point.Supplier] = append(names, point.Supplier), true
		}
	}
	for _, point := range points {
		if !whole[point.Supplier] {
			names = append(names, point.Supplier+"'s "+point.Item)
		}
	}
	return names
}

// shortfall says in a predicate why a plan misses a required condition, if it does.
func shortfall(s *doc.Snapshot, p *doc.PlanReport) string {
	if p.Required.Met == p.Required.Total() {
		return ""
	}
	worst := p.Results[0]
	for _, r := range p.Results {
		if r.Condition == doc.AsQuoted && r.Outcome != doc.Met {
			worst = r
		}
	}
	switch {
	case worst.Outcome == doc.Unverified:
		return "has " + count(p.Required.Unverified, "required cell") + " that could not be verified"
	case worst.Condition != doc.AsQuoted:
		text := "fails if " + clause(worst.What)
		if more := p.Required.Total() - p.Required.Met - 1; more > 0 {
			text += ", and under " + count(more, "more required condition")
		}
		return text
	case p.Arrival != nil && calendar.InstantOf(*p.Arrival) > s.Request.Deadline:
		return "arrives " + when(s, calendar.InstantOf(*p.Arrival)) + ", after the deadline"
	case p.Quoted > money.Max:
		return "is far over budget"
	case p.Quoted > s.Request.Budget:
		return "is " + amount(s.Currency, p.Quoted-s.Request.Budget) + " over budget"
	}
	return "fails even as quoted: " + strings.TrimSuffix(clause(worst.Why), ".")
}

// clause undoes [sentence].
func clause(sentence string) string {
	if sentence == "" {
		return ""
	}
	for _, ours := range [...]string{"The reply ", "The payment", "The order ", "The rise ", "The buyer ", "Each payment"} {
		if strings.HasPrefix(sentence, ours) {
			return strings.ToLower(sentence[:1]) + sentence[1:]
		}
	}
	return sentence
}
