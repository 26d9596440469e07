package intake

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/heard"
)

// carts returns the source's carts, updated from the asked shops: it adds those that only a UCP profile announces, and the
// scale of goods that are sold in fractions.
func (q *askedShops) carts(built *source.Built) []doc.Cart {
	carts := slices.Clone(built.Carts)
	for _, shop := range q.shops {
		i, known := slices.BinarySearchFunc(carts, shop.Name, func(c doc.Cart, name string) int { return cmp.Compare(c.Supplier, name) })
		if !known {
			supplier := built.Source.Supplier(shop.Name)
			if shop.Cart == nil || supplier == nil || slices.Contains(built.NoCarts, shop.Name) {
				continue
			}
			carts = slices.Insert(carts, i, doc.Cart{Supplier: shop.Name, CartAddress: *shop.Cart})
			for j := range supplier.Offers {
				id := supplier.Offers[j].ID // The shop was asked about the offer by this id.
				carts[i].Items = append(carts[i].Items, doc.CartItem{Offer: id, ID: id})
			}
		}
		carts[i].Items = withScales(carts[i].Items, shop)
	}
	return carts
}

// withScales returns a copy of a cart's items, each counted as the shop's checkout counts it.
func withScales(items []doc.CartItem, shop *heard.Shop) []doc.CartItem {
	scales := map[string]int{}
	for i := range shop.Exchanges {
		for _, item := range shop.Exchanges[i].Answer.Items {
			scales[item.Offer] = item.Scale
		}
	}
	items = slices.Clone(items)
	for i := range items {
		items[i].Scale = cmp.Or(scales[items[i].Offer], items[i].Scale)
	}
	return items
}
