package planner

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/solve"
)

// A market is a snapshot indexed for many searches, during one call of [Propose].
type market struct {
	*doc.Snapshot
	*effort
	// listings holds the offers for each item, by supplier.
	listings [][]listing
	// needs are the items to buy, in the request's order: all of them, until optional ones are left out.
	needs []solve.Need
	// worked counts the steps taken for fallbacks, and robustLeft is what is left of robustWork.
	worked, robustLeft int64
}

// An effort is the context and the work count that all searches of one call of [Propose] share.
type effort struct {
	ctx context.Context
	// err is why a search was cut off. Every search after that finds nothing.
	err error
	// steps counts the work done so far.
	steps int64
}

// setUpWork is what putting one offer into a problem counts for, in the solver's steps.
const setUpWork = 100

type listing struct {
	supplier int
	offer    *doc.Offer
}

func newMarket(ctx context.Context, s *doc.Snapshot) *market {
	return (&effort{ctx: ctx}).market(s)
}

func (e *effort) market(s *doc.Snapshot) *market {
	m := &market{Snapshot: s, effort: e, robustLeft: robustWork, listings: make([][]listing, len(s.Request.Items))}
	for j := range s.Source.Suppliers {
		offers := s.Source.Suppliers[j].Offers
		for n := range offers {
			for _, name := range offers[n].Items {
				i := s.Item(name)
				m.listings[i] = append(m.listings[i], listing{j, &offers[n]})
			}
			e.steps += int64(len(offers[n].Items))
		}
	}
	return m.everything()
}

// A waiver relaxes rules that a world will enforce, to find the purchase that comes nearest to working.
type waiver struct{ stock, minimum, refusals bool }

// waivers is sorted from the mildest.
var waivers = [...]waiver{{}, {minimum: true}, {stock: true}, {stock: true, minimum: true}, {refusals: true}}

func (m *market) basket(suppliers []doc.Supplier, w waiver) *solve.Problem {
	return m.problem(0, m.needs, allShops(suppliers, w))
}

func (m *market) problem(round int, needs []solve.Need, shops []solve.Shop) *solve.Problem {
	for _, shop := range shops {
		for _, o := range shop.Offers {
			m.steps += setUpWork + int64(min(len(needs), len(o.Items))*len(o.Prices)+len(o.Items))
		}
	}
	return solve.New(m.Snapshot, m.PaidAt(round), needs, shops)
}

func allShops(suppliers []doc.Supplier, w waiver) []solve.Shop {
	shops := make([]solve.Shop, len(suppliers))
	for j := range suppliers {
		supplier := &suppliers[j]
		terms := supplier.Terms
		if w.minimum {
			terms.MinimumOrder = 0
		}
		shops[j] = solve.Shop{Supplier: supplier, Terms: &terms, Offers: make([]solve.Offer, len(supplier.Offers)), WaivesRefusals: w.refusals}
		for n := range supplier.Offers {
			o := solve.Offer{Offer: &supplier.Offers[n], Left: solve.Plenty}
			if !w.stock {
				o.Left = stockLeft(o.Offer, 0)
			}
			shops[j].Offers[n] = o
		}
	}
	return shops
}

func stockLeft(o *doc.Offer, taken int64) int64 {
	if o.Stock == nil {
		return solve.Plenty
	}
	return max(0, *o.Stock-taken)
}

func noExtras(s *doc.Snapshot) bool { return s.Request.NoExtraUnits || s.Rules == doc.FirstRules }

func (m *market) solve(p *solve.Problem, limits solve.Limits) solve.Result {
	limits.NoExtras = limits.NoExtras || noExtras(m.Snapshot)
	return m.solveAsGiven(p, limits)
}

// solveAsGiven runs one search, and keeps its error for [Propose] to return.
func (e *effort) solveAsGiven(p *solve.Problem, limits solve.Limits) solve.Result {
	var r solve.Result
	if !e.cutOff() {
		r, e.err = p.Solve(e.ctx, limits)
		e.steps += r.Work
	}
	return r
}

// solveLeavingOut is [market.solve] for a purchase that may leave out optional needs.
func (m *market) solveLeavingOut(p *solve.Problem, limits solve.Limits) solve.Result {
	var f solve.Result
	if limits.NoExtras = noExtras(m.Snapshot); !m.cutOff() {
		f, m.err = p.Fit(m.ctx, limits)
		m.steps += f.Work
	}
	return f
}

func (m *market) affordable(work int64) solve.Limits {
	return solve.Limits{Most: m.Request.Budget, By: m.Request.Deadline, Work: work}
}

// cutOff reports whether the context has ended, or a search has failed.
func (e *effort) cutOff() bool {
	if e.err == nil {
		e.err = e.ctx.Err()
	}
	return e.err != nil
}
