package planner

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// omissionWork is the work for pricing the items that one plan leaves out. A single supplier's plan gets an eighth.
const omissionWork = 200_000_000

// A supply is how much of one item is in stock, up to its need, by when it can arrive.
type supply struct {
	need int64
	// lots is sorted by arrival, and has one entry for each offer.
	lots []lot
}

type lot struct {
	units   int64
	arrives calendar.Instant
}

// supplyOf returns the supply of an item from one supplier, or from all if that is nil.
func (m *market) supplyOf(item string, only *doc.Supplier) supply {
	i := m.Item(item)
	s := supply{need: m.Request.Items[i].Quantity}
	for _, l := range m.listings[i] {
		supplier, o := &m.Source.Suppliers[l.supplier], l.offer
		if only != nil && supplier != only {
			continue
		}
		n := min(stockLeft(o, 0)/o.Multiple*o.Multiple, o.Covering(s.need))
		if n < o.Prices[0].From {
			n = 0
		}
		s.lots = append(s.lots, lot{n * o.Pack, m.soonestArrival(supplier, o)})
	}
	slices.SortFunc(s.lots, func(a, b lot) int { return cmp.Compare(a.arrives, b.arrives) })
	return s
}

func (m *market) soonestArrival(supplier *doc.Supplier, o *doc.Offer) calendar.Instant {
	terms, paid := &supplier.Terms, m.PaidAt(0)
	soonest := pricing.Arrival(m.Snapshot, terms, pricing.Way{}, o, paid)
	for n := range terms.ShippingOptions {
		if way := (pricing.Way{Option: &terms.ShippingOptions[n]}); way.Carries(o) {
			soonest = min(soonest, pricing.Arrival(m.Snapshot, terms, way, o, paid))
		}
	}
	return soonest
}

// by returns how many units can arrive by an instant, or at all if that is absent.
func (s supply) by(at calendar.Instant) (units int64) {
	for _, l := range s.lots {
		if at == 0 || l.arrives <= at {
			units = min(s.need, units+l.units)
		}
	}
	return units
}

// omission returns why an item cannot be had at any price, if it cannot, and otherwise [doc.NotInPlan].
func (m *market) omission(item string, only *doc.Supplier) doc.Omission {
	s := m.supplyOf(item, only)
	if len(s.lots) == 0 {
		return doc.Omission{Item: item, Why: doc.NotSold}
	}
	var units int64
	for _, l := range s.lots {
		if units += l.units; units >= s.need && l.arrives > m.Request.Deadline {
			return doc.Omission{Item: item, Why: doc.ComesLate, Arrives: l.arrives}
		} else if units >= s.need {
			return doc.Omission{Item: item, Why: doc.NotInPlan}
		}
	}
	return doc.Omission{Item: item, Why: doc.TooFew}
}

// reasons works out why plans leave optional items out. It caches them, since most plans leave out the same.
type reasons struct {
	*market
	known []knownReasons
}

type knownReasons struct {
	purchase  solve.Result
	only      *doc.Supplier
	omissions []doc.Omission
}

// omissions says why a purchase from one supplier, or from any if that is nil, lacks each item that it does.
func (r *reasons) omissions(purchase solve.Result, only *doc.Supplier) (omissions []doc.Omission) {
	for _, k := range r.known {
		if k.only == only && r.compareItems(k.purchase, purchase) == 0 {
			return k.omissions
		}
	}
	bought := itemsOf(purchase)
	var open []int
	for _, item := range r.Request.Items {
		if bought[item.Name] {
			continue
		}
		o := r.omission(item.Name, only)
		if o.Why == doc.NotInPlan {
			open = append(open, len(omissions))
		}
		omissions = append(omissions, o)
	}
	suppliers, work := r.Source.Suppliers, int64(omissionWork)
	if only != nil {
		suppliers, work = []doc.Supplier{*only}, omissionWork/8
	}
	// The items that are listed first get their figures first.
	overBudget, end := false, r.steps+work
	for _, n := range open {
		o := &omissions[n]
		if r.steps >= end {
			if overBudget {
				o.Why = doc.OverBudget
			}
			continue
		}
		problem := r.buying(func(item *doc.Item) bool { return bought[item.Name] || item.Name == o.Item }).basket(suppliers, waiver{})
		share := max(work/int64(len(open)), leastWorkPerLine*int64(problem.Size()))
		if with := r.solve(problem, solve.Limits{Most: money.Beyond, By: r.Request.Deadline, Work: share}); with.Total > r.Request.Budget {
			o.Why, o.Over, overBudget = doc.OverBudget, with.Total-r.Request.Budget, true
		}
	}
	r.known = append(r.known, knownReasons{purchase, only, omissions})
	return omissions
}
