// Package agentfeed reads the product feeds of the Agentic Commerce Protocol
// and the catalog replies of the Universal Commerce Protocol. They have nearly
// one shape: products with variants, priced in minor units.
package agentfeed

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Read is the [catalog.Reader] of both, as one document or as JSON Lines.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	products, err := in.Products()
	if err != nil {
		return nil, err
	}
	if !isFeed(products) {
		return nil, catalog.ErrOtherFormat
	}
	in.Notation = value.Notation{Decimal: value.Point}
	size := strings.Count(products.Raw(), `"price"`)
	return plain.Translate(in, plain.Translation{Format: "acp-ucp", Size: size, UniqueKeys: true, Records: func(yield func(*plain.Record) bool) {
		for entry := range products.Items() {
			product := entry.Object()
			if !product.Get("variants").First().IsSet() {
				names := catalog.Names{Key: product.Text("id"), Title: product.Text("title")}
				if !yield(&plain.Record{Line: entry.Line, Names: names, NoOffer: "The product has no variants."}) {
					return
				}
			}
			for variant := range product.Get("variants").Items() {
				if !yield(read(product, variant, in.Currency)) {
					return
				}
			}
		}
	}})
}

// isFeed looks at the first variant with a price. A feed's price is an object, and Shopify's is a string.
func isFeed(products jsonview.Value) bool {
	for product := range products.Items() {
		if !product.IsObject() || product.Get("price").IsSet() && !product.Get("variants").IsSet() {
			return false
		}
		for variant := range product.Get("variants").Items() {
			if price := variant.Get("price"); price.IsSet() {
				return price.IsObject()
			}
		}
	}
	return false
}

func read(product jsonview.Object, variant jsonview.Value, currency string) *plain.Record {
	v := variant.Object()
	rec := &plain.Record{Line: variant.Line, Supplier: v.Get("seller").Get("name").Text(), URL: cmp.Or(v.Text("url"), product.Text("url"))}
	rec.Key, rec.SKU, rec.GTIN = v.Text("id"), v.Text("sku"), v.Get("barcodes").First().Get("value").Text()
	if scale := v.Get("quantity_unit").Get("scale"); scale.IsSet() {
		var err error
		if rec.InCart.Scale, err = strconv.Atoi(scale.Text()); err != nil {
			rec.InCart.Scale = -1 // No cart link can be made.
		}
	}
	// ACP's titles are whole, as in "Tee - Red", and UCP's give only the options.
	if rec.Title = v.Text("title"); !strings.Contains(rec.Title, product.Text("title")) {
		if rec.Title, rec.Variant = product.Text("title"), rec.Title; rec.Variant == "Default Title" {
			rec.Variant = ""
		}
	}
	availability := v.Get("availability").Object()
	switch status := text.Word(availability.Text("status")); {
	case availability.Text("available") == "false", status == "outofstock", status == "discontinued":
		rec.Availability = catalog.OutOfStock
	case status == "preorder", status == "backorder":
		rec.Availability = catalog.Preorder
	}
	if !v.Get("price").IsSet() {
		rec.NoOffer = "The variant has no price."
		return rec
	}
	price := v.Get("price").Object()
	written, code := price.Text("amount"), cmp.Or(price.Text("currency"), currency)
	c, known := money.Lookup(code)
	minor, ok := wholeNumber(written)
	switch {
	case !known:
		rec.Fail("currency", "The price is in minor units of "+text.Quote(code)+", which is not a known currency.",
			"Give it an ISO 4217 code, such as USD.")
	case !ok:
		rec.Fail("price", "The amount "+text.Quote(written)+" is not a whole number of minor units.", "Write 1999 for 19.99 USD.")
	default:
		rec.Price, rec.Currency = string(minor.Shift(-c.Digits)), c.Code
	}
	return rec
}

// wholeNumber reads minor units. Writers that hold them as floats give 10900.0
// or 1.09e4, but 109.00 is a price in major units, and must not pass for 1.09.
func wholeNumber(written string) (money.Decimal, bool) {
	digits, exponent, scaled := strings.Cut(strings.ToLower(written), "e")
	if !scaled {
		digits, exponent = strings.TrimSuffix(digits, ".0"), "0"
	}
	n, ok := money.ParseDecimal(digits)
	shift, err := strconv.Atoi(exponent)
	if !ok || err != nil || shift < 0 || shift > 18 || !scaled && strings.Contains(digits, ".") {
		return "", false
	}
	n = n.Shift(shift)
	return n, !strings.Contains(string(n), ".")
}
