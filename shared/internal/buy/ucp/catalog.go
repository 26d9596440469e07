package ucp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
)

// A Catalog is a merchant's products, as UCP gives them. It is not safe for concurrent use.
// Its errors are the transport's, or a [*fetch.Error].
type Catalog struct {
	*Profile
	client   *Client
	channels map[string]*channel
}

// FindCatalog reads the profile of the merchant at an address. A merchant that has none is an error of the kind [fetch.Answered].
func FindCatalog(ctx context.Context, agent *Agent, transport http.RoundTripper, address string) (*Catalog, error) {
	base := merchantAt(address)
	if base == nil {
		return nil, &fetch.Error{Kind: fetch.Answered, Cause: "it is not a web address"}
	}
	c := &Client{Agent: agent, Transport: transport, Now: func() calendar.Instant { return calendar.InstantOf(time.Now()) }}
	p, r := c.negotiate(ctx, base)
	if p == nil {
		return nil, r.failure()
	}
	return &Catalog{Profile: p, client: c, channels: map[string]*channel{}}, nil
}

// Searches reports whether the catalog can be searched over a transport. Searching changes nothing, so it is tried in any release.
func (c *Catalog) Searches(transport string) bool {
	return c.Has(SearchCapability) && c.endpoints[transport] != ""
}

// ErrAgentRefused is joined to the error of a search that the merchant refused because of who asked.
var ErrAgentRefused = errors.New("the merchant refuses the agent")

// Search sends one search, and returns the JSON of the answer. Over MCP it opens no session, as the binding's own examples do not.
func (c *Catalog) Search(ctx context.Context, transport string, search map[string]any) ([]byte, error) {
	if c.channels[transport] == nil {
		endpoint, err := c.follow(c.endpoints[transport])
		if err != nil {
			return nil, &fetch.Error{Kind: fetch.Answered, Cause: "its profile names no address that can be searched"}
		}
		c.channels[transport] = &channel{client: c.client, profile: c.Profile, transport: transport, endpoint: endpoint}
	}
	ch := c.channels[transport]
	if failure := ch.open(ctx); failure != nil {
		return nil, failure.failure()
	}
	ask, err := ch.search(search)
	if err != nil {
		return nil, err
	}
	ask.large = true
	r := ch.send(ctx, ask)
	if why := ch.whyAgentRefused(r); why != "" {
		return nil, errors.Join(&fetch.Error{Kind: fetch.Answered, Status: r.status, Cause: why}, ErrAgentRefused)
	}
	if r.status/100 != 2 {
		return nil, r.failure()
	}
	return r.body, nil
}

func (ch *channel) search(search map[string]any) (request, error) {
	if ch.transport == MCP {
		return ch.tool("search_catalog", "", map[string]any{"catalog": search})
	}
	body, err := json.Marshal(search, json.Deterministic(true), lenient)
	return request{method: http.MethodPost, address: ch.below("/catalog/search"), body: body}, err
}

// failure returns the error for a response that is not what was asked for. The transport has
// already tried again where that might help, so any answer that it passed on is the merchant's last word.
func (r response) failure() error {
	if r.err != nil || r.status == 0 {
		return cmp.Or(r.err, error(&fetch.Error{Cause: r.cause}))
	}
	failure := &fetch.Error{Kind: fetch.Answered, Status: r.status, Cause: r.note()}
	if said := readFailure(r.body).Content; said != "" {
		failure.Cause = fmt.Sprintf("it said %.200q", said)
	}
	return failure
}
