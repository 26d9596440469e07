package solve

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file models one quoted order as a shop whose goods are free and whose fee is the quoted total.

// A quotedOrder is a quote that a problem's shop can fill, for the problem's needs.
type quotedOrder struct {
	supplier *doc.Supplier
	terms    *doc.Terms
	way      pricing.Way
	// offers holds what it buys, each with its quantity as what is left.
	offers  []Offer
	total   money.Amount
	arrives calendar.Instant
	// saving is the most by which total is under what the terms give.
	saving money.Amount
}

func (sh *Shop) offer(id string) int {
	return slices.IndexFunc(sh.Offers, func(o Offer) bool { return o.ID == id })
}

// quotedOrder returns a quote as an order at a shop, or nil if no purchase within the limits can have it.
func (q *quotedSearch) quotedOrder(sh *Shop, quote *doc.ShopQuote) *quotedOrder {
	way := slices.IndexFunc(sh.Ways, func(way pricing.Way) bool { return way.Choice() == quote.Choice })
	if way < 0 {
		return nil
	}
	o := &quotedOrder{supplier: sh.Supplier, terms: sh.Terms, way: sh.Ways[way]}
	lines, shared := make([]doc.Line, len(quote.Lines)), false
	for i, line := range quote.Lines {
		q.work += partWork
		n := sh.offer(line.Offer)
		if n < 0 {
			return nil
		}
		offer := sh.Offers[n]
		served := q.served(offer.Offer, nil)
		if len(served) == 0 || !o.way.Carries(offer.Offer) || line.Quantity > offer.Left ||
			line.Quantity != offer.RoundUp(line.Quantity) || !q.snapshot.HasUseFor(sh.Supplier, offer.Offer, line.Quantity) {
			return nil
		}
		lines[i], shared = doc.Line{Offer: line.Offer, Quantity: line.Quantity}, shared || len(served) > 1
		o.offers = append(o.offers, Offer{offer.Offer, line.Quantity})
		o.arrives = max(o.arrives, pricing.Arrival(q.snapshot, sh.Terms, o.way, offer.Offer, q.paid))
	}
	bill, _ := pricing.Order(q.snapshot, sh.Supplier, quote.Choice, lines, q.paid)
	if q.limits.By != 0 && o.arrives > q.limits.By || !shared && bill.Goods < sh.Terms.MinimumOrder {
		return nil
	}
	// The terms price each line by itself, so what they give for an offer that items share depends on how it is divided. The parts
	// that avoid a refusal also exclude an order that was quoted in spite of it. Both kinds need a part of their own.
	covered := slices.ContainsFunc(sh.Supplier.Refused, func(r doc.RefusedOrder) bool { return r.Covers(lines, quote.Choice) })
	if o.total, o.saving = bill.Total(sh.Terms), -bill.Adjustment; shared || covered {
		o.saving = money.Max
	}
	return o
}

// served returns the needed items for which an offer will do, apart from those at some positions.
func (p *Problem) served(o *doc.Offer, leftOut []int) (items []string) {
	for i, need := range p.needs {
		if o.Serves(need.Item) && !slices.Contains(leftOut, i) {
			items = append(items, need.Item)
		}
	}
	return items
}

// restrictedTo returns the shop as one that offers only a quoted order's goods, free, for a fee that is the order's total.
func (sh *Shop) restrictedTo(o *quotedOrder) Shop {
	terms := *sh.Terms
	terms.Shipping, terms.FreeShippingOver, terms.MinimumOrder, terms.Tax = o.total, nil, 0, ""
	terms.ShippingOptions, terms.Discounts = nil, nil
	only := Shop{Supplier: sh.Supplier, Terms: &terms, only: o}
	for _, offer := range o.offers {
		free := *offer.Offer
		free.Prices, free.Sale = []doc.Price{{From: offer.Prices[0].From, Each: "0"}}, nil
		free.Delivery, free.Shipping, free.Exceptions = o.way.Delivery(offer.Offer), 0, nil
		only.Offers = append(only.Offers, Offer{&free, offer.Left})
	}
	return only
}

// complete adds the rest of a quoted order to the lines that a search took from it. It reports whether the result can
// be placed, which it cannot if it has goods for an item that is left out.
func (q *quotedSearch) complete(o *Order, quoted *quotedOrder, leftOut []int) bool {
	o.Choice = quoted.way.Choice()
	for _, offer := range quoted.offers {
		rest, last := offer.Left, -1
		for i, line := range o.Lines {
			if line.Offer == offer.ID {
				rest, last = rest-line.Quantity, i
			}
		}
		switch items := q.served(offer.Offer, leftOut); {
		case last >= 0:
			o.Lines[last].Quantity += rest
		case len(items) > 0:
			o.Lines = append(o.Lines, doc.Line{Item: items[0], Offer: offer.ID, Quantity: rest})
		default:
			return false
		}
	}
	slices.SortStableFunc(o.Lines, func(a, b doc.Line) int { return q.position(a.Item) - q.position(b.Item) })
	bill, _ := pricing.ByTerms(q.snapshot, o.Supplier, o.Choice, o.Lines, q.paid)
	return bill.Goods >= quoted.terms.MinimumOrder
}

func (q *quotedSearch) arrival(shops []Shop, r Result) calendar.Instant {
	for _, o := range r.Orders {
		if only := shops[shopOf(shops, o.Supplier)].only; only != nil {
			r.Arrives = max(r.Arrives, only.arrives)
		}
	}
	return r.Arrives
}

func (sh *Shop) hasRefusals() bool {
	return sh.Supplier != nil && len(sh.Supplier.Refused) > 0 && !sh.WaivesRefusals
}

func (sh *Shop) refusal(o *Order) *doc.RefusedOrder {
	if !sh.hasRefusals() {
		return nil
	}
	return sh.Supplier.Refusal(o.Lines, o.Choice)
}

// avoid splits a part to exclude a refused order at shop j: into the purchases with another choice there, and those
// that lack one of its offers.
func (q *quotedSearch) avoid(at part, j int, refused *doc.RefusedOrder) {
	sh := at.shops[j]
	if refused.Choice != nil {
		if other := sh.withoutChoice(*refused.Choice); len(other.Ways) > 0 {
			q.waiting = append(q.waiting, at.with(j, other))
		}
		sh.Ways = []pricing.Way{pricing.WayOf(sh.Terms, *refused.Choice)}
	}
	for _, offer := range refused.Offers {
		q.waiting = append(q.waiting, at.with(j, sh.withStock(offer, 0)))
	}
}
