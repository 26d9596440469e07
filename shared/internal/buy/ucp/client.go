package ucp

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// A Client makes the executor's calls to the merchants of one plan. It is not safe for concurrent use.
type Client struct {
	Snapshot *doc.Snapshot
	Plan     *doc.Plan
	Wallet   Wallet
	// Transport carries each request, and decides which addresses can be reached.
	Transport http.RoundTripper
	// Agent is how the buyer presents itself. It may be nil.
	Agent *Agent
	Now   func() calendar.Instant
	// Redirect, if set, gives the address to use in place of the plan's.
	Redirect func(supplier string) string

	shops map[string]*shop
	// resuming means that an earlier version of Rehearsal began the purchase. That used each shop's current profile, whatever its release.
	resuming bool
}

// A shopCall is one call to one shop.
type shopCall struct {
	*Client
	call  merchant.Call
	order *doc.Order
	shop  *shop
	token walletEntry
}

// Call implements [merchant.Merchant]. Placing an order opens a checkout, and paying completes it.
func (c *Client) Call(ctx context.Context, call merchant.Call) (doc.Reply, error) {
	d := &shopCall{Client: c, call: call, order: c.Plan.Order(call.Order)}
	c.resuming = call.Legacy
	address := d.order.Endpoint
	if c.Redirect != nil {
		address = c.Redirect(d.order.Supplier)
	}
	d.token = c.Wallet.find(d.order.Supplier, address)
	var reply doc.Reply
	d.shop, reply = c.discover(ctx, address)
	switch {
	case d.shop == nil && call.Verb != doc.Place:
		reply = doc.Reply{Answer: doc.Unknown, Wait: reply.Wait, Note: reply.Note}
	case d.shop == nil:
	case call.Verb == doc.Place:
		reply = d.place(ctx)
	case call.Verb == doc.Read:
		reply = d.read(ctx)
	case call.Verb == doc.Pay:
		reply = d.pay(ctx)
	case call.Verb == doc.Cancel:
		reply = d.cancel(ctx)
	case call.Verb == merchant.RecallPay:
		reply = d.recallPay(ctx)
	case call.Verb == merchant.RecallCancel:
		reply = d.recallCancel(ctx)
	default:
		return doc.Reply{}, fmt.Errorf("a merchant cannot %q", call.Verb)
	}
	if reply.Answer == doc.Unknown && ctx.Err() != nil {
		return doc.Reply{}, ctx.Err()
	}
	return c.sanitise(reply), nil
}

// Limits on a merchant's text in a journal.
const (
	longestNote = 300
	longestLink = 2_000
	// shortestSecret keeps a token such as "1" from garbling an id.
	shortestSecret = 8
)

func (c *Client) sanitise(r doc.Reply) doc.Reply {
	words := strings.FieldsFunc(c.Wallet.hide(r.Note, 1), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	r.Note = fmt.Sprintf("%.*s", longestNote, strings.Join(words, " "))
	r.Ref = fmt.Sprintf("%.*s", longestLink, c.Wallet.hide(r.Ref, shortestSecret))
	link, err := url.Parse(r.Link)
	if err != nil || link.Scheme != "https" && link.Scheme != "http" || len(r.Link) > longestLink || c.Wallet.hide(r.Link, shortestSecret) != r.Link {
		r.Link = ""
	}
	return r
}

func (s *shopCall) place(ctx context.Context) doc.Reply {
	c, reply := s.ask(ctx, http.MethodPost, "", "", s.call.Key, s.draft())
	if c == nil {
		return s.notOpened(reply)
	}
	// A merchant that remembers the key may show its checkout as that is now. The next read tells what became of it.
	switch paid := c.Status == Completed || c.Status == InProgress; {
	case paid && (s.goods(c).Reason != "" || s.readdressed(c)):
		return doc.Reply{Answer: doc.No, Reason: merchant.WrongOrder, Note: "it answered with a checkout that is already paid"}
	case paid || c.Status == Canceled:
		return doc.Reply{Answer: doc.Done, Ref: c.ID}
	}
	if update := s.rescaled(c); update != nil {
		c, reply = s.update(ctx, c.ID, "units\n", update)
		if c == nil {
			return reply
		}
	}
	if update, choices := s.amend(c); update != nil {
		c, reply = s.update(ctx, c.ID, choices, update)
		if c == nil {
			return reply
		}
	}
	reply = s.blameDestination(c, s.describe(c))
	if reply.Reason == merchant.Changed {
		// Nobody else knows the checkout yet, so it was the merchant that changed the order.
		reply.Reason = merchant.Rejected
	}
	reply.Ref = c.ID
	return s.remarkOnCode(c, reply)
}

// update replaces the contents of a new checkout. what makes its idempotency key differ from other updates'.
func (s *shopCall) update(ctx context.Context, id, what string, body *Checkout) (*Checkout, doc.Reply) {
	c, reply := s.ask(ctx, http.MethodPut, id, "", s.call.Key+"\n"+id+"\n"+what, body)
	if reply.Reason == doc.KeyReused {
		reply = doc.Reply{Answer: doc.Done} // The merchant replayed an old reply, and the checkout has been closed since.
	}
	reply.Ref = id
	return c, s.notOpened(reply)
}

// notOpened hands an order over if a person could fix the reason why its checkout was refused.
func (s *shopCall) notOpened(r doc.Reply) doc.Reply {
	if r.Reason == merchant.Rejected && s.lacksDestination(&Checkout{}) {
		r.Reason = merchant.NoDestination
	}
	if merchant.ForPerson(r.Reason) {
		r.Answer = doc.HandedOver
	}
	return r
}

func (s *shopCall) read(ctx context.Context) doc.Reply {
	c, reply := s.ask(ctx, http.MethodGet, s.call.Ref, "", "", nil)
	if c == nil {
		return reply
	}
	reply = s.describe(c)
	if reply.State == doc.IsPlaced {
		reply = s.checkPayable(c, reply)
	}
	return s.remarkOnCode(c, reply)
}

func (s *shopCall) cancel(ctx context.Context) doc.Reply {
	c, reply := s.ask(ctx, http.MethodPost, s.call.Ref, "/cancel", s.call.Key, &Checkout{})
	switch {
	case c == nil:
		return reply
	case c.Status == Canceled:
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No, Reason: doc.NotCancellable, Note: s.worstError(c).Note, Link: c.ContinueURL}
}
