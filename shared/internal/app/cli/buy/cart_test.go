package buy_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// shopifyShop serves a storefront with a tent and a lantern, whose variants' ids start with a number.
func shopifyShop(t *testing.T, ids int, tentPrice string) string {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/products.json":
			http.NotFound(w, r)
		case r.FormValue("page") != "1":
			_, _ = io.WriteString(w, `{"products":[]}`)
		default:
			fmt.Fprintf(w, `{"products":[{"id":1,"handle":"tent","title":"tent","variants":[{"id":%d1,"sku":"T-1","price":%q,"available":true}]},`+
				`{"id":2,"handle":"lantern","title":"lantern","variants":[{"id":%[1]d2,"sku":"L-1","price":"20.00","available":true}]}]}`, ids, tentPrice)
		}
	}))
	t.Cleanup(shop.Close)
	return shop.URL
}

func TestOneClickToAFullCart(t *testing.T) {
	t.Parallel()
	a, b := shopifyShop(t, 700, "100.00"), shopifyShop(t, 800, "110.00")
	s := clitest.New(t, "r.yaml", "items: [tent, {item: lantern, quantity: 2}]\nbudget: 300 USD\ndeadline: 2099-01-09\ntimezone: UTC\n"+
		"catalogs: [{url: "+a+", supplier: A}, {url: "+b+", supplier: B}]\n"+
		"suppliers: {default: {shipping: 10, delivery: 1 day}, A: {discounts: [{code: 'A&B', off: 10%}]}}\n")
	full, fallback := a+"/cart/7001:1,7002:2?discount=A%26B", b+"/cart/8001:1,8002:2"
	lacks := func(when, text string) {
		t.Helper()
		if strings.Contains(text, a+"/cart/") {
			t.Errorf("a cart is offered %s:\n%s", when, text)
		}
	}
	r, _ := rehearses(s, 0)
	lacks("before the plan is accepted", s.Gives(0, "show", r.Run, *r.Recommended))

	got := buys(s, r, "A")
	s.Sees(got.terminal, "Open the cart at A with this order in it. "+full)
	s.Sees(got.page, `href="`+full+`"`, `href="`+fallback+`"`)
	s.Sees(s.Gives(0, "orders", r.Run, "--json"), `"cart":{"url":"`+full+`"}`)
	s.Sees(s.Gives(0, "orders", r.Run, "--out", s.Path("orders")), full)
	var fallbacks string
	for n := range r.Plan(*r.Recommended).Fallbacks {
		fallbacks += s.Gives(0, "orders", r.Run, "--fallback", fmt.Sprint(n+1))
	}
	s.Sees(fallbacks, fallback)

	s.Sees(s.Gives(1, "apply", r.Run), "Open the cart with this order in it. "+full)
	s.Sees(s.Gives(0, "orders", r.Run), full)
	s.Gives(0, "brief", r.Run, "--out", s.Path("handed.zip"))
	s.Sees(s.Gives(0, "verify", s.Path("handed.zip")), "1 receipt, worked out again")

	s.Gives(0, "settle", r.Run, "A", "--paid", "--amount", "136")
	lacks("for an order that is paid", s.Gives(0, "orders", r.Run)+s.Gives(0, "receipts", r.Run, "--json"))
}

func TestAShopThatIsAskedGivesItsCartAndHowItCounts(t *testing.T) {
	t.Parallel()
	const limits = "items: [{item: green tea, quantity: 2}]\nbudget: 100 USD\ndeadline: 2099-01-09\ntimezone: UTC\n"
	s := clitest.New(t, "offers.csv", "supplier,item,price,currency,shipping,delivery\nA,green tea,12,USD,5,2 days\n", "shop.yaml", limits+"catalogs: [offers.csv]\n")
	shop := s.Start("sandbox", s.Path("shop.yaml"), "--ucp", "2026-08-25", "--play", "permalink", "--play", "scale") + "/A"
	link := shop + "/buy/~Z3JlZW4gdGVh:200"
	for names, linked := range map[string]bool{
		"catalogs: [" + shop + "]":                          true,
		"suppliers: {A: {ucp: '" + shop + "'}}":             true,
		"suppliers: {A: {ucp: '" + shop + "', cart: none}}": false,
	} {
		s.Save("r.yaml", limits+names)
		r, _ := rehearses(s, 0)
		if got := s.Gives(0, "accept", r.Run, *r.Recommended); strings.Contains(got, link+"\n") != linked {
			t.Errorf("with %s, the brief is:\n%s", names, got)
		}
	}
}

func TestNoCartIsOfferedForGoodsThatAnotherRunHasPaidFor(t *testing.T) {
	t.Parallel()
	shop := shopifyShop(t, 700, "100.00")
	s := clitest.New(t, "r.yaml", "items: [tent]\nbudget: 300 USD\ndeadline: 2099-01-09\ntimezone: UTC\n"+
		"catalogs: [{url: "+shop+", supplier: A}]\nsuppliers: {default: {shipping: 10, delivery: 1 day}}\n")
	first, _ := rehearses(s, 0)
	buys(s, first, "A")
	s.Gives(1, "apply", first.Run)
	s.Gives(0, "settle", first.Run, "A", "--not-paid")
	var rest doc.Report
	s.Decodes(&rest, 0, "again", first.Run, "--rest")
	s.Gives(0, "accept", rest.Run, *rest.Recommended)
	s.Sees(s.Gives(1, "apply", rest.Run), shop+"/cart/")
	s.Gives(0, "settle", first.Run, "A", "--paid", "--amount", "110")
	got := s.Gives(0, "orders", rest.Run) + s.Gives(1, "apply", rest.Run)
	if s.Sees(got, "Do not place this order"); strings.Contains(got, shop+"/cart/") {
		t.Errorf("a cart is still offered:\n%s", got)
	}
}
