package source

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
)

type cartBuilder struct {
	doc.Cart
	// typed means that the request gave the cart, which then applies to the offers of every catalog.
	typed bool
}

// newCart takes a supplier's cart from the request, else from its catalogs, else from the default terms. If catalogs disagree,
// the first address in sorted order is used, since no plan depends on the cart.
func (b *builder) newCart(s *seller) *cartBuilder {
	f := &cartBuilder{Cart: doc.Cart{Supplier: s.name}}
	if given, ok := b.given(s.override, catalog.Cart); ok {
		f.CartAddress, f.typed = *given.Cart, true
		return f
	}
	for _, r := range s.rows {
		if r.cart != nil && (f.URL == "" || r.cart.URL < f.URL) {
			f.CartAddress = *r.cart
		}
	}
	if given, ok := b.given(s.fallback, catalog.Cart); ok && (f.URL == "" || given.Cart.Form == "") {
		f.CartAddress, f.typed = *given.Cart, true
	}
	return f
}

// add records the id that an offer's rows agree on. Rows that name two products give none, since a link could pick the wrong one.
func (f *cartBuilder) add(offer string, rows []row) {
	if f.Form == "" {
		return
	}
	item := sole(rows, f.itemOf)
	if item.ID != "" {
		item.Offer = offer
		f.Items = append(f.Items, item)
	}
}

// itemOf returns a row's cart item, which is zero if the row is from another shop or has no id.
func (f *cartBuilder) itemOf(r row) doc.CartItem {
	if !f.typed && (r.cart == nil || *r.cart != f.CartAddress) {
		return doc.CartItem{}
	}
	if f.Form == doc.PermalinkCart {
		return doc.CartItem{ID: cmp.Or(r.InCart.VariantID, r.Key), Scale: r.InCart.Scale}
	}
	if number := r.ShopifyVariant(); cart.IsVariant(number) {
		return doc.CartItem{ID: number, Scale: r.InCart.Scale}
	}
	return doc.CartItem{}
}

func (b *builder) keepCart(f *cartBuilder) {
	if f.Form == "" {
		if f.typed {
			b.NoCarts = append(b.NoCarts, f.Supplier)
		}
		return
	}
	if f.typed && f.Items == nil {
		b.Warnings = append(b.Warnings, f.Supplier+"'s catalog has no Shopify variant ids, so no link can fill its cart. Use the shop's address or its products.json as the catalog.")
	}
	slices.SortFunc(f.Items, func(x, y doc.CartItem) int { return cmp.Compare(x.Offer, y.Offer) })
	b.Carts = append(b.Carts, f.Cart)
}
