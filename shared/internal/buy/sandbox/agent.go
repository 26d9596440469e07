package sandbox

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
)

// An agentProfile is what a merchant reads of a buyer's profile.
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
