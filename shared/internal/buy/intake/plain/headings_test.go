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
