package report

import (
	"slices"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

var dollars = money.Currency{Code: "USD", Digits: 2}

// comparing returns a report whose plans all qualify and arrive together. Its optional items are mat, pump and cup, in that order.
func comparing(plans ...doc.PlanReport) *doc.Report {
	r := &doc.Report{Currency: "USD", CurrencyDigits: 2, Complete: true, Plans: plans}
	r.Request.Items = []doc.Item{{Name: "mat", Optional: true}, {Name: "tent"}, {Name: "pump", Optional: true}, {Name: "cup", Optional: true}}
	for i := range plans {
		plans[i].Name, plans[i].Qualifies, plans[i].Arrival = plans[i].ID, true, new(time.Unix(0, 0))
	}
	choose(r)
	return r
}

func TestAPlanThatBuysMoreRanksHigherAndNoSavingHidesWhatIsLeftOut(t *testing.T) {
	r := comparing(
		doc.PlanReport{ID: "A", Quoted: 100, LeftOut: []string{"mat", "pump", "cup"}, Stress: doc.Counts{Met: 2}},
		doc.PlanReport{ID: "B", Quoted: 200, LeftOut: []string{"mat"}},
		doc.PlanReport{ID: "C", Quoted: 500, LeftOut: []string{"cup"}},
		doc.PlanReport{ID: "D", Quoted: 400, LeftOut: []string{"cup"}},
		doc.PlanReport{ID: "E", Quoted: 900, LeftOut: []string{"pump", "cup"}},
	)
	want := []string{
		"C costs $1.00 more.",
		"B saves $2.00 with cup in place of mat.",
		"E costs $5.00 more although it leaves out pump.",
		"A saves $3.00 by leaving out mat and pump; it survives both mishaps.",
	}
	if got := tradeOffs(r, nil); *r.Recommended != "D" || !slices.Equal(got, want) {
		t.Errorf("%s is recommended, and the others are %q", *r.Recommended, got)
	}
	if r.MostRobust != nil {
		t.Errorf("plan %s is called the most robust, although it buys less", r.MostRobust.Plan)
	}
}

func TestRobustnessClaimsNoMoreThanWasMeasured(t *testing.T) {
	tent, mat, cup := doc.Item{Name: "tent"}, doc.Item{Name: "mat", Optional: true}, doc.Item{Name: "cup", Optional: true}
	for want, c := range map[string]struct {
		items []doc.Item
		plan  doc.PlanReport
	}{
		"We tried it with no mishap.":                                                {[]doc.Item{tent}, doc.PlanReport{Required: doc.Counts{Met: 1}}},
		"It still arrives in time in 1 of the 3 mishaps we tried.":                   {[]doc.Item{tent}, doc.PlanReport{Required: doc.Counts{Met: 2, Stopped: 2}}},
		"It still arrives in time in all 3 mishaps we tried.":                        {[]doc.Item{tent, mat}, doc.PlanReport{Stress: doc.Counts{Met: 3}, LeftOut: []string{"mat"}}},
		"At least some of it still arrives in time in both mishaps we tried.":        {[]doc.Item{mat, cup}, doc.PlanReport{Stress: doc.Counts{Met: 2}}},
		"All that is not optional still arrives in time in the one mishap we tried.": {[]doc.Item{tent, mat}, doc.PlanReport{Stress: doc.Counts{Met: 1}}},
		"": {[]doc.Item{tent}, doc.PlanReport{Results: []doc.Result{{Condition: doc.AsQuoted, Outcome: doc.Missed}}}},
	} {
		c.plan.Arrival = new(time.Unix(0, 0))
		if got := Robustness(&doc.Summary{Items: c.items}, &c.plan); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSentencesOnExtraUnitsAndGaps(t *testing.T) {
	soap := doc.Extra{Item: "soap", Units: 1, Supplier: "A", Reaches: doc.ReachesFreeShipping}
	towels := doc.Extra{Item: "towel", Units: 3, Supplier: "B", Reaches: doc.ReachesMinimumOrder}
	for want, extras := range map[string]*doc.Extras{
		"": nil,
		"One more unit of paper plates reaches a discount at A.":                                                 {Bought: true, Units: []doc.Extra{{Item: "paper plates", Units: 1, Supplier: "A", Reaches: doc.ReachesDiscount}}},
		"One more soap saves $5.09, by reaching free shipping at A.":                                             {Bought: true, Units: []doc.Extra{soap}, Saves: 509},
		"One more soap would save $5.09, by reaching free shipping at A, but the request allows no extra units.": {Units: []doc.Extra{soap}, Saves: 509},
		"Buying one more soap and 3 more units of towel reaches free shipping at A and the minimum order at B.":  {Bought: true, Units: []doc.Extra{soap, towels}},
	} {
		if got := sayExtras(dollars, extras); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	const want = "It is not proved cheapest: the search could not rule out a plan that costs up to $0.48 less."
	if got := sayGap(dollars, &doc.Rationale{Gap: new(money.Amount(48))}); got != want || sayGap(dollars, &doc.Rationale{Optimal: true}) != "" {
		t.Errorf("a gap is said as %q", got)
	}
}

func TestOnlyUnitsThatMakeALineDearerAreExtra(t *testing.T) {
	for name, c := range map[string]struct {
		pack, quantity int64
		breaks         []doc.Price
		want           int64
	}{
		"one more":                 {pack: 1, quantity: 8, want: 1},
		"the rest of a pack":       {pack: 4, quantity: 2},
		"one more pack":            {pack: 4, quantity: 3, want: 4},
		"a cheaper price break":    {pack: 1, quantity: 10, breaks: []doc.Price{{From: 10, Each: "3"}}},
		"beyond that break":        {pack: 1, quantity: 12, breaks: []doc.Price{{From: 10, Each: "3"}}, want: 2},
		"a break that costs more":  {pack: 1, quantity: 10, breaks: []doc.Price{{From: 10, Each: "4"}}, want: 3},
		"a break that costs alike": {pack: 1, quantity: 10, breaks: []doc.Price{{From: 10, Each: "3.5"}}},
	} {
		soap := buytest.Offer("soap", "5", 24)
		soap.Pack, soap.Prices = c.pack, append(soap.Prices, c.breaks...)
		draft := buytest.Camping()
		draft.Request.Items, draft.Request.Conditions, draft.Request.Plans = []doc.Item{{Name: "soap", Quantity: 7}}, nil, nil
		draft.Source.Suppliers = []doc.Supplier{{Name: "A", Terms: doc.Terms{MinimumOrder: 10_000}, Offers: []doc.Offer{soap}}}
		s, _ := buytest.Freeze(t, draft)
		order := buytest.Order(s, "a", "A", "soap")
		order.Lines[0].Quantity = c.quantity
		p := buytest.Plan(t, s, "p", []doc.Order{order})
		if got := ExtraUnits(s, verify.New(s), p, p.Start, nil, s.Request.OrderAt)["a"][0]; got != c.want {
			t.Errorf("%s: %d units are extra, want %d", name, got, c.want)
		}
	}
}

func TestAFallbackSaysWhatItGivesUpAndWhatItPaysFor(t *testing.T) {
	draft := buytest.Camping()
	draft.Request.Items[1].Optional = true
	draft.Source.Suppliers[0].Terms.Discounts = []doc.Discount{{Code: "SAVE", Percent: "20"}}
	draft.Source.Suppliers[2].Terms.ShippingOptions = []doc.ShippingOption{{Name: "express", Shipping: 2500, Delivery: doc.Delivery{Unit: doc.Minutes, Count: 60}}}
	s, _ := buytest.Freeze(t, draft)
	order := func(id doc.OrderID, supplier string, choice doc.Choice, items ...string) doc.Order {
		o := buytest.Order(s, id, supplier, items...)
		o.Choice, o.Cap = choice, 15_000
		return o
	}
	code, express := doc.Choice{DiscountCode: "SAVE"}, doc.Choice{ShippingOption: "express"}
	both := order("a", "A", code, "tent", "lantern")
	for want, c := range map[string]struct {
		orders   []doc.Order
		fallback doc.Fallback
	}{
		"If A refuses code SAVE, order again from A (without the code). The total is then at most $150.00.": {
			[]doc.Order{both, order("b", "A", doc.Choice{}, "tent", "lantern")}, doc.Fallback{Reason: doc.CodeNotTaken, Add: []doc.OrderID{"b"}},
		},
		"If A runs out, raises a price or declines, buy everything from C (paying for express shipping). The total is then at most $150.00.": {
			[]doc.Order{both, order("b", "C", express, "tent", "lantern")}, doc.Fallback{Add: []doc.OrderID{"b"}},
		},
		"If A has no lantern or raises its price, go on without lantern, and keep the rest with A. The total is then at most $150.00.": {
			[]doc.Order{both, order("b", "A", code, "tent")}, doc.Fallback{Items: []string{"lantern"}, Add: []doc.OrderID{"b"}},
		},
		"If A has no lantern, raises its price or declines, go on without lantern.": {
			[]doc.Order{order("b", "B", doc.Choice{}, "tent"), order("a", "A", code, "lantern")}, doc.Fallback{},
		},
	} {
		c.fallback.Order, c.fallback.Drop = "a", []doc.OrderID{"a"}
		p := buytest.Plan(t, s, "p", c.orders, c.fallback)
		if got := SayFallback(s, p, FallbackFacts(s, p, p.Fallbacks[0])); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAFallbackThatChangesSeveralOrdersReadsAsShortSentences(t *testing.T) {
	draft := buytest.Camping()
	draft.Request.Items, draft.Request.Conditions, draft.Request.Plans = nil, nil, nil
	var offers []doc.Offer
	for _, item := range []string{"cup", "mat", "pot", "rope", "tent"} {
		draft.Request.Items, offers = append(draft.Request.Items, doc.Item{Name: item, Quantity: 2}), append(offers, buytest.Offer(item, "5", 24))
	}
	draft.Source.Suppliers = []doc.Supplier{{Name: "A", Offers: offers}, {Name: "B", Offers: offers}, {Name: "C", Offers: offers}, {Name: "D", Offers: offers}}
	s, _ := buytest.Freeze(t, draft)
	orders := []doc.Order{
		buytest.Order(s, "a", "A", "cup", "mat"), buytest.Order(s, "b", "B", "pot"), buytest.Order(s, "c", "C", "rope"), buytest.Order(s, "d", "D", "tent"),
		buytest.Order(s, "a2", "A", "mat"), buytest.Order(s, "b2", "B", "cup", "pot"), buytest.Order(s, "c2", "C", "cup", "rope"),
	}
	orders[5].Lines[0].Quantity, orders[6].Lines[0].Quantity = 1, 1
	p := buytest.Plan(t, s, "p", orders, doc.Fallback{Order: "a", Item: "cup", Drop: []doc.OrderID{"a", "b", "c"}, Add: []doc.OrderID{"a2", "b2", "c2"}})
	const want = "If A has no cup or raises its price, split cup between the orders with B and C, and keep the rest with A. " +
		"This works only before the payment to B and C. Those orders then cost at most $55.00 together."
	if got := SayFallback(s, p, FallbackFacts(s, p, p.Fallbacks[0])); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnOptionalItemThatNeverArrivesCountsAsLeftOut(t *testing.T) {
	draft := buytest.Camping()
	draft.Request.Items[1].Optional = true
	s, _ := buytest.Freeze(t, draft)
	p := buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "a", "A", "tent"), buytest.Order(s, "c", "C", "lantern")})
	if got := leftOut(s, p, &doc.Cell{Outcome: doc.Met, LostItems: []string{"lantern"}}); !slices.Equal(got, []string{"lantern"}) {
		t.Errorf("it leaves out %q", got)
	}
	if got := leftOut(s, p, &doc.Cell{Outcome: doc.Met}); got == nil || len(got) > 0 {
		t.Errorf("with all in time it leaves out %#v, want an empty list", got)
	}
}
