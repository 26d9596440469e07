package intake_test

import (
	"fmt"
	"strings"
	"testing"
)

const someTerms = "shipping: 0, delivery: 2 days"

// taxOn returns the rate that a run adds to the only supplier's prices, and the tent's price.
func taxOn(t *testing.T, shop folder, changes ...string) string {
	t.Helper()
	usual := []string{"items: [tent]", "rates: {EUR: 1, CAD: 1}", "suppliers: {default: {" + someTerms + ", tax: 19%}}"}
	supplier := shop.freeze(t, ask(append(usual, changes...)...)).Snapshot.Source.Suppliers[0]
	return fmt.Sprintf("%s%% on %s", supplier.Terms.Tax, supplier.Offers[0].Prices[0].Each)
}

func jsonOffer(members string) string {
	return `{"@type": "Product", "sku": "tent", "offers": {"@type": "Offer", "priceCurrency": "EUR", ` + members + `}}`
}

func feedItem(attributes string) string {
	return `<rss><channel><item><g:id>tent</g:id>` + attributes + `</item></channel></rss>`
}

func TestTaxIsAddedOnlyToPricesWithoutIt(t *testing.T) {
	const none, added = "0% on 119", "19% on 100"
	shipsTo := func(country string) string { return "<g:shipping><g:country>" + country + "</g:country></g:shipping>" }
	for file, want := range map[string]string{
		jsonOffer(`"price": 100`): added,
		jsonOffer(`"price": 119, "priceSpecification": {"price": 119, "valueAddedTaxIncluded": true}`):                           none,
		jsonOffer(`"price": 119, "priceSpecification": {"valueAddedTaxIncluded": "True"}`):                                       none,
		jsonOffer(`"price": 119, "valueAddedTaxIncluded": "https://schema.org/True"`):                                            none,
		jsonOffer(`"priceSpecification": {"price": 100, "valueAddedTaxIncluded": false}`):                                        added,
		jsonOffer(`"price": 100, "priceSpecification": {"price": 119, "valueAddedTaxIncluded": true}`):                           none,
		jsonOffer(`"price": 119, "priceSpecification": {"price": 100, "valueAddedTaxIncluded": false}`):                          none,
		jsonOffer(`"price": 100, "priceSpecification": {"@type": "DeliveryChargeSpecification", "valueAddedTaxIncluded": true}`): added,

		feedItem("<g:price>119 EUR</g:price>"):                 none,
		feedItem("<g:price>100 USD</g:price>"):                 added,
		feedItem("<g:price>100 CAD</g:price>"):                 added,
		feedItem("<g:price>119 USD</g:price>" + shipsTo("EC")): none,
		feedItem("<g:price>100 EUR</g:price>" + shipsTo("US")): added,

		"Product ID;Active (0/1);Name *;Price tax included\n1;1;tent;119\n":                           none,
		"Product ID;Active (0/1);Name *;Price tax excluded\n1;1;tent;100\n":                           added,
		"Product ID;Name;Reference;Price (tax excl.);Price (tax incl.);Quantity\n1;;tent;100;119;5\n": none,

		`[{"sku": "tent", "price_html": "119 <small class=\"woocommerce-price-suffix\">inkl. MwSt.</small>", "prices": {"price": "119", "currency_minor_unit": 0}}]`:     none,
		`[{"sku": "tent", "price_html": "100 <small class=\"woocommerce-price-suffix\">incl. VAT: 119</small>", "prices": {"price": "100", "currency_minor_unit": 0}}]`:  added,
		`<html><meta property="og:title" content="tent"><meta property="product:price:amount" content="119"><meta property="product:pretax_price:amount" content="100">`: none,
	} {
		if got := taxOn(t, offers(file)); got != want {
			t.Errorf("%s gave %s, want %s", file, got, want)
		}
	}
}

func TestAFeedsSalesTaxHoldsForItsCountry(t *testing.T) {
	feed := offers(feedItem("<g:price>100 USD</g:price><g:tax><g:country>US</g:country><g:rate>8.25</g:rate></g:tax>"))
	expect(t, []string{taxOn(t, feed, "destination: {country: US}"), taxOn(t, feed, "destination: {country: CA}")}, "8.25% on 100", "19% on 100")
}

func TestASuppliersOwnRateIsNotAddedToPricesWithTax(t *testing.T) {
	shop := offers(jsonOffer(`"price": 119, "valueAddedTaxIncluded": true`))
	own := "suppliers: {offers: {" + someTerms + ", tax: 19%}}"
	expect(t, []string{taxOn(t, shop, own)}, "0% on 119")
	warnings := shop.freeze(t, ask("items: [tent]", "rates: {EUR: 1}", own)).Warnings
	expect(t, []string{strings.Join(warnings, " ")}, "*offers's prices include tax, so the 19% that the request gives for it is not added.*")
}

func TestASuppliersOwnRateBeatsWhatAFeedIsPresumedToInclude(t *testing.T) {
	feed := offers(feedItem("<g:price>100 EUR</g:price>"))
	expect(t, []string{taxOn(t, feed), taxOn(t, feed, "suppliers: {offers: {"+someTerms+", tax: 7%}}")}, "0% on 100", "7% on 100")
}

func TestPricesWithAndWithoutTaxFromOneSupplier(t *testing.T) {
	shop := offers("Product ID;Active (0/1);Name *;Price tax excluded;Price tax included\n1;1;tent;100;\n2;1;lantern;;119\n")
	expect(t, []string{taxOn(t, shop)}, "19% on 100")
	expect(t, []string{taxOn(t, shop, "items: [tent, lantern]", "suppliers: {default: {"+someTerms+"}}")}, "0% on 100")
	expect(t, shop.problems(t, ask("suppliers: {default: {"+someTerms+", tax: 19%}}")), "offers.csv:2: *needs 19% tax added, and its price on line 3 includes tax already.*")
}
