package ucp

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// A peer is a scripted merchant on loopback. It serves its documents, and gives everything else to answer.
type peer struct {
	url       string
	documents map[string]string
	answer    http.HandlerFunc
	client    *Client

	mu    sync.Mutex
	heard []received
}

type received struct {
	*http.Request
	body string
}

const openCheckout = `{"id": "c1", "status": "ready_for_complete", "continue_url": "https://shop.example/c1"}`

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func profileIn(release, transport, endpoint, more string) string {
	service := `[{"transport": "` + transport + `", "endpoint": "` + endpoint + `"}]`
	if release == Older {
		service = `{"` + transport + `": {"endpoint": "` + endpoint + `"}}`
	}
	return `{"ucp": {"version": "` + release + `", "services": {"dev.ucp.shopping": ` + service + `}` + more + `}}`
}

func newPeer(t *testing.T, release, transport string) *peer {
	p := &peer{documents: map[string]string{ProfilePath: profileIn(release, transport, "/api", "")}, answer: answering(http.StatusOK, openCheckout)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if document, ok := p.documents[r.URL.Path]; ok {
			_, _ = io.WriteString(w, document)
			return
		}
		body := string(buytest.Must(io.ReadAll(r.Body)))
		r.Body = io.NopCloser(strings.NewReader(body))
		p.mu.Lock()
		p.heard = append(p.heard, received{r.Clone(context.WithoutCancel(r.Context())), body})
		p.mu.Unlock()
		p.answer(w, r)
	}))
	t.Cleanup(server.Close)
	snapshot, _ := buytest.Freeze(t, buytest.Camping())
	p.url, p.client = server.URL, &Client{
		Snapshot: snapshot, Plan: buytest.Plan(t, snapshot, "p", []doc.Order{buytest.OrderWith(snapshot, "a", "A", doc.Choice{}, "tent", "lantern")}),
		Transport: server.Client().Transport, Agent: NewAgent(""), Now: func() calendar.Instant { return snapshot.Request.OrderAt },
		Redirect: func(string) string { return server.URL },
	}
	return p
}

func (p *peer) all() []received {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.heard
}

func (p *peer) last() received { return p.all()[len(p.all())-1] }

// ask sends one of the five operations, with a small body.
func (p *peer) ask(t *testing.T, operation string, call merchant.Call) (*Checkout, doc.Reply) {
	p.client.resuming = call.Legacy
	shop, reply := p.client.discover(t.Context(), p.url)
	if shop == nil {
		return nil, reply
	}
	lines := &Checkout{LineItems: []LineItem{{Item: Item{ID: "tent"}, Quantity: 1}}, Discounts: &Discounts{Codes: []string{"SAVE"}}}
	payment := &Checkout{Payment: &Payment{Instruments: []Instrument{{ID: "i", HandlerID: "h", Type: "card", Selected: true}}}}
	o := map[string]struct {
		verb               doc.Kind
		method, id, action string
		body               *Checkout
	}{
		"create": {doc.Place, http.MethodPost, "", "", lines}, "update": {doc.Place, http.MethodPut, "c1", "", lines}, "get": {doc.Read, http.MethodGet, "c1", "", nil},
		"complete": {doc.Pay, http.MethodPost, "c1", "/complete", payment}, "cancel": {doc.Cancel, http.MethodPost, "c1", "/cancel", &Checkout{}},
	}[operation]
	call.Verb = cmp.Or(call.Verb, o.verb)
	d := &shopCall{Client: p.client, call: call, order: p.client.Plan.Order("a"), shop: shop}
	return d.ask(t.Context(), o.method, o.id, o.action, operation, o.body)
}

func (p *peer) do(t *testing.T, operation string) (*Checkout, doc.Reply) {
	return p.ask(t, operation, merchant.Call{})
}

func (p *peer) give(t *testing.T, entry string) {
	all, err := ParseCredentials("credentials", `{"`+p.url+`/": `+entry+`}`)
	if err != nil {
		t.Fatal(err)
	}
	p.client.Agent.Credentials = func(context.Context) (Credentials, error) { return all, nil }
}
