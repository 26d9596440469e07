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

// tradeOffs compares the other plans with the recommended one, the most robust first. faults says, by ID, why each plan
// that does not qualify fails.
func tradeOffs(r *doc.Report, faults map[string]string) []string {
	const most = 8
	var list []string
	for _, p := range Ranked(r) {
		switch {
		case !r.Complete:
		case r.Recommended == nil:
			price := r.Money().Format(p.Quoted)
			if len(p.LeftOut) > 0 {
				price += " without " + words.Several(p.LeftOut, "optional item")
			}
			list = append(list, fmt.Sprintf("%s, at %s, %s.", called(p), price, faults[p.ID]))
		case r.MostRobust != nil && p.ID == r.MostRobust.Plan:
			list = slices.Insert(list, 0, sayMostRobust(r, p))
		case p.ID != *r.Recommended:
			list = append(list, called(p)+" "+compare(r.Money(), p, r.Plan(*r.Recommended), faults[p.ID])+".")
		}
	}
	if len(list) > most {
		list = append(list[:most-1], words.Count(len(list)-most+1, "other plan")+" rank below these.")
	}
	return list
}

func called(p *doc.PlanReport) string {
	switch {
	case p.Name == p.ID:
		return p.ID
	case p.Name == p.ID+withFallbacks, strings.HasPrefix(p.Name, p.ID+" ("):
		return "Plan " + p.ID
	}
	return fmt.Sprintf("Plan %s (%s)", p.ID, p.Name)
}

func survives(p *doc.PlanReport) string {
	return "survives " + ofTheMishaps(p.Stress.Met, p.Stress.Total())
}

func sayMostRobust(r *doc.Report, p *doc.PlanReport) string {
	price := r.Money().Format(r.MostRobust.ExtraCost) + " more"
	if r.MostRobust.ExtraCost == 0 {
		price = "the same price"
	}
	says := fmt.Sprintf("%s is the most robust: for %s, it %s.", called(p), price, survives(p))
	if r.MostRobust.ExtraCost == 0 && missed(p) > missed(r.Plan(*r.Recommended)) {
		says += " It ranks lower because it more often fails with money spent."
	}
	return says
}

// compare says, as a verb phrase, how a plan differs from the best. What it buys follows its price at once.
func compare(c money.Currency, p, best *doc.PlanReport, fault string) string {
	price, turn := "costs "+c.Format(p.Quoted-best.Quoted)+" more", " and "
	switch {
	case p.Quoted > money.Max:
		price = "costs " + c.Format(p.Quoted)
	case p.Quoted < best.Quoted:
		price, turn = "saves "+c.Format(best.Quoted-p.Quoted), " but "
	case p.Quoted == best.Quoted:
		price, turn = "costs the same", " but "
	}
	lacks, adds := except(p.LeftOut, best.LeftOut), except(best.LeftOut, p.LeftOut)
	switch {
	case len(lacks) > 0 && len(adds) > 0:
		price, turn = price+" with "+words.Several(adds, "optional item")+" in place of "+words.Several(lacks, "optional item"), ", and "
	case len(lacks) > 0 && p.Quoted < best.Quoted:
		price, turn = price+" by leaving out "+words.Several(lacks, "optional item"), ", and "
	case len(lacks) > 0:
		price, turn = price+" although it leaves out "+words.Several(lacks, "optional item"), ", and "
	case len(adds) > 0:
		price, turn = price+" and also buys "+words.Several(adds, "optional item"), ", but "
	}
	if !p.Qualifies {
		return price + turn + fault
	}
	var parts []string
	switch sooner := int64(best.Arrival.Sub(*p.Arrival).Seconds()); {
	case sooner > 0:
		parts = append(parts, "arrives "+calendar.Span(sooner)+" sooner")
	case sooner < 0:
		parts = append(parts, "arrives "+calendar.Span(-sooner)+" later")
	}
	if len(p.Orders) < len(best.Orders) {
		parts = append(parts, "comes in "+words.Count(len(p.Orders), "parcel"))
	}
	if p.Stress.Met != best.Stress.Met {
		parts = append(parts, survives(p))
	}
	if len(lacks) > 0 && len(parts) > 0 {
		return price + "; it " + words.List(parts)
	}
	return words.List(slices.Insert(parts, 0, price))
}

func except(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return slices.Contains(b, name) })
}
