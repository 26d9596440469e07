// Package quote asks shops what a request would cost, in unpaid checkouts that it cancels.
// It learns their terms, confirms the orders that a planner would place, and asks again before
// a decision. No payment token is within its reach. docs/quotes.md describes it.
package quote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/heard"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Limits on the asking for one rehearsal or one decision.
const (
	// maxCheckouts is for each shop.
	maxCheckouts = 400
	// maxSingles is how many of a shop's offers get a checkout of their own.
	maxSingles = 24
	// maxRounds is how often the plans' orders are confirmed, and maxOrders how many in a round at each shop.
	maxRounds = 4
	maxOrders = 16
	// lastRounds follow those, and confirm only the orders that start a plan.
	lastRounds = 4
)

// Config is what an Asker stands on.
type Config struct {
	// Transport decides which addresses can be reached.
	Transport http.RoundTripper
	Agent     *ucp.Agent
	Now       func() time.Time
	// Time is how long all the asking may take. Cancelling may take [ucp.QuoteGrace] more.
	Time time.Duration
	// Tell, if set, is given a sentence before a shop gets anything of the buyer's, and one for checkouts that may be left open.
	Tell func(sentence string)
	// Sleep, if set, takes the place of waiting between tries.
	Sleep func(ctx context.Context, d time.Duration) error
}

// An Asker does the asking for one rehearsal or one decision. Its methods are called one at a time.
type Asker struct {
	config   Config
	began    time.Time
	deadline time.Time
	quoters  map[*heard.Shop]*talk
	telling  sync.Mutex
	told     []string
}

// New returns an Asker, whose time starts with its first question.
func New(c Config) *Asker {
	if c.Sleep == nil {
		c.Sleep = sleep
	}
	return &Asker{config: c, quoters: map[*heard.Shop]*talk{}}
}

func sleep(ctx context.Context, d time.Duration) error {
	if end, limited := ctx.Deadline(); limited && time.Until(end) < d {
		return context.DeadlineExceeded
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// reserve is the part of a caller's own time that is left for cancelling, and for what the caller does next.
const reserve = ucp.QuoteGrace + 2*time.Second

// limited returns a context that ends with the time for quotes, or earlier if the caller has less.
func (a *Asker) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	if a.began.IsZero() {
		a.began = time.Now()
		a.deadline = a.began.Add(a.config.Time)
		if end, limited := ctx.Deadline(); limited && end.Add(-reserve).Before(a.deadline) {
			a.deadline = end.Add(-reserve)
		}
	}
	return context.WithDeadline(ctx, a.deadline)
}

// hasTime reports whether less than a share of the time is used.
func (a *Asker) hasTime(share float64) bool {
	return float64(time.Since(a.began)) < share*float64(a.deadline.Sub(a.began))
}

func (a *Asker) tell(sentence string) {
	a.telling.Lock()
	defer a.telling.Unlock()
	if a.config.Tell != nil && !slices.Contains(a.told, sentence) {
		a.told = append(a.told, sentence)
		a.config.Tell(sentence)
	}
}

// A talk is the asking of one shop.
type talk struct {
	*Asker
	*heard.Shop
	quoter *ucp.Quoter
	// snapshot has the request, and the shop's offers as far as they are known.
	snapshot  *doc.Snapshot
	checkouts int
	// leftOpen is the latest warning of checkouts that may be open.
	leftOpen string
	// stopped is why the shop is asked no further orders, if it is not.
	stopped error
}

// each has a talk with every shop at once, and waits for them all. Its error is only the end of ctx.
func (a *Asker) each(ctx context.Context, s *doc.Snapshot, shops []*heard.Shop, do func(context.Context, *talk)) error {
	limited, stop := a.limited(ctx)
	defer stop()
	var running sync.WaitGroup
	for _, shop := range shops {
		t := a.quoters[shop]
		if t == nil {
			t = &talk{Asker: a, Shop: shop, quoter: ucp.NewQuoter(shop.Address, a.config.Transport, a.config.Agent, a.now, a.config.Sleep)}
			a.quoters[shop] = t
		}
		t.snapshot = s
		running.Go(func() {
			do(limited, t)
			t.reportLeftOpen()
		})
	}
	running.Wait()
	return ctx.Err()
}

func (a *Asker) now() calendar.Instant { return calendar.InstantOf(a.config.Now()) }

func (t *talk) reportLeftOpen() {
	if t.quoter.LeftOpen == 0 {
		return
	}
	warning := fmt.Sprintf("%s may still hold %s that could not be cancelled. Nothing was paid.", t.Name, words.Count(t.quoter.LeftOpen, "unpaid checkout"))
	if warning != t.leftOpen {
		t.Warnings = append(slices.DeleteFunc(t.Warnings, func(w string) bool { return w == t.leftOpen }), warning)
		t.leftOpen = warning
		t.tell(warning)
	}
}

func (t *talk) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(t.Warnings, warning) {
		t.Warnings = append(t.Warnings, warning)
	}
}

func (t *talk) supplier() *doc.Supplier { return t.snapshot.Source.Supplier(t.Name) }

var errTooMany = fmt.Errorf("it took more than %d checkouts", maxCheckouts)

// ask puts one question. Only a plan's order goes with the supplier's ways of shipping; any other takes the cheapest.
func (t *talk) ask(ctx context.Context, purpose heard.Purpose, q heard.Question) (heard.Exchange, error) {
	in := ucp.Setting{To: t.snapshot.Request.Destination, Zone: t.snapshot.Zone(""), Cart: t.snapshot.Cart(t.Name)}
	in.Currency, _ = money.Lookup(t.Currency)
	if purpose == heard.Order {
		in.Terms = t.supplier().Terms
	}
	personal := heard.Contact(in.To)
	if !t.Personal {
		in.To = withoutPerson(in.To)
	}
	if t.checkouts++; t.checkouts > maxCheckouts {
		return heard.Exchange{}, errTooMany
	}
	answer, err := t.quoter.Ask(ctx, in, q)
	if err != nil && ctx.Err() != nil {
		err = errors.New("it had not answered everything after " + calendar.Span(int64(max(t.deadline.Sub(t.began), time.Second)/time.Second)))
	}
	if err == nil && answer.WantsBuyer && !answer.Whole() && !t.Personal && personal != nil {
		t.Personal = true
		t.tell(t.Name + " will not quote without knowing the buyer, so it also gets your " + words.List(personal) + ".")
		return t.ask(ctx, purpose, q)
	}
	return heard.Exchange{Purpose: purpose, At: t.quoter.Now(), Question: q, Answer: answer, Usual: in.Terms.UsualShipping}, err
}

// record keeps an exchange, without the titles that are known already.
func (t *talk) record(e heard.Exchange) {
	e.Answer.Items = slices.Clone(e.Answer.Items)
	for i, item := range e.Answer.Items {
		if t.Priced(item.Offer) {
			e.Answer.Items[i].Title = ""
		}
	}
	t.Exchanges = append(t.Exchanges, e)
}

func one(offer string, quantity int64) heard.Question {
	return heard.Question{Lines: []doc.QuoteLine{{Offer: offer, Quantity: quantity}}}
}
