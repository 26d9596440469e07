package ucp

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

const shoppingService = "dev.ucp.shopping"

// A Profile is what a merchant says of itself in one release.
type Profile struct {
	Release string

	address *url.URL // the merchant's
	older   bool     // it has the shape of [Older], as the merchant's messages then do
	// confidential means that nobody on the way could have changed it.
	confidential bool

	others       map[string]string // the address of its profile in each other release
	endpoints    map[string]string // by transport
	capabilities map[string][]capability
	handlers     []handler
}

// readProfile returns nil if data is not a profile.
func readProfile(data []byte) *Profile {
	var document struct {
		UCP     *envelope `json:"ucp"`
		Payment *Payment  `json:"payment"`
	}
	if !decode(data, &document) || document.UCP == nil {
		return nil
	}
	e := document.UCP
	p := &Profile{
		Release: cmp.Or(e.Version, Current), others: e.Supported, endpoints: map[string]string{},
		capabilities: e.capabilities(), handlers: e.handlers(document.Payment),
	}
	type binding struct {
		Transport string `json:"transport"`
		Endpoint  string `json:"endpoint"`
	}
	var older struct {
		REST binding `json:"rest"`
		MCP  binding `json:"mcp"`
	}
	var bindings []binding
	switch service := e.Services[shoppingService]; {
	case decode(service, &bindings):
		for _, b := range bindings {
			p.endpoints[b.Transport] = cmp.Or(p.endpoints[b.Transport], b.Endpoint)
		}
	case decode(service, &older):
		p.Release, p.older = cmp.Or(e.Version, Older), true
		p.endpoints[REST], p.endpoints[MCP] = older.REST.Endpoint, older.MCP.Endpoint
	}
	return p
}

// Has reports whether a profile lists a capability.
func (p *Profile) Has(capability string) bool {
	_, listed := p.capabilities[capability]
	return listed
}

// Omits reports whether a profile lists its capabilities, and a certain one is not among them.
func (p *Profile) Omits(capability string) bool { return len(p.capabilities) > 0 && !p.Has(capability) }

// Sells reports whether a profile offers checkout over a transport that Rehearsal speaks.
func (p *Profile) Sells() bool {
	return !p.Omits(CheckoutCapability) && cmp.Or(p.endpoints[REST], p.endpoints[MCP]) != ""
}

// Cart returns the cart that a link can fill, or nil if the profile announces none that UCP allows.
func (p *Profile) Cart() *doc.CartAddress {
	return cart.Permalink(p.Permalink(), p.Has(DiscountCapability))
}

// Permalink returns the endpoint of the permalink capability as the merchant wrote it, or "".
func (p *Profile) Permalink() string {
	var config struct {
		Endpoint string `json:"endpoint"`
	}
	for _, c := range p.capabilities[PermalinkCapability] {
		if decode(c.Config, &config) && config.Endpoint != "" {
			break
		}
	}
	return config.Endpoint
}

// ofJanuary reports whether a merchant speaks [Older] or [January].
func (p *Profile) ofJanuary() bool { return p.older || p.Release <= January }

func (p *Profile) link() string { return origin(p.address) + p.address.EscapedPath() }

// An envelope is the "ucp" member of a profile or a reply. Its lists are
// arrays in [Older] and keyed by name since, so each is read when it is wanted.
type envelope struct {
	Version      string                    `json:"version"`
	Supported    map[string]string         `json:"supported_versions"`
	Services     map[string]jsontext.Value `json:"services"`
	Capabilities jsontext.Value            `json:"capabilities"`
	Handlers     jsontext.Value            `json:"payment_handlers"`
}

// A capability is one version of something that a merchant can do.
type capability struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	Config  jsontext.Value `json:"config"`
}

// A handler is a way in which a merchant takes payment.
type handler struct {
	ID   string `json:"id"`
	Name string `json:"name"` // in reverse-domain form, such as com.google.pay
	// Available is since [Current], and Schemas is in [Older]. Use [handler.types].
	Available []struct {
		Type string `json:"type"`
	} `json:"available_instruments"`
	Schemas []string `json:"instrument_schemas"`
}

// types returns the types of instrument that a handler takes, or none if it does not say.
func (h handler) types() (types []string) {
	for _, instrument := range h.Available {
		types = append(types, instrument.Type)
	}
	// A schema's address tells a type only if it is the protocol's own card.
	if slices.ContainsFunc(h.Schemas, func(s string) bool { return strings.HasPrefix(path.Base(s), "card_payment_instrument.") }) {
		types = append(types, "card")
	}
	return types
}

var lenient = jsontext.AllowInvalidUTF8(true)

func decode(data []byte, v any) bool { return json.Unmarshal(data, v, lenient) == nil }

func (e envelope) capabilities() map[string][]capability {
	byName := map[string][]capability{}
	var keyed map[string]jsontext.Value
	var listed []capability
	switch {
	case decode(e.Capabilities, &keyed):
		for name, value := range keyed {
			var versions []capability
			decode(value, &versions)
			byName[name] = versions
		}
	case decode(e.Capabilities, &listed):
		for _, c := range listed {
			byName[c.Name] = append(byName[c.Name], c)
		}
	}
	return byName
}

// handlers returns the handlers that stand beside an envelope, as in [Older], and then its own, by name.
func (e envelope) handlers(beside *Payment) (all []handler) {
	add := func(name string, value jsontext.Value) {
		// One that cannot be read whole still counts, or another would seem to be the only one.
		h := handler{}
		decode(value, &h)
		if name != "" {
			h.Name = name
		}
		if !slices.ContainsFunc(all, func(other handler) bool { return other.ID == h.ID && other.Name == h.Name }) {
			all = append(all, h)
		}
	}
	if beside != nil {
		for _, value := range beside.Handlers {
			add("", value)
		}
	}
	var keyed map[string][]jsontext.Value
	decode(e.Handlers, &keyed)
	for _, name := range slices.Sorted(maps.Keys(keyed)) {
		for _, value := range keyed[name] {
			add(name, value)
		}
	}
	return all
}

func (c *Checkout) envelope() (e envelope) {
	decode(c.UCP, &e)
	return e
}

func (c *Checkout) handlers() []handler { return c.envelope().handlers(c.Payment) }

func (c *Checkout) has(capability string) bool {
	_, listed := c.envelope().capabilities()[capability]
	return listed
}
