package solve

import (
	"cmp"
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file finds the cheapest purchase when shops have quoted some orders at other totals than their terms give.
//
// It is an outer branch and bound over parts of the space, each searched by terms. The first part is the whole problem.
// Each set of bargains, which are orders quoted below their terms, makes a part in which their shops sell only those
// orders. If a part's best purchase has an order quoted above its terms, the part is split into the purchases with that
// order and those without. A part that is given up still counts in the result's bound.

// Limits on the parts after the first. Together they may take as much work again as the first.
const (
	mostParts = 256
	// partWork is what setting up a part counts for, for each line of the problem.
	partWork = 100
)

type part struct {
	shops []Shop
	// bound is the least that one of them could cost.
	bound money.Amount
	// bargains are those that further parts may add to this one's.
	bargains []*quotedOrder
	// plain rules out extra units, whatever the limits say.
	plain bool
}

type quotedSearch struct {
	*Problem
	ctx   context.Context
	leave omittable
	// limits has its Most lowered to just under each purchase that is found.
	limits Limits

	waiting      []part
	best         Result
	leftOut      []int
	leastGivenUp money.Amount
	// saving is the most that bargains can take off one purchase.
	saving money.Amount
	work   int64
}

func (sh *Shop) hasQuotes() bool {
	return sh.Supplier != nil && len(sh.Supplier.Quotes) > 0 && !sh.Joins
}

func (p *Problem) solveQuoted(ctx context.Context, limits Limits, leave omittable) (Result, []int, error) {
	q := &quotedSearch{Problem: p, ctx: ctx, leave: leave, limits: limits, leastGivenUp: limits.Most + 1}
	var first part
	for _, sh := range p.shops {
		if !sh.dummy {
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
	r.Bound, r.Proved, r.Work = min(q.leastGivenUp, q.limits.Most+1), q.leastGivenUp > q.limits.Most, q.work
	return r, q.leftOut, nil
}

func (q *quotedSearch) giveUp(bound money.Amount) { q.leastGivenUp = min(q.leastGivenUp, bound) }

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
		q.reprice(at, r, leftOut)
	} else if !r.Proved {
		q.giveUp(at.bound)
	}
	return nil
}

// addBargains adds a part for each further bargain, given the part's bound without it.
func (q *quotedSearch) addBargains(at part, bound money.Amount) {
	var quoted money.Amount
	var parcels int
	for _, sh := range at.shops {
		if sh.only != nil {
			quoted, parcels = quoted.Plus(sh.only.total), parcels+1
		}
	}
	if q.limits.Parcels != 0 && parcels == q.limits.Parcels {
		return
	}
	for n, o := range at.bargains {
		j := shopOf(at.shops, o.supplier)
		if least := max(bound-q.saving, quoted.Plus(o.total)); at.shops[j].only == nil && least <= q.limits.Most {
			q.waiting = append(q.waiting, part{shops: at.with(j, at.shops[j].restrictedTo(o)).shops, bound: least, bargains: at.bargains[n+1:]})
		}
	}
}

// reprice prices a part's best purchase by the shops' quotes. If a quote makes it dearer, it splits the part or gives it up.
func (q *quotedSearch) reprice(at part, r Result, leftOut []int) {
	var total money.Amount
	usable, suspect := true, -1
	for k := range r.Orders {
		o := &r.Orders[k]
		sh := &at.shops[shopOf(at.shops, o.Supplier)]
		if sh.only != nil && !q.complete(o, sh.only, leftOut) {
			q.giveUp(at.bound)
			return
		}
		if refused := sh.refusal(o); refused != nil {
			q.avoid(at, shopOf(at.shops, o.Supplier), refused)
			return
		}
		bill := q.bill(sh, o)
		total = total.Plus(bill.Total(q.termsOf(sh)))
		// Adding a code that takes nothing off would dodge a high quote here, but not at the real shop.
		idleCode := sh.only == nil && bill.Code != nil && bill.Discount() == 0 && bill.Adjustment == 0
		usable = usable && !idleCode
		if suspect < 0 && (idleCode || sh.only == nil && bill.Adjustment > 0) {
			suspect = k
		}
	}
	// So would spare units that only reach a raised minimum.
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
		q.giveUp(at.bound) // This loses nothing if the purchase is at the bound.
	}
}

func (q *quotedSearch) termsOf(sh *Shop) *doc.Terms {
	if sh.only != nil {
		return sh.only.terms
	}
	return sh.Terms
}

func (q *quotedSearch) bill(sh *Shop, o *Order) pricing.Bill {
	bill := pricing.Bill{Way: pricing.WayOf(q.termsOf(sh), o.Choice)}
	for _, line := range o.Lines {
		offer := o.Supplier.Offer(line.Offer)
		bill.Add(offer, pricing.Line(q.currency, offer, line.Quantity, q.paid))
	}
	if sh.hasQuotes() {
		bill.Adjustment = pricing.Adjustment(q.snapshot, o.Supplier, o.Choice, o.Lines)
	}
	return bill
}

// split divides a part so that the quoted order o is never priced by its terms. It reports whether the new parts are
// sure to cover the old one.
func (q *quotedSearch) split(at part, o *Order) (whole bool) {
	j := shopOf(at.shops, o.Supplier)
	sh := at.shops[j]
	// The parts with another supplier or another choice go first, since work may run out.
	if quote := o.Supplier.Quote(o.Lines, o.Choice); quote != nil {
		if only := q.quotedOrder(&sh, quote); only != nil {
			q.waiting = slices.Insert(q.waiting, 0, at.with(j, sh.restrictedTo(only)))
			whole = true
		}
	}
	// Any other order there ships in another way or has another code, has less of some offer, or has more goods.
	other := sh.withoutChoice(o.Choice)
	if len(other.Ways) == 0 {
		other.Offers = nil
	}
	q.waiting = slices.Insert(q.waiting, 0, at.with(j, other))

	sh.Ways = []pricing.Way{pricing.WayOf(sh.Terms, o.Choice)}
	more, terms := sh, *sh.Terms
	terms.MinimumOrder = q.bill(&sh, o).Goods + 1
	more.Terms, more.raised = &terms, true
	q.waiting = append(q.waiting, at.with(j, more))

	for _, line := range doc.NewQuote(o.Lines, o.Choice).Lines {
		q.waiting = append(q.waiting, at.with(j, sh.withStock(line.Offer, line.Quantity-1)))
	}
	return whole && q.moreCostsMore(j)
}

// moreCostsMore reports whether adding to an order at a shop always adds to the cost of its goods.
func (p *Problem) moreCostsMore(j int) bool {
	return !slices.ContainsFunc(p.lines[p.shops[j].from:p.shops[j].to], func(l line) bool {
		return len(l.offer.Prices) > 1 || p.tiers[l.from].perStep <= 0
	})
}

func shopOf(shops []Shop, supplier *doc.Supplier) int {
	return slices.IndexFunc(shops, func(sh Shop) bool { return sh.Supplier == supplier })
}

func (p *Problem) hasExtras(orders []Order) bool {
	_, lowered := Trim(p.currency, p.paid, orders, func(item string) int64 { return p.needs[p.position(item)].Units })
	return lowered
}

// with returns a new part that has another shop at position j, and no bargains.
func (at part) with(j int, sh Shop) part {
	shops := slices.Clone(at.shops)
	shops[j] = sh
	return part{shops: shops, bound: at.bound, plain: at.plain}
}

func (sh Shop) withoutChoice(c doc.Choice) Shop {
	sh.Ways = slices.DeleteFunc(slices.Clone(sh.Ways), func(way pricing.Way) bool { return way.Choice() == c })
	return sh
}

func (sh Shop) withStock(offer string, left int64) Shop {
	sh.Offers = slices.Clone(sh.Offers)
	sh.Offers[sh.offer(offer)].Left = left
	return sh
}
