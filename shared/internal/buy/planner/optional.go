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

func optional(need solve.Need) bool { return need.Optional }
func required(need solve.Need) bool { return !need.Optional }

func (m *market) hasOptional() bool { return slices.ContainsFunc(m.needs, optional) }
func (m *market) hasRequired() bool { return slices.ContainsFunc(m.needs, required) }

// buying returns a copy of the market whose needs are the wanted items.
func (m *market) buying(wanted func(*doc.Item) bool) *market {
	other := *m
	other.needs = nil
	for i := range m.Request.Items {
		if item := &m.Request.Items[i]; wanted(item) {
			other.needs = append(other.needs, solve.Need{Item: item.Name, Units: item.Quantity, Optional: item.Optional})
		}
	}
	return &other
}

func (m *market) everything() *market { return m.buying(func(*doc.Item) bool { return true }) }

func (m *market) buyingAs(r solve.Result) *market {
	bought := itemsOf(r)
	return m.buying(func(item *doc.Item) bool { return bought[item.Name] })
}

// requiredOnly returns the market with only the required items as its needs. If every item
// is optional, it needs the one that seems easiest to get from some suppliers.
func (m *market) requiredOnly(suppliers []doc.Supplier) *market {
	if m.hasRequired() {
		bare := *m
		bare.needs = slices.DeleteFunc(slices.Clone(m.needs), optional)
		return &bare
	}
	easiest := m.easiest(suppliers)
	return m.buying(func(item *doc.Item) bool { return easiest == "" || item.Name == easiest })
}

// easiest returns the item that is easiest to get from some suppliers: in stock, then in time, then cheapest. It
// returns "" if they have no offers.
func (m *market) easiest(suppliers []doc.Supplier) string {
	type option struct {
		item        string
		short, late bool
		cost        money.Amount
	}
	var best option
	for j := range suppliers {
		supplier := &suppliers[j]
		for n := range supplier.Offers {
			o := &supplier.Offers[n]
			late := m.soonestArrival(supplier, o) > m.Request.Deadline
			for _, item := range o.Items {
				quantity := o.Covering(m.Need(item).Quantity)
				goods := pricing.Line(m.Currency, o, quantity, m.PaidAt(0))
				e := option{item, stockLeft(o, 0) < quantity, late, max(goods, supplier.Terms.MinimumOrder).Plus(supplier.Terms.Shipping)}
				if best.item == "" || cmp.Or(compareBools(e.short, best.short), compareBools(e.late, best.late), cmp.Compare(e.cost, best.cost)) < 0 {
					best = e
				}
			}
		}
	}
	return best.item
}

func itemsOf(r solve.Result) map[string]bool {
	items := map[string]bool{}
	for _, o := range r.Orders {
		for _, line := range o.Lines {
			items[line.Item] = true
		}
	}
	return items
}

func (m *market) optionalItemsOf(p *doc.Plan) (with, without []string) {
	bought := map[string]bool{}
	for _, o := range p.Orders {
		if slices.Contains(p.Start, o.ID) {
			for _, line := range o.Lines {
				bought[line.Item] = true
			}
		}
	}
	for _, item := range m.Request.Items {
		if item.Optional && bought[item.Name] {
			with = append(with, item.Name)
		} else if item.Optional {
			without = append(without, item.Name)
		}
	}
	return with, without
}

func (m *market) buysNeeds(r solve.Result) bool {
	bought := itemsOf(r)
	return len(bought) == len(m.needs) && !slices.ContainsFunc(m.needs, func(need solve.Need) bool { return !bought[need.Item] })
}

// compareItems sorts first the purchase that buys more items, and then the one that buys those listed first.
func (m *market) compareItems(a, b solve.Result) int {
	if !m.hasOptional() {
		return 0
	}
	inA, inB := itemsOf(a), itemsOf(b)
	order := cmp.Compare(len(inB), len(inA))
	for i := 0; order == 0 && i < len(m.Request.Items); i++ {
		order = compareBools(inB[m.Request.Items[i].Name], inA[m.Request.Items[i].Name])
	}
	return order
}

// chooseItems returns the market whose needs are the required items and the optional ones that fit, and a
// purchase of them if the choice called for one. sure means that no better choice was missed for lack of work.
func (m *market) chooseItems(singles []single) (chosen *market, incumbent solve.Result, sure bool) {
	if !m.hasOptional() {
		return m, incumbent, true
	}
	problem := m.basket(m.Source.Suppliers, waiver{})
	incumbent = m.solveLeavingOut(problem, m.affordable(workFor(problem)))
	sure = incumbent.Sure
	for _, one := range singles {
		if one.works(&m.Request) && m.compareItems(one.Result, incumbent) < 0 {
			incumbent = solve.Result{Orders: one.Orders, Total: one.Total, Arrives: one.Arrives}
		}
	}
	if !incumbent.Found() {
		return m.requiredOnly(m.Source.Suppliers), incumbent, sure
	}
	if !sure {
		incumbent = m.fillUp(incumbent, m.Source.Suppliers, workFor(problem)/4)
	}
	return m.buyingAs(incumbent), incumbent, sure
}

// fillUp greedily adds left-out items to a purchase, the cheapest first, so that a search that was cut short does not
// omit items that are plainly affordable.
func (m *market) fillUp(r solve.Result, from []doc.Supplier, work int64) solve.Result {
	var only *doc.Supplier
	if len(from) == 1 {
		only = &from[0]
	}
	bought, costs := itemsOf(r), map[string]money.Amount{}
	var candidates []string
	for _, need := range m.needs {
		if bought[need.Item] || m.omission(need.Item, only).Why != doc.NotInPlan {
			continue
		}
		candidates, costs[need.Item] = append(candidates, need.Item), money.Beyond
		for _, l := range m.listings[m.Item(need.Item)] {
			if quantity := l.offer.Covering(need.Units); only == nil || only == &m.Source.Suppliers[l.supplier] {
				costs[need.Item] = min(costs[need.Item], pricing.Line(m.Currency, l.offer, quantity, m.PaidAt(0)))
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return cmp.Compare(costs[a], costs[b]) })
	// Each round tries as many as the money that is left seems to cover, and after a failure half as many.
	for most, end := len(candidates), m.steps+work; most > 0 && m.steps < end; {
		count, total := 1, r.Total.Plus(costs[candidates[0]])
		for ; count < most && total.Plus(costs[candidates[count]]) <= m.Request.Budget; count++ {
			total += costs[candidates[count]]
		}
		bought, added := itemsOf(r), setOf(candidates[:count])
		problem := m.buying(func(item *doc.Item) bool { return bought[item.Name] || added[item.Name] }).basket(from, waiver{})
		if more := m.solve(problem, m.affordable(work/4)); more.Found() {
			r, candidates, most = more, candidates[count:], len(candidates)-count
		} else {
			most = count / 2
		}
	}
	return r
}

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
