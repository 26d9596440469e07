package ucp

import (
	"cmp"
	"net/url"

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

// link returns the merchant's address, for a person to open.
func (p *Profile) link() string { return origin(p.address) + p.address.EscapedPath() }
