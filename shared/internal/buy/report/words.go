package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// word writes the sentences of a report from its facts.
func word(g *doc.Grid, r *doc.Report) {
	for i, plan := range g.Plans {
		wordPlan(g, plan, &r.Plans[i])
	}
	r.Answer, r.TradeOffs = answer(g.Snapshot, r), tradeOffs(g.Snapshot, r)
	r.Sources, r.Notes, r.NotTested = sources(r), notes(g, r), notTested(g)
	if r.Model != nil {
		r.Model.Says = sayBill(r.Model.Bill)
	}
}

// called names a plan in a sentence.
func called(p *doc.PlanReport) string {
	if p.Name == p.ID {
		return p.ID
	}
	return fmt.Sprintf("Plan %s (%s)", p.ID, p.Name)
}

func answer(s *doc.Snapshot, r *doc.Report) string {
	switch {
	case !r.Complete:
		return fmt.Sprintf("The evidence is incomplete: %s of %s could not be verified, so no plan can be accepted.",
			doc.Number(r.Coverage.Unverified), doc.Count(r.Coverage.Cells+r.Coverage.Probes, "cell"))
	case len(r.Plans) == 0:
		return "No plan can buy everything on the list."
	case r.Recommended == nil:
		return fmt.Sprintf("No plan gets everything by %s, for at most %s, under every required condition.",
			s.Say(s.Request.Deadline), s.Currency.Format(s.Request.Budget))
	}
	p := r.Plan(*r.Recommended)
	return fmt.Sprintf("Buy from %s: %s, arriving %s. It meets %s.", p.Name, s.Currency.Format(p.Spend), s.Say(calendar.InstantOf(*p.Arrival)), Score(p))
}

// Score says how many conditions a plan meets.
func Score(p *doc.PlanReport) string {
	text := p.Required.String() + " required conditions"
	if p.Stress.Total() > 0 {
		text += " and " + p.Stress.String() + " stress conditions"
	}
	return text
}

// tradeOffs compares the other plans with the recommended one, the most robust first.
func tradeOffs(s *doc.Snapshot, r *doc.Report) []string {
	const most = 8
	var list []string
	for _, p := range Ranked(r) {
		switch {
		case !r.Complete:
		case r.Recommended == nil:
			list = append(list, fmt.Sprintf("%s, at %s, %s.", called(p), s.Currency.Format(p.Quoted), failing(s, p)))
		case r.MostRobust != nil && p.ID == r.MostRobust.Plan:
			price := s.Currency.Format(r.MostRobust.ExtraCost) + " more"
			if r.MostRobust.ExtraCost == 0 {
				price = "the same price"
			}
			says := fmt.Sprintf("%s is the most robust: for %s, it meets %s stress conditions.", called(p), price, p.Stress)
			if r.MostRobust.ExtraCost == 0 && missed(p) > missed(r.Plan(*r.Recommended)) {
				says += " It ranks lower because it more often misses the goal with money spent."
			}
			list = slices.Insert(list, 0, says)
		case p.ID != *r.Recommended:
			list = append(list, called(p)+" "+compare(s, p, r.Plan(*r.Recommended))+".")
		}
	}
	if len(list) > most {
		list = append(list[:most-1], doc.Count(len(list)-most+1, "other plan")+" rank below these.")
	}
	return list
}

func failing(s *doc.Snapshot, p *doc.PlanReport) string {
	if why := shortfall(s, p); why != "" {
		return why
	}
	return "was not followed by the buyer"
}

func compare(s *doc.Snapshot, p, best *doc.PlanReport) string {
	price, turn := "costs "+s.Currency.Format(p.Quoted-best.Quoted)+" more", " and "
	switch {
	case p.Quoted > money.Max:
		price = "costs " + s.Currency.Format(p.Quoted)
	case p.Quoted < best.Quoted:
		price, turn = "saves "+s.Currency.Format(best.Quoted-p.Quoted), " but "
	case p.Quoted == best.Quoted:
		price, turn = "costs the same", " but "
	}
	if !p.Qualifies {
		return price + turn + failing(s, p)
	}
	parts := []string{price}
	switch sooner := int64(best.Arrival.Sub(*p.Arrival).Seconds()); {
	case sooner > 0:
		parts = append(parts, "arrives "+calendar.Span(sooner)+" sooner")
	case sooner < 0:
		parts = append(parts, "arrives "+calendar.Span(-sooner)+" later")
	}
	if len(p.Orders) < len(best.Orders) {
		parts = append(parts, "comes in "+doc.Count(len(p.Orders), "parcel"))
	}
	if p.Stress.Met != best.Stress.Met {
		parts = append(parts, "meets "+p.Stress.String()+" stress conditions")
	}
	return doc.List(parts)
}

// Dated says what a catalog is and how old.
func Dated(c doc.CatalogNote) string {
	what := map[doc.CatalogKind]string{
		doc.FromFile: " is a file saved ", doc.FromUpload: " is a file uploaded ", doc.FromShop: " is a shop, asked ",
	}[c.Kind]
	if what == "" {
		return c.Name + " is a built-in example, with invented prices and no date."
	}
	return c.Name + what + c.Dated.UTC().Format("2006-01-02 15:04 UTC") + "."
}

func sources(r *doc.Report) []string {
	var list []string
	for _, c := range r.Catalogs {
		again := " Accepting checks only the file again, not the shop itself."
		if c.Kind == doc.FromShop {
			again = " Accepting asks the shop itself again."
		}
		list = append(list, Dated(c)+again)
	}
	return list
}

func notes(g *doc.Grid, r *doc.Report) []string {
	request := &g.Snapshot.Request
	list := slices.Clone(g.Notes)
	if g.Stress < request.Stress {
		list = append(list, "Stress was dropped to 0, since its conditions would have passed a run's limits. Name fewer items or plans to have it.")
	}
	if ago := calendar.InstantOf(r.FrozenAt) - request.OrderAt; !request.OrderNow && ago > calendar.Minute {
		list = append(list, "The order time, "+g.Snapshot.Zone("").SayInFull(request.OrderAt)+", had passed when this was rehearsed, so the arrival times cannot be had.")
	}
	if names := untaxed(g.Snapshot, g.Plans...); len(names) > 0 {
		list = append(list, "Prices from "+doc.Several(names, "supplier")+": tax not included, since no rate was given.")
	}
	for _, code := range slices.Sorted(maps.Keys(request.Rates)) {
		list = append(list, fmt.Sprintf("1 %s is taken as %s %s.", code, request.Rates[code], r.Currency))
	}
	if len(request.Skipped) > 0 {
		list = append(list, "Left out on purpose: "+strings.Join(request.Skipped, ", ")+".")
	}
	return list
}

var mishapNames = map[doc.Mishap]string{
	doc.StockOut: "stock-outs", doc.PriceRise: "price rises", doc.LateDelivery: "late deliveries", doc.PaymentDeclined: "declined payments",
	doc.LostReply: "lost replies", doc.LostRequest: "lost requests", doc.Throttled: "throttling",
}

func notTested(g *doc.Grid) []string {
	kinds, aimed := map[doc.Mishap]bool{}, map[string]bool{}
	for i := range g.Conditions {
		for _, d := range g.Conditions[i].Disruptions {
			kinds[d.Kind] = true
			aimed[d.Supplier] = aimed[d.Supplier] || !d.Kind.InTransit()
		}
	}
	var list, missing []string
	spared := map[string]bool{}
	for _, p := range g.Plans {
		for i := range p.Orders {
			if name := p.Orders[i].Supplier; !aimed[name] {
				spared[name] = true
			}
		}
	}
	if len(spared) > 0 {
		list = append(list, "A bad day at "+doc.Several(slices.Sorted(maps.Keys(spared)), "supplier")+": no stock-out, price rise, delay or decline was aimed there.")
	}
	for _, kind := range doc.Mishaps {
		if !kinds[kind] {
			missing = append(missing, mishapNames[kind])
		}
	}
	if len(missing) > 0 {
		list = append(list, "These kinds of disruption: "+strings.Join(missing, ", ")+".")
	}
	together := "Two disruptions at once."
	if g.Stress > 1 {
		together = "Three disruptions at once."
	}
	return append(list, together,
		"Wrong or damaged goods, returns, and whether a catalog tells the truth about its shop.",
		"How likely any of this is: counts are not probabilities.")
}
