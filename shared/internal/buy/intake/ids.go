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

// An idShop has a checkout and no catalog. The names of the request's items are tried there as product ids.
type idShop struct {
	name string
	// currency is the one in which it is asked, if that is not the budget's.
	currency string
	cart     *doc.CartAddress
	place    refusal.Place
}

// findIDShops returns the shops without a catalog that will be asked: those listed under catalogs, and the suppliers with a UCP
// address that no catalog has. One under catalogs that will not be asked is a problem.
func findIDShops(r *request.Request, want *source.Want, s *catalogSet, built *source.Built) (shops []idShop, problems []refusal.Problem) {
	for _, shop := range s.idShops {
		switch known := func(other idShop) bool { return text.Fold(other.name) == text.Fold(shop.name) }; {
		case s.hasSupplier(shop.name) || slices.ContainsFunc(shops, known):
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
		// Unless quote: live is set, a name close to a catalog's supplier is taken as a typo, and is not sent the destination.
		if _, typo := text.Nearest(supplier.Name, built.Suppliers(false)); !typo || supplier.Terms.Quote == catalog.QuoteLive {
			shops = append(shops, idShop{name: supplier.Name, place: supplier.Place})
		}
	}
	return shops, problems
}

func (s *catalogSet) hasSupplier(supplier string) bool {
	folded := text.Fold(supplier)
	return slices.ContainsFunc(s.catalogs, func(c source.Catalog) bool {
		return slices.ContainsFunc(c.Offers, func(o catalog.Offer) bool { return text.Fold(o.Supplier) == folded })
	})
}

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

// withIDs returns the catalogs plus a made-up one for each shop, with an offer at a placeholder price for every id that keep
// accepts.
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
