// Package google reads the product feeds of Google Merchant Center and of
// Meta, which share their attributes: RSS, Atom, and tables.
package google

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/shippingterms"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

const (
	id = iota
	title
	link
	gtin
	mpn
	seller
	price
	currency
	salePrice
	saleWindow
	availability
	availabilityDate
	quantity
	multipack
	minQuantity
	status
	handling
	minHandling
	subscription
	carrierShipping
	feedOnly // It is not read, but shows that a table is a feed.
	shipping // From here on, an attribute has parts and may be repeated.
	freeShipping
	minimumOrder
	cutoff
	handlingDays
	transitDays
	tax
)

var attributes = table.NewLayout([]string{
	id:               "id|item_id|offer_id",
	title:            "title",
	link:             "link|url",
	gtin:             "gtin",
	mpn:              "mpn",
	seller:           "seller_name",
	price:            "price",
	currency:         "currency",
	salePrice:        "sale_price",
	saleWindow:       "sale_price_effective_date",
	availability:     "availability",
	availabilityDate: "availability_date",
	quantity:         "quantity_to_sell_on_facebook|inventory|inventory_quantity|quantity|stock",
	multipack:        "multipack",
	minQuantity:      "min_order_quantity",
	status:           "status|visibility",
	handling:         "max_handling_time",
	minHandling:      "min_handling_time",
	subscription:     "subscription_cost",
	carrierShipping:  "carrier_shipping",
	feedOnly:         "image_link|google_product_category|fb_product_category|item_group_id|identifier_exists|enable_checkout",
	shipping:         "shipping",
	freeShipping:     "free_shipping_threshold",
	minimumOrder:     "minimum_order_value",
	cutoff:           "handling_cutoff_time",
	handlingDays:     "shipping_handling_business_days",
	transitDays:      "shipping_transit_business_days",
	tax:              "tax",
}...)

// An item is a product's attributes, as they are written.
type item struct {
	line   int
	values [shipping]string
	groups []group
}

type feed struct {
	notation value.Notation
	// Items repeat their shipping, so each spelling of it is read once.
	rules map[string]*shippingterms.Rules
	key   []byte
	// currency is the request's for this feed, or "". sign and code cache the currency of the last price.
	currency, sign, code string
}

func newFeed(in *catalog.Input) *feed {
	return &feed{notation: in.Notation, currency: in.Currency, code: in.Currency, rules: map[string]*shippingterms.Rules{}}
}

func (f *feed) read(it *item, rec *plain.Record) {
	v := &it.values
	v[handling] = cmp.Or(v[handling], v[minHandling])
	*rec = plain.Record{
		Line: it.line, Supplier: v[seller], Names: catalog.Names{Key: v[id], MPN: v[mpn], Title: v[title]}, URL: v[link],
		Price: v[price], Currency: v[currency], SalePrice: v[salePrice], Stock: plain.OnHand(v[quantity]), MinQuantity: v[minQuantity],
		Shipping: f.shipping(it),
	}
	rec.GTIN, _, _ = strings.Cut(v[gtin], ",")
	if rec.TaxIncluded = f.includesTax(rec); rec.TaxIncluded {
		rec.TaxPresumed, rec.Notes = true, includedTaxNote
	}
	if v[subscription] != "" {
		rec.NoOffer = "The product is sold only with a subscription, which its price leaves out."
	}
	if v[carrierShipping] != "" {
		rec.Notes = append(rec.Notes, "Shipping at a carrier's rates is left out. If it is the only way, give shipping and delivery under suppliers in the request.")
	}
	if v[multipack] != "0" {
		rec.Pack = v[multipack]
	}
	switch text.Fold(v[status]) {
	case "archived", "staging", "hidden", "draft":
		rec.NoOffer = "The product is not published."
	}
	if v[salePrice] != "" && v[saleWindow] != "" {
		readWindow(v[saleWindow], rec)
	}
	readAvailability(v, rec)
}

var slashedWindow = regexp.MustCompile(`^(\d+/\d+/\d+[^/]*)/(\d+/\d+/\d+[^/]*)$`)

func readWindow(written string, rec *plain.Record) {
	from, until, ok := strings.Cut(written, "/")
	if strings.Contains(until, "/") {
		m := slashedWindow.FindStringSubmatch(written)
		if ok = m != nil; ok {
			from, until = m[1], m[2]
		}
	}
	if !ok {
		rec.Fail("sale_until", "The sale_price_effective_date "+text.Quote(written)+" is not a start and an end.",
			"Write one such as 2027-06-01T00:00+0100/2027-06-24T23:59+0100.")
	}
	rec.SaleFrom, rec.SaleUntil = strings.TrimSpace(from), strings.TrimSpace(until)
}

func readAvailability(v *[shipping]string, rec *plain.Record) {
	if written := v[availability]; written == "in stock" || written == "in_stock" {
		return
	}
	switch text.Word(v[availability]) {
	case "", "instock", "limitedavailability":
	case "outofstock", "discontinued", "soldout":
		rec.Availability = catalog.OutOfStock
	case "preorder", "backorder", "availablefororder", "buildtoorder":
		rec.Availability, rec.AvailableFrom = catalog.Preorder, v[availabilityDate]
		if rec.Stock == "0" {
			rec.Stock = "" // A stock of 0 does not limit a preorder.
		}
	default:
		rec.Fail("available", "The availability "+text.Quote(v[availability])+" is not known.",
			"Write in_stock, out_of_stock, preorder or backorder.")
	}
}

// includedTaxNote has no spare capacity, so appending to it copies it.
var includedTaxNote = []string{"Outside the US and Canada a feed's prices include tax, so none is added unless the request gives a tax for this very supplier."}

// includesTax reports whether an item is sold outside the US and Canada, where Google
// requires a price to include tax. The countries that it is shipped to decide,
// if they are all of one sort, and otherwise the currency of its price does.
func (f *feed) includesTax(rec *plain.Record) bool {
	var inside, outside bool
	if rec.Shipping != nil {
		for i := range rec.Shipping.Fees {
			country := rec.Shipping.Fees[i].Country
			inside = inside || country == "US" || country == "CA"
			outside = outside || country != "" && country != "US" && country != "CA"
		}
	}
	if inside != outside {
		return outside
	}
	if written := cmp.Or(rec.Currency, strings.Trim(rec.Price, "0123456789.,' ")); written != f.sign {
		sign, _ := value.ParseSign(written)
		f.sign, f.code = written, sign.Code(f.currency)
	}
	return f.code != "" && f.code != "USD" && f.code != "CAD"
}

// addTax reads the attribute that gives US sales tax.
func addTax(rules *shippingterms.Rules, parts map[string]string) {
	var read catalog.Terms
	fault := read.Set(catalog.Tax, strings.TrimSuffix(parts["rate"], "%")+"%", rules.Notation)
	if fault != nil || parts["region"]+parts["postalcode"]+parts["locationid"]+parts["locationgroupname"] != "" {
		rules.Note("A tax that holds for only part of a country, or has no rate, is left out. If it applies, give tax under suppliers in the request.")
		return
	}
	rules.For(cmp.Or(parts["country"], "US")).Tax = read.Tax
}
