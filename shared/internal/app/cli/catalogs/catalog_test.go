package catalogs_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
)

// showCatalog runs the catalog command on a file, and returns all that it prints and its status.
func showCatalog(t *testing.T, content string, flags ...string) (string, int) {
	t.Helper()
	s := clitest.New(t)
	var out strings.Builder
	status := s.Main("", &out, &out, append([]string{"catalog", s.Save("shop.csv", content)}, flags...)...)
	return out.String(), status
}

func TestCatalogCapsOnlyItsTable(t *testing.T) {
	t.Parallel()
	var table strings.Builder
	table.WriteString("item,price,currency\n")
	for i := range 50 {
		fmt.Fprintf(&table, "part-%d,1.5,USD\n", i)
	}
	if out, _ := showCatalog(t, table.String()); strings.Contains(out, "part-40") || !strings.Contains(out, "first 40 of 50") {
		t.Errorf("the table is\n%s", out)
	}
	out, _ := showCatalog(t, table.String(), "--json")
	var v view.CatalogView
	if err := json.Unmarshal([]byte(out), &v); err != nil || len(v.Offers) != 50 {
		t.Errorf("got %d offers and %v", len(v.Offers), err)
	}
	for _, field := range []string{`{"supplier":"shop","item":"part-0","title":"part-0","price":"1.50","currency":"USD","available":true,"stock":null,`, `"skipped":[]`, `"warnings":[]`} {
		if !strings.Contains(out, field) {
			t.Errorf("%s is missing", field)
		}
	}
}

func TestCatalogSays(t *testing.T) {
	t.Parallel()
	const sale = "id,title,price,availability,sale_price,sale_price_effective_date\nT1,Tent,100.00 USD,in_stock,80.00 USD,2026-12-01T00:00+0100/2026-12-24T23:59+0100\n"
	for _, c := range []struct {
		content, flags, want string
		status               int
	}{
		{sale, "--at 2026-11-30T22:30Z", "100.00 USD", 0},
		{sale, "--at 2026-11-30T23:30Z", "80.00 USD", 0},
		{sale, "--at 2026-12-01 --timezone Asia/Tokyo", "100.00 USD", 0},
		{sale, "", "shipping and delivery under suppliers", 0},
		{sale, "--search stove", `"stove": 0`, 0},
		{sale, "--at soon", `"soon"`, 2},
		{"item,price\ntent,\"1,299\"\n", "--decimal comma --currency EUR --supplier Alp", "Alp       tent   1.299 EUR", 0},
		{"item,price\ntent,ask\n", "", "no offer that can be bought", 0},
		{"item,qty\ntent,2\n", "", "It is a shopping list", 0},
		{"item,price\n\x1b]0;x\aten\u202et,9\n", "", "]0;xtent", 0},
		{"", "", "empty", 2},
	} {
		if out, status := showCatalog(t, c.content, strings.Fields(c.flags)...); status != c.status || !strings.Contains(out, c.want) || strings.ContainsAny(out, "\x1b\a\u202e") {
			t.Errorf("%q %s: status %d, want %q in\n%s", c.content, c.flags, status, c.want, out)
		}
	}
}

func TestCatalogReadsAnAddress(t *testing.T) {
	t.Parallel()
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "item,price\ntent,9 USD\n") }))
	defer shop.Close()
	var out strings.Builder
	status := clitest.New(t).Main("", &out, &out, "catalog", shop.URL+"/feed.csv?key=secret")
	if status != 0 || !strings.Contains(out.String(), shop.Listener.Addr().String()+"  tent") || strings.Contains(out.String(), "secret") {
		t.Errorf("status %d:\n%s", status, &out)
	}
}
