package auth

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// DefaultMaxRuns is how many runs a signed-in user may have in flight, unless the operator says otherwise.
const DefaultMaxRuns = 5

// A Secret fetches a client's secret. It is a function, so that no print of the settings can show it.
type Secret func(context.Context) (string, error)

// Settings say how people sign in. Package deploy describes each.
type Settings struct {
	Issuer, ClientID string
	// Secret is nil for a public client.
	Secret                Secret
	OrgClaim, GroupsClaim string
	Roles                 RoleMap
	Prompt, MCPScope      string
	// SinglePage is true if Entra knows the client as a single-page application.
	SinglePage bool
	// PublicURL is an origin as a browser writes it, or is empty.
	PublicURL string
	// MaxRuns is 0 for no limit.
	MaxRuns int
}

// Enabled reports whether people sign in at all.
func (s Settings) Enabled() bool { return s.Issuer != "" }

// HasOrgs reports whether people are sorted into organisations.
func (s Settings) HasOrgs() bool { return s.OrgClaim != "" || s.Roles.hasOrgs() }

var (
	promptShape = regexp.MustCompile(`^((login|consent|select_account)( |$))*$`)
	// scopeShape is RFC 6749's, and so is safe between a header's quotes.
	scopeShape = regexp.MustCompile(`^[ !#-\[\]-~]*$`)
)

// SettingsFromEnv reads the settings from the environment. With none, sign-in is off.
// The caller supplies the client's secret, or nil if there is none.
func SettingsFromEnv(getenv func(string) string, secret Secret) (Settings, error) {
	given := secret != nil
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	setting := func(name string) string {
		value := get(name)
		given = given || value != ""
		return value
	}
	var problems refusal.Problems
	fault := func(name, message, remedy string) { problems.Add(refusal.Place{Field: name}, message, remedy) }
	s := Settings{
		Issuer: get(names.EnvIssuer), ClientID: setting(names.EnvClientID), Secret: secret,
		OrgClaim: setting(names.EnvOrgClaim), GroupsClaim: setting(names.EnvGroupsClaim),
		Prompt: setting(names.EnvPrompt), MCPScope: setting(names.EnvMCPScope),
		Roles: parseRoleMap(setting(names.EnvRoleMap), func(message, remedy string) { fault(names.EnvRoleMap, message, remedy) }),
	}
	platform := setting(names.EnvPlatform)
	switch {
	case !s.Enabled() && given:
		fault(names.EnvIssuer, "Sign-in has settings but no issuer.", "Give the issuer's URL, or remove the others.")
	case !s.Enabled():
	case !Private(s.Issuer) || strings.ContainsAny(s.Issuer, "?#"):
		fault(names.EnvIssuer, "The issuer is not a plain https URL.", "Give the one in its tokens' iss claim. Only a loopback address may use http.")
	case lacksTenant(s.Issuer):
		fault(names.EnvIssuer, "Entra's tokens name one tenant by its id, and this issuer does not.", "Write https://login.microsoftonline.com/TENANT-ID/v2.0, with the Directory (tenant) ID.")
	default:
		s.MaxRuns = DefaultMaxRuns
	}
	if s.Enabled() && s.ClientID == "" {
		fault(names.EnvClientID, "Sign-in has no client id.", "Register a client with the issuer, and give its id.")
	}
	address := get(names.EnvPublicURL)
	switch s.PublicURL = origin(address); {
	case address != "" && s.PublicURL == "":
		fault(names.EnvPublicURL, "The server's address is not https, or has more than a host and a port.", "Write one such as https://rehearsal.example.com. Only a loopback address may use http.")
	case address == "" && secret != nil:
		fault(names.EnvPublicURL, "A server with a client secret must know its own address, to redeem no other site's codes.", "Give --public-url, such as https://rehearsal.example.com.")
	}
	switch s.SinglePage = platform == "spa"; {
	case platform != "" && !s.SinglePage:
		fault(names.EnvPlatform, strconv.Quote(platform)+" is no platform.", "Give spa for a single-page application at Entra, and otherwise leave it out.")
	case s.SinglePage && secret != nil:
		fault(names.EnvPlatform, "A single-page application has no client secret.", "Leave out the platform or the secret.")
	}
	if s.OrgClaim != "" && s.Roles.hasOrgs() {
		fault(names.EnvRoleMap, "Both the role map and a claim name organisations.", "Take the organisations out of the map, or remove the organisation claim.")
	}
	if s.Issuer == google && s.Roles.has(byGroup) {
		fault(names.EnvRoleMap, "The role map lists a group, and Google's tokens hold none.", "Use email: and domain: entries.")
	}
	if !promptShape.MatchString(s.Prompt) {
		fault(names.EnvPrompt, strconv.Quote(s.Prompt)+" is no prompt.", "Give login, consent or select_account, or several with a space between.")
	}
	if !scopeShape.MatchString(s.MCPScope) {
		fault(names.EnvMCPScope, strconv.Quote(s.MCPScope)+" is no list of scopes.", "Write them in ASCII with spaces between, and with no quotes or backslashes.")
	}
	if text := get(names.EnvMaxRuns); text != "" {
		var err error
		if s.MaxRuns, err = strconv.Atoi(text); err != nil || s.MaxRuns < 0 || s.MaxRuns > 1000 {
			fault(names.EnvMaxRuns, strconv.Quote(text)+" is no number of runs.", "Give one up to 1000, or 0 for no limit.")
		}
	}
	if err := problems.Err(); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// origin returns an address as a browser writes an origin. It returns "" if the address has a path or is not [Private].
func origin(address string) string {
	u, err := url.Parse(lowerASCII(address))
	if err != nil || !Private(address) || strings.Trim(u.Path, "/") != "" || strings.ContainsAny(address, `?#"`) {
		return ""
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort)
}

// Private reports whether a secret may be sent to a URL: it is https, or http
// that stays on this machine, and holds no password of its own.
func Private(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Hostname() != "" && u.User == nil && (u.Scheme == "https" || u.Scheme == "http" && IsLoopback(u.Host))
}

// IsLoopback reports whether a host, with or without a port, can only be this machine.
// It looks nothing up.
func IsLoopback(host string) bool {
	if bare, _, err := net.SplitHostPort(host); err == nil {
		host = bare
	}
	ip, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(host, "["), "]"))
	return strings.EqualFold(host, "localhost") || err == nil && ip.Unmap().IsLoopback()
}
