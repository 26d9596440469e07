package mcp_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
)

func TestAnAssistantIsToldWhatWasBoughtAndCanRehearseTheRest(t *testing.T) {
	c := caller{apptest.New(t, home.Options{}), apptest.Shopper.Org}
	offers := "supplier,item,price,currency,shipping,delivery\nA,dock,200,USD,0,24h\nB,chair,80,USD,0,24h\nC,chair,90,USD,0,24h\n"
	c.want(`"offers":3`, "add_catalog", map[string]any{"name": "office.csv", "content": offers})
	run := c.start(map[string]any{"request": "{items: [dock, chair], budget: 400 USD, deadline: 2099-01-01, timezone: UTC, stress: 0, catalogs: [office.csv]}"})
	_, err := c.Accept(t.Context(), apptest.Shopper, run, c.Await(run).Result.Recommended)
	c.Must(err)
	for _, finding := range []apply.Settlement{{Order: "A", Paid: true, Amount: 20000}, {Order: "B"}} {
		_, err := c.Settle(t.Context(), apptest.Shopper, run, finding)
		c.Must(err)
	}
	c.want(`"state":"part_bought"`, "get_decision_link", map[string]any{"run": run})
	got := c.want(`"command":"rehearsal again --rest `+run, "get_report", map[string]any{"run": run})
	if strings.Contains(got, "Nothing is bought") || !strings.Contains(got, `"paid":"$200.00"`) || !strings.Contains(got, "and with rest") {
		t.Errorf("the report is %s", got)
	}
	rest := c.want(`"rest_of":"`+run, "start_rehearsal", map[string]any{"again": run, "rest": true, "without": []string{"B"}})
	if !strings.Contains(rest, `"quoted":"$90.00"`) {
		t.Errorf("the rest is %s", rest)
	}
}
