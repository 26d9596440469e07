package intake_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

var utc = calendar.Capture("UTC", time.UTC, calendar.InstantOf(now))

func sample(t tester, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "formats", name))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readAs(t tester, name, data string) *catalog.Catalog {
	t.Helper()
	c, err := intake.ReadCatalog(intake.File{Label: name, Data: []byte(data)}, intake.Options{})
	if err != nil {
		t.Fatalf("read %s: %v", name, err)
	}
	return c
}

// outline says a catalog's format, and then each offer, skipped row and warning.
func outline(c *catalog.Catalog) []string {
	lines := []string{c.Format}
	for _, o := range c.Offers {
		words := []string{fmt.Sprintf("%s: %s %q %s", o.Supplier, o.Key, o.Title, o.Prices[0].Each)}
		add := func(holds bool, parts ...any) {
			if holds {
				words = append(words, strings.TrimSpace(fmt.Sprintln(parts...)))
			}
		}
		add(o.Currency != "", o.Currency)
		add(o.Variant != "", "("+o.Variant+")")
		add(o.GTIN != "", "gtin", o.GTIN)
		add(o.URL != "", o.URL)
		add(o.Prices[0].From > 1, "from", o.Prices[0].From)
		add(o.Pack > 1, "pack", o.Pack)
		add(o.Multiple > 1, "multiple", o.Multiple)
		add(o.Tracked, "stock", o.Stock)
		add(!o.Available(), "unavailable")
		add(o.ShipsAt.Date != 0, "ships", o.ShipsAt.Start(utc))
		if o.Sale != nil {
			add(true, "sale", o.Sale.Each, "until", o.Sale.Until.End(utc))
		}
		lines = append(lines, strings.Join(words, " "))
	}
	for _, skip := range c.Skipped {
		lines = append(lines, fmt.Sprint("line ", skip.Line, ": ", skip.Why()))
	}
	return append(lines, c.Warnings...)
}

const (
	noCurrency      = "It does not say which currency its prices are in."
	feedIncludesTax = "Outside the US and Canada a feed's prices include tax*"
)

var samples = map[string][]string{
	"shopify-old.csv": {
		"shopify-csv",
		`shop: tent/Green/Large "Dome tent" 109 (Green / Large) gtin 0012345678905`,
		`shop: tent/Red/Small "Dome tent" 99 (Red / Small) stock 3`,
		`shop: L-1 "Lantern" 15 stock 0 unavailable`,
		`shop: peg/Short "Peg" 0.5 (Short)`,
		`shop: peg/Long "Peg" 0.75 (Long) stock 40`,
		"line 5: *only adds an image*", "line 9: *not published.", "line 10: *a draft.", "line 11: *not published.",
		"A variant with none in stock is still sold*(line 7).", noCurrency,
	},
	"shopify-new.csv": {
		"shopify-csv", `shop: T-G "Dome tent" 109 (Green) stock 4`, `shop: T-R "Dome tent" 99 (Red)`,
		"line 4: *archived.", `line 5: The price "cheap" is not a price.`, noCurrency,
	},
	"shopify.json": {
		"shopify-json", `shop: T-G "Dome tent" 109 (Green)`, `shop: tent/Red "Dome tent" 99 (Red) unavailable`,
		`shop: PEG "Peg" 1.25 from 10 multiple 5 stock 400`, `shop: PEG "Peg" 0.9 from 100 multiple 5 stock 400`,
		`shop: R-1 "Rope" 8`, "line 9: *not published.", noCurrency,
	},
	"woocommerce.csv": {
		"woocommerce",
		`shop: T-G "Dome tent - Green" 109 stock 6 sale 89 until 2027-06-11T00:00:00Z`,
		`shop: 12 "Dome tent - Red" 99 stock 0 unavailable`,
		`shop: L-1 "Lantern" 15`, `shop: S-1 "Stove" 30 stock 0 unavailable`, `shop: K-1 "Knife" 25 stock 1`,
		"line 2: *its variations.", "line 8: *groups others.", "line 9: *another site.", "line 10: *not published.", "line 11: *no regular price*",
		"Variations share*", "*back order has no date*", "*one to an order*", noCurrency,
	},
	"woocommerce-de.csv": {
		"woocommerce", `shop: Z-1 "Zelt" 1299.9 stock 3 sale 999.5 until 2027-06-11T00:00:00Z`, `shop: H-1 "Hering" 1.125`, noCurrency,
	},
	"woocommerce-pl.csv": {"woocommerce", `shop: N-1 "Namiot" 349.99 stock 7`, noCurrency},
	"woocommerce.json": {
		"woocommerce-json", `shop: T-G "Tent & fly" 109 EUR (Color: Green) stock 2 sale 99 *`, `shop: 3 "Peg" 1.25 EUR from 10 multiple 5`,
		`shop: S "Stove" 30 EUR unavailable`,
		"line 1: *only as its variations.", "line 4: *variations differ in price*", "line 5: *does not sell*", `line 7: The price "8.00" is not a whole number*`,
	},
	"woocommerce-admin.json": {
		"woocommerce-json", `shop: T-1 "Tent & fly" 109 stock 4 sale 89 until 2027-06-11T00:00:00Z`, `shop: 4 "Stove" 30 unavailable`,
		"line 2: *only as its variations.", "line 3: *not published.", noCurrency,
	},
	"magento.csv": {
		"magento", `shop: T-G "Dome tent" 109 (Green) stock 4 sale 89 until 2027-06-11T00:00:00Z`, `shop: P-1 "Peg" 0.45 from 10 multiple 5 stock 500`,
		`shop: S-1 "Stove" 30 stock 0 unavailable`, `shop: W-1 "Whisk" 6 stock 10 unavailable`,
		`line 3: *store view "de".`, "line 4: *only as its variations.", `line 6: *store view "default".`, "line 9: The product is disabled.",
		"line 10: *variation of one that is disabled.", "line 11: *only as its variations.", "line 12: *what the buyer chooses*", "line 13: *all add to its price.",
		"Some store views have prices of their own*", "*back order has no date*", noCurrency,
	},
	"magento1.csv": {
		"magento", `shop: P-1 "Peg" 1.25 stock 400`, `shop: P-1 "Peg" 1 from 10 stock 400`, `shop: P-1 "Peg" 0.9 from 100 stock 400`,
		`shop: T-1 "Tent" 109 stock 2 sale 89 until 2027-06-11T00:00:00Z`, "line 4: *only adds details*", "line 5: *only adds details*", "line 7: *disabled.", noCurrency,
	},
	"bigcommerce.csv": {
		"bigcommerce", `shop: T-G "Dome tent" 109 (Green / L) gtin 0012345678905 stock 4 sale 89 *`, `shop: T/Red "Dome tent" 99 (Red) stock 0 unavailable`,
		`shop: L-1 "Lantern" 15`, `shop: 23 "Stove" 30 stock 3`,
		"line 2: *only as its variants.", "line 5: *adds an image*", "line 8: *only as its variants.", "line 9: *not visible*", noCurrency,
	},
	"bigcommerce-legacy.csv": {
		"bigcommerce", `shop: T-GS "Dome tent" 98 (Green / S) stock 4`, `shop: T-GL "Dome tent" 110.5 (Green / L) stock 5`, `shop: T-RL "Dome tent" 95 (Red / L) stock 6`,
		`shop: L-1 "Lantern" 15 stock 0 unavailable sale 12 *`, "line 2: *only as its variants.", "line 6: A rule of the shop does not allow*",
		"line 7: *a rule*", "line 8: *a rule*", "line 9: *a rule*", "line 10: *a rule*", "line 12: *does not allow purchases*", noCurrency,
	},
	"squarespace.csv": {
		"squarespace", `shop: T-G "Dome tent" 109 (Green) stock 4 sale 89 *`, `shop: tent/Red "Dome tent" 99 (Red)`, `shop: P-1 "Peg" 0.5 stock 0 unavailable`,
		"line 4: *hidden.", "line 5: *hidden.", noCurrency,
	},
	"prestashop.csv": {
		"prestashop", `shop: T-1 "Dome tent" 100 stock 4 sale 94.5 until 2027-06-11T00:00:00Z`, `shop: O-5 "Lamp oil 5 l" 45 from 2 stock 20 sale 40.125 *`,
		`shop: 3 "Stove" 30 ships 2027-07-01T00:00:00Z`, "line 5: *not active.", "line 6: *not available for order.", "line 7: *leaves no price*", noCurrency,
	},
	"prestashop-list.csv": {"prestashop", `shop: T-1 "Tente" 120 stock 4`, `shop: P-1 "Piquet" 0.6 stock 0 unavailable`, noCurrency},
	"microdata.html": {
		"microdata", `shop: T-1 "Tent & fly" 109.5 GBP unavailable`, `shop: Peg "Peg" 0.5 GBP`, `line 16: The offer gives both "£15" and "£12" as its price.`,
	},
	"opengraph.html": {"opengraph", `shop: T-1 "Dome tent" 1109 EUR unavailable sale 989 until 2027-06-11T00:00:00Z`, "*All that it lists is out of stock."},
	"google.rss": {
		"google-xml", `shop: tent "Tent for two" 109 USD sale 89 until 2027-06-11T06:59:00Z`,
		`shop: cell "AA <cell>" 6 USD pack 4 ships 2027-07-01T09:00:00Z`,
		`line 21: The availability "maybe" is not known.`, "line 22: The row has no price.",
	},
	"google.atom": {"google-xml", `shop: tent "Dome tent" 80 JPY https://shop.example/tent unavailable`, `shop: peg "" 18.6 KWD`, feedIncludesTax},
	"google.tsv": {
		"google-table", `shop: tent "Zelt" 109 EUR stock 5`, `shop: mat "Matte" 12 EUR unavailable`,
		feedIncludesTax, `The shipping fee "soon" is not a price, and is left out (line 3).`, "A preorder*",
	},
	"page.html": {
		"schema.org", `Camp: T-G "Tent & fly" 109 USD (Green) stock 4 sale 89 until 2027-06-11T00:00:00Z`,
		`shop: T-R "Tent & fly" 99 USD unavailable`, "line 4: A block of JSON-LD is not valid JSON: it stops before its end.",
	},
	"products.jsonld": {
		"schema.org", `shop: Peg "Peg" 1.125 EUR pack 10`, `shop: Peg "Peg" 0.9 EUR from 50 pack 10`,
		`shop: Mat "Mat" 12 EUR`, `shop: Mat (used) "Mat" 9 EUR (used)`,
		`shop: 4000000000006 "Rope" 8 EUR gtin 4000000000006 ships 2027-07-01T00:00:00Z`, "line 6: *lowPrice cannot be bought.",
	},
	"acp.jsonl": {
		"acp-ucp", `Camp: tent-g "Tent - Green" 80 JPY`, `shop: peg "Peg" 18.6 KWD unavailable`,
		`line 3: The amount "19.99" is not a whole number of minor units.`, "A preorder*",
	},
	"ucp.json": {"acp-ucp", `shop: v1 "Tent" 109 USD (Green)`, `shop: v2 "Tent" 99 USD (Red) unavailable`, "line 5: The product has no variants."},
	"kicost.csv": {
		"kicost", `North Parts: RC-10K "10k" 0.0042 EUR from 50 stock 9000`, `South Parts: RC-10K "10k" 0.004 EUR from 20 unavailable`,
		`North Parts: NE555 "Timer" 1.125 EUR from 10`,
		"line 1: *above the header.", `line 4: South Parts lists "NE555" with no price*`, "line 5: No distributor*", "line 6: *a rate*", "The sheet prices*",
	},
	"plain.json": {
		"plain", `Camp: tent "" 1.299 EUR stock 3`, `Camp: peg "" 0.3 EUR unavailable`, `Other: mat "" 12.5 EUR pack 2`,
		`line 5: The price "{"amount": 8}" is not a price.`, `The key "note" is not read.`,
	},
}

// The name says nothing of the format, which must show in the content.
func TestFormats(t *testing.T) {
	for name, want := range samples {
		t.Run(name, func(t *testing.T) {
			s := sample(t, name)
			for _, saved := range []string{s, "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n"), strings.ReplaceAll(s, "\n", "\r"), utf16LE("\ufeff" + s)} {
				expect(t, outline(readAs(t, "shop.txt", saved)), want...)
			}
		})
	}
}

func TestPastedJSON(t *testing.T) {
	for _, s := range []string{"```json\n%s\n```\n", "// June\n%s"} {
		c := readAs(t, "a", fmt.Sprintf(s, `[{"item": "tent", "price": "5 EUR"}, {"item": "peg"}]`))
		expect(t, outline(c), "plain", `a: tent "" 5 EUR`, "line 2: The row has no price.")
	}
}

func TestDeclaredEncoding(t *testing.T) {
	const item = "<rss><item><id>1</id><title>bia\xb3y</title><price>5 PLN</price></item></rss>"
	expect(t, outline(readAs(t, "a", `<?xml version="1.0" encoding="ISO-8859-2"?>`+item)), "google-xml", `a: 1 "biały" 5 PLN`, feedIncludesTax)
	expect(t, outline(readAs(t, "a", item)), "google-xml", `a: 1 "bia³y" 5 PLN`, feedIncludesTax, "Line 1 is not UTF-8*")
	const page = `<html><meta charset="windows-1250"><script type="application/ld+json">//<![CDATA[
		{"@type": "Product", "name": "bia` + "\xb3y\n" + `kubek", "offers": {"price": 5, "priceCurrency": "PLN"}};//]]></script>`
	expect(t, outline(readAs(t, "a", page)), "schema.org", `a: biały kubek "biały kubek" 5 PLN`)
}

// A plain table keeps its own columns, however much it looks like another format.
func TestLookalikesArePlain(t *testing.T) {
	for _, rows := range []string{
		"id,title,price,availability,condition,image_link,supplier,delivery / 1,tent,5,in stock,new,x,A,2 days",
		"id,title,price,link,shipping / 1,tent,5,https://a.example,10",
		"item,handle,price / pan,wooden,5",
		"supplier,sku,type,regular price / A,tent,simple,5",
	} {
		if c := readAs(t, "a.csv", table(rows)); c.Format != "plain" || len(c.Offers) != 1 {
			t.Errorf("%s gave %q", rows, outline(c))
		}
	}
}

func TestShippingReachesTheSource(t *testing.T) {
	const denver = `"cutoff":"14:00:00"*"timezone":"America/Denver","working_days":"mon,tue,wed,thu"`
	for _, tt := range []struct{ file, item, destination, offers, terms string }{
		{"google.rss", "tent", "country: US", "tent 7 business days 500", `*"minimum_order":3000*"name":"Air","shipping":2500*"usual_shipping":"Ground"*`},
		{"google.rss", "tent", "country: US, region: AK", "tent 11 business days 4000", "*" + denver + "*"},
		{"google.rss", "tent", "country: CA", "tent 9 business days 1500", `*"free_shipping_over":15000,"shipping":0*`},
		{"google.tsv", "tent", "country: DE", "tent 3 business days 495", `*"cutoff":"15:30:00"*"Europe/Berlin"*`},
		{"google.tsv", "tent", "country: DE, postal_code: '25980'", "tent 5 business days 1495", "*"},
		{"page.html", "T-G", "country: US", "T-G 4 business days 700", `*"cutoff":"14:00:00","free_shipping_over":20000*"Etc/GMT+5","working_days":"mon,tue"*`},
		{"page.html", "T-G", "country: MX", "T-G * sold out", "*"},
		{"products.jsonld", "peg", "country: AT", "Peg 3 business days 495", "*"},
	} {
		t.Run(tt.file+" "+tt.destination, func(t *testing.T) {
			request := ask("items: ["+tt.item+"]", "rates: {EUR: 1, CAD: 0.75}", "destination: {"+tt.destination+"}")
			supplier := offers(sample(t, tt.file)).freeze(t, request).Snapshot.Source.Suppliers[0]
			var said []string
			for _, o := range supplier.Offers {
				s := o.ID
				if len(supplier.Offers) == 1 {
					s += " " + o.Delivery.String()
				}
				if s += fmt.Sprint(" ", o.Shipping); o.Stock != nil && *o.Stock == 0 {
					s += " sold out"
				}
				said = append(said, s)
			}
			expect(t, []string{strings.Join(said, ", "), asJSON(t, supplier.Terms)}, tt.offers, tt.terms)
		})
	}
}

func TestMissingShippingIsAskedFor(t *testing.T) {
	request := func(item, country string) string {
		return ask("items: ["+item+"]", "rates: {EUR: 1}", "destination: {country: "+country+"}")
	}
	feed := offers(sample(t, "google.tsv"))
	expect(t, feed.problems(t, request("tent", "FR")), "*no shipping fee to FR*", "*no delivery time*")
	expect(t, feed.problems(t, request("tent", "AT")), "*no delivery time*")
	expect(t, feed.problems(t, request("mat", "DE")), "*no shipping fee*")
}

func TestKiCostColumnsInAnyOrder(t *testing.T) {
	const rows = "Qty,Manf#,Refs,Cat#,Unit$,Avail,Unit$,Avail,Cat#\n10,NE555,U1,N-2,1.25,40,2.50,70,S-2\n"
	for _, names := range []string{"Global Part Info,,,North,,,South,,\n", ",,,North,North,North,South,South,South\nRev 2\n"} {
		expect(t, outline(readAs(t, "quote.csv", names+rows))[:3], "kicost", `North: NE555 "" 1.25*stock 40*`, `South: NE555 "" 2.5*stock 70*`)
	}
	_, err := intake.ReadCatalog(intake.File{Label: "quote.csv", Data: []byte(",,,North,,,,,\n" + rows)}, intake.Options{})
	expect(t, []string{strings.ReplaceAll(fmt.Sprint(err), "\n", " ")}, "*does not name each distributor*")
}

func TestMinorUnitsWrittenAsFloats(t *testing.T) {
	for amount, want := range map[string]string{"10900.0": "* 109 USD", "1.09E4": "* 109 USD", "109.00": "*not a whole number*", "109.5": "*not a whole number*", "1e99": "*not a whole number*"} {
		c := readAs(t, "feed.json", `{"products": [{"id": "p", "title": "Tent", "variants": [{"id": "t", "price": {"amount": `+amount+`, "currency": "USD"}}]}]}`)
		expect(t, outline(c)[1:2], want)
	}
}

func TestFeedsWarnOfChargesThatAreNotRead(t *testing.T) {
	for _, feed := range []string{
		"id\tprice\timage_link\ttax(country:region:rate)\tcarrier_shipping(country:carrier_price)\ntent\t9 USD\tx\tUS:CA:8.25\tUS:UPS_GROUND\n",
		`<rss><channel><item><g:id>tent</g:id><g:price>9 USD</g:price><g:tax><g:region>CA</g:region><g:rate>8.25</g:rate></g:tax>
		<g:carrier_shipping><g:country>US</g:country></g:carrier_shipping></item></channel></rss>`,
	} {
		expect(t, readAs(t, "feed", feed).Warnings, "Shipping at a carrier's rates is left out.*", "A tax that holds for only part of a country*")
	}
}
