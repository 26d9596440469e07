package api_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	publicURL    = "https://rehearsal.example"
	listCatalogs = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_catalogs","arguments":{}}}`
)

func openToAssistants(t *testing.T) (*authtest.Issuer, site) {
	at := authtest.New(t)
	settings := at.Settings()
	settings.PublicURL = publicURL
	// The host that a request names must change nothing.
	return at, openSite(t, settings, nil).with("Accept", "application/json, text/event-stream", "Host", "other.example", "X-Forwarded-Proto", "https")
}

func TestAnAssistantIsToldWhereToSignIn(t *testing.T) {
	at, s := openToAssistants(t)
	want := `Bearer realm="rehearsal", resource_metadata="` + publicURL + `/.well-known/oauth-protected-resource/api/mcp", scope="openid email profile"`
	if w := s.do("POST /api/mcp", listCatalogs); w.Code != 401 || w.Header().Get("WWW-Authenticate") != want {
		t.Errorf("the answer is %d %v", w.Code, w.Header())
	}
	metadata := decoded[struct {
		Resource string   `json:"resource"`
		Issuers  []string `json:"authorization_servers"`
	}](s, 200, "GET "+deploy.MCPMetadataPath, "")
	if metadata.Resource != publicURL+"/api/mcp" || strings.Join(metadata.Issuers, " ") != at.URL {
		t.Errorf("the metadata is %+v", metadata)
	}
	s.want(404, "GET /.well-known/oauth-authorization-server", "")

	nameless := openSite(t, at.Settings(), nil)
	nameless.refuses(404, refusal.NotFound, "GET "+deploy.MCPMetadataPath, "")
	nameless.bearing(at.Token(authtest.Claims{"aud": "http://localhost:8080/api/mcp"})).refuses(401, refusal.Unauthenticated, "POST /api/mcp", listCatalogs)
}

func TestAnAccessTokenOpensOnlyMCP(t *testing.T) {
	at, s := openToAssistants(t)
	const resource = publicURL + "/api/mcp"
	for name, claims := range map[string]authtest.Claims{
		"RFC 9068": {"aud": resource},
		"Auth0":    {"aud": []string{resource, at.URL + "/userinfo"}, "azp": "assistant"},
		"Cognito":  {"aud": resource, "token_use": "access"},
		"Entra":    {"azp": "assistant", "scp": "rehearse"},
		"both":     {"aud": []string{resource, authtest.ClientID}, "azp": authtest.ClientID},
	} {
		assistant := s.bearing(at.Token(claims))
		if got := assistant.want(200, "POST /api/mcp", listCatalogs); !strings.Contains(got, `"result"`) || strings.Contains(got, "isError") {
			t.Errorf("%s: the answer is %s", name, got)
		}
		assistant.refuses(401, refusal.Unauthenticated, "GET /api/me", "")
	}
	s.bearing(at.Token(nil)).want(200, "POST /api/mcp", listCatalogs)
	for _, claims := range []authtest.Claims{
		{"aud": "https://other.example/api/mcp"}, {"aud": publicURL}, {"aud": "assistant"}, {"aud": "assistant", "scp": "rehearse"},
		{"azp": "daemon", "azpacr": "1"}, {"aud": nil, "token_use": "access"}, {"aud": resource, "exp": 1}, {"aud": resource, "iss": at.URL + "/other"},
	} {
		if w := s.bearing(at.Token(claims)).do("POST /api/mcp", listCatalogs); w.Code != 401 || !strings.HasSuffix(w.Header().Get("WWW-Authenticate"), `error="invalid_token"`) {
			t.Errorf("%v: the answer is %d %v", claims, w.Code, w.Header())
		}
	}
}

func TestSomebodyWithNoRoleIsToldWhy(t *testing.T) {
	at, s := openToAssistants(t)
	s = s.bearing(at.Token(authtest.Claims{"groups": nil, "hasgroups": true}))
	for _, told := range []string{decoded[service.Me](s, 200, "GET /api/me", "").WhyNoRole, s.refuses(403, refusal.Forbidden, "GET /api/runs", "").Detail} {
		if !strings.Contains(told, "too many groups") {
			t.Errorf("they are told %q", told)
		}
	}
}
