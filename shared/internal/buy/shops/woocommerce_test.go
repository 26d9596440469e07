package shops_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
)

// storeAPI serves a product a page, and answers 400 to the list and page that broken names, such as "variation2".
func storeAPI(broken string) http.HandlerFunc {
	product := func(id, parent int, kind, span string) string {
		return fmt.Sprintf(`{"id":%d,"parent":%d,"type":%q,"name":"P%[1]d","prices":{"price":"%[1]d00","price_range":%[4]s,"currency_code":"EUR","currency_minor_unit":2}}`, id, parent, kind, span)
	}
	lists := map[string][]string{
		"":          {product(1, 0, "simple", "null"), product(2, 0, "variable", `{"min_amount":"300","max_amount":"500"}`)},
		"variation": {product(3, 2, "variation", "null"), product(4, 99, "variation", "null"), product(5, 2, "variation", "null")},
	}
	return func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		switch list := lists[r.FormValue("type")]; {
		case r.FormValue("type")+r.FormValue("page") == broken || page < 1:
			w.WriteHeader(http.StatusBadRequest)
		case page > len(list):
			fmt.Fprint(w, "[]")
		default:
			fmt.Fprintf(w, "[%s]", list[page-1])
		}
	}
}

func TestWooCommerceShops(t *testing.T) {
	const api, whole = "/wp-json/wc/store/v1/products", "1 at 1 EUR, 3 at 3 EUR, 5 at 5 EUR"
	front := reply("<html><body>Welcome</body></html>")
	for name, c := range map[string]struct {
		path   string
		routes routes
		want   string
	}{
		"at its root":            {"", routes{api: storeAPI(""), "/": front}, whole},
		"below the root":         {"/shop", routes{"/shop" + api: storeAPI("")}, whole},
		"with plain addresses":   {"", routes{"/index.php": storeAPI(""), "/": front}, whole},
		"its list":               {api + "?category=7", routes{api: storeAPI("")}, whole},
		"one page":               {api + "?page=1", routes{api: storeAPI("")}, "1 at 1 EUR"},
		"no list of variations":  {"", routes{api: storeAPI("variation1")}, "1 at 1 EUR"},
		"a lost page":            {"", routes{api: storeAPI("2")}, "at page 2 it answered 400"},
		"a lost variation":       {"", routes{api: storeAPI("variation2")}, "at page 2 it answered 400"},
		"one list at every path": {"/", routes{"/": reply(`[{"item": "tent", "price": "9 USD"}]`)}, "tent at 9 USD"},
	} {
		t.Run(name, func(t *testing.T) {
			address := c.routes.serve(t)
			file, err := open(t, strings.TrimPrefix(address, "http://")).Fetch(t.Context(), intake.Ref{URL: address + c.path}, false)
			if err != nil {
				if !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v, want %s", err, c.want)
				}
				return
			}
			read, err := intake.ReadRef(file, intake.Ref{}, "")
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, o := range read.Offers {
				got = append(got, fmt.Sprintf("%s at %s %s", o.Key, o.Prices[0].Each, o.Currency))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %s", got, c.want)
			}
		})
	}
}
