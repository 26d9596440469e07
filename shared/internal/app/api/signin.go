package api

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	mcpauth "github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (s *server) signInRoutes() {
	open(s, operation(http.MethodGet, "/signin", "getSignIn", "Say whether people sign in, and where"),
		func(ctx context.Context, _ *struct{}) (*reply[auth.SignIn], error) {
			if s.SignIn == nil {
				return answer(auth.SignIn{}, nil)
			}
			return answer(s.SignIn.SignIn(ctx))
		})

	exchange := operation(http.MethodPost, "/signin/token", "createToken", "Exchange a code or a refresh token for an ID token")
	exchange.MaxBodyBytes = 64 << 10
	open(s, exchange, func(ctx context.Context, in *struct{ Body auth.Grant }) (*reply[auth.Tokens], error) {
		if s.SignIn == nil {
			return nil, refusal.New(refusal.NotFound, "This server has no sign-in.").Then("Use it without a token.")
		}
		return answer(s.SignIn.Exchange(ctx, in.Body))
	})

	s.mux.Handle(deploy.MCPMetadataPath, named("getResourceMetadata", http.HandlerFunc(s.describeResource)))
	// An assistant also tries these, and must not be given the page.
	for _, path := range []string{"oauth-protected-resource", "oauth-authorization-server", "openid-configuration"} {
		s.mux.Handle("/.well-known/"+path, http.NotFoundHandler())
	}
}

// resource returns how an assistant signs in, if it can.
func (s *server) resource() (_ auth.Resource, known bool) {
	if s.SignIn == nil {
		return auth.Resource{}, false
	}
	return s.SignIn.Resource()
}

// describeResource serves the MCP endpoint's metadata, as RFC 9728 has it.
func (s *server) describeResource(w http.ResponseWriter, r *http.Request) {
	resource, known := s.resource()
	if !known {
		refuse(refusal.New(refusal.NotFound, "This server offers assistants no sign-in.").Then("For that, its operator must give it an issuer and --public-url.")).write(w)
		return
	}
	mcpauth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: resource.URL, ResourceName: "Rehearsal", AuthorizationServers: []string{resource.Issuer},
		ScopesSupported: resource.Scopes, BearerMethodsSupported: []string{"header"},
	}).ServeHTTP(w, r)
}

// authenticateAssistant says who made a request to the MCP endpoint. It tells one who is not signed in where to learn how.
func (s *server) authenticateAssistant(w http.ResponseWriter, r *http.Request) (auth.Principal, error) {
	if s.SignIn == nil {
		return s.Authenticate(r)
	}
	who, err := s.SignIn.AuthenticateAssistant(r)
	if resource, known := s.resource(); known && refusal.Is(err, refusal.Unauthenticated) {
		challenge := fmt.Sprintf(`Bearer realm="rehearsal", resource_metadata=%q, scope=%q`, resource.MetadataURL, strings.Join(resource.Scopes, " "))
		if r.Header.Get("Authorization") != "" {
			challenge += `, error="invalid_token"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
	}
	return who, err
}
