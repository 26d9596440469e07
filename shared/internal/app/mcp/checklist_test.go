package mcp_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
)

func TestAnAssistantCanPassOnACartOnceAPlanIsAccepted(t *testing.T) {
	c := caller{apptest.New(t, home.Options{}), apptest.Shopper.Org}
	offers := "supplier,item,price,currency,shipping,delivery\nA,dock,200,USD,0,24h\nB,dock,201,USD,0,24h\n"
	c.want(`"offers":2`, "add_catalog", map[string]any{"name": "office.csv", "content": offers})
	run := c.start(map[string]any{"request": "{items: [{item: dock, quantity: 2}], budget: 900 USD, deadline: 2099-01-01, timezone: UTC, catalogs: [office.csv], " +
		"suppliers: {A: {cart: permalink https://a.example/buy}, B: {cart: permalink https://b.example/buy}}}"})
	c.want("no plan has been accepted", "get_checklist", map[string]any{"run": run})
	_, err := c.Accept(t.Context(), apptest.Shopper, run, c.Await(run).Result.Recommended)
	c.Must(err)
	c.want(`"cart":{"url":"https://a.example/buy/dock:2"}`, "get_checklist", map[string]any{"run": run})
	c.want(`"cart":{"url":"https://b.example/buy/dock:2"}`, "get_checklist", map[string]any{"run": run, "fallback": 1})
}
