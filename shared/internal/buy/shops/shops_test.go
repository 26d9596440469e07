package shops_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

type routes map[string]http.HandlerFunc

func reply(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(code)
	}
}

func (r routes) serve(t *testing.T) string {
	t.Helper()
	mux := http.NewServeMux()
	for pattern, handle := range r {
		mux.Handle(pattern, handle)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// storefront serves products two at a time, and leaves any page from broken on to fail.
func storefront(count, broken int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		if page == broken {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		var products []string
		for id := 2*page - 1; id <= min(2*page, count); id++ {
			products = append(products, fmt.Sprintf(`{"id":%d,"handle":"p%[1]d","title":"P%[1]d","variants":[{"id":1%[1]d,"title":"Default Title","price":"9.00","available":true}]}`, id))
		}
		fmt.Fprintf(w, `{"products":[%s]}`, strings.Join(products, ","))
	}
}

func profile(transport, endpoint string) http.HandlerFunc {
	return reply(fmt.Sprintf(`{"ucp":{"services":{"dev.ucp.shopping":[{"transport":%q,"endpoint":%q}]},"capabilities":{"dev.ucp.shopping.catalog.search":[{}]}}}`, transport, endpoint))
}

// search serves two pages of one product each, inside a format.
func search(format, mustHold string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !strings.Contains(string(body), mustHold) || r.Header.Get("UCP-Agent") != `profile="https://buyer.example/ucp"` || r.Header.Get("Request-Id") == "" {
			fmt.Fprintf(w, format, `{"messages":[{"type":"error","content":"Say what to look for"}]}`)
			return
		}
		id, more := 1, true
		if strings.Contains(string(body), `"cursor":"next"`) {
			id, more = 2, false
		}
		fmt.Fprintf(w, format, fmt.Sprintf(`{"products":[{"id":"p%d","title":"P%[1]d","variants":[{"id":"v%[1]d","title":"P%[1]d","price":{"amount":80,"currency":"JPY"},`+
			`"availability":{"available":true}}]}],"pagination":{"cursor":"next","has_next_page":%t}}`, id, more))
	}
}

func open(t *testing.T, allow string) *shops.Shops {
	t.Helper()
	s, err := shops.New(func(name string) string {
		return map[string]string{"REHEARSAL_FETCH_ALLOW": allow, "REHEARSAL_UCP_PROFILE": "https://buyer.example/ucp"}[name]
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFetch(t *testing.T) {
	const table = "item,price\ntent,9 USD\n"
	const rpc = `{"jsonrpc":"2.0","id":1,"result":{"structuredContent":%s}}`
	front := reply("<html><body>Welcome</body></html>")
	for name, c := range map[string]struct {
		path   string
		routes routes
		want   string
	}{
		"a file":                {"/feed.csv?key=secret", routes{"/feed.csv": reply(table)}, "1 at 9 USD"},
		"a file at the root":    {"/", routes{"/{$}": reply(table)}, "1 at 9 USD"},
		"a file with no ending": {"/export?key=secret", routes{"/export": reply(table), "/": status(500)}, "1 at 9 USD"},
		"a storefront":          {"", routes{"/products.json": storefront(5, -1), "/cart.js": reply(`{"currency":"CAD"}`), "/": front}, "5 at 9 CAD"},
		"its products":          {"/products.json", routes{"/products.json": storefront(3, -1)}, "3 at 9 "},
		"one page":              {"/products.json?page=2", routes{"/products.json": storefront(9, -1)}, "2 at 9 "},
		"a collection":          {"/collections/tents", routes{"/collections/tents/products.json": storefront(3, -1), "/meta.json": reply(`{"currency":"EUR"}`)}, "3 at 9 EUR"},
		"no paging":             {"/products.json", routes{"/products.json": reply(`{"products":[{"id":1,"handle":"a","title":"A","variants":[{"id":2,"price":"9.00","available":true}]}]}`)}, "1 at 9 "},
		"a lost page":           {"", routes{"/products.json": storefront(9, 3)}, "cannot be reached: at page 3 it answered 403"},
		"UCP":                   {"", routes{"/.well-known/ucp": profile("rest", "/v1"), "POST /v1/catalog/search": search("%s", "filters"), "/products.json": storefront(5, -1)}, "2 at 80 JPY"},
		"UCP below the root":    {"/B", routes{"/B/.well-known/ucp": profile("rest", "/B"), "POST /B/catalog/search": search("%s", `"query":""`)}, "2 at 80 JPY"},
		"UCP with words":        {"/?q=tent", routes{"/.well-known/ucp": profile("rest", "/"), "POST /catalog/search": search("%s", `"query":"tent"`)}, "2 at 80 JPY"},
		"UCP that wants words":  {"", routes{"/.well-known/ucp": profile("rest", "/"), "POST /catalog/search": search("%s", `"query":"tent"`)}, `it said "Say what to look for"`},
		"UCP over MCP":          {"", routes{"/.well-known/ucp": profile("mcp", "/mcp"), "POST /mcp": search(rpc, "search_catalog")}, "2 at 80 JPY"},
		"MCP as events":         {"", routes{"/.well-known/ucp": profile("mcp", "/mcp"), "POST /mcp": search("event: message\ndata: "+rpc+"\n\n", "ucp-agent")}, "2 at 80 JPY"},
		"a cursor that loops":   {"", routes{"/.well-known/ucp": profile("rest", "/"), "/catalog/search": reply(`{"products":[],"pagination":{"cursor":"a","has_next_page":true}}`)}, "leads to no new page"},
		"a passing fault":       {"", routes{"/.well-known/ucp": status(503), "/products.json": storefront(5, -1)}, "cannot be reached: it answered 503"},
		"no shop":               {"", routes{"/": front}, "it has no UCP catalog, no Shopify storefront, no WooCommerce Store API and no offers on its page"},
		"a sign-in":             {"/feed.csv?key=secret", routes{"/": status(401)}, "needs no sign-in"},
	} {
		t.Run(name, func(t *testing.T) {
			address := c.routes.serve(t)
			host := strings.TrimPrefix(address, "http://")
			file, err := open(t, host).Fetch(t.Context(), intake.Ref{URL: address + c.path}, false)
			got := fmt.Sprint(err)
			if err == nil {
				read, err := intake.ReadRef(file, intake.Ref{}, "")
				if err != nil || len(read.Offers) == 0 || read.Offers[0].Supplier != host {
					t.Fatalf("read %+v, %v from %s", read, err, file.Data)
				}
				got = fmt.Sprintf("%d at %s %s", len(read.Offers), read.Offers[0].Prices[0].Each, read.Offers[0].Currency)
			}
			if got != c.want && (refusal.As(err) == nil || !strings.Contains(got, c.want)) || strings.Contains(got+file.Label+file.Note.Name, "secret") {
				t.Errorf("got %q from %q, want %q", got, file.Label, c.want)
			}
		})
	}
}

// The profile is the shop's to write, so where it points is guarded like any address.
func TestAProfileCannotLeadPastTheGuard(t *testing.T) {
	inner := routes{"/": func(http.ResponseWriter, *http.Request) { t.Error("a server that is not allowed was reached") }}.serve(t)
	outer := routes{"/.well-known/ucp": profile("rest", inner)}.serve(t)
	_, err := open(t, strings.TrimPrefix(outer, "http://")).Fetch(t.Context(), intake.Ref{URL: outer}, false)
	if !strings.Contains(fmt.Sprint(err), "REHEARSAL_FETCH_ALLOW") {
		t.Errorf("got %v", err)
	}
}

func TestBadSettings(t *testing.T) {
	for name, value := range map[string]string{"REHEARSAL_FETCH_ALLOW": "http://shop/", "REHEARSAL_FETCH_TIMEOUT": "soon"} {
		_, err := shops.New(func(asked string) string { return map[string]string{name: value}[asked] })
		if !refusal.Is(err, refusal.InvalidInput) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
