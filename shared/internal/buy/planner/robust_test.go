package planner

import (
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// qualifier returns the cheapest plan that meets the goal under some disruptions, each of
// which strikes every supplier in turn unless it names one.
func (st *stage) qualifier(plans []*doc.Plan, required []doc.Asked) (best *doc.Plan) {
	for _, p := range plans {
		ok := st.rehearse(p).Outcome == doc.Met
		for _, asked := range required {
			for _, supplier := range st.snapshot.Source.Suppliers {
				if d := asked.Disruption; d.Supplier == "" || d.Supplier == supplier.Name {
					d.Supplier = supplier.Name
					ok = ok && st.rehearse(p, d).Outcome == doc.Met
				}
			}
		}
		if ok && (best == nil || p.Quoted() < best.Quoted()) {
			best = p
		}
	}
	return best
}

func TestRequiredConditionsShapeThePlans(t *testing.T) {
	offer := buytest.Offer
	few := func(o doc.Offer, stock int64) doc.Offer {
		o.Stock = &stock
		return o
	}
	for name, c := range map[string]struct {
		required doc.Disruption
		budget   money.Amount
		offers   [][]doc.Offer // of A, B and so on, who ship for $10
		id       string
		quoted   money.Amount
	}{
		"what is left in stock is still bought": {
			doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "lantern", Left: 1}, 20000,
			[][]doc.Offer{{offer("lantern", "10", 24), offer("tent", "100", 24)}, {few(offer("lantern", "20", 24), 1)}},
			"cheapest", 13000,
		},
		"the threatened order is paid first": { // Only all from C fits the budget.
			doc.Disruption{Kind: doc.PriceRise, Supplier: "A", Percent: "50"}, 15500,
			[][]doc.Offer{{offer("lantern", "5", 24)}, {offer("tent", "100", 24)}, {offer("lantern", "15", 24), offer("tent", "115", 24)}},
			"cheapest", 13000,
		},
		"a dearer split has time for a delay": {
			doc.Disruption{Kind: doc.LateDelivery, Delay: 12 * calendar.Hour}, 50000,
			[][]doc.Offer{{offer("lantern", "10", 44), offer("tent", "100", 44)}, {offer("lantern", "12", 30)}, {offer("tent", "110", 30)}, {offer("lantern", "90", 1), offer("tent", "200", 1)}},
			"cheapest-qualifying", 15400,
		},
	} {
		t.Run(name, func(t *testing.T) {
			unfrozen := openCamping()
			unfrozen.Request.Budget, unfrozen.Request.Conditions, unfrozen.Source.Suppliers = c.budget, []doc.Asked{{Disruption: c.required}}, nil
			for j, offers := range c.offers {
				unfrozen.Source.Suppliers = append(unfrozen.Source.Suppliers, doc.Supplier{Name: string(rune('A' + j)), Terms: doc.Terms{Shipping: 1000}, Offers: offers})
			}
			s, proposal := propose(t, unfrozen)
			if p := newStage(t, s).qualifier(proposal.Plans, s.Request.Conditions); p == nil || p.ID != c.id || p.Quoted() != c.quoted {
				t.Errorf("of %s, want %s at %d to be the cheapest that qualifies", summary(proposal), c.id, c.quoted)
			}
		})
	}
}

// A plan that does without the threatened supplier qualifies, so one as cheap must be proposed.
func TestAvoidingAThreatIsNeverCheaper(t *testing.T) {
	qualified := 0
	for seed := range *cases / 10 {
		unfrozen, r := tangled(seed), buytest.Seeded(seed)
		d := []doc.Disruption{
			{Kind: doc.StockOut, Left: r.Int64N(3)}, {Kind: doc.PriceRise, Percent: "200"}, {Kind: doc.PaymentDeclined}, {Kind: doc.LateDelivery, Delay: 20 * calendar.Hour},
		}[seed%4]
		gone := r.IntN(len(unfrozen.Source.Suppliers))
		d.Supplier = unfrozen.Source.Suppliers[gone].Name
		unfrozen.Request.Conditions = []doc.Asked{{Disruption: d}}
		s, proposal := propose(t, unfrozen)
		m := newMarket(t.Context(), s)
		others := m.basket(slices.DeleteFunc(slices.Clone(s.Source.Suppliers), func(one doc.Supplier) bool { return one.Name == d.Supplier }), waiver{})
		rival := m.solve(others, solve.Limits{Most: s.Request.Budget, By: s.Request.Deadline, Work: leastWork})
		if !rival.Found() {
			continue
		}
		qualified++
		if p := newStage(t, s).qualifier(proposal.Plans, s.Request.Conditions); p == nil || p.Quoted() > rival.Total {
			t.Errorf("seed %d: when %s, a plan for %d qualifies, but none as cheap of %s", seed, d.Say(s.Currency), rival.Total, summary(proposal))
		}
	}
	if qualified == 0 {
		t.Error("no case had a rival")
	}
}

// The verifier must accept whatever is fitted to threats against every supplier.
func TestFittedPlansAreSound(t *testing.T) {
	rescued := 0
	for seed := range min(100, *cases/10) {
		unfrozen := shape{items: 3, suppliers: 6, stock: true, terms: true}.generate(seed)
		unfrozen.Request.Conditions = []doc.Asked{
			{Disruption: doc.Disruption{Kind: doc.StockOut, Item: unfrozen.Request.Items[0].Name, Left: int64(seed % 3)}},
			{Disruption: doc.Disruption{Kind: doc.PriceRise, Percent: "25"}},
			{Disruption: doc.Disruption{Kind: doc.LateDelivery, Item: "i0001", Delay: 20 * calendar.Hour}},
		}
		s, proposal := propose(t, unfrozen)
		if i := slices.IndexFunc(proposal.Plans, func(p *doc.Plan) bool { return slices.Contains(p.Rationale.Titles, robustTitle) }); i >= 0 {
			if rescued++; newStage(t, s).qualifier(proposal.Plans, s.Request.Conditions) != proposal.Plans[i] {
				t.Errorf("seed %d: of %s, %s is not the cheapest that qualifies", seed, summary(proposal), proposal.Plans[i].ID)
			}
		}
	}
	if t.Logf("%d cases needed a plan of their own", rescued); rescued == 0 {
		t.Error("no case needed a plan of its own")
	}
}
