package seal

import (
	"slices"
	"sort"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// probes returns a pair of conditions around each expected breaking point of each plan that should work as quoted. They
// are only predictions: a report gives a breaking point only when both cells confirm it.
func probes(s *doc.Snapshot, plans []*doc.Plan) []doc.Condition {
	var all []doc.Condition
	for _, p := range plans {
		quoted := p.Quoted()
		if quoted > p.Cap || lateOrders(p) > 0 {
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
		slacks := slacks(s, p)
		for _, id := range p.Start {
			o := p.Order(id)
			if slack, matters := slacks[o.Supplier]; matters && slack >= 0 && slack < doc.MaxDelay {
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

// slacks returns the seconds by which each supplier may be late before a plan misses its goal.
// It leaves out a supplier whose lateness costs only optional items that the goal can spare.
func slacks(s *doc.Snapshot, p *doc.Plan) map[string]int64 {
	required := func(line doc.Line) bool { return !s.Need(line.Item).Optional }
	tightest, loosest := map[string]int64{}, map[string]int64{}
	for _, id := range p.Start {
		o := p.Order(id)
		_, arrives := pricing.Order(s, s.Source.Supplier(o.Supplier), o.Choice, o.Lines, s.PaidAt(0))
		slack := int64(s.Request.Deadline - arrives)
		loosest[o.Supplier] = max(slack, loosest[o.Supplier])
		if least, seen := tightest[o.Supplier]; (!seen || slack < least) && slices.ContainsFunc(o.Lines, required) {
			tightest[o.Supplier] = slack
		}
	}
	if len(tightest) == 0 && len(loosest) == 1 {
		return loosest // Nothing is required, so one parcel in time is enough, and they all come from this supplier.
	}
	return tightest
}

// highestPrice returns the price up to which an item can rise with its order
// still within limit, and the next price above that. Prices step by a minor
// unit, or by the last digit of a price that is finer.
func highestPrice(s *doc.Snapshot, o *doc.Order, item string, limit money.Amount) (most, next money.Decimal, ok bool) {
	supplier, paid := s.Source.Supplier(o.Supplier), s.PaidAt(0)
	rest := pricing.Bill{Way: pricing.WayOf(&supplier.Terms, o.Choice), Adjustment: pricing.Adjustment(s, supplier, o.Choice, o.Lines)}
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
	edge, found := firstAbove(limit, &supplier.Terms, bill)
	if !found || edge == 0 {
		return "", "", false
	}
	return price(edge - 1), price(edge), true
}

// firstAbove returns the fewest steps at which a bill's total is above limit, given goods that grow with the steps.
func firstAbove(limit money.Amount, t *doc.Terms, bill func(steps int) *pricing.Bill) (edge int, found bool) {
	end := 1
	for b := bill(end); b.Goods-b.Discount()+min(0, b.Adjustment) <= limit; b = bill(end) {
		if end *= 2; end > int(money.Max) {
			return 0, false
		}
	}
	first := func(from, to int, holds func(*pricing.Bill) bool) int {
		return from + sort.Search(to-from, func(n int) bool { return holds(bill(from + n)) })
	}
	// The total falls where the code starts to count, and on either side of that where shipping turns free.
	// Between those points it only rises.
	coded := first(0, end, func(b *pricing.Bill) bool { return b.Code == nil || b.Goods >= b.Code.Over })
	free := func(b *pricing.Bill) bool { return b.Shipping(t) == 0 }
	for _, to := range [...]int{first(0, coded, free), coded, first(coded, end, free), end} {
		if edge = first(edge, to, func(b *pricing.Bill) bool { return b.Total(t) > limit }); edge < to {
			break
		}
	}
	// With a code for 100% off, no price that can be counted is above the limit.
	return edge, bill(edge).Goods <= money.Max
}
