package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func wordPlan(g *doc.Grid, request *doc.Summary, p *doc.Plan, r *doc.PlanReport, asQuoted *doc.Cell) {
	s := g.Snapshot
	condition := func(id string) *doc.Condition {
		_, c := g.At(g.Find(p.ID, id))
		return c
	}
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
		r.Fallbacks = append(r.Fallbacks, SayFallback(s, p, f))
	}
	r.Drawbacks = drawbacks(s, r, asQuoted, condition)
	if s.Rules == doc.FirstRules {
		return
	}
	r.Robustness, r.ExtrasSays, r.GapSays = Robustness(request, r), sayExtras(s.Currency, r.Extras), sayGap(s.Currency, &r.Rationale)
	if !r.Qualifies {
		r.WhyNot = "It " + failing(s, r, asQuoted) + "."
	}
	for _, item := range r.LeftOut {
		r.LeftOutSays = append(r.LeftOutSays, sayLeftOut(s, r, item))
	}
}

const withFallbacks = ", with fallbacks"

// namePlans says where each plan buys. Where plans buy from the same suppliers and ship in different ways, it says how too.
func namePlans(s *doc.Snapshot, plans []doc.PlanReport) {
	const mostNamed = 5
	suppliers, shipped := make([][]string, len(plans)), make([][]string, len(plans))
	for i := range plans {
		for _, o := range plans[i].Orders {
			how := o.Supplier
			if s.Source.Supplier(o.Supplier).Terms.ShippingOption(o.ShippingOption) != nil {
				how += " (" + doc.ShippingName(o.ShippingOption) + ")"
			}
			suppliers[i], shipped[i] = append(suppliers[i], o.Supplier), append(shipped[i], how)
		}
	}
	set := func(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), "\n") }
	lastWay, differ := map[string]string{}, map[string]bool{}
	for i := range plans {
		from, way := set(suppliers[i]), set(shipped[i])
		differ[from] = differ[from] || lastWay[from] != "" && lastWay[from] != way
		lastWay[from] = way
	}
	for i := range plans {
		p := &plans[i]
		switch names := suppliers[i]; {
		case len(names) > mostNamed:
			p.Name = words.Count(len(slices.Compact(slices.Sorted(slices.Values(names)))), "supplier")
		case differ[set(names)]:
			p.Name = words.Several(shipped[i], "supplier")
		default:
			p.Name = words.Several(names, "supplier")
		}
		if len(p.FallbackFacts) > 0 {
			p.Name += withFallbacks
		}
	}
}

var groupWords = map[doc.Mishap]string{
	doc.StockOut: "sells out of an item", doc.PriceRise: "raises a price", doc.LateDelivery: "delivers late", doc.PaymentDeclined: "declines the payment",
	doc.LostReply: "the payment's reply is lost", doc.LostRequest: "the payment is lost on its way", doc.Throttled: "the payment is told to wait",
	doc.CodeRefused: "refuses the discount code",
}

func groupTitle(c *doc.Condition) string {
	var clauses []string
	for _, d := range c.Disruptions {
		clauses = append(clauses, strings.TrimPrefix(d.Supplier+" "+groupWords[d.Kind], " "))
	}
	return doc.Sentence(strings.Join(clauses, ", and "))
}

var beyondWords = map[doc.Outcome]string{doc.Met: "the fallback takes over", doc.Stopped: "the buyer stops", doc.Missed: "the purchase fails with money spent"}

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
