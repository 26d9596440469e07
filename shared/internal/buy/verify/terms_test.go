package verify_test

import (
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func date(text string) calendar.Date {
	return calendar.DateOf(buytest.Must(time.Parse(time.DateOnly, text)))
}

// TestTerms gives answers worked out by hand, which both the world and the
// verifier must reach. Payment is on Wednesday 9 June at 6:02 PM, Los Angeles
// time, unless a case says otherwise. A's goods come to $139.00.
func TestTerms(t *testing.T) {
	type offers = []doc.Offer
	delivery := func(unit doc.Unit, count int64) func(offers) {
		return func(o offers) {
			o[0].Delivery, o[1].Delivery = doc.Delivery{Unit: unit, Count: count}, doc.Delivery{Unit: unit, Count: count}
		}
	}
	clock := func(hour, minute int) *calendar.Clock { return new(calendar.Clock(3600*hour + 60*minute)) }
	for name, c := range map[string]struct {
		orderAt string
		terms   doc.Terms
		offers  func(offers) // the lantern, then the tent
		spend   money.Amount
		arrival string
	}{
		"an order arrives with its slowest line": {offers: func(o offers) { o[0].Delivery.Count = 60 * 30 }, arrival: "2027-06-11T00:02:00-07:00"},
		"business days end with the day":         {offers: delivery(doc.BusinessDays, 3), arrival: "2027-06-14T23:59:59-07:00"},
		"or when the supplier delivers by":       {terms: doc.Terms{DeliversBy: clock(17, 0)}, offers: delivery(doc.BusinessDays, 1), arrival: "2027-06-10T17:00:00-07:00"},
		"at the cut-off, in the supplier's zone": {terms: doc.Terms{Cutoff: clock(21, 2), Timezone: "America/New_York"}, offers: delivery(doc.BusinessDays, 1), arrival: "2027-06-10T23:59:59-07:00"},
		"30 minutes after the cut-off":           {terms: doc.Terms{Cutoff: clock(20, 32), Timezone: "America/New_York"}, offers: delivery(doc.BusinessDays, 1), arrival: "2027-06-11T23:59:59-07:00"},
		"hours wait for a cut-off too":           {orderAt: "2027-06-11T18:00:00-07:00", terms: doc.Terms{Cutoff: clock(15, 0)}, arrival: "2027-06-15T18:02:00-07:00"},
		"a holiday":                              {terms: doc.Terms{Holidays: []calendar.Date{date("2027-06-10")}}, offers: delivery(doc.BusinessDays, 1), arrival: "2027-06-11T23:59:59-07:00"},
		"a week from Sunday to Thursday":         {terms: doc.Terms{WorkingDays: calendar.WeekOf(0, 1, 2, 3, 4)}, offers: delivery(doc.BusinessDays, 2), arrival: "2027-06-13T23:59:59-07:00"},
		"3 days across daylight saving":          {orderAt: "2027-03-12T18:00:00-08:00", offers: delivery(doc.Days, 3), arrival: "2027-03-15T18:02:00-07:00"},
		"72 hours across daylight saving":        {orderAt: "2027-03-12T18:00:00-08:00", offers: delivery(doc.Minutes, 72*60), arrival: "2027-03-15T19:02:00-07:00"},
		"a date":                                 {offers: func(o offers) { o[1].Delivery = doc.Delivery{Unit: doc.OnDate, Date: date("2027-06-12")} }, arrival: "2027-06-12T23:59:59-07:00"},
		"a preorder":                             {offers: func(o offers) { o[1].ShipsAt = buytest.At("2027-07-01T00:00:00-07:00") }, arrival: "2027-07-02T00:00:00-07:00"},

		"tax is on goods and shipping":   {terms: doc.Terms{Shipping: 1000, Tax: "8.875"}, spend: 16222},
		"free shipping at the threshold": {terms: doc.Terms{Shipping: 1000, FreeShippingOver: new(money.Amount(13900))}, spend: 13900},
		"and not a cent below it":        {terms: doc.Terms{Shipping: 1000, FreeShippingOver: new(money.Amount(13901))}, spend: 14900},
		"an offer's own higher fee":      {terms: doc.Terms{Shipping: 1000}, offers: func(o offers) { o[1].Shipping = 2500 }, spend: 16400},
		"a price break": {offers: func(o offers) {
			o[0].Prices = append(o[0].Prices, doc.Price{From: 2, Each: "12.5"}, doc.Price{From: 3, Each: "1"})
		}, spend: 13400},
		"a pack":                    {offers: func(o offers) { o[0].Pack = 6 }, spend: 12400},
		"a minimum and a multiple":  {offers: func(o offers) { o[0].Prices[0].From, o[0].Multiple = 3, 2 }, spend: 16900},
		"a line is rounded once":    {offers: func(o offers) { o[0].Prices[0].Each = "0.0025" }, spend: 10901},
		"a sale to its last second": {offers: func(o offers) { o[1].Sale = &doc.Sale{Each: "99", Until: buytest.At("2027-06-09T18:02:01-07:00")} }, spend: 12900},
		"a sale that has ended":     {offers: func(o offers) { o[1].Sale = &doc.Sale{Each: "99", Until: buytest.At("2027-06-09T18:02:00-07:00")} }, spend: 13900},
	} {
		draft := buytest.Camping()
		if draft.Source.Suppliers[0].Terms = c.terms; c.offers != nil {
			c.offers(draft.Source.Suppliers[0].Offers)
		}
		if c.orderAt != "" {
			draft.Request.OrderAt = buytest.At(c.orderAt)
			draft.Request.Deadline = draft.Request.OrderAt.Add(calendar.Day)
		}
		s, _ := buytest.Freeze(t, draft)
		cell := measure(t, s, single(t, s, "A"))
		if got := cell.Arrival.Format(time.RFC3339); c.arrival != "" && got != c.arrival || c.spend != 0 && cell.Spend != c.spend {
			t.Errorf("%s: spends %d and arrives %s; want %d, %s", name, cell.Spend, got, c.spend, c.arrival)
		}
	}
}

func measure(t *testing.T, s *doc.Snapshot, p *doc.Plan, disruptions ...doc.Disruption) doc.Cell {
	t.Helper()
	c := buytest.Condition(disruptions...)
	cell, fault := verify.New(s).Cell(p, c, rehearse(t, s, p, c))
	if fault != nil || cell.Strayed != "" {
		t.Fatal(fault, cell.Strayed)
	}
	return cell
}

func TestOutcomes(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	a, orB := single(t, s, "A"), withFallback(t, s)
	split := func(s *doc.Snapshot) *doc.Plan {
		return buytest.Plan(t, s, "split", []doc.Order{buytest.Order(s, "a", "A", "lantern"), buytest.Order(s, "b", "B", "tent")})
	}
	onA := func(kind doc.Mishap) doc.Disruption { return doc.Disruption{Kind: kind, Supplier: "A"} }
	for _, c := range []struct {
		plan *doc.Plan
		d    doc.Disruption
		want doc.Outcome
		why  string
	}{
		{a, doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "tent"}, doc.Stopped, "A runs out of tent, so the buyer stops and nothing is spent."},
		{a, doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "lantern", Left: 2}, doc.Met, "A still has enough lantern; everything arrives Thursday 6:02 PM for $149.00."},
		{a, doc.Disruption{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "123.9"}, doc.Met, "A's price rises, within the cap; everything arrives Thursday 6:02 PM for $163.90."},
		{a, doc.Disruption{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "123.91"}, doc.Stopped, "A's order rises to $163.91, above the $163.90 allowed, so the buyer stops and nothing is spent."},
		{a, doc.Disruption{Kind: doc.LateDelivery, Supplier: "A", Delay: doc.DefaultDelay}, doc.Missed, "A delivers 24 h late; the last parcel arrives Friday 6:02 PM, 2 min after the deadline, with $149.00 spent."},
		{a, onA(doc.PaymentDeclined), doc.Stopped, "A declines the payment, so the buyer stops and nothing is spent."},
		{a, onA(doc.LostReply), doc.Met, "The reply to the payment is lost, and nothing is paid twice; everything arrives Thursday 6:02 PM for $149.00."},
		{a, onA(doc.LostRequest), doc.Met, "The payment is lost on its way and is sent again; everything arrives Thursday 6:02 PM for $149.00."},
		{a, onA(doc.Throttled), doc.Met, "The payment is told to wait and is sent again; everything arrives Thursday 6:02 PM for $149.00."},
		{a, doc.Disruption{Kind: doc.PaymentDeclined, Supplier: "B"}, doc.Met, "The mishap does not touch this plan; everything arrives Thursday 6:02 PM for $149.00."},
		{orB, onA(doc.StockOut), doc.Met, "A runs out of tent, and the buyer turns to B; everything arrives Friday 12:04 PM for $179.00."},
		{split(s), doc.Disruption{Kind: doc.StockOut, Supplier: "B"}, doc.Missed, "B runs out of tent; the basket is left half bought, without tent, with $40.00 spent."},
	} {
		if cell := measure(t, s, c.plan, c.d); cell.Outcome != c.want || cell.Why != c.why {
			t.Errorf("%s under %+v is %s: %s\nwant %s: %s", c.plan.ID, c.d, cell.Outcome, cell.Why, c.want, c.why)
		}
	}

	draft := buytest.Camping()
	draft.Source.Suppliers[0].Terms.Cancellable = true
	s, _ = buytest.Freeze(t, draft)
	if cell := measure(t, s, split(s), doc.Disruption{Kind: doc.StockOut, Supplier: "B"}); cell.Outcome != doc.Stopped || cell.Spend != 0 {
		t.Errorf("a paid order that can be cancelled was not: %+v", cell)
	}
}

func TestOnlyTheOrderThatPassesItsThresholdShipsFree(t *testing.T) {
	draft := buytest.Camping()
	for i := range draft.Source.Suppliers {
		draft.Source.Suppliers[i].Terms.FreeShippingOver = new(money.Amount(10000))
	}
	s, _ := buytest.Freeze(t, draft)
	p := buytest.Plan(t, s, "split", []doc.Order{buytest.Order(s, "a", "A", "lantern"), buytest.Order(s, "b", "B", "tent")})
	if got := measure(t, s, p).Spend; got != 3000+1000+12900 {
		t.Errorf("spent %d", got)
	}
}

func TestTheRestFallsBelowTheMinimumOrder(t *testing.T) {
	draft := buytest.Camping()
	draft.Source.Suppliers[0].Terms.MinimumOrder = 5000
	s, _ := buytest.Freeze(t, draft)
	p := buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "b", "B", "tent"), buytest.Order(s, "rest", "A", "lantern")},
		doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b", "rest"}})
	if cell := measure(t, s, p, doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "tent"}); cell.Outcome != doc.Stopped || !strings.Contains(cell.Why, "below A's minimum") {
		t.Errorf("got %+v", cell)
	}
}

func TestOrderBy(t *testing.T) {
	for want, change := range map[string]func(*doc.Supplier){
		"2027-06-10T17:58:00-07:00": func(*doc.Supplier) {},
		"2027-06-09T18:28:00-07:00": func(a *doc.Supplier) { a.Terms.Cutoff = new(calendar.Clock(18*3600 + 30*60)) },
		"2027-06-09T18:07:59-07:00": func(a *doc.Supplier) {
			a.Offers[0].Sale = &doc.Sale{Each: "9", Until: buytest.At("2027-06-09T18:10:00-07:00")}
		},
	} {
		draft := buytest.Camping()
		change(&draft.Source.Suppliers[0])
		s, _ := buytest.Freeze(t, draft)
		if got := verify.New(s).OrderBy(single(t, s, "A")); got != buytest.At(want) {
			t.Errorf("got %s, want %s", s.Zone("").Time(got), want)
		}
	}
	draft := buytest.Camping()
	draft.Request.Conditions = []doc.Asked{{Disruption: doc.Disruption{Kind: doc.LateDelivery, Delay: 23 * calendar.Hour}}}
	s, _ := buytest.Freeze(t, draft)
	if got := verify.New(s).OrderBy(single(t, s, "A")) - s.Request.OrderAt; got != 58*calendar.Minute {
		t.Errorf("with a required delay it can wait %d seconds", got)
	}
}
