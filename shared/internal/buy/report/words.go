package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (b *Builder) word(r *doc.Report) {
	g := b.grid
	faults := map[string]string{}
	namePlans(g.Snapshot, r.Plans)
	for i, plan := range g.Plans {
		p, asQuoted := &r.Plans[i], &b.tallies[i].asQuoted
		wordPlan(g, &r.Request, plan, p, asQuoted)
		faults[p.ID] = failing(g.Snapshot, p, asQuoted)
	}
	r.Answer, r.TradeOffs = answer(g, r), tradeOffs(r, faults)
	r.Sources, r.Notes, r.NotTested = sources(r), notes(g, r), notTested(g)
	if r.Model != nil {
		r.Model.Says = sayBill(r.Model.Bill)
	}
}

func answer(g *doc.Grid, r *doc.Report) string {
	switch {
	case !r.Complete:
		return fmt.Sprintf("The evidence is incomplete: %s of %s could not be verified, so no plan can be accepted.",
			words.Number(r.Coverage.Unverified), words.Count(r.Coverage.Cells+r.Coverage.Probes, "test"))
	case r.Recommended == nil:
		return noAnswer(g.Snapshot, r)
	}
	s, p := g.Snapshot, r.Plan(*r.Recommended)
	plan := g.Plans[g.PlanIndex(p.ID)]
	sentences := []string{
		fmt.Sprintf("Buy from %s: %s, arriving %s.", p.Name, s.Currency.Format(p.Spend), s.Say(calendar.InstantOf(*p.Arrival))),
		sayChoices(plan), sayUnusedCode(s, plan), p.ExtrasSays,
	}
	if len(p.LeftOut) > 0 {
		sentences = append(sentences, "It leaves out "+words.Several(p.LeftOut, "optional item")+".")
	}
	sentences = append(sentences, Robustness(&r.Request, p))
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

func noAnswer(s *doc.Snapshot, r *doc.Report) string {
	what := "everything"
	switch items := s.Request.Items; {
	case !slices.ContainsFunc(items, func(item doc.Item) bool { return !item.Optional }):
		what = "anything"
	case s.Request.HasOptional():
		what = "everything that is needed"
	}
	if len(r.Plans) == 0 {
		return "No plan can buy " + what + " on the list."
	}
	text := fmt.Sprintf("No plan gets %s by %s, for at most %s", what, s.Say(s.Request.Deadline), s.Currency.Format(s.Request.Budget))
	if slices.ContainsFunc(r.Plans, func(p doc.PlanReport) bool { return Robustness(&r.Request, &p) != "" }) {
		text += ", in every mishap that it must survive"
	}
	return text + "."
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
		says := Dated(c)
		switch c.Kind {
		case doc.FromShop:
			says += " When you accept, we ask the shop whether its offers have changed."
		case doc.FromFile, doc.FromUpload:
			if len(r.Asked) > 0 {
				says += " When you accept, we read the file again."
			} else {
				says += " When you accept, we read the file again, but we do not ask the shop."
			}
		default: // An example has no shop to ask.
		}
		list = append(list, says)
	}
	if len(r.Asked) > 0 {
		list = append(list, "When you accept, we ask "+sayShops(r.Asked)+" for quotes again.")
	}
	return list
}

func notes(g *doc.Grid, r *doc.Report) []string {
	request := &g.Snapshot.Request
	list := slices.Concat(sayAsked(g.Snapshot, r.Asked), g.Notes)
	if g.Stress < request.Stress {
		list = append(list, "Only the mishaps that a plan must survive were tried, since the others would have passed a run's limits. Name fewer items or plans to have them tried.")
	}
	if ago := calendar.InstantOf(r.FrozenAt) - request.OrderAt; !request.OrderNow && ago > calendar.Minute {
		list = append(list, "The order time, "+g.Snapshot.Zone("").SayInFull(request.OrderAt)+", had passed when this was rehearsed, so the arrival times cannot be had.")
	}
	if names := untaxed(g.Snapshot, g.Plans...); len(names) > 0 {
		list = append(list, "Prices from "+words.Several(names, "supplier")+": tax not included, since no rate was given.")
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
	doc.LostReply: "lost replies", doc.LostRequest: "lost requests", doc.Throttled: "payments that are told to wait", doc.CodeRefused: "refused discount codes",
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
	spared, usesCode := map[string]bool{}, false
	for _, p := range g.Plans {
		for i := range p.Orders {
			if name := p.Orders[i].Supplier; !aimed[name] {
				spared[name] = true
			}
			usesCode = usesCode || p.Orders[i].DiscountCode != ""
		}
	}
	if len(spared) > 0 {
		list = append(list, "A bad day at "+words.Several(slices.Sorted(maps.Keys(spared)), "supplier")+": no stock-out, price rise, delay or decline was aimed there.")
	}
	for _, kind := range doc.Mishaps {
		if !kinds[kind] && (kind != doc.CodeRefused || usesCode) {
			missing = append(missing, mishapNames[kind])
		}
	}
	if len(missing) > 0 {
		list = append(list, "These kinds of mishap: "+strings.Join(missing, ", ")+".")
	}
	together := "Two mishaps at once."
	if g.Stress > 1 {
		together = "Three mishaps at once."
	}
	return append(list, together,
		"Wrong or damaged goods, returns, and whether a catalog tells the truth about its shop.",
		"How likely any of this is: counts are not probabilities.")
}

func modelReport(part *doc.ModelPart) *doc.ModelReport {
	if part == nil {
		return nil
	}
	return &doc.ModelReport{Name: part.Name, Plan: part.Plan, Failure: part.Failure, Unverified: part.Unverified, Bill: part.Usage.Bill()}
}

func sayBill(bill usage.Bill) string {
	if bill.Calls == 0 {
		return "No call was made."
	}
	says := fmt.Sprintf("%s used %s in and %s out, and cost %s.",
		words.Count(bill.Calls, "call"), words.Count(bill.Tokens.Input, "token"), words.Number(bill.Tokens.Output), bill.Cost)
	if bill.Unmetered > 0 {
		says += " That leaves out " + words.Count(bill.Unmetered, "call") + " with no usage figures"
		if bill.Charged > bill.Cost {
			says += ", so the allowance is charged " + bill.Charged.String() + ", the most that the work could have cost"
		}
		says += "."
	}
	return says
}
