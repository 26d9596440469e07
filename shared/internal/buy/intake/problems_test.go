package intake_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Each fault must give its own problem and no other.
func TestOneFaultOneProblem(t *testing.T) {
	shop := offers(camping + "D,stove,5,USD,,1,1h\nOutfitter,tent,5,USD,,1,1h\n")
	for _, tt := range []struct{ change, want string }{
		{"-items", `r.yaml:2: The request has no items.*`},
		{"items: [{item: tent, quantity: -1}]", `r.yaml:1: The quantity "-1" is negative. Write 1 or more. [items[0].quantity]`},
		{"items: [tent, {item: lantern, quantity: 1.5}]", `r.yaml:1: *not a whole number*[items[1].quantity]`},
		{"items: [{item: tent, quantity: 0}]", `*is zero*`},
		{"items: [{item: tent, quantity: }]", `*is blank*`},
		{"items: [{item: tent, quantity: 99999999999999999999}]", `*limit of 1,000,000,000*`},
		{"items: [{item: tent, qty: 2}]", `*"qty" is not known. Did you mean quantity?*`},
		{"items: [{tent: 2}]", `*If it is the item*`},
		{"items: [{quantity: 2}]", `*The item has no name*[items[0].item]`},
		{"items: [tnet]", `r.yaml:1: No offer matches the item "tnet". Nearest: "tent"*any_of*[items[0]]`},
		{"items: [ten]", `*No offer matches*`},
		{"budget: 200", `r.yaml:2: *does not say which currency*200 USD*[budget]`},
		{"budget: 200 XYZ", `*XYZ, which is not a known currency*`},
		{"budget: -5 USD", `*is negative*`},
		{"budget: 200.005 USD", `*more decimals than USD*`},
		{"budget: 1.200 USD", `*could be 1200 or*`},
		{"budget: 10000000000001 USD", `*10^15*`},
		{"budget: [1, 2]", `*must be a single value*`},
		{"budget: 200 EUR", `offers.csv:2: This is in USD*rates: {USD: …}*`},
		{"rates: {EUR: 0}", `*EUR rate "0" is zero*[rates.EUR]`},
		{"rates: {EUR: '1,085'}", `*could be 1085*`},
		{"rates: {USD: 2}", `*budget's own currency*`},
		{"rates: {EURO: 1.1}", `*"EURO" is not a known currency*`},
		{"deadline: 2027-06-08", `r.yaml:5: The deadline (Tuesday, June 8, 2027, 11:59 PM) is before the order time*`},
		{"deadline: 2027-06-09 18:00", `*is the same as the order time*`},
		{"deadline: 2027-02-30", `*not in the calendar*`},
		{"deadline: 2027-06-11 25:00", `*impossible time of day*`},
		{"deadline: 11/06/2027", `*could be November 6 or June 11*`},
		{"deadline: Thursday 2027-06-11", `*falls on a Friday*`},
		{"order_at: soon", `r.yaml:4: *not a date or a time*`},
		{"timezone: Mars/Olympus", `r.yaml:3: *not a known time zone*`},
		{"timezone: PST", `*America/Los_Angeles*`},
		{"timezone: Local", `*not a known time zone*`},
		{"destination: {country: Narnia}", `*[destination.country]`},
		{"catalogs: [gone.csv]", `r.yaml:6: There is no file gone.csv. Check its path. [catalogs[0]]`},
		{"catalogs: []", `*has no catalogs*`},
		{"catalogs: [{file: offers.csv, stored: x}]", `*more than one of*`},
		{"catalogs: [{file: offers.csv, currency: XYZ}]", `*[catalogs[0].currency]`},
		{"catalogs: [ftp://shop.example/a.csv]", `*not a web address*`},
		{"suppliers: {Outfiter: {shipping: 1}}", `r.yaml:7: *Did you mean "Outfitter"? [suppliers.Outfiter]`},
		{"suppliers: {A: {shiping: 1}}", `*Did you mean shipping?*`}, //nolint:misspell // The slip is the input.
		{"suppliers: {A: {tax: 0.08}}", `*could be 8% or 0.08%*[suppliers.A.tax]`},
		{"suppliers: {A: {delivery: 2027-06-01}}", `r.yaml:7: *before the order date*[suppliers.A.delivery]`},
		{"suppliers: {A: {holidays: [2027-06-31]}}", `*not in the calendar*`},
		{"plans: [Z]", `*No catalog has a supplier named "Z". Choose among A, B, C and Outfitter. [plans[0]]`},
		{"plans: [outfitter]", `*Outfitter does not sell lantern*`},
		{"conditions: [{kind: stock_out, supplier: Z}]", `*"Z"*[conditions[0].supplier]`},
		{"conditions: [{kind: stock_out, supplier: D}]", `*D sells none of the items*`},
		{"conditions: [{kind: stock_out, item: lanturn}]", `*Did you mean "lantern"? [conditions[0].item]`},
		{"conditions: [{kind: stock_out, supplier: Outfitter, item: lantern}]", `*could never strike*`},
		{"conditions: [{kind: stok_out, left: 1}]", `*Did you mean stock_out?*`},
		{"conditions: [{supplier: A}]", `*has no kind*`},
		{"conditions: [{kind: stock_out, by: 5%}]", `*by does not belong to a stock_out. Use left.*`},
		{"conditions: [{kind: price_rise, by: 5%, to: 3}]", `*both to and by*`},
		{"conditions: [{kind: price_rise, to: 3 EUR}]", `*not in the budget's currency*`},
		{"conditions: [{kind: late_delivery, by: 3}]", `*has no unit*`},
		{"conditions: [{kind: throttled, id: As-Quoted}]", `*reserved*`},
		{"conditions: [{kind: throttled, id: x}, {kind: lost_reply, id: X}]", `*already used*[conditions[1].id]`},
		{"stress: 3", `*not 0, 1 or 2*`},
		{"valid_for: 2h", `*operator's maximum of 1 h*`},
		{"valid_for: 0s", `*no time at all*`},
		{"stres: 0", `r.yaml:7: The key "stres" is not known. Did you mean stress? [stres]`},
		{"colour: red", `*The nearest is*the keys here are title, items*`},
		{"title: a\ntitle: b", `r.yaml:8: *already given on line 7*`},
		{"destination:\n\tname: home", `r.yaml:8: *indented with a tab*`},
		{"title: " + strings.Repeat("\n---", 20), `*more than one document*`},
		{"title: [a", `r.yaml:7: *not valid YAML*`},
		{"title: a\n---\ntitle: b", `*more than one document*`},
	} {
		t.Run(tt.change, func(t *testing.T) { expect(t, shop.problems(t, ask(tt.change)), tt.want) })
	}
}

func TestMalformedJSON(t *testing.T) {
	expect(t, folder{}.problems(t, "{\n\t\"items\": [\"tent\"]\n\t\"budget\": 1\n}"), "r.yaml:3: *not valid JSON*")
}

func TestProblemsComeTogether(t *testing.T) {
	shop := offers(strings.Replace(camping, "129.00", "lots", 1)).with("more.csv", "supplier,item,price\nE,tent,5 EUR\n")
	request := ask("items:\n  - tent\n  - {item: lantern, quantity: -2}\n  - kayak", "timezone: Nowhere", "deadline: 2027-06-09 17:00",
		"catalogs: [offers.csv, more.csv]", "conditions: [{kind: stock_out, supplier: Z}, {kind: stock_out, supplier: B, item: tent}]")
	expect(t, shop.problems(t, request),
		"r.yaml:3: *negative*", "r.yaml:4: *kayak*", "r.yaml:6: *time zone*", "r.yaml:8: *before the order*", `r.yaml:10: *"Z"*`,
		"offers.csv:4: *not a price*", "more.csv:2: *no shipping fee*", "more.csv:2: *no delivery time*", "more.csv:2: *rates: {EUR*")
}

func TestNoFollowOnProblems(t *testing.T) {
	bare := offers("supplier,item,price,currency\nOutfitter,tent,5,EUR\nOutfitter,lantern,5,EUR\n")
	terms := "suppliers: {default: {shipping: 1, delivery: 1h}}"
	for name, request := range map[string]string{
		"misspelt key":      strings.Replace(ask(terms, "rates: {EUR: 1}"), "budget", "bugdet", 1),
		"bad rate":          ask(terms, "rates: {EUR: x}"),
		"bad budget":        ask(terms, "budget: lots"),
		"bad term":          ask("suppliers: {Outfitter: {shipping: x, delivery: 1h}}", "rates: {EUR: 1}"),
		"misspelt supplier": ask("suppliers: {Outfiter: {shipping: 1, delivery: 1h}}", "rates: {EUR: 1}"),
		"missing catalog":   ask(terms, "rates: {EUR: 1}", "catalogs: [offers.csv, gone.csv]", "items: [kayak]", "plans: [Z]"),
		"misspelt item":     ask(terms, "rates: {EUR: 1}", "items: [tnet]", "plans: [Outfitter]", "conditions: [{kind: stock_out, supplier: Outfitter, item: tent}]"),
	} {
		t.Run(name, func(t *testing.T) { expect(t, bare.problems(t, request), "r.yaml:*") })
	}
}

func TestLimits(t *testing.T) {
	many := func(n int, format string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for name, tt := range map[string]struct{ request, table, want string }{
		"items":            {ask("items: [" + many(1001, "i%d,") + "]"), camping, "1,001 items, and the limit is 1,000"},
		"catalogs":         {ask("catalogs: [" + many(51, "c%d,") + "]"), camping, "51 catalogs, and the limit is 50"},
		"named suppliers":  {ask("suppliers:" + many(1001, "\n  s%d: {}")), camping, "1,001 suppliers, and the limit is 1,000"},
		"matched ones":     {ask(), camping + many(998, "s%d,tent,1,USD,,1,1h\n"), "1,001 suppliers, and the limit is 1,000"},
		"offers":           {ask(), "item,price\n" + strings.Repeat("x,1\n", 200_001), "limit of 200,000 offers"},
		"catalog bytes":    {ask(), strings.Repeat("x", intake.MaxFileBytes+1), "limit of 64 MiB"},
		"request bytes":    {strings.Repeat("#", 3<<20), camping, "limit of 2 MiB"},
		"aliases":          {bomb, camping, "aliases written out"},
		"brackets":         {"a: " + strings.Repeat("[", 50_000), camping, "nested deeper"},
		"brackets in JSON": {strings.Repeat(`{"a":`, 20_000), camping, "nested deeper"},
		"dashes":           {strings.Repeat("- ", 50_000), camping, "nested deeper"},
		"keys":             {many(20_000, "k%d:\n"), camping, "5,000 keys"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, offers(tt.table).problems(t, tt.request), "*"+tt.want+"*") })
	}
}

func TestProblemsOfAnUnnamedRequestGoByField(t *testing.T) {
	in := offers(camping).input(ask("stress: 9", "-timezone"))
	in.Name, in.Timezone = "", ""
	_, err := intake.Freeze(context.Background(), in)
	expect(t, refusal.As(err).Lines(), "*2 problems*", "  timezone: *could not be learned*", "  stress: *")
}

func TestFailureToOpenIsNoRefusal(t *testing.T) {
	broken := errors.New("disk on fire")
	in := offers(camping).input(ask())
	in.Open = func(context.Context, intake.Ref) (intake.File, error) { return intake.File{}, broken }
	if _, err := intake.Freeze(context.Background(), in); !errors.Is(err, broken) {
		t.Errorf("Freeze returned %v", err)
	}
	frozen := offers(camping).freeze(t, ask())
	if _, _, err := intake.Recheck(context.Background(), frozen.Snapshot, frozen.Recipe, in.Open, nil); !errors.Is(err, broken) {
		t.Errorf("Recheck returned %v", err)
	}
}
