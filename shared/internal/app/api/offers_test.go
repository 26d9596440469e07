package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// siteWithShop returns a site that may reach one shop, which serves what feed holds, or 404 for "".
func siteWithShop(t *testing.T, first string) (s site, address string, feed *atomic.Value) {
	t.Helper()
	feed = &atomic.Value{}
	feed.Store(first)
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if feed.Load() == "" || r.FormValue("key") != "secret" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprint(w, feed.Load())
	}))
	t.Cleanup(shop.Close)
	live, err := shops.New(func(name string) string {
		return map[string]string{"REHEARSAL_FETCH_ALLOW": shop.Listener.Addr().String()}[name]
	})
	if err != nil {
		t.Fatal(err)
	}
	return openSite(t, auth.Settings{}, func(c *service.Config) { c.Fetch = live.Fetch }), shop.URL + "/feed.csv?key=secret", feed
}

func requestFor(items, catalogs string) string {
	return asJSON(map[string]string{"request": "items: " + items + "\ncatalogs: " + catalogs + "\nbudget: 200 USD\ndeadline: 2027-06-19\norder_at: 2027-06-09\ntimezone: UTC\nstress: 0\n"})
}

func TestFromASearchAndAListToARun(t *testing.T) {
	s, address, _ := siteWithShop(t, "item,title,price,shipping,delivery\n101,Tent peg,1 USD,0,24h\n")
	s.want(200, "PUT /api/catalogs/tents.csv?supplier=Alp&currency=USD", "item,title,price,shipping,delivery\n101,Dome tent,90,0,24h\n102,Mat,9,0,24h\n")
	page := decoded[view.CatalogView](s, 200, "GET /api/catalogs/tents.csv/offers?limit=1", "")
	if page.Next != 1 || page.Totals.Offers != 2 || page.Offers[0].Supplier != "Alp" {
		t.Errorf("the first page is %+v", page)
	}
	s.refuses(422, refusal.InvalidInput, "GET /api/catalogs/tents.csv/offers?at=soon", "")

	found := decoded[catalogs.FoundOffers](s, 200, "POST /api/offers/search", `{"q":"tents","catalogs":[{"url":"`+address+`"},{"stored":"tents.csv"},{"stored":"gone"}]}`)
	if len(found.Offers) != 2 || found.Offers[0].Title != "Dome tent" || found.Catalogs[2].Failure == nil || strings.Contains(asJSON(found), "secret") {
		t.Fatalf("found %s", asJSON(found))
	}
	typed := "item,qty,any_of\nshelter,1," + found.Offers[0].Key + "\n"
	for _, body := range []any{catalogs.ListInput{Text: typed}, catalogs.ListInput{File: []byte(typed)}, catalogs.ListInput{Upload: s.upload(typed).ID}} {
		if got := decoded[list.ShoppingList](s, 200, "POST /api/lists", asJSON(body)); asJSON(got.Items) != `[{"item":"shelter","quantity":1,"any_of":["Dome tent"]}]` {
			t.Errorf("the list is %+v", got)
		}
	}
	s.refuses(422, refusal.InvalidInput, "POST /api/lists", "{}")
	if stored := decoded[catalogs.Revision](s, 200, "PUT /api/catalogs/trip.csv", typed); stored.Items != 1 {
		t.Errorf("stored %+v", stored)
	}
	s.want(200, "PUT /api/catalogs/trip.txt", "tent\nlantern\n")
	for _, faulty := range []string{"item,qty,prize\ntent,5,9\n", "A\ttent\t109\n"} {
		s.refuses(422, refusal.InvalidInput, "PUT /api/catalogs/faulty.txt", faulty)
	}

	report := s.want(200, "GET "+s.finish(requestFor("trip.csv", `[tents.csv, "`+address+`"]`))+"/report", "")
	if !strings.Contains(report, `"quoted":9000`) || !strings.Contains(report, "Alp") || strings.Contains(report, `"quoted":100`) || strings.Contains(report, "trip.csv") {
		t.Errorf("the report is %s", report)
	}
}

func TestALiveShopIsAskedAgainAtAccept(t *testing.T) {
	const offers = "item,price,shipping,delivery\ntent,90 USD,0,24h\n"
	s, address, feed := siteWithShop(t, offers)
	request := requestFor("[tent]", `["`+address+`"]`)
	run := s.finish(request)
	accept := recommended(s, run)

	feed.Store("")
	blocked := s.refuses(409, refusal.IncompleteEvidence, "POST "+run+"/accept", accept)
	unread := s.refuses(422, refusal.InvalidInput, "POST /api/runs", request)
	if !strings.Contains(blocked.Detail, "404") || unread.Problems[0].Line != 2 {
		t.Errorf("got %+v and %+v", blocked, unread)
	}
	feed.Store(strings.Replace(offers, "90", "95", 1))
	s.refuses(409, refusal.SourceChanged, "POST "+run+"/accept", accept)
	feed.Store(offers + "mat,9 USD,0,24h\n")
	shown := s.want(200, "POST "+run+"/accept", accept) + s.want(200, "GET "+run+"/report", "") + s.want(200, "GET "+run, "")
	if strings.Contains(shown+asJSON(blocked)+asJSON(unread)+s.log.String(), "secret") {
		t.Error("the address's query is shown")
	}
}

func TestAFetchJobsResultIsBounded(t *testing.T) {
	var table strings.Builder
	table.WriteString("item,title,price\n")
	for i := range 300 {
		fmt.Fprintf(&table, "%d,%s,1\n", i, strings.Repeat("long ", 500))
	}
	s, address, _ := siteWithShop(t, table.String())
	job := s.job("POST /api/jobs", `{"fetch":{"url":"`+address+`","limit":200,"settings":{"currency":"EUR"}}}`)
	if v := job.Fetched; v == nil || v.Totals.Offers != 300 || v.Next != len(v.Offers) || v.Next >= 200 || v.Offers[0].Currency != "EUR" {
		t.Errorf("the job is %.600s", asJSON(job))
	}
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a server that is not allowed was reached") }))
	defer other.Close()
	if job = s.job("POST /api/jobs", `{"fetch":{"url":"`+other.URL+`"}}`); job.Failure == nil || !strings.Contains(job.Failure.Message, "not public") {
		t.Errorf("the job is %s", asJSON(job))
	}
}
