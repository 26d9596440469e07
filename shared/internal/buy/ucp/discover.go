package ucp

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// A shop is a merchant that takes orders, as its profile describes it.
type shop struct {
	*Profile
	channel *channel
	release string // the one that both sides speak
	// noCodes means that it lists its capabilities, and the discount extension is not among them.
	noCodes bool
	// loopback means that its profile and its endpoint are both on this machine.
	loopback bool
	// confidential means that neither the profile nor the token can be tampered with or read on the way.
	confidential bool
}

// merchantAt returns a merchant's address without any path to its profile, or nil if it is not a web address.
func merchantAt(address string) *url.URL {
	at, err := url.Parse(strings.TrimSpace(address))
	if err != nil || !isWeb(at) {
		return nil
	}
	at = at.JoinPath() // This resolves any dots, which would otherwise pass one merchant off as another.
	at.Path, at.RawPath = strings.TrimSuffix(strings.TrimRight(at.Path, "/"), ProfilePath), strings.TrimRight(at.RawPath, "/")
	return at
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// follow returns an address that a profile names, unless it leads from another machine to this one.
func (p *Profile) follow(address string) (*url.URL, error) {
	at, err := p.address.Parse(address)
	switch {
	case address == "" || err != nil || !isWeb(at):
		return nil, errors.New("its profile offers no checkout over REST or MCP")
	case isLoopback(at) && !isLoopback(p.address):
		return nil, errors.New("its profile leads to this machine")
	}
	return at, nil
}

// negotiate returns a merchant's profile in the latest release that both sides speak, or its current one if they
// share none. Without a profile, it returns the response that came in its place.
func (c *Client) negotiate(ctx context.Context, base *url.URL) (*Profile, response) {
	read := func(at *url.URL) (*Profile, response) {
		r := c.get(ctx, at.String())
		p := readProfile(r.body)
		if r.status != http.StatusOK || p == nil {
			return nil, r
		}
		p.address, p.confidential = base, confidential(base) && confidential(at)
		return p, r
	}
	current, r := read(base.JoinPath(ProfilePath))
	if current == nil || isKnown(current.Release) || c.resuming {
		return current, r
	}
	for _, release := range slices.Backward(Releases()) {
		at, err := current.follow(current.others[release])
		if err != nil {
			continue
		}
		other, r := read(at)
		if _, unclear := r.unclear(); unclear && !r.barred && r.status/100 != 3 {
			return nil, r // A temporary fault must not change the release, and with it the bytes of a request.
		}
		if other != nil && other.Release == release {
			return other, r
		}
	}
	return current, r
}

func (c *Client) discover(ctx context.Context, address string) (*shop, doc.Reply) {
	if known := c.shops[address]; known != nil {
		return known, doc.Reply{}
	}
	byHand := func(note string) (*shop, doc.Reply) {
		return nil, doc.Reply{Answer: doc.HandedOver, Reason: merchant.NoEndpoint, Note: note}
	}
	base := merchantAt(address)
	if base == nil {
		return byHand("")
	}
	p, r := c.negotiate(ctx, base)
	if r.barred {
		return nil, doc.Reply{Answer: doc.No, Reason: merchant.Rejected, Note: r.cause}
	}
	if reply, unclear := r.unclear(); unclear {
		return nil, reply
	}
	if p == nil {
		return byHand("it has no profile at " + ProfilePath)
	}
	if !isKnown(p.Release) && !c.resuming {
		return nil, doc.Reply{Answer: doc.HandedOver, Reason: doc.NeedsPerson, Note: unknownRelease(p.Release), Link: p.link()}
	}
	transport := REST
	if p.endpoints[REST] == "" {
		transport = MCP
	}
	endpoint, err := p.follow(p.endpoints[transport])
	if err != nil {
		return byHand(err.Error())
	}
	s := &shop{
		Profile: p, channel: &channel{client: c, profile: p, transport: transport, endpoint: endpoint}, release: p.Release,
		noCodes: p.Omits(DiscountCapability), loopback: isLoopback(base) && isLoopback(endpoint), confidential: p.confidential && confidential(endpoint),
	}
	if c.shops == nil {
		c.shops = map[string]*shop{}
	}
	c.shops[address] = s
	return s, doc.Reply{}
}
