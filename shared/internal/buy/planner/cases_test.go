package planner

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// propose freezes a snapshot, and returns it with its proposal as that would be read from storage.
func propose(t testing.TB, unfrozen doc.Snapshot) (*doc.Snapshot, doc.Proposal) {
	t.Helper()
	s, _ := buytest.Freeze(t, unfrozen)
	proposal, err := Propose(t.Context(), s)
	if err == nil {
		proposal, err = doc.ReadPlans(buytest.Must(doc.WritePlans(proposal)), s)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s, proposal
}

// titled returns the plan that has a title, with or without a word on the budget, or nil.
func titled(proposal doc.Proposal, title string) *doc.Plan {
	for _, p := range proposal.Plans {
		if slices.Contains(p.Rationale.Titles, title) || slices.Contains(p.Rationale.Titles, title+" within budget") {
			return p
		}
	}
	return nil
}

// openCamping returns the camping example with no plans named.
func openCamping() doc.Snapshot {
	s := buytest.Camping()
	s.Request.Plans = nil
	return s
}

func cents(n int) money.Decimal { return money.Decimal(fmt.Sprint(n)).Shift(-2) }

// blank returns a snapshot with numbered items and suppliers, no offers and no limit to speak of on the budget.
func blank(items, suppliers int) doc.Snapshot {
	s := openCamping()
	s.Request.Items, s.Request.Conditions, s.Request.Budget = make([]doc.Item, items), nil, money.Max
	for i := range items {
		s.Request.Items[i] = doc.Item{Name: fmt.Sprintf("i%04d", i), Quantity: 1}
	}
	s.Source.Suppliers = make([]doc.Supplier, suppliers)
	for j := range suppliers {
		s.Source.Suppliers[j].Name = fmt.Sprintf("s%04d", j)
	}
	return s
}

// A shape is a kind of generated basket.
type shape struct {
	items, suppliers int
	// stock makes quantities run to 20, and half the offers hold fewer than that.
	stock bool
	// terms adds packs, breaks, tax, thresholds, minimums and late offers.
	terms bool
	// cheap makes shipping a tenth of what it would be.
	cheap bool
	// thresholds gives every supplier free shipping from $50, $100, $150 or $200.
	thresholds bool
	// retail makes quantities run to 3, shipping cost $4 to $10, and the thresholds $25 to $100.
	retail bool
}

// generate returns a basket in which each supplier lists each item with a
// chance of 0.6, at 0.8 to 1.3 times the item's usual price, and ships for $5 to $25.
func (sh shape) generate(seed uint64) doc.Snapshot {
	r := buytest.Seeded(seed)
	s := blank(sh.items, sh.suppliers)
	usual := make([]int, sh.items)
	for i := range usual {
		if usual[i] = 200 + r.IntN(3000); sh.stock {
			usual[i], s.Request.Items[i].Quantity = 50+r.IntN(750), 1+r.Int64N(20)
		} else if sh.retail {
			s.Request.Items[i].Quantity = 1 + r.Int64N(3)
		}
	}
	for j := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[j]
		supplier.Terms.Shipping = money.Amount(500 + r.IntN(2001))
		if sh.cheap {
			supplier.Terms.Shipping /= 10
		}
		if sh.terms {
			supplier.Terms.Tax = []money.Decimal{"", "8.25"}[r.IntN(2)]
			supplier.Terms.FreeShippingOver = []*money.Amount{nil, new(money.Amount(5000 * (1 + r.IntN(4))))}[r.IntN(2)]
			supplier.Terms.MinimumOrder = []money.Amount{0, 0, 2500, 5000}[r.IntN(4)]
		}
		if sh.thresholds {
			supplier.Terms.FreeShippingOver = new(money.Amount(5000 * (1 + r.IntN(4))))
		}
		if sh.retail {
			supplier.Terms.Shipping = money.Amount(399 + 100*r.IntN(7))
			supplier.Terms.FreeShippingOver = new([]money.Amount{2500, 3500, 5000, 7500, 10000}[r.IntN(5)])
		}
		for i, item := range s.Request.Items {
			if r.IntN(10) >= 6 && j != i%sh.suppliers {
				continue
			}
			o := buytest.Offer(item.Name, cents(usual[i]*(800+r.IntN(501))/1000), 24)
			if sh.stock && r.IntN(2) == 0 && j != i%sh.suppliers {
				o.Stock = new(1 + r.Int64N(item.Quantity))
			}
			if sh.terms {
				o.Multiple, o.Delivery.Count = []int64{1, 1, 1, 5}[r.IntN(4)], 60*int64(12*(1+(j+r.IntN(2))%4))
				o.Prices = append(o.Prices, doc.Price{From: 10, Each: o.Prices[0].Each.Times("0.85")})
			}
			supplier.Offers = append(supplier.Offers, o)
		}
	}
	return s
}

// tangled returns a small case that uses every term at once, with prices close
// enough for the terms to decide. Some offers serve two items from one stock.
func tangled(seed uint64) doc.Snapshot {
	r := buytest.Seeded(seed)
	oneOf := func(from ...int64) int64 { return from[r.IntN(len(from))] }
	s := blank(1+r.IntN(3), 2+r.IntN(3))
	s.Request.Budget = money.Amount(oneOf(2500, 6000, math.MaxInt32))
	for i := range s.Request.Items {
		s.Request.Items[i].Quantity = 1 + r.Int64N(4)
	}
	for j := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[j]
		supplier.Terms = doc.Terms{
			Shipping: money.Amount(oneOf(0, 300, r.Int64N(900))), MinimumOrder: money.Amount(oneOf(0, 0, r.Int64N(2500))),
			Tax: []money.Decimal{"", "8.875", "50"}[r.IntN(3)], Cancellable: r.IntN(4) == 0,
		}
		if r.IntN(2) == 0 {
			supplier.Terms.FreeShippingOver = new(money.Amount(r.IntN(3500)))
		}
		for n := range len(s.Request.Items) + r.IntN(2) {
			o := buytest.Offer(s.Request.Items[n%len(s.Request.Items)].Name, cents(3000+r.IntN(3000)).Shift(-1), oneOf(12, 24, 24, 40, 90))
			o.ID, o.Pack, o.Multiple, o.Prices[0].From = fmt.Sprint("x", n), oneOf(1, 1, 1, 2, 3), oneOf(1, 1, 1, 2), oneOf(1, 1, 1, 2)
			o.Shipping = money.Amount(oneOf(0, 0, 0, r.Int64N(1200)))
			if r.IntN(3) == 0 {
				o.Prices = append(o.Prices, doc.Price{From: 3 + r.Int64N(3), Each: o.Prices[0].Each.Times([]money.Decimal{"0.6", "0.9", "1.1"}[r.IntN(3)])})
			}
			if r.IntN(2) == 0 {
				o.Stock = new(r.Int64N(5))
			}
			if other := s.Request.Items[r.IntN(len(s.Request.Items))].Name; r.IntN(4) == 0 && other > o.Items[0] {
				o.Items = append(o.Items, other)
			}
			if r.IntN(8) > 0 {
				supplier.Offers = append(supplier.Offers, o)
			}
		}
	}
	return s
}

// bulk returns a tangled case with one item needed by the dozen, at prices so
// low that the rounding of each line matters.
func bulk(seed uint64) doc.Snapshot {
	s := tangled(seed)
	item := doc.Item{Name: s.Request.Items[0].Name, Quantity: 12 + int64(seed%37)}
	s.Request.Items = []doc.Item{item}
	for j := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[j]
		supplier.Offers = supplier.Offers[:min(2, len(supplier.Offers))]
		for n := range supplier.Offers {
			o := &supplier.Offers[n]
			if o.Items = []string{item.Name}; o.Stock != nil {
				*o.Stock *= 9
			}
			for k := range o.Prices {
				o.Prices[k].From, o.Prices[k].Each = o.Prices[k].From*int64(1+7*k), o.Prices[k].Each.Shift(-1)
			}
		}
	}
	return s
}

// sharp returns a tangled case with discount codes, shipping options and optional items as well.
func sharp(seed uint64) doc.Snapshot {
	s, r := tangled(seed), buytest.Seeded(^seed)
	oneOf := func(from ...int64) int64 { return from[r.IntN(len(from))] }
	hours := func(n int64) doc.Delivery { return doc.Delivery{Unit: doc.Minutes, Count: 60 * n} }
	s.Request.NoExtraUnits = r.IntN(4) == 0
	s.Request.Budget = money.Amount(oneOf(1000+r.Int64N(5000), 1000+r.Int64N(5000), math.MaxInt32))
	for i := range s.Request.Items {
		s.Request.Items[i].Optional = r.IntN(3) == 0
	}
	for j := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[j]
		t := &supplier.Terms
		for n := range r.IntN(3) {
			d := doc.Discount{Code: fmt.Sprint("SAVE", n), Over: money.Amount(oneOf(0, r.Int64N(3500)))}
			if r.IntN(2) == 0 {
				d.Percent = []money.Decimal{"5", "12.5", "30"}[r.IntN(3)]
			} else {
				d.Amount = money.Amount(1 + r.IntN(900))
			}
			t.Discounts = append(t.Discounts, d)
		}
		for n := range r.IntN(3) {
			option := doc.ShippingOption{Name: fmt.Sprint("way", n), Shipping: money.Amount(r.IntN(1500)), Delivery: hours(oneOf(6, 24, 90))}
			if r.IntN(4) == 0 {
				option.FreeShippingOver = new(money.Amount(r.IntN(3500)))
			}
			t.ShippingOptions = append(t.ShippingOptions, option)
			for k := range supplier.Offers {
				exceptions := []doc.OptionException{{Unavailable: true}, {Shipping: money.Amount(r.IntN(2000))}, {Delivery: new(hours(oneOf(12, 90)))}}
				if pick := r.IntN(15); pick < len(exceptions) {
					exceptions[pick].Name = option.Name
					supplier.Offers[k].Exceptions = append(supplier.Offers[k].Exceptions, exceptions[pick])
				}
			}
		}
	}
	return s
}

// small returns the small case of a seed, from each family in turn.
func small(seed uint64) doc.Snapshot {
	switch seed % 5 {
	case 0:
		return bulk(seed)
	case 1, 2:
		return tangled(seed)
	}
	return buytest.Seeded(seed).Snapshot()
}
