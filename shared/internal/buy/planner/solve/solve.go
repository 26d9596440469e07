// Package solve finds the cheapest way to buy some items from some shops.
//
// # The space
//
// A purchase has at most one order for each shop, with one shipping option and at most one code, and
// an order has at most one line for each item and offer. A line holds any quantity that can be ordered,
// however much more that is than its item needs. An offer's lines share its stock, and each order meets its minimum.
// An order has no code that takes nothing off it, unless the shop has quoted it so.
//
// # The method
//
// This is a facility location problem, solved by depth-first branch and bound. A facility is one way of ordering
// from a shop, its floor is the least that the goods must cost there, and an arc is a line at a facility.
// The search branches on opening facilities, and then on the quantities of arcs.
//
// The lower bounds come from Lagrangian relaxation: buying each item in full is rewarded by a dual price instead of
// being required, which leaves an independent subproblem for each facility. [search.run] picks one of two ways to find the prices:
//
//   - The volume algorithm, a subgradient method (lagrangian.go), in fixed-point integers that are rounded towards a valid bound.
//   - Column generation (columngen.go, branchandprice.go), in floating point less a safety margin. Each product is converted
//     explicitly before it is added, which stops compilers from fusing the two, so every machine takes the same steps.
//
// Both know only the shops' terms. Where a shop has quoted other totals, quoted.go runs the search several times.
// Bounds only rule purchases out: whatever is returned was priced by package pricing.
package solve

import (
	"context"
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Need is some units of an item.
type Need struct {
	Item  string
	Units int64
	// Optional lets [Problem.Fit] leave it out. [Problem.Solve] buys it all the same.
	Optional bool
}

// A Shop is a supplier as one purchase sees it.
type Shop struct {
	Supplier *doc.Supplier
	// Terms price the order. They need not be the supplier's own.
	Terms  *doc.Terms
	Offers []Offer
	// Ways, unless nil, are the only ways in which the order may be placed.
	Ways []pricing.Way
	// Joins means that the lines are added to another order, so that no quote of the supplier's is for them.
	Joins          bool
	WaivesRefusals bool

	// only, if set, is the one quoted order that may be placed here. See [Shop.restrictedTo].
	only *quotedOrder
	// raised means that the minimum order was raised to rule out a quoted order.
	raised bool
}

// An Offer is one that may be bought, with how many are left.
type Offer struct {
	*doc.Offer
	Left int64
}

// Plenty is what is left of an offer whose stock is no limit.
const Plenty = math.MaxInt64

// Limits constrain a search.
type Limits struct {
	// Most is the most that a purchase may cost; money.Beyond allows any.
	Most money.Amount
	// By, unless absent, is when everything must have arrived.
	By calendar.Instant
	// Parcels, unless 0, is the most orders that a purchase may have.
	Parcels int
	// NoExtras rules out a purchase with a line that could be cheaper, or be left out, and still cover its item.
	NoExtras bool
	// Any ends the search at the first purchase that it finds.
	Any bool
	// Work ends the search after about so many steps, each of which
	// weighs one quantity of one line.
	Work int64
}

// An Order is what a purchase buys from one shop, sorted as the needs are.
type Order struct {
	Supplier *doc.Supplier
	doc.Choice
	Lines []doc.Line
}

// A Result is the best purchase that a search found.
type Result struct {
	// Orders is sorted as the shops are, and empty if nothing was found.
	Orders  []Order
	Total   money.Amount
	Arrives calendar.Instant
	// Bound is the least that a purchase within the limits could cost.
	Bound money.Amount
	// Proved means that there is no cheaper purchase or, if none was found, none at all.
	Proved bool
	// Sure means that no better choice of items was missed for lack of work. [Problem.Solve] leaves it false.
	Sure bool
	Work int64
}

// Found reports whether r holds a purchase.
func (r Result) Found() bool { return len(r.Orders) > 0 }

// Solve returns the cheapest purchase within some limits. The same problem and
// limits always give the same result. It fails only when ctx is done.
func (p *Problem) Solve(ctx context.Context, limits Limits) (Result, error) {
	r, _, err := p.solve(ctx, limits, omittable{})
	return r, err
}

// solve is Solve that may leave items out, and also returns their positions.
func (p *Problem) solve(ctx context.Context, limits Limits, leave omittable) (r Result, leftOut []int, err error) {
	if slices.ContainsFunc(p.shops, func(sh shop) bool { return sh.hasQuotes() || sh.hasRefusals() }) {
		return p.solveQuoted(ctx, limits, leave)
	}
	return p.solveByTerms(ctx, limits, leave)
}

func (p *Problem) solveByTerms(ctx context.Context, limits Limits, leave omittable) (r Result, leftOut []int, err error) {
	s := newSearch(ctx, p, limits, leave)
	s.run()
	if err := ctx.Err(); err != nil {
		return Result{}, nil, err
	}
	r = Result{Bound: min(s.unexplored, s.cutoff), Proved: s.unexplored >= s.cutoff, Work: s.work}
	if s.best != nil {
		leftOut = s.fillResult(&r)
		r.Bound, r.Proved = min(r.Bound, r.Total), r.Bound >= r.Total
	}
	return r, leftOut, nil
}
