package solve

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

type purchased struct {
	line  int32
	steps int64
}

// A quote is what some lines of one shop come to in the best way of ordering them.
type quote struct {
	way     pricing.Way
	total   money.Amount
	arrives calendar.Instant
}

// fillResult puts the best purchase into r, and returns the positions of the items that it leaves out. The search
// compares only totals, so this breaks ties: it removes units that save nothing, ships the soonest of the cheapest
// ways, and drops useless codes.
func (s *search) fillResult(r *Result) (leftOut []int) {
	slices.SortFunc(s.best, func(a, b purchased) int { return cmp.Compare(a.line, b.line) })
	supply := make([]int64, len(s.needs))
	for _, bought := range s.best {
		l := &s.lines[bought.line]
		supply[l.item] += s.supplied(l, bought.steps)
	}
	for rest := s.best; len(rest) > 0; {
		first, to := &s.lines[rest[0].line], 1
		for to < len(rest) && s.lines[rest[to].line].shop == first.shop {
			to++
		}
		order := s.trim(rest[:to], supply)
		if rest = rest[to:]; len(order) == 0 {
			continue
		}
		if s.shops[first.shop].dummy {
			leftOut = append(leftOut, int(first.item))
			continue
		}
		q, _ := s.quote(order)
		o := Order{Supplier: s.shops[first.shop].Supplier, Choice: q.way.Choice()}
		for _, bought := range order {
			l := &s.lines[bought.line]
			o.Lines = append(o.Lines, doc.Line{Item: s.needs[l.item].Item, Offer: l.offer.ID, Quantity: bought.steps * l.offer.Multiple})
		}
		r.Orders, r.Total, r.Arrives = append(r.Orders, o), r.Total.Plus(q.total), max(r.Arrives, q.arrives)
	}
	return leftOut
}

// trim lowers each line of an order that holds more than its item needs, where that costs no more.
// It keeps supply, the units bought of each item, up to date.
func (s *search) trim(order []purchased, supply []int64) []purchased {
	for n := len(order) - 1; n >= 0; n-- {
		l, steps := &s.lines[order[n].line], order[n].steps
		others := supply[l.item] - s.supplied(l, steps)
		fewer, _ := s.cheapestFor(l, s.needs[l.item].Units-others, steps)
		if fewer == steps {
			continue
		}
		trimmed := slices.Clone(order)
		if trimmed[n].steps = fewer; fewer == 0 {
			trimmed = slices.Delete(trimmed, n, n+1)
		}
		before, _ := s.quote(order)
		if after, ok := s.quote(trimmed); ok && after.total <= before.total {
			order, supply[l.item] = trimmed, others+s.supplied(l, fewer)
		}
	}
	return order
}

// quote returns the best way within the limits to order some lines of one shop, if there is one.
func (s *search) quote(order []purchased) (best quote, ok bool) {
	if len(order) == 0 {
		return quote{}, true
	}
	sh := &s.shops[s.lines[order[0].line].shop]
	for _, way := range sh.Ways {
		bill, q, carried := pricing.Bill{Way: way}, quote{way: way}, true
		for _, bought := range order {
			l, arrives := &s.lines[bought.line], sh.arrivals[way.Option][bought.line-sh.from]
			bill.Add(l.offer, s.cost(l, bought.steps))
			q.arrives, carried = max(q.arrives, arrives), carried && arrives != 0
		}
		if !carried || bill.Goods < sh.Terms.MinimumOrder || s.By != 0 && q.arrives > s.By && !sh.dummy {
			continue
		}
		q.total = bill.Total(sh.Terms)
		if !ok || cmp.Or(cmp.Compare(q.total, best.total), cmp.Compare(q.arrives, best.arrives)) < 0 {
			best, ok = q, true
		}
	}
	return best, ok
}

// Trim returns some orders with each line, from the last, lowered to the cheapest quantity that still covers
// the units needed of its item. That may be 0. It reports whether any line was lowered.
func Trim(c money.Currency, paid calendar.Instant, orders []Order, needed func(item string) int64) (trimmed []Order, lowered bool) {
	surplus := map[string]int64{}
	for _, o := range orders {
		for _, line := range o.Lines {
			if _, seen := surplus[line.Item]; !seen {
				surplus[line.Item] = -needed(line.Item)
			}
			surplus[line.Item] += line.Quantity * o.Supplier.Offer(line.Offer).Pack
		}
	}
	trimmed = slices.Clone(orders)
	for k, o := range slices.Backward(orders) {
		trimmed[k].Lines = slices.Clone(o.Lines)
		for i, line := range slices.Backward(o.Lines) {
			offer := o.Supplier.Offer(line.Offer)
			if surplus[line.Item] < offer.Pack {
				continue
			}
			cost := func(quantity int64) money.Amount { return pricing.Line(c, offer, quantity, paid) }
			fewer, least := pricing.CheapestQuantity(offer, line.Quantity-surplus[line.Item]/offer.Pack, line.Quantity, cost)
			if fewer < line.Quantity && least < cost(line.Quantity) {
				surplus[line.Item] -= (line.Quantity - fewer) * offer.Pack
				trimmed[k].Lines[i].Quantity, lowered = fewer, true
			}
		}
	}
	return trimmed, lowered
}
