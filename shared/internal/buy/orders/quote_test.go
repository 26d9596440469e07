package orders_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

func TestASheetHasTheShopsQuote(t *testing.T) {
	inEuros := offer("mat", "108", listed("EUR", "100"))
	for want, c := range map[string]struct {
		offer doc.Offer
		quote doc.ShopQuote
	}{
		"USD||5.00|0.00|2.00||107.00|shop_quote":      {offer("mat", "100", func(*doc.Offer) {}), doc.ShopQuote{Shipping: 500, Total: 10700}},
		"USD|10.00|5.00|7.00||0.01|101.99|shop_quote": {offer("mat", "100", func(*doc.Offer) {}), doc.ShopQuote{Discount: 1000, Shipping: 500, Tax: 700, Total: 10199}},
		"EUR|10.00|5.00|7.00|2.00||104.00|shop_quote": {inEuros, doc.ShopQuote{Discount: 1080, Shipping: 540, Tax: 756, Total: 11232}},
	} {
		c.quote.Lines = []doc.QuoteLine{{Offer: "mat", Quantity: 1}}
		supplier := doc.Supplier{Name: "A", Terms: doc.Terms{Live: true}, Offers: []doc.Offer{c.offer}, Quotes: []doc.ShopQuote{c.quote}}
		list := listFrom(t, supplier, doc.Item{Name: "mat", Quantity: 1})
		const columns = "order_currency order_discount order_shipping order_tax order_other_charges order_other_savings order_total order_total_from"
		if got := cells(t, list.Sheets()[0], columns)[0]; got != want || list.Total != c.quote.Total {
			t.Errorf("got %s and a total of %d, want %s", got, list.Total, want)
		}
	}
}
