package auth

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
)

// This file holds what particular issuers do beyond OpenID Connect.

const google = "https://accounts.google.com"

// lacksTenant reports whether an issuer is one of Entra's addresses that no token
// names: common, organizations, consumers, or a tenant by its domain.
func lacksTenant(issuer string) bool {
	u, err := url.Parse(issuer)
	if err != nil || !slices.Contains([]string{"login.microsoftonline.com", "login.microsoftonline.us"}, u.Host) {
		return false
	}
	tenant, version, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
	return !objectID.MatchString(tenant) || version != "v2.0"
}

// unlistedSignOut returns the sign-out address of an Auth0 tenant. Older ones leave it out of their discovery.
func unlistedSignOut(issuer string) string {
	if u, err := url.Parse(issuer); err == nil && strings.HasSuffix(u.Host, ".auth0.com") {
		return "https://" + u.Host + "/oidc/logout"
	}
	return ""
}

// isOriginMismatch reports whether Entra refused a grant only for having an Origin header, or for having
// none. It demands one for a single-page app's redirect, forbids one for any other, and publishes nothing that tells which.
func isOriginMismatch(err error) bool {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	return ok && (strings.Contains(answer.ErrorDescription, "AADSTS9002327") || strings.Contains(answer.ErrorDescription, "AADSTS9002326"))
}

// fromOrigin is a transport that gives each request an Origin header, as a browser does.
type fromOrigin string

func (origin fromOrigin) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Origin", string(origin))
	return http.DefaultTransport.RoundTrip(r)
}

// tooManyGroups reports whether Entra left a user's groups out of a token, as it does past 200.
func (c claims) tooManyGroups() bool {
	elsewhere, _ := c["_claim_names"].(map[string]any)
	return elsewhere["groups"] != nil || c["hasgroups"] == true
}

// isEntraAccess tells Entra's access token from its ID token, which has the same audience.
// One that an app got for itself has no scope, but says how the app proved who it is.
func (c claims) isEntraAccess() bool {
	return c.isEntraDelegated() || c["azpacr"] != nil || c["appidacr"] != nil
}

// isEntraDelegated reports whether a token is an access token that Entra gave an app to act for a person.
func (c claims) isEntraDelegated() bool { return c.text("scp") != "" && c.text("azp") != "" }

// isKeycloakAccess tells Keycloak's access token from its ID token. Another client's may have this one as its audience.
func (c claims) isKeycloakAccess() bool { return c.text("typ") == "Bearer" }

// mailbox returns a user's address and domain, as far as the issuer vouches for them. Anyone can keep a Google
// account under an address that they once held, so Google vouches only for Gmail and for the Workspace domain in hd.
func (c claims) mailbox(issuer string) (email, domain string) {
	email = c.verifiedEmail()
	at := strings.LastIndex(email, "@")
	switch {
	case at < 0:
		return "", ""
	case issuer != google || strings.HasSuffix(email, "@gmail.com"):
		return email, email[at+1:]
	case c.text("hd") != "":
		return email, c.text("hd")
	}
	return "", ""
}
