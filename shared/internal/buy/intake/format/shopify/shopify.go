// Package shopify reads a Shopify shop's products: its CSV export, under either
// generation of headings, and products.json from the storefront or the admin.
//
// Neither names the shop or, as a rule, its currency. Vendor is the maker, and
// the compare-at price is only for show, so both are passed over.
package shopify

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
)

type product struct {
	handle, title, mpn string
	hidden             string
}

// hiddenBy says why a product's status keeps it from sale, or returns "".
func hiddenBy(status string, published bool) string {
	switch {
	case strings.EqualFold(status, "draft"):
		return "The product is a draft."
	case strings.EqualFold(status, "archived"):
		return "The product is archived."
	case !published:
		return "The product is not published."
	}
	return ""
}

// name gives a variant its names. With no SKU of its own, its key is the
// handle and the options, as in "tent/Green/Large".
func (p *product) name(rec *plain.Record, sku string, options ...string) {
	rec.Title, rec.Unique, rec.NoOffer = p.title, cmp.Or(p.handle, p.title), p.hidden
	for _, option := range options {
		if option == "" || option == "Default Title" {
			continue
		}
		if rec.Unique += "/" + option; rec.Variant != "" {
			rec.Variant += " / "
		}
		rec.Variant += option
	}
	rec.SKU, rec.Key = sku, cmp.Or(sku, rec.Unique)
}

// count sets a variant's stock, which limits an order only if the shop tracks
// it and stops selling when it runs out.
func count(rec *plain.Record, quantity string, tracked, oversold bool) {
	switch quantity = plain.OnHand(quantity); {
	case !tracked:
	case oversold && quantity == "0":
		rec.Notes = []string{"A variant with none in stock is still sold, and may arrive later than its delivery time says."}
	case oversold:
	case quantity == "":
		rec.Notes = []string{"The shop tracks a variant's stock and the file has no count, so it is read as untracked."}
	default:
		rec.Stock = quantity
	}
}
