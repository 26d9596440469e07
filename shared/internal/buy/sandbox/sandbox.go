// Package sandbox serves a snapshot's suppliers as merchants that speak the
// Universal Commerce Protocol, so that a plan can be applied with no real shop.
// Supplier S is under /S, and /ledger lists every payment that was taken.
package sandbox

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// The secrets of every sandbox.
const (
	// Token is the only payment token that the handler "sandbox" takes.
	Token = "success_token"
	// Key is what the play [APIKey] demands.
	Key = "sandbox_key"
	// ClientID and ClientSecret get an access token in the play [OAuth].
	ClientID     = "sandbox_client"
	ClientSecret = "sandbox_secret"
)

// Paths below a merchant's address.
const (
	profilePath  = "/.well-known/ucp"
	sessionsPath = "/checkout-sessions"
	mcpPath      = "/mcp"
	tokenPath    = "/oauth/token"
	issuerPath   = "/.well-known/oauth-authorization-server"
	buyPath      = "/buy"
	pagePath     = "/checkout/"
	// futurePath is the endpoint of [futureRelease].
	futurePath = "/future"
)

// Options say how a sandbox's merchants behave.
type Options struct {
	// Disruptions strike as they do in a world: between an order and its payment.
	Disruptions []doc.Disruption
	// Already are those that have struck before the first checkout.
	Already []doc.Disruption
	// Release is one of [Releases], and 2026-04-08 if empty.
	Release string
	// Plays must exist in that release, which [Options.SetPlays] sees to.
	Plays []Play
	// AgentProfile, if set, stands for the buyer's profile, which is then not fetched.
	AgentProfile []byte
	// Escalate has every checkout ask for a person.
	Escalate bool
	// Now is the real time, and time.Now if nil.
	Now func() time.Time
}

// A Sandbox is an [http.Handler]. It keeps everything in memory.
type Sandbox struct {
	snapshot *doc.Snapshot
	options  Options
	mux      *http.ServeMux
	// accessToken is what the play [OAuth] gives out.
	accessToken string

	mu          sync.Mutex
	disruptions []*disruption
	sold        map[*doc.Offer]int64
	sessions    map[string]*session
	answered    map[string]remembered // by supplier and idempotency key
	ledger      Ledger
}

// New returns the merchants of a snapshot.
func New(snapshot *doc.Snapshot, o Options) *Sandbox {
	if o.Now == nil {
		o.Now = time.Now
	}
	o.Release = cmp.Or(o.Release, release0408)
	s := &Sandbox{
		snapshot: snapshot, options: o, mux: http.NewServeMux(), accessToken: rand.Text(),
		sold: map[*doc.Offer]int64{}, sessions: map[string]*session{}, answered: map[string]remembered{},
		ledger: Ledger{Tokens: map[string]int{}},
	}
	for i, d := range slices.Concat(o.Already, o.Disruptions) {
		s.disruptions = append(s.disruptions, &disruption{Disruption: d, active: i < len(o.Already), hit: map[*session]bool{}, sold: map[*doc.Offer]int64{}})
	}
	s.addRoutes()
	return s
}

func (s *Sandbox) addRoutes() {
	s.mux.HandleFunc("GET /ledger", func(w http.ResponseWriter, _ *http.Request) { answer{http.StatusOK, s.Ledger()}.write(w) })
	s.route("GET", profilePath, (*visit).profile)
	s.route("GET", "/{$}", (*visit).frontPage)
	s.route("GET", pagePath+"{id}", (*visit).checkoutPage)
	if s.plays(SupportedVersions) || s.plays(UnknownRelease) {
		s.route("", futurePath+"/", (*visit).unsupportedVersion)
	}
	if s.plays(UnknownRelease) {
		return
	}
	if s.plays(SupportedVersions) {
		s.route("GET", profilePath+"/"+s.options.Release, (*visit).releaseProfile)
	}
	if s.plays(OAuth) {
		s.route("POST", tokenPath, (*visit).grantToken)
		s.route("GET", issuerPath, (*visit).issuer)
	}
	if s.plays(Permalink) {
		s.route("GET", buyPath+"/{items}", (*visit).fillCart)
	}
	if s.plays(MCP) {
		s.route("POST", mcpPath, (*visit).overMCP)
		return
	}
	for _, op := range s.operations() {
		s.route(op.method, op.path, func(v *visit) answer { return v.overREST(op) })
	}
}

// ServeHTTP drops the connection where a request or a reply is to be lost.
func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// RFC 8414 puts an issuer's path after the well-known one. As a route, that would clash with those of a supplier.
	if supplier, ok := strings.CutPrefix(r.URL.EscapedPath(), issuerPath+"/"); ok && s.plays(OAuth) {
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = strings.TrimPrefix(r.URL.Path, issuerPath)+issuerPath, "/"+supplier+issuerPath
	}
	s.mux.ServeHTTP(w, r)
}

// Address returns a supplier's UCP address in a sandbox that is at base.
func Address(base, supplier string) string {
	return strings.TrimRight(base, "/") + "/" + url.PathEscape(supplier)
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
