package ucp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// ask sends a request about the checkout with an id, or about a new one. The request is given as
// [Current] has it over REST, and is sent as the shop's own release and transport have it.
// It returns that checkout, or else the reply that says why there is none, with any link that the shop gave.
func (s *shopCall) ask(ctx context.Context, method, id, action, key string, body *Checkout) (*Checkout, doc.Reply) {
	ids := s.checkoutIDs()
	r := s.shop.channel.checkout(ctx, method, id, action, key, s.shape(method, id, ids.toShop(body)))
	c, reply := s.interpret(r, id)
	if c == nil {
		if reply.Reason != merchant.WrongOrder { // That link would lead to somebody else's checkout.
			reply.Link = cmp.Or(readFailure(r.body).ContinueURL, reply.Link)
		}
		return nil, reply
	}
	ids.fromShop(c)
	if release := c.envelope().Version; isUnsupported(release) && action == "" {
		s.leaveToPerson(c, release)
	}
	return c, doc.Reply{}
}

var unencodable = response{cause: "the request could not be encoded", barred: true}

func (ch *channel) checkout(ctx context.Context, method, id, action, key string, body *Checkout) response {
	if failure := ch.open(ctx); failure != nil {
		return *failure
	}
	key = uuid.NewHash(sha256.New(), uuid.Nil, []byte(key), 4).String()
	if body == nil {
		key = ""
	}
	build := ch.overREST
	if ch.transport == MCP {
		if failure := ch.begin(ctx); failure != nil {
			return *failure
		}
		build = ch.overMCP
	}
	r, err := build(method, id, action, key, body)
	if err != nil {
		return unencodable
	}
	return ch.send(ctx, r)
}

func (ch *channel) overREST(method, id, action, key string, body *Checkout) (r request, err error) {
	r = request{method: method, address: ch.below(SessionsPath), key: key}
	if id != "" {
		r.address += "/" + url.PathEscape(id) + action
	}
	if body != nil {
		r.body, err = json.Marshal(body, lenient)
	}
	return r, err
}

func (ch *channel) below(path string) string {
	return strings.TrimRight(ch.endpoint.String(), "/") + path
}

func (s *shopCall) interpret(r response, id string) (*Checkout, doc.Reply) {
	said := readFailure(r.body)
	if why := s.shop.channel.whyAgentRefused(r); why != "" && said.ID == "" {
		return nil, s.agentRefused(why)
	}
	if reply, unclear := r.unclear(); unclear {
		if said.Content != "" {
			reply.Note += ": " + said.Content
		}
		return nil, reply
	}
	var c Checkout
	switch whole := decode(r.body, &c); {
	case r.status/100 != 2:
		c.Code, c.Content = said.Code, said.Content
		return nil, s.withShortage(s.refused(r.status, &c))
	case whole && c.ID == "" && len(c.Messages) > 0:
		reply := s.worstError(&c)
		reply.Answer, reply.Reason = doc.No, cmp.Or(reply.Reason, merchant.Rejected)
		return nil, s.withShortage(reply)
	case !whole || c.ID == "" || len(c.ID) > longestLink:
		return nil, doc.Reply{Answer: doc.Unknown, Note: "its answer is not a checkout"}
	case id != "" && c.ID != id:
		return nil, doc.Reply{Answer: doc.Unknown, Reason: merchant.WrongOrder, Note: "it answered about checkout " + c.ID}
	}
	return &c, doc.Reply{}
}

// agentRefused is the reply when a shop refuses the agent itself. For a checkout that is already open, the outcome is then unknown.
func (s *shopCall) agentRefused(why string) doc.Reply {
	reply := doc.Reply{Answer: doc.No, Reason: doc.NeedsPerson, Note: why, Link: s.shop.link()}
	if verb := s.call.Verb; verb == doc.Read || verb == doc.Cancel || verb == merchant.RecallPay || verb == merchant.RecallCancel {
		reply.Answer, reply.Reason = doc.Unknown, ""
	}
	return reply
}

// leaveToPerson marks an open checkout that came in an unknown release as one that only a person can finish.
func (s *shopCall) leaveToPerson(c *Checkout, release string) {
	if c.Status == Completed || c.Status == InProgress || c.Status == Canceled {
		return
	}
	c.Status, c.ContinueURL = Escalated, cmp.Or(c.ContinueURL, s.shop.link())
	c.Messages = []Message{{Type: "error", Code: "version_unsupported", Severity: "requires_buyer_input", Content: unknownRelease(release)}}
}
