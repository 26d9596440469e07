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

// A Client is the merchants of one plan. It is not safe for concurrent use.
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
	// resuming means that an earlier Rehearsal began the purchase, with each shop's current profile, whatever its release.
	resuming bool
}

// A dealing is one call to one shop.
type dealing struct {
	*Client
	call  merchant.Call
	order *doc.Order
	shop  *shop
	means means
}

// Call implements [merchant.Merchant]. Placing an order opens a checkout, and paying completes it.
func (c *Client) Call(ctx context.Context, call merchant.Call) (doc.Reply, error) {
	d := &dealing{Client: c, call: call, order: c.Plan.Order(call.Order)}
	c.resuming = call.Summed
	address := d.order.Endpoint
	if c.Redirect != nil {
		address = c.Redirect(d.order.Supplier)
	}
	d.means = c.Wallet.find(d.order.Supplier, address)
	var reply doc.Reply
	switch d.shop, reply = c.discover(ctx, address); {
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
	return c.fitToKeep(reply), nil
}

// Bounds on a merchant's words in a journal.
const (
	longestNote = 300
	longestLink = 2_000
	// shortestSecret keeps a token such as "1" from garbling an id.
	shortestSecret = 8
)

// fitToKeep makes a merchant's words safe to store and to show.
func (c *Client) fitToKeep(r doc.Reply) doc.Reply {
	words := strings.FieldsFunc(c.Wallet.hide(r.Note, 1), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	r.Note = fmt.Sprintf("%.*s", longestNote, strings.Join(words, " "))
	r.Ref = fmt.Sprintf("%.*s", longestLink, c.Wallet.hide(r.Ref, shortestSecret))
	link, err := url.Parse(r.Link)
	if err != nil || link.Scheme != "https" && link.Scheme != "http" || len(r.Link) > longestLink || c.Wallet.hide(r.Link, shortestSecret) != r.Link {
		r.Link = ""
	}
	return r
}

func (d *dealing) place(ctx context.Context) doc.Reply {
	c, reply := d.ask(ctx, http.MethodPost, "", "", d.call.Key, d.draft())
	if c == nil {
		return d.notOpened(reply)
	}
	// A merchant that remembers the key may show its checkout as that is now. The next read tells what became of it.
	switch paid := c.Status == Completed || c.Status == InProgress; {
	case paid && (d.goods(c).Reason != "" || d.readdressed(c)):
		return doc.Reply{Answer: doc.No, Reason: merchant.WrongOrder, Note: "it answered with a checkout that is already paid"}
	case paid || c.Status == Canceled:
		return doc.Reply{Answer: doc.Done, Ref: c.ID}
	}
	if update := d.rescaled(c); update != nil {
		if c, reply = d.update(ctx, c.ID, "units\n", update); c == nil {
			return reply
		}
	}
	if update, choices := d.amend(c); update != nil {
		if c, reply = d.update(ctx, c.ID, choices, update); c == nil {
			return reply
		}
	}
	if reply = d.blameDestination(c, d.describe(c)); reply.Reason == merchant.Changed {
		// Nobody else knows of it yet, so the merchant did not take the order as it was given.
		reply.Reason = merchant.Rejected
	}
	reply.Ref = c.ID
	return d.remarkOnCode(c, reply)
}

// update replaces a new checkout. what tells this update's key from that of another.
func (d *dealing) update(ctx context.Context, id, what string, body *Checkout) (*Checkout, doc.Reply) {
	c, reply := d.ask(ctx, http.MethodPut, id, "", d.call.Key+"\n"+id+"\n"+what, body)
	if reply.Reason == doc.KeyReused {
		reply = doc.Reply{Answer: doc.Done} // The checkout was given from memory, and has been closed since.
	}
	reply.Ref = id
	return c, d.notOpened(reply)
}

// notOpened hands an order over if its merchant's refusal to open it is one that a person can mend.
func (d *dealing) notOpened(r doc.Reply) doc.Reply {
	if r.Reason == merchant.Rejected && d.lacksDestination(&Checkout{}) {
		r.Reason = merchant.NoDestination
	}
	if merchant.ForPerson(r.Reason) {
		r.Answer = doc.HandedOver
	}
	return r
}

func (d *dealing) read(ctx context.Context) doc.Reply {
	c, reply := d.ask(ctx, http.MethodGet, d.call.Ref, "", "", nil)
	if c == nil {
		return reply
	}
	if reply = d.describe(c); reply.State == doc.IsPlaced {
		reply = d.clear(c, reply)
	}
	return d.remarkOnCode(c, reply)
}

// cannotPay returns why no token may be sent, if none may.
func (d *dealing) cannotPay() (doc.Reason, string) {
	switch {
	case d.means.Token == "":
		return merchant.NoToken, ""
	case !d.shop.confidential:
		return merchant.NoToken, "a token is sent only over https"
	}
	return "", ""
}

func (d *dealing) pay(ctx context.Context) doc.Reply {
	if reason, note := d.cannotPay(); reason != "" {
		return doc.Reply{Answer: doc.HandedOver, Reason: reason, Note: note}
	}
	as := d.call.Instrument
	if as.Handler == "" {
		// No checkout was read, so only the profile's handlers are known.
		var whyNot string
		if as, whyNot = d.instrument(nil); whyNot != "" {
			return doc.Reply{Answer: doc.HandedOver, Reason: merchant.NoHandler, Note: whyNot}
		}
	}
	instrument := Instrument{
		ID: "instrument_1", HandlerID: as.Handler, Type: as.Type, Selected: !d.shop.older,
		Credential: Credential{Type: "token", Token: d.means.Token},
	}
	body := &Checkout{Payment: &Payment{Instruments: []Instrument{instrument}}}
	if d.shop.older {
		instrument.Brand, instrument.LastDigits = new(""), new("")
		body = &Checkout{PaymentData: &instrument}
	}
	c, reply := d.ask(ctx, http.MethodPost, d.call.Ref, "/complete", d.call.Key, body)
	if c != nil {
		reply = d.describe(c)
	}
	switch {
	case reply.Answer == doc.Unknown || reply.Answer == doc.Slow:
	case reply.State == doc.IsPaid:
		reply = d.remarkOnCode(c, reply)
	case reply.State == doc.IsCancelled:
		reply.Answer, reply.Reason = doc.No, doc.OrderCancelled
	case reply.Reason == doc.NeedsPerson:
		reply.Answer = doc.HandedOver
	case reply.Reason == "" || reply.Reason == doc.KeyReused || reply.Reason == doc.UnknownOption || reply.State == merchant.IsPaying:
		// It is not paid yet, and was not refused. Only reading will tell.
		return doc.Reply{Answer: doc.Unknown, Note: reply.Note}
	case reply.Reason == merchant.Rejected && reply.Amount > d.call.Limit:
		reply.Answer, reply.Reason = doc.No, doc.AboveLimit
		if note, dropped := d.dropsCode(c); dropped {
			reply.Reason, reply.Note = doc.CodeNotTaken, note
		}
	default:
		reply.Answer = doc.No
	}
	return reply
}

func (d *dealing) cancel(ctx context.Context) doc.Reply {
	c, reply := d.ask(ctx, http.MethodPost, d.call.Ref, "/cancel", d.call.Key, &Checkout{})
	switch {
	case c == nil:
		return reply
	case c.Status == Canceled:
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No, Reason: doc.NotCancellable, Note: d.objection(c).Note, Link: c.ContinueURL}
}
