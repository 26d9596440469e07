package asking

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func plan(id, supplier, shipping string, quoted money.Amount, fallbacks ...string) doc.PlanReport {
	order := doc.OrderReport{Supplier: supplier, Lines: []doc.LineReport{{Line: doc.Line{Item: "tent", Offer: "t1", Quantity: 1}}}}
	order.ShippingOption = shipping
	return doc.PlanReport{ID: id, Qualifies: true, Quoted: quoted, Cap: quoted, Orders: []doc.OrderReport{order}, Fallbacks: fallbacks}
}

func TestFindingAPlanInTheNewRun(t *testing.T) {
	chosen := plan("cheapest", "A", "", 100_00, "Buy from B.")
	late := chosen
	late.Qualifies, late.Drawbacks = false, []string{"It arrives Monday."}
	renamed, dearer, higherCap := chosen, chosen, chosen
	renamed.ID, dearer.Quoted, higherCap.Cap = "fastest", 110_00, 150_00
	other, bare := plan("cheapest", "B", "", 90_00), plan("A", "A", "", 100_00)

	for name, c := range map[string]struct {
		plans         []doc.PlanReport
		offered, says string
	}{
		"unchanged":            {[]doc.PlanReport{bare, chosen}, "cheapest", ""},
		"under another ID":     {[]doc.PlanReport{bare, other, renamed}, "fastest", "Plan cheapest is called fastest"},
		"dearer":               {[]doc.PlanReport{dearer}, "cheapest", "now costs $110.00, and cost $100.00"},
		"with a higher cap":    {[]doc.PlanReport{higherCap}, "cheapest", "up to $150.00"},
		"without its fallback": {[]doc.PlanReport{bare}, "A", "no longer has fallbacks"},
		"late":                 {[]doc.PlanReport{bare, late}, "", "does not qualify when it is ordered at the end of the approvers' time. It arrives Monday."},
		"another supplier's":   {[]doc.PlanReport{other}, "", "plan cheapest has changed"},
		"sent by express":      {[]doc.PlanReport{plan("cheapest", "A", "Express", 130_00)}, "", "costs $130.00 where it cost $100.00"},
		"gone":                 {[]doc.PlanReport{plan("B", "B", "", 90_00)}, "", "no longer exists: no plan of this run places its orders. This run recommends plan B"},
	} {
		report := &doc.Report{Complete: true, Currency: "USD", CurrencyDigits: 2, Plans: c.plans, Recommended: &c.plans[0].ID}
		found, says := Seen(&chosen).Find(report)
		var offered string
		if found != nil {
			offered = found.ID
		}
		if offered != c.offered || !strings.Contains(says, c.says) || (says == "") != (c.says == "") {
			t.Errorf("%s: offered %q, saying %q", name, offered, says)
		}
	}
}
