package view

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// joinBreaks returns the offers, with the rows that are price breaks of one offer joined.
func joinBreaks(rows []catalog.Offer) []*catalog.Offer {
	type family struct {
		supplier, key string
		pack          int64
	}
	of := func(o *catalog.Offer) family { return family{text.Fold(o.Supplier), text.Fold(o.Key), max(o.Pack, 1)} }
	// latest has, for each family with a price break, the position of its last offer, or -1.
	latest := map[family]int{}
	for i := range rows {
		if rows[i].Prices[0].From > 1 {
			latest[of(&rows[i])] = -1
		}
	}
	offers := make([]*catalog.Offer, 0, len(rows))
	for i := range rows {
		row := &rows[i]
		if len(latest) > 0 {
			at, broken := latest[of(row)]
			if broken && at >= 0 && isBreakOf(row, offers[at]) {
				offers[at] = join(offers[at], row)
				continue
			}
			if broken {
				latest[of(row)] = len(offers)
			}
		}
		offers = append(offers, row)
	}
	return offers
}

// maxBreaks keeps joining linear. A row beyond it is shown as an offer of its own.
const maxBreaks = 100

func isBreakOf(row, o *catalog.Offer) bool {
	return len(o.Prices) < maxBreaks && row.Currency == o.Currency && agree(text.Fold(row.SKU), text.Fold(o.SKU)) && agree(row.Delivery, o.Delivery) &&
		!slices.ContainsFunc(o.Prices, func(b catalog.Break) bool { return b.From == row.Prices[0].From })
}

func agree[T comparable](x, y T) bool {
	var blank T
	return x == y || x == blank || y == blank
}

func join(x, y *catalog.Offer) *catalog.Offer {
	if y.Prices[0].From < x.Prices[0].From {
		x, y = y, x
	}
	o := *x
	o.Prices = slices.Concat(x.Prices, y.Prices)
	slices.SortStableFunc(o.Prices, func(a, b catalog.Break) int { return cmp.Compare(a.From, b.From) })
	o.Line, o.Title, o.URL = min(x.Line, y.Line), cmp.Or(x.Title, y.Title), cmp.Or(x.URL, y.URL)
	o.SKU, o.GTIN, o.MPN = cmp.Or(x.SKU, y.SKU), cmp.Or(x.GTIN, y.GTIN), cmp.Or(x.MPN, y.MPN)
	o.Delivery, o.Multiple = cmp.Or(x.Delivery, y.Delivery), cmp.Or(x.Multiple, y.Multiple)
	if !x.Tracked {
		o.Tracked, o.Stock = y.Tracked, y.Stock
	}
	return &o
}
