package ucp

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// A shop is a merchant as its profile describes it.
type shop struct {
	sessions string // the address of its checkouts
	older    bool
	handler  string // the first that it lists
	// noCodes means that it lists its capabilities, and the discount extension is not among them.
	noCodes bool
	// confidential means that neither the profile nor the token can be tampered with or read on the way.
	confidential bool
}

type handler struct {
	ID string `json:"id"`
}

type profile struct {
	UCP struct {
		Services struct {
			Shopping jsontext.Value `json:"dev.ucp.shopping"`
		} `json:"services"`
		Capabilities jsontext.Value       `json:"capabilities"`
		Handlers     map[string][]handler `json:"payment_handlers"`
	} `json:"ucp"`
	Payment struct {
		Handlers []handler `json:"handlers"`
	} `json:"payment"`
}

// discover returns the shop at a plan's address, or else the reply that says why not.
func (c *Client) discover(ctx context.Context, address string) (*shop, doc.Reply) {
	if known := c.shops[address]; known != nil {
		return known, doc.Reply{}
	}
	byHand := func(note string) (*shop, doc.Reply) {
		return nil, doc.Reply{Answer: doc.HandedOver, Reason: merchant.NoEndpoint, Note: note}
	}
	base, err := url.Parse(address)
	if address == "" || err != nil {
		return byHand("")
	}
	base.Path, base.RawPath = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), ProfilePath), strings.TrimRight(base.RawPath, "/")
	r := c.exchange(ctx, http.MethodGet, base.JoinPath(ProfilePath).String(), "", nil)
	if r.barred {
		return nil, doc.Reply{Answer: doc.No, Reason: merchant.Rejected, Note: r.cause}
	}
	if reply, unsettled := r.unsettled(); unsettled {
		return nil, reply
	}
	var p profile
	if r.status != http.StatusOK || !r.decode(&p) {
		return byHand("it has no profile at " + ProfilePath)
	}
	rest, older := p.rest()
	endpoint, err := base.Parse(rest)
	if rest == "" || err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return byHand("its profile offers no checkout over REST")
	}
	if isLoopback(endpoint) && !isLoopback(base) {
		return byHand("its profile leads to this machine")
	}
	s := &shop{
		sessions: strings.TrimRight(endpoint.String(), "/") + SessionsPath, older: older, handler: p.firstHandler(),
		noCodes: p.omits(discountCapability), confidential: confidential(base) && confidential(endpoint),
	}
	if c.shops == nil {
		c.shops = map[string]*shop{}
	}
	c.shops[address] = s
	return s, doc.Reply{}
}

// rest returns the REST endpoint, and whether the profile is in the older release's shape.
func (p *profile) rest() (endpoint string, older bool) {
	type binding struct {
		Transport string `json:"transport"`
		Endpoint  string `json:"endpoint"`
	}
	var service struct {
		REST binding `json:"rest"`
	}
	if json.Unmarshal(p.UCP.Services.Shopping, &service) == nil {
		return service.REST.Endpoint, true
	}
	var bindings []binding
	if json.Unmarshal(p.UCP.Services.Shopping, &bindings) == nil {
		for _, b := range bindings {
			if b.Transport == "rest" {
				endpoint = cmp.Or(endpoint, b.Endpoint)
			}
		}
	}
	return endpoint, false
}

// omits reports whether a profile lists capabilities without a certain one. The older release lists objects, and the current one keys them by name.
func (p *profile) omits(capability string) bool {
	var byName map[string]jsontext.Value
	if json.Unmarshal(p.UCP.Capabilities, &byName) == nil {
		return len(byName) > 0 && byName[capability] == nil
	}
	type named struct {
		Name string `json:"name"`
	}
	var listed []named
	return json.Unmarshal(p.UCP.Capabilities, &listed) == nil && len(listed) > 0 && !slices.Contains(listed, named{capability})
}

func (p *profile) firstHandler() string {
	all := p.Payment.Handlers
	for _, name := range slices.Sorted(maps.Keys(p.UCP.Handlers)) {
		all = append(all, p.UCP.Handlers[name]...)
	}
	if len(all) == 0 {
		return ""
	}
	return all[0].ID
}
