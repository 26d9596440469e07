package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// wordPlan writes the sentences of a plan's report from its facts.
func wordPlan(g *doc.Grid, p *doc.Plan, r *doc.PlanReport) {
	s := g.Snapshot
	condition := func(id string) *doc.Condition {
		_, c := g.At(g.Find(p.ID, id))
		return c
	}
	r.Name = name(r)
	for i := range r.Results {
		r.Results[i].What = condition(r.Results[i].Condition).Say(s.Currency)
	}
	for i := range r.Groups {
		group := &r.Groups[i]
		c := condition(group.Example.Condition)
		group.Title, group.Example.What = groupTitle(c), c.Say(s.Currency)
	}
	for i := range r.BreakingPoints {
		r.BreakingPoints[i].Says = sayBreakingPoint(s.Currency, r, &r.BreakingPoints[i])
	}
	for _, f := range r.FallbackFacts {
		r.Fallbacks = append(r.Fallbacks, SayFallback(s.Currency, p, f))
	}
	r.Drawbacks = drawbacks(s, r, condition)
}

// name says where a plan buys.
func name(r *doc.PlanReport) string {
	const mostNamed = 5
	var suppliers []string
	for _, o := range r.Orders {
		suppliers = append(suppliers, o.Supplier)
	}
	text := doc.Several(suppliers, "supplier")
	if len(suppliers) > mostNamed {
		text = doc.Count(len(slices.Compact(slices.Sorted(slices.Values(suppliers)))), "supplier")
	}
	if len(r.FallbackFacts) > 0 {
		text += ", with fallbacks"
	}
	return text
}

var groupWords = map[doc.Mishap]string{
	doc.StockOut: "sells out of an item", doc.PriceRise: "raises a price", doc.LateDelivery: "delivers late", doc.PaymentDeclined: "declines the payment",
	doc.LostReply: "the payment's reply is lost", doc.LostRequest: "the payment is lost on its way", doc.Throttled: "the payment is told to wait",
}

func groupTitle(c *doc.Condition) string {
	var clauses []string
	for _, d := range c.Disruptions {
		clauses = append(clauses, strings.TrimPrefix(d.Supplier+" "+groupWords[d.Kind], " "))
	}
	return doc.Sentence(strings.Join(clauses, ", and "))
}

var beyondWords = map[doc.Outcome]string{doc.Met: "the fallback takes over", doc.Stopped: "the buyer stops", doc.Missed: "the goal is missed with money spent"}

func sayBreakingPoint(c money.Currency, r *doc.PlanReport, point *doc.BreakingPoint) string {
	if point.Slack != nil {
		if *point.Slack == 0 {
			return point.Supplier + " cannot be late at all."
		}
		return fmt.Sprintf("%s can be up to %s late.", point.Supplier, calendar.Span(*point.Slack))
	}
	var lines []doc.LineReport
	for _, order := range r.Orders {
		for _, line := range order.Lines {
			if order.Supplier == point.Supplier && line.Item == point.Item {
				lines = append(lines, line)
			}
		}
	}
	subject, price := point.Item, c.FormatPrice(point.Price)
	if len(lines) > 0 {
		// A rise to a price strikes only the offers that cost less, so it is said of the cheapest.
		cheapest := slices.MinFunc(lines, func(a, b doc.LineReport) int { return a.Each.Compare(b.Each) })
		if len(lines) > 1 {
			subject += " (" + cheapest.Offer + ")"
		}
		if cheapest.Units > cheapest.Quantity {
			price += " a pack"
		}
	}
	return fmt.Sprintf("%s's %s can rise to %s; just above that, %s.", point.Supplier, subject, price, beyondWords[point.Beyond])
}

// drawbacks returns what a shopper should read beside the plan's price, worst first.
func drawbacks(s *doc.Snapshot, r *doc.PlanReport, condition func(id string) *doc.Condition) []string {
	var list []string
	add := func(format string, args ...any) { list = append(list, fmt.Sprintf(format, args...)) }
	if r.StrayedIn != "" {
		add("The buyer leaves the plan under the condition %s; that cell says where.", r.StrayedIn)
	}
	if why := shortfall(s, r); why != "" {
		add("It %s.", why)
	}
	if half := r.HalfBoughtIn; half != nil {
		add("It is left half bought under %s: if %s, %s is spent without %s.", doc.Count(r.HalfBought, "condition"),
			clause(condition(half.Condition).Say(s.Currency)), s.Currency.Format(half.Spend), doc.SeveralOf(half.UnboughtItems, half.UnboughtCount, "item"))
	}
	if len(r.SinglePoints) > 0 {
		add("It cannot do without %s.", doc.Several(singlePoints(r.SinglePoints), "source"))
	}
	if len(r.Surplus) > 0 {
		add("A pack, a minimum or a price break has it buy %s.", saySurplus(r.Surplus))
	}
	if len(r.Untaxed) > 0 {
		add("Prices from %s: tax not included.", doc.Several(r.Untaxed, "supplier"))
	}
	return list
}

func saySurplus(surplus []doc.Surplus) string {
	const examples = 3
	var parts []string
	for _, extra := range surplus[:min(len(surplus), examples)] {
		parts = append(parts, fmt.Sprintf("%s of %s for the %s needed", doc.Number(extra.Units), extra.Item, doc.Number(extra.Needed)))
	}
	if len(surplus) > examples {
		return "spares of " + doc.SeveralOf(parts, len(surplus), "item")
	}
	return doc.List(parts)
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
		return "has " + doc.Count(p.Required.Unverified, "required cell") + " that could not be verified"
	case worst.Condition != doc.AsQuoted:
		text := "fails if " + clause(worst.What)
		if more := p.Required.Total() - p.Required.Met - 1; more > 0 {
			text += ", and under " + doc.Count(more, "more required condition")
		}
		return text
	case p.Arrival != nil && calendar.InstantOf(*p.Arrival) > s.Request.Deadline:
		return "arrives " + s.Say(calendar.InstantOf(*p.Arrival)) + ", after the deadline"
	case p.Quoted > money.Max:
		return "is far over budget"
	case p.Quoted > s.Request.Budget:
		return "is " + s.Currency.Format(p.Quoted-s.Request.Budget) + " over budget"
	}
	return "fails even as quoted: " + strings.TrimSuffix(clause(worst.Why), ".")
}

// clause undoes [doc.Sentence].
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
