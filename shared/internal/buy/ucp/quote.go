package ucp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/google/uuid"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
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
}

// NewQuoter returns a Quoter for the shop at an address.
func NewQuoter(address string, transport http.RoundTripper, agent *Agent, now func() calendar.Instant) *Quoter {
	return &Quoter{address: address, client: Client{Transport: transport, Agent: agent, Now: now}}
}

// Discover reads the shop's profile. Its error is a clause that says why the shop cannot be asked.
func (q *Quoter) Discover(ctx context.Context) error {
	reply := q.retry(ctx, func(ctx context.Context) (reply doc.Reply) {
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
	return q.shop.Has(FulfillmentCapability) && !q.shop.isSandbox()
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

// Ask opens a checkout for an order as a purchase would, reads it and cancels it. [Quoter.Discover] comes
// first. The error is a clause that says why there is no answer; a refusal is an answer.
func (q *Quoter) Ask(ctx context.Context, in Setting, question quoted.Question) (quoted.Answer, error) {
	if ctx.Err() != nil {
		return quoted.Answer{}, errNoTime
	}
	d := q.callFor(in, question)
	closing, stop := withGrace(ctx, QuoteGrace)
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
		return q.sanitiseAnswer(d.answer(c)), nil
	case isUnclear(reply):
		return quoted.Answer{}, q.failure(reply)
	}
	return q.sanitiseAnswer(d.refusalIn(reply)), nil
}

// open opens a checkout. It continues after ctx ends, since only the reply has the id that is needed to cancel it.
// A request in flight gets a third of the grace period, and is then sent again within the rest.
func (q *Quoter) open(ctx, closing context.Context, s *shopCall) (*Checkout, doc.Reply) {
	opening, stop := withGrace(ctx, QuoteGrace/3)
	defer stop()
	key := uuid.NewString()
	c, reply := q.send(opening, s, http.MethodPost, "", "", key, s.draft())
	lost := reply.Answer == doc.Unknown
	if lost && opening.Err() != nil {
		c, reply = q.send(closing, s, http.MethodPost, "", "", key, s.draft())
	}
	if lost && c == nil {
		q.LeftOpen++
	}
	return c, reply
}

var (
	errNoTime   = errors.New("the time for quotes ran out")
	errNoAnswer = errors.New("it gave no answer")
)

// callFor returns a dealing whose snapshot holds only the question's order. Each line's item is its offer.
func (q *Quoter) callFor(in Setting, question quoted.Question) *shopCall {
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
	return &shopCall{Client: &q.client, call: merchant.Call{Verb: doc.Place}, order: order, shop: q.shop}
}

func (q *Quoter) cancel(ctx context.Context, s *shopCall, id string) {
	s.call.Verb = doc.Cancel
	c, reply := q.send(ctx, s, http.MethodPost, id, "/cancel", uuid.NewString(), &Checkout{})
	if c == nil {
		// A try whose reply was lost may have cancelled it already.
		c, reply = q.send(ctx, s, http.MethodGet, id, "", "", nil)
	}
	if closed := reply.Reason == doc.UnknownOrder || c != nil && c.Status == Canceled; !closed {
		q.LeftOpen++
	}
}

// send is [shopCall.ask], again with the same key and body for as long as the answer is neither yes nor no.
func (q *Quoter) send(ctx context.Context, s *shopCall, method, id, action, key string, body *Checkout) (c *Checkout, reply doc.Reply) {
	reply = q.retry(ctx, func(ctx context.Context) (reply doc.Reply) {
		c, reply = s.ask(ctx, method, id, action, key, body)
		return reply
	})
	return c, reply
}

// retry calls try until the reply is yes or no. If it never is, and any try may have arrived, the reply is [doc.Unknown].
func (q *Quoter) retry(ctx context.Context, try func(context.Context) doc.Reply) (reply doc.Reply) {
	patience := time.Duration(0) // no limit
	if end, limited := ctx.Deadline(); limited {
		patience = max(1, time.Until(end))
	}
	lost := false
	pauses := &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 3, MaxInterval: time.Second}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		once, stop := context.WithTimeout(ctx, quoteReplyTime)
		defer stop()
		reply = try(once)
		lost = lost || reply.Answer == doc.Unknown
		switch {
		case !isUnclear(reply):
			return struct{}{}, nil
		case reply.Wait > 0:
			return struct{}{}, backoff.RetryAfter(int(reply.Wait))
		}
		return struct{}{}, errNoAnswer
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(quoteTries), backoff.WithMaxElapsedTime(patience))
	if err != nil && lost {
		reply.Answer = doc.Unknown
	}
	return reply
}

func isUnclear(r doc.Reply) bool { return r.Answer == doc.Unknown || r.Answer == doc.Slow }

func (q *Quoter) failure(r doc.Reply) error {
	return errors.New(cmp.Or(q.client.sanitise(r).Note, errNoAnswer.Error()))
}

func (q *Quoter) sanitiseAnswer(a quoted.Answer) quoted.Answer {
	fit := func(words string) string { return q.client.sanitise(doc.Reply{Note: words}).Note }
	a.Words = fit(a.Words)
	for i := range a.Items {
		a.Items[i].Title = fit(a.Items[i].Title)
	}
	for i := range a.Ways {
		a.Ways[i].Name = fit(a.Ways[i].Name)
	}
	return a
}

// withGrace returns a context that ends some time after ctx does.
func withGrace(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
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

// Now returns the time from which the shop counts its delivery times. That is the real
// time, unless the shop is Rehearsal's sandbox and says that its clock stands at another.
func (q *Quoter) Now() calendar.Instant {
	for _, c := range q.shop.capabilities[SandboxCapability] {
		var config struct {
			Now time.Time `json:"now"`
		}
		if q.shop.loopback && decode(c.Config, &config) && !config.Now.IsZero() {
			return calendar.InstantOf(config.Now)
		}
	}
	return q.client.Now()
}
