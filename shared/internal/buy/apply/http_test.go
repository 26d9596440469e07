package apply

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox/sandboxtest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

// A meddler stands between the buyer and the sandbox, and may serve a request in its own way.
type meddler func(box *sandbox.Sandbox, w http.ResponseWriter, r *http.Request) (served bool)

func send(box *sandbox.Sandbox, method, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	box.ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(body)))
	return w
}

const payment = `{"payment_data": {"id": "1", "handler_id": "sandbox", "type": "card", "credential": {"type": "token", "token": "success_token"}}}`

// stranger acts on a supplier's checkout just before the buyer first reads it.
func stranger(supplier, method, action, body string) meddler {
	var once sync.Once
	return func(box *sandbox.Sandbox, _ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/"+supplier+ucp.SessionsPath) {
			once.Do(func() { send(box, method, r.URL.Path+action, body) })
		}
		return false
	}
}

// anothersOrder answers a payment with the order of somebody else's checkout.
func anothersOrder(_ *sandbox.Sandbox, w http.ResponseWriter, r *http.Request) bool {
	if strings.HasSuffix(r.URL.Path, "/complete") {
		fmt.Fprint(w, `{"id": "other", "status": "completed", "currency": "USD", "totals": [{"type": "total", "amount": 14900}], "order_id": "ord_1"}`)
	}
	return strings.HasSuffix(r.URL.Path, "/complete")
}

// answers has every request whose method and path match a pattern answered with a status.
func answers(pattern string, status int, body string) meddler {
	return func(_ *sandbox.Sandbox, w http.ResponseWriter, r *http.Request) bool {
		matched := regexp.MustCompile(pattern).MatchString(r.Method + " " + r.URL.Path)
		if matched {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
		return matched
	}
}

// goesDark takes a payment, and never answers again.
func goesDark() meddler {
	return func(box *sandbox.Sandbox, w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/complete") {
			box.ServeHTTP(httptest.NewRecorder(), r)
		}
		dark := len(box.Ledger().Payments) > 0
		if dark {
			w.WriteHeader(http.StatusBadGateway)
		}
		return dark
	}
}

// slowly takes a payment only after it has said twice that it is working on it.
func slowly() meddler {
	var pending *http.Request
	said := 0
	return func(box *sandbox.Sandbox, w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/complete") && said == 0 {
			pending = httptest.NewRequest(r.Method, r.URL.Path, strings.NewReader(payment))
		}
		if pending == nil {
			return false
		}
		if said++; said > 2 {
			box.ServeHTTP(httptest.NewRecorder(), pending)
			pending = nil
			return false
		}
		shown := send(box, http.MethodGet, strings.TrimSuffix(r.URL.Path, "/complete"), "").Body.String()
		fmt.Fprint(w, strings.Replace(shown, ucp.Ready, ucp.InProgress, 1))
		return true
	}
}

// shortchanges takes the lanterns out of A's checkout, and says why only once.
func shortchanges(box *sandbox.Sandbox, w http.ResponseWriter, r *http.Request) bool {
	if r.URL.Path != "/A"+ucp.SessionsPath {
		return false
	}
	opened := send(box, r.Method, r.URL.Path, `{"line_items": [{"item": {"id": "tent"}, "quantity": 1}]}`).Body.String()
	fmt.Fprint(w, `{"messages": [{"type": "warning", "code": "quantity_adjusted"}], `+opened[1:])
	return true
}

type story struct {
	name string
	// change alters the camping request, and shops what the sandbox then knows of it.
	change, shops       func(*doc.Snapshot)
	plan                func(*testing.T, *doc.Snapshot) *doc.Plan
	conditions, already string
	escalate            bool
	token               string // "-" for none
	byHand, cancellable string // suppliers
	meddle              func() meddler
	// want is the receipts, ledger the payments and refunds, and sent every POST but those that open a checkout.
	want, ledger, sent string
	// says is a part of the receipts' sentences.
	says string
}

func just(m meddler) func() meddler { return func() meddler { return m } }

const (
	dearTent = `{"kind": "price_rise", "supplier": "A", "item": "tent", "to": 209}`
	noTent   = `{"kind": "stock_out", "supplier": "A", "item": "tent"}`
	twoTents = `{"line_items": [{"item": {"id": "tent"}, "quantity": 2}]}`
)

var stories = []story{
	{name: "as quoted", plan: split, want: "a:applied b:applied", ledger: "A11900 B5000", sent: "A/complete B/complete"},
	{name: "lost reply", plan: single, conditions: `"lost_reply"`, want: "a:applied", ledger: "A14900", sent: "A/complete"},
	{name: "lost request", plan: single, conditions: `"lost_request"`, want: "a:applied", ledger: "A14900", sent: "A/complete A/complete"},
	{name: "throttled", plan: single, conditions: `"throttled"`, want: "a:applied", ledger: "A14900", sent: "A/complete A/complete"},
	{name: "all three", plan: single, conditions: `["lost_reply", "lost_request", "throttled"]`, want: "a:applied", ledger: "A14900", sent: "A/complete A/complete A/complete"},
	{name: "slow payment", plan: single, meddle: slowly, want: "a:applied", ledger: "A14900", sent: "A/complete"},
	{name: "rise within the cap", plan: single, conditions: `{"kind": "price_rise", "item": "tent", "to": 119}`, want: "a:applied", ledger: "A15900", sent: "A/complete"},
	{name: "rise holds", plan: split, conditions: dearTent, want: "a:held:above_limit b:held:dependent", sent: "A/cancel B/cancel"},
	{name: "earlier rise holds", plan: split, already: dearTent, want: "a:held:above_limit b:held:dependent", sent: "A/cancel"},
	{name: "rise falls back", plan: withFallback, conditions: dearTent, want: "a:undone:above_limit b:applied", ledger: "B17900", sent: "A/cancel B/complete"},
	{name: "no stock holds", plan: single, conditions: noTent, want: "a:held:out_of_stock", sent: "A/cancel"},
	{name: "no stock falls back", plan: withFallback, conditions: noTent, want: "a:undone:out_of_stock b:applied", ledger: "B17900", sent: "A/cancel B/complete"},
	{name: "earlier no stock falls back", plan: withFallback, already: noTent, want: "a:undone:out_of_stock b:applied", ledger: "B17900", sent: "(A/cancel )?B/complete"},
	{name: "adjusted falls back", plan: withAnyFallback, meddle: just(shortchanges), want: "a:undone:out_of_stock b:applied", ledger: "B17900", sent: "B/complete"},
	{name: "late", plan: single, conditions: `{"kind": "late_delivery", "by": "48h"}`, want: "a:held:too_late", sent: "A/cancel"},
	{name: "declined", plan: single, token: "wrong_token", want: "a:held:payment_declined", sent: "A/complete A/cancel"},
	{name: "half bought", plan: split, conditions: `{"kind": "stock_out", "supplier": "B"}`, want: "a:applied b:held:out_of_stock", ledger: "A11900", sent: "A/complete B/cancel"},
	{
		name: "paid and undone", plan: split, cancellable: "A", conditions: `{"kind": "stock_out", "supplier": "B"}`,
		want: "a:undone:dependent b:held:out_of_stock", ledger: "A11900 -A11900", sent: "A/complete A/cancel B/cancel",
	},
	{
		name: "paid and not undone", plan: split, cancellable: "A", conditions: `{"kind": "stock_out", "supplier": "B"}`, meddle: just(answers("A/.*/cancel", 409, "{}")),
		want: "a:applied:not_cancellable b:held:out_of_stock", ledger: "A11900", sent: "A/complete A/cancel B/cancel",
	},
	{
		name: "changed before payment", plan: withAnyFallback, meddle: func() meddler { return stranger("A", "PUT", "", twoTents) },
		want: "a:conflict:changed",
	},
	{
		name: "readdressed", plan: single, want: "a:conflict:changed", meddle: func() meddler {
			return stranger("A", "PUT", "", `{"line_items": [{"item": {"id": "tent"}, "quantity": 1}, {"item": {"id": "lantern"}, "quantity": 2}],
				"fulfillment": {"methods": [{"type": "shipping", "destinations": [{"address_country": "CA"}]}]}}`)
		},
	},
	{
		name: "changed before cancelling", plan: split, conditions: noTent, meddle: func() meddler { return stranger("B", "PUT", "", twoTents) },
		want: "a:held:out_of_stock b:conflict:changed", sent: "A/cancel",
	},
	{
		name: "paid by somebody else", plan: withAnyFallback, meddle: func() meddler { return stranger("A", "POST", "/complete", payment) },
		want: "a:conflict:paid_elsewhere", ledger: "A14900",
	},
	{
		name: "lapsed", plan: withAnyFallback, meddle: func() meddler { return stranger("A", "POST", "/cancel", "") },
		// The merchant is asked whether it remembers a cancellation for a stop, or for the one fallback.
		want: "a:undone:order_cancelled b:applied", ledger: "B17900", sent: "A/cancel A/cancel B/complete",
	},
	{name: "another checkout's order", plan: withAnyFallback, meddle: just(anothersOrder), want: "a:unknown:wrong_order", sent: "A/complete"},
	{name: "no word of a payment", plan: withAnyFallback, meddle: goesDark, want: "a:unknown:no_answer", ledger: "A14900", sent: "A/complete"},
	{
		name: "payments never arrive", plan: withAnyFallback, meddle: just(answers("A/.*/complete", 503, "")),
		want: "a:undone:no_answer b:applied", ledger: "B17900", sent: "(A/complete ){4}A/cancel B/complete",
	},
	{
		name: "nor do cancellations", plan: withAnyFallback, meddle: just(answers("POST /A/.*/c(omplete|ancel)", 503, "")),
		want: "a:unknown:no_answer b:held:dependent", sent: "(A/complete ){4}(A/cancel ?){4}",
	},
	{name: "shop is down", plan: withAnyFallback, meddle: just(answers("/A/", 500, "")), want: "a:undone:no_answer b:applied", ledger: "B17900", sent: "B/complete"},
	{
		name: "token is echoed", plan: single, meddle: just(answers("complete", 402, `{"detail": "Unknown token: success_token"}`)),
		want: "a:held:payment_declined", sent: "A/complete A/cancel",
	},
	{name: "no token", plan: split, token: "-", want: "a:handed_over:no_token b:handed_over:no_token"},
	{name: "escalation", plan: single, escalate: true, want: "a:handed_over:needs_person"},
	{name: "by hand", plan: split, byHand: "A", want: "a:handed_over:no_endpoint b:applied", ledger: "B5000", sent: "B/complete"},
	{name: "no profile", plan: single, meddle: just(answers("well-known", 404, "")), want: "a:handed_over:no_endpoint"},
	{name: "nothing left to hand over", plan: split, token: "-", conditions: `{"kind": "stock_out", "supplier": "B"}`, want: "a:held:dependent b:held:out_of_stock", sent: "A/cancel B/cancel"},
}

func TestOverHTTP(t *testing.T) {
	for _, story := range slices.Concat(stories, choiceStories) {
		t.Run(story.name+"/"+ucp.Current, func(t *testing.T) { story.tell(t, false) })
		t.Run(story.name+"/"+ucp.Older, func(t *testing.T) { story.tell(t, true) })
	}
}

func (st story) tell(t *testing.T, older bool) {
	server := httptest.NewUnstartedServer(nil)
	defer server.Close()
	camping := buytest.Camping()
	camping.Request.Destination = doc.Destination{Name: "Family home", Country: "US"}
	for i := range camping.Source.Suppliers {
		s := &camping.Source.Suppliers[i]
		if s.Terms.Cancellable = s.Name == st.cancellable; s.Name != st.byHand {
			s.Terms.UCP = sandbox.Address("http://"+server.Listener.Addr().String(), s.Name)
		}
	}
	freeze := func(change func(*doc.Snapshot)) *doc.Snapshot {
		if change != nil {
			change(&camping)
		}
		s, _ := buytest.Freeze(t, camping)
		return s
	}
	s, known := freeze(st.change), freeze(st.shops)
	options := sandbox.Options{Release: releaseIf(older), Escalate: st.escalate}
	if err := options.SetConditions(s, []string{cmp.Or(st.conditions, "[]")}, []string{cmp.Or(st.already, "[]")}); err != nil {
		t.Fatal(err)
	}
	box, meddle := sandbox.New(known, options), answers("^$", 0, "")
	if st.meddle != nil {
		meddle = st.meddle()
	}
	var (
		mu   sync.Mutex
		sent []string
		sole = map[string]string{} // each path's key and body
	)
	served := sandboxtest.Recorded(t, map[bool]string{false: ucp.Current, true: ucp.Older}[older], "purchase", box)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if parts := strings.Split(r.URL.Path, "/"); len(parts) == 5 {
			body := buytest.Must(io.ReadAll(r.Body))
			call := r.Header.Get("Idempotency-Key") + string(body)
			if sole[r.URL.Path] = cmp.Or(sole[r.URL.Path], call); sole[r.URL.Path] != call && st.name != "lapsed" {
				t.Errorf("%s was sent again as %s", sole[r.URL.Path], call)
			}
			sent, r.Body = append(sent, parts[1]+"/"+parts[4]), io.NopCloser(bytes.NewReader(body))
		}
		if !meddle(box, w, r) {
			served.ServeHTTP(w, r)
		}
	})
	server.Start()

	r := begun(t, &memoryRecords{}, &skippingClock{s.Request.OrderAt}, s, st.plan(t, s))
	token := strings.Trim(cmp.Or(st.token, sandbox.Token), "-")
	shops := &ucp.Client{Snapshot: s, Plan: r.basis.Plan, Wallet: wallet(token), Transport: server.Client().Transport, Now: r.clock.Now}
	p := r.finish(shops)
	var ledger []string
	for _, payment := range box.Ledger().Payments {
		ledger = append(ledger, fmt.Sprint(payment.Supplier, payment.Amount)+payment.ShippingOption+payment.DiscountCode)
	}
	for _, refund := range box.Ledger().Refunds {
		ledger = append(ledger, fmt.Sprint("-", refund.Supplier, refund.Amount))
	}
	mu.Lock()
	if outcomes(p) != st.want || strings.Join(ledger, " ") != st.ledger || !regexp.MustCompile("^"+st.sent+"$").MatchString(strings.Join(sent, " ")) {
		t.Errorf("got %s, with the ledger %s, after %s\n%s", outcomes(p), ledger, sent, p.Journal)
	}
	mu.Unlock()
	if token != "" && bytes.Contains(p.Journal, []byte(token)) {
		t.Errorf("the journal has the token:\n%s", p.Journal)
	}
	said := p.Says
	for _, one := range p.Receipts.Receipts {
		said += " " + one.Says
		if (one.Reason == "no_token" || one.Reason == "needs_person") && !strings.Contains(one.Link, one.Ref) || one.Outcome == "unknown" && (one.Reserved == 0 || one.Reserved != one.Predicted.Spend) {
			t.Errorf("got %+v", one)
		}
	}
	if !strings.Contains(said, st.says) {
		t.Errorf("the receipts say %q, want %q", said, st.says)
	}
	if requests := box.Ledger().Requests; r.finish(shops).Head != p.Head || box.Ledger().Requests != requests {
		t.Error("applying again did something")
	}
}
