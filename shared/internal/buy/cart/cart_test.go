package cart_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

var (
	shopify   = doc.CartAddress{Form: doc.ShopifyCart, URL: "https://shop.example"}
	permalink = doc.CartAddress{Form: doc.PermalinkCart, URL: "https://merchant.example/buy"}
)

// linkFor orders one of the first id, two of the second, and so on. An empty id is one that is not known.
func linkFor(at doc.CartAddress, code string, scale int, ids ...string) string {
	c := doc.Cart{Supplier: "A", CartAddress: at}
	order := &doc.Order{Supplier: "A", Choice: doc.Choice{DiscountCode: code}}
	for i, id := range ids {
		offer := fmt.Sprintf("offer-%03d", i)
		order.Lines = append(order.Lines, doc.Line{Offer: offer, Quantity: int64(i + 1)})
		if id != "" {
			c.Items = append(c.Items, doc.CartItem{Offer: offer, ID: id, Scale: scale})
		}
	}
	link, err := cart.Of(&doc.Snapshot{Carts: []doc.Cart{c}}, order)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(link.URL + " " + link.CodeToEnter)
}

func TestLinks(t *testing.T) {
	const buy, unknown = "https://merchant.example/buy/", "the cart's id for offer-001 is not known"
	noCodes := permalink
	noCodes.NoCodes = true
	longest := strings.Repeat("a", 2048-len(buy+":1"))
	for name, c := range map[string]struct{ got, want string }{
		"Shopify":                  {linkFor(shopify, "SAVE10", 0, "70881412", "70881382"), "https://shop.example/cart/70881412:1,70881382:2?discount=SAVE10"},
		"one variant in two lines": {linkFor(shopify, "", 0, "7", "8", "7"), "https://shop.example/cart/7:4,8:2"},
		"a code that is not plain": {linkFor(shopify, "A&B #1+é", 0, "7"), "https://shop.example/cart/7:1?discount=A%26B%20%231%2B%C3%A9"},
		"a comma at Shopify":       {linkFor(shopify, "a,b", 0, "7"), "https://shop.example/cart/7:1 a,b"},
		"a SKU at Shopify":         {linkFor(shopify, "", 0, "7", "TENT-2"), unknown},
		"a line with no id":        {linkFor(permalink, "", 0, "a", ""), unknown},
		"a permalink":              {linkFor(permalink, "a,b", 0, "sku_123", "A.b-4"), buy + "sku_123:1,A.b-4:2?discounts/codes/0=a%2Cb"},
		"a global id":              {linkFor(permalink, "", 0, "gid://shopify/ProductVariant/70881412"), buy + "~Z2lkOi8vc2hvcGlmeS9Qcm9kdWN0VmFyaWFudC83MDg4MTQxMg:1"},
		"other ids to encode":      {linkFor(permalink, "", 0, "~a", "é", "a b", "???"), buy + "~fmE:1,~w6k:2,~YSBi:3,~Pz8_:4"},
		"a control character":      {linkFor(permalink, "", 0, "a", "b\n"), unknown},
		"goods in hundredths":      {linkFor(permalink, "", 2, "tea", "rice"), buy + "tea:100,rice:200"},
		"an impossible scale":      {linkFor(permalink, "", -1, "tea"), "the cart's id for offer-000 is not known"},
		"no discount extension":    {linkFor(noCodes, "SAVE10", 0, "a"), buy + "a:1 SAVE10"},
		"the longest":              {linkFor(permalink, "", 0, longest), buy + longest + ":1"},
		"too long with its code":   {linkFor(permalink, "X", 0, longest), "it would be longer than the 2,048 characters that a shop is sure to accept"},
		"no web address":           {linkFor(doc.CartAddress{Form: doc.PermalinkCart, URL: "javascript:alert(1)"}, "", 0, "a"), "the address of its cart cannot be used"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", name, c.got, c.want)
		}
	}
}

func TestOnlyAnEndpointThatUCPAllowsIsUsed(t *testing.T) {
	for endpoint, want := range map[string]bool{
		"https://m.example/buy": true, "https://m.example": true, "http://127.0.0.1:8182/B/buy": true,
		"": false, "/buy": false, "http://m.example/buy": false, "https://m.example/buy/": false, "https://m.example/buy?a=1": false, "https://m.example/#a": false,
		"https://me@m.example/buy": false, "https://m.example/a b": false, `https://m.example\buy`: false, `https://m.example/"><b>`: false, "ftp://m.example": false,
	} {
		if got := cart.Permalink(endpoint, true) != nil; got != want {
			t.Errorf("%q is used: %t", endpoint, got)
		}
	}
}
