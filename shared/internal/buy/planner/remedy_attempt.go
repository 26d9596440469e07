package planner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file finds out whether a changed request would have a plan that qualifies.

// A depth is how closely an attempt follows [Propose].
type depth int

const (
	// quick accepts any purchase that a short search finds. It serves the steps of a bisection.
	quick depth = iota
	// exact runs the search for the cheapest plan, as Propose would for the required items.
	exact
	// full also chooses the optional items, so that its figures are those of the plan that would be recommended.
	full
)

// orderDrift is how much later a request that orders now may be rehearsed again.
const orderDrift = calendar.Hour

// An attempter tries changes to one request, and caches the results.
type attempter struct {
	*market
	// drift, unless 0, is a delay in ordering that a new deadline must allow for.
	drift int64
	// outcomes holds nil for an attempt that failed. cheapest holds purchases, which do not depend on the budget.
	outcomes map[string]*qualification
	cheapest map[string][]solve.Result
}

// attempt returns the figures of a plan that qualifies after a change, or nil if none was found.
func (a *attempter) attempt(change doc.Remedy, d depth) *qualification {
	q := a.attemptLater(change, 0, d)
	if q == nil || change.Deadline == 0 || a.drift == 0 {
		return q
	}
	later := a.attemptLater(change, a.drift, quick)
	if later == nil {
		return nil
	}
	worst := *q
	worst.mostSpent, worst.latest = max(q.mostSpent, later.mostSpent), max(q.latest, later.latest)
	return &worst
}

func (a *attempter) attemptLater(change doc.Remedy, delay int64, d depth) *qualification {
	if remedyID(&change) == "" {
		return nil // That is the request as it stands.
	}
	if d == quick && (a.threatened() || len(a.Request.Plans) > 0) || d == full && !a.hasOptional() {
		d = exact
	}
	basket := fmt.Sprintf("%q %d %d %v %t %d", change.Drop, change.Deadline, change.Times, change.Quantities, change.ExtraUnits, delay)
	key := fmt.Sprint(basket, " ", change.Budget, " ", d)
	q, known := a.outcomes[key]
	if s := a.With(&change); !known && len(s.Request.Items) > 0 {
		s.Request.OrderAt = s.Request.OrderAt.Add(delay)
		q = a.attemptIn(a.effort.market(s), basket, d)
		a.outcomes[key] = q
	}
	return q
}

// attemptIn does the least search that decides an attempt. Most need neither fallbacks nor the other goals.
func (a *attempter) attemptIn(m *market, basket string, d depth) *qualification {
	var purchases []solve.Result
	switch {
	case d == full:
	case d == quick && m.hasRequired():
		problem := m.requiredOnly(nil).basket(m.Source.Suppliers, waiver{})
		limits := m.affordable(workFor(problem) / 16)
		limits.Any = true
		purchases = append(purchases, m.solve(problem, limits))
	default:
		if _, known := a.cheapest[basket]; !known {
			a.cheapest[basket] = m.cheapestRequired()
		}
		purchases = a.cheapest[basket]
	}
	promising := d == full
	for _, r := range purchases {
		if !r.Found() || !m.works(r) {
			continue
		}
		if q := m.qualify(plainPlan(m.Snapshot, "attempt", doc.Rationale{By: doc.BySearch}, m.orders(r, 0))); q != nil {
			return q
		}
		if promising = true; len(m.Request.Plans) == 0 && m.threatened() {
			if f := m.harden(&winner{Result: r, id: "attempt"}); len(f.fatal) == 0 {
				if q := m.qualify(f.Plan); q != nil {
					return q
				}
			}
			m.robustLeft = robustWork
		}
	}
	if !promising && (d == quick && m.hasRequired() || !m.fitsWithOptional()) {
		return nil
	}
	if e := m.recommend(m.propose()); e != nil {
		return e.qualification
	}
	return nil
}

// cheapestRequired returns the cheapest purchase in time of the items that cannot be left out or,
// if the request names plans, that of each named supplier, the cheapest first.
func (m *market) cheapestRequired() (purchases []solve.Result) {
	bare := m.requiredOnly(m.Source.Suppliers).allRequired()
	singles := bare.singles()
	if len(m.Request.Plans) == 0 {
		l := bare.searchCheapest(singles)
		return append(purchases, l.best(l.cheapest.within))
	}
	for _, one := range singles {
		if one.waived == 0 {
			purchases = append(purchases, one.Result)
		}
	}
	slices.SortStableFunc(purchases, func(a, b solve.Result) int { return cmp.Compare(a.Total, b.Total) })
	return purchases
}

func (m *market) allRequired() *market {
	other := *m
	other.needs = slices.Clone(m.needs)
	for i := range other.needs {
		other.needs[i].Optional = false
	}
	return &other
}

// fitsWithOptional reports whether a purchase with optional items is within the budget and the deadline. One can be
// where the required items alone are not, by reaching a threshold, or when every item is optional.
func (m *market) fitsWithOptional() bool {
	if !m.hasOptional() {
		return false
	}
	problem := m.basket(m.Source.Suppliers, waiver{})
	return m.solveLeavingOut(problem, m.affordable(workFor(problem)/16)).Found()
}

// noLimit is a budget that rules nothing out.
const noLimit = money.Max

// someday returns a deadline that rules nothing out.
func (m *market) someday() calendar.Instant { return m.Request.Deadline.Add(3 * doc.MaxDelay) }
