package ucp

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// A shop is a merchant as its profile describes it.
type shop struct {
	*Profile
	release  string // the one that both sides speak
	older    bool   // that is [Older]
	sessions string // the address of its checkouts
	// noCodes means that it lists its capabilities, and the discount extension is not among them.
	noCodes bool
	// loopback means that its profile and its endpoint are both on this machine.
	loopback bool
	// confidential means that neither the profile nor the token can be tampered with or read on the way.
	confidential bool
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
	p := readProfile(r.body)
	if r.status != http.StatusOK || p == nil {
		return byHand("it has no profile at " + ProfilePath)
	}
	rest := p.endpoints[REST]
	endpoint, err := base.Parse(rest)
	if rest == "" || err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return byHand("its profile offers no checkout over REST")
	}
	if isLoopback(endpoint) && !isLoopback(base) {
		return byHand("its profile leads to this machine")
	}
	s := &shop{
		Profile: p, release: p.Release, older: p.Release == Older, sessions: strings.TrimRight(endpoint.String(), "/") + SessionsPath,
		noCodes: p.Omits(DiscountCapability), loopback: isLoopback(base) && isLoopback(endpoint), confidential: confidential(base) && confidential(endpoint),
	}
	if c.shops == nil {
		c.shops = map[string]*shop{}
	}
	c.shops[address] = s
	return s, doc.Reply{}
}
