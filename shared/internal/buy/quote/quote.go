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
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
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

// Config holds an Asker's dependencies and its time limit.
type Config struct {
	// Transport decides which addresses can be reached.
	Transport http.RoundTripper
	Agent     *ucp.Agent
	Now       func() time.Time
	// Time is how long all the asking may take. Cancelling may take [ucp.QuoteGrace] more.
	Time time.Duration
	// Tell, if set, shows the user a sentence before a shop gets any of their details, and when checkouts may be left open.
	Tell func(sentence string)
}

// An Asker gets the quotes for one rehearsal or one decision. It is not safe for concurrent use.
type Asker struct {
	config   Config
	began    time.Time
	deadline time.Time
	sessions map[*quoted.Shop]*session
	telling  sync.Mutex
	told     []string
}

// New returns an Asker, whose time starts with its first question.
func New(c Config) *Asker {
	return &Asker{config: c, sessions: map[*quoted.Shop]*session{}}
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

type session struct {
	*Asker
	*quoted.Shop
	quoter *ucp.Quoter
	// snapshot has the request, and the shop's offers as far as they are known.
	snapshot  *doc.Snapshot
	checkouts int
	// leftOpen is the latest warning of checkouts that may be open.
	leftOpen string
	// stopped is why the shop is asked no further orders, if it is not.
	stopped error
}

// each calls do for every shop concurrently, and waits for them all. It fails only if ctx ends.
func (a *Asker) each(ctx context.Context, s *doc.Snapshot, shops []*quoted.Shop, do func(context.Context, *session)) error {
	limited, stop := a.limited(ctx)
	defer stop()
	var running sync.WaitGroup
	for _, shop := range shops {
		t := a.sessions[shop]
		if t == nil {
			t = &session{Asker: a, Shop: shop, quoter: ucp.NewQuoter(shop.Address, a.config.Transport, a.config.Agent, a.now)}
			a.sessions[shop] = t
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

func (s *session) reportLeftOpen() {
	if s.quoter.LeftOpen == 0 {
		return
	}
	warning := fmt.Sprintf("%s may still hold %s that could not be cancelled. Nothing was paid.", s.Name, words.Count(s.quoter.LeftOpen, "unpaid checkout"))
	if warning != s.leftOpen {
		s.Warnings = append(slices.DeleteFunc(s.Warnings, func(w string) bool { return w == s.leftOpen }), warning)
		s.leftOpen = warning
		s.tell(warning)
	}
}

func (s *session) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}

func (s *session) supplier() *doc.Supplier { return s.snapshot.Source.Supplier(s.Name) }

var errTooMany = fmt.Errorf("it took more than %d checkouts", maxCheckouts)

// ask gets one quote. Only a plan's order uses the supplier's named shipping options; any other takes the cheapest.
func (s *session) ask(ctx context.Context, purpose quoted.Purpose, q quoted.Question) (quoted.Exchange, error) {
	in := ucp.Setting{To: s.snapshot.Request.Destination, Zone: s.snapshot.Zone(""), Cart: s.snapshot.Cart(s.Name)}
	in.Currency, _ = money.Lookup(s.Currency)
	if purpose == quoted.Order {
		in.Terms = s.supplier().Terms
	}
	personal := quoted.Contact(in.To)
	if !s.Personal {
		in.To = withoutPerson(in.To)
	}
	s.checkouts++
	if s.checkouts > maxCheckouts {
		return quoted.Exchange{}, errTooMany
	}
	answer, err := s.quoter.Ask(ctx, in, q)
	if err != nil && ctx.Err() != nil {
		err = errors.New("it had not answered everything after " + calendar.Span(int64(max(s.deadline.Sub(s.began), time.Second)/time.Second)))
	}
	if err == nil && answer.WantsBuyer && !answer.Whole() && !s.Personal && personal != nil {
		s.Personal = true
		s.tell(s.Name + " will not quote without knowing the buyer, so it also gets your " + words.List(personal) + ".")
		return s.ask(ctx, purpose, q)
	}
	return quoted.Exchange{Purpose: purpose, At: s.quoter.Now(), Question: q, Answer: answer, Usual: in.Terms.UsualShipping}, err
}

// record keeps an exchange, without the titles that are known already.
func (s *session) record(e quoted.Exchange) {
	e.Answer.Items = slices.Clone(e.Answer.Items)
	for i, item := range e.Answer.Items {
		if s.Priced(item.Offer) {
			e.Answer.Items[i].Title = ""
		}
	}
	s.Exchanges = append(s.Exchanges, e)
}

func one(offer string, quantity int64) quoted.Question {
	return quoted.Question{Lines: []doc.QuoteLine{{Offer: offer, Quantity: quantity}}}
}
