package ucp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// seen returns the price and the stock that a checkout shows for each of the order's offers.
func (d *dealing) seen(c *Checkout) []doc.Seen {
	all, byOffer := d.asked()
	for _, line := range c.LineItems {
		if s := byOffer[line.Item.ID]; s != nil && line.Quantity > 0 {
			s.Available = min(s.Asked, s.Available+min(line.Quantity, s.Asked))
			if price := d.unitPrice(c, line); s.Price == "" || price.Compare(s.Price) > 0 {
				s.Price = price
			}
		}
	}
	for _, m := range c.Messages {
		if m.Type != "error" || reasons[m.Code] != doc.OutOfStock {
			continue
		}
		// A merchant that refuses a line without reducing it does not say how many it has.
		if s := byOffer[d.blamed(c, m).Offer]; s != nil && !s.Short() {
			s.Available = 0
		}
	}
	if c.Status == Completed && len(c.LineItems) == 0 {
		return nil // The record of a paid checkout may leave its lines out.
	}
	return d.bounded(all)
}

// asked returns the order's offers with their quantities, in the order of its lines and by id.
func (d *dealing) asked() (all []doc.Seen, byOffer map[string]*doc.Seen) {
	all, byOffer = make([]doc.Seen, 0, len(d.order.Lines)), map[string]*doc.Seen{}
	for _, line := range d.order.Lines {
		if byOffer[line.Offer] == nil {
			all = append(all, doc.Seen{Offer: line.Offer})
			byOffer[line.Offer] = &all[len(all)-1]
		}
		byOffer[line.Offer].Asked += line.Quantity
	}
	return all, byOffer
}

// withShortage adds to a refusal that came with no checkout the offer that it calls out of stock.
func (d *dealing) withShortage(r doc.Reply) doc.Reply {
	i := d.position(r.Item)
	if r.Reason == doc.OutOfStock && i >= 0 {
		_, byOffer := d.asked()
		r.Seen = d.bounded([]doc.Seen{*byOffer[d.order.Lines[i].Offer]})
	}
	return r
}

// planned returns the snapshot's price for one of an offer, in a line of some quantity.
func (d *dealing) planned(offer string, quantity int64) money.Decimal {
	s := d.Snapshot
	return pricing.Each(s.Source.Supplier(d.order.Supplier).Offer(offer), quantity, s.Request.OrderAt)
}

// unitPrice returns what a checkout asks for one of a line, or "". The protocol rounds a price
// to a minor unit, so a finer one, as small parts have, is worked out from the line's subtotal.
func (d *dealing) unitPrice(c *Checkout, line LineItem) money.Decimal {
	currency, shown := d.Snapshot.Currency, line.Item.Price
	if shown == nil || *shown < 0 || *shown > money.Max || line.Quantity < 1 || line.Quantity > doc.MaxQuantity || !strings.EqualFold(c.Currency, currency.Code) {
		return ""
	}
	price := currency.Decimal(*shown)
	i := slices.IndexFunc(line.Totals, func(t Total) bool { return t.Type == "subtotal" })
	if i < 0 || line.Totals[i].Amount < 0 {
		return price
	}
	subtotal, planned := line.Totals[i].Amount, d.planned(line.Item.ID, line.Quantity)
	whole, rest := int64(subtotal)/line.Quantity, int64(subtotal)%line.Quantity
	switch {
	case currency.Line(planned, 1) == *shown && currency.Line(planned, line.Quantity) == subtotal:
		return planned
	case whole != int64(*shown) && whole+1 != int64(*shown) || rest == 0:
		return price // The subtotal is not this price with its rounding undone.
	}
	minor, ok := money.ParseDecimal(fmt.Sprintf("%d.%06d", whole, rest*1_000_000/line.Quantity))
	if !ok {
		return price
	}
	return minor.Shift(-currency.Digits)
}

// mostSeenBytes bounds [doc.Reply.Seen], so that its line of a journal fits a record.
const mostSeenBytes = 128 << 10

// bounded returns as many as fit. If not all do, those that are short come first, and then those with a new price.
func (d *dealing) bounded(all []doc.Seen) []doc.Seen {
	const keysAndNumbers, longestEscape = 128, 6
	size := func(s doc.Seen) int { return keysAndNumbers + longestEscape*len(s.Offer) }
	total := 0
	for _, s := range all {
		total += size(s)
	}
	if total <= mostSeenBytes {
		return all
	}
	rank := func(s doc.Seen) int {
		switch {
		case s.Short():
			return 0
		case s.Price != d.planned(s.Offer, s.Asked):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(all, func(a, b doc.Seen) int { return rank(a) - rank(b) })
	for total > mostSeenBytes {
		total -= size(all[len(all)-1])
		all = all[:len(all)-1]
	}
	return all
}
