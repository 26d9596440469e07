package ucp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/heard"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Limits on one question.
const (
	// quoteTries is how often a request is sent while the shop says neither yes nor no.
	quoteTries = 4
	// quoteReplyTime is how long one reply may take.
	quoteReplyTime = 10 * time.Second
	// quoteUpdates allows for a checkout that shows its units first, and its shipping options only then.
	quoteUpdates = 3
	// QuoteGrace is how long a question goes on after its context has ended, to cancel its checkout.
	QuoteGrace = 5 * time.Second
)

// A Quoter asks one shop what orders would cost. It opens checkouts and cancels them, and it has no
// wallet and no call that completes one. It is not safe for concurrent use.
type Quoter struct {
	// LeftOpen counts the checkouts that may have been opened and are not known to be cancelled.
	LeftOpen int

	client  Client
	address string
	shop    *shop
	sleep   func(context.Context, time.Duration) error
}

// NewQuoter returns a Quoter for the shop at an address. It waits between tries with sleep, which returns early with the context's error.
func NewQuoter(address string, transport http.RoundTripper, agent *Agent, now func() calendar.Instant, sleep func(context.Context, time.Duration) error) *Quoter {
	return &Quoter{sleep: sleep, address: address, client: Client{Transport: transport, Agent: agent, Now: now}}
}

// Meet reads the shop's profile. Its error is a clause that says why the shop cannot be asked.
func (q *Quoter) Meet(ctx context.Context) error {
	reply := q.insist(ctx, func(ctx context.Context) (reply doc.Reply) {
		q.shop, reply = q.client.discover(ctx, q.address)
		return reply
	})
	if q.shop == nil {
		return q.failure(reply)
	}
	return nil
}

// NeedsCountry reports whether the shop's profile says that it ships. Rehearsal's own sandbox quotes without a destination.
func (q *Quoter) NeedsCountry() bool {
	return q.shop.Has(FulfillmentCapability) && (!q.shop.loopback || !q.shop.Has(SandboxCapability))
}

// Cart returns the cart that the shop's profile announces, or nil.
func (q *Quoter) Cart() *doc.CartAddress { return q.shop.Cart() }

// IsToldCurrency reports whether the shop's release has the buyer name a checkout's currency.
func (q *Quoter) IsToldCurrency() bool { return q.shop.older }

// A Setting is what goes with a question besides its order.
type Setting struct {
	Currency money.Currency
	To       doc.Destination
	Zone     calendar.Zone
	// Terms name the ways of shipping that the question's choice is among. Without names, the cheapest is taken.
	Terms doc.Terms
	// Cart, if set, has the numbers by which a Shopify shop's checkout knows the offers.
	Cart *doc.Cart
}

// Ask opens a checkout for an order as a purchase would, reads it and cancels it. [Quoter.Meet] comes
// first. The error is a clause that says why there is no answer; a refusal is an answer.
func (q *Quoter) Ask(ctx context.Context, in Setting, question heard.Question) (heard.Answer, error) {
	if ctx.Err() != nil {
		return heard.Answer{}, errNoTime
	}
	d := q.dealingFor(in, question)
	closing, stop := outlast(ctx, QuoteGrace)
	defer stop()
	c, reply := q.open(ctx, closing, d)
	if c != nil {
		defer q.cancel(closing, d, c.ID)
	}
	for n := 0; c != nil && n < quoteUpdates; n++ {
		update := d.rescaled(c)
		if update == nil {
			update, _ = d.amend(c)
		}
		if update == nil {
			break
		}
		c, reply = q.send(ctx, d, http.MethodPut, c.ID, "", uuid.NewString(), update)
	}
	switch {
	case c != nil:
		return q.fitWords(d.answer(c)), nil
	case isUnsettled(reply):
		return heard.Answer{}, q.failure(reply)
	}
	return q.fitWords(d.refusalIn(reply)), nil
}

// open opens a checkout. It is seen through even if ctx ends, since only its reply names what to cancel:
// a reply that is on its way gets part of the time that closing has left, and then the request is sent again.
func (q *Quoter) open(ctx, closing context.Context, d *dealing) (*Checkout, doc.Reply) {
	opening, stop := outlast(ctx, QuoteGrace/3)
	defer stop()
	key := uuid.NewString()
	c, reply := q.send(opening, d, http.MethodPost, "", "", key, d.draft())
	lost := reply.Answer == doc.Unknown
	if lost && opening.Err() != nil {
		c, reply = q.send(closing, d, http.MethodPost, "", "", key, d.draft())
	}
	if lost && c == nil {
		q.LeftOpen++
	}
	return c, reply
}

var errNoTime = errors.New("the time for quotes ran out")

// dealingFor returns a dealing whose snapshot holds only the question's order. Each line's item is its offer.
func (q *Quoter) dealingFor(in Setting, question heard.Question) *dealing {
	terms := doc.Terms{UsualShipping: in.Terms.UsualShipping, ShippingOptions: in.Terms.ShippingOptions}
	supplier := doc.Supplier{Name: q.address, Terms: terms}
	order := &doc.Order{Supplier: supplier.Name, Endpoint: q.address, Choice: question.Choice}
	for _, line := range question.Lines {
		order.Lines = append(order.Lines, doc.Line{Item: line.Offer, Offer: line.Offer, Quantity: line.Quantity})
		supplier.Offers = append(supplier.Offers, doc.Offer{ID: line.Offer, Items: []string{line.Offer}, Prices: []doc.Price{{From: 1, Each: "0"}}, Pack: 1, Multiple: 1})
	}
	q.client.Snapshot = &doc.Snapshot{
		Currency: in.Currency, Request: doc.Request{Destination: in.To, Timezone: in.Zone.Name, OrderAt: q.Now()},
		Source: doc.Source{Suppliers: []doc.Supplier{supplier}}, Zones: []calendar.Zone{in.Zone},
	}
	if in.Cart != nil {
		q.client.Snapshot.Carts = []doc.Cart{{Supplier: supplier.Name, CartAddress: in.Cart.CartAddress, Items: in.Cart.Items}}
	}
	return &dealing{Client: &q.client, call: merchant.Call{Verb: doc.Place}, order: order, shop: q.shop}
}

// cancel closes a checkout, or counts it as left open.
func (q *Quoter) cancel(ctx context.Context, d *dealing, id string) {
	d.call.Verb = doc.Cancel
	c, reply := q.send(ctx, d, http.MethodPost, id, "/cancel", uuid.NewString(), &Checkout{})
	if c == nil {
		// A try whose reply was lost may have cancelled it already.
		c, reply = q.send(ctx, d, http.MethodGet, id, "", "", nil)
	}
	if closed := reply.Reason == doc.UnknownOrder || c != nil && c.Status == Canceled; !closed {
		q.LeftOpen++
	}
}

// send is [dealing.ask], again with the same key and body for as long as the answer is neither yes nor no.
func (q *Quoter) send(ctx context.Context, d *dealing, method, id, action, key string, body *Checkout) (c *Checkout, reply doc.Reply) {
	reply = q.insist(ctx, func(ctx context.Context) (reply doc.Reply) {
		c, reply = d.ask(ctx, method, id, action, key, body)
		return reply
	})
	return c, reply
}

// insist tries until a reply is settled. If none is, and any try may have arrived, the reply is [doc.Unknown].
func (q *Quoter) insist(ctx context.Context, try func(context.Context) doc.Reply) (reply doc.Reply) {
	lost := false
	for n, pause := 1, 100*time.Millisecond; ; n, pause = n+1, 3*pause {
		once, stop := context.WithTimeout(ctx, quoteReplyTime)
		reply = try(once)
		stop()
		if !isUnsettled(reply) {
			return reply
		}
		lost = lost || reply.Answer == doc.Unknown
		if n == quoteTries || q.sleep(ctx, max(pause, time.Duration(reply.Wait)*time.Second)) != nil {
			break
		}
	}
	if lost {
		reply.Answer = doc.Unknown
	}
	return reply
}

func isUnsettled(r doc.Reply) bool { return r.Answer == doc.Unknown || r.Answer == doc.Slow }

func (q *Quoter) failure(r doc.Reply) error {
	return errors.New(cmp.Or(q.client.fitToKeep(r).Note, "it gave no answer"))
}

// fitWords makes the shop's own words in an answer safe to store and to show.
func (q *Quoter) fitWords(a heard.Answer) heard.Answer {
	fit := func(words string) string { return q.client.fitToKeep(doc.Reply{Note: words}).Note }
	a.Words = fit(a.Words)
	for i := range a.Items {
		a.Items[i].Title = fit(a.Items[i].Title)
	}
	for i := range a.Ways {
		a.Ways[i].Name = fit(a.Ways[i].Name)
	}
	return a
}

// outlast returns a context that ends some time after another has.
func outlast(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	end, limited := ctx.Deadline()
	if !limited {
		end = time.Now().Add(quoteTries * quoteUpdates * quoteReplyTime)
	}
	longer, cancel := context.WithDeadline(context.WithoutCancel(ctx), end.Add(by))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(by, cancel) })
	return longer, func() {
		stop()
		cancel()
	}
}
