package planner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A stage executes the plans of one snapshot and has their journals verified.
type stage struct {
	*testing.T
	snapshot *doc.Snapshot
	world    world.World
	verifier *verify.Verifier
}

func newStage(t *testing.T, s *doc.Snapshot) *stage {
	return &stage{T: t, snapshot: s, verifier: verify.New(s)}
}

func (st *stage) rehearse(p *doc.Plan, disruptions ...doc.Disruption) doc.Cell {
	st.Helper()
	c := buytest.Condition(disruptions...)
	cell, fault := st.verifier.Cell(p, c, buytest.Must(st.world.Rehearse(st.Context(), st.snapshot, p, c)))
	if fault != nil || cell.Strayed != "" || cell.Spend > p.Cap {
		st.Fatalf("plan %s under %v: fault %v, cell %+v", p.ID, disruptions, fault, cell)
	}
	return cell
}

// blows returns each disruption that could make an order fail.
func blows(o *doc.Order) []doc.Disruption {
	list := []doc.Disruption{{Kind: doc.PaymentDeclined, Supplier: o.Supplier}}
	for _, line := range append([]doc.Line{{}}, o.Lines...) {
		list = append(list,
			doc.Disruption{Kind: doc.StockOut, Supplier: o.Supplier, Item: line.Item},
			doc.Disruption{Kind: doc.PriceRise, Supplier: o.Supplier, Item: line.Item, Percent: "200"})
	}
	return list
}

// survivesSingles strikes each of a plan's first orders in every way. Wherever
// there is a fallback for the blow, the plan must still meet the goal.
func (st *stage) survivesSingles(p *doc.Plan) (rescued int) {
	st.Helper()
	if st.rehearse(p).Outcome != doc.Met || st.rehearse(p).Fallbacks > 0 {
		return 0
	}
	for _, id := range p.Start {
		o := p.Order(id)
		for _, d := range blows(o) {
			covered := slices.ContainsFunc(p.Fallbacks, func(f doc.Fallback) bool {
				return f.Order == id && f.Reason == "" && f.Items == nil && (f.Item == "" || f.Item == d.Item && d.Kind == doc.StockOut && !sharesOffers(st.snapshot, o))
			})
			cell := st.rehearse(p, d)
			if !covered || cell.Outcome == doc.Met {
				rescued += min(cell.Fallbacks, 1)
				continue
			}
			// A rise within the order's cap is paid, and may leave too little of the budget for a later order.
			if d.Kind != doc.PriceRise || p.Cap < st.snapshot.Request.Budget {
				st.Fatalf("plan %s has a fallback for when %s, yet: %s\n%s", p.ID, d.Say(st.snapshot.Currency), cell.Why, describe(p))
			}
		}
	}
	return rescued
}

func sharesOffers(s *doc.Snapshot, o *doc.Order) bool {
	return slices.ContainsFunc(o.Lines, func(line doc.Line) bool { return len(s.Source.Supplier(o.Supplier).Offer(line.Offer).Items) > 1 })
}

// describe returns a plan's orders and fallbacks in short.
func describe(p *doc.Plan) string {
	say := func(ids []doc.OrderID) string {
		var orders []string
		for _, id := range ids {
			o := p.Order(id)
			var items []string
			for _, line := range o.Lines {
				items = append(items, fmt.Sprint(line.Quantity, " ", line.Item))
			}
			orders = append(orders, o.Supplier+"("+strings.Join(items, ", ")+")")
		}
		return strings.Join(orders, " + ")
	}
	lines := []string{say(p.Start)}
	for _, f := range p.Fallbacks {
		lines = append(lines, strings.TrimSpace(f.Item+strings.Join(f.Items, "|")+string(f.Reason)+" "+say(f.Drop))+" -> "+say(f.Add))
	}
	return strings.Join(lines, "\n")
}

func TestFallbacksMeetTheGoal(t *testing.T) {
	rescued := 0
	for seed := range *cases / 5 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, proposal := propose(t, small(seed))
			for _, p := range proposal.Plans {
				if len(p.Fallbacks) > 0 {
					rescued += newStage(t, s).survivesSingles(p)
				}
			}
		})
	}
	if t.Logf("%d cells fell back", rescued); rescued < int(*cases/5) {
		t.Errorf("only %d cells fell back", rescued)
	}
}

func TestLargeBasketSurvivesEverySingleFailure(t *testing.T) {
	for _, sh := range []shape{{items: 20, suppliers: 30, stock: true}, {items: 12, suppliers: 12, stock: true, terms: true}} {
		s, proposal := propose(t, sh.generate(1))
		st, p := newStage(t, s), titled(proposal, "Cheapest in time")
		if st.survivesSingles(p) == 0 {
			t.Errorf("%+v: no fallback was taken", sh)
		}
		if most := len(p.Start) + spareOrders + (ordersPerItem+1)*sh.items; len(p.Orders) > most {
			t.Errorf("%+v: %d orders, want at most %d", sh, len(p.Orders), most)
		}
	}
}

func TestCampingFallsBack(t *testing.T) {
	s, proposal := propose(t, openCamping())
	p := titled(proposal, "Cheapest in time")
	want := `A(1 tent, 2 lantern)
lantern A(1 tent, 2 lantern) -> A(1 tent) + B(2 lantern)
A(1 tent, 2 lantern) -> B(1 tent, 2 lantern)
A(1 tent) + B(2 lantern) -> B(1 tent, 2 lantern)`
	if got := describe(p); got != want || p.Cap != 19690 || p.Quoted() != 14900 {
		t.Errorf("quoted %d, cap %d:\n%s\nwant 14900, 19690:\n%s", p.Quoted(), p.Cap, got, want)
	}
	for d, spend := range map[doc.Disruption]money.Amount{
		{Kind: doc.LostReply}:                                         14900,
		{Kind: doc.StockOut, Supplier: "A", Item: "tent"}:             17900,
		{Kind: doc.StockOut, Supplier: "A", Item: "lantern"}:          16900,
		{Kind: doc.StockOut, Supplier: "A"}:                           17900,
		{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "209"}: 17900,
		{Kind: doc.PaymentDeclined, Supplier: "A"}:                    17900,
	} {
		if cell := newStage(t, s).rehearse(p, d); cell.Outcome != doc.Met || cell.Spend != spend {
			t.Errorf("%s: %s, spending %d; want met, spending %d", d.Say(s.Currency), cell.Outcome, cell.Spend, spend)
		}
	}
}

func TestFallbackHasItsOwn(t *testing.T) {
	unfrozen := openCamping()
	unfrozen.Source.Suppliers[2].Offers = []doc.Offer{buytest.Offer("lantern", "21", 24), buytest.Offer("tent", "140", 24)}
	s, proposal := propose(t, unfrozen)
	p := titled(proposal, "Cheapest in time")
	for _, first := range blows(p.Order(p.Start[0])) {
		for _, second := range blows(&doc.Order{Supplier: "B", Lines: p.Order(p.Start[0]).Lines}) {
			if cell := newStage(t, s).rehearse(p, first, second); cell.Outcome != doc.Met {
				t.Errorf("%s, and %s: %s", first.Say(s.Currency), second.Say(s.Currency), cell.Why)
			}
		}
	}
}

// split returns a request that is cheapest with its tent from A and its lanterns from B.
func split() doc.Snapshot {
	s := openCamping()
	s.Source.Suppliers = s.Source.Suppliers[:2]
	s.Source.Suppliers[0].Offers = []doc.Offer{buytest.Offer("lantern", "40", 24), buytest.Offer("tent", "100", 24)}
	s.Source.Suppliers[1].Offers = []doc.Offer{buytest.Offer("lantern", "10", 24), buytest.Offer("tent", "170", 24)}
	return s
}

func TestFallbackJoinsAnUnpaidOrder(t *testing.T) {
	s, proposal := propose(t, split()) // A second parcel from B would pass the budget.
	p := titled(proposal, "Cheapest in time")
	if cell := newStage(t, s).rehearse(p, doc.Disruption{Kind: doc.PaymentDeclined, Supplier: "A"}); cell.Outcome != doc.Met || cell.Spend != 20000 {
		t.Errorf("%s\n%s", cell.Why, describe(p))
	}
	if !slices.ContainsFunc(p.Orders, func(o doc.Order) bool { return o.Base != "" }) {
		t.Error("the joined order is not stored as a difference")
	}
}

func TestHardestOrderIsPaidFirst(t *testing.T) {
	unfrozen := split()
	unfrozen.Request.Budget = 50000
	unfrozen.Source.Suppliers[0].Offers = unfrozen.Source.Suppliers[0].Offers[1:] // Only B has lanterns.
	s, proposal := propose(t, unfrozen)
	p := titled(proposal, "Cheapest in time")
	if cell := newStage(t, s).rehearse(p, doc.Disruption{Kind: doc.StockOut, Supplier: "B"}); cell.Outcome != doc.Stopped {
		t.Errorf("%s\n%s", cell.Why, describe(p))
	}
}

func TestNoFallbackPastACutoff(t *testing.T) {
	unfrozen := openCamping()
	unfrozen.Source.Suppliers[1].Terms.Cutoff = new(calendar.Clock(18*calendar.Hour + 3*calendar.Minute))
	_, proposal := propose(t, unfrozen)
	if p := titled(proposal, "Cheapest in time"); p.ID != "A" || len(p.Fallbacks) > 0 {
		t.Errorf("plan %s falls back to a payment after B's cut-off:\n%s", p.ID, describe(p))
	}
}
