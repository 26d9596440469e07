package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file finds the units that a purchase has only to reach a threshold, and what they save.

// trim returns some orders with each line, from the last, lowered to the cheapest quantity
// that still covers its item. That may be 0. It reports whether any line was lowered.
func trim(s *doc.Snapshot, orders []solve.Order) (trimmed []solve.Order, lowered bool) {
	surplus := map[string]int64{}
	for _, o := range orders {
		for _, line := range o.Lines {
			if _, seen := surplus[line.Item]; !seen {
				surplus[line.Item] = -s.Request.Items[s.Item(line.Item)].Quantity
			}
			surplus[line.Item] += line.Quantity * o.Supplier.Offer(line.Offer).Pack
		}
	}
	trimmed = slices.Clone(orders)
	for k, o := range slices.Backward(orders) {
		trimmed[k].Lines = slices.Clone(o.Lines)
		for i, line := range slices.Backward(o.Lines) {
			if offer := o.Supplier.Offer(line.Offer); surplus[line.Item] >= offer.Pack {
				least := cheapestQuantity(s, offer, line.Quantity-surplus[line.Item]/offer.Pack, line.Quantity)
				surplus[line.Item] -= (line.Quantity - least) * offer.Pack
				trimmed[k].Lines[i].Quantity, lowered = least, lowered || least < line.Quantity
			}
		}
	}
	return trimmed, lowered
}

// cheapestQuantity returns the quantity of an offer that costs least, from low to high. A tie goes to high.
func cheapestQuantity(s *doc.Snapshot, o *doc.Offer, low, high int64) int64 {
	cost := func(quantity int64) money.Amount {
		return s.Currency.Line(pricing.Each(o, quantity, paidAt(s, 0)), quantity)
	}
	best, least := high, cost(high)
	if low <= 0 && least > 0 {
		return 0
	}
	for n, price := range o.Prices {
		if n+1 < len(o.Prices) && o.Prices[n+1].From <= low {
			continue
		}
		quantity := o.RoundUp(max(low, price.From))
		if quantity >= high {
			break
		}
		if cost(quantity) < least {
			best, least = quantity, cost(quantity)
		}
	}
	return best
}

// hasExtras reports whether some orders have a line that could cost less and still cover its item.
func (m *market) hasExtras(orders ...solve.Order) bool {
	_, lowered := trim(m.Snapshot, orders)
	return lowered
}

// extrasAsOrdered returns the extra units of some orders, or nil if they have none. What they save is
// counted against the same orders without them, if those could be placed.
func (m *market) extrasAsOrdered(orders []solve.Order) *doc.Extras {
	trimmed, lowered := trim(m.Snapshot, orders)
	if !lowered || m.Rules == doc.FirstRules {
		return nil
	}
	extras, orderable := &doc.Extras{Bought: true}, true
	for k, o := range orders {
		terms := &o.Supplier.Terms
		with, _ := pricing.Order(m.Snapshot, o.Supplier, o.Choice, o.Lines, paidAt(m.Snapshot, 0))
		lines := slices.DeleteFunc(slices.Clone(trimmed[k].Lines), func(line doc.Line) bool { return line.Quantity == 0 })
		without, _ := pricing.Order(m.Snapshot, o.Supplier, o.Choice, lines, paidAt(m.Snapshot, 0))
		reaches := reached(terms, &with, &without)
		for i, line := range o.Lines {
			extra := doc.Extra{Item: line.Item, Supplier: o.Supplier.Name, Reaches: reaches}
			n := slices.IndexFunc(extras.Units, func(e doc.Extra) bool { return e.Item == extra.Item && e.Supplier == extra.Supplier })
			if extra.Units = (line.Quantity - trimmed[k].Lines[i].Quantity) * o.Supplier.Offer(line.Offer).Pack; n >= 0 {
				extras.Units[n].Units += extra.Units
			} else if extra.Units > 0 {
				extras.Units = append(extras.Units, extra)
			}
		}
		if extras.Saves -= with.Total(terms); len(lines) > 0 {
			extras.Saves, orderable = extras.Saves+without.Total(terms), orderable && without.Goods >= terms.MinimumOrder
		}
	}
	if !orderable || extras.Saves < 0 {
		extras.Saves = 0
	}
	return extras
}

// reached returns what an order reaches with its extra units, and not without them.
// If that is several things, it returns the one that matters most.
func reached(t *doc.Terms, with, without *pricing.Bill) doc.Threshold {
	var discount money.Amount
	if without.Discount() == 0 {
		discount = with.Discount()
	}
	discount += max(0, without.Beyond-with.Beyond)
	switch {
	case without.Goods < t.MinimumOrder:
		return doc.ReachesMinimumOrder
	case discount > without.Shipping(t)-with.Shipping(t):
		return doc.ReachesDiscount
	}
	return doc.ReachesFreeShipping
}

// withExtras says what extra units do for the cheapest purchase within some limits. If the request
// forbids them, that is a hint. If they save nothing, it returns a purchase without them instead.
func (m *market) withExtras(r solve.Result, problem func() *solve.Problem, limits solve.Limits) (solve.Result, *doc.Extras) {
	if noExtras(m.Snapshot) {
		return r, m.hint(r, problem, limits)
	}
	extras := m.extrasAsOrdered(r.Orders)
	if extras == nil {
		return r, nil
	}
	limits.Most, limits.NoExtras = money.Beyond, true
	switch plain := m.solve(problem(), limits); {
	case !plain.Found():
	case plain.Total <= r.Total:
		return plain, nil
	case extras.Saves == 0 || plain.Total-r.Total < extras.Saves:
		extras.Saves = plain.Total - r.Total
	}
	return r, extras
}

// hint returns the extra units that the request forbids, and that would make a purchase cheaper or,
// if none was found, possible. It returns nil if there are none.
func (m *market) hint(r solve.Result, problem func() *solve.Problem, limits solve.Limits) *doc.Extras {
	hasThreshold := func(s doc.Supplier) bool { return s.Terms.HighestThreshold() > 0 }
	if !m.Request.NoExtraUnits || r.Found() && r.Total == 0 || !slices.ContainsFunc(m.Source.Suppliers, hasThreshold) {
		return nil
	}
	if limits.Most = money.Beyond; r.Found() {
		limits.Most = r.Total - 1
	}
	cheaper := m.solveAsGiven(problem(), limits)
	extras := m.extrasAsOrdered(cheaper.Orders)
	if extras != nil {
		extras.Bought, extras.Saves = false, max(0, r.Total-cheaper.Total)
	}
	return extras
}
