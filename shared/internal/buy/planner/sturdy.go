package planner

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Limits on fitting plans to the required conditions.
const (
	// sturdyWork is the work for fitting the plans of the other goals, and again for finding one that qualifies.
	sturdyWork   = 250_000_000
	aimRounds    = 4
	sturdyRounds = 12
)

const (
	sturdyID    = "cheapest-qualifying"
	sturdyTitle = "Cheapest found that qualifies"
)

// An aim lists the disruptions that a plan has failed to survive. The orders
// that they strike are paid first, while everything can still be bought afresh.
// Those that it failed twice get a fallback that is made for them.
type aim struct{ first, tailored []doc.Disruption }

// widen takes in more failures, and reports whether that changed anything.
func (a *aim) widen(fatal []doc.Disruption) (changed bool) {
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

// A fitted plan is one whose fallbacks have been tried against the required conditions.
type fitted struct {
	*doc.Plan
	shortfall
	fatal []doc.Disruption
}

// fit returns a winner's plan with the fallbacks that survive the most required conditions.
func (m *market) fit(w *winner) fitted {
	var best fitted
	var a aim
	for round := range aimRounds + 1 {
		var f fitted
		before := m.worked
		if f.Plan, f.shortfall = m.protect(w, a); !m.works(w.Result) {
			return f
		}
		if f.fatal = m.fatal(f.Plan); round == 0 || len(f.fatal) < len(best.fatal) {
			best = f
		}
		if len(f.fatal) > 0 {
			m.spare -= m.worked - before
		}
		if m.spare <= 0 || !a.widen(f.fatal) {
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
	if m.works(r) || r.Total > m.Request.Budget || !slices.ContainsFunc(m.needs, optional) {
		return m.works(r)
	}
	g := m.newGuard(m.orders(r, 0), 0)
	inTime := g.supply(slices.DeleteFunc(g.start, func(n *node) bool { return n.ArriveBy == 0 }))
	return !slices.ContainsFunc(m.needs, func(need solve.Need) bool { return !need.Optional && inTime[m.Item(need.Item)] < need.Units })
}

// tailor gives an order a fallback for one disruption, which keeps what that
// leaves of its supplier's offers.
func (g *guard) tailor(f failure, d *doc.Disruption) {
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
	g.guardSwap(f, s)
	// The same supplier is paid first, since it may have lost more than was feared.
	s.keepFirst(f.order.supplier)
}

// sharesOffer reports whether a disruption strikes a line that is for another item than its own.
func (g *guard) sharesOffer(n *node, d *doc.Disruption) bool {
	return slices.ContainsFunc(n.Lines, func(line doc.Line) bool {
		return line.Item != d.Item && touches(d, n.supplier, n.supplier.Offer(line.Offer))
	})
}

// fitWinners returns the winners with their plans. If the cheapest fails a required
// condition, it adds one that qualifies, unless a winner or a shown single does for as little.
func (l *shortlist) fitWinners(singles, shown []single) (winners []*winner, plans []fitted) {
	winners = l.winners()
	most, anyQualifies := l.Request.Budget, false
	for _, w := range winners {
		f := l.fit(w)
		if plans = append(plans, f); l.works(w.Result) && len(f.fatal) == 0 {
			most, anyQualifies = min(most, w.Total-1), true
		}
	}
	if len(plans) == 0 || len(plans[0].fatal) == 0 {
		return winners, plans
	}
	l.spare = sturdyWork
	for _, one := range shown {
		if l.rivals(one) && one.Total <= most && len(l.fatal(one.plan(l.market, doc.BySearch).Plan)) == 0 {
			most, anyQualifies = one.Total-1, true
		}
	}
	w, f := l.sturdy(singles, plans[0].fatal, most, false)
	if w == nil && !anyQualifies && slices.ContainsFunc(l.needs, optional) {
		l.spare = sturdyWork
		w, f = l.sturdy(nil, plans[0].fatal, most, true)
	}
	if w != nil {
		winners, plans = append(winners, w), append(plans, f)
	}
	return winners, plans
}

// rivals reports whether a single works and buys the same items as the winners.
func (l *shortlist) rivals(one single) bool { return one.works(&l.Request) && l.buysNeeds(one.Result) }

// sturdy looks for a plan that meets every required condition and costs at most
// some amount, given what was fatal to the cheapest. It does without whatever
// was fatal, again and again, and then tries the singles with fallbacks. With
// chooseAgain it buys whichever optional items then fit, and not the winners' own.
func (l *shortlist) sturdy(singles []single, fatal []doc.Disruption, most money.Amount, chooseAgain bool) (w *winner, f fitted) {
	bound := l.cheapest.bound
	qualifies := func(r solve.Result) bool {
		candidate := &winner{Result: r, id: l.freeID(sturdyID), claim: doc.Claim{By: doc.BySearch, Titles: []string{sturdyTitle}}}
		if !chooseAgain {
			candidate.claim.Optimal, candidate.claim.Gap = proof(r.Total, bound, true)
		}
		tried := l.fit(candidate)
		if fatal = tried.fatal; len(fatal) == 0 {
			w, f, most = candidate, tried, r.Total-1
		}
		return len(fatal) == 0
	}
	// No plan survives a delay that it has no time for, so the first search, which
	// bars nothing else, bounds them all.
	barred := l.asked(doc.LateDelivery)
	for round := 0; round < sturdyRounds && l.spare > 0; round++ {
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
			r = l.solveLeavingOut(l.everything().without(l.Source.Suppliers, barred), limits).Result
		} else {
			r = l.solve(l.without(l.Source.Suppliers, barred), limits)
		}
		if round == 0 && barred[0].Kind == doc.LateDelivery {
			bound = max(bound, r.Bound)
		}
		if l.spare -= r.Work; !r.Found() || qualifies(r) {
			break
		}
	}
	l.spare = max(l.spare, sturdyWork/4)
	for _, one := range slices.SortedStableFunc(slices.Values(singles), func(a, b single) int { return cmp.Compare(a.Total, b.Total) }) {
		if l.rivals(one) && one.Total <= most && l.spare > 0 {
			qualifies(one.Result)
		}
	}
	return w, f
}

// asked returns the required disruptions of some kinds.
func (m *market) asked(kinds ...doc.Mishap) (disruptions []doc.Disruption) {
	for _, asked := range m.Request.Conditions {
		if slices.Contains(kinds, asked.Kind) {
			disruptions = append(disruptions, asked.Disruption)
		}
	}
	return disruptions
}

// without returns the problem of buying the market's needs from what some disruptions leave unharmed of some suppliers.
func (m *market) without(suppliers []doc.Supplier, barred []doc.Disruption) *solve.Problem {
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
					o.Left = spared(d, shop.Supplier, o.Offer, o.Left)
				} else if touches(d, shop.Supplier, o.Offer) {
					o.Offer = m.despite(d.Delay, shop.Terms, o.Offer)
				}
			}
		}
	}
	return m.problem(0, m.needs, shops)
}

// despite returns an offer as one that misses the deadline by each way of shipping that has no time for a delay.
func (m *market) despite(delay int64, t *doc.Terms, o *doc.Offer) *doc.Offer {
	tooLate := doc.Delivery{Unit: doc.OnDate, At: m.Request.Deadline.Add(1)}
	changed := *o
	changed.Exceptions = nil
	for _, way := range shippingWays(t) {
		misses := pricing.Arrival(m.Snapshot, t, way, o, paidAt(m.Snapshot, 0)).Add(delay) > m.Request.Deadline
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
