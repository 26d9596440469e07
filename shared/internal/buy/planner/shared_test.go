package planner

import (
	"fmt"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Each shop seems to have every item, and has stock for only a few of them.
func TestItemsThatShareScarceStockGetAPlanAtOnce(t *testing.T) {
	unfrozen := blank(200, 60)
	var names []string
	for _, item := range unfrozen.Request.Items {
		names = append(names, item.Name)
	}
	for j := range unfrozen.Source.Suppliers {
		o := buytest.Offer(fmt.Sprint("bolt", j), cents(100+10*j), 24)
		o.Items, o.Stock = names, new(int64(5))
		unfrozen.Source.Suppliers[j].Terms.Shipping, unfrozen.Source.Suppliers[j].Offers = 700, []doc.Offer{o}
	}
	s, _ := buytest.Freeze(t, unfrozen)
	m := newMarket(t.Context(), s)
	r := m.solve(m.basket(s.Source.Suppliers, waiver{}), solve.Limits{Most: money.Beyond, Work: 1})
	if len(r.Orders) != 40 {
		t.Errorf("the first guess has %d orders, want the 40 that it takes", len(r.Orders))
	}
}
