package intake_test

import (
	"strings"
	"testing"
)

func TestRequestDefaults(t *testing.T) {
	frozen := offers(camping).freeze(t, ask("-order_at", "-timezone", "deadline: friday"))
	expect(t, []string{asJSON(t, frozen.Snapshot.Request)}, `{"budget":20000,"conditions":[{"kind":"lost_reply"}],"deadline":"2027-06-11T23:59:59Z",`+
		`"items":[{"item":"tent","quantity":1},{"item":"lantern","quantity":2}],"order_at":"2027-06-10T01:00:00Z","order_now":true,`+
		`"price_tolerance":"10","stress":1,"stress_by_default":true,"timezone":"UTC","valid_for":900}`)
	expect(t, []string{asJSON(t, frozen.Catalogs)}, `[{"hash":"*","kind":"file","name":"offers.csv","offers":6}]`)
	expect(t, frozen.Warnings)
}

func TestRequestKeys(t *testing.T) {
	shop := offers(camping + "A,00123,1,USD,,,\nA,1.10,1,USD,,,\nA,no,1,USD,,,\nA,1e3,1,USD,,,\n")
	for _, tt := range []struct{ change, want string }{
		{"items: [00123, 1.10, {item: no}, 1e3]", `"item":"00123"*"item":"1.10"*"item":"no"*"item":"1e3"`},
		{"items: [tent, {item: ' TENT ', quantity: 2, any_of: [x, X, tent]}]", `"items":[{"any_of":["x"],"item":"tent","quantity":3}]`},
		{"items: [{item: tent, quantity: '1,000'}]", `"quantity":1000}`},
		{"budget: USD 200", `"budget":20000,`},
		{"budget: $200", `"budget":20000,`},
		{"budget: 1,200.50 usd", `"budget":120050,`},
		{"budget: 1,200 USD", `"budget":120000,`},
		{"rates: {eur: 1.080, USD: 1}\nsuppliers: {A: {shipping: 5 EUR}}", `"rates":{"EUR":"1.08"}`},
		{"deadline: 2027-06-11", `"deadline":"2027-06-12T06:59:59Z"`},
		{"deadline: 2027-06-11T18:00:00+02:00", `"deadline":"2027-06-11T16:00:00Z"`},
		{"deadline: Friday 6 PM", `"deadline":"2027-06-12T01:00:00Z"`},
		{"deadline: wednesday 18:00", `"deadline":"2027-06-17T01:00:00Z"`},
		{"deadline: wednesday", `"deadline":"2027-06-10T06:59:59Z"`},
		{"deadline: tomorrow noon", `"deadline":"2027-06-10T19:00:00Z"`},
		{"deadline: 2027-11-07 01:30", `"deadline":"2027-11-07T08:30:00Z"`}, // The clocks show it twice.
		{"order_at: 2027-03-14 02:30", `"order_at":"2027-03-14T10:30:00Z"`}, // The clocks skip it.
		{"order_at: 2027-06-09", `"order_at":"2027-06-09T07:00:00Z"`},
		{"order_at: thursday 9:00", `"order_at":"2027-06-10T16:00:00Z"`},
		{"timezone: europe/berlin", `"timezone":"Europe/Berlin"`},
		{"destination: {country: NO, postal_code: 0150}", `"destination":{"country":"NO","postal_code":"0150"}`},
		{"plans: [b, A, B]", `"plans":["B","A"]`},
		{"conditions: []", `"conditions":[]`},
		{"conditions: [throttled]", `"conditions":[{"kind":"throttled"}]`},
		{"conditions: [{kind: price_rise}, {kind: late_delivery}]", `{"kind":"price_rise","percent":"25"},{"delay":86400,"kind":"late_delivery"}`},
		{"conditions: [{kind: price_rise, supplier: a, item: TENT, to: $209.00}]", `{"item":"tent","kind":"price_rise","supplier":"A","to":"209"}`},
		{"conditions: [{kind: stock_out, left: 1}, {kind: late_delivery, by: 2 days}]", `"left":1},{"delay":172800,`},
		{"stress: 1", `"stress":1,"timezone"`},
		{"price_tolerance: 0%", `"price_tolerance":"0"`},
		{"valid_for: 2s", `"valid_for":2}`},
	} {
		t.Run(tt.change, func(t *testing.T) {
			expect(t, []string{asJSON(t, shop.freeze(t, ask(tt.change)).Snapshot.Request)}, "*"+tt.want+"*")
		})
	}
}

func TestConditionNamesAnOffer(t *testing.T) {
	shop := offers("supplier,item,title,price,shipping,delivery\nA,T-1,Tent,5,0,1h\n")
	frozen := shop.freeze(t, ask("items: [tent]", "conditions: [{kind: stock_out, item: t-1}]"))
	if got := frozen.Snapshot.Request.Conditions[0].Item; got != "tent" {
		t.Errorf("item = %q, want the request's name for it", got)
	}
}

func TestRequestAsPeopleSaveIt(t *testing.T) {
	clean := ask()
	want := offers(camping).freeze(t, clean).Snapshot.Hash
	for name, request := range map[string]string{
		"CRLF and a mark": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16LE("\ufeff" + clean),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
		"code fence":      "```yaml\n---\n" + clean + "```\n",
		"anchors":         ask("items: [&one {item: tent, quantity: 1}, {<<: *one, item: &l lantern}, *l]"),
		"JSON with tabs": "{\n\t\"items\": [\"tent\", {\"item\": \"l\\u0061ntern\", \"quantity\": 2}],\n\t\"budget\": \"200 USD\", \"title\": null," +
			`"timezone":"America\/Los_Angeles","order_at":"2027-06-09T18:00","deadline":"2027-06-12T01:00:00Z","catalogs":[{"file":"offers.csv"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			if got := offers(camping).freeze(t, request).Snapshot.Hash; got != want {
				t.Error("it gave another snapshot")
			}
		})
	}
}

func utf16LE(s string) string {
	var b []byte
	for _, r := range s {
		b = append(b, byte(r), byte(r>>8))
	}
	return string(b)
}
