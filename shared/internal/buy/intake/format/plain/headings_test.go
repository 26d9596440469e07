package plain

import (
	"testing"
)

func TestHeadings(t *testing.T) {
	for heading, want := range map[string]string{
		"Part #": "mpn", "Item #": "item", "SKU #": "sku", "Mfr. No": "mpn", "Your Price": "price", "Price excl. VAT": "price", "Einzelpreis netto": "price",
		"Prix unitaire HT": "price", "Art.-Nr.": "item", "Délai": "delivery", "Existencias": "stock", "Mult": "multiple", "VAT": "tax", "#": "", "Total incl. VAT": "",
	} {
		if got := Column(heading); got != want {
			t.Errorf("%q is the %q, want %q", heading, got, want)
		}
	}
	for heading, want := range map[string]int64{"10+": 10, "Price 1-9": 1, "Price (1,000+)": 1000, "Price @ 25 (EUR)": 25, "ab 50": 50, "Price 2027": 0, "Price 10+ (old)": 0, "2026-27": 0} {
		if b, ok := breakOf(heading); ok != (want > 0) || ok && b.from != want {
			t.Errorf("%q is a break from %d (%t), want %d", heading, b.from, ok, want)
		}
	}
}

func TestTheTrueHeaderIsFoundInAnyLanguage(t *testing.T) {
	check(t, [][2]string{
		{"Column1;Column2 / Nimike;Hinta / kynä;1,50", "refused; Nimike? item []; Hinta? price []"},
		{"Hinnasto;Unnamed: 1 / Nimike;Hinta / kynä;1,50", "refused; Nimike? item []; Hinta? price []"},
		{"Nimike;Hinta;2027 / kynä;1,50;", "refused; Nimike? item []; Hinta? price []"},
		{"Item,2027 / pen,1.50", "refused; 2027? price []"},
	})
}

func TestAnAddressIsNoNameBesideARealOne(t *testing.T) {
	check(t, [][2]string{
		{"Product,Name,Price / https://a.example/1,motor,5 / https://a.example/2,belt,2", "motor 5; belt 2"},
		{"Osoite,Nimike,Price / https://a.example/one,motor,5 / https://a.example/two,belt,2", "refused; Nimike? item []"},
		{"id,title,price / https://a.example/1,motor,5", "https://a.example/1 5"},
	})
}
