package auth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Resource describes the MCP endpoint as an OAuth protected resource (RFC 9728).
type Resource struct {
	// URL is the audience of its tokens. It is a setting, and never comes from a request's headers.
	URL, MetadataURL string
	Issuer           string
	Scopes           []string
}

// Resource describes the MCP endpoint, if the server knows its own address.
func (i *Issuer) Resource() (_ Resource, known bool) {
	s := i.settings
	if s.PublicURL == "" {
		return Resource{}, false
	}
	return Resource{
		URL: s.PublicURL + names.MCPPath, MetadataURL: s.PublicURL + names.MCPMetadataPath,
		Issuer: s.Issuer, Scopes: strings.Fields(cmp.Or(s.MCPScope, "openid email profile")),
	}, true
}

// AuthenticateAssistant is [Issuer.Authenticate] for the MCP endpoint. It also accepts an access token
// issued for that endpoint. No other route accepts such a token, so an assistant cannot approve anything.
func (i *Issuer) AuthenticateAssistant(r *http.Request) (Principal, error) {
	resource, known := i.Resource()
	if !known {
		who, err := i.Authenticate(r)
		if refusal.Is(err, refusal.Unauthenticated) {
			err = refusal.New(refusal.Unauthenticated, "%s", refusal.As(err).Message).
				Then("Use \"rehearsal login\" and \"rehearsal mcp\". For an assistant to sign in by itself, the operator must give the server --public-url.")
		}
		return who, err
	}
	wrongToken := refusal.New(refusal.Unauthenticated, "This endpoint needs a signed JWT from %s whose audience is %s.", resource.Issuer, resource.URL).
		Then("Have the assistant sign in. If it has, ask the operator to register that address with the issuer as an API.")
	raw, ok := bearerToken(r)
	if !ok {
		return Principal{}, wrongToken
	}
	token, c, err := i.read(r.Context(), raw, wrongToken)
	switch {
	case err != nil:
		return Principal{}, err
	case i.isForAssistant(token, c):
		// Okta's access token has the login as its subject, and the ID token's subject in uid. Under
		// two subjects, a person could ask through an assistant and then approve on the page.
		if c.text("uid") != "" && c.text("cid") != "" {
			c["sub"] = c.text("uid")
		}
	case !i.isIDToken(token, c):
		return Principal{}, wrongToken
	}
	return c.principal(i.settings)
}

// isForAssistant reports whether a token is an access token for the MCP endpoint.
// Entra gives the app's id as the audience, whatever was asked for.
func (i *Issuer) isForAssistant(token *oidc.IDToken, c claims) bool {
	resource, known := i.Resource()
	return known && (slices.Contains(token.Audience, resource.URL) || slices.Equal(token.Audience, []string{i.settings.ClientID}) && c.isEntraDelegated())
}
