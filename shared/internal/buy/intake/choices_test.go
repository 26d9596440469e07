package intake_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

const (
	shopA   = "supplier,item,price,currency,shipping,delivery / A,tent,20,USD,10,3 days"
	bareA   = "supplier,item,price,currency / A,tent,20,USD"
	express = "{name: express, shipping: 15, delivery: 1 day}"
)

func TestCodesAndOptionsInARequest(t *testing.T) {
	const expressRead = `{"delivery":{"count":1,"unit":"days"},"name":"express","shipping":1500}`
	for _, tt := range []struct{ name, rows, suppliers, want string }{
		{"sorted by code", shopA, "A: {discounts: [{code: TEN, off: 10%, over: 50}, {code: FIVE, off: $5}]}",
			`"discounts":[{"amount":500,"code":"FIVE"},{"code":"TEN","over":5000,"percent":"10"}]`},
		{"one entry for a list", shopA, "A: {discounts: {code: 007, off: 12.5%}, shipping_options: " + express + "}",
			`"discounts":[{"code":"007","percent":"12.5"}],"shipping":1000,"shipping_options":[` + expressRead + `]}`},
		{"as a table's cell has them", shopA, `A: {discounts: "TEN: 10% over 50", shipping_options: "express: 15, 1 day"}`,
			`"discounts":[{"code":"TEN","over":5000,"percent":"10"}],"shipping":1000,"shipping_options":[` + expressRead + `]}`},
		{"in another currency", shopA, "A: {discounts: [{code: X, off: 5 EUR, over: €40}], shipping_options: [{name: air, shipping: 10 EUR, delivery: 1 day, free_shipping_over: 100 EUR}]}",
			`{"amount":550,"code":"X","over":4400}*"free_shipping_over":11000,"name":"air","shipping":1100`},
		{"by default", shopA, "default: {shipping_options: [" + express + "]}", expressRead},
		{"none beats the default", shopA, "A: {shipping_options: []}, default: {shipping_options: [" + express + "]}", `"terms":{"shipping":1000}`},
		{"standard is the usual way", shopA, "A: {free_shipping_over: 80, shipping_options: [{name: Standard, shipping: 4, delivery: 5 days}, " + express + "]}",
			`"count":5*"terms":{"free_shipping_over":8000,"shipping":400,"shipping_options":[` + expressRead + `],"usual_shipping":"Standard"}`},
		{"the default's standard only fills in", shopA, "default: {shipping_options: [{name: standard, shipping: 4, delivery: 5 days}]}", `"count":3*"shipping":1000`},
		{"the cheapest stands in for a usual way", bareA, "A: {shipping_options: [" + express + ", {name: post, shipping: 3, delivery: 6 days, free_shipping_over: 30}]}",
			`"count":6*"terms":{"free_shipping_over":3000,"shipping":300,"shipping_options":[` + expressRead + `],"usual_shipping":"post"}`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			frozen := offers(table(tt.rows)).freeze(t, ask(tentOnly, "rates: {EUR: 1.1}", "suppliers: {"+tt.suppliers+"}"))
			expect(t, []string{asJSON(t, frozen.Snapshot.Source)}, "*"+tt.want+"*")
		})
	}
}

func TestFaultyCodesAndOptions(t *testing.T) {
	nine := make([]string, doc.MaxDiscounts+1)
	for i := range nine {
		nine[i] = fmt.Sprintf("{code: C%d, off: 1%%}", i)
	}
	for _, tt := range []struct{ terms, want string }{
		{"discounts: [{code: X, off: 0.1}]", `*"0.1" could be 10% or an amount*[suppliers.A.discounts[0].off]`},
		{"discounts: [{code: X, off: 110%}]", `*is above 100%*`},
		{"discounts: [{code: X, off: 0%}]", `*takes nothing off*`},
		{"discounts: [{code: X, off: -5 USD}]", `*is negative*`},
		{"discounts: [{code: X, off: lots}]", `*neither a percentage nor an amount*`},
		{"discounts: [{code: X, off: 5 EUR}]", `*no rate between them*[suppliers.A.discounts]`},
		{"discounts: [{code: X}]", `*lacks the key off*[suppliers.A.discounts[0].off]`},
		{"discounts: [{code: X, percent: 5%}]", `*Did you mean off?*`},
		{"discounts: [{code: X, off: 5%}, {code: x, off: 6%}]", `*"x" is already given*[suppliers.A.discounts[1].code]`},
		{"discounts: [{code: " + strings.Repeat("X", 101) + ", off: 5%}]", `*limit of 100 characters*`},
		{"discounts: {SAVE10: 10%}", `*is given by its code and off. Write a list such as*`},
		{"discounts: [SAVE10]", `*is given by its code and off*`},
		{"discounts: 10%", `*is not a list of discounts*`},
		{"discounts: [" + strings.Join(nine, ", ") + "]", `*There are 9 discounts, and the limit is 8*`},
		{"shipping_options: [{name: air, shipping: 5}]", `*lacks the key delivery*[suppliers.A.shipping_options[0].delivery]`},
		{"shipping_options: [{name: air, shipping: 5, delivery: 2}]", `*"2" has no unit*`},
		{"shipping_options: [{name: air, shipping: 5, delivery: 2027-06-01}]", `*before the order date*`},
		{"shipping_options: [" + express + ", " + express + "]", `*"express" is already given*`},
	} {
		t.Run(tt.terms, func(t *testing.T) {
			expect(t, offers(table(shopA)).problems(t, ask(tentOnly, "suppliers: {A: {"+tt.terms+"}}")), tt.want)
		})
	}
}

func TestWarningsOfCodesAndOptions(t *testing.T) {
	for _, tt := range []struct{ rows, change, want string }{
		{shopA, "suppliers: {A: {discounts: [{code: TEN, off: 10}]}}", `A's code TEN is read as $10.00 off. For a percentage write 10%*`},
		{shopA, "conditions: [code_refused]", `A code_refused tests nothing*`},
		{shopA + " / A,tent,15,USD,10,30 days", "suppliers: {A: {shipping_options: [" + express + "]}}", `A's tent (30 days) takes 30 days*1 day by express*`},
		{bareA, "suppliers: {A: {shipping: 3, shipping_options: [" + express + "]}}", `A does not give both*express, takes their place.`},
	} {
		expect(t, offers(table(tt.rows)).freeze(t, ask(tentOnly, tt.change)).Warnings, tt.want)
	}
}

func TestOptionalItems(t *testing.T) {
	shop := offers(camping)
	frozen := shop.freeze(t, ask("items: [tent, {item: lantern, optional: yes}, {item: lanturn, optional: true}]", "extra_units: false", "plans: [A]"))
	expect(t, []string{asJSON(t, frozen.Snapshot.Request)},
		`*"items":[{"item":"tent","quantity":1},{"item":"lantern","optional":true,"quantity":1},{"item":"lanturn","optional":true,"quantity":1}],"no_extra_units":true*`)
	expect(t, frozen.Warnings, `No offer matches the optional item "lanturn", so it is left out. Nearest: "lantern".`)
	expect(t, offers(strings.Replace(camping, "109.00", "110.00", 1)).recheck(t, frozen), "A's tent went from $109.00 to $110.00")

	both := shop.freeze(t, ask("items: [2x tent (optional), tent]"))
	expect(t, []string{asJSON(t, both.Snapshot.Request.Items), strings.Join(both.Snapshot.Source.Suppliers[0].Offers[0].Items, "|")},
		`[{"any_of":["tent"],"item":"tent (optional)","optional":true,"quantity":2},{"item":"tent","quantity":1}]`, "tent|tent (optional)")
	expect(t, both.Warnings, `The list has "tent" both as required and as optional.*`)

	expect(t, shop.problems(t, ask("items: [{item: yurt, optional: true}]")), `*No offer matches the item "yurt"*`)
	expect(t, shop.problems(t, ask("items: [{item: tent, optional: perhaps}]")), `*neither yes nor no*[items[0].optional]`)
}

func TestSetsAreRecorded(t *testing.T) {
	request := offers(camping).freeze(t, ask("items: [tent, 2x lantern, lantern]", "times: 3")).Snapshot.Request
	expect(t, []string{asJSON(t, request)}, `*{"item":"tent","per_set":1,"quantity":3},{"item":"lantern","per_set":3,"quantity":9}*"times":3*`)
}

func TestStockIsRecordedUpToTheMostThatAPlanMayOrder(t *testing.T) {
	request := ask("items: [{item: soap, quantity: 7}]", "suppliers: {A: {free_shipping_over: 39, discounts: [{code: X, off: 10%}]}}")
	for stock := int64(6); stock < 20; stock++ {
		s := offers(table(fmt.Sprint("supplier,item,price,currency,shipping,delivery,stock / A,soap,4.90,USD,9,1h,", stock))).freeze(t, request).Snapshot
		supplier := &s.Source.Suppliers[0]
		o := &supplier.Offers[0]
		if most := s.Most(supplier, o); (o.Stock != nil) != (stock < most) {
			t.Errorf("a stock of %d is recorded as %v, and a plan may order %d", stock, o.Stock, most)
		}
	}
}
