package sandbox

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
)

// admit checks the credentials, profile and signature that the plays demand, and returns the refusal if one fails.
func (v *visit) admit(c call) (answer, bool) {
	if refused, ok := v.authenticate(); !ok && c.tool != searchTool {
		return refused, false
	}
	if address, err := url.Parse(c.agent); v.plays(HTTPSProfile) && (err != nil || address.Scheme != "https" || address.Host == "") {
		return v.problem(http.StatusBadRequest, "invalid_profile_url", "The agent's profile must be at an https address."), false
	}
	if v.plays(Signatures) {
		return v.checkSignature(c.agent)
	}
	return answer{}, true
}

// authenticate looks for the API key or the access token. Where both are played, either will do.
func (v *visit) authenticate() (answer, bool) {
	hasKey := v.plays(APIKey) && v.request.Header.Get("X-API-Key") == Key
	scheme, token, _ := strings.Cut(v.request.Header.Get("Authorization"), " ")
	hasToken := v.plays(OAuth) && strings.EqualFold(scheme, "Bearer") && token == v.accessToken
	switch {
	case hasKey || hasToken:
	case v.plays(OAuth):
		return v.problem(http.StatusUnauthorized, "unauthorized", "An access token is needed."), false
	case v.plays(APIKey):
		return v.problem(http.StatusUnauthorized, "unauthorized", "An API key is needed."), false
	}
	return answer{}, true
}

// issuer answers with the metadata of RFC 8414.
func (v *visit) issuer() answer {
	return answer{http.StatusOK, object{
		"issuer": v.address, "token_endpoint": v.address + tokenPath, "response_types_supported": []string{},
		"grant_types_supported": []string{"client_credentials"}, "token_endpoint_auth_methods_supported": []string{"client_secret_basic", "client_secret_post"},
	}}
}

// grantToken is the client credentials grant of RFC 6749, section 4.4.
func (v *visit) grantToken() answer {
	form, err := url.ParseQuery(string(v.data))
	id, secret, basic := v.request.BasicAuth()
	if !basic {
		id, secret = form.Get("client_id"), form.Get("client_secret")
	}
	v.header.Set("Cache-Control", "no-store")
	switch {
	case err != nil || form.Get("grant_type") != "client_credentials":
		return answer{http.StatusBadRequest, object{"error": "unsupported_grant_type"}}
	case id != ClientID || secret != ClientSecret:
		v.header.Set("WWW-Authenticate", `Basic realm="sandbox"`)
		return answer{http.StatusUnauthorized, object{"error": "invalid_client"}}
	}
	return answer{http.StatusOK, object{"access_token": v.accessToken, "token_type": "Bearer", "expires_in": 3600}}
}

type agentProfile struct {
	UCP struct {
		Version string `json:"version"`
	} `json:"ucp"`
	SigningKeys []jose.JSONWebKey `json:"signing_keys"`
	// Keys takes the place of SigningKeys in release 2026-08-25.
	Keys []jose.JSONWebKey `json:"keys"`
}

var errNotLoopback = errors.New("not a loopback address")

// loopbackOnly fetches profiles. It asks no DNS, uses no proxy and follows no redirect.
var loopbackOnly = &http.Transport{DisableKeepAlives: true, DialContext: dialLoopback}

func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	vetted, ok := loopbackAddress(address)
	if !ok {
		return nil, errNotLoopback
	}
	return new(net.Dialer).DialContext(ctx, network, vetted.String())
}

// loopbackAddress reads a host and port, and reports whether they are on this machine.
func loopbackAddress(address string) (netip.AddrPort, bool) {
	if port, ok := strings.CutPrefix(strings.ToLower(address), "localhost:"); ok {
		address = "127.0.0.1:" + port
	}
	parsed, err := netip.ParseAddrPort(address)
	return parsed, err == nil && parsed.Addr().IsLoopback()
}

// fetchProfile also reads a profile that its address holds, as the Node reference merchant does.
func fetchProfile(ctx context.Context, address string) ([]byte, error) {
	if inline, ok := strings.CutPrefix(address, "data:application/json;base64,"); ok {
		return base64.StdEncoding.DecodeString(inline)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	reply, err := loopbackOnly.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return nil, errors.New(reply.Status)
	}
	return io.ReadAll(io.LimitReader(reply.Body, maxBodyBytes))
}

// agentKeys returns the keys in the profile at an address, or else the answer that says why not.
func (v *visit) agentKeys(address string) ([]jose.JSONWebKey, answer, bool) {
	refuse := func(status int, code, sentence string) ([]jose.JSONWebKey, answer, bool) {
		return nil, v.problem(status, code, sentence), false
	}
	if address == "" {
		return refuse(http.StatusBadRequest, "invalid_profile_url", "The request names no agent profile.")
	}
	data := v.options.AgentProfile
	if data == nil {
		var err error
		switch data, err = fetchProfile(v.request.Context(), address); {
		case errors.Is(err, errNotLoopback):
			return refuse(http.StatusFailedDependency, "profile_unreachable", "A sandbox fetches an agent profile only from loopback. Start it with --agent-profile FILE.")
		case err != nil:
			return refuse(http.StatusFailedDependency, "profile_unreachable", "The agent profile could not be fetched.")
		}
	}
	var p agentProfile
	if json.Unmarshal(data, &p) != nil || p.UCP.Version == "" {
		return refuse(http.StatusUnprocessableEntity, "profile_malformed", "The agent profile cannot be read.")
	}
	// The two releases of January also serve an agent of an earlier one.
	if release := v.options.Release; p.UCP.Version > release || p.UCP.Version < release && release >= release0408 {
		return refuse(http.StatusUnprocessableEntity, "version_unsupported", "The agent profile must be of release "+release+".")
	}
	if v.options.Release >= release0825 {
		return p.Keys, answer{}, true
	}
	return p.SigningKeys, answer{}, true
}
