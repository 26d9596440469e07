// Package sandbox serves a snapshot's suppliers as merchants that speak the
// Universal Commerce Protocol, so that a plan can be applied with no real shop.
// Supplier S is under /S, and /ledger lists every payment that was taken.
package sandbox

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Token is the only payment token that a sandbox takes.
const Token = "success_token"

// Options say how a sandbox's merchants behave.
type Options struct {
	// Disruptions strike as they do in a world: between an order and its payment.
	Disruptions []doc.Disruption
	// Already are those that have struck before the first checkout.
	Already []doc.Disruption
	// Older speaks [ucp.Older] as the reference merchant does.
	Older bool
	// Escalate has every checkout ask for a person.
	Escalate bool
	// Now is the real time, and time.Now if nil.
	Now func() time.Time
}

// A Payment is money that a merchant took.
type Payment struct {
	Supplier string       `json:"supplier"`
	Amount   money.Amount `json:"amount"`
	Currency string       `json:"currency"`
	Checkout string       `json:"checkout"`
	// Choice has the shipping option unless that was the usual one, and the code if it was taken.
	doc.Choice
}

// A Ledger is all that a sandbox's merchants took, and gave back.
type Ledger struct {
	Payments []Payment `json:"payments"`
	Refunds  []Payment `json:"refunds"`
	// Requests counts all that the merchants were sent.
	Requests int `json:"requests"`
}

// A Sandbox is an [http.Handler]. It keeps everything in memory.
type Sandbox struct {
	snapshot *doc.Snapshot
	options  Options
	mux      *http.ServeMux

	mu       sync.Mutex
	troubles []*trouble
	sold     map[*doc.Offer]int64
	sessions map[string]*session
	answered map[string]remembered // by supplier and idempotency key
	ledger   Ledger
}

// New returns the merchants of a snapshot.
func New(snapshot *doc.Snapshot, o Options) *Sandbox {
	if o.Now == nil {
		o.Now = time.Now
	}
	s := &Sandbox{
		snapshot: snapshot, options: o, mux: http.NewServeMux(),
		sold: map[*doc.Offer]int64{}, sessions: map[string]*session{}, answered: map[string]remembered{},
	}
	for i, d := range slices.Concat(o.Already, o.Disruptions) {
		s.troubles = append(s.troubles, &trouble{Disruption: d, active: i < len(o.Already), hit: map[*session]bool{}, sold: map[*doc.Offer]int64{}})
	}
	const one = "/{supplier}" + ucp.SessionsPath + "/{id}"
	for pattern, serve := range map[string]func(*visit) answer{
		"GET /{supplier}" + ucp.ProfilePath:   (*visit).profile,
		"POST /{supplier}" + ucp.SessionsPath: (*visit).create,
		"GET " + one:                          (*visit).get,
		"PUT " + one:                          (*visit).update,
		"POST " + one + "/complete":           (*visit).complete,
		"POST " + one + "/cancel":             (*visit).cancel,
	} {
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, serve) })
	}
	s.mux.HandleFunc("GET /ledger", func(w http.ResponseWriter, _ *http.Request) { answer{status: http.StatusOK, body: s.Ledger()}.write(w) })
	return s
}

// ServeHTTP drops the connection where a request or a reply is to be lost.
func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Address returns a supplier's UCP address in a sandbox that is at base.
func Address(base, supplier string) string {
	return strings.TrimRight(base, "/") + "/" + url.PathEscape(supplier)
}

// Ledger returns the payments so far.
func (s *Sandbox) Ledger() Ledger {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Ledger{slices.Clone(s.ledger.Payments), slices.Clone(s.ledger.Refunds), s.ledger.Requests}
}

// now is the real time for a request that orders now. For any other it stands
// at the moment of payment in a rehearsal, so that prices and dates are as rehearsed.
func (s *Sandbox) now() calendar.Instant {
	if s.snapshot.Request.OrderNow {
		return calendar.InstantOf(s.options.Now())
	}
	return s.snapshot.Request.OrderAt.Add(2 * doc.Pace)
}

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:12]) }
