package apply

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// paidForToner returns an applied purchase that asked for some toner, and paid for one pack.
func paidForToner(run string, began calendar.Instant, asked, pack int64) *summary {
	order := &doc.Order{ID: "o1", Supplier: "Inky", Lines: []doc.Line{{Item: "toner", Offer: run, Quantity: 1}}}
	h := &summary{
		needs: needs{Units: map[string]int64{"toner": asked}, Packs: map[string]int64{offerKey(order, order.Lines[0]): pack}},
		run:   run, journal: []doc.Entry{{At: began, By: doc.Buyer}}, orders: []receipt.OrderFacts{{Order: order, Outcome: merchant.Applied}},
	}
	h.first = h
	return h
}

func TestWhatCountsAsBoughtTwice(t *testing.T) {
	check := func(name string, a, b *summary, want bool) {
		t.Helper()
		for _, pair := range [][2]*summary{{a, b}, {b, a}} {
			if got := pair[0].overlap(pair[0].orders[0].Order, pair[1:]); (got.Runs != nil) != want {
				t.Errorf("%s: run %s has %+v", name, pair[0].run, got)
			}
		}
	}
	first, twin := paidForToner("first", 100, 2, 2), paidForToner("twin", 200, 2, 2)
	check("a repeat that needed --buy-again", first, twin, false)
	first.journal = append(first.journal,
		doc.Entry{At: 101, Kind: merchant.Receipt, Order: "o1", Reply: doc.Reply{State: merchant.Held}},
		doc.Entry{At: 300, Kind: merchant.Settled, Order: "o1", Reply: doc.Reply{State: merchant.Applied}})
	check("a correction after the twin began", first, twin, true)

	first, rest := paidForToner("first", 100, 10, 4), paidForToner("rest", 200, 6, 12)
	rest.first = first
	check("a rest whose pack is larger than what was missing", first, rest, false)
	first, rest = paidForToner("first", 100, 2, 2), paidForToner("rest", 200, 1, 1)
	rest.first = first
	check("a rest that bought some of the same", first, rest, true)
}
