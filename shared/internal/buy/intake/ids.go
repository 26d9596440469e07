package intake

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// This file stands in for the catalog of a shop that has only a checkout.

// An idShop is a shop with no catalog, at which the request's own words for its items are tried as ids.
type idShop struct {
	name string
	// currency is the one in which it is asked, if that is not the budget's.
	currency string
	cart     *doc.CartAddress
	place    refusal.Place
}

// findIDShops returns the shops with no catalog that are to be asked: those whose address stands under catalogs, and
// the suppliers that have an address and are in no catalog. It reports those under catalogs that are not asked.
func findIDShops(r *request.Request, want *source.Want, s *shelf, built *source.Built) (shops []idShop, problems []refusal.Problem) {
	for _, shop := range s.idShops {
		switch known := func(other idShop) bool { return text.Fold(other.name) == text.Fold(shop.name) }; {
		case s.lists(shop.name) || slices.ContainsFunc(shops, known):
		case want.Live && want.WouldAsk(shop.name):
			shops = append(shops, shop)
		default:
			remedy := "Add quote: live to its terms under suppliers, or name a catalog with its offers."
			if !want.Live {
				remedy = "Name a catalog with its offers. Only a rehearsal asks a shop."
			}
			problems = append(problems, refusal.Problem{Place: shop.place, Message: shop.name + " has no catalog, and its checkout is not asked.", Remedy: remedy})
		}
	}
	for _, supplier := range r.Suppliers {
		if _, known := built.Supplier(supplier.Name); known || !supplier.HasAddress() || !want.Live || !want.WouldAsk(supplier.Name) {
			continue
		}
		// Without a word on quoting, a name that is nearly a catalog's is a slip, and must not send the address anywhere.
		if _, slip := text.Nearest(supplier.Name, built.Suppliers(false)); !slip || supplier.Terms.Quote == catalog.QuoteLive {
			shops = append(shops, idShop{name: supplier.Name, place: supplier.Place})
		}
	}
	return shops, problems
}

// lists reports whether a catalog has offers of a supplier.
func (s *shelf) lists(supplier string) bool {
	folded := text.Fold(supplier)
	return slices.ContainsFunc(s.catalogs, func(c source.Catalog) bool {
		return slices.ContainsFunc(c.Offers, func(o catalog.Offer) bool { return text.Fold(o.Supplier) == folded })
	})
}

// idsOf returns what may be a shop's ids for an item.
func idsOf(item doc.Item, shop string) (ids []string) {
	if item.Offers == nil {
		return append(slices.Clone(item.AnyOf), item.Name)
	}
	for _, ref := range item.Offers {
		if text.Fold(ref.Supplier) == text.Fold(shop) {
			ids = append(ids, ref.Key)
		}
	}
	return ids
}

// withIDs returns some catalogs, and one for each shop with an offer for every id that is kept. Their prices only hold a place.
func withIDs(catalogs []source.Catalog, shops []idShop, want *source.Want, keep func(shop, id string) bool) []source.Catalog {
	catalogs = slices.Clip(catalogs)
	for _, shop := range shops {
		c := &catalog.Catalog{Cart: shop.cart, Terms: []catalog.SupplierTerms{{Supplier: shop.name}}}
		seen := map[string]bool{}
		for _, item := range want.Request.Items {
			for _, id := range idsOf(item, shop.name) {
				if !seen[text.Fold(id)] && keep(shop.name, id) {
					c.Offers = append(c.Offers, catalog.Offer{
						Supplier: shop.name, Names: catalog.Names{Key: id}, Currency: want.Currency.Code, Prices: []catalog.Break{{From: 1, Each: "1"}},
					})
				}
				seen[text.Fold(id)] = true
			}
		}
		catalogs = append(catalogs, source.Catalog{Catalog: c, Label: shop.name, Name: shop.name})
	}
	return catalogs
}
