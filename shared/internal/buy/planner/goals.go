package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The work allowed for the cheapest plan, in the steps of [solve.Limits].
// Every other search gets a part of that.
const (
	workPerLine = 30_000
	leastWork   = 60_000_000
	mostWork    = 500_000_000
	// leastWorkPerLine outranks mostWork, since a huge problem needs that much to find a good plan.
	leastWorkPerLine = 1_700
	// mostOtherWork is the most of which the other searches get their parts.
	mostOtherWork = 300_000_000
	// The cheapest plan of a small problem may take smallWork, or provingWork if that is likely to end in a proof.
	smallWork        = 400_000_000
	provingWork      = 4_000_000_000
	mostProvingLines = 10_000
)

func workFor(p *solve.Problem) int64 {
	lines := int64(p.Size())
	return max(min(workPerLine*lines, mostWork), leastWork, leastWorkPerLine*lines)
}

// workForCheapest returns the work for the search that matters most, which is more than [workFor] where that pays.
func workForCheapest(p *solve.Problem) int64 {
	switch {
	case p.Linear() && p.Size() <= mostProvingLines:
		return max(workFor(p), provingWork)
	case p.Small():
		return max(workFor(p), smallWork)
	}
	return workFor(p)
}

type goal struct {
	id, title string
	// within holds the limits under which the cheapest purchase is the goal's best.
	within solve.Limits
	// bound is the least that one of those could cost.
	bound money.Amount
	// doubt describes a better plan that the search could neither find nor rule out.
	doubt string
	// extras says what extra units do for extrasFor, the goal's best purchase when they were checked.
	extras    *doc.Extras
	extrasFor []solve.Order
}

type goalSearch struct {
	*market
	problem      *solve.Problem
	work         int64
	cheapestWork int64
	// found holds every purchase that any search came upon. Each goal takes its
	// best from all of them, so that no plan is beaten at its own goal by another.
	found []solve.Result
	// gaveUp means that some search ran out of work with nothing found.
	gaveUp bool
	// moreMayFit means that a better choice of optional items could not be ruled out.
	moreMayFit bool

	cheapest, anyDate, fastest, fewest goal
}

// searchCheapest decides which optional items to buy, and looks for the cheapest purchase that arrives in time,
// starting from the singles.
func (m *market) searchCheapest(singles []single) *goalSearch {
	chosen, incumbent, sure := m.chooseItems(singles)
	l := &goalSearch{market: chosen, problem: chosen.basket(m.Source.Suppliers, waiver{}), moreMayFit: !sure}
	l.work = min(workFor(l.problem), mostOtherWork)
	for _, one := range singles {
		if one.waived == 0 && l.buysNeeds(one.Result) {
			l.found = append(l.found, one.Result)
		}
	}
	l.cheapest = goal{id: "cheapest", title: "Cheapest in time", within: solve.Limits{Most: money.Beyond, By: m.Request.Deadline}}
	if incumbent.Found() {
		l.found, l.cheapest.bound = append(l.found, incumbent), incumbent.Bound
	}
	if !incumbent.Found() || !incumbent.Proved {
		l.cheapestWork = l.pursue(&l.cheapest, workForCheapest(l.problem))
	}
	return l
}

func (m *market) search(singles []single) *goalSearch {
	l := m.searchCheapest(singles)
	l.anyDate = goal{id: "cheapest-any-date", title: "Cheapest whatever the date", within: solve.Limits{Most: money.Beyond}}
	arrivals := l.problem.Arrivals()
	if l.anyDate.bound = l.cheapest.bound; len(arrivals) > 0 && arrivals[len(arrivals)-1] > m.Request.Deadline {
		l.pursue(&l.anyDate, max(l.work/2, min(workForCheapest(l.problem)/4, 2*l.cheapestWork)))
	}

	// The other two goals keep to the deadline, and then to the budget, if any plan does.
	base := l.cheapest
	if !l.best(base.within).Found() {
		base = l.anyDate
	}
	cheapest := l.best(base.within)
	if cheapest.Total <= m.Request.Budget {
		base.within.Most = m.Request.Budget
	}
	l.fastest = goal{id: "fastest", title: "Fastest", within: base.within, bound: base.bound}
	l.fewest = goal{id: "fewest-parcels", title: "Fewest parcels", within: base.within, bound: base.bound}
	if cheapest.Found() {
		sooner, _ := slices.BinarySearch(arrivals, cheapest.Arrives)
		l.bisect(&l.fastest, sooner, "a plan that is faster", func(limits *solve.Limits, n int) { limits.By = arrivals[n] })
		l.bisect(&l.fewest, len(cheapest.Orders)-1, "a plan with fewer parcels", func(limits *solve.Limits, n int) { limits.Parcels = n + 1 })
	}
	l.checkExtras()
	l.noteBudget(&l.fastest, func(a, b solve.Result) bool { return a.Arrives < b.Arrives })
	l.noteBudget(&l.fewest, func(a, b solve.Result) bool { return len(a.Orders) < len(b.Orders) })
	return l
}

// noteBudget adds "within budget" to a goal's title if a dearer purchase is known to beat its best.
func (l *goalSearch) noteBudget(g *goal, beats func(a, b solve.Result) bool) {
	best := l.best(g.within)
	if slices.ContainsFunc(l.found, func(r solve.Result) bool { return r.Total > g.within.Most && beats(r, best) }) {
		g.title += " within budget"
	}
}

// goals returns the goals in the order in which they give a plan its name.
func (l *goalSearch) goals() []*goal { return []*goal{&l.cheapest, &l.fastest, &l.fewest, &l.anyDate} }

func (l *goalSearch) checkExtras() {
	var extrasFor []solve.Result
	for _, g := range l.goals() {
		r := l.best(g.within)
		if !r.Found() || slices.ContainsFunc(extrasFor, func(other solve.Result) bool { return sameOrders(other.Orders, r.Orders) }) {
			continue
		}
		limits := g.within
		if limits.Work = l.work / 4; g == &l.cheapest {
			limits.Work = max(l.work, l.cheapestWork)
		}
		r, g.extras = l.withExtras(r, func() *solve.Problem { return l.problem }, limits)
		l.found, extrasFor, g.extrasFor = append(l.found, r), append(extrasFor, r), r.Orders
	}
}

// pursue looks for a purchase that serves a goal more cheaply than any found so far, and returns the work that took.
func (l *goalSearch) pursue(g *goal, work int64) int64 {
	limits := g.within
	if known := l.best(limits); known.Found() {
		limits.Most = known.Total - 1
	}
	limits.Work = work
	r := l.run(limits)
	g.bound = r.Bound
	return r.Work
}

// bisect finds the tightest of a goal's limits that leaves a purchase, and then the cheapest purchase within it.
// tighten sets limit n, where 0 is the tightest and the cheapest purchase meets limit last.
func (l *goalSearch) bisect(g *goal, last int, doubt string, tighten func(limits *solve.Limits, n int)) {
	low, high := 0, last
	for low < high {
		middle, probe := (low+high)/2, g.within
		tighten(&probe, middle)
		probe.Any, probe.Work = true, l.work/16
		r := l.best(probe)
		if !r.Found() {
			r = l.run(probe)
		}
		switch {
		case r.Found():
			high = middle
		case r.Proved:
			low, g.doubt = middle+1, "" // That rules out the tighter limits too.
		default:
			low, g.doubt = middle+1, doubt
		}
	}
	if tighten(&g.within, high); high < last {
		bound := g.bound
		l.pursue(g, l.work/4)
		g.bound = max(g.bound, bound)
	}
}

func (l *goalSearch) run(limits solve.Limits) solve.Result {
	r := l.solve(l.problem, limits)
	l.gaveUp = l.gaveUp || !r.Proved && !r.Found()
	if r.Found() {
		l.found = append(l.found, r)
	}
	return r
}

// best returns the cheapest purchase found within some limits. A tie goes to
// one without extra units, then to fewer parcels, and then to the earlier arrival.
func (l *goalSearch) best(within solve.Limits) solve.Result {
	var best solve.Result
	for _, r := range l.found {
		if r.Total > within.Most || within.By != 0 && r.Arrives > within.By || within.Parcels != 0 && len(r.Orders) > within.Parcels {
			continue
		}
		if !best.Found() || r.Total < best.Total || r.Total == best.Total && cmp.Or(compareBools(l.hasExtras(r.Orders...), l.hasExtras(best.Orders...)),
			cmp.Compare(len(r.Orders), len(best.Orders)), cmp.Compare(r.Arrives, best.Arrives)) < 0 {
			best = r
		}
	}
	return best
}

func (l *goalSearch) soonest() calendar.Instant { return l.best(l.fastest.within).Arrives }

// A winner is a purchase that is best at some goals.
type winner struct {
	solve.Result
	id        string
	rationale doc.Rationale
	doubts    []string // its goals'
}

// winners returns the distinct purchases that are best at some goal, each named for the first.
func (l *goalSearch) winners() (winners []*winner) {
	for _, g := range l.goals() {
		r := l.best(g.within)
		if !r.Found() {
			continue
		}
		n := slices.IndexFunc(winners, func(w *winner) bool { return sameOrders(w.Orders, r.Orders) })
		if n < 0 {
			n, winners = len(winners), append(winners, &winner{Result: r, id: l.freeID(g.id), rationale: doc.Rationale{By: doc.BySearch, Optimal: true}})
			if sameOrders(g.extrasFor, r.Orders) {
				winners[n].rationale.Extras = g.extras
			}
		}
		rationale := &winners[n].rationale
		rationale.Titles = append(rationale.Titles, g.title)
		optimal, gap := proof(r.Total, g.bound, g.doubt == "")
		if optimal {
			continue
		}
		if rationale.Optimal = false; rationale.Gap == nil || *gap > *rationale.Gap {
			rationale.Gap = gap
		}
		if g.doubt != "" {
			winners[n].doubts = append(winners[n].doubts, g.doubt)
		}
	}
	return winners
}

// caveats say what the search could not rule out about a winner, as a plan with an ID. How much cheaper another plan
// could be is in its rationale.
func (w *winner) caveats(id string) []string {
	if len(w.doubts) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The search stopped at its limit before it could rule out %s than plan %s.", strings.Join(w.doubts, ", or "), id)}
}

// proof returns whether a total is proved optimal by a lower bound, or else the gap.
func proof(total, bound money.Amount, sure bool) (optimal bool, gap *money.Amount) {
	if sure && bound >= total {
		return true, nil
	}
	return false, new(max(0, total-bound))
}

func sameOrders(a, b []solve.Order) bool {
	return slices.EqualFunc(a, b, func(a, b solve.Order) bool {
		return a.Supplier == b.Supplier && a.Choice == b.Choice && slices.Equal(a.Lines, b.Lines)
	})
}

// freeID returns id, with a number if a supplier has that name.
func (m *market) freeID(id string) string {
	free := id
	for n := 2; m.Source.Supplier(free) != nil; n++ {
		free = fmt.Sprint(id, "-", n)
	}
	return free
}
