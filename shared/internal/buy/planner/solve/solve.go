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
// This is facility location. Each way of ordering from a shop is a facility, called a stall,
// and each line that a stall could hold is an arc. The least goods that a stall takes are its floor.
// The search is depth first. It branches on stalls, and then on the quantities of arcs.
// Its bounds are Lagrangian: each item gets a price, at which the problem falls apart by stall.
// There are two ways to find the prices, and [search.run] says when each is used.
//
// The first also puts a reward on each floor, moves prices and rewards by the volume algorithm, and lifts the
// result by filling each item exactly. Its bounds are fixed-point integers, rounded so that they stay bounds.
//
// The second is column generation over whole orders, called patterns, each of which reaches its floor exactly.
// Its bounds are floating point, less a margin for rounding. Each product that is added to something is first
// converted explicitly, so that no compiler fuses the two, and every machine takes the same steps.
//
// That search knows only the shops' terms. Where a shop has quoted otherwise for some orders, quoted.go runs it several times.
//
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
	Joins bool
	// WaivesRefusals allows the orders that the supplier has refused.
	WaivesRefusals bool

	// held, if set, is the one quoted order that may be placed here. See [Shop.heldTo].
	held *quotedOrder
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

// Limits narrow a search.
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
	// Work is the steps taken.
	Work int64
}

// Found reports whether r holds a purchase.
func (r Result) Found() bool { return len(r.Orders) > 0 }

// Solve returns the cheapest purchase within some limits. The same problem and
// limits always give the same result. It fails only when ctx is done.
func (p *Problem) Solve(ctx context.Context, limits Limits) (Result, error) {
	r, _, err := p.solve(ctx, limits, leeway{})
	return r, err
}

// solve is Solve with leeway to leave items out. It also returns the positions of those that it left out.
func (p *Problem) solve(ctx context.Context, limits Limits, leave leeway) (r Result, leftOut []int, err error) {
	if slices.ContainsFunc(p.shops, func(sh shop) bool { return sh.hasQuotes() || sh.hasRefusals() }) {
		return p.solveQuoted(ctx, limits, leave)
	}
	return p.solveByTerms(ctx, limits, leave)
}

// solveByTerms is solve without regard to quotes.
func (p *Problem) solveByTerms(ctx context.Context, limits Limits, leave leeway) (r Result, leftOut []int, err error) {
	s := newSearch(ctx, p, limits, leave)
	s.run()
	if err := ctx.Err(); err != nil {
		return Result{}, nil, err
	}
	r = Result{Bound: min(s.unexplored, s.cutoff), Proved: s.unexplored >= s.cutoff, Work: s.work}
	if s.best != nil {
		leftOut = s.spellOut(&r)
		r.Bound, r.Proved = min(r.Bound, r.Total), r.Bound >= r.Total
	}
	return r, leftOut, nil
}
