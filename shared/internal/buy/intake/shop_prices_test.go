package intake_test

import (
	"testing"
)

func TestShopsPricesAreWhatTheShopCharges(t *testing.T) {
	for file, want := range map[string][]string{
		"sku,_attribute_set,_type,name,price,special_price,visibility,_super_products_sku,_super_attribute_option,_super_attribute_price_corr\n" +
			"T-S,Default,simple,Tent,1,,1,,,\nT-L,Default,simple,Tent,1,,1,,,\nT-X,Default,simple,Spare tent,70,,4,,,\n" +
			"T,Default,configurable,Tent,100,80,4,T-S,Small,\n,,,,,,,T-L,Large,5.0000\n,,,,,,,T-L,Red,10.0000%\n,,,,,,,T-X,Huge,9\n": {
			`shop: T-S "Tent" 100 (Small) sale 80 *`, `shop: T-L "Tent" 115 (Large / Red) sale 93 *`, `shop: T-X "Spare tent" 70`,
		},
		"id,name,sku,type,price,regular_price,sale_price\n1,Tent,T-1,simple,90,,\n": {`shop: T-1 "Tent" 90`},
		"Product ID;Active (0/1);Name *;Price tax excluded;Tax rules ID;Discount amount\n1;1;Tent;100;1;12\n2;1;Peg;3;0;1\n": {
			`shop: 2 "Peg" 3 sale 2 *`, "line 2: The shop takes the discount of *off the price with tax*",
		},
		`{"@type": "Product", "sku": "T-1", "availability": "OutOfStock", "offers": {"price": 90, "availability": "InStock"}}`: {`shop: T-1 "" 90 *unavailable`},
	} {
		t.Run(file[:8], func(t *testing.T) {
			got := outline(readAs(t, "shop.csv", file))[1:]
			expect(t, got[:min(len(got), len(want))], want...)
		})
	}
}

func TestAPagesPriceIsReadAsAVisitorReadsIt(t *testing.T) {
	const soldOut = `<link itemprop="availability" href="https://schema.org/InStock"><link itemprop="availability" href="https://schema.org/SoldOut">`
	for shown, want := range map[string]string{
		`$<b>19</b><small>99</small>`: `shop: T "T" 19.99 USD`,
		`$5<sup>50</sup>`:             `shop: T "T" 5.5 USD`,
		`$1,299<sup>99</sup>`:         `shop: T "T" 1299.99 USD`,
		`1.299<sup>99</sup> €`:        `shop: T "T" 1299.99 EUR`,
		`1.299 €`:                     `shop: T "T" 1299 EUR`,
		`$1<sup>299</sup>`:            "line 1: *is not a price.",
		`0.00`:                        "line 1: The price is 0*",
		`$5</span>` + soldOut:         `shop: T "T" 5 USD unavailable`,
	} {
		page := `<html><div itemscope itemtype="https://schema.org/Offer"><h1 itemprop="name">T</h1><span itemprop="price">` + shown + `</span></div>`
		expect(t, outline(readAs(t, "shop.html", page))[1:2], want)
	}
}
