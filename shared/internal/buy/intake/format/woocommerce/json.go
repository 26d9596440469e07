package woocommerce

import (
	"cmp"
	"html"
	"iter"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// ReadJSON is the [catalog.Reader] of products that a shop's owner has saved from
// the REST API, /wp-json/wc/v3/products. It has the facts of the CSV under other names.
func ReadJSON(in *catalog.Input) (*catalog.Catalog, error) {
	products, err := productsWith(in, "date_on_sale_to")
	if err != nil {
		return nil, err
	}
	if !products.First().First().Get("regular_price").IsSet() {
		return nil, catalog.ErrOtherFormat
	}
	return plain.Translate(in, plain.Translation{Format: "woocommerce-json", Records: func(yield func(*plain.Record) bool) {
		var rec plain.Record
		for entry := range entries(products) {
			p := fieldsOf(entry.Object())
			readProduct(entry.Line, func(field int) string { return p[field] }, family{}, &rec)
			rec.URL = entry.Get("permalink").Text()
			if !yield(&rec) {
				return
			}
		}
	}})
}

// fieldsOf returns a product's fields as the CSV would have them.
func fieldsOf(p jsonview.Object) [parent + 1]string {
	fields := [parent + 1]string{
		id: p.Text("id"), kind: p.Text("type"), sku: p.Text("sku"), gtin: p.Text("global_unique_id"), name: unescaped(p, "name"),
		saleFrom: p.Text("date_on_sale_from"), saleUntil: p.Text("date_on_sale_to"), salePrice: p.Get("sale_price").Amount(),
		price: p.Get("regular_price").Amount(), inStock: p.Text("stock_status", "in_stock"), soldSingly: p.Text("sold_individually"),
	}
	if status := p.Text("status"); status != "" && status != "publish" {
		fields[published] = "0"
	}
	if p.Text("manage_stock") != "false" {
		fields[stock] = p.Text("stock_quantity")
	}
	return fields
}

// productsWith returns the products of a JSON file if the first of them has a key, and else
// [catalog.ErrOtherFormat]. It looks at the file's start first, since going through JSON takes time.
func productsWith(in *catalog.Input, key string) (jsonview.Value, error) {
	const start = 1 << 20
	document, err := in.JSON()
	if raw := document.Raw(); err != nil || !strings.Contains(raw[:min(len(raw), start)], `"`+key+`"`) {
		return document, cmp.Or(err, catalog.ErrOtherFormat)
	}
	products, err := in.Products()
	if products.First().First().Get(key).Raw() == "" {
		return products, catalog.ErrOtherFormat
	}
	return products, err
}

// entries yields the entries of an API's reply, or of several pages of it that were saved in one file.
func entries(reply jsonview.Value) iter.Seq[jsonview.Value] {
	return func(yield func(jsonview.Value) bool) {
		for page := range reply.Items() {
			for entry := range page.Items() {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// unescaped returns a member's text without the HTML entities that WordPress puts into it.
func unescaped(o jsonview.Object, key string) string {
	return text.Clean(html.UnescapeString(o.Text(key)))
}
