package webpage

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// maxProperties is far more than a page has, and bounds what one can make us keep.
const maxProperties = 1000

// addProperty keeps a property under its name without the prefix, since
// pages write product:price:amount and og:price:amount for the same thing.
func (p *Page) addProperty(key string, found property) {
	rest, isOpenGraph := strings.CutPrefix(key, "og:")
	name, isProduct := strings.CutPrefix(rest, "product:")
	if _, seen := p.properties[name]; !seen && (isOpenGraph || isProduct) && len(p.properties) < maxProperties {
		p.properties[name] = found
	}
}

// OpenGraph returns the product that the page's meta tags give a price for, or nothing.
func (p *Page) OpenGraph() []jsonview.Value {
	get := func(name string) string { return p.properties[name].content }
	price := cmp.Or(p.properties["price:amount"], p.properties["price"])
	if price.content == "" {
		return nil
	}
	offer := map[string]any{
		"@type": "Offer", "name": get("title"), "url": get("url"), "sku": cmp.Or(get("retailer_item_id"), get("retailer_part_no"), get("sku")),
		"gtin": cmp.Or(get("gtin"), get("ean"), get("upc"), get("isbn")), "mpn": get("mfr_part_no"), "itemCondition": get("condition"),
		"price": price.content, "priceCurrency": cmp.Or(get("price:currency"), get("sale_price:currency")), "availability": availability(get("availability")),
	}
	if isLower(get("pretax_price:amount"), price.content) {
		offer["valueAddedTaxIncluded"] = true
	}
	if sale := get("sale_price:amount"); isLower(sale, price.content) {
		if from, until := get("sale_price_dates:start"), get("sale_price_dates:end"); from+until == "" {
			offer["price"] = sale
		} else {
			offer["priceSpecification"] = map[string]string{"price": sale, "validFrom": from, "validThrough": until}
		}
	}
	data, _ := json.Marshal(offer) // It holds only clean strings and a flag.
	document, _ := jsonview.Parse(string(data), price.line)
	return []jsonview.Value{document}
}

func isLower(low, high string) bool {
	x, _ := value.Notation{}.Price(low)
	y, _ := value.Notation{}.Price(high)
	return x.Amount != "" && x.Amount != "0" && y.Amount != "" && x.Amount.Compare(y.Amount) < 0
}

// availability returns schema.org's term for those words of OpenGraph that differ from it.
func availability(written string) string {
	switch text.Word(written) {
	case "oos":
		return "OutOfStock"
	case "pending", "availablefororder":
		return "PreOrder"
	}
	return written
}
