package doc_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func TestPlanCheck(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	for want, spoil := range map[string]func(p *doc.Plan){
		"":                          func(*doc.Plan) {},
		"is for snapshot":           func(p *doc.Plan) { p.Snapshot = "0" },
		"cap is outside the budget": func(p *doc.Plan) { p.Cap++ },
		"empty or repeated":         func(p *doc.Plan) { p.Orders[1].ID = "a" },
		"sells none of the items":   func(p *doc.Plan) { p.Orders[0].Supplier = "Z" },
		"has no offer":              func(p *doc.Plan) { p.Orders[0].Lines[0].Offer = "yurt" },
		"will not do for":           func(p *doc.Plan) { p.Orders[0].Lines[0].Offer = "lantern" },
		"has no use for 3":          func(p *doc.Plan) { p.Orders[0].Lines[1].Quantity = 3 },
		"buys 1 of the 2 lantern":   func(p *doc.Plan) { p.Orders[0].Lines[1].Quantity = 1 },
		"endpoint":                  func(p *doc.Plan) { p.Orders[0].Endpoint = "https://example.com" },
		"does not drop the order":   func(p *doc.Plan) { p.Fallbacks[0].Drop = nil },
		"does not supply":           func(p *doc.Plan) { p.Fallbacks[0].Add = p.Fallbacks[0].Add[:1] },
		"unknown or repeated":       func(p *doc.Plan) { p.Start = append(p.Start, "a") },
		"itself a difference":       func(p *doc.Plan) { p.Orders[1].Base = "rest" },
	} {
		rest := buytest.Order(s, "rest", "A", "lantern")
		rest.Base, rest.Without, rest.Lines = "a", []string{"tent"}, nil
		p := buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "b", "B", "tent"), rest},
			doc.Fallback{Order: "a", Item: "tent", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b", "rest"}})
		spoil(p)
		expect(t, p.Check(s), want)
	}
}

// withChoices is the camping trip with optional lanterns. A has a code, free shipping over $150, and two ways to ship.
func withChoices() doc.Snapshot {
	s := buytest.Camping()
	s.Request.Items[1].Optional = true
	a, day := &s.Source.Suppliers[0], doc.Delivery{Unit: doc.Days, Count: 1}
	a.Terms.FreeShippingOver, a.Terms.Discounts = new(money.Amount(15000)), []doc.Discount{{Code: "SAVE", Percent: "10"}}
	a.Terms.ShippingOptions = []doc.ShippingOption{{Name: "drone", Delivery: day}, {Name: "express", Delivery: day}}
	a.Offers[1].Exceptions = []doc.OptionException{{Name: "drone", Unavailable: true}}
	return s
}

func expect(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestPlanCheckWithChoices(t *testing.T) {
	// Twelve lanterns are the fewest that ship free after the discount, so a line may hold 2 + 12.
	for _, c := range []struct {
		want  string
		spoil func(*doc.Plan, *doc.Snapshot)
	}{
		{"", func(p *doc.Plan, _ *doc.Snapshot) { p.Orders[0].Lines[1].Quantity = 14 }},
		{"", func(p *doc.Plan, _ *doc.Snapshot) { p.Start = []doc.OrderID{"rest"} }},
		{"has no use for 15", func(p *doc.Plan, _ *doc.Snapshot) { p.Orders[0].Lines[1].Quantity = 15 }},
		{"has no use for 3", func(p *doc.Plan, s *doc.Snapshot) { p.Orders[0].Lines[1].Quantity, s.Request.NoExtraUnits = 3, true }},
		{"in full or not at all", func(p *doc.Plan, _ *doc.Snapshot) { p.Orders[0].Lines[1].Quantity = 1 }},
		{"buys nothing", func(p *doc.Plan, s *doc.Snapshot) { p.Start, s.Request.Items[0].Optional = nil, true }},
		{"no discount code", func(p *doc.Plan, _ *doc.Snapshot) { p.Orders[0].DiscountCode = "save" }},
		{"on two orders", func(p *doc.Plan, _ *doc.Snapshot) {
			p.Orders[1].DiscountCode, p.Start = "SAVE", append(p.Start, "rest")
		}},
		{"no shipping option", func(p *doc.Plan, _ *doc.Snapshot) { p.Orders[0].ShippingOption = "boat" }},
		{`"tent" cannot be shipped`, func(p *doc.Plan, _ *doc.Snapshot) { p.Orders[0].ShippingOption = "drone" }},
		{"does not supply", func(p *doc.Plan, _ *doc.Snapshot) { p.Fallbacks[0].Add = nil }},
		{"is not an item", func(p *doc.Plan, _ *doc.Snapshot) { p.Fallbacks[0].Items = []string{"yurt"} }},
		{"one item and several", func(p *doc.Plan, _ *doc.Snapshot) { p.Fallbacks[0].Item = "tent" }},
		{"no reason", func(p *doc.Plan, _ *doc.Snapshot) { p.Fallbacks[0].Reason = "rain" }},
		{"rules do not allow", func(_ *doc.Plan, s *doc.Snapshot) { s.Rules = doc.FirstRules }},
	} {
		s, _ := buytest.Freeze(t, withChoices())
		choice := doc.Choice{ShippingOption: "express", DiscountCode: "SAVE"}
		p := buytest.Plan(t, s, "p", []doc.Order{buytest.OrderWith(s, "a", "A", choice, "tent", "lantern"), buytest.Order(s, "rest", "A", "tent")},
			doc.Fallback{Order: "a", Items: []string{"lantern"}, Reason: doc.OutOfStock, Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"rest"}})
		c.spoil(p, s)
		expect(t, p.Check(s), c.want)
	}
}

func TestImpossibleChoicesAreNotFrozen(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*doc.Supplier)
	}{
		{"", func(a *doc.Supplier) { a.Terms.Discounts[0].Percent = "100" }},
		{`discount "SAVE"`, func(a *doc.Supplier) { a.Terms.Discounts[0].Percent = "100.1" }},
		{`discount "SAVE"`, func(a *doc.Supplier) { a.Terms.Discounts[0].Amount = 1 }},
		{`discount "SAVE"`, func(a *doc.Supplier) { a.Terms.Discounts[0].Over = -1 }},
		{`discount ""`, func(a *doc.Supplier) { a.Terms.Discounts[0].Code = "" }},
		{"repeated", func(a *doc.Supplier) { a.Terms.Discounts = append(a.Terms.Discounts, a.Terms.Discounts[0]) }},
		{"not sorted by name", func(a *doc.Supplier) { a.Terms.ShippingOptions[1].Name = "air" }},
		{`option "express"`, func(a *doc.Supplier) { a.Terms.ShippingOptions[1].Shipping = -1 }},
		{`option "express"`, func(a *doc.Supplier) { a.Terms.ShippingOptions[1].Delivery.Count = -1 }},
		{`option "express"`, func(a *doc.Supplier) { a.Terms.UsualShipping = "express" }},
		{`offer "tent"`, func(a *doc.Supplier) { a.Offers[1].Exceptions[0].Name = "boat" }},
		{`offer "tent"`, func(a *doc.Supplier) { a.Offers[1].Exceptions[0].Delivery = &doc.Delivery{} }},
	} {
		s, _ := buytest.Freeze(t, withChoices())
		c.spoil(&s.Source.Suppliers[0])
		_, _, err := doc.Freeze(*s)
		expect(t, err, c.want)
	}
}

func TestTheFirstRulesKnowNoLaterTerms(t *testing.T) {
	const unknown = "its rules do not know"
	for _, c := range []struct {
		want   string
		change func(*doc.Request, *doc.Terms)
	}{
		{"", func(*doc.Request, *doc.Terms) {}},
		{unknown, func(r *doc.Request, _ *doc.Terms) { r.Items[0].Optional = true }},
		{unknown, func(r *doc.Request, _ *doc.Terms) { r.NoExtraUnits = true }},
		{unknown, func(_ *doc.Request, a *doc.Terms) { a.Discounts = []doc.Discount{{Code: "SAVE", Amount: 1}} }},
		{unknown, func(_ *doc.Request, a *doc.Terms) {
			a.ShippingOptions = withChoices().Source.Suppliers[0].Terms.ShippingOptions
		}},
		{"no kind of disruption", func(r *doc.Request, _ *doc.Terms) { r.Conditions[2].Kind = doc.CodeRefused }},
	} {
		s := buytest.Camping()
		c.change(&s.Request, &s.Source.Suppliers[0].Terms)
		_, stored := buytest.Freeze(t, s)
		_, err := doc.ReadSnapshot(bytes.Replace(stored, []byte(`"rules":2`), []byte(`"rules":1`), 1))
		expect(t, err, c.want)
	}
}
