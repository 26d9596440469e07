package mcp_test

import (
	"net/http/httptest"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
)

func TestAnAssistantLearnsWhereEachTotalCameFrom(t *testing.T) {
	t.Setenv(deploy.EnvFetchAllow, "127.0.0.1")
	camping, _ := buytest.Freeze(t, buytest.Camping())
	box := httptest.NewServer(sandbox.New(camping, sandbox.Options{}))
	defer box.Close()
	c := caller{apptest.New(t, home.Options{}), apptest.Shopper.Org}
	c.want(`"offers":1`, "add_catalog", map[string]any{"name": "r.csv", "content": "supplier,item,price,currency,shipping,delivery\nR,tent,500,USD,0,24h\n"})
	const request = "items: [1 tent]\nbudget: 900 USD\ndeadline: 2099-01-01\ntimezone: UTC\nstress: 0\ncatalogs: [r.csv]\n"
	asked := c.start(map[string]any{"request": request + "suppliers: {A: {ucp: '" + sandbox.Address(box.URL, "A") + "', quote: live}}"})
	c.Await(asked)
	c.want("quoted by the shop", "get_report", map[string]any{"run": asked, "plan": "A"})
	c.want("worked out from typed terms", "get_report", map[string]any{"run": asked, "plan": "R"})
	typed := c.start(map[string]any{"request": request})
	c.Await(typed)
	c.want("No shop was asked for a quote", "get_report", map[string]any{"run": typed, "plan": "R"})
}
