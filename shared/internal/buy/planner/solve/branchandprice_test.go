package solve

import (
	"fmt"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// seeded returns a problem of a few optional items, with thresholds, minimums, codes, tax and packs.
func seeded(t *testing.T, seed uint64) *Problem {
	r := buytest.Seeded(seed)
	needs, shops := make([]Need, 3+r.IntN(3)), make([]Shop, 1+r.IntN(4))
	for i := range needs {
		needs[i] = Need{Item: fmt.Sprint("i", i), Units: 1 + r.Int64N(4), Optional: true}
	}
	for j := range shops {
		supplier := &doc.Supplier{Terms: doc.Terms{
			Shipping: money.Amount(r.IntN(900)), FreeShippingOver: new(money.Amount(r.IntN(6000))),
			MinimumOrder: money.Amount(r.IntN(2) * r.IntN(3000)), Tax: []money.Decimal{"", "8.25"}[r.IntN(2)],
			Discounts: []doc.Discount{{Code: "A", Percent: "10", Over: money.Amount(r.IntN(6000))}, {Code: "B", Amount: 500, Over: money.Amount(r.IntN(6000))}}[:r.IntN(3)],
		}}
		shops[j] = Shop{Supplier: supplier, Terms: &supplier.Terms}
		for _, need := range needs {
			o := buytest.Offer(need.Item, money.Decimal(fmt.Sprint(301+2*r.IntN(150))).Shift(-2), 24)
			if o.Pack = 1 + r.Int64N(3)/2; r.IntN(4) > 0 {
				shops[j].Offers = append(shops[j].Offers, Offer{&o, []int64{Plenty, 1 + r.Int64N(4)}[r.IntN(2)]})
			}
		}
	}
	s, _ := buytest.Freeze(t, buytest.Camping())
	return New(s, s.Request.OrderAt, needs, shops)
}

// Small problems are mostly settled before patterns get their turn, so this gives them the whole search.
func TestPatternsAloneAgreeWithTheFirstMethod(t *testing.T) {
	found := 0
	for seed := range uint64(400) {
		p, limits, leave := seeded(t, seed), Limits{Most: money.Beyond, NoExtras: seed%4 == 0, Work: 100_000_000}, omittable{}
		switch seed % 3 {
		case 0:
			limits.Parcels = 2
		case 1:
			leave.may, _ = (&fitter{Problem: p}).optional()
			leave.most = 2
		}
		first, patterns := newSearch(t.Context(), p, limits, leave), newSearch(t.Context(), p, limits, leave)
		first.patternsFirst = false
		first.explore(0, 0)
		patterns.branchAndPrice(0)
		if patterns.cutoff != first.cutoff || patterns.unexplored < patterns.cutoff {
			t.Errorf("seed %d: patterns put the optimum from %d to %d, want %d", seed, patterns.unexplored, patterns.cutoff, first.cutoff)
		}
		if patterns.best != nil {
			found++
		}
	}
	if found < 200 {
		t.Errorf("only %d problems have a purchase", found)
	}
}

func TestASpanCountsGoodsExactly(t *testing.T) {
	const price, most = 4_999, doc.MaxQuantity - 1
	sp := span{lo: end{steps: 1, goods: price}, hi: end{steps: most, goods: price * most}}
	for steps := int64(most - 100); steps < most; steps++ {
		if got := sp.at(steps).goods; got != float64(price*steps) {
			t.Fatalf("%d steps cost %f, want %d", steps, got, price*steps)
		}
	}
}
