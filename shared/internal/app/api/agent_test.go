package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestAMerchantReadsTheAgentsProfileWithoutSigningIn(t *testing.T) {
	s := openSite(t, auth.Settings{Issuer: "http://127.0.0.1:9", ClientID: "page"}, nil)
	w := s.do("GET /api/ucp-profile/2026-01-23", "")
	if body := w.Body.String(); w.Code != http.StatusOK || w.Header().Get("Cache-Control") != "public, max-age=300" ||
		!strings.Contains(body, `"version": "2026-01-23"`) || !strings.Contains(body, `"kid"`) || strings.Contains(body, `"d"`) {
		t.Errorf("got %d %v %s", w.Code, w.Header(), body)
	}
	s.refuses(http.StatusNotFound, refusal.NotFound, "GET /api/ucp-profile/2020-01-01", "")
}
