package planner

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// soaps returns a request for seven soaps at $4.90, from a shop that ships for $9.99 under $35.
func soaps() doc.Snapshot {
	s := blank(1, 1)
	s.Request.Items[0] = doc.Item{Name: "soap", Quantity: 7}
	s.Source.Suppliers[0] = doc.Supplier{Name: "A", Terms: doc.Terms{Shipping: 999, FreeShippingOver: new(money.Amount(3500))}, Offers: []doc.Offer{buytest.Offer("soap", "4.9", 24)}}
	return s
}

func TestExtraUnits(t *testing.T) {
	more := func(bought bool, units int64, reaches doc.Threshold, saves money.Amount) *doc.Extras {
		return &doc.Extras{Bought: bought, Units: []doc.Extra{{Item: "soap", Units: units, Supplier: "A", Reaches: reaches}}, Saves: saves}
	}
	for name, c := range map[string]struct {
		change func(r *doc.Request, a *doc.Supplier)
		quoted money.Amount
		want   *doc.Extras
	}{
		"free shipping": {func(*doc.Request, *doc.Supplier) {}, 3920, more(true, 1, doc.ReachesFreeShipping, 509)},
		"a named plan":  {func(r *doc.Request, _ *doc.Supplier) { r.Plans = []string{"A"} }, 3920, more(true, 1, doc.ReachesFreeShipping, 509)},
		"forbidden":     {func(r *doc.Request, _ *doc.Supplier) { r.NoExtraUnits = true }, 4429, more(false, 1, doc.ReachesFreeShipping, 509)},
		"no saving":     {func(_ *doc.Request, a *doc.Supplier) { a.Terms.Shipping = 490 }, 3920, nil},
		"a minimum":     {func(_ *doc.Request, a *doc.Supplier) { a.Terms.MinimumOrder = 4000 }, 4410, more(true, 2, doc.ReachesMinimumOrder, 0)},
		"a forbidden minimum": {
			func(r *doc.Request, a *doc.Supplier) { r.NoExtraUnits, a.Terms.MinimumOrder = true, 4000 }, 4429, more(false, 2, doc.ReachesMinimumOrder, 0),
		},
		"a discount": {func(_ *doc.Request, a *doc.Supplier) {
			a.Terms = doc.Terms{Discounts: []doc.Discount{{Code: "TEN", Amount: 1000, Over: 3900}}}
		}, 2920, more(true, 1, doc.ReachesDiscount, 510)},
		"packs": {func(_ *doc.Request, a *doc.Supplier) {
			a.Offers[0].Pack, a.Offers[0].Prices[0].Each, a.Terms.Shipping = 4, "12", 1500
		}, 3600, more(true, 4, doc.ReachesFreeShipping, 300)},
		"a price break is no extra": {func(_ *doc.Request, a *doc.Supplier) {
			a.Offers[0].Prices = append(a.Offers[0].Prices, doc.Price{From: 10, Each: "2"})
		}, 2999, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := soaps()
			c.change(&s.Request, &s.Source.Suppliers[0])
			_, proposal := propose(t, s)
			if p := proposal.Plans[0]; p.Quoted() != c.quoted || !reflect.DeepEqual(p.Rationale.Extras, c.want) {
				t.Errorf("%s with %+v, want %d with %+v", summary(proposal), p.Rationale.Extras, c.quoted, c.want)
			}
		})
	}
}

func TestTheFirstRulesGetNothingNew(t *testing.T) {
	unfrozen := soaps()
	unfrozen.Request.Budget = 4000
	s, _ := buytest.Freeze(t, unfrozen)
	s.Rules = doc.FirstRules
	proposal := buytest.Must(Propose(t.Context(), s))
	if p := proposal.Plans[0]; p.Quoted() != 4429 || p.Rationale.Extras != nil || proposal.Remedies != nil {
		t.Errorf("%s with %+v and %+v", summary(proposal), p.Rationale.Extras, proposal.Remedies)
	}
}

func TestChoicesInFallbacks(t *testing.T) {
	half := []doc.Discount{{Code: "HALF", Percent: "50"}}
	for name, c := range map[string]struct {
		change func(a, b, c *doc.Supplier)
		d      doc.Disruption
		spend  money.Amount
	}{
		"a fallback pays for express": {
			func(_, _, c *doc.Supplier) { c.Terms.ShippingOptions = []doc.ShippingOption{express(4000)} },
			doc.Disruption{Kind: doc.PaymentDeclined, Supplier: "A"}, 15900,
		},
		"the same order without its code": {
			func(a, _, _ *doc.Supplier) { a.Terms.Discounts = half }, doc.Disruption{Kind: doc.CodeRefused}, 14900,
		},
		"another supplier is cheaper without the code": {
			func(_, b, _ *doc.Supplier) { b.Terms.Discounts = half }, doc.Disruption{Kind: doc.CodeRefused}, 14900,
		},
		"a reduced order takes a smaller code": {
			func(a, _, _ *doc.Supplier) {
				a.Terms.Discounts = []doc.Discount{{Code: "BIG", Amount: 2000, Over: 13500}, {Code: "SMALL", Amount: 500}}
			}, doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "lantern"}, 16400,
		},
		"a reduced order is topped up to the minimum": {
			func(a, b, _ *doc.Supplier) { a.Terms.MinimumOrder, b.Offers = 4000, b.Offers[1:] },
			doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "tent"}, 19400,
		},
	} {
		t.Run(name, func(t *testing.T) {
			unfrozen := wishing()
			c.change(&unfrozen.Source.Suppliers[0], &unfrozen.Source.Suppliers[1], &unfrozen.Source.Suppliers[2])
			s, proposal := propose(t, unfrozen)
			p := titled(proposal, "Cheapest in time")
			if cell := newStage(t, s).rehearse(p, c.d); cell.Outcome != doc.Met || cell.Spend != c.spend {
				t.Errorf("spent %d, want %d: %s\n%s", cell.Spend, c.spend, cell.Why, describe(p))
			}
		})
	}
}

func TestChoicesMeetRequiredConditions(t *testing.T) {
	for name, c := range map[string]struct {
		plans    []string
		required doc.Disruption
		want     doc.Choice
	}{
		"express has time for a delay": {nil, doc.Disruption{Kind: doc.LateDelivery, Delay: 30 * calendar.Hour}, doc.Choice{ShippingOption: "express", DiscountCode: "HALF"}},
		"in a named plan too":          {[]string{"A"}, doc.Disruption{Kind: doc.LateDelivery, Delay: 30 * calendar.Hour}, doc.Choice{ShippingOption: "express", DiscountCode: "HALF"}},
		"a code has a fallback":        {nil, doc.Disruption{Kind: doc.CodeRefused}, doc.Choice{DiscountCode: "HALF"}},
		"a named plan does without it": {[]string{"A"}, doc.Disruption{Kind: doc.CodeRefused}, doc.Choice{}},
	} {
		t.Run(name, func(t *testing.T) {
			s := wishing()
			s.Request.Plans, s.Request.Conditions = c.plans, []doc.Asked{{Disruption: c.required}}
			terms := &s.Source.Suppliers[0].Terms
			terms.ShippingOptions, terms.Discounts = []doc.ShippingOption{express(2500)}, []doc.Discount{{Code: "HALF", Percent: "50"}}
			if p := recommended(t, s); p == nil || p.Order(p.Start[0]).Choice != c.want {
				t.Errorf("got %+v, want a plan with %+v", p, c.want)
			}
		})
	}
}

func TestARefusedCodeIsNotTriedAgain(t *testing.T) {
	unfrozen := wishing("mug")
	unfrozen.Source.Suppliers[0].Terms.Discounts = []doc.Discount{{Code: "HALF", Percent: "50"}}
	_, proposal := propose(t, unfrozen)
	p, states := named(proposal, "cheapest"), 0
	refused := p.Fallbacks[slices.IndexFunc(p.Fallbacks, func(f doc.Fallback) bool { return f.Reason == doc.CodeNotTaken })]
	eachState(p, refused.Add, refused.Add, 2, func(live []doc.OrderID) {
		if states++; slices.ContainsFunc(live, func(id doc.OrderID) bool { return p.Order(id).DiscountCode != "" }) {
			t.Errorf("one of %v has the code that was refused:\n%s", live, describe(p))
		}
	})
	if states < 3 {
		t.Errorf("the order without the code has too few fallbacks:\n%s", describe(p))
	}
}

// eachState calls visit with the orders that are live after each sequence of up to some fallbacks, in any order.
func eachState(p *doc.Plan, live, used []doc.OrderID, depth int, visit func(live []doc.OrderID)) {
	if visit(live); depth == 0 {
		return
	}
	for _, f := range p.Fallbacks {
		gone := func(id doc.OrderID) bool { return !slices.Contains(live, id) }
		if !slices.ContainsFunc(f.Drop, gone) && !slices.ContainsFunc(f.Add, func(id doc.OrderID) bool { return slices.Contains(used, id) }) {
			rest := slices.DeleteFunc(slices.Clone(live), func(id doc.OrderID) bool { return slices.Contains(f.Drop, id) })
			eachState(p, slices.Concat(rest, f.Add), slices.Concat(used, f.Add), depth-1, visit)
		}
	}
}

func TestFallbacksWithEveryTerm(t *testing.T) {
	var rescued, coded int
	for seed := range *cases / 10 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			unfrozen := sharp(seed)
			unfrozen.Request.Items[0].Optional = false
			s, proposal := propose(t, unfrozen)
			st, m := newStage(t, s), newMarket(t.Context(), s)
			for _, p := range proposal.Plans {
				rescued += st.survivesSingles(p)
				for o := range p.All() {
					if supplier := s.Source.Supplier(o.Supplier); !withinMost(s, supplier, o.Lines) || s.Request.NoExtraUnits && m.hasExtras(solve.Order{Supplier: s.Source.Supplier(o.Supplier), Lines: o.Lines}) {
						t.Errorf("order %s of plan %s buys too much:\n%s", o.ID, p.ID, describe(p))
					}
				}
				eachState(p, p.Start, p.Start, 4, func(live []doc.OrderID) {
					uses := map[[2]string]int{}
					for _, id := range live {
						if o := p.Order(id); o.DiscountCode != "" {
							coded++
							if uses[[2]string{o.Supplier, o.DiscountCode}]++; uses[[2]string{o.Supplier, o.DiscountCode}] > 1 {
								t.Fatalf("plan %s could pay %v, with a code twice:\n%s", p.ID, live, describe(p))
							}
						}
					}
				})
			}
		})
	}
	if t.Logf("%d cells fell back, and codes were met %d times", rescued, coded); min(rescued, coded) < int(*cases/5) {
		t.Error("the cases have too few fallbacks or codes")
	}
}
