package verify

import (
	"slices"
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// extrasPay reports whether an order may hold the units that a goal gives no reason to buy for their own
// sake. It may if, at the prices when it was placed, it would cost no less with as few of them as its
// minimum order allows.
func (v *Verifier) extrasPay(o *order, g *Goal) bool {
	if v.snapshot.Rules == doc.FirstRules || v.snapshot.Request.NoExtraUnits {
		return false
	}
	m := &v.market
	t, _ := newTally(&o.supplier.Terms, o.choice)
	if m.refusesCodes(o.supplier, o.placed) {
		t.discount = nil
	}
	cost := func(line int, quantity int64) money.Amount {
		amount, _ := m.cost(o.supplier, o.offers[line], quantity, o.placed)
		return amount
	}
	held := map[*doc.Offer]int64{}
	for i, l := range o.lines {
		_, fee, _ := t.carriage(o.offers[i])
		t.add(cost(i, l.Quantity), fee)
		held[o.offers[i]] += l.Quantity
	}
	withExtras := m.charges(&t).Total
	for i, l := range slices.Backward(o.lines) {
		offer := o.offers[i]
		spare := min(l.Quantity, held[offer]-offer.Most(g.Units)) / offer.Multiple
		if spare <= 0 {
			continue
		}
		others := t.goods - cost(i, l.Quantity)
		fewer := int64(sort.Search(int(spare), func(n int) bool {
			return others+cost(i, l.Quantity-int64(n+1)*offer.Multiple) < t.terms.MinimumOrder
		})) * offer.Multiple
		t.goods, held[offer] = others+cost(i, l.Quantity-fewer), held[offer]-fewer
	}
	return withExtras <= m.charges(&t).Total
}
