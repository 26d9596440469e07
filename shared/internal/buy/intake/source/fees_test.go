package source

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A plain table cannot give an offer a fee of its own, so this builds the catalog itself.
func TestFeesByCountry(t *testing.T) {
	c := &catalog.Catalog{Offers: []catalog.Offer{{
		Supplier: "A", Names: catalog.Names{Key: "tent"}, Currency: "USD", Prices: []catalog.Break{{From: 1, Each: "5"}},
		Delivery: doc.Delivery{Unit: doc.Days, Count: 1},
		Shipping: []catalog.Fee{{Country: "US", Price: value.Price{Amount: "4"}}, {Country: "CA", Price: value.Price{Amount: "10", Sign: "CAD"}}},
	}}}
	two := Given{Terms: &catalog.Terms{Shipping: value.Price{Amount: "2"}}}
	for _, tt := range []struct {
		country            string
		override, fallback Given
		want               string
	}{
		{country: "US", want: "order 0, offer 400"},
		{country: "CA", want: "order 0, offer 750"},
		{country: "US", fallback: two, want: "order 0, offer 400"},
		{country: "US", override: two, want: "order 200, offer 0"},
		{country: "DE", fallback: two, want: "order 200, offer 0"},
		{country: "DE", want: "no shipping fee to DE"},
		{want: "by country"},
	} {
		usd, _ := money.Lookup("USD")
		built := Build(Want{
			Request: &doc.Request{
				Items: []doc.Item{{Name: "tent", Quantity: 1}}, Timezone: "UTC", OrderAt: 1,
				Destination: doc.Destination{Country: tt.country}, Rates: map[string]money.Decimal{"CAD": "0.75"},
			},
			Currency: usd, Zones: []calendar.Zone{calendar.Capture("UTC", time.UTC, 1)},
			Overrides: map[string]Given{"a": tt.override}, Default: tt.fallback,
		}, []Catalog{{Catalog: c}})
		a := built.Source.Suppliers[0]
		got := fmt.Sprintf("order %d, offer %d", a.Terms.Shipping, a.Offers[0].Shipping)
		if built.Problems != nil {
			got = fmt.Sprint(built.Problems)
		}
		if !strings.Contains(got, tt.want) {
			t.Errorf("to %q: got %s, want %s", tt.country, got, tt.want)
		}
	}
}
