package auth

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"
)

// authorization returns the issuer's authorization endpoint with the parameters that every
// sign-in needs. They travel in the address, so that a client need know none of them.
func (s Settings) authorization(d *discovery) (string, error) {
	u, err := url.Parse(d.Authorization)
	if err != nil {
		return "", err
	}
	query, prompt := u.Query(), s.Prompt
	if s.Issuer == google {
		// Google gives a refresh token only with consent. It has no sign-out, so it must offer a choice of account.
		query.Set("access_type", "offline")
		prompt = cmp.Or(prompt, "consent select_account")
	}
	if prompt != "" {
		query.Set("prompt", prompt)
	}
	// An issuer may leave out of the ID token whatever is not asked for by name.
	if d.TakesClaims {
		wanted := map[string]any{}
		for _, name := range append(s.groupsClaims(), "email", "email_verified", cmp.Or(s.OrgClaim, "email")) {
			wanted[name] = nil
		}
		asked, err := json.Marshal(map[string]any{"id_token": wanted}, json.Deterministic(true))
		if err != nil {
			return "", err
		}
		query.Set("claims", string(asked))
	}
	u.RawQuery = query.Encode()
	return u.String(), nil
}

// SignIn is what the page or a command needs in order to send a browser to the issuer.
type SignIn struct {
	Enabled               bool   `json:"enabled"`
	AuthorizationEndpoint string `json:"authorization_endpoint,omitzero"`
	ClientID              string `json:"client_id,omitzero"`
	Scope                 string `json:"scope,omitzero"`
	EndSessionEndpoint    string `json:"end_session_endpoint,omitzero"`
}

// SignIn says how to sign in.
func (i *Issuer) SignIn(ctx context.Context) (SignIn, error) {
	d, err := i.discover(ctx)
	if err != nil {
		return SignIn{}, err
	}
	scopes := []string{oidc.ScopeOpenID}
	// Cognito refuses a scope that it does not list, and gives a refresh token unasked.
	for _, scope := range []string{"email", "profile", "groups", oidc.ScopeOfflineAccess} {
		if slices.Contains(d.Scopes, scope) || len(d.Scopes) == 0 && (scope == "email" || scope == "profile") {
			scopes = append(scopes, scope)
		}
	}
	return SignIn{
		Enabled: true, AuthorizationEndpoint: d.Authorization, EndSessionEndpoint: d.EndSession,
		ClientID: i.settings.ClientID, Scope: strings.Join(scopes, " "),
	}, nil
}
