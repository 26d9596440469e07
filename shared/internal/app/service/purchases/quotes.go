package purchases

import (
	"context"
	"net/url"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
)

type (
	listenerKey struct{}
	noQuotesKey struct{}
)

// WithoutQuotes returns a context whose commands ask no shop, and go by catalogs and typed terms alone.
func WithoutQuotes(ctx context.Context) context.Context {
	return context.WithValue(ctx, noQuotesKey{}, true)
}

// WithListener returns a context whose commands call tell with a notice before a shop gets the buyer's address, and for each shop
// that may be left with an open checkout.
func WithListener(ctx context.Context, tell func(sentence string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, tell)
}

// asker returns what asks the shops of a submission, or nil if this service asks none.
func (s *Service) asker(ctx context.Context, dir string) intake.Asker {
	if s.config.Asker == nil || ctx.Value(noQuotesKey{}) != nil {
		return nil
	}
	tell, _ := ctx.Value(listenerKey{}).(func(string))
	if tell == nil {
		tell = func(sentence string) { s.Log.InfoContext(ctx, "quotes", "notice", sentence) }
	}
	return s.config.Asker(dir != "", s.Now, tell)
}

// AskedShops says which shops a run asked for quotes, and so which will be asked if its request is frozen again.
type AskedShops struct {
	Shops []ShopHost `json:"shops"`
	Parts []string   `json:"parts" doc:"The keys of the destination that are filled in. The name, email and phone go only to a shop that will not quote without them"`
}

// A ShopHost is a supplier that was asked.
type ShopHost struct {
	Supplier string `json:"supplier"`
	Host     string `json:"host" doc:"That of its UCP address. It is empty if the shop had none of the items"`
}

// askedShops returns who was asked at a freeze, or nil if nobody was.
func askedShops(s *doc.Snapshot, asked []doc.AskedShop) *AskedShops {
	shops := new(AskedShops)
	for i := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[i]
		if address, err := url.Parse(supplier.Terms.UCP); err == nil && supplier.Terms.Live {
			shops.Shops = append(shops.Shops, ShopHost{supplier.Name, address.Host})
		}
	}
	for _, shop := range asked {
		if !slices.ContainsFunc(shops.Shops, func(listed ShopHost) bool { return listed.Supplier == shop.Supplier }) {
			shops.Shops = append(shops.Shops, ShopHost{Supplier: shop.Supplier})
		}
	}
	if shops.Shops == nil {
		return nil
	}
	shops.Parts = s.Request.Destination.Given()
	return shops
}
