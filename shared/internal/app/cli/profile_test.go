package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestTheProfilesThatAreWrittenKeepTheirKey(t *testing.T) {
	s := newShopper(t)
	s.sees(s.gives(exitYes, "ucp-profile", "--out", s.path("site")), deploy.EnvUCPProfile, "{release}.json")
	for _, release := range ucp.Releases() {
		written := string(buytest.Must(os.ReadFile(s.path("site/" + release + ".json"))))
		if printed := s.gives(exitYes, "ucp-profile", "--release", release); printed != written || !strings.Contains(written, release) {
			t.Errorf("%s was written, and %s is printed", written, printed)
		}
	}
	if _, err := os.Stat(filepath.Join(s.data, "signing-key.pem")); err == nil {
		t.Error("the key that signs briefs was used")
	}
	s.sees(s.gives(exitUsage, "ucp-profile", "--release", "soon"), "Give one of 2026-01-11")
}

func TestBadCredentialsStopACommandWithoutBeingShown(t *testing.T) {
	t.Setenv(deploy.EnvUCPCredentials, `{"http://shop.example": {"api_key": "hush"}}`)
	if said := (shopper{t, t.TempDir(), t.TempDir()}).gives(exitUsage, "runs"); !strings.Contains(said, deploy.EnvUCPCredentials) || strings.Contains(said, "hush") {
		t.Error(said)
	}
}

func TestAServerWithAPublicAddressNamesItsOwnProfile(t *testing.T) {
	for set, want := range map[string]string{"": "https://buyer.example/api/ucp-profile/", "https://set.example/{release}": "https://set.example/"} {
		t.Setenv(deploy.EnvUCPProfile, set)
		t.Setenv(deploy.EnvFetchAllow, "127.0.0.1")
		var named atomic.Value
		shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if agent := r.Header.Get("UCP-Agent"); agent != "" {
				named.Store(agent)
			}
			http.NotFound(w, r)
		}))
		l := &laptop{T: t, data: t.TempDir()}
		l.run(exitYes, "Commands use that server", "login", "--no-browser", startListening(t, "serve", "--public-url", "https://buyer.example"))
		request := l.write(t.TempDir(), "r.yaml", "items: [pen]\nbudget: 10 USD\ndeadline: 2099-01-09\nsuppliers: {A: {ucp: '"+shop.URL+"'}}\n")
		l.run(exitUsage, "", "run", request)
		shop.Close()
		if got := named.Load(); got != `profile="`+want+ucp.Newest+`"` {
			t.Errorf("with %q set, the shop was told %v", set, got)
		}
	}
}
