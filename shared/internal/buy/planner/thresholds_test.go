package planner

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The optima are those that HiGHS proves in BenchmarkBesideHiGHS.
func TestBasketsWithThresholdsAreProved(t *testing.T) {
	for _, c := range []struct {
		shape
		seed    uint64
		optimum money.Amount
	}{
		{shape{items: 50, suppliers: 100, thresholds: true}, 0, 69798},
		{shape{items: 50, suppliers: 100, thresholds: true}, 1, 69081},
		{shape{items: 50, suppliers: 100, retail: true}, 0, 130691},
		{shape{items: 50, suppliers: 100, retail: true}, 2, 152427},
		{shape{items: 50, suppliers: 100, thresholds: true, stock: true}, 2, 193182},
	} {
		s, _ := buytest.Freeze(t, c.generate(c.seed))
		m := newMarket(t.Context(), s)
		p := m.basket(s.Source.Suppliers, waiver{})
		if r := m.solve(p, solve.Limits{Most: money.Beyond, Work: workForCheapest(p)}); r.Total != c.optimum || !r.Proved {
			t.Errorf("%+v, seed %d: the optimum is put from %d to %d, want %d", c.shape, c.seed, r.Bound, r.Total, c.optimum)
		}
		// A search that is cut short must still give a true bound.
		if r := m.solve(p, solve.Limits{Most: money.Beyond, Work: 12_000_000}); r.Bound > c.optimum || r.Total < c.optimum || r.Proved && r.Total != c.optimum {
			t.Errorf("%+v, seed %d: a short search puts the optimum of %d from %d to %d", c.shape, c.seed, c.optimum, r.Bound, r.Total)
		}
	}
}

// Parts by the thousand, at prices finer than a cent, can be rounded in too many ways to try them all.
func TestRoundingDoesNotUseUpTheWorkForAProof(t *testing.T) {
	unfrozen := shape{items: 6, suppliers: 3, retail: true}.generate(4)
	for i := range unfrozen.Request.Items {
		unfrozen.Request.Items[i].Quantity *= 1000
	}
	for _, supplier := range unfrozen.Source.Suppliers {
		for _, o := range supplier.Offers {
			o.Prices[0].Each = o.Prices[0].Each.Shift(-3)
		}
	}
	s, _ := buytest.Freeze(t, unfrozen)
	m := newMarket(t.Context(), s)
	p := m.basket(s.Source.Suppliers, waiver{})
	if r := m.solve(p, solve.Limits{Most: money.Beyond, Work: workForCheapest(p)}); r.Work > leastWork || r.Total != 12037 || r.Total-r.Bound > 6 {
		t.Errorf("the optimum is put from %d to %d in %d steps, want 12037 to within a cent a line", r.Bound, r.Total, r.Work)
	}
}
