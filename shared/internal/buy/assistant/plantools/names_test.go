package plantools_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

func TestNamesMatchInAnyCase(t *testing.T) {
	camping := buytest.Camping()
	b := &camping.Source.Suppliers[1]
	dearer := buytest.Offer("tent", "139", 42)
	dearer.ID = "Tent"
	b.Offers = append([]doc.Offer{dearer}, b.Offers...)
	s, _ := buytest.Freeze(t, camping)
	const lines = `"lines":[{"item":"TENT ","offer":" Tent"},{"item":"Lantern"}]`
	const sturdy = `"orders":[{"supplier":" a",` + lines + `,"fallback":[{"supplier":"b",` + lines + `}]}]`
	for _, c := range [][3]string{
		{"search_offers", `{"item":" TENT","supplier":"c "}`, `[{"item":"tent","supplier":"C","offer":"tent"`},
		{"propose_plan", `{` + sturdy + `}`, `"quoted":"$149.00"`},
		// B has both Tent and tent, and the one that is spelt exactly wins.
		{"try_plan", `{` + sturdy + `,"disruptions":[{"kind":"stock_out","supplier":"a","item":"Tent"}]}`, `"spend":"$189.00"`},
		{"try_plan", `{"orders":[{"supplier":"b","lines":[{"item":"tent","offer":"TENT"},{"item":"lantern"}]}]}`, `B has no offer \"TENT\"`},
		{"search_offers", `{"supplier":" "}`, "sells none of the items"},
	} {
		got, err := toolsOn(s).Call(t.Context(), c[0], []byte(c[1]))
		if err != nil {
			got = tool.Explain(err)
		}
		if !strings.Contains(string(got), c[2]) {
			t.Errorf("%s %s gives %s", c[0], c[1], got)
		}
	}
}
