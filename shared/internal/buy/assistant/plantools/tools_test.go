package plantools_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/plantools"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

func toolsOn(s *doc.Snapshot) tool.Set {
	return plantools.Config{
		Snapshot: func(context.Context) *doc.Snapshot { return s },
		Take:     func(context.Context, suggest.Suggestion) (string, error) { return "taken", nil },
	}.Tools()
}

func TestTools(t *testing.T) {
	camping := buytest.Camping()
	camping.Request.Destination.Street = "1 Private Road"
	s, _ := buytest.Freeze(t, camping)
	const both = `"lines":[{"item":"tent"},{"item":"lantern"}]`
	const sturdy = `"orders":[{"supplier":"A",` + both + `,"fallback":[{"supplier":"B",` + both + `}]}]`
	for _, c := range [][3]string{
		{"inspect_snapshot", `{}`, `"A sells out of tent"`},
		{"search_offers", `{"item":"tent"}`, `[{"item":"tent","supplier":"C","offer":"tent","quantity":1,"cost":"$99.00"`},
		{"search_offers", `{"words":"lanterns","supplier":"B"}`, `"in_time":true}],"matching":1`},
		{"search_offers", `{"item":"stove"}`, "is not in the request"},
		{"try_plan", `{` + sturdy + `}`, `"quoted":"$149.00","spend":"$149.00"`},
		{"try_plan", `{` + sturdy + `,"disruptions":[{"kind":"price_rise","supplier":"A","item":"tent","to":"209"}]}`, `"spend":"$179.00"`},
		{"try_plan", `{` + sturdy + `,"disruptions":[{"kind":"late_delivery","hours":48}]}`, `"outcome":"missed"`},
		{"try_plan", `{` + sturdy + `,"disruptions":[{"kind":"stock_out","supplier":"Z"}]}`, "sells none of the items"},
		{"propose_plan", `{` + sturdy + `}`, `{"quoted":"$149.00","next":"taken"}`},
		{"propose_plan", `{"orders":[{"supplier":"A",` + both + `,"fallback":[{"supplier":"B","lines":[{"item":"tent"}]}]}]}`, "the fallback of order 1"},
		{"propose_plan", `{"orders":[{"supplier":"A",` + both + `,"endpoint":"https://example.com"}]}`, "no such key"},
	} {
		got, err := toolsOn(s).Call(t.Context(), c[0], []byte(c[1]))
		if err != nil {
			got = tool.Explain(err)
		}
		if !strings.Contains(string(got), c[2]) || strings.Contains(string(got), "Private") {
			t.Errorf("%s %s gives %s", c[0], c[1], got)
		}
	}
}

func TestChoicesAndOptionalItems(t *testing.T) {
	camping := buytest.Camping()
	camping.Request.Items[1].Optional, camping.Request.NoExtraUnits = true, true
	c := &camping.Source.Suppliers[2]
	c.Terms.UsualShipping, c.Terms.Discounts = "Ground", []doc.Discount{{Code: "SAVE20", Percent: "20", Over: 5000}}
	c.Terms.ShippingOptions = []doc.ShippingOption{{Name: "Express", Shipping: 2500, Delivery: doc.Delivery{Unit: doc.Days, Count: 1}}}
	c.Offers[0].Exceptions = []doc.OptionException{{Name: "Express", Unavailable: true}}
	s, _ := buytest.Freeze(t, camping)
	const tent, both = `"lines":[{"item":"tent"}]`, `"lines":[{"item":"tent"},{"item":"lantern"}]`
	const coded = `{"supplier":"C","discount_code":"save20",`
	for _, c := range [][3]string{
		{"inspect_snapshot", `{}`, `{"item":"lantern","units":2,"optional":true}`},
		{"inspect_snapshot", `{}`, `"shipping_options":[{"name":"Express","terms":"shipping $25.00, delivery 1 day"}],"discount_codes":[{"name":"SAVE20","terms":"20% off the goods, from $50.00"}]`},
		{"search_offers", `{"item":"tent","supplier":"C"}`, `"in_time":false,"shipping_options":[{"name":"Express","shipping":"$25.00","arrives":"Thursday 6:02 PM","in_time":true}]`},
		{"try_plan", `{"orders":[` + coded + `"shipping_option":"express",` + tent + `}]}`, `"outcome":"met"`},
		{"try_plan", `{"orders":[` + coded + `"shipping_option":"express",` + tent + `}],"disruptions":[{"kind":"code_refused"}]}`, `"quoted":"$104.20","spend":"$0.00"`},
		{"try_plan", `{"orders":[{"supplier":"A",` + both + `}],"disruptions":[{"kind":"stock_out","item":"lantern"}]}`, `"quoted":"$149.00","spend":"$119.00"`},
		{"try_plan", `{"orders":[{"supplier":"A",` + both + `,"fallback":[{"supplier":"B",` + tent + `}]}],"disruptions":[{"kind":"payment_declined","supplier":"A"}]}`, `"spend":"$139.00"`},
		{"propose_plan", `{"orders":[{"supplier":"C","shipping_option":"ground",` + both + `}]}`, `"quoted":"$129.00"`},
		{"propose_plan", `{"orders":[{"supplier":"C","shipping_option":"Express",` + both + `}]}`, "cannot be shipped by"},
		{"propose_plan", `{"orders":[{"supplier":"C","shipping_option":"Drone",` + both + `}]}`, `it has \"Express\"`},
		{"propose_plan", `{"orders":[{"supplier":"A","discount_code":"SAVE20",` + both + `}]}`, "it has none"},
		{"propose_plan", `{"orders":[` + coded + tent + `},` + coded + `"lines":[{"item":"lantern"}]}]}`, "use a code only once"},
		{"propose_plan", `{"orders":[{"supplier":"A","lines":[{"item":"tent"},{"item":"lantern","quantity":1}]}]}`, "left out altogether"},
		{"propose_plan", `{"orders":[{"supplier":"A",` + tent + `},{"supplier":"B",` + both + `}]}`, "forbids extra units"},
	} {
		got, err := toolsOn(s).Call(t.Context(), c[0], []byte(c[1]))
		if err != nil {
			got = tool.Explain(err)
		}
		if !strings.Contains(string(got), c[2]) {
			t.Errorf("%s %s gives %s", c[0], c[1], got)
		}
	}
}

// One unverified cell would cost the whole run its decision, so no plan that
// passes the checks may cause one, however senseless it is.
func TestAnyPlanThatPassesCanBeVerified(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		buytest.Must(0, seed.Set("1"))
	}
	var passed int
	rapid.Check(t, func(t *rapid.T) {
		s, _ := buytest.Freeze(t, buytest.Seeded(rapid.Uint64().Draw(t, "seed")).RichSnapshot())
		purchase := func(items []doc.Item) (list []suggest.Purchase) {
			for _, item := range items {
				for range rapid.IntRange(1, 2).Draw(t, "repeats") {
					supplier := rapid.SampledFrom(s.Source.Suppliers).Draw(t, "supplier")
					for _, o := range supplier.Offers {
						if !o.Serves(item.Name) {
							continue
						}
						if n := len(list); n == 0 || list[n-1].Supplier != supplier.Name || rapid.Bool().Draw(t, "apart") {
							list = append(list, suggest.Purchase{Supplier: supplier.Name})
						}
						list[len(list)-1].Lines = append(list[len(list)-1].Lines, suggest.Pick{Item: item.Name, Offer: o.ID})
					}
				}
			}
			return list
		}
		var orders []suggest.Placement
		for _, p := range purchase(s.Request.Items) {
			orders = append(orders, suggest.Placement{Purchase: p})
			if rapid.Bool().Draw(t, "fallback") {
				spares := purchase(s.Request.Items)
				orders[len(orders)-1].Fallback = spares[:min(len(spares), 10)]
			}
		}
		kind := rapid.SampledFrom(doc.Mishaps).Draw(t, "kind")
		supplier := rapid.SampledFrom(s.Source.Suppliers).Draw(t, "target").Name
		arguments := fmt.Appendf(nil, `{"orders":%s,"disruptions":[{"kind":%q,"supplier":%q}]}`, buytest.Must(json.Marshal(orders)), kind, supplier)
		got, err := toolsOn(s).Call(t.Context(), "try_plan", arguments)
		if refusal.As(err) != nil {
			return
		}
		if passed++; err != nil || strings.Contains(string(got), `"unverified"`) {
			t.Fatalf("%s gives %s, %v", arguments, got, err)
		}
	})
	if passed == 0 {
		t.Error("no plan passed the checks")
	}
}
