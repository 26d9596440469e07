package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
)

func TestJourneyOnAServer(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	run, plan := l.Rehearse("demo", "--out", filepath.Join(dir, "out"))
	l.Expect(0, "NOT SIGNED", "verify", filepath.Join(dir, "out"))
	l.Expect(0, run, "runs")
	l.Expect(0, "No runs", "runs", "--local")
	l.Expect(0, "lost-reply", "show", run, plan)
	l.Expect(0, "Duplicate payments: 0", "show", run, plan, "lost-reply")
	l.Expect(1, `"no_brief"`, "brief", run, "--json")
	for _, id := range []string{"none", "..", "a/b?c", ""} {
		l.Expect(2, "There is no run", "show", id)
	}
	if brief := l.Expect(0, "shopper@example.com", "accept", run, plan, "--json"); l.Expect(0, "", "brief", run, "--json") != brief {
		t.Error("the brief's bytes changed")
	}
	l.Expect(1, `"already_decided"`, "decline", run, "--json")
	l.Expect(0, "Saved", "brief", run, "--out", filepath.Join(dir, "brief.zip"))
	l.Expect(0, "is verified", "verify", filepath.Join(dir, "brief.zip"), "--key", l.SaveIn(dir, "key.pem", l.Expect(0, "PUBLIC KEY", "key")))
	l.Expect(0, "logged out", "logout")
	l.Expect(0, "No runs", "runs")
}

func TestLocalFilesOnAServer(t *testing.T) {
	t.Parallel()
	l, here, there := clitest.New(t), t.TempDir(), t.TempDir()
	l.LogIn()
	offers, request := clitest.Camping("offers.csv"), clitest.Camping("request.yaml")
	file := l.SaveIn(here, "offers.csv", offers)
	run, plan := l.Rehearse("run", l.SaveIn(here, "request.yaml", request))

	// Another folder's file of the same name is another catalog.
	l.SaveIn(there, "offers.csv", strings.Replace(offers, "129.00", "127.00", 1))
	other, _ := l.Rehearse("run", l.SaveIn(there, "request.yaml", request))
	l.Expect(0, "declined", "decline", other)
	l.Expect(2, filepath.Join(there, "bad.yaml")+":5:", "run", l.SaveIn(there, "bad.yaml", strings.Replace(request, "200 USD", "lots", 1)))
	// With a stored catalog, it is the server that finds the problem.
	l.Expect(2, filepath.Join(there, "bad.yaml")+":10:", "run", l.SaveIn(there, "bad.yaml", strings.Replace(request, "offers.csv", "offers.csv, {stored: none}", 1)))

	for text, says := range map[string]string{strings.Replace(offers, "129.00", "128.00", 1): "128", "nonsense\n": file + ":1:"} {
		l.SaveIn(here, "offers.csv", text)
		l.Expect(1, says, "accept", run, plan)
	}
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	l.Expect(1, `"source_changed"`, "accept", run, plan, "--json")
	l.SaveIn(here, "offers.csv", offers+"C,canoe,900.00,USD,1,10.00,120h\n")
	l.Expect(0, "accepted plan", "accept", run, plan)

	// A file that names neither supplier nor currency is read alike at the freeze and the decision.
	l.SaveIn(there, "Hill Shop.csv", "item,price,shipping,delivery\nrope,5,0,24h\n")
	run, plan = l.Rehearse("run", l.SaveIn(there, "rope.yaml", "items: [{item: rope, quantity: 1}]\nbudget: 9 USD\ndeadline: 2099-01-01\ncatalogs: [Hill Shop.csv]\n"))
	l.Expect(0, "Hill Shop", "accept", run, plan)
}

func TestATableOfItemsGoesWithTheRequest(t *testing.T) {
	t.Parallel()
	l := clitest.New(t).SignIn()
	dir := t.TempDir()
	l.SaveIn(dir, "offers.csv", clitest.Camping("offers.csv"))
	l.SaveIn(dir, "items.csv", "item,quantity\ntent,1\nlantern,2\n")
	run, plan := l.Rehearse("run", l.SaveIn(dir, "r.yaml", "items: items.csv\nbudget: 200 USD\ndeadline: 2099-01-01\ncatalogs: [offers.csv]\n"))
	l.Expect(0, "lantern", "accept", run, plan)
}

func TestTokensAreKeptAndRenewed(t *testing.T) {
	t.Parallel()
	l, at := clitest.New(t), authtest.New(t)
	l.Expect(0, "You are shopper@example.com", "login", "--no-browser", l.Start("serve", "--oidc-issuer", at.URL, "--oidc-client-id", authtest.ClientID))
	path := filepath.Join(l.Data, "login.json")
	spoil := func(field, value string) {
		t.Helper()
		data, err := os.ReadFile(path)
		if info, _ := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Fatalf("the login is %v (error %v)", info, err)
		}
		l.SaveIn(l.Data, "login.json", regexp.MustCompile(`"`+field+`":"[^"]*"`).ReplaceAllString(string(data), `"`+field+`":"`+value+`"`))
	}
	for _, stale := range [][2]string{{"expires", "2020-01-01T00:00:00Z"}, {"id_token", "a.b.c"}} {
		spoil(stale[0], stale[1])
		l.Expect(0, "No runs", "runs")
		l.Expect(0, "No runs", "runs")
		if n := at.Refreshes.Swap(0); n != 1 {
			t.Errorf("a stale %s led to %d refreshes, want 1", stale[0], n)
		}
	}
	at.Revoked.Store(true)
	spoil("id_token", "a.b.c")
	l.Expect(3, "Run: rehearsal login http://127.0.0.1", "runs")
	l.Expect(0, "PUBLIC KEY", "key")
	spoil("format", "rehearsal.login/2")
	l.Expect(3, "rehearsal logout", "runs")
	l.Expect(0, "logged out", "logout")
}
