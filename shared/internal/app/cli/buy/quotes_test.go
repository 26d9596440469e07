package buy_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const flowerRequest = `items: [2 rose, 3 pot]
budget: 200 USD
order_at: 2099-01-05 09:00
deadline: 2099-01-07 18:00
timezone: UTC
stress: 0
destination: {name: Ann Lee, street: 1 Main St, city: Salem, region: OR, postal_code: "97301", country: US}
`

// florist starts a sandbox whose shop F charges $131.25 for the flower request, and returns the sandbox's address.
func florist(l *clitest.User, flags ...string) string {
	dir := l.TempDir()
	l.SaveIn(dir, "offers.csv", "supplier,item,price,shipping,tax,delivery\nF,rose,35,10,5%,2 days\nF,pot,15,10,5%,1 day\n")
	return l.Start("sandbox", append(flags, l.SaveIn(dir, "truth.yaml", flowerRequest+"catalogs: [offers.csv]\n"))...)
}

func ledgerAt(t *testing.T, box string) (ledger sandbox.Ledger) {
	reply, err := http.Get(box + "/ledger")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if err := json.Unmarshal(buytest.Must(io.ReadAll(reply.Body)), &ledger); err != nil {
		t.Fatal(err)
	}
	return ledger
}

func TestAnAddressAndIDsAreEnough(t *testing.T) {
	t.Parallel()
	remote := payingUser(t).SignIn()
	for notice, l := range map[string]*clitest.User{"Asking 127.0.0.1:": payingUser(t), "The server may ask 127.0.0.1:": remote} {
		box := florist(l)
		request := l.SaveIn(t.TempDir(), "r.yaml", flowerRequest+"catalogs: ['"+box+"/F']\n")
		l.Expect(0, "tried there as its ids", "catalog", box+"/F")
		first, _ := l.Rehearse("run", request)
		lacksNone(t, l.Stderr, notice, "your address (street, city, region, postal code, country)")
		l.Expect(0, "$115.50", "again", first, "--quantity", "pot=2")
		lacksNone(t, l.Stderr, notice)
		run, plan := l.Rehearse("again", first)
		l.Expect(0, "accepted plan", "accept", run, plan)
		if ledger := ledgerAt(t, box); len(ledger.Open)+len(ledger.Payments) > 0 {
			t.Errorf("the quotes left %+v", ledger)
		}
		l.Expect(0, "Everything is bought, for $131.25", "apply", run)
	}
}

func TestAServerAsksOnlyWhereItMayFetch(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	request := l.SaveIn(t.TempDir(), "r.yaml", flowerRequest+"suppliers: {F: {ucp: '"+florist(l)+"/F'}}\n")
	l.Expect(2, "F could not be asked for quotes", "run", request)
}

func TestTheRestOfAPurchaseAsksAgain(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	box := florist(l)
	run, plan := l.Rehearse("run", l.SaveIn(t.TempDir(), "r.yaml", flowerRequest+"suppliers: {F: {ucp: '"+box+"/F'}}\n"))
	l.Expect(0, "accepted plan", "accept", run, plan)
	l.Expect(0, "", "settle", run, "F", "--not-paid")
	rest, plan := l.Rehearse("again", run, "--rest")
	lacksNone(t, l.Stderr, "Asking F (127.0.0.1:")
	l.Expect(0, "$131.25", "accept", rest, plan)
}

func TestARequestForApprovalAsksAndIsNotRepeated(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	l.Env[deploy.EnvFetchAllow] = "127.0.0.1"
	l.SignIn()
	request := l.SaveIn(t.TempDir(), "r.yaml", flowerRequest+"suppliers: {F: {ucp: '"+florist(l)+"/F'}}\n")
	first, _ := l.Rehearse("ask", request, "--within", "1h")
	if second, _ := l.Rehearse("ask", request, "--within", "1h"); second != first {
		t.Errorf("the same request was asked for as %s and as %s", first, second)
	}
}

func TestOnlyAcceptingAsksAgainAndWhatItHeardStands(t *testing.T) {
	t.Parallel()
	l, r := clitest.New(t), apptest.New(t, home.Options{})
	var box atomic.Pointer[url.URL]
	var requests atomic.Int64
	box.Store(buytest.Must(url.Parse(florist(l))))
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		httputil.NewSingleHostReverseProxy(box.Load()).ServeHTTP(w, request)
	}))
	defer shop.Close()
	run := r.Submit(purchases.Submission{Dir: r.Dir, Request: []byte(flowerRequest + "suppliers: {F: {ucp: '" + shop.URL + "/F'}}\n")})
	look := func() []string {
		before := requests.Load()
		found, err := r.Changes(t.Context(), apptest.Shopper, run.ID)
		if r.Must(err); requests.Load() != before {
			t.Error("a look at the run asked its shop")
		}
		return found.Changes
	}
	box.Store(buytest.Must(url.Parse(florist(l, "--already", `{"kind": "stock_out", "supplier": "F", "item": "pot"}`))))
	if changes := look(); changes != nil {
		t.Errorf("got %q", changes)
	}
	if _, err := r.Accept(t.Context(), apptest.Shopper, run.ID, run.Result.Recommended); !refusal.Is(err, refusal.SourceChanged) {
		t.Fatalf("got %v", err)
	}
	lacksNone(t, strings.Join(look(), "\n"), "F no longer has 3 of pot")
}

func TestOnlyARehearsalAsksAShop(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	dir := t.TempDir()
	request := l.SaveIn(dir, "r.yaml", flowerRequest+"catalogs: ['"+florist(l)+"/F']\n")
	l.Expect(0, "has no offers to match", "match", request)
	l.Expect(2, "Only a rehearsal asks a shop", "sandbox", request, "--addr", "127.0.0.1:0")
	if printed := l.Expect(2, "Only a rehearsal asks a shop", "test", l.SaveIn(dir, "s.yaml", "name: s\nrequest: r.yaml\n")); strings.Contains(printed, "Asking") {
		t.Error(printed)
	}
}

func TestAShopReadThroughUCPTakesOrdersWithoutBeingAsked(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	box, dir := florist(l, "--play", "catalog"), t.TempDir()
	l.Expect(0, "", "run", l.SaveIn(dir, "r.yaml", flowerRequest+"catalogs: ['"+box+"/F']\nsuppliers: {default: {shipping: 10, delivery: 1 day}}\n"), "--out", dir+"/out")
	snapshot := string(buytest.Must(os.ReadFile(dir + "/out/snapshot.json")))
	if lacksNone(t, snapshot, `"ucp":"`+box+`/F"`); strings.Contains(snapshot, `"live"`) {
		t.Error(snapshot)
	}
}

func TestTheReportSaysWhereEachTotalCameFrom(t *testing.T) {
	t.Parallel()
	l, dir := clitest.New(t), t.TempDir()
	l.SaveIn(dir, "rival.csv", "supplier,item,price,shipping,delivery\nR,pot,5,0,1 day\n")
	asked := l.SaveIn(dir, "r.yaml", flowerRequest+"catalogs: [rival.csv]\nsuppliers: {F: {ucp: '"+florist(l)+"/F'}}\n")
	printed := strings.Join(strings.Fields(l.Expect(0, "", "run", asked)), " ")
	lacksNone(t, printed, "quoted by the shop", "worked out from typed terms", "(proved for the quotes and the terms as learnt)", "We gave the delivery address to F")
	typed := l.SaveIn(dir, "t.yaml", strings.Replace(flowerRequest, "2 rose, ", "", 1)+"catalogs: [rival.csv]\n")
	l.Expect(0, "No shop was asked for a quote", "run", typed)
}

func TestAnOfferThatTwoItemsShareIsBoughtAsItWasQuoted(t *testing.T) {
	t.Parallel()
	l, dir := payingUser(t), t.TempDir()
	request := strings.Replace(flowerRequest, "[2 rose, 3 pot]", "[{item: a, any_of: [pot], quantity: 2}, {item: b, any_of: [pot], quantity: 2}]", 1)
	l.SaveIn(dir, "offers.csv", "supplier,item,price,min_quantity,shipping,delivery\nF,pot,15,1,10,1 day\nF,pot,10,4,10,1 day\n")
	box := l.Start("sandbox", l.SaveIn(dir, "truth.yaml", request+"catalogs: [offers.csv]\n"))
	run, plan := l.Rehearse("run", l.SaveIn(dir, "r.yaml", request+"suppliers: {F: {ucp: '"+box+"/F'}}\n"))
	l.Expect(0, "$50.00", "accept", run, plan)
	l.Expect(0, "Everything is bought, for $50.00", "apply", run)
}

func TestAnOrderThatTheShopRefusesIsNotRecommended(t *testing.T) {
	t.Parallel()
	l := clitest.New(t)
	box := httputil.NewSingleHostReverseProxy(buytest.Must(url.Parse(florist(l))))
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(buytest.Must(io.ReadAll(r.Body)))
		if strings.Contains(body, `"rose"`) && strings.Contains(body, `"pot"`) {
			http.Error(w, `{"detail": "Not in one order"}`, http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(body))
		box.ServeHTTP(w, r)
	}))
	defer shop.Close()
	printed := l.Expect(1, "F refuses the order", "run", l.SaveIn(t.TempDir(), "r.yaml", flowerRequest+"suppliers: {F: {ucp: '"+shop.URL+"/F'}}\n"))
	lacksNone(t, strings.Join(strings.Fields(printed+l.Stderr), " "), "F refused the order when it was asked for a quote", "Not in one order")
}
