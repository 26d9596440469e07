package reference_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A relay stands between Rehearsal and the merchant. It notes every checkout, and can lose replies.
type relay struct {
	URL      string
	merchant *url.URL

	mu        sync.Mutex
	checkouts map[string]bool
	// lose holds the kinds of call whose next reply is to be lost, and lost counts those that were.
	lose map[string]bool
	lost int
}

func startRelay(t *testing.T, merchant *url.URL) *relay {
	t.Helper()
	r := &relay{merchant: merchant, checkouts: map[string]bool{}}
	server := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:        func(p *httputil.ProxyRequest) { p.SetURL(merchant) },
		ModifyResponse: r.pass,
		ErrorHandler:   func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// loseNext has the relay drop the connection after the merchant has answered the next call of each kind.
func (r *relay) loseNext(kinds ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lose = map[string]bool{}
	for _, kind := range kinds {
		r.lose[kind] = true
	}
}

func kindOf(request *http.Request) string {
	last := request.URL.Path[strings.LastIndex(request.URL.Path, "/")+1:]
	switch {
	case request.Method == http.MethodPut:
		return "update"
	case request.Method == http.MethodGet:
		return "read"
	case last == "checkout-sessions":
		return "create"
	}
	return last
}

func (r *relay) pass(reply *http.Response) error {
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return err
	}
	_ = reply.Body.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	kind := kindOf(reply.Request)
	var opened checkout
	if kind == "create" && json.Unmarshal(body, &opened) == nil && opened.ID != "" {
		r.checkouts[opened.ID] = true
	}
	if r.lose[kind] {
		delete(r.lose, kind)
		r.lost++
		return io.ErrUnexpectedEOF
	}
	// The merchant's profile gives its own address, which would lead around the relay.
	body = bytes.ReplaceAll(body, []byte(r.merchant.Host), []byte(strings.TrimPrefix(r.URL, "http://")))
	reply.Body = io.NopCloser(bytes.NewReader(body))
	reply.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return nil
}

type checkout struct {
	ID     string
	Status string
	Totals []struct {
		Type   string
		Amount int64
	}
}

// books is the merchant's own account of the checkouts that passed the relay.
type books struct {
	opened, leftOpen, payments, lost int
	paid                             int64
}

// books reads every checkout from the merchant itself.
func (r *relay) books(t *testing.T) books {
	t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	b := books{opened: len(r.checkouts), lost: r.lost}
	for id := range r.checkouts {
		switch c := r.read(t, id); c.Status {
		case "completed":
			b.payments++
			for _, row := range c.Totals {
				if row.Type == "total" {
					b.paid += row.Amount
				}
			}
		case "canceled":
		default:
			b.leftOpen++
		}
	}
	return b
}

func (r *relay) read(t *testing.T, id string) (c checkout) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, r.merchant.JoinPath("checkout-sessions", id).String(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, demanded := range []string{"UCP-Agent", "Request-Signature", "Request-Id"} {
		request.Header.Set(demanded, "test")
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if err := json.NewDecoder(reply.Body).Decode(&c); err != nil || c.ID != id {
		t.Fatalf("read checkout %s: %s, %v", id, reply.Status, err)
	}
	return c
}
