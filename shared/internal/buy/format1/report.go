package format1

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Firsts are the first of a plan's cells, as they are stored, in which the buyer left the plan
// and in which the basket was left half bought. Either is the zero cell if there is none.
type Firsts struct{ Strayed, HalfBought doc.Cell }

// Report writes the sentences of a report that has only its facts. firsts has an entry for each
// of its plans, and ranked has those plans from best to worst.
func Report(g *doc.Grid, r *doc.Report, firsts []Firsts, ranked []*doc.PlanReport) {
	for i := range r.Plans {
		wordPlan(g, g.Plans[i], &r.Plans[i], &firsts[i])
	}
	r.Answer, r.TradeOffs = answer(g.Snapshot, r), tradeOffs(g.Snapshot, r, ranked)
	r.Sources, r.Notes, r.NotTested = sources(r), notes(g, r), notTested(g)
	if r.Model != nil {
		r.Model.Says = modelCost(r.Model)
	}
}

func modelCost(m *doc.ModelReport) string {
	if m.Calls == 0 {
		return "No call was made."
	}
	dollars := money.Currency{Code: "USD", Digits: 2}
	says := fmt.Sprintf("%s used %s in and %s out, and cost %s.",
		count(m.Calls, "call"), count(m.Tokens.Input, "token"), number(m.Tokens.Output), price(dollars, m.Cost.Dollars()))
	if m.Unmetered == 0 {
		return says
	}
	says += " That leaves out " + count(m.Unmetered, "call") + " with no usage figures"
	if m.Charged > m.Cost {
		says += ", so the allowance is charged the whole " + price(dollars, m.Charged.Dollars()) + " reserved"
	}
	return says + "."
}

func missed(p *doc.PlanReport) int { return p.Required.Missed + p.Stress.Missed }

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
			number(r.Coverage.Unverified), count(r.Coverage.Cells+r.Coverage.Probes, "cell"))
	case len(r.Plans) == 0:
		return "No plan can buy everything on the list."
	case r.Recommended == nil:
		return fmt.Sprintf("No plan gets everything by %s, for at most %s, under every required condition.",
			when(s, s.Request.Deadline), amount(s.Currency, s.Request.Budget))
	}
	p := r.Plan(*r.Recommended)
	return fmt.Sprintf("Buy from %s: %s, arriving %s. It meets %s.", p.Name, amount(s.Currency, p.Spend), when(s, calendar.InstantOf(*p.Arrival)), score(p))
}

// score says how many conditions a plan meets.
func score(p *doc.PlanReport) string {
	text := metOf(p.Required) + " required conditions"
	if p.Stress.Total() > 0 {
		text += " and " + metOf(p.Stress) + " stress conditions"
	}
	return text
}

// tradeOffs compares the other plans with the recommended one, the most robust first.
func tradeOffs(s *doc.Snapshot, r *doc.Report, ranked []*doc.PlanReport) []string {
	const most = 8
	var lines []string
	for _, p := range ranked {
		switch {
		case !r.Complete:
		case r.Recommended == nil:
			lines = append(lines, fmt.Sprintf("%s, at %s, %s.", called(p), amount(s.Currency, p.Quoted), failing(s, p)))
		case r.MostRobust != nil && p.ID == r.MostRobust.Plan:
			cost := amount(s.Currency, r.MostRobust.ExtraCost) + " more"
			if r.MostRobust.ExtraCost == 0 {
				cost = "the same price"
			}
			says := fmt.Sprintf("%s is the most robust: for %s, it meets %s stress conditions.", called(p), cost, metOf(p.Stress))
			if r.MostRobust.ExtraCost == 0 && missed(p) > missed(r.Plan(*r.Recommended)) {
				says += " It ranks lower because it more often misses the goal with money spent."
			}
			lines = slices.Insert(lines, 0, says)
		case p.ID != *r.Recommended:
			lines = append(lines, called(p)+" "+compare(s, p, r.Plan(*r.Recommended))+".")
		}
	}
	if len(lines) > most {
		lines = append(lines[:most-1], count(len(lines)-most+1, "other plan")+" rank below these.")
	}
	return lines
}

func failing(s *doc.Snapshot, p *doc.PlanReport) string {
	if why := shortfall(s, p); why != "" {
		return why
	}
	return "was not followed by the buyer"
}

func compare(s *doc.Snapshot, p, best *doc.PlanReport) string {
	cost, turn := "costs "+amount(s.Currency, p.Quoted-best.Quoted)+" more", " and "
	switch {
	case p.Quoted > money.Max:
		cost = "costs " + amount(s.Currency, p.Quoted)
	case p.Quoted < best.Quoted:
		cost, turn = "saves "+amount(s.Currency, best.Quoted-p.Quoted), " but "
	case p.Quoted == best.Quoted:
		cost, turn = "costs the same", " but "
	}
	if !p.Qualifies {
		return cost + turn + failing(s, p)
	}
	parts := []string{cost}
	switch sooner := int64(best.Arrival.Sub(*p.Arrival).Seconds()); {
	case sooner > 0:
		parts = append(parts, "arrives "+span(sooner)+" sooner")
	case sooner < 0:
		parts = append(parts, "arrives "+span(-sooner)+" later")
	}
	if len(p.Orders) < len(best.Orders) {
		parts = append(parts, "comes in "+count(len(p.Orders), "parcel"))
	}
	if p.Stress.Met != best.Stress.Met {
		parts = append(parts, "meets "+metOf(p.Stress)+" stress conditions")
	}
	return series(parts)
}

// dated says what a catalog is and how old.
func dated(c doc.CatalogNote) string {
	what := map[doc.CatalogKind]string{
		doc.FromFile: " is a file saved ", doc.FromUpload: " is a file uploaded ", doc.FromShop: " is a shop, asked ",
	}[c.Kind]
	if what == "" {
		return c.Name + " is a built-in example, with invented prices and no date."
	}
	return c.Name + what + c.Dated.UTC().Format("2006-01-02 15:04 UTC") + "."
}

func sources(r *doc.Report) []string {
	var lines []string
	for _, c := range r.Catalogs {
		again := " Accepting checks only the file again, not the shop itself."
		if c.Kind == doc.FromShop {
			again = " Accepting asks the shop itself again."
		}
		lines = append(lines, dated(c)+again)
	}
	return lines
}

func notes(g *doc.Grid, r *doc.Report) []string {
	request := &g.Snapshot.Request
	lines := slices.Clone(g.Notes)
	if g.Stress < request.Stress {
		lines = append(lines, "Stress was dropped to 0, since its conditions would have passed a run's limits. Name fewer items or plans to have it.")
	}
	if ago := calendar.InstantOf(r.FrozenAt) - request.OrderAt; !request.OrderNow && ago > calendar.Minute {
		lines = append(lines, "The order time, "+whenInFull(g.Snapshot, request.OrderAt)+", had passed when this was rehearsed, so the arrival times cannot be had.")
	}
	if names := untaxed(g.Snapshot, g.Plans...); len(names) > 0 {
		lines = append(lines, "Prices from "+series(names)+": tax not included, since no rate was given.")
	}
	for _, code := range slices.Sorted(maps.Keys(request.Rates)) {
		lines = append(lines, fmt.Sprintf("1 %s is taken as %s %s.", code, request.Rates[code], r.Currency))
	}
	if len(request.Skipped) > 0 {
		lines = append(lines, "Left out on purpose: "+strings.Join(request.Skipped, ", ")+".")
	}
	return lines
}

var mishaps = []doc.Mishap{doc.StockOut, doc.PriceRise, doc.LateDelivery, doc.PaymentDeclined, doc.LostReply, doc.LostRequest, doc.Throttled}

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
	var lines, missing []string
	spared := map[string]bool{}
	for _, p := range g.Plans {
		for i := range p.Orders {
			if name := p.Orders[i].Supplier; !aimed[name] {
				spared[name] = true
			}
		}
	}
	if len(spared) > 0 {
		lines = append(lines, "A bad day at "+series(slices.Sorted(maps.Keys(spared)))+": no stock-out, price rise, delay or decline was aimed there.")
	}
	for _, kind := range mishaps {
		if !kinds[kind] {
			missing = append(missing, mishapNames[kind])
		}
	}
	if len(missing) > 0 {
		lines = append(lines, "These kinds of disruption: "+strings.Join(missing, ", ")+".")
	}
	together := "Two disruptions at once."
	if g.Stress > 1 {
		together = "Three disruptions at once."
	}
	return append(lines, together,
		"Wrong or damaged goods, returns, and whether a catalog tells the truth about its shop.",
		"How likely any of this is: counts are not probabilities.")
}
