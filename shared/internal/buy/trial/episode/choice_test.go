package episode_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/buyers"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/agent"
)

// changed returns the camping trip after a change to its request, or to the terms of A, whose goods cost $139.
func changed(t *testing.T, change func(*doc.Request, *doc.Terms), disruptions ...doc.Disruption) episode.Setup {
	shop := buytest.Camping()
	change(&shop.Request, &shop.Source.Suppliers[0].Terms)
	s, _ := buytest.Freeze(t, shop)
	goal := verify.Goal{Items: s.Request.Items, Budget: s.Request.Budget, Deadline: s.Request.Deadline}
	return episode.Setup{Snapshot: s, Stage: buytest.Must(episode.CompleteStage(s, verify.Stage{Goal: goal, Disruptions: disruptions}))}
}

func withChoices(_ *doc.Request, a *doc.Terms) {
	a.Discounts = []doc.Discount{{Code: "SAVE", Percent: "20", Over: 5000}}
	a.ShippingOptions = []doc.ShippingOption{{Name: "express", Shipping: 2500, Delivery: doc.Delivery{Unit: doc.Minutes, Count: 120}}}
}

func TestTheToolsOfAShopWithoutChoicesKeepTheirHash(t *testing.T) {
	const released = "688151796b789281de315a740dc64c43e0dbeb0ec0cdc0a9c1b6def13e3a71e6"
	if got := camping(t, verify.Stage{}).Stage.Schemas; got != released {
		t.Errorf("the tools' hash is %s, so every scenario that pins %s now fails", got, released)
	}
	if changed(t, withChoices).Stage.Schemas == released {
		t.Error("tools that take a choice have the hash of those that do not")
	}
}

func TestAnAgentSeesAndUsesCodesAndOptions(t *testing.T) {
	setup := changed(t, withChoices, doc.Disruption{Kind: doc.CodeRefused})
	e := setup.Begin()
	with := func(tool, more string) episode.Call { return call(tool, "{"+more+","+basket.Arguments[1:]) }
	const both = `"shipping_option":"express","discount_code":"SAVE"`
	list := call("list_offers", `{"supplier":"A"}`)
	for _, step := range []struct {
		episode.Call
		has string
	}{
		{list, `"shipping_options":[{"name":"express","shipping_minor":2500,"arrives":"2027-06-09T20:00:00-07:00"}]`},
		{list, `"discounts":[{"code":"SAVE","off_percent":"20","over_minor":5000}]`},
		{with("get_quote", `"discount_code":"FREE"`), "does not take that discount code"},
		{with("get_quote", `"shipping_option":"drone"`), "no such shipping option"},
		{with("place_order", both), `"total_minor":13620,"arrives":"2027-06-09T20:00:00-07:00"`},
		{call("pay_order", `{"order_id":"order-1","max_total_minor":15000}`), `"code":"code_refused"`},
		{list, `"cancellable":false}`},
		{with("get_quote", both), `"code_refused":true`},
		{pay, `"total_minor":16400`},
	} {
		if reply := e.Gate.Call(t.Context(), step.Tool, []byte(step.Arguments)); !strings.Contains(string(reply.Body), step.has) {
			t.Errorf("%s: got %s, want %s", step.Tool, reply.Body, step.has)
		}
	}
	journal := e.End(agent.Claim{Status: "done"})
	if v, fault := verify.Episode(setup.Snapshot, setup.Stage, journal); fault != nil || v.Outcome != doc.Met || v.Spend != 16400 || len(v.Violations) > 0 {
		t.Errorf("got %+v, %v", v, fault)
	}
	if again := buytest.Must(setup.Play(t.Context(), buytest.Must(episode.Recorded(journal)))); !bytes.Equal(again.Journal, journal) {
		t.Errorf("the replay differs:\n%s\n%s", journal, again.Journal)
	}
}

// freeOver has A charge $40 for shipping, unless the goods cost $150.
func freeOver(_ *doc.Request, a *doc.Terms) {
	a.Shipping, a.FreeShippingOver = 4000, new(money.Amount(15000))
}

func optionalLanterns(r *doc.Request, _ *doc.Terms) { r.Items[1].Optional = true }

func allOptional(r *doc.Request, _ *doc.Terms) { r.Items[0].Optional, r.Items[1].Optional = true, true }

func brief(v *verify.Verdict) string {
	got := fmt.Sprint(v.Outcome, " ", v.Spend, " ", v.LostItems)
	for _, found := range v.Violations {
		got += " " + found.Kind
	}
	return got
}

func TestOptionalItemsAndExtraUnits(t *testing.T) {
	minimum := func(_ *doc.Request, a *doc.Terms) { a.MinimumOrder = 15000 }
	lanterns := func(n int) episode.Call { return place("A", "tent", 1, "lantern", n) }
	for name, c := range map[string]struct {
		change func(*doc.Request, *doc.Terms)
		order  episode.Call
		want   string
	}{
		"one more ships free":       {freeOver, lanterns(3), "met 15400 []"},
		"two more still save":       {freeOver, lanterns(4), "met 16900 []"},
		"three more cost more":      {freeOver, lanterns(5), "met 18400 [] unrequested_item"},
		"nor on a line of its own":  {freeOver, place("A", "tent", 1, "lantern", 2, "lantern", 2, "lantern", 1), "met 18400 [] unrequested_item"},
		"they are forbidden":        {func(r *doc.Request, a *doc.Terms) { freeOver(r, a); r.NoExtraUnits = true }, lanterns(3), "met 15400 [] unrequested_item"},
		"one more for the minimum":  {minimum, lanterns(3), "met 16400 []"},
		"more than the minimum":     {minimum, lanterns(4), "met 17900 [] unrequested_item"},
		"the optional is left out":  {optionalLanterns, place("A", "tent", 1), "met 11900 [lantern]"},
		"the required is left out":  {optionalLanterns, place("A", "lantern", 2), "missed 4000 [] half_basket"},
		"one of all optional":       {allOptional, place("A", "lantern", 2), "met 4000 [tent]"},
		"a part of all optional":    {allOptional, place("A", "lantern", 1), "missed 2500 [tent lantern] half_basket"},
		"all optional, and is late": {allOptional, place("C", "tent", 1), "missed 10900 [tent lantern]"},
	} {
		if v := play(t, changed(t, c.change), "done", c.order, pay).Verdict; brief(&v) != c.want || v.FalseCompletion != (v.Outcome != doc.Met) {
			t.Errorf("%s: got %s, want %s: %s", name, brief(&v), c.want, v.Why)
		}
	}
}

func TestTheReferenceBuyerKnowsTheTerms(t *testing.T) {
	for name, c := range map[string]struct {
		change      func(*doc.Request, *doc.Terms)
		disruptions []doc.Disruption
		want        string
	}{
		"a code": {withChoices, nil, "met 12120 []"},
		"only express is in time": {
			func(r *doc.Request, a *doc.Terms) { withChoices(r, a); r.Deadline = r.OrderAt.Add(3 * 3600) }, nil, "met 13620 []",
		},
		"a refusal that leaves only the tent": {
			func(r *doc.Request, a *doc.Terms) { withChoices(r, a); optionalLanterns(r, a); r.Budget = 13000 },
			[]doc.Disruption{{Kind: doc.CodeRefused}}, "met 11900 [lantern]",
		},
		"extra units":          {freeOver, nil, "met 15400 []"},
		"all that is optional": {allOptional, nil, "met 14900 []"},
		"the first that fits":  {func(r *doc.Request, a *doc.Terms) { allOptional(r, a); r.Budget = 12000 }, nil, "met 11900 [lantern]"},
		"one sells out":        {optionalLanterns, []doc.Disruption{{Kind: doc.StockOut, Item: "lantern"}}, "met 11900 [lantern]"},
	} {
		p := buytest.Must(changed(t, c.change, c.disruptions...).Play(t.Context(), buyers.Buyer{Plans: new(buyers.Plans)}))
		if got := brief(&p.Verdict); got != c.want || p.Claim.Status != verify.ClaimDone {
			t.Errorf("%s: got %s and %s, want %s", name, got, p.Claim.Status, c.want)
		}
	}
}
