package woocommerce

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
)

// ReadJSON is the [catalog.Reader] of products that a shop's owner has saved from
// the REST API, /wp-json/wc/v3/products. It has the facts of the CSV under other names.
func ReadJSON(in *catalog.Input) (*catalog.Catalog, error) {
	products, err := shopfile.ProductsWith(in, "date_on_sale_to")
	if err != nil {
		return nil, err
	}
	if !products.First().First().Get("regular_price").IsSet() {
		return nil, catalog.ErrOtherFormat
	}
	return plain.Translate(in, plain.Translation{Format: "woocommerce-json", Records: func(yield func(*plain.Record) bool) {
		var rec plain.Record
		for entry := range shopfile.Entries(products) {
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
		id: p.Text("id"), kind: p.Text("type"), sku: p.Text("sku"), gtin: p.Text("global_unique_id"), name: shopfile.Unescaped(p, "name"),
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
