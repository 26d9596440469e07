package shops_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestWhereAShopsCartIs(t *testing.T) {
	const saved = `{"products":[{"id":1,"handle":"a","title":"A","variants":[{"id":2,"price":"9.00","available":true}]}]}`
	overUCP := func(id, capabilities string) routes {
		return routes{
			"/.well-known/ucp": reply(`{"ucp":{"services":{"dev.ucp.shopping":[{"transport":"rest","endpoint":"/v1"}]},` +
				`"capabilities":{"dev.ucp.shopping.catalog.search":[{}]` + capabilities + `}}}`),
			"/v1/catalog/search": reply(`{"products":[{"id":"p","title":"P","variants":[{"id":"` + id + `","title":"P","price":{"amount":80,"currency":"JPY"}}]}]}`),
		}
	}
	permalink := func(endpoint string) string {
		return `,"dev.ucp.shopping.permalink":[{"config":{"endpoint":"` + endpoint + `"}}]`
	}
	for name, c := range map[string]struct {
		path   string
		routes routes
		want   string
	}{
		"a storefront":          {"", routes{"/products.json": storefront(3, -1)}, "&{shopify SHOP false}"},
		"a market's collection": {"/en-ca/collections/tents", routes{"/en-ca/collections/tents/products.json": storefront(3, -1)}, "&{shopify SHOP/en-ca false}"},
		"one page":              {"/products.json?page=2", routes{"/products.json": storefront(9, -1)}, "&{shopify SHOP false}"},
		"one product":           {"/products/a.json", routes{"/products/a.json": reply(saved)}, "&{shopify SHOP false}"},
		"a copy on a file host": {"/products.json", routes{"/products.json": reply(saved)}, "<nil>"},
		"Shopify over UCP":      {"", overUCP(`gid:\/\/shopify\/ProductVariant\/7`, ""), "&{shopify SHOP false}"},
		"a permalink":           {"", overUCP("v1", permalink("https://m.example/buy")+`,"dev.ucp.shopping.discount":[{}]`), "&{permalink https://m.example/buy false}"},
		"one with no codes":     {"", overUCP("v1", permalink("https://m.example/buy")), "&{permalink https://m.example/buy true}"},
		"one that is a script":  {"", overUCP("v1", permalink("javascript:alert(1)")), "<nil>"},
		"UCP with no permalink": {"", overUCP("v1", ""), "<nil>"},
	} {
		t.Run(name, func(t *testing.T) {
			address := c.routes.serve(t)
			file, err := open(t, strings.TrimPrefix(address, "http://")).Fetch(t.Context(), intake.Ref{URL: address + c.path}, false)
			if got := strings.Replace(fmt.Sprint(file.Cart), address, "SHOP", 1); err != nil || got != c.want {
				t.Errorf("got %s and %v, want %s", got, err, c.want)
			}
		})
	}
}

func TestAStorefrontPastShopifysLimitSaysHowToNarrowIt(t *testing.T) {
	endless := func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		if limit, _ := strconv.Atoi(r.FormValue("limit")); page*limit > 25_000 {
			http.Error(w, `{"errors": "Page * Limit exceeds the 25000 limit."}`, http.StatusBadRequest)
			return
		}
		storefront(1_000, -1)(w, r)
	}
	huge := func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == "2" {
			w.Header().Set("Content-Length", strconv.Itoa(intake.MaxFileBytes))
		}
		storefront(1_000, -1)(w, r)
	}
	address := routes{"/products.json": endless, "/collections/all/products.json": endless, "/fr/products.json": huge}.serve(t)
	for path, want := range map[string][2]string{
		"":                  {"only the first 25,000 products", "Name the collection that has your items, as " + address + "/collections/NAME."},
		"/products.json":    {"only the first 25,000 products", address + "/collections.json lists"},
		"/collections/all":  {"only the first 25,000 products", "Name a smaller collection, as " + address + "/collections/NAME."},
		"/fr/products.json": {"larger than the limit", address + "/fr/collections/NAME."},
	} {
		file, err := open(t, strings.TrimPrefix(address, "http://")).Fetch(t.Context(), intake.Ref{URL: address + path}, false)
		if why := refusal.As(err); file.Data != nil || !refusal.Is(err, refusal.LimitExceeded) || !strings.Contains(why.Message, want[0]) || !strings.Contains(why.Remedy, want[1]) {
			t.Errorf("%q gives %d bytes and %+v", path, len(file.Data), why)
		}
	}
}
