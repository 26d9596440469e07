package buy_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestApplyingAndSettlingOnAServer(t *testing.T) {
	t.Parallel()
	l := payingUser(t).SignIn()
	dir := t.TempDir()
	l.SaveIn(dir, "offers.csv", clitest.Camping("offers.csv"))
	box := l.Start("sandbox", l.SaveIn(dir, "plain.yaml", clitest.Camping("request.yaml")))
	address, err := url.Parse(box)
	if err != nil {
		t.Fatal(err)
	}
	// Once muddled, the shop answers a payment with somebody else's order.
	var muddled atomic.Bool
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if muddled.Load() && strings.HasSuffix(r.URL.Path, "/complete") {
			fmt.Fprint(w, `{"id": "other", "status": "completed", "currency": "USD", "totals": [{"type": "total", "amount": 17900}]}`)
			return
		}
		httputil.NewSingleHostReverseProxy(address).ServeHTTP(w, r)
	}))
	defer shop.Close()
	request := l.SaveIn(dir, "request.yaml", clitest.Camping("request.yaml")+"plans: [B]\nsuppliers: {B: {ucp: '"+shop.URL+"/B'}}\n")
	accepted := func() string {
		run, plan := l.Rehearse("run", request)
		l.Expect(0, "accepted plan", "accept", run, plan)
		return run
	}

	first, second := accepted(), accepted()
	l.Expect(0, "Everything is bought, for $179.00", "apply", first)
	l.Expect(0, "Everything is bought, for $179.00", "apply", first)
	l.Expect(1, "nothing to settle", "settle", first, "o1", "--not-paid")
	l.Expect(1, `"already_applied"`, "apply", second, "--json")
	muddled.Store(true)
	l.Expect(1, "$179.00 may have been taken", "apply", second, "--buy-again")
	l.Expect(0, "shopper@example.com recorded that $178.50 was paid. On the statement", "settle", second, "o1", "--paid", "--amount", "178.50", "--note", "On the statement")
	l.Expect(0, "Everything is bought, for $178.50", "receipts", second)
	l.Expect(0, "Saved", "brief", second, "--out", filepath.Join(dir, "purchase.zip"))
	l.Expect(0, "$178.50", "verify", filepath.Join(dir, "purchase.zip"))

	// Here B has no UCP address, so its order is placed by hand.
	byHand, plan := l.Rehearse("run", l.SaveIn(dir, "hand.yaml", strings.Replace(clitest.Camping("request.yaml"), "Family home", "Cabin", 1)+"plans: [B]\n"))
	l.Expect(0, "accepted plan", "accept", byHand, plan)
	l.Expect(0, "Nothing will be paid", "apply", byHand, "--dry-run")
	l.Expect(1, `"amount_questioned"`, "settle", byHand, "b", "--paid", "--amount", "1790", "--json")
	l.Expect(2, "no amount of USD", "settle", byHand, "b", "--paid", "--amount", "1.234")
	l.Expect(0, "(reference PO-7)", "settle", byHand, "b", "--paid", "--amount", "1790", "--ref", "PO-7", "--confirm")
	l.Expect(0, "This corrects", "settle", byHand, "b", "--paid", "--amount", "179")

	reply, err := http.Get(box + "/ledger")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if ledger, err := io.ReadAll(reply.Body); err != nil || strings.Count(string(ledger), `"supplier"`) != 1 {
		t.Errorf("the ledger is %s, %v", ledger, err)
	}
}

// payingUser has a payment token, and so do the servers that it starts, which may buy from shops on this machine.
func payingUser(t *testing.T) *clitest.User {
	u := clitest.New(t)
	u.Env = map[string]string{deploy.EnvApply: "on", deploy.EnvFetchAllow: "127.0.0.1", ucp.EnvToken: sandbox.Token}
	return u
}
