package planner

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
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
