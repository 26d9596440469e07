package woocommerce

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shopfile"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// ReadStoreAPI is the [catalog.Reader] of /wp-json/wc/store/v1/products, which any visitor can fetch: a list, or
// one product alone. A price is a string of minor units, and each product says how many of its digits are decimals.
func ReadStoreAPI(in *catalog.Input) (*catalog.Catalog, error) {
	products, err := productsWith(in, "prices")
	if err != nil {
		return nil, err
	}
	if !products.First().First().Get("prices").Get("currency_minor_unit").IsSet() {
		return nil, catalog.ErrOtherFormat
	}
	// varied holds the ids of the products whose variations are listed too.
	varied, size := map[string]bool{}, 0
	for product := range entries(products) {
		if size++; size <= catalog.MaxOffers {
			varied[product.Get("parent").Text()] = true
		}
	}
	in.Notation = value.Notation{Decimal: value.Point}
	return plain.Translate(in, plain.Translation{Format: "woocommerce-json", Size: size, Records: func(yield func(*plain.Record) bool) {
		for product := range entries(products) {
			if rec := readStoreProduct(product, varied); !yield(&rec) {
				return
			}
		}
	}})
}

// taxSuffix matches the words that a shop shows after a price which includes tax.
var taxSuffix = regexp.MustCompile(`(?i)price-suffix[^>]*>[\s(]*(inc|inkl|ttc|(iva|vat|tax|gst|btw|tva) inc|z vat|brutto)[^<\d]*</small`)

func readStoreProduct(product jsonview.Value, varied map[string]bool) plain.Record {
	p := product.Object()
	id, code, prices := p.Text("id"), unescaped(p, "sku"), p.Get("prices").Object()
	rec := plain.Record{
		Line: product.Line, Names: catalog.Names{Key: cmp.Or(code, id), SKU: code, Title: unescaped(p, "name")}, Unique: id,
		Variant: unescaped(p, "variation"), URL: p.Text("permalink"), Currency: prices.Text("currency_code"),
		TaxIncluded: taxSuffix.MatchString(p.Text("price_html")),
	}
	span := prices.Get("price_range").Object()
	switch kind := p.Text("type"); {
	case kind == "grouped":
		rec.NoOffer = shopfile.OnlyGroups
	case kind == "external":
		rec.NoOffer = shopfile.SoldElsewhere
	case id != "" && varied[id]:
		rec.NoOffer = shopfile.OnlyVariations
	case span.Text("min_amount") != span.Text("max_amount"):
		rec.NoOffer = "The product's variations differ in price, and are not listed. Name the shop's address as the catalog to read them."
	case p.Text("is_purchasable") == "false" || prices.Text("price") == "":
		rec.NoOffer = "The shop does not sell the product."
	default:
		readPrices(prices, &rec)
		readStock(p, &rec)
	}
	return rec
}

// readPrices reads what is charged now, and the regular price if that is higher.
func readPrices(prices jsonview.Object, rec *plain.Record) {
	const mostDigits = 8
	// Writers that hold every number as a float give 1999.0, but 19.00 is a price in major units.
	written := strings.TrimSuffix(prices.Text("price"), ".0")
	digits, err := strconv.Atoi(strings.TrimSuffix(prices.Text("currency_minor_unit"), ".0"))
	charged, ok := money.ParseDecimal(written)
	if !ok || err != nil || digits < 0 || digits > mostDigits || strings.Contains(written, ".") {
		rec.Fail("price", "The price "+text.Quote(written)+" is not a whole number of minor units with a currency_minor_unit.",
			`Write "1999" and a currency_minor_unit of 2 for 19.99.`)
		return
	}
	rec.Price = string(charged.Shift(-digits))
	if regular, ok := money.ParseDecimal(prices.Text("regular_price")); ok && charged != "0" && regular.Compare(charged) > 0 {
		rec.Price, rec.SalePrice = string(regular.Shift(-digits)), rec.Price
	}
}

// noMaximum is the most that the API lets into a cart when nothing else limits it.
const noMaximum = 9999

// readStock reads the stock. The API gives a count only when it is low, but the cart's maximum is never more than the stock.
func readStock(p jsonview.Object, rec *plain.Record) {
	switch {
	case p.Text("is_in_stock") == "false":
		rec.Availability = catalog.OutOfStock
	case p.Text("is_on_backorder") == "true":
		rec.Availability = catalog.Preorder
	}
	cart := p.Get("add_to_cart").Object()
	rec.MinQuantity, rec.Multiple = shopfile.Step(cart.Text("minimum")), shopfile.Step(cart.Text("multiple_of"))
	rec.Stock = plain.OnHand(p.Text("low_stock_remaining"))
	if most, _ := shopfile.Whole(cart.Text("maximum")); most != noMaximum && rec.Availability == catalog.InStock {
		shopfile.Cap(rec, cart.Text("maximum"))
	}
	if p.Text("sold_individually") == "true" {
		shopfile.Cap(rec, "1")
	}
}
