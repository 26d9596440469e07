package planner

import (
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file holds the remedies that buy less: fewer sets, lower quantities and fewer items.

// mostTried is how many items are tried one at a time, for leaving out or for putting back.
const mostTried = 8

// scopes returns the suppliers from which each plan may buy: all of them, or each named one by itself.
func (m *market) scopes() [][]doc.Supplier {
	if len(m.Request.Plans) == 0 {
		return [][]doc.Supplier{m.Source.Suppliers}
	}
	var scopes [][]doc.Supplier
	for j, supplier := range m.Source.Suppliers {
		if slices.Contains(m.Request.Plans, supplier.Name) {
			scopes = append(scopes, m.Source.Suppliers[j:j+1])
		}
	}
	return scopes
}

// fewer is the step that buys as many sets as can be had. If the items make up no sets, it lowers the
// quantities to what is in stock in time or, for a request with one required item, to what can be had.
func (r *remedier) fewer(change doc.Remedy) (doc.Remedy, bool) {
	if !r.hasRequired() || r.attempt(change, quick) != nil {
		return change, false
	}
	sets := func(times int64) doc.Remedy {
		fewer := change
		fewer.Times = times
		return fewer
	}
	if times := r.most(r.Request.Times, sets); times > 0 {
		return sets(times), true
	}
	bare := r.effort.market(r.With(&change)).requiredOnly(nil)
	if need := bare.needs[0]; len(bare.needs) == 1 {
		units := func(n int64) doc.Remedy {
			fewer := change
			fewer.Quantities = map[string]int64{need.Item: n}
			return fewer
		}
		n := r.most(min(need.Units, bare.supplyOf(need.Item, nil).by(bare.Request.Deadline)+1), units)
		return units(n), n > 0
	}
	for _, suppliers := range bare.scopes() {
		var only *doc.Supplier
		if len(r.Request.Plans) > 0 {
			only = &suppliers[0]
		}
		change.Quantities = bare.inStock(only)
		if len(change.Quantities) > 0 && !slices.Contains(slices.Collect(maps.Values(change.Quantities)), 0) && !r.mustStop() && r.attempt(change, exact) != nil {
			return change, true
		}
	}
	return change, false
}

// inStock returns, for each need that cannot be met in time from one supplier or from all, how many units can.
func (m *market) inStock(only *doc.Supplier) map[string]int64 {
	short := map[string]int64{}
	for _, need := range m.needs {
		if units := m.supplyOf(need.Item, only).by(m.Request.Deadline); units < need.Units {
			short[need.Item] = units
		}
	}
	return short
}

// drop is the step that leaves out the fewest required items, and among those the last listed.
func (r *remedier) drop(change doc.Remedy) (doc.Remedy, bool) {
	if !r.hasRequired() || r.attempt(change, quick) != nil {
		return change, false
	}
	bare := r.effort.market(r.With(&change)).requiredOnly(nil)
	d := dropper{remedier: r, base: change}
	for _, need := range bare.needs {
		d.items = append(d.items, need.Item)
	}
	kept := bare.mostThatFit(bare.Request.Budget, nil)
	if !d.works(kept, exact) {
		kept = d.keepFewer(bare, kept)
	}
	return d.keeping(kept), d.works(kept, exact)
}

// mostThatFit returns the largest set of items that fits a budget and the deadline, avoiding whatever the barred
// disruptions strike. It prefers items listed first.
func (m *market) mostThatFit(budget money.Amount, barred []doc.Disruption) (kept []string) {
	loose, s := m.allRequired(), *m.Snapshot
	s.Request.Budget, loose.Snapshot = budget, &s
	for i := range loose.needs {
		loose.needs[i].Optional = true
	}
	var best solve.Result
	scopes := m.scopes()
	for _, suppliers := range scopes {
		problem := loose.avoiding(suppliers, barred)
		work := workFor(problem) / int64(len(scopes))
		f := loose.solveLeavingOut(problem, loose.affordable(work))
		if !f.Sure && len(barred) == 0 {
			f = loose.fillUp(f, suppliers, work/2)
		}
		if loose.compareItems(f, best) < 0 {
			best = f
		}
	}
	for _, need := range m.buyingAs(best).needs {
		kept = append(kept, need.Item)
	}
	return kept
}

type dropper struct {
	*remedier
	base  doc.Remedy
	items []string
}

func (d *dropper) keeping(kept []string) doc.Remedy {
	change, stays := d.base, setOf(kept)
	change.Drop = slices.DeleteFunc(slices.Clone(d.items), func(item string) bool { return stays[item] })
	return change
}

func (d *dropper) works(kept []string, how depth) bool {
	return len(kept) < len(d.items) && d.attempt(d.keeping(kept), how) != nil
}

// keepFewer chooses the items to keep when those that fit as quoted have no plan that qualifies. It tries leaving money
// for fallbacks, and then dropping one item. Failing that, it takes the largest set that works among the top of the
// list, the items that no condition names and those that none can strike, and adds back what it can.
func (d *dropper) keepFewer(bare *market, fitting []string) (kept []string) {
	if len(fitting) == 0 {
		return nil
	}
	kept = d.leavingReserve(bare, fitting)
	named := map[string]bool{}
	for _, asked := range bare.Request.Conditions {
		named[asked.Item] = true
	}
	for i, item := range slices.Backward(fitting) {
		if (i >= len(fitting)-mostTried || named[item]) && !d.mustStop() {
			if others := slices.Delete(slices.Clone(fitting), i, i+1); d.works(others, quick) {
				return others
			}
		}
	}
	if d.mustStop() {
		return kept
	}
	for _, other := range [...][]string{
		fitting[:d.most(int64(len(fitting)), func(n int64) doc.Remedy { return d.keeping(fitting[:n]) })],
		slices.DeleteFunc(slices.Clone(fitting), func(item string) bool { return named[item] }),
		bare.mostThatFit(bare.Request.Budget, bare.asked(doc.StockOut, doc.PriceRise, doc.LateDelivery, doc.PaymentDeclined, doc.CodeRefused)),
	} {
		if len(other) > len(kept) && !d.mustStop() && d.works(other, quick) {
			kept = other
		}
	}
	dropped := d.keeping(kept).Drop
	for _, item := range dropped[:min(mostTried, len(dropped))] {
		if more := append(slices.Clip(kept), item); !d.mustStop() && d.works(more, quick) {
			kept = more
		}
	}
	return kept
}

// leavingReserve returns the most items that fit once the budget is reduced by what the fallbacks for fitting would cost,
// or nil if those have no plan that qualifies either.
func (d *dropper) leavingReserve(bare *market, fitting []string) []string {
	richer := d.keeping(fitting)
	richer.Budget = noLimit
	q := d.attempt(richer, exact)
	if q == nil || q.mostSpent-q.total >= bare.Request.Budget {
		return nil
	}
	if kept := bare.mostThatFit(bare.Request.Budget-(q.mostSpent-q.total), nil); d.works(kept, exact) {
		return kept
	}
	return nil
}
