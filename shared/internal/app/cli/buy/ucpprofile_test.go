package buy_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestTheProfilesThatAreWrittenKeepTheirKey(t *testing.T) {
	t.Parallel()
	s := clitest.New(t)
	s.Sees(s.Gives(0, "ucp-profile", "--out", s.Path("site")), deploy.EnvUCPProfile, "{release}.json")
	for _, release := range ucp.Releases() {
		written := string(buytest.Must(os.ReadFile(s.Path("site/" + release + ".json"))))
		if printed := s.Gives(0, "ucp-profile", "--release", release); printed != written || !strings.Contains(written, release) {
			t.Errorf("%s was written, and %s is printed", written, printed)
		}
	}
	if _, err := os.Stat(filepath.Join(s.Data, "signing-key.pem")); err == nil {
		t.Error("the key that signs briefs was used")
	}
	s.Sees(s.Gives(2, "ucp-profile", "--release", "soon"), "Give one of 2026-01-11")
}

func TestAServerWithAPublicAddressNamesItsOwnProfile(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]string{"": "https://buyer.example/api/ucp-profile/", "https://set.example/{release}": "https://set.example/"} {
		l := clitest.New(t)
		l.Env[deploy.EnvUCPProfile] = set
		l.Env[deploy.EnvFetchAllow] = "127.0.0.1"
		var named atomic.Value
		shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if agent := r.Header.Get("UCP-Agent"); agent != "" {
				named.Store(agent)
			}
			http.NotFound(w, r)
		}))
		l.LogIn("--public-url", "https://buyer.example")
		request := l.SaveIn(t.TempDir(), "r.yaml", "items: [pen]\nbudget: 10 USD\ndeadline: 2099-01-09\nsuppliers: {A: {ucp: '"+shop.URL+"'}}\n")
		l.Expect(2, "", "run", request)
		shop.Close()
		if got := named.Load(); got != `profile="`+want+ucp.Newest+`"` {
			t.Errorf("with %q set, the shop was told %v", set, got)
		}
	}
}
