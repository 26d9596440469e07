package cli

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
)

// startListening runs serve or sandbox until the test ends, and returns its address.
func startListening(t *testing.T, command string, flags ...string) string {
	t.Helper()
	args := append([]string{command, "--json", "--addr", "127.0.0.1:0", "--data", t.TempDir()}, flags...)
	ctx, stop := context.WithCancel(t.Context())
	r, w := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer w.Close()
		Main(ctx, args, Env{Stdout: w, Stderr: io.Discard})
	}()
	t.Cleanup(func() { stop(); <-done })
	line := make([]byte, 1000)
	n, _ := r.Read(line)
	var started struct {
		URL string `json:"url"`
	}
	if err := json.Unmarshal(line[:n], &started); err != nil {
		t.Fatalf("%s printed %q", command, line[:n])
	}
	return started.URL
}

// A laptop is one data folder, and a user who follows any address at which they are asked to sign in.
type laptop struct {
	*testing.T
	data   string
	stderr bytes.Buffer
}

func (l *laptop) Write(p []byte) (int, error) {
	if address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/authorize\S+`).Find(p); address != nil {
		// An answer for some other login must not end this one.
		for _, address := range []string{strings.Replace(string(address), "state=", "state=other", 1), string(address)} {
			response, err := http.Get(address)
			if err != nil {
				l.Fatal(err)
			}
			response.Body.Close()
		}
	}
	return l.stderr.Write(p)
}

// run checks a command's exit status, and that its output has some text.
func (l *laptop) run(status int, text string, args ...string) string {
	l.Helper()
	var stdout bytes.Buffer
	l.stderr.Reset()
	got := Main(l.Context(), append(args, "--data", l.data), Env{Stdout: &stdout, Stderr: l})
	if all := stdout.String() + l.stderr.String(); got != status || !strings.Contains(all, text) {
		l.Fatalf("%q: status %d, want %d with %q:\n%.2000s", args, got, status, text, all)
	}
	return stdout.String()
}

func (l *laptop) rehearse(args ...string) (run, plan string) {
	l.Helper()
	var report doc.Report
	if err := json.Unmarshal([]byte(l.run(0, "Using http://127.0.0.1", append(args, "--json")...)), &report); err != nil {
		l.Fatal(err)
	}
	return report.Run, *report.Recommended
}

// write saves a file, and returns its path.
func (l *laptop) write(dir, name, text string) string {
	l.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		l.Fatal(err)
	}
	return path
}

func (l *laptop) example(name string) string {
	l.Helper()
	data, err := example.Read("camping", name)
	if err != nil {
		l.Fatal(err)
	}
	return string(data)
}

func loggedIn(t *testing.T) (*laptop, *authtest.Issuer) {
	t.Helper()
	at, l := authtest.New(t), &laptop{T: t, data: t.TempDir()}
	l.run(0, "You are shopper@example.com", "login", "--no-browser", startListening(t, "serve", "--oidc-issuer", at.URL, "--oidc-client-id", authtest.ClientID))
	return l, at
}

func TestJourneyOnAServer(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	run, plan := l.rehearse("demo", "--out", filepath.Join(dir, "out"))
	l.run(0, "NOT SIGNED", "verify", filepath.Join(dir, "out"))
	l.run(0, run, "runs")
	l.run(0, "No runs", "runs", "--local")
	l.run(0, "lost-reply", "show", run, plan)
	l.run(0, "Duplicate payments: 0", "show", run, plan, "lost-reply")
	l.run(1, `"no_brief"`, "brief", run, "--json")
	for _, id := range []string{"none", "..", "a/b?c", ""} {
		l.run(2, "There is no run", "show", id)
	}
	if brief := l.run(0, "shopper@example.com", "accept", run, plan, "--json"); l.run(0, "", "brief", run, "--json") != brief {
		t.Error("the brief's bytes changed")
	}
	l.run(1, `"already_decided"`, "decline", run, "--json")
	l.run(0, "Saved", "brief", run, "--out", filepath.Join(dir, "brief.zip"))
	l.run(0, "is verified", "verify", filepath.Join(dir, "brief.zip"), "--key", l.write(dir, "key.pem", l.run(0, "PUBLIC KEY", "key")))
	l.run(0, "logged out", "logout")
	l.run(0, "No runs", "runs")
}

func TestLocalFilesOnAServer(t *testing.T) {
	l, here, there := &laptop{T: t, data: t.TempDir()}, t.TempDir(), t.TempDir()
	l.run(0, "Commands use that server", "login", "--no-browser", startListening(t, "serve"))
	offers, request := l.example("offers.csv"), l.example("request.yaml")
	file := l.write(here, "offers.csv", offers)
	run, plan := l.rehearse("run", l.write(here, "request.yaml", request))

	// Another folder's file of the same name is another catalog.
	l.write(there, "offers.csv", strings.Replace(offers, "129.00", "127.00", 1))
	other, _ := l.rehearse("run", l.write(there, "request.yaml", request))
	l.run(0, "declined", "decline", other)
	l.run(2, filepath.Join(there, "bad.yaml")+":5:", "run", l.write(there, "bad.yaml", strings.Replace(request, "200 USD", "lots", 1)))
	// With a stored catalog, it is the server that finds the problem.
	l.run(2, filepath.Join(there, "bad.yaml")+":10:", "run", l.write(there, "bad.yaml", strings.Replace(request, "offers.csv", "offers.csv, {stored: none}", 1)))

	for text, says := range map[string]string{strings.Replace(offers, "129.00", "128.00", 1): "128", "nonsense\n": file + ":1:"} {
		l.write(here, "offers.csv", text)
		l.run(1, says, "accept", run, plan)
	}
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	l.run(1, `"source_changed"`, "accept", run, plan, "--json")
	l.write(here, "offers.csv", offers+"C,canoe,900.00,USD,1,10.00,120h\n")
	l.run(0, "accepted plan", "accept", run, plan)

	// A file that names neither supplier nor currency is read alike at the freeze and the decision.
	l.write(there, "Hill Shop.csv", "item,price,shipping,delivery\nrope,5,0,24h\n")
	run, plan = l.rehearse("run", l.write(there, "rope.yaml", "items: [{item: rope, quantity: 1}]\nbudget: 9 USD\ndeadline: 2099-01-01\ncatalogs: [Hill Shop.csv]\n"))
	l.run(0, "Hill Shop", "accept", run, plan)
}

func TestATableOfItemsGoesWithTheRequest(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	l.write(dir, "offers.csv", l.example("offers.csv"))
	l.write(dir, "items.csv", "item,quantity\ntent,1\nlantern,2\n")
	run, plan := l.rehearse("run", l.write(dir, "r.yaml", "items: items.csv\nbudget: 200 USD\ndeadline: 2099-01-01\ncatalogs: [offers.csv]\n"))
	l.run(0, "lantern", "accept", run, plan)
}

func TestARemedyIsTakenOnAServer(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	l.write(dir, "offers.csv", workshopOffers)
	l.write(dir, "list.txt", "70 chip\n3 case\n")
	var refused doc.Report
	if err := json.Unmarshal([]byte(l.run(1, `"fewer"`, "run", l.write(dir, "r.yaml", "items: list.txt\nbudget: 900 USD\n"+workshop), "--json")), &refused); err != nil {
		t.Fatal(err)
	}
	l.run(2, `proposes no change called "luck"`, "again", refused.Run, "--take", "luck")
	taken, _ := l.rehearse("again", refused.Run, "--take", "fewer")
	// The list's file still asks for 70, which must not undo the remedy.
	run, plan := l.rehearse("again", taken)
	l.run(0, "It costs $132.00", "accept", run, plan)
}

func TestTokensAreKeptAndRenewed(t *testing.T) {
	l, at := loggedIn(t)
	path := filepath.Join(l.data, "login.json")
	spoil := func(field, value string) {
		t.Helper()
		data, err := os.ReadFile(path)
		if info, _ := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Fatalf("the login is %v (error %v)", info, err)
		}
		l.write(l.data, "login.json", regexp.MustCompile(`"`+field+`":"[^"]*"`).ReplaceAllString(string(data), `"`+field+`":"`+value+`"`))
	}
	for _, stale := range [][2]string{{"expires", "2020-01-01T00:00:00Z"}, {"id_token", "a.b.c"}} {
		spoil(stale[0], stale[1])
		l.run(0, "No runs", "runs")
		l.run(0, "No runs", "runs")
		if n := at.Refreshes.Swap(0); n != 1 {
			t.Errorf("a stale %s led to %d refreshes, want 1", stale[0], n)
		}
	}
	at.Revoked.Store(true)
	spoil("id_token", "a.b.c")
	l.run(3, "Run: rehearsal login http://127.0.0.1", "runs")
	l.run(0, "PUBLIC KEY", "key")
	spoil("format", "rehearsal.login/2")
	l.run(3, "rehearsal logout", "runs")
	l.run(0, "logged out", "logout")
}

func TestOtherAddressesNeedSignIn(t *testing.T) {
	for addr, alone := range map[string]bool{"127.0.0.1:80": true, "[::1]:80": true, "localhost:0": true, ":80": false, "0.0.0.0:80": false, "192.0.2.1:80": false} {
		if err := mayBind(addr, auth.Settings{}); (err == nil) != alone {
			t.Errorf("%s with no sign-in: %v", addr, err)
		}
		if err := mayBind(addr, auth.Settings{Issuer: "https://id.example.com"}); err != nil {
			t.Errorf("%s with sign-in: %v", addr, err)
		}
	}
}
