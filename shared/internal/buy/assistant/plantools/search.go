package plantools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/search"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	offersPerPage = 30
	breaksShown   = 5
)

type offerQuery struct {
	Item     string `json:"item,omitzero" jsonschema:"Only offers for this item of the request."`
	Supplier string `json:"supplier,omitzero" jsonschema:"Only this supplier's offers."`
	Words    string `json:"words,omitzero" max:"200" jsonschema:"Only offers whose names have some of these words, the best fit first."`
	Page     int    `json:"page,omitzero" min:"1" max:"10000"`
}

type offerPage struct {
	Offers   []offerBrief `json:"offers"`
	Matching int          `json:"matching"`
	NextPage int          `json:"next_page,omitzero"`
}

// An offerBrief is an offer as it would serve one item.
type offerBrief struct {
	Item     string `json:"item"`
	Supplier string `json:"supplier"`
	Offer    string `json:"offer"`
	Title    string `json:"title,omitzero"`
	Pack     int64  `json:"units_per_pack,omitzero"`
	// Quantity covers the item, and Cost is of that many, before shipping and tax.
	Quantity int64    `json:"quantity"`
	Cost     string   `json:"cost"`
	Breaks   []string `json:"price_breaks,omitempty"`
	Shipping string   `json:"own_shipping,omitzero"`
	Stock    *int64   `json:"only_in_stock,omitzero"`
	Arrives  string   `json:"arrives"`
	InTime   bool     `json:"in_time"`
	// Options are the ways besides the usual one by which it can be shipped.
	Options []optionBrief `json:"shipping_options,omitempty"`
}

// An optionBrief is a shipping option as it stands for one offer.
type optionBrief struct {
	Name     string `json:"name"`
	Shipping string `json:"shipping"`
	Arrives  string `json:"arrives"`
	InTime   bool   `json:"in_time"`
}

type match struct {
	supplier *doc.Supplier
	offer    *doc.Offer
	item     string
	quantity int64
	cost     money.Amount
	score    int
}

func searchOffers(_ context.Context, s *doc.Snapshot, q offerQuery) (offerPage, error) {
	names := suggest.NamesIn(s)
	q.Supplier, q.Item = names.Supplier(q.Supplier), names.Item(q.Item)
	switch {
	case q.Item != "" && s.Item(q.Item) < 0:
		return offerPage{}, refusal.New(refusal.NotFound, "%.100q is not in the request.", q.Item).Then("Call inspect_snapshot for its items.")
	case q.Supplier != "" && s.Source.Supplier(q.Supplier) == nil:
		return offerPage{}, refusal.New(refusal.NotFound, "%.100q sells none of the items.", q.Supplier).Then("Call inspect_snapshot for the suppliers.")
	}
	found, page := matches(s, q), max(q.Page, 1)
	slices.SortStableFunc(found, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(s.Item(a.item), s.Item(b.item)), cmp.Compare(a.cost, b.cost))
	})
	out := offerPage{Matching: len(found)}
	for _, m := range pageOf(found, page, offersPerPage) {
		out.Offers = append(out.Offers, m.brief(s))
	}
	if len(found) > page*offersPerPage {
		out.NextPage = page + 1
	}
	return out, nil
}

func matches(s *doc.Snapshot, q offerQuery) (found []match) {
	words, paid := search.Parse(q.Words), s.Request.OrderAt.Add(2*doc.Pace)
	for i := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[i]
		if q.Supplier != "" && q.Supplier != supplier.Name {
			continue
		}
		for j := range supplier.Offers {
			o := &supplier.Offers[j]
			for _, item := range o.Items {
				score := words.Score(&catalog.Names{Key: o.ID, SKU: item, Title: o.Title})
				if q.Item != "" && q.Item != item || q.Words != "" && score == 0 {
					continue
				}
				quantity := o.Covering(s.Request.Items[s.Item(item)].Quantity)
				found = append(found, match{supplier, o, item, quantity, s.Currency.Line(pricing.Each(o, quantity, paid), quantity), score})
			}
		}
	}
	return found
}

func (m match) brief(s *doc.Snapshot) offerBrief {
	o := m.offer
	arrives := pricing.Arrival(s, &m.supplier.Terms, pricing.Way{}, o, s.Request.OrderAt.Add(2*doc.Pace))
	b := offerBrief{
		Item: m.item, Supplier: m.supplier.Name, Offer: o.ID, Title: fmt.Sprintf("%.120s", o.Title), Quantity: m.quantity,
		Cost: s.Currency.Format(m.cost), Stock: o.Stock, Arrives: s.Say(arrives), InTime: arrives <= s.Request.Deadline,
	}
	if o.Pack > 1 {
		b.Pack = o.Pack
	}
	if o.Shipping > 0 {
		b.Shipping = s.Currency.Format(o.Shipping)
	}
	terms := &m.supplier.Terms
	for n, option := range terms.ShippingOptions {
		if way := (pricing.Way{Option: &terms.ShippingOptions[n]}); way.Carries(o) {
			arrives := pricing.Arrival(s, terms, way, o, s.Request.OrderAt.Add(2*doc.Pace))
			b.Options = append(b.Options, optionBrief{option.Name, s.Currency.Format(max(way.Fee(terms), way.OwnFee(o))), s.Say(arrives), arrives <= s.Request.Deadline})
		}
	}
	if len(o.Prices) > 1 {
		for _, price := range pageOf(o.Prices, 1, breaksShown) {
			b.Breaks = append(b.Breaks, fmt.Sprintf("%s from %d", s.Currency.FormatPrice(price.Each), price.From))
		}
	}
	return b
}
