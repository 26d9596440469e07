package intake_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// At this rate, 49.95 and 50.00 kronor are both frozen as $4.75.
func TestAForeignShippingFeeReachesTheOrderAsItWasGiven(t *testing.T) {
	const table = "supplier,item,price,currency,shipping,delivery\nNord,tent,900,SEK,49.95,24h\nNord,lantern,100,SEK,49.95,24h\n"
	const feed = "id,title,price,availability,shipping\ntent,Tent,900 SEK,in_stock,:::19.95 SEK\nlantern,Lantern,100 SEK,in_stock,:::49.95 SEK\n"
	for name, c := range map[string]struct {
		catalog, terms string
		want           money.Amount
	}{
		"in the catalog":            {table, "{}", 4995},
		"in the request":            {table, "{shipping: 149.95 SEK}", 14995},
		"in the budget's currency":  {table, "{shipping: 9.50 USD}", 10000},
		"above the free threshold":  {table, "{free_shipping_over: 500 SEK}", 0},
		"the highest of its offers": {feed, "{delivery: 24h}", 4995},
	} {
		t.Run(name, func(t *testing.T) {
			s := folder{"Nord.csv": c.catalog}.freeze(t, ask("catalogs: [Nord.csv]", "rates: {SEK: 0.095}", "suppliers: {Nord: "+c.terms+"}")).Snapshot
			o := orders.Of(s, buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "o", "Nord", "tent", "lantern")})).Orders[0]
			if o.Currency != "SEK" || o.Shipping != c.want || o.Total != 110000+c.want {
				t.Errorf("shipping is %d of %d %s, want %d", o.Shipping, o.Total, o.Currency, c.want)
			}
			s.Format, s.Rules = "rehearsal.snapshot/1", doc.FirstRules
			if recorded := asJSON(t, s.AsRecorded(&s.Source)); strings.Contains(recorded, "listed_shipping") {
				t.Errorf("a run of the first version would be refused as changed: %s", recorded)
			}
		})
	}
}
