package planner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const shownSingles = 5

// A single is the best way to buy everything from one supplier, apart from the optional items that do not fit there.
type single struct {
	solve.Result
	// from holds its one supplier, as a part of the source's list.
	from []doc.Supplier
	// waived is the position in waivers of the rules that were relaxed to find it.
	waived int
	late   bool
	// adapted means that a cheaper order was passed over, because it fails a required condition.
	adapted bool
}

// sellers returns the positions of the suppliers that can have a plan of their own, from among those
// named if any are. Each lists every required item, and at least one item.
func (m *market) sellers() []int {
	listed, last := make([]int, len(m.Source.Suppliers)), make([]int, len(m.Source.Suppliers))
	wanted := 0
	for i, need := range m.needs {
		for _, l := range m.listings[m.Item(need.Item)] {
			if last[l.supplier] != i+1 && !need.Optional {
				listed[l.supplier]++
			}
			last[l.supplier] = i + 1
		}
		if !need.Optional {
			wanted++
		}
	}
	var sellers []int
	for j, supplier := range m.Source.Suppliers {
		if listed[j] == wanted && last[j] > 0 && (len(m.Request.Plans) == 0 || slices.Contains(m.Request.Plans, supplier.Name)) {
			sellers = append(sellers, j)
		}
	}
	return sellers
}

func singleWork(sellers int) int64 { return min(leastWork, mostWork/2/int64(sellers)) }

func (m *market) singles() []single {
	sellers := m.sellers()
	var singles []single
	for _, j := range sellers {
		from, work := m.Source.Suppliers[j:j+1], singleWork(len(sellers))
		if m.hasOptional() {
			if f := m.solveLeavingOut(m.basket(from, waiver{}), m.affordable(work)); f.Found() {
				if !f.Sure {
					f = m.fillUp(f, from, work/4)
				}
				singles = append(singles, single{Result: f, from: from})
				continue
			}
		}
		if one, ok := m.requiredOnly(from).nearest(from, work); ok {
			one.from = from
			singles = append(singles, one)
		}
	}
	return singles
}

// adapt returns a named single that fails a required condition as one that meets them all, if shipping
// it faster, using no code or buying fewer optional items is enough. Otherwise it returns it as it is.
func (m *market) adapt(one single, work int64) single {
	terms := &one.from[0].Terms
	hasChoices := len(terms.ShippingOptions)+len(terms.Discounts) > 0 || m.hasOptional()
	if !hasChoices || !m.threatened() || !one.works(&m.Request) || m.qualify(one.plan(m, doc.ByRequest).Plan) != nil {
		return one
	}
	late := m.asked(doc.LateDelivery)
	for i := range late {
		late[i].Item = "" // The whole order is delayed with the item.
	}
	markets := []*market{m}
	if m.hasOptional() && m.hasRequired() {
		markets = append(markets, m.requiredOnly(one.from))
	}
	for _, among := range markets {
		for _, barred := range [...][]doc.Disruption{nil, late, append(m.asked(doc.CodeRefused), late...)} {
			other := single{Result: m.solveLeavingOut(among.avoiding(one.from, barred), m.affordable(work)), from: one.from, adapted: true}
			if other.Found() && !sameOrders(other.Orders, one.Orders) && m.qualify(other.plan(m, doc.ByRequest).Plan) != nil {
				return other
			}
		}
	}
	return one
}

// nearest returns the cheapest purchase from some suppliers under the mildest
// waiver that allows one, and in time if it can be.
func (m *market) nearest(suppliers []doc.Supplier, work int64) (single, bool) {
	sure := true
	for n, w := range waivers {
		if m.cutOff() {
			break
		}
		p := m.basket(suppliers, w)
		for _, by := range [...]calendar.Instant{m.Request.Deadline, 0} {
			r := m.solve(p, solve.Limits{Most: money.Beyond, By: by, Work: work})
			if r.Found() {
				r.Sure = sure
				return single{Result: r, waived: n, late: r.Arrives > m.Request.Deadline}, true
			}
			sure = sure && r.Proved
		}
	}
	return single{}, false
}

func (m *market) bestSingles(singles []single) (best []single, notes []string) {
	if len(singles) <= shownSingles {
		return singles, nil
	}
	best = slices.Clone(singles)
	slices.SortStableFunc(best, func(a, b single) int {
		return cmp.Or(cmp.Compare(a.waived, b.waived), compareBools(a.late, b.late),
			compareBools(a.Total > m.Request.Budget, b.Total > m.Request.Budget), m.compareItems(a.Result, b.Result), cmp.Compare(a.Total, b.Total))
	})
	return best[:shownSingles], []string{fmt.Sprintf("%s sell every item. Only the best %d have a plan of their own; name others under plans to test them.",
		words.Count(len(singles), "supplier"), shownSingles)}
}

func (one *single) checkExtras(m *market, work int64) (extras *doc.Extras) {
	if one.adapted || waivers[one.waived].stock {
		return m.extrasAsOrdered(one.Orders)
	}
	problem := func() *solve.Problem { return m.buyingAs(one.Result).basket(one.from, waiver{}) }
	limits := solve.Limits{Most: money.Beyond, By: max(m.Request.Deadline, one.Arrives), Work: work}
	if one.waived > 0 {
		return m.hint(solve.Result{}, problem, limits)
	}
	bound, sure := one.Bound, one.Sure
	one.Result, extras = m.withExtras(one.Result, problem, limits)
	one.Bound, one.Sure = bound, sure
	return extras
}

// plan returns the single as a plan that is named for its supplier. Its only fallbacks go on without optional items.
func (one *single) plan(m *market, by doc.Proposer) testedPlan {
	name := one.from[0].Name
	rationale := doc.Rationale{By: by, Titles: []string{"Everything from " + name}}
	if one.waived == 0 && !one.adapted {
		rationale.Optimal, rationale.Gap = proof(one.Total, one.Bound, one.Sure)
	}
	g := m.newBuilder(m.orders(one.Result, 0), fallbackWork/8)
	if g.only = &one.from[0]; one.works(&m.Request) {
		g.coverOptional()
	}
	return testedPlan{Plan: assemble(m.Snapshot, name, rationale, g.start), dependsOn: g.dependsOn}
}

func (one *single) works(r *doc.Request) bool {
	return one.waived == 0 && !one.late && one.Total <= r.Budget
}

// compareBools sorts false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
