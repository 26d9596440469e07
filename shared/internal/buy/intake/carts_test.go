package intake_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatACartCallsEachOffer(t *testing.T) {
	const (
		saved   = `{"products":[{"handle":"tent","title":"tent","variants":[{"id":70881412,"sku":"555","price":"9.00","available":true}]}]}`
		shopify = "{shopify https://shop.example false} "
	)
	feed := func(more string) string {
		return `{"products":[{"title":"tent","variants":[{"id":"gid://shopify/ProductVariant/7","title":"tent","price":{"amount":900,"currency":"USD"}` + more + `}]}]}`
	}
	for name, c := range map[string]struct{ catalog, term, want string }{
		"a saved products.json":  {saved, "https://shop.example/", shopify + "[{555 70881412 0}]"},
		"a collection's address": {saved, "https://shop.example/collections/tents/products.json", shopify + "[{555 70881412 0}]"},
		"a global id":            {feed(""), "https://shop.example", shopify + "[{gid://shopify/ProductVariant/7 7 0}]"},
		"a link with a variant":  {"item,price,url\ntent,9,https://shop.example/products/tent?variant=8\n", "https://shop.example", shopify + "[{tent 8 0}]"},
		"a SKU of digits":        {"sku,title,price\n555,tent,9\n", "https://shop.example", shopify + "[]"},
		"a permalink":            {"item,price\ntent,9\n", "permalink https://shop.example/buy/", "{permalink https://shop.example/buy false} [{tent tent 0}]"},
		"goods in hundredths":    {feed(`,"quantity_unit":{"unit":"LBR","scale":2}`), "permalink https://shop.example/buy", " gid://shopify/ProductVariant/7 2}]"},
		"none":                   {saved, "none", "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			frozen := offers(c.catalog).freeze(t, ask(tentOnly, "suppliers: {offers: {shipping: 1, delivery: 1h, cart: '"+c.term+"'}}"))
			if got := fmt.Sprint(frozen.Snapshot.Carts); !strings.Contains(got, c.want) || (c.term == "none") != (got == "[]") {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if warned := strings.Contains(strings.Join(frozen.Warnings, " "), "no Shopify variant ids"); warned != (name == "a SKU of digits") {
				t.Errorf("the warnings are %q", frozen.Warnings)
			}
			// No plan depends on a cart's ids.
			expect(t, offers(strings.Replace(c.catalog, "70881412", "70881413", 1)).recheck(t, frozen))
		})
	}
}

func TestACartMustBeAWebAddress(t *testing.T) {
	for _, term := range []string{"javascript:alert(1)", "shop.example", "https://shop.example/?key=1", "permalink", "https://me:pw@shop.example"} {
		got := offers(camping).problems(t, ask("suppliers: {A: {cart: '"+term+"'}}"))
		if len(got) != 1 || !strings.Contains(got[0], "cart") {
			t.Errorf("%s: got %q", term, got)
		}
	}
}
