package shops_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestACatalogIsReadAsACheckoutIs(t *testing.T) {
	const oauth = `{"client_id": "me", "client_secret": "hush_hush", "token_url": "SHOP/token"}`
	elsewhere := routes{"/": func(http.ResponseWriter, *http.Request) { t.Error("a credential followed a redirect") }}.serve(t)
	needs := func(header, value string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get(header) != value {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			fmt.Fprintf(w, `{"products": [{"id": "p", "title": "For %s"}]}`, value)
		}
	}
	strict := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"code": "invalid_profile_url"}`, http.StatusBadRequest)
	}
	moved := http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP
	for name, c := range map[string]struct {
		credential string
		routes     routes
		want       string
	}{
		"an API key":           {`{"api_key": "hush_hush"}`, routes{"/catalog/search": needs("X-API-Key", "hush_hush")}, "For [secret]"},
		"an OAuth client":      {oauth, routes{"/token": reply(`{"access_token": "hush_token"}`), "/catalog/search": needs("Authorization", "Bearer hush_token")}, "For Bearer [secret]"},
		"no key":               {"", routes{"/catalog/search": needs("X-API-Key", "hush_hush")}, "add them to REHEARSAL_UCP_CREDENTIALS"},
		"a moved search":       {`{"api_key": "hush_hush"}`, routes{"/catalog/search": moved}, "307"},
		"a moved token":        {oauth, routes{"/token": moved}, "token endpoint"},
		"a profile is refused": {"", routes{"/catalog/search": strict}, "rehearsal ucp-profile"},
		"an earlier release": {"", routes{
			"GET /.well-known/ucp": reply(`{"ucp": {"version": "2027-03-01", "supported_versions": {"2026-04-08": "/april"}}}`),
			"/april":               profile("rest", "/v1"), "/v1/catalog/search": search("%s", "filters"),
		}, `"v2"`},
	} {
		t.Run(name, func(t *testing.T) {
			c.routes["/.well-known/ucp"] = profile("rest", "/")
			address := c.routes.serve(t)
			live := open(t, "127.0.0.1")
			if c.credential != "" {
				all := buytest.Must(ucp.ParseCredentials("c", strings.ReplaceAll(`{"SHOP": `+c.credential+"}", "SHOP", address)))
				live.Agent().Credentials = func(context.Context) (ucp.Credentials, error) { return all, nil }
			}
			file, err := live.Fetch(t.Context(), intake.Ref{URL: address}, false)
			if got := fmt.Sprint(string(file.Data), err); !strings.Contains(got, c.want) || strings.Contains(got, "hush") {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
