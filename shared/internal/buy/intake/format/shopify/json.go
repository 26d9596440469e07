package shopify

import (
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// ReadJSON is the [catalog.Reader] of products.json, and of one product's own.
func ReadJSON(in *catalog.Input) (*catalog.Catalog, error) {
	products, err := in.Products()
	if err != nil {
		return nil, err
	}
	first := products.First()
	if !first.Get("variants").IsList() {
		return nil, catalog.ErrOtherFormat
	}
	// In products.json a price is a string, and only a variant has one.
	if own := first.Get("price").Raw(); first.Get("price_min").IsSet() || own != "" && strings.Trim(own, "0123456789") == "" {
		return nil, catalog.Refuse(first.Line, "The catalog is a Shopify theme's copy of a product, whose prices are scaled by 100.",
			"Use the shop's /products.json, or the product's address with .json at its end.")
	}
	in.Notation = value.Notation{Decimal: value.Point}
	return plain.Translate(in, plain.Translation{Format: "shopify-json", Size: strings.Count(products.Raw(), `"price"`), Records: func(yield func(*plain.Record) bool) {
		for entry := range products.Items() {
			if !readProduct(entry, yield) {
				return
			}
		}
	}})
}

func readProduct(entry jsonview.Value, yield func(*plain.Record) bool) bool {
	o := entry.Object()
	p := product{handle: o.Text("handle"), title: o.Text("title"), hidden: hiddenBy(o.Text("status"), o.Get("published_at").Raw() != "null")}
	rec := plain.Record{Line: entry.Line}
	if !o.Get("variants").First().IsSet() {
		p.name(&rec, "")
		rec.NoOffer = "The product has no variants."
		return yield(&rec)
	}
	for variant := range o.Get("variants").Items() {
		v := variant.Object()
		rec = plain.Record{Line: variant.Line, Price: v.Get("price").Amount(), Currency: v.Text("price_currency")}
		p.name(&rec, v.Text("sku"), v.Text("option1", "title"), v.Text("option2"), v.Text("option3"))
		rec.GTIN, rec.InCart.VariantID = v.Text("barcode"), v.Text("id")
		if v.Text("available") == "false" {
			rec.Availability = catalog.OutOfStock
		}
		// A storefront that says only "available" hides its count.
		quantity, manager := v.Text("inventory_quantity"), v.Get("inventory_management")
		tracked := manager.Text() != "" || manager.Raw() == "" && v.Text("available") == ""
		count(&rec, quantity, tracked && quantity != "", v.Text("inventory_policy") == "continue")
		rule := v.Get("quantity_rule").Object()
		rec.MinQuantity, rec.Multiple = rule.Text("min"), rule.Text("increment")
		if rec.Stock == "" || atMost(rule.Text("max"), rec.Stock) {
			rec.Stock = rule.Text("max")
		}
		if !yield(&rec) {
			return false
		}
		for step := range v.Get("quantity_price_breaks").Items() {
			rec.Line, rec.MinQuantity, rec.Price = step.Line, step.Get("minimum_quantity").Text(), step.Get("price").Amount()
			if !yield(&rec) {
				return false
			}
		}
	}
	return true
}

// atMost compares two counts in digits, and is false if the first is absent.
func atMost(x, y string) bool { return x != "" && (len(x) < len(y) || len(x) == len(y) && x <= y) }
