package apply

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func TestTheJournalKeepsWhatEachCheckoutShowed(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	rise := doc.Disruption{Kind: doc.PriceRise, Item: "tent", To: "209"}
	short := doc.Disruption{Kind: doc.StockOut, Item: "lantern", Left: 1}
	gone := doc.Disruption{Kind: doc.StockOut, Item: "tent"}
	for name, c := range map[string]struct {
		options sandbox.Options
		want    string
	}{
		"as planned":       {sandbox.Options{}, "[{tent 109 1 1} {lantern 15 2 2}]"},
		"a rise":           {sandbox.Options{Disruptions: []doc.Disruption{rise}}, "[{tent 209 1 1} {lantern 15 2 2}]"},
		"short and dearer": {sandbox.Options{Disruptions: []doc.Disruption{rise, short}}, "[{tent 209 1 1} {lantern 15 2 1}]"},
		"short and gone":   {sandbox.Options{Already: []doc.Disruption{gone, short}}, "[{tent 109 1 0} {lantern 15 2 1}]"},
		"no checkout":      {sandbox.Options{Already: []doc.Disruption{gone}, Release: ucp.Older}, "[{tent  1 0}]"},
	} {
		p := single(t, s)
		m := sandboxMarket(s, p, sandbox.New(s, c.options))
		var last []doc.Seen
		for _, e := range begun(t, &memoryRecords{}, m.clock, s, p).finish(m.shops).journal.Entries {
			if e.Seen != nil {
				last = e.Seen
			}
		}
		if got := fmt.Sprint(last); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAPriceFinerThanACentIsSeenInTheSubtotal(t *testing.T) {
	camping := buytest.Camping()
	camping.Request.Items[1].Quantity, camping.Source.Suppliers[0].Offers[0].Prices[0].Each = 1000, "0.003"
	s, _ := buytest.Freeze(t, camping)
	for to, want := range map[money.Decimal]money.Decimal{"0.001": "0.003", "0.0045": "0.0045"} {
		p := single(t, s)
		m := sandboxMarket(s, p, sandbox.New(s, sandbox.Options{Already: []doc.Disruption{{Kind: doc.PriceRise, Item: "lantern", To: to}}}))
		if got := begun(t, &memoryRecords{}, m.clock, s, p).finish(m.shops).journal.Entries[2].Seen; got[1].Price != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestWhatALongCheckoutShowedFitsARecordAndKeepsTheNews(t *testing.T) {
	camping := buytest.Camping()
	shop := doc.Supplier{Name: "A"}
	camping.Request.Items, camping.Request.Conditions, camping.Request.Plans = nil, nil, nil
	var items []string
	for i := range doc.MaxItems {
		name := fmt.Sprintf("part %04d", i)
		offer := buytest.Offer(name, "0.1", 24)
		offer.ID += strings.Repeat("x", 150)
		items, shop.Offers = append(items, name), append(shop.Offers, offer)
		camping.Request.Items = append(camping.Request.Items, doc.Item{Name: name, Quantity: 1})
	}
	camping.Source.Suppliers = []doc.Supplier{shop}
	s, _ := buytest.Freeze(t, camping)
	p := buytest.Plan(t, s, "long", []doc.Order{buytest.Order(s, "a", "A", items...)})
	news := []doc.Disruption{{Kind: doc.PriceRise, Item: items[998], To: "2"}, {Kind: doc.StockOut, Item: items[999]}}
	m := sandboxMarket(s, p, sandbox.New(s, sandbox.Options{Already: news}))
	got := begun(t, &memoryRecords{}, m.clock, s, p).finish(m.shops)
	seen, line := got.journal.Entries[2].Seen, bytes.Split(got.Journal, []byte("\n"))[2]
	if !seen[0].Short() || seen[1].Price != "2" || len(line) > store.MaxValueBytes/2 {
		t.Errorf("got %v in a line of %d bytes", seen[:2], len(line))
	}
}
