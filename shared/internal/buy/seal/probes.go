package seal

import (
	"slices"
	"sort"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// probes returns a pair of conditions for each edge of each plan that should
// work as quoted. These are only guesses at where the edges lie: a report
// gives one only when both of its cells bear it out.
func probes(s *doc.Snapshot, plans []*doc.Plan) []doc.Condition {
	var all []doc.Condition
	paid := s.Request.OrderAt.Add(2 * doc.Pace)
	for _, p := range plans {
		quoted := p.Quoted()
		if quoted > p.Cap || slices.ContainsFunc(p.Start, func(id doc.OrderID) bool { return p.Order(id).ArriveBy == 0 }) {
			continue
		}
		seen := map[string]bool{}
		add := func(holds, breaks doc.Disruption) {
			if id := "probe:" + name(holds); !seen[id] {
				seen[id] = true
				all = append(all,
					doc.Condition{ID: id + ":holds", Role: doc.Probe, Plan: p.ID, Disruptions: []doc.Disruption{holds}},
					doc.Condition{ID: id + ":breaks", Role: doc.Probe, Plan: p.ID, Disruptions: []doc.Disruption{breaks}})
			}
		}
		for _, id := range p.Start {
			o := p.Order(id)
			_, arrives := pricing.Order(s, s.Source.Supplier(o.Supplier), o.Choice, o.Lines, paid)
			if slack := int64(s.Request.Deadline - arrives); slack >= 0 && slack < doc.MaxDelay {
				late := doc.Disruption{Kind: doc.LateDelivery, Supplier: o.Supplier, Delay: slack}
				later := late
				later.Delay++
				add(late, later)
			}
			for _, line := range o.Lines {
				if most, next, ok := highestPrice(s, o, line.Item, min(o.Cap, p.Cap-quoted+o.Quoted)); ok {
					add(doc.Disruption{Kind: doc.PriceRise, Supplier: o.Supplier, Item: line.Item, To: most},
						doc.Disruption{Kind: doc.PriceRise, Supplier: o.Supplier, Item: line.Item, To: next})
				}
			}
		}
	}
	return all
}

// highestPrice returns the price up to which an item can rise with its order
// still within limit, and the next price above that. Prices step by a minor
// unit, or by the last digit of a price that is finer.
func highestPrice(s *doc.Snapshot, o *doc.Order, item string, limit money.Amount) (most, next money.Decimal, ok bool) {
	supplier, paid := s.Source.Supplier(o.Supplier), s.Request.OrderAt.Add(2*doc.Pace)
	var rest pricing.Bill
	var rising []doc.Line
	var lowest money.Decimal
	for _, line := range o.Lines {
		offer := supplier.Offer(line.Offer)
		each := pricing.Each(offer, line.Quantity, paid)
		if !offer.Serves(item) {
			rest.Add(offer, s.Currency.Line(each, line.Quantity))
			continue
		}
		if rising = append(rising, line); lowest == "" || each.Compare(lowest) < 0 {
			lowest = each
		}
	}
	_, fraction, _ := strings.Cut(string(lowest), ".")
	unit := money.Currency{Digits: max(s.Currency.Digits, min(len(fraction), 6))}
	price := func(steps int) money.Decimal { return lowest.Plus(unit.Decimal(money.Amount(steps))) }
	bill := func(steps int) *pricing.Bill {
		b, to := rest, price(steps)
		for _, line := range rising {
			offer := supplier.Offer(line.Offer)
			each := pricing.Each(offer, line.Quantity, paid)
			if to.Compare(each) > 0 {
				each = to
			}
			b.Add(offer, s.Currency.Line(each, line.Quantity))
		}
		return &b
	}
	over := func(steps int) bool { return bill(steps).Total(&supplier.Terms) > limit }
	end := 1
	for ; bill(end).Goods <= limit; end *= 2 {
		if end > int(money.Max) {
			return "", "", false
		}
	}
	// The total falls once, where shipping turns free. An edge before that is the first.
	free := sort.Search(end, func(steps int) bool { return bill(steps).Shipping(&supplier.Terms) == 0 })
	edge := sort.Search(free, over)
	if edge == free {
		edge += sort.Search(end-free, func(steps int) bool { return over(free + steps) })
	}
	if edge == 0 {
		return "", "", false
	}
	return price(edge - 1), price(edge), true
}
