package planner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// summary returns each plan's ID and total.
func summary(proposal doc.Proposal) string {
	var plans []string
	for _, p := range proposal.Plans {
		plans = append(plans, fmt.Sprint(p.ID, " ", p.Quoted()))
	}
	return strings.Join(plans, ", ")
}

// express returns a shipping option that takes twelve hours.
func express(fee money.Amount) doc.ShippingOption {
	return doc.ShippingOption{Name: "express", Shipping: fee, Delivery: doc.Delivery{Unit: doc.Minutes, Count: 12 * 60}}
}

// eachOffer changes every offer for an item.
func eachOffer(s *doc.Snapshot, item string, change func(*doc.Offer)) {
	for j := range s.Source.Suppliers {
		change(s.Source.Suppliers[j].Offer(item))
	}
}

func TestASaleThatBeginsAfterTheQuote(t *testing.T) {
	camping := buytest.Camping()
	camping.Source.Suppliers[0].Offer("tent").Sale = &doc.Sale{Each: "50", From: camping.Request.OrderAt.Add(doc.Pace)}
	_, proposal := propose(t, camping)
	if o := proposal.Plans[0].Orders[0]; o.Quoted != 9000 || o.Cap != 14900 || len(proposal.Notes) != 1 || !strings.Contains(proposal.Notes[0], "A sale at A") {
		t.Errorf("got %+v and the notes %q", o, proposal.Notes)
	}
}

func TestNamedPlans(t *testing.T) {
	s, proposal := propose(t, buytest.Camping())
	if got, want := summary(proposal), "A 14900, B 17900, C 12900"; got != want || len(proposal.Advice)+len(proposal.Notes) > 0 {
		t.Fatalf("%s with advice %q and notes %q, want %s alone", got, proposal.Advice, proposal.Notes, want)
	}
	for i, want := range []struct {
		cap money.Amount
		by  calendar.Instant
	}{{16390, s.Request.Deadline}, {19690, s.Request.Deadline}, {14190, 0}} {
		p := proposal.Plans[i]
		if o := p.Orders[0]; p.Rationale.By != doc.ByRequest || len(p.Orders) != 1 || p.Cap != want.cap || o.Cap != want.cap || o.ArriveBy != want.by {
			t.Errorf("plan %s is %s, want %+v", p.ID, p.Stored, want)
		}
	}
}

func TestPlansAndAdvice(t *testing.T) {
	const late = 72 * 60
	for _, c := range []struct {
		name   string
		change func(s *doc.Snapshot)
		plans  string
		advice []string
	}{
		{"camping", func(*doc.Snapshot) {}, "A 14900, B 17900, C 12900, cheapest 14900", nil},
		{"ten are cheaper than nine", func(s *doc.Snapshot) {
			s.Request.Plans, s.Request.Items[1].Quantity = []string{"A"}, 9
			s.Source.Suppliers[0].Offers[0].Prices = []doc.Price{{From: 1, Each: "5"}, {From: 10, Each: "4"}}
		}, "A 15900", nil},
		{"a supplier has a plan's name", func(s *doc.Snapshot) { s.Source.Suppliers[2].Name = "cheapest" },
			"A 14900, B 17900, cheapest 12900, cheapest-2 14900", nil},
		{"late", func(s *doc.Snapshot) {
			eachOffer(s, "tent", func(o *doc.Offer) { o.Delivery.Count = 120 * 60 })
		}, "A 14900, B 17900, C 12900", []string{"No tent can arrive by Friday 6:00 PM; Monday 6:02 PM would do."}},
		{"over budget", func(s *doc.Snapshot) { s.Request.Budget = 13700 }, "A 14900, B 17900, C 12900",
			[]string{"The cheapest plan that arrives in time is $12.00 over budget.", "A plan for $129.00 would arrive Monday 6:02 PM."}},
		{"no stock", func(s *doc.Snapshot) { eachOffer(s, "tent", func(o *doc.Offer) { o.Stock = new(int64) }) },
			"A 14900, B 17900, C 12900", []string{"No supplier has tent in stock, in a quantity that can be ordered; add a catalog that does, or leave it out."}},
		{"too little stock, and nobody sells everything", func(s *doc.Snapshot) {
			a, b := &s.Source.Suppliers[0], &s.Source.Suppliers[1]
			s.Source.Suppliers, a.Offers, b.Offers = s.Source.Suppliers[:2], a.Offers[:1], b.Offers[1:]
			a.Offers[0].Stock = new(int64(1))
		}, "nearest 17900", []string{"Too little is in stock for lantern: 2 needed, and 1 to be had from all the offers that are matched to it."}},
		{"too little stock, late and over budget", func(s *doc.Snapshot) {
			s.Source.Suppliers, s.Request.Conditions, s.Request.Budget = s.Source.Suppliers[2:], nil, 10000
			s.Source.Suppliers[0].Offer("lantern").Stock = new(int64(1))
		}, "C 12900", []string{
			"Too little is in stock for lantern: 2 needed, and 1 to be had from all the offers that are matched to it.",
			"Even for what is in stock, not everything can arrive by Friday 6:00 PM (tent and lantern cannot); Monday 6:02 PM would do.",
			"The cheapest plan, whatever the date, is $19.00 over budget.",
		}},
		{"the only shop must not sell out", func(s *doc.Snapshot) {
			s.Source.Suppliers, s.Request.Conditions = s.Source.Suppliers[:1], []doc.Asked{{Disruption: doc.Disruption{Kind: doc.StockOut}}}
		}, "A 14900", []string{
			"No plan was found that passes all your tests: one would work, but not if A sells out of everything. Add a catalog from another supplier, or take that test out of the request.",
		}},
		{"under the minimum", func(s *doc.Snapshot) {
			s.Source.Suppliers, s.Request.NoExtraUnits = s.Source.Suppliers[:1], true
			s.Source.Suppliers[0].Terms.MinimumOrder = 15000
		}, "A 14900", []string{"No plan was found that meets the suppliers' minimum orders without extra units.", "The order from A is $11.00 under its minimum of $150.00."}},
		{"a third lantern meets the minimum", func(s *doc.Snapshot) {
			s.Source.Suppliers = s.Source.Suppliers[:1]
			s.Source.Suppliers[0].Terms.MinimumOrder = 15000
		}, "A 16400", nil},
		{"express is in time, and over budget", func(s *doc.Snapshot) {
			s.Source.Suppliers, s.Request.Conditions = s.Source.Suppliers[2:], nil
			s.Source.Suppliers[0].Terms.ShippingOptions = []doc.ShippingOption{express(9000)}
		}, "C 20900, cheapest-any-date 12900", []string{"The cheapest plan that arrives in time is $9.00 over budget.", "A plan for $129.00 would arrive Monday 6:02 PM."}},
		{"nobody sells it", func(s *doc.Snapshot) { s.Request.Items = append(s.Request.Items, doc.Item{Name: "map", Quantity: 1}) },
			"", []string{"No supplier sells map; add a catalog that does."}},
		{"only the named plans fail", func(s *doc.Snapshot) {
			s.Request.Plans = []string{"B", "C"}
			s.Source.Suppliers[1].Offers[0].Stock = new(int64(1))
		}, "B 17900, C 12900", []string{
			"B has too little in stock of lantern.", "C cannot deliver by Friday 6:00 PM; Monday 6:02 PM would do.",
			"Leave plans out of the request to get one that arrives in time for $149.00.",
		}},
		{"every plan fails, named or not", func(s *doc.Snapshot) {
			s.Request.Plans = []string{"A"}
			eachOffer(s, "tent", func(o *doc.Offer) { o.Delivery.Count = late })
		}, "A 14900", []string{"No tent can arrive by Friday 6:00 PM; Saturday 6:02 PM would do.", "A cannot deliver by Friday 6:00 PM; Saturday 6:02 PM would do."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := openCamping()
			c.change(&s)
			if _, proposal := propose(t, s); summary(proposal) != c.plans || !slices.Equal(proposal.Advice, c.advice) {
				t.Errorf("got  %s %q\nwant %s %q", summary(proposal), proposal.Advice, c.plans, c.advice)
			}
		})
	}
}

func TestATitleSaysWhenTheBudgetHoldsItBack(t *testing.T) {
	for budget, want := range map[money.Amount]string{13000: "Fastest within budget", 20000: "Fastest"} {
		s := openCamping()
		s.Request.Budget, s.Request.Deadline = budget, s.Request.OrderAt.Add(calendar.Hour)
		if _, proposal := propose(t, s); !slices.Contains(titled(proposal, "Fastest").Rationale.Titles, want) {
			t.Errorf("with a budget of %d, no plan is called %q", budget, want)
		}
	}
}

func TestOnlyTheBestSinglesAreProposed(t *testing.T) {
	s := blank(1, 7)
	for j := range s.Source.Suppliers {
		s.Source.Suppliers[j].Offers = []doc.Offer{buytest.Offer("i0000", cents(700-100*j), 24)}
	}
	s.Source.Suppliers[6].Offers[0].Stock = new(int64)
	_, proposal := propose(t, s)
	if got, want := summary(proposal), "cheapest 200, s0001 600, s0002 500, s0003 400, s0004 300, s0005 200"; got != want || len(proposal.Notes) != 1 {
		t.Errorf("%s with notes %q, want %s with one", got, proposal.Notes, want)
	}
}

func TestLargestQuantitiesAndAmounts(t *testing.T) {
	for _, price := range []money.Decimal{"0.0000001", "0.0023", "9000", "99999999999999999999"} {
		s := openCamping()
		s.Request.Budget, s.Request.Items[1].Quantity = money.Max, doc.MaxQuantity
		eachOffer(&s, "lantern", func(o *doc.Offer) { o.Prices[0].Each, o.Stock = price, new(int64(doc.MaxQuantity/2+7)) })
		s.Source.Suppliers[0].Terms.Tax = "8.875"
		frozen, proposal := propose(t, s)
		p := titled(proposal, "Cheapest in time")
		if p == nil || len(p.Start) != 2 {
			t.Fatalf("at %s each: %s %q", price, summary(proposal), proposal.Advice)
		}
		if gap := p.Rationale.Gap; gap != nil && *gap > 2+p.Quoted()/1_000_000 {
			t.Errorf("at %s each: a gap of %d in %d", price, *gap, p.Quoted())
		}
		if cell := newStage(t, frozen).rehearse(p); (cell.Outcome == doc.Met) != (p.Quoted() <= money.Max) {
			t.Errorf("at %s each: %s", price, cell.Why)
		}
	}
}

// A search that is cut short must still bracket the optimum, and never claim too much.
func TestBoundsHoldAtEveryWorkLimit(t *testing.T) {
	for seed := range min(20, *cases/40) {
		s, _ := buytest.Freeze(t, shape{items: 8, suppliers: 10, stock: true, terms: true}.generate(seed))
		m := newMarket(t.Context(), s)
		p := m.basket(s.Source.Suppliers, waiver{})
		best := m.solve(p, solve.Limits{Most: money.Beyond, Work: leastWork})
		for work := int64(1); work < best.Work; work *= 8 {
			r := m.solve(p, solve.Limits{Most: money.Beyond, Work: work})
			if r.Bound > best.Total || r.Found() && r.Total < best.Bound || r.Proved && r.Total > best.Total {
				t.Errorf("seed %d: work %d gives %d to %d, and more gives %d to %d", seed, work, r.Bound, r.Total, best.Bound, best.Total)
			}
		}
	}
}

func TestSameSnapshotSamePlans(t *testing.T) {
	s, first := propose(t, shape{items: 8, suppliers: 10, stock: true, terms: true}.generate(2))
	if !bytes.Equal(buytest.Must(doc.WritePlans(first)), buytest.Must(doc.WritePlans(buytest.Must(Propose(t.Context(), s))))) {
		t.Error("two calls gave different plans")
	}
}

func TestCancelled(t *testing.T) {
	s, _ := buytest.Freeze(t, openCamping())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Propose(ctx, s); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestDraft(t *testing.T) {
	unfrozen := openCamping()
	unfrozen.Source.Suppliers[1].Offers[0].Multiple = 2
	s, _ := buytest.Freeze(t, unfrozen)
	from := func(supplier, item, offer string, quantity int64) Wanted {
		return Wanted{Supplier: supplier, Lines: []doc.Line{{Item: item, Offer: offer, Quantity: quantity}}}
	}
	tent := from("A", "tent", "tent", 1)
	p, err := Draft(s, "mine", "assistant", []Wanted{tent, from("C", "lantern", "lantern", 2)})
	if err != nil || p.Quoted() != 14900 || p.Cap != 16390 || p.Orders[0].ArriveBy == 0 || p.Orders[1].ArriveBy != 0 {
		t.Errorf("got %+v, %v", p, err)
	}
	for want, second := range map[string]Wanted{
		`order 2: "D" sells none of the items; the suppliers are "A", "B" and "C"`:                             from("D", "lantern", "lantern", 2),
		`order 2: it has no lines; add one, or leave out the order from B`:                                     {Supplier: "B"},
		`order 2: "lamp" is not in the request; its items are "tent" and "lantern"`:                            from("B", "lamp", "lantern", 2),
		`order 2: B has no offer "lamp"; for "lantern" it has "lantern"`:                                       from("B", "lantern", "lamp", 2),
		`order 2: offer "tent" will not do for "lantern"; for "lantern" it has "lantern"`:                      from("B", "lantern", "tent", 1),
		`order 2: the request has no use for -1 of "lantern"; order from 1 to 2`:                               from("C", "lantern", "lantern", -1),
		`order 2: "lantern" cannot be ordered in a quantity of 1; 2 would do`:                                  from("B", "lantern", "lantern", 1),
		`it buys 1 of the 2 lantern needed; add a line for the rest, since a plan must buy every item in full`: from("C", "lantern", "lantern", 1),
	} {
		if _, err := Draft(s, "mine", "assistant", []Wanted{tent, second}); err == nil || err.Error() != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}
