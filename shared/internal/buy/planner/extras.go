package planner

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file finds the units that a purchase has only to reach a threshold, and what they save.

// trim is [solve.Trim] for a plan's first orders.
func trim(s *doc.Snapshot, orders []solve.Order) (trimmed []solve.Order, lowered bool) {
	return solve.Trim(s.Currency, s.PaidAt(0), orders, func(item string) int64 { return s.Need(item).Quantity })
}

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
		with := m.bill(o.Supplier, o.Choice, o.Lines, 0)
		lines := slices.DeleteFunc(slices.Clone(trimmed[k].Lines), func(line doc.Line) bool { return line.Quantity == 0 })
		without := m.bill(o.Supplier, o.Choice, lines, 0)
		reaches := reached(terms, &with, &without)
		for i, line := range o.Lines {
			extra := doc.Extra{Item: line.Item, Supplier: o.Supplier.Name, Reaches: reaches}
			n := slices.IndexFunc(extras.Units, func(e doc.Extra) bool { return e.Item == extra.Item && e.Supplier == extra.Supplier })
			extra.Units = (line.Quantity - trimmed[k].Lines[i].Quantity) * o.Supplier.Offer(line.Offer).Pack
			if n >= 0 {
				extras.Units[n].Units += extra.Units
			} else if extra.Units > 0 {
				extras.Units = append(extras.Units, extra)
			}
		}
		extras.Saves -= with.Total(terms)
		if len(lines) > 0 {
			extras.Saves += without.Total(terms)
			orderable = orderable && without.Goods >= terms.MinimumOrder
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
	discount += max(0, without.Adjustment-with.Adjustment)
	switch {
	case without.Goods < t.MinimumOrder:
		return doc.ReachesMinimumOrder
	case discount > without.Shipping(t)-with.Shipping(t):
		return doc.ReachesDiscount
	}
	return doc.ReachesFreeShipping
}

// withExtras works out what extra units save in the cheapest purchase within some limits, or would save if the request
// allowed them. If they save nothing, it returns a purchase without them instead.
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
	limits.Most = money.Beyond
	if r.Found() {
		limits.Most = r.Total - 1
	}
	cheaper := m.solveAsGiven(problem(), limits)
	extras := m.extrasAsOrdered(cheaper.Orders)
	if extras != nil {
		extras.Bought, extras.Saves = false, max(0, r.Total-cheaper.Total)
	}
	return extras
}
