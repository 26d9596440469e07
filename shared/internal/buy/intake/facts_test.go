package intake_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// facts are what one file must give, by name.
type facts = map[string]any

// TestPublicCatalogs reads files that other people's programs wrote, and that
// are kept outside the repository with their right answers in FACTS.json.
func TestPublicCatalogs(t *testing.T) {
	dir := cmp.Or(os.Getenv("REHEARSAL_CATALOGS"), filepath.FromSlash("../../../../../shared/data/catalogs"))
	data, err := os.ReadFile(filepath.Join(dir, "FACTS.json"))
	if err != nil {
		t.Skipf("set REHEARSAL_CATALOGS to a folder of public catalogs: %v", err)
	}
	var all map[string]facts
	if err := json.Unmarshal(data, &all); err != nil {
		t.Fatal(err)
	}
	for name, want := range all {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			c, err := intake.ReadCatalog(intake.File{Label: name, Data: data}, intake.Options{})
			if strings.HasPrefix(name, "bom_") {
				expect(t, []string{fmt.Sprint(refusal.As(err).Problems)}, "*shopping list*")
				return
			}
			if err != nil || measures[name] == nil {
				t.Fatalf("it is not measured: %v", err)
			}
			got := measures[name](measured{c})
			for fact := range want {
				if !slices.Contains(ofTheText, fact) {
					expect(t, []string{fact + " " + asJSON(t, got[fact])}, fact+" "+asJSON(t, without(want[fact], ofTheText)))
				}
			}
			if told := strings.Contains(fmt.Sprint(c.Warnings), "no offer that can be bought"); told != (measured{c}.keys(available) == nil) {
				t.Errorf("its warnings are %q", c.Warnings)
			}
		})
	}
}

// ofTheText are the facts about how a file is written, which reading it rightly leaves no trace of.
var ofTheText = []string{"offers_with_blank_title", "qty", "lowPrice_minor_not_an_offer"}

func without(fact any, names []string) any {
	if inner, ok := fact.(facts); ok {
		maps.DeleteFunc(inner, func(name string, _ any) bool { return slices.Contains(names, name) })
	}
	return fact
}

type measured struct{ *catalog.Catalog }

func available(o *catalog.Offer) bool   { return o.Available() }
func unavailable(o *catalog.Offer) bool { return !o.Available() }

func (m measured) keys(keep func(*catalog.Offer) bool) (keys []string) {
	for _, o := range m.Offers {
		if keep(&o) {
			keys = append(keys, o.Key)
		}
	}
	return keys
}

func (m measured) offer(key string) *catalog.Offer {
	return &m.Offers[slices.IndexFunc(m.Offers, func(o catalog.Offer) bool { return o.Key == key })]
}

func (m measured) skipped(why string) (n int) {
	for _, skip := range m.Skipped {
		if strings.Contains(skip.Why(), why) {
			n++
		}
	}
	return n
}

func (m measured) distinct(of func(*catalog.Offer) string) int {
	seen := map[string]bool{}
	for _, o := range m.Offers {
		seen[of(&o)] = true
	}
	return len(seen)
}

var cents = money.Currency{Digits: 2}

func minor(o *catalog.Offer) money.Amount { return cents.Line(o.Prices[0].Each, 1) }

func written(m value.Moment) string {
	zone := time.FixedZone("", int(m.Offset))
	return m.Start(utc).UTC().In(zone).Format("2006-01-02T15:04Z07:00")
}

func when(holds bool, fact any) any {
	if !holds {
		return false
	}
	return fact
}

var measures = map[string]func(measured) facts{
	"shopify_legacy_jewelery.csv": func(m measured) facts {
		var sum money.Amount
		for _, o := range m.Offers {
			sum += minor(&o)
		}
		o := m.offer("leather-anchor/Silver")
		return facts{
			"offers": len(m.keys(available)), "products": m.distinct(func(o *catalog.Offer) string { return o.Title }),
			"image_only_rows": m.skipped("image"), "sum_minor": sum, "offers_with_sku": len(m.keys(func(o *catalog.Offer) bool { return o.SKU != "" })),
			"named": facts{"key": o.Key, "minor": minor(o), "inherited_title": o.Title, "tracker": when(!o.Tracked, "")},
		}
	},
	"google_columns_meta_catalog.csv": func(m measured) facts {
		o, fees, missing := m.offer("WS-1002"), facts{}, facts{}
		for _, fee := range m.offer("WS-1011").Shipping {
			fees[fee.Country] = []any{cents.Line(fee.Price.Amount, 1), fee.Price.Sign}
		}
		for _, key := range m.keys(unavailable) {
			missing[key] = map[catalog.Availability]string{catalog.Preorder: "preorder", catalog.OutOfStock: "out of stock"}[m.offer(key).Availability]
		}
		missing["WS-1010"] = when(missing["WS-1010"] == "preorder", "available for order") // Meta's word for it.
		return facts{
			"offers": len(m.Offers), "not_in_stock": missing, "WS1011_shipping": fees,
			"WS1002": facts{"minor": minor(o), "sale_minor": cents.Line(o.Sale.Each, 1), "window": written(o.Sale.From) + "/" + written(o.Sale.Until)},
		}
	},
	"shopify_storefront_products.json": func(m measured) facts {
		prices := facts{}
		for _, o := range m.Offers {
			prices[o.Key] = minor(&o)
		}
		return facts{"offers": len(m.Offers), "minor": prices, "not_in_stock": m.keys(unavailable)}
	},
	"google_rss_sale_window.xml": func(m measured) facts {
		prices, second := facts{}, m.offer("SKU-2")
		for _, at := range []string{"2026-11-30T22:30Z", "2026-11-30T23:30Z", "2026-12-24T22:30Z", "2026-12-24T23:30Z"} {
			moment, _ := value.Notation{}.Moment(at)
			prices[at] = cents.Line(m.offer("SKU-1").PriceAt(moment.Start(utc), utc), 1)
		}
		return facts{
			"offers": len(m.Offers), "currency": second.Currency, "sku1_minor_at": prices,
			"sku2": []any{minor(second), when(second.Availability == catalog.Preorder, "preorder"), written(second.ShipsAt)},
		}
	},
	"google_rss_merchant_mistakes.xml": func(m measured) facts {
		white, black := m.offer("MUG-300-WHITE"), m.offer("MUG-300-BLACK")
		return facts{
			"items":            len(m.Offers),
			"duplicate_ids":    slices.Compact(m.keys(func(o *catalog.Offer) bool { return strings.Contains(fmt.Sprint(m.Warnings), o.Key+`" is listed more`) })),
			"non_spec_prices":  facts{black.Key: when(minor(black) == 2999 && black.Currency == "PLN", "29,99 zł")},
			"sale_above_price": facts{white.Key: []any{cents.Line(white.PriceAt(1, utc), 1), cents.Line(white.Sale.Each, 1)}},
		}
	},
	"schemaorg_product_offer.jsonld": func(m measured) facts {
		o := &m.Offers[0]
		return facts{
			"offers": len(m.Offers), "minor": minor(o), "currency": o.Currency,
			"availability": when(o.Available(), "https://schema.org/InStock"), "sku": when(o.SKU == "", nil),
		}
	},
	"schemaorg_aggregate_offer.jsonld": func(m measured) facts {
		return facts{"priced_offers": len(m.Offers), "nested_offers": m.skipped("has no price")}
	},
	"schemaorg_shipping_details.jsonld": func(m measured) facts {
		terms := m.Terms[0].Terms
		return facts{
			"offers": len(m.Offers), "shipping_minor": cents.Line(terms.Shipping.Amount, 1),
			"days":   []any{2, terms.Delivery.Count}, // Only a range's late end is kept.
			"cutoff": when(terms.Timezone == "UTC", terms.Cutoff.String()+"Z"),
		}
	},
	"acp_feed_products.json": func(m measured) facts {
		o := &m.Offers[0]
		return facts{"offers": len(m.Offers), "id": o.Key, "minor": minor(o), "available": o.Available()}
	},
	"kicost_quote_8_distributors.csv": func(m measured) facts {
		o := m.Offers[slices.IndexFunc(m.Offers, func(o catalog.Offer) bool { return o.Supplier == "Mouser" && o.Title == "4.7uF" })]
		price := o.Prices[0]
		return facts{
			"parts": m.distinct(func(o *catalog.Offer) string { return fmt.Sprint(o.Line) }), "priced_cells": len(m.Offers),
			"distributors": m.distinct(func(o *catalog.Offer) string { return o.Supplier }), "priced_but_NonStk": len(m.keys(unavailable)),
			"mouser_C1": facts{"mpn": o.MPN, "unit": price.Each, "line_minor": cents.Line(price.Each, price.From)},
			"sub_cent_unit_prices": len(m.keys(func(o *catalog.Offer) bool {
				_, exact := cents.Minor(o.Prices[0].Each)
				return !exact
			})),
		}
	},
}
