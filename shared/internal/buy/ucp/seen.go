package ucp

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// seen returns the price and the stock that a checkout shows for each of the order's offers.
func (s *shopCall) seen(c *Checkout) []doc.Seen {
	all, byOffer := s.asked()
	for _, line := range c.LineItems {
		if got := byOffer[line.Item.ID]; got != nil && line.Quantity > 0 {
			units, _ := line.units()
			got.Available = min(got.Asked, got.Available+min(units, got.Asked))
			if price := s.unitPrice(c, line); got.Price == "" || price.Compare(got.Price) > 0 {
				got.Price = price
			}
		}
	}
	for _, m := range c.Messages {
		if m.Type != "error" || reasons[m.Code] != doc.OutOfStock {
			continue
		}
		// A merchant that refuses a line without reducing it does not say how many it has.
		if got := byOffer[s.blamed(c, m).Offer]; got != nil && !got.Short() {
			got.Available = 0
		}
	}
	if c.Status == Completed && len(c.LineItems) == 0 {
		return nil // The record of a paid checkout may leave its lines out.
	}
	return s.bounded(all)
}

// asked returns the order's offers with their quantities, in the order of its lines and by id.
func (s *shopCall) asked() (all []doc.Seen, byOffer map[string]*doc.Seen) {
	all, byOffer = make([]doc.Seen, 0, len(s.order.Lines)), map[string]*doc.Seen{}
	for _, line := range s.order.Lines {
		if byOffer[line.Offer] == nil {
			all = append(all, doc.Seen{Offer: line.Offer})
			byOffer[line.Offer] = &all[len(all)-1]
		}
		byOffer[line.Offer].Asked += line.Quantity
	}
	return all, byOffer
}

// withShortage adds to a refusal that came with no checkout the offer that it calls out of stock.
func (s *shopCall) withShortage(r doc.Reply) doc.Reply {
	i := s.position(r.Item)
	if r.Reason == doc.OutOfStock && i >= 0 {
		_, byOffer := s.asked()
		r.Seen = s.bounded([]doc.Seen{*byOffer[s.order.Lines[i].Offer]})
	}
	return r
}

// expectedPrices returns the snapshot's unit prices for a quantity of an offer: at the planned order time,
// at the planned payment time, and now. They differ if a sale starts or ends in between.
func (s *shopCall) expectedPrices(offer string, quantity int64) []money.Decimal {
	o, at := s.Snapshot.Source.Supplier(s.order.Supplier).Offer(offer), s.Snapshot.Request.OrderAt
	return []money.Decimal{pricing.Each(o, quantity, at), pricing.Each(o, quantity, at.Add(2*doc.Pace)), pricing.Each(o, quantity, s.Now())}
}

// dearer returns the first item whose price has risen, which picks the fallback. As in a world, the end of a sale is no rise.
func (s *shopCall) dearer(c *Checkout) string {
	for i, line := range s.order.Lines {
		shown := c.LineItems
		if len(shown) == len(s.order.Lines) && shown[i].Item.ID == line.Offer {
			shown = shown[i : i+1] // Another line may have the same offer, at another price break.
		}
		if slices.ContainsFunc(shown, func(l LineItem) bool { return l.Item.ID == line.Offer && s.hasRisen(c, l) }) {
			return line.Item
		}
	}
	return ""
}

func (s *shopCall) hasRisen(c *Checkout, line LineItem) bool {
	units, _ := line.units()
	price, foreseen := s.unitPrice(c, line), s.expectedPrices(line.Item.ID, units)
	return !slices.Contains(foreseen, price) && price.Compare(slices.MinFunc(foreseen, money.Decimal.Compare)) > 0
}

// unitPrice returns what a checkout asks for one of a line, or "". The protocol rounds a price
// to a minor unit, so a finer one, as small parts have, is worked out from the line's subtotal.
func (s *shopCall) unitPrice(c *Checkout, line LineItem) money.Decimal {
	currency, shown := s.Snapshot.Currency, line.Item.Price
	line.Quantity, _ = line.units() // The price is that of a whole unit.
	if shown == nil || *shown < 0 || *shown > money.Max || line.Quantity < 1 || line.Quantity > doc.MaxQuantity || !strings.EqualFold(c.Currency, currency.Code) {
		return ""
	}
	i := slices.IndexFunc(line.Totals, func(t Total) bool { return t.Type == "subtotal" && t.Amount >= 0 })
	for _, price := range s.expectedPrices(line.Item.ID, line.Quantity) {
		if currency.Line(price, 1) == *shown && (i < 0 || currency.Line(price, line.Quantity) == line.Totals[i].Amount) {
			return price
		}
	}
	price := currency.Decimal(*shown)
	if i < 0 {
		return price
	}
	whole := int64(line.Totals[i].Amount) / line.Quantity
	if whole != int64(*shown) && whole+1 != int64(*shown) {
		return price // The subtotal is not this price with its rounding undone.
	}
	return quoted.Item{Quantity: line.Quantity, Cost: line.Totals[i].Amount}.Each(currency)
}

// mostSeenBytes bounds [doc.Reply.Seen], so that its line of a journal fits a record.
const mostSeenBytes = 128 << 10

// bounded returns as many as fit. If not all do, those that are short come first, and then those with a new price.
func (s *shopCall) bounded(all []doc.Seen) []doc.Seen {
	const keysAndNumbers, longestEscape = 128, 6
	size := func(got doc.Seen) int { return keysAndNumbers + longestEscape*len(got.Offer) }
	total := 0
	for _, got := range all {
		total += size(got)
	}
	if total <= mostSeenBytes {
		return all
	}
	rank := func(got doc.Seen) int {
		switch {
		case got.Short():
			return 0
		case !slices.Contains(s.expectedPrices(got.Offer, got.Asked), got.Price):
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
