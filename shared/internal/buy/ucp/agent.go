package ucp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// ReleaseMark stands for the release in the address of an agent's profile, since one profile can declare only one.
const ReleaseMark = "{release}"

// An Agent is how Rehearsal presents itself to merchants. It holds no payment token.
// Once its fields are set, it is safe for concurrent use.
type Agent struct {
	// Key signs requests. It must not be the key that signs briefs. Without one, a key is made that lasts as long as the process.
	Key sign.Signer
	// Credentials, if set, gives the merchants' API keys and OAuth clients.
	Credentials func(context.Context) (Credentials, error)

	profile string
	grants  sync.Map // from a credential to its *oauth2.Token
}

// NewAgent returns an agent whose profile is hosted at an address, which may hold [ReleaseMark].
// With no address, each request carries the whole profile as a data: address.
func NewAgent(profile string) *Agent { return &Agent{profile: strings.TrimSpace(profile)} }

// DefaultTo gives the agent's profile an address, unless it has one.
func (a *Agent) DefaultTo(profile string) { a.profile = cmp.Or(a.profile, profile) }

var temporaryKey = sync.OnceValue(sign.Ephemeral)

func (a *Agent) key() sign.Signer {
	if a.Key == nil {
		return temporaryKey()
	}
	return a.Key
}

// publishesKey reports whether the agent's profile is known to hold its key. A profile at a fixed address may be somebody else's.
func (a *Agent) publishesKey() bool {
	return a.profile == "" || strings.Contains(a.profile, ReleaseMark)
}

// address returns where the agent's profile for a release is. keys are those that a profile which is not hosted holds.
func (a *Agent) address(release string, keys ...jose.JSONWebKey) (string, error) {
	if a.profile != "" {
		return strings.ReplaceAll(a.profile, ReleaseMark, release), nil
	}
	document, err := json.Marshal(agentProfile(release, keys), json.Deterministic(true))
	return "data:application/json;base64," + base64.StdEncoding.EncodeToString(document), err
}

func introduce(header http.Header, profile string) {
	header.Set("UCP-Agent", "profile="+strconv.QuoteToASCII(profile))
}

// Document returns the agent's profile for a release, as it is to be hosted.
func (a *Agent) Document(ctx context.Context, release string) ([]byte, error) {
	if !isKnown(release) {
		return nil, refusal.New(refusal.NotFound, "Rehearsal does not speak UCP release %.40q.", release).Then("Give one of %s.", strings.Join(Releases(), ", "))
	}
	key, err := publicKey(ctx, a.key())
	if err != nil {
		return nil, fmt.Errorf("read the key that signs requests to merchants: %w", err)
	}
	document, err := json.Marshal(agentProfile(release, []jose.JSONWebKey{key}), json.Deterministic(true), jsontext.WithIndent("  "))
	return append(document, '\n'), err
}

// An entry is a service or a capability in the agent's profile.
type entry struct {
	Name      string `json:"name,omitzero"`
	Version   string `json:"version"`
	Transport string `json:"transport,omitzero"`
	Spec      string `json:"spec"`
	Schema    string `json:"schema"`
	Extends   string `json:"extends,omitzero"`
}

// agentProfile lists no payment handler, since Rehearsal makes no tokens and passes on any that it is given.
func agentProfile(release string, keys []jose.JSONWebKey) map[string]any {
	site := "https://ucp.dev/" + release
	var listed []entry
	keyed := map[string][]entry{}
	for _, c := range [...]struct{ name, since, spec, schema, extends string }{
		{CheckoutCapability, Older, "checkout", "checkout", ""},
		{FulfillmentCapability, Older, "fulfillment", "fulfillment", CheckoutCapability},
		{DiscountCapability, Older, "discount", "discount", CheckoutCapability},
		{SearchCapability, Current, "catalog/search", "catalog_search", ""},
	} {
		if release < c.since {
			continue
		}
		e := entry{Version: release, Spec: site + "/specification/" + c.spec, Schema: site + "/schemas/shopping/" + c.schema + ".json", Extends: c.extends}
		keyed[c.name] = []entry{e}
		e.Name = c.name
		listed = append(listed, e)
	}
	body := map[string]any{"version": release, "capabilities": listed, "services": struct{}{}}
	profile := map[string]any{"ucp": body, "signing_keys": keys}
	if release > Older {
		body["capabilities"], body["payment_handlers"] = keyed, struct{}{}
	}
	// Until then a service must have an endpoint, and a buyer has none.
	if release >= Current {
		service := func(transport, schema string) entry {
			return entry{Version: release, Transport: transport, Spec: site + "/specification/overview", Schema: site + "/services/shopping/" + schema}
		}
		body["services"] = map[string][]entry{shoppingService: {service(REST, "rest.openapi.json"), service(MCP, "mcp.openrpc.json")}}
	}
	if release >= Newest {
		profile["keys"] = keys
	}
	return profile
}
