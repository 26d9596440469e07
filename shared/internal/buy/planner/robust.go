package planner

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Limits on making plans survive the required conditions.
const (
	// robustWork is the work for improving the goals' fallbacks, and again for finding a plan that qualifies.
	robustWork   = 250_000_000
	hazardRounds = 4
	robustRounds = 12
)

const (
	robustID    = "cheapest-qualifying"
	robustTitle = "Cheapest found that qualifies"
)

// hazards lists the disruptions that a plan has failed to survive. The orders that they strike are paid first, while
// everything can still be bought elsewhere. One that is fatal twice gets a fallback of its own.
type hazards struct{ first, tailored []doc.Disruption }

// widen adds more fatal disruptions, and reports whether that changed anything.
func (a *hazards) widen(fatal []doc.Disruption) (changed bool) {
	for _, d := range fatal {
		switch {
		case d.Kind == doc.LateDelivery: // Nobody knows of it until all is paid.
		case !slices.Contains(a.first, d):
			a.first, changed = append(a.first, d), true
		case !slices.Contains(a.tailored, d):
			a.tailored, changed = append(a.tailored, d), true
		}
	}
	return changed
}

// A testedPlan is one whose fallbacks have been tried against the required conditions.
type testedPlan struct {
	*doc.Plan
	// limited means that the limits kept it from looking for a fallback for every failure.
	limited bool
	// dependsOn names the optional items without which it cannot go on.
	dependsOn []string
	fatal     []doc.Disruption
}

// harden returns a winner's plan with the fallbacks that survive the most required conditions.
func (m *market) harden(w *winner) testedPlan {
	var best testedPlan
	var a hazards
	for round := range hazardRounds + 1 {
		before := m.worked
		f := m.withFallbacks(w, a)
		if !m.works(w.Result) {
			return f
		}
		if f.fatal = m.fatal(f.Plan); round == 0 || len(f.fatal) < len(best.fatal) {
			best = f
		}
		if len(f.fatal) > 0 {
			m.robustLeft -= m.worked - before
		}
		if m.robustLeft <= 0 || !a.widen(f.fatal) {
			break
		}
	}
	return best
}

// works reports whether a purchase meets the goal when nothing goes wrong.
func (m *market) works(r solve.Result) bool {
	return r.Total <= m.Request.Budget && r.Arrives <= m.Request.Deadline
}

// mayQualify reports whether a purchase works, or would but for optional items that come late.
func (m *market) mayQualify(r solve.Result) bool {
	if m.works(r) || r.Total > m.Request.Budget || !m.hasOptional() {
		return m.works(r)
	}
	g := m.newBuilder(m.orders(r, 0), 0)
	inTime := g.supply(slices.DeleteFunc(g.start, func(n *node) bool { return n.ArriveBy == 0 }))
	return !slices.ContainsFunc(m.needs, func(need solve.Need) bool { return !need.Optional && inTime[m.Item(need.Item)] < need.Units })
}

// tailor gives an order a fallback for one disruption, which may still buy what that leaves of the supplier's offers.
func (g *builder) tailor(f failure, d *doc.Disruption) {
	aimed := f
	aimed.avoid, aimed.under = nil, d
	s := g.replace(aimed, alone)
	if len(f.unpaid) > 0 {
		s = g.better(g.better(s, g.replace(aimed, join)), g.replace(aimed, afresh))
	}
	if s == nil {
		return
	}
	switch {
	case d.Kind == doc.CodeRefused:
		s.reason = doc.CodeNotTaken
	case d.Kind != doc.PaymentDeclined && !g.sharesOffer(f.order, d):
		s.item = d.Item
	}
	g.adopt(s, 0)
	g.coverSwap(f, s)
	// The same supplier is paid first, since it may have lost more than was feared.
	s.keepFirst(f.order.supplier)
}

// sharesOffer reports whether a disruption strikes a line that is for another item than its own.
func (g *builder) sharesOffer(n *node, d *doc.Disruption) bool {
	return slices.ContainsFunc(n.Lines, func(line doc.Line) bool {
		return line.Item != d.Item && d.Touches(n.supplier, n.supplier.Offer(line.Offer))
	})
}

// hardenWinners returns the winners with their plans. If the cheapest fails a required
// condition, it adds one that qualifies, unless a winner or a shown single does for as little.
func (l *goalSearch) hardenWinners(singles, shown []single) (winners []*winner, plans []testedPlan) {
	winners = l.winners()
	most, anyQualifies := l.Request.Budget, false
	for _, w := range winners {
		f := l.harden(w)
		if plans = append(plans, f); l.works(w.Result) && len(f.fatal) == 0 {
			most, anyQualifies = min(most, w.Total-1), true
		}
	}
	if len(plans) == 0 || len(plans[0].fatal) == 0 {
		return winners, plans
	}
	l.robustLeft = robustWork
	for _, one := range shown {
		if l.competes(one) && one.Total <= most && len(l.fatal(one.plan(l.market, doc.BySearch).Plan)) == 0 {
			most, anyQualifies = one.Total-1, true
		}
	}
	w, f := l.findQualifying(singles, plans[0].fatal, most, false)
	if w == nil && !anyQualifies && l.hasOptional() {
		l.robustLeft = robustWork
		w, f = l.findQualifying(nil, plans[0].fatal, most, true)
	}
	if w != nil {
		winners, plans = append(winners, w), append(plans, f)
	}
	return winners, plans
}

// competes reports whether a single works and buys the same items as the winners.
func (l *goalSearch) competes(one single) bool {
	return one.works(&l.Request) && l.buysNeeds(one.Result)
}

// findQualifying looks for a plan that meets every required condition and costs no more than most. Each round bars the
// disruptions that were fatal so far, and solves again. Then it tries the singles with fallbacks. With chooseAgain it
// also chooses the optional items anew.
func (l *goalSearch) findQualifying(singles []single, fatal []doc.Disruption, most money.Amount, chooseAgain bool) (w *winner, f testedPlan) {
	bound := l.cheapest.bound
	qualifies := func(r solve.Result) bool {
		candidate := &winner{Result: r, id: l.freeID(robustID), rationale: doc.Rationale{By: doc.BySearch, Titles: []string{robustTitle}}}
		if !chooseAgain {
			candidate.rationale.Optimal, candidate.rationale.Gap = proof(r.Total, bound, true)
		}
		tried := l.harden(candidate)
		if fatal = tried.fatal; len(fatal) == 0 {
			w, f, most = candidate, tried, r.Total-1
		}
		return len(fatal) == 0
	}
	// No plan survives a delay that it has no time for. So the first search, which bars only delays, gives a bound for all.
	barred := l.asked(doc.LateDelivery)
	for round := 0; round < robustRounds && l.robustLeft > 0; round++ {
		if round > 0 || len(barred) == 0 {
			for _, d := range fatal {
				if d.Kind == doc.LateDelivery {
					d.Item = "" // The whole order is delayed with the item.
				}
				barred = append(barred, d)
			}
		}
		var r solve.Result
		if limits := (solve.Limits{Most: most, By: l.Request.Deadline, Work: l.work / 4}); chooseAgain {
			r = l.solveLeavingOut(l.everything().avoiding(l.Source.Suppliers, barred), limits)
		} else {
			r = l.solve(l.avoiding(l.Source.Suppliers, barred), limits)
		}
		if round == 0 && barred[0].Kind == doc.LateDelivery {
			bound = max(bound, r.Bound)
		}
		if l.robustLeft -= r.Work; !r.Found() || qualifies(r) {
			break
		}
	}
	l.robustLeft = max(l.robustLeft, robustWork/4)
	for _, one := range slices.SortedStableFunc(slices.Values(singles), func(a, b single) int { return cmp.Compare(a.Total, b.Total) }) {
		if l.competes(one) && one.Total <= most && l.robustLeft > 0 {
			qualifies(one.Result)
		}
	}
	return w, f
}

func (m *market) asked(kinds ...doc.Mishap) (disruptions []doc.Disruption) {
	for _, asked := range m.Request.Conditions {
		if slices.Contains(kinds, asked.Kind) {
			disruptions = append(disruptions, asked.Disruption)
		}
	}
	return disruptions
}

// avoiding returns the problem of buying the market's needs from some suppliers, avoiding whatever the barred disruptions strike.
func (m *market) avoiding(suppliers []doc.Supplier, barred []doc.Disruption) *solve.Problem {
	shops := allShops(suppliers, waiver{})
	for _, shop := range shops {
		for i := range barred {
			d := &barred[i]
			if d.Supplier != "" && d.Supplier != shop.Supplier.Name {
				continue
			}
			if d.Kind == doc.CodeRefused {
				shop.Terms.Discounts = nil
			}
			for n := range shop.Offers {
				if o := &shop.Offers[n]; d.Kind != doc.LateDelivery {
					o.Left = stockAfter(d, shop.Supplier, o.Offer, o.Left)
				} else if d.Touches(shop.Supplier, o.Offer) {
					o.Offer = m.underDelay(d.Delay, shop.Terms, o.Offer)
				}
			}
		}
	}
	return m.problem(0, m.needs, shops)
}

// underDelay returns a copy of an offer that cannot use any way of shipping which would miss the deadline after a delay.
func (m *market) underDelay(delay int64, t *doc.Terms, o *doc.Offer) *doc.Offer {
	tooLate := doc.Delivery{Unit: doc.OnDate, At: m.Request.Deadline.Add(1)}
	changed := *o
	changed.Exceptions = nil
	for _, way := range shippingWays(t) {
		misses := pricing.Arrival(m.Snapshot, t, way, o, m.PaidAt(0)).Add(delay) > m.Request.Deadline
		switch {
		case way.Option == nil && misses:
			changed.Delivery = tooLate
		case way.Option == nil:
		case misses:
			changed.Exceptions = append(changed.Exceptions, doc.OptionException{Name: way.Option.Name, Unavailable: true})
		case o.Exception(way.Option.Name) != nil:
			changed.Exceptions = append(changed.Exceptions, *o.Exception(way.Option.Name))
		}
	}
	return &changed
}
