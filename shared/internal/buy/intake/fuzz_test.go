package intake_test

import (
	"context"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// freezesOrRefuses holds any input to one of two ends: a sound snapshot that
// does not change by itself, or a refusal in whole sentences.
func freezesOrRefuses(t *testing.T, shop folder, request string) {
	frozen, err := intake.Freeze(context.Background(), shop.input(request))
	if err == nil {
		expect(t, shop.recheck(t, frozen))
		asJSON(t, frozen.Warnings)
		return
	}
	if !refusal.Is(err, refusal.InvalidInput) {
		t.Fatalf("Freeze failed: %v", err)
	}
	for _, p := range refusal.As(err).Problems {
		if said := p.String() + p.Field; p.Message == "" || p.Remedy == "" || !utf8.ValidString(said) || strings.ContainsAny(said, "\n\x1b") {
			t.Errorf("ill-formed problem: %#v", p)
		}
	}
}

func FuzzRequest(f *testing.F) {
	f.Add(ask())
	f.Add(utf16LE("\ufeff" + ask()))
	f.Add(ask("title: |\n  Trip\n", "plans: [A]", "stress: !!int 2", "price_tolerance: 5%", "valid_for: 1h", "rates: {EUR: 1.08}", "destination: {country: US}"))
	f.Add(ask("deadline: friday 6 PM", "conditions:\n  - &c {kind: price_rise, supplier: A, item: tent, to: 209}\n  - {<<: *c, id: x}\n  - {kind: late_delivery, by: 2d}"))
	f.Add(ask("suppliers:\n  A: {shipping: 5, tax: 8%, cutoff: '14:00', timezone: Asia/Tokyo, working_days: [mon], holidays: [2027-07-05], delivery: 2-4 business days}"))
	f.Add(`{"items":[{"item":"tent","any_of":["yurt"]}],"budget":"$200","deadline":"2027-07-01T00:00:00Z","catalogs":[{"file":"offers.csv","decimal":"point"}]}`)
	f.Fuzz(func(t *testing.T, request string) { freezesOrRefuses(t, offers(camping), request) })
}

func FuzzPlainCatalog(f *testing.F) {
	f.Add(camping)
	f.Add(utf16LE("\ufeff" + camping))
	f.Add("sep=;\r\nListe\r\nArtikel;Preis (EUR);Lieferzeit;Bestand\r\ntent;1.299,00 \x80;2-4 Tage;1.000\r\nSumme;1;;\r\n")
	f.Add("item,sku,title,price,min_quantity,pack,multiple,url\ntent,a,\"x\ny\",5,1,2,3,https://a.example\ntent,,,\"$1,299\",10,2\n")
	f.Add("item\tprice\tsale price\tsale from\tsale until\tavailable\ttimezone\tholidays\ntent\t5\t4\t1 Jun 2027\t2027-07-01T10:00Z\t7/25/2027\tUTC\t2027-07-05\n")
	f.Fuzz(func(t *testing.T, table string) {
		freezesOrRefuses(t, offers(table), ask(tentOnly, anyTerms, "rates: {EUR: 1.08}"))
	})
}

// fuzzFormat starts from samples, and holds whatever is read from them to the model's rules.
func fuzzFormat(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		if _, known := samples[seed]; known {
			seed = sample(f, seed)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		item := "tent"
		if c, err := intake.ReadCatalog(intake.File{Label: "a", Data: []byte(data)}, intake.Options{}); err == nil {
			for _, o := range c.Offers {
				said := o.Supplier + o.Key + o.Title + o.Variant + o.URL
				if o.Key == "" || o.Supplier == "" || o.Prices[0].Each == "" || o.Prices[0].From < 1 || !utf8.ValidString(said) || strings.ContainsAny(said, "\n\x1b") {
					t.Errorf("ill-formed offer: %+v", o)
				}
			}
			if len(c.Offers) > 0 && !strings.Contains(c.Offers[0].Key, "'") {
				item = c.Offers[0].Key
			}
			if said := strings.Join(outline(c)[1+len(c.Offers):], ""); !utf8.ValidString(said) || strings.ContainsAny(said, "\n\x1b") {
				t.Errorf("ill-formed reasons or warnings: %q", said)
			}
		}
		freezesOrRefuses(t, offers(data), ask("items: [{item: '"+item+"'}]", anyTerms, "rates: {EUR: 1.08}", "destination: {country: US}"))
	})
}

func FuzzWorkbook(f *testing.F)    { fuzzFormat(f, workbook(f, sheetOf("Offers", camping))) }
func FuzzPlainJSON(f *testing.F)   { fuzzFormat(f, "plain.json", `[["item","price"],["tent",5]]`) }
func FuzzShopifyCSV(f *testing.F)  { fuzzFormat(f, "shopify-old.csv", "shopify-new.csv") }
func FuzzShopifyJSON(f *testing.F) { fuzzFormat(f, "shopify.json") }
func FuzzWooCommerce(f *testing.F) {
	fuzzFormat(f, "woocommerce.csv", "woocommerce-de.csv", "woocommerce-pl.csv", "woocommerce-admin.json")
}
func FuzzStoreAPI(f *testing.F)    { fuzzFormat(f, "woocommerce.json") }
func FuzzMagento(f *testing.F)     { fuzzFormat(f, "magento.csv", "magento1.csv") }
func FuzzBigCommerce(f *testing.F) { fuzzFormat(f, "bigcommerce.csv", "bigcommerce-legacy.csv") }
func FuzzSquarespace(f *testing.F) { fuzzFormat(f, "squarespace.csv") }
func FuzzPrestaShop(f *testing.F)  { fuzzFormat(f, "prestashop.csv", "prestashop-list.csv") }
func FuzzMicrodata(f *testing.F)   { fuzzFormat(f, "microdata.html") }
func FuzzOpenGraph(f *testing.F)   { fuzzFormat(f, "opengraph.html") }
func FuzzGoogleXML(f *testing.F)   { fuzzFormat(f, "google.rss", "google.atom") }
func FuzzGoogleTable(f *testing.F) { fuzzFormat(f, "google.tsv") }
func FuzzJSONLD(f *testing.F)      { fuzzFormat(f, "products.jsonld") }
func FuzzPage(f *testing.F)        { fuzzFormat(f, "page.html") }
func FuzzAgentFeed(f *testing.F)   { fuzzFormat(f, "acp.jsonl", "ucp.json") }
func FuzzKiCost(f *testing.F)      { fuzzFormat(f, "kicost.csv") }
