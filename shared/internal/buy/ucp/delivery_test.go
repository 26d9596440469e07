package ucp_test

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestWhenAnOptionSaysThatItArrives(t *testing.T) {
	snapshot, _ := buytest.Freeze(t, buytest.Camping())
	wednesday := buytest.At("2027-06-09T18:00:00-07:00")
	read := func(option string) string {
		var o ucp.Option
		if err := json.Unmarshal([]byte(option), &o); err != nil {
			t.Fatal(err)
		}
		d, timing := o.Delivery(snapshot.Zone(""), wednesday)
		return map[ucp.Timing]string{ucp.TimeAbsent: "absent", ucp.TimeUnreadable: "unreadable", ucp.TimeRead: d.String()}[timing]
	}
	for want, descriptions := range map[string][]string{
		"7 days": {"Arrives in 5-7 days", "5 to 7 days", "Within a week", "Ships in 2 days, arrives 3–5 days later", "1 week; free 30-day returns",
			"We ship within 2 days, delivery in 5 days", "Production 4 days, delivery 3 days"},
		"4 business days": {"Ships to your address in 1–4 business days", "Four working days", "Dispatched in 1 business day, then 3 business days", "4 weekdays"},
		"1 business day":  {"Next business day", "Next business day, Monday to Friday"},
		"2 days":          {"UPS 2nd Day Air"},
		"1 day":           {"Overnight", "Next-day delivery", "Order within 3 hours for next day delivery"},
		"21 days":         {"2-3 weeks", "10 days to 3 weeks"},
		"48h":             {"24-48 hours", "48h"},
		"2027-06-09":      {"Today", "Same-day courier"},
		"2027-06-10":      {"Arrives tomorrow"},
		"2027-06-11":      {"Arrives Jun 10-11 via FedEx", "by Friday", "Get it Friday", "Friday, June 11th, 2027", "10-11 June", "2027-06-11", "Jun 10 - Jun 11"},
		"2028-01-25":      {"Backordered - ships Jan 15, arrives in 7-10 days"},
		"absent":          {"", "Tracked and insured", "Free over $50.00", "Delivered to your door", "A signature may be needed", "Parcels up to 2 kg", "Free over 50 EUR", "Real-time tracking, 24/7"},
		"unreadable": {
			"Arrives soon", "Ships in 2 days", "3-5 Werktage", "Arrives 6/11", "5+ days", "At least 3 days", "Arrives June 1", "Feb 30", "Next week",
			"1.5 weeks", "99999999 days", "8 business hours", "翌日配達", "A few days", "As soon as tomorrow",
			"Orders ship in 2 days", "Despatched within 24 hours", "Sent within 2 days", "Twenty-one days", "Delivered in September", "Get it by Fri", "Early next year",
		},
	} {
		for _, text := range descriptions {
			for _, description := range []string{`"` + text + `"`, `{"plain": "` + text + `"}`, `{"html": "<p>` + text + `</p>"}`} {
				if got := read(`{"title": "Royal Mail 48", "description": ` + description + `}`); got != want {
					t.Errorf("%s gives %s, want %s", description, got, want)
				}
			}
		}
	}
	for option, want := range map[string]string{
		`{"title": "Express (1-2 days)"}`:                                              "2 days",
		`{"description": "2 days", "latest_fulfillment_time": "2027-06-14T12:00:00Z"}`: "2027-06-14T12:00:00Z",
		`{"latest_fulfillment_time": "2026-06-14T12:00:00Z"}`:                          "unreadable",
	} {
		if got := read(option); got != want {
			t.Errorf("%s gives %s, want %s", option, got, want)
		}
	}
}
