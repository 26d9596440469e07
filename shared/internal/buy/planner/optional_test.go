package planner

import (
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

// wishing returns the camping example with no conditions, and some optional items that only A sells, at $20 each.
func wishing(items ...string) doc.Snapshot {
	s := openCamping()
	s.Request.Conditions = nil
	a := &s.Source.Suppliers[0]
	for _, item := range items {
		s.Request.Items = append(s.Request.Items, doc.Item{Name: item, Quantity: 1, Optional: true})
		a.Offers = append(a.Offers, buytest.Offer(item, "20", 24))
	}
	slices.SortFunc(a.Offers, func(a, b doc.Offer) int { return strings.Compare(a.ID, b.ID) })
	return s
}

func named(proposal doc.Proposal, id string) *doc.Plan {
	return proposal.Plans[slices.IndexFunc(proposal.Plans, func(p *doc.Plan) bool { return p.ID == id })]
}

func TestOmissionsGiveTheirReasons(t *testing.T) {
	unfrozen := wishing("chair", "kite", "map", "mug", "rope", "stove")
	unfrozen.Request.Items = append(unfrozen.Request.Items, doc.Item{Name: "yacht", Quantity: 1, Optional: true})
	a := &unfrozen.Source.Suppliers[0]
	a.Offer("chair").Prices[0].Each, a.Offer("kite").Stock, a.Offer("map").Delivery.Count = "45", new(int64), 72*60
	s, proposal := propose(t, unfrozen)
	want := []doc.Omission{
		{Item: "chair", Why: doc.OverBudget, Over: 3400},
		{Item: "kite", Why: doc.TooFew},
		{Item: "map", Why: doc.ComesLate, Arrives: s.PaidAt(0).Add(72 * calendar.Hour)},
		{Item: "stove", Why: doc.OverBudget, Over: 900},
		{Item: "yacht", Why: doc.NotSold},
	}
	if p := titled(proposal, "Cheapest in time"); p.Quoted() != 18900 || !p.Rationale.Optimal || !slices.Equal(p.Rationale.Omissions, want) {
		t.Errorf("%s claims %+v, want %+v", describe(p), p.Rationale, want)
	}
	if got := named(proposal, "B").Rationale.Omissions; len(got) != 7 || slices.ContainsFunc(got, func(o doc.Omission) bool { return o.Why != doc.NotSold }) {
		t.Errorf("B sells none of the optional items, but says %+v", got)
	}
}

func TestRequiredItemsAloneWhenTheyDoNotFit(t *testing.T) {
	s := wishing("mug")
	s.Request.Budget = 12000
	_, proposal := propose(t, s)
	if got, want := summary(proposal), "A 14900, B 17900, C 12900"; got != want || !strings.Contains(proposal.Advice[0], "$29.00 over budget") || proposal.Remedies[0].Budget != 14900 {
		t.Errorf("%s with %q and %+v, want %s", got, proposal.Advice, proposal.Remedies, want)
	}
}

func TestEveryItemIsOptional(t *testing.T) {
	unfrozen := wishing("mug", "rope")
	unfrozen.Request.Items[0].Optional, unfrozen.Request.Items[1].Optional, unfrozen.Request.Plans = true, true, []string{"A"}
	s, proposal := propose(t, unfrozen)
	gone := func(item string) doc.Disruption { return doc.Disruption{Kind: doc.StockOut, Item: item} }
	for _, first := range s.Request.Items {
		for _, second := range s.Request.Items {
			if cell := newStage(t, s).rehearse(proposal.Plans[0], gone(first.Name), gone(second.Name)); cell.Outcome != doc.Met {
				t.Errorf("without %s and %s: %s", first.Name, second.Name, cell.Why)
			}
		}
	}
	unfrozen.Request.Budget, unfrozen.Request.Plans = 1000, nil
	if _, proposal = propose(t, unfrozen); len(proposal.Remedies) != 1 || proposal.Remedies[0].Budget != 3000 || !strings.HasPrefix(proposal.Advice[0], "Every item is optional") {
		t.Errorf("with nothing that fits: %q and %+v", proposal.Advice, proposal.Remedies)
	}
}

func TestOptionalItemsMakeRoom(t *testing.T) {
	for name, c := range map[string]struct {
		change func(s *doc.Snapshot)
		plan   string
		d      doc.Disruption
		spend  money.Amount
	}{
		"for a dearer supplier": {func(*doc.Snapshot) {}, "cheapest", doc.Disruption{Kind: doc.PaymentDeclined, Supplier: "A"}, 17900},
		"for one item elsewhere": {
			func(s *doc.Snapshot) { s.Source.Suppliers[1].Offers = s.Source.Suppliers[1].Offers[1:] }, // Only A has lanterns in time.
			"cheapest", doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "tent"}, 19900,
		},
		"for a rise within the tolerance": {
			func(s *doc.Snapshot) { s.Request.Plans, s.Request.Budget = []string{"A"}, 19000 },
			"A", doc.Disruption{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "115"}, 15500,
		},
	} {
		t.Run(name, func(t *testing.T) {
			unfrozen := wishing("mug", "rope")
			c.change(&unfrozen)
			s, proposal := propose(t, unfrozen)
			p := named(proposal, c.plan)
			if cell := newStage(t, s).rehearse(p, c.d); len(p.Rationale.Omissions) > 0 || cell.Outcome != doc.Met || cell.Spend != c.spend {
				t.Errorf("spent %d, want %d: %s\n%s", cell.Spend, c.spend, cell.Why, describe(p))
			}
		})
	}
}

func TestOptionalItemsNeverCostAPlanItsQualification(t *testing.T) {
	for _, plans := range [][]string{nil, {"A"}} {
		unfrozen := wishing("mug", "rope")
		unfrozen.Source.Suppliers[0].Offer("mug").Delivery.Count = 40 * 60
		unfrozen.Request.Plans, unfrozen.Request.Conditions = plans, []doc.Asked{{Disruption: doc.Disruption{Kind: doc.LateDelivery, Delay: 20 * calendar.Hour}}}
		if p := recommended(t, unfrozen); p == nil || p.Quoted() != 16900 || len(p.Rationale.Omissions) != 1 || p.Rationale.Omissions[0].Item != "mug" {
			t.Errorf("with the plans %q, want one that leaves out the slow mug; got %+v", plans, p)
		}
	}
}

// losses returns each disruption that takes from a plan only an optional item, or an order that has nothing else.
func losses(s *doc.Snapshot, p *doc.Plan) (list []doc.Disruption) {
	isRequired := func(item string) bool { return !s.Request.Items[s.Item(item)].Optional }
	for _, id := range p.Start {
		o := p.Order(id)
		strikesRequired := func(item string) bool {
			return slices.ContainsFunc(o.Lines, func(l doc.Line) bool {
				return isRequired(l.Item) && (item == "" || s.Source.Supplier(o.Supplier).Offer(l.Offer).Serves(item))
			})
		}
		for _, line := range o.Lines {
			if !strikesRequired(line.Item) {
				list = append(list,
					doc.Disruption{Kind: doc.StockOut, Supplier: o.Supplier, Item: line.Item},
					doc.Disruption{Kind: doc.PriceRise, Supplier: o.Supplier, Item: line.Item, Percent: "7"},
					doc.Disruption{Kind: doc.PriceRise, Supplier: o.Supplier, Item: line.Item, Percent: "900"})
			}
		}
		if !strikesRequired("") {
			list = append(list,
				doc.Disruption{Kind: doc.PaymentDeclined, Supplier: o.Supplier}, doc.Disruption{Kind: doc.StockOut, Supplier: o.Supplier},
				doc.Disruption{Kind: doc.CodeRefused, Supplier: o.Supplier}, doc.Disruption{Kind: doc.LateDelivery, Supplier: o.Supplier, Delay: 30 * calendar.Day})
		}
	}
	return list
}

// requiredFit reports whether a plan's suppliers could sell the required items alone, within the budget and the deadline,
// from the offers that a disruption does not touch.
func requiredFit(t *testing.T, s *doc.Snapshot, p *doc.Plan, d doc.Disruption) bool {
	later := *s
	later.Request.OrderAt = s.PaidAt(0) // Falling back takes that long.
	if len(turningSales(&later)) > 0 {
		return false // The quote may be above the cap.
	}
	m, suppliers := newMarket(t.Context(), &later).requiredOnly(nil), s.Source.Suppliers
	if own := s.Source.Supplier(p.ID); own != nil {
		suppliers = []doc.Supplier{*own}
	}
	return m.solve(m.avoiding(suppliers, []doc.Disruption{d}), m.affordable(leastWork)).Found()
}

func TestLosingAnOptionalItemNeverStopsAPlan(t *testing.T) {
	var lost, impossible int
	for seed := range *cases / 8 {
		unfrozen := sharp(seed)
		if seed%8 == 0 {
			unfrozen = shape{items: 6, suppliers: 4, stock: true, terms: true}.generate(seed)
			unfrozen.Request.Budget = money.Amount(10_000 + 40*seed%20_000)
		}
		if seed%8 == 1 { // These have sales, cut-offs and deadlines with no time to spare.
			unfrozen = buytest.Seeded(seed).RichSnapshot()
		}
		items := unfrozen.Request.Items
		for i := range items {
			items[i].Optional = i > 0 && (i == len(items)-1 || seed>>i&1 == 0)
		}
		if seed%5 == 0 {
			unfrozen.Request.Plans = []string{unfrozen.Source.Suppliers[0].Name, unfrozen.Source.Suppliers[1].Name}
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, proposal := propose(t, unfrozen)
			st := newStage(t, s)
			for _, p := range proposal.Plans {
				if cell := st.rehearse(p); cell.Outcome != doc.Met || cell.Fallbacks > 0 {
					continue
				}
				for _, d := range losses(s, p) {
					cell := st.rehearse(p, d)
					if lost++; cell.Outcome == doc.Met {
						continue
					}
					// The optional item may be what lets the others be ordered at all. The proposal then says so.
					noted := slices.ContainsFunc(proposal.Notes, func(note string) bool { return strings.HasPrefix(note, "Plan "+p.ID+" cannot go on") })
					if impossible++; requiredFit(t, s, p, d) || !noted && cell.Fallbacks == 0 {
						t.Fatalf("plan %s, noted %t: %s\n%s", p.ID, noted, cell.Why, describe(p))
					}
				}
			}
		})
	}
	if t.Logf("%d losses, of which %d left nothing that could be ordered", lost, impossible); lost < int(*cases/3) {
		t.Errorf("only %d losses were tried", lost)
	}
}

func TestAnOptionalOrderIsGivenUpByOneFallback(t *testing.T) {
	unfrozen := blank(3, 4)
	unfrozen.Request.Items[1].Optional, unfrozen.Request.Items[2].Optional = true, true
	for j, o := range []doc.Offer{
		buytest.Offer("i0000", "100", 24), buytest.Offer("i0001", "10", 24), buytest.Offer("i0001", "11", 24), buytest.Offer("i0002", "3", 24),
	} {
		unfrozen.Source.Suppliers[j].Offers, unfrozen.Source.Suppliers[j].Terms.Shipping = []doc.Offer{o}, 100
	}
	_, proposal := propose(t, unfrozen)
	p, seen := named(proposal, "cheapest"), map[string]bool{}
	for _, f := range p.Fallbacks {
		seen[fmt.Sprint(f)] = true
	}
	if len(seen) < 2 || len(seen) < len(p.Fallbacks) {
		t.Errorf("a fallback is missing or repeated:\n%s", describe(p))
	}
}

func TestAChoiceThatWasCutShortIsFilledUp(t *testing.T) {
	unfrozen := wishing("chair", "mug", "rope")
	unfrozen.Source.Suppliers[0].Offer("chair").Prices[0].Each = "45"
	s, _ := buytest.Freeze(t, unfrozen)
	m := newMarket(t.Context(), s)
	bare := m.solve(m.requiredOnly(nil).basket(s.Source.Suppliers, waiver{}), m.affordable(leastWork))
	if r := m.fillUp(bare, s.Source.Suppliers, leastWork); bare.Total != 14900 || r.Total != 18900 {
		t.Errorf("a purchase for %d became %+v, want the mug and the rope added", bare.Total, r)
	}
}

func TestOptionalItemsAreGivenUpPastTheLimits(t *testing.T) {
	unfrozen := blank(3*mostGroups, 3)
	for i := range unfrozen.Request.Items {
		item := &unfrozen.Request.Items[i]
		supplier := &unfrozen.Source.Suppliers[min(i%8, 2)]
		item.Optional, supplier.Terms.MinimumOrder = i > 2, 1000
		supplier.Offers = append(supplier.Offers, buytest.Offer(item.Name, "1", 24))
	}
	s, _ := buytest.Freeze(t, unfrozen)
	m := newMarket(t.Context(), s)
	g := m.newBuilder(m.orders(m.solve(m.basket(s.Source.Suppliers, waiver{}), solve.Limits{Most: money.Beyond, Work: leastWork}), 0), 0)
	g.ordersLeft = 0
	g.addFallbacks()
	p, _, err := stored(s, assemble(s, "spent", doc.Rationale{}, g.start), m.threatsOf)
	if err != nil {
		t.Fatal(err)
	}
	st := newStage(t, s)
	for i, item := range s.Request.Items[3:] {
		gone := doc.Disruption{Kind: doc.StockOut, Item: item.Name}
		if cell := st.rehearse(p, gone); cell.Outcome != doc.Met || cell.LostCount > 3 {
			t.Errorf("without %s, %d items are lost: %s", item.Name, cell.LostCount, cell.Why)
		}
		also := doc.Disruption{Kind: doc.StockOut, Item: s.Request.Items[3+(i+40)%(len(s.Request.Items)-3)].Name}
		if cell := st.rehearse(p, gone, also); cell.Outcome != doc.Met {
			t.Errorf("without %s and %s: %s", item.Name, also.Item, cell.Why)
		}
	}
}
