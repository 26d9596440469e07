package solve

import (
	"cmp"
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file finds the cheapest purchase when shops have quoted, for some orders, other totals than their terms give.
//
// It covers the purchases with parts, each of which the search by terms can bound. The first part is the problem
// as given. Each set of bargains, which are orders quoted below their terms, makes another part, with its shops held to them.
// When the best of a part has an order that is quoted above its terms, the part is split into the purchases with
// that order and those without. A part that is not settled keeps its bound, so the result claims no more than is known.

// Limits on the parts after the first. Together they may take as much work again as the first.
const (
	mostParts = 256
	// partWork is what setting up a part counts for, for each line of the problem.
	partWork = 100
)

// A part is some of a problem's purchases.
type part struct {
	shops []Shop
	// bound is the least that one of them could cost.
	bound money.Amount
	// bargains are those that further parts may add to this one's.
	bargains []*quotedOrder
	// plain rules out extra units, whatever the limits say.
	plain bool
}

// A quotedSearch goes through the parts of one problem.
type quotedSearch struct {
	*Problem
	ctx   context.Context
	leave leeway
	// limits has its Most lowered to just under each purchase that is found.
	limits Limits

	waiting []part
	best    Result
	leftOut []int
	// unsettled is the least bound of the parts that were given up.
	unsettled money.Amount
	// saving is the most that bargains can take off one purchase.
	saving money.Amount
	work   int64
}

func (sh *Shop) hasQuotes() bool {
	return sh.Supplier != nil && len(sh.Supplier.Quotes) > 0 && !sh.Joins
}

// solveQuoted is [Problem.solve] for a problem with quotes.
func (p *Problem) solveQuoted(ctx context.Context, limits Limits, leave leeway) (Result, []int, error) {
	q := &quotedSearch{Problem: p, ctx: ctx, leave: leave, limits: limits, unsettled: limits.Most + 1}
	var first part
	for _, sh := range p.shops {
		if !sh.standIn {
			first.shops = append(first.shops, sh.Shop)
		}
	}
	first.bargains, q.saving = q.bargains(first.shops)
	if err := q.search(first, p, limits.Work); err != nil {
		return Result{}, nil, err
	}
	end := q.work + limits.Work
	for searched := 0; len(q.waiting) > 0; {
		next := q.waiting[0]
		switch q.waiting = q.waiting[1:]; {
		case next.bound > q.limits.Most:
		case searched == mostParts, q.work >= end, limits.Any && q.best.Found():
			q.giveUp(next.bound)
		default:
			searched++
			q.work += partWork * int64(p.Size())
			if err := q.search(next, New(p.snapshot, p.paid, p.needs, next.shops), limits.Work/4); err != nil {
				return Result{}, nil, err
			}
		}
	}
	r := q.best
	r.Bound, r.Proved, r.Work = min(q.unsettled, q.limits.Most+1), q.unsettled > q.limits.Most, q.work
	return r, q.leftOut, nil
}

func (q *quotedSearch) giveUp(bound money.Amount) { q.unsettled = min(q.unsettled, bound) }

// bargains returns the quoted orders that may cost less than their terms give, the greatest
// saving first, and the most that they can save together.
func (q *quotedSearch) bargains(shops []Shop) (all []*quotedOrder, saving money.Amount) {
	for j := range shops {
		if !shops[j].hasQuotes() {
			continue
		}
		var most money.Amount
		for n := range shops[j].Supplier.Quotes {
			if o := q.quotedOrder(&shops[j], &shops[j].Supplier.Quotes[n]); o != nil && o.saving > 0 {
				all, most = append(all, o), max(most, o.saving)
			}
		}
		saving = saving.Plus(most)
	}
	slices.SortStableFunc(all, func(a, b *quotedOrder) int { return cmp.Compare(b.saving, a.saving) })
	return all, saving
}

// search finds the best of a part by its terms, keeps it if it is the best so far, and adds the parts that follow from it.
func (q *quotedSearch) search(at part, problem *Problem, work int64) error {
	limits := q.limits
	limits.Work, limits.NoExtras = work, limits.NoExtras || at.plain
	r, leftOut, err := problem.solveByTerms(q.ctx, limits, q.leave)
	if err != nil {
		return err
	}
	q.work += r.Work
	q.addBargains(at, r.Bound)
	at.bound = max(at.bound, r.Bound)
	if r.Found() {
		q.weigh(at, r, leftOut)
	} else if !r.Proved {
		q.giveUp(at.bound)
	}
	return nil
}

// addBargains adds a part for each further bargain, given what a part's purchases cost at least without any.
func (q *quotedSearch) addBargains(at part, bound money.Amount) {
	var held money.Amount
	var parcels int
	for _, sh := range at.shops {
		if sh.held != nil {
			held, parcels = held.Plus(sh.held.total), parcels+1
		}
	}
	if q.limits.Parcels != 0 && parcels == q.limits.Parcels {
		return
	}
	for n, o := range at.bargains {
		j := shopOf(at.shops, o.supplier)
		if least := max(bound-q.saving, held.Plus(o.total)); at.shops[j].held == nil && least <= q.limits.Most {
			q.waiting = append(q.waiting, part{shops: replaced(at.shops, j, at.shops[j].heldTo(o)), bound: least, bargains: at.bargains[n+1:]})
		}
	}
}

// weigh prices the best purchase of a part as it is quoted. If that does not settle the part, it splits it or gives it up.
func (q *quotedSearch) weigh(at part, r Result, leftOut []int) {
	var total money.Amount
	usable, suspect := true, -1
	for k := range r.Orders {
		o := &r.Orders[k]
		sh := &at.shops[shopOf(at.shops, o.Supplier)]
		if sh.held != nil && !q.complete(o, sh.held, leftOut) {
			q.giveUp(at.bound)
			return
		}
		if refused := sh.refusal(o); refused != nil {
			q.avoid(at, shopOf(at.shops, o.Supplier), refused)
			return
		}
		bill := q.bill(sh, o)
		total = total.Plus(bill.Total(q.termsOf(sh)))
		// A code that takes nothing off makes another order of a quoted one, but the shop would ask no less for it.
		idleCode := sh.held == nil && bill.Code != nil && bill.Discount() == 0 && bill.Beyond == 0
		usable = usable && !idleCode
		if suspect < 0 && (idleCode || sh.held == nil && bill.Beyond > 0) {
			suspect = k
		}
	}
	// The same goes for spare units that only reach a raised minimum.
	raised := slices.ContainsFunc(at.shops, func(sh Shop) bool { return sh.raised })
	if (raised || q.limits.NoExtras) && q.hasExtras(r.Orders) {
		if q.giveUp(at.bound); !q.limits.NoExtras && !at.plain {
			q.waiting = append(q.waiting, part{shops: at.shops, bound: at.bound, plain: true})
		}
		return
	}
	if usable && total <= q.limits.Most {
		q.best, q.leftOut, q.limits.Most = Result{Orders: r.Orders, Total: total, Arrives: q.arrival(at.shops, r)}, leftOut, total-1
	}
	if suspect < 0 || !q.split(at, &r.Orders[suspect]) {
		q.giveUp(at.bound) // That costs nothing if the purchase is at the bound.
	}
}

// termsOf returns the terms that price a shop's order as it is really placed.
func (q *quotedSearch) termsOf(sh *Shop) *doc.Terms {
	if sh.held != nil {
		return sh.held.terms
	}
	return sh.Terms
}

// bill returns an order's bill under its shop's terms, with what was quoted beyond them.
func (q *quotedSearch) bill(sh *Shop, o *Order) pricing.Bill {
	bill := pricing.Bill{Way: pricing.WayOf(q.termsOf(sh), o.Choice)}
	for _, line := range o.Lines {
		offer := o.Supplier.Offer(line.Offer)
		bill.Add(offer, q.currency.Line(pricing.Each(offer, line.Quantity, q.paid), line.Quantity))
	}
	if sh.hasQuotes() {
		bill.Beyond = pricing.Beyond(q.snapshot, o.Supplier, o.Choice, o.Lines)
	}
	return bill
}

// split adds parts that between them have the purchases of one, and none of which prices an order
// by its terms. It reports whether they are sure to have them all.
func (q *quotedSearch) split(at part, o *Order) (whole bool) {
	j := shopOf(at.shops, o.Supplier)
	sh := at.shops[j]
	with := func(changed Shop) part {
		return part{shops: replaced(at.shops, j, changed), bound: at.bound, plain: at.plain}
	}
	// The parts with another supplier or another choice go first, since work may run out.
	if quote := o.Supplier.Quote(o.Lines, o.Choice); quote != nil {
		if held := q.quotedOrder(&sh, quote); held != nil {
			q.waiting = slices.Insert(q.waiting, 0, with(sh.heldTo(held)))
			whole = true
		}
	}
	// Any other order there ships in another way or has another code, has less of some offer, or has more goods.
	other := sh
	other.Ways = slices.DeleteFunc(slices.Clone(sh.Ways), func(way pricing.Way) bool { return way.Choice() == o.Choice })
	if len(other.Ways) == 0 {
		other.Offers = nil
	}
	q.waiting = slices.Insert(q.waiting, 0, with(other))

	sh.Ways = []pricing.Way{pricing.WayOf(sh.Terms, o.Choice)}
	more, terms := sh, *sh.Terms
	terms.MinimumOrder = q.bill(&sh, o).Goods + 1
	more.Terms, more.raised = &terms, true
	q.waiting = append(q.waiting, with(more))

	for _, line := range doc.NewQuote(o.Lines, o.Choice).Lines {
		less := sh
		less.Offers = slices.Clone(sh.Offers)
		less.Offers[sh.offer(line.Offer)].Left = line.Quantity - 1
		q.waiting = append(q.waiting, with(less))
	}
	return whole && q.moreCostsMore(j)
}

// moreCostsMore reports whether adding to an order at a shop always adds to the cost of its goods.
func (p *Problem) moreCostsMore(j int) bool {
	return !slices.ContainsFunc(p.lines[p.shops[j].from:p.shops[j].to], func(l line) bool {
		return len(l.offer.Prices) > 1 || p.tiers[l.from].perStep <= 0
	})
}

// hasExtras reports whether some line of a purchase could cost less and still cover its item.
func (p *Problem) hasExtras(orders []Order) bool {
	surplus := map[string]int64{}
	for _, need := range p.needs {
		surplus[need.Item] = -need.Units
	}
	for _, o := range orders {
		for _, line := range o.Lines {
			surplus[line.Item] += line.Quantity * o.Supplier.Offer(line.Offer).Pack
		}
	}
	for _, o := range orders {
		for _, line := range o.Lines {
			offer := o.Supplier.Offer(line.Offer)
			cost := func(quantity int64) money.Amount {
				return p.currency.Line(pricing.Each(offer, quantity, p.paid), quantity)
			}
			least := line.Quantity - surplus[line.Item]/offer.Pack
			cheaper := func(price doc.Price) bool {
				quantity := offer.RoundUp(max(least, price.From))
				return quantity < line.Quantity && cost(quantity) < cost(line.Quantity)
			}
			if least <= 0 && cost(line.Quantity) > 0 || slices.ContainsFunc(offer.Prices, cheaper) {
				return true
			}
		}
	}
	return false
}

// shopOf returns the position of a supplier's shop.
func shopOf(shops []Shop, supplier *doc.Supplier) int {
	return slices.IndexFunc(shops, func(sh Shop) bool { return sh.Supplier == supplier })
}

// replaced returns a copy of shops with another at one position.
func replaced(shops []Shop, j int, sh Shop) []Shop {
	shops = slices.Clone(shops)
	shops[j] = sh
	return shops
}
