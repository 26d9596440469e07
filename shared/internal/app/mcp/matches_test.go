package mcp_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
)

func TestFromOwnWordsToARun(t *testing.T) {
	c := caller{apptest.New(t, home.Options{}), "acme"}
	c.want(`"offers":2`, "add_catalog", map[string]any{"name": "shop.csv", "content": "sku,title,price,currency,shipping,delivery\n1,Blue Pen,2,USD,0,1h\n2,Black Pen,1,USD,0,1h\n"})
	request := map[string]any{"request": "{items: [blue pens], budget: 9 USD, deadline: 2099-01-09, order_at: 2099-01-05, timezone: UTC, catalogs: [shop.csv]}"}
	c.want("No offer matches", "start_rehearsal", request)
	c.want(`"title":"Blue Pen","pack":1,"unit_price":"2.00 USD","likely":true`, "propose_matches", map[string]any{"items": []string{"blue pens"}})
	c.want(`"confirmed":1`, "confirm_matches", map[string]any{"confirm": []any{map[string]string{"item": "blue pens", "supplier": "shop", "key": "1", "title": "Blue Pen"}}})
	c.start(request)
	c.want(`"item":"blue pens"`, "list_matches", nil)
	c.want("Nothing says which", "forget_matches", nil)
	c.want(`"forgotten":1`, "forget_matches", map[string]any{"item": "blue pens"})
}
