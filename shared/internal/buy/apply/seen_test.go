package apply

import (
	"fmt"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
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
		"no checkout":      {sandbox.Options{Already: []doc.Disruption{gone}, Older: true}, "[{tent  1 0}]"},
	} {
		p := single(t, s)
		m := sandboxMarket(s, p, sandbox.New(s, c.options))
		var last []doc.Seen
		for _, e := range begun(t, &notebook{}, m.clock, s, p).finish(m.shops).book.entries {
			if e.Seen != nil {
				last = e.Seen
			}
		}
		if got := fmt.Sprint(last); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
