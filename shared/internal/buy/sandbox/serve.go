package sandbox

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

const maxBodyBytes = 4 << 20

// A visit is one request to one merchant.
type visit struct {
	*Sandbox
	request  *http.Request
	data     []byte      // the request's whole body
	header   http.Header // of the answer
	supplier *doc.Supplier
	address  string // the merchant's
	session  *session
	body     requestBody
}

// An operation is something that a buyer can ask for, by a REST route or an MCP tool.
type operation struct {
	method, path, tool string
	do                 func(*visit) answer
}

// The tools that are treated apart from the rest.
const (
	createTool   = "create_checkout"
	completeTool = "complete_checkout"
	cancelTool   = "cancel_checkout"
	searchTool   = "search_catalog"
)

func (s *Sandbox) operations() []operation {
	const one = sessionsPath + "/{id}"
	all := []operation{
		{http.MethodPost, sessionsPath, createTool, (*visit).create},
		{http.MethodGet, one, "get_checkout", (*visit).get},
		{http.MethodPut, one, "update_checkout", (*visit).update},
		{http.MethodPost, one + "/complete", completeTool, (*visit).complete},
		{http.MethodPost, one + "/cancel", cancelTool, (*visit).cancel},
	}
	if s.plays(Catalog) {
		all = append(all, operation{http.MethodPost, "/catalog/search", searchTool, (*visit).search})
	}
	return all
}

func (op operation) onCheckout() bool { return op.tool != createTool && op.tool != searchTool }

// A call is a request for an operation, whichever transport carried it.
type call struct {
	operation
	// id is the checkout's, key is for idempotency, and agent is the address of the buyer's profile.
	id, key, agent string
	payload        []byte
}

// An answer is a response. With no status, the connection is dropped. Its body is JSON, unless it is nil or a page.
type answer struct {
	status int
	body   any
}

type page string

type remembered struct {
	request canon.Hash
	answer
}

func (a answer) write(w http.ResponseWriter) {
	switch a.status {
	case 0:
		panic(http.ErrAbortHandler)
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", strconv.Itoa(doc.ThrottleWait))
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch body := a.body.(type) {
	case nil:
		w.WriteHeader(a.status)
	case page:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.WriteHeader(a.status)
		_, _ = io.WriteString(w, string(body)) // The buyer has gone.
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(a.status)
		_, _ = w.Write(encode(body)) // The buyer has gone.
	}
}

func encode(body any) []byte {
	data, err := json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // Every body is of a type that can be encoded.
	}
	return data
}

// route serves a path below each merchant's address. An empty method stands for all.
func (s *Sandbox) route(method, path string, serve func(*visit) answer) {
	s.mux.HandleFunc(method+" /{supplier}"+path, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.ledger.Requests++
		s.mu.Unlock()
		name, origin := r.PathValue("supplier"), "http://"+r.Host
		if r.TLS != nil {
			origin = "https://" + r.Host
		}
		data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		v := &visit{Sandbox: s, request: r, data: data, header: w.Header(), supplier: s.snapshot.Source.Supplier(name), address: Address(origin, name)}
		switch {
		case err != nil:
			v.problem(http.StatusBadRequest, "invalid_request", "The request is cut short, or too large.").write(w)
		case v.supplier == nil:
			v.problem(http.StatusNotFound, "not_found", "There is no such supplier.").write(w)
		default:
			serve(v).write(w)
		}
	})
}

var agentHeader = regexp.MustCompile(`(?:^|,)\s*profile="([^"\\]*)"`)

func (v *visit) overREST(op operation) answer {
	c := call{operation: op, id: v.request.PathValue("id"), key: v.request.Header.Get("Idempotency-Key"), payload: v.data}
	if match := agentHeader.FindStringSubmatch(v.request.Header.Get("UCP-Agent")); match != nil {
		c.agent = match[1]
	}
	return v.answer(c)
}

func (v *visit) answer(c call) answer {
	// Admitting a buyer may fetch its profile, so it comes before the lock.
	if refused, ok := v.admit(c); !ok {
		return refused
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.session = v.sessions[c.id]
	paying := c.tool == completeTool
	switch {
	case c.onCheckout() && (v.session == nil || v.session.supplier != v.supplier):
		return v.problem(http.StatusNotFound, "not_found", "There is no such checkout.")
	case len(c.payload) > 0 && json.Unmarshal(c.payload, &v.body) != nil:
		return v.problem(http.StatusBadRequest, "invalid_request", "The body is not as the protocol has it.")
	case paying && v.strikesOnce(doc.LostRequest, v.session):
		return answer{}
	case paying && v.strikesOnce(doc.Throttled, v.session):
		return v.problem(http.StatusTooManyRequests, "rate_limited", "Wait, and try again.")
	}
	before := len(v.ledger.Payments)
	a := v.once(c)
	if len(v.ledger.Payments) > before && v.strikesOnce(doc.LostReply, v.session) {
		return answer{}
	}
	return a
}

// once runs a call, or replays the stored answer if its idempotency key has been seen.
func (v *visit) once(c call) answer {
	if c.key == "" || c.method == http.MethodGet {
		return c.do(v)
	}
	key, request := v.supplier.Name+"\n"+c.key, canon.Sum(append([]byte(c.tool+"\n"+c.id+"\n"), c.payload...))
	first, seen := v.answered[key]
	switch {
	case !seen:
		first = remembered{request, c.do(v)}
		v.answered[key] = first
	case first.request != request:
		return v.problem(http.StatusConflict, "idempotency_conflict", "The key was used for another request.")
	}
	return first.answer
}

// problem is an answer about the protocol, and not about the purchase.
func (v *visit) problem(status int, code, sentence string) answer {
	if v.older() {
		return answer{status, object{"detail": sentence}}
	}
	return answer{status, object{"code": code, "content": sentence, "continue_url": v.link()}}
}

// link returns where a person can carry on: the checkout's page, or else the front page.
func (v *visit) link() string {
	if v.session == nil || v.session.supplier != v.supplier {
		return v.address + "/"
	}
	return v.address + pagePath + v.session.id
}

// RoundTrip serves a request in this process, with no socket.
func (s *Sandbox) RoundTrip(r *http.Request) (reply *http.Response, err error) {
	defer func() {
		if p := recover(); p == http.ErrAbortHandler { //nolint:errorlint // It is never wrapped.
			reply, err = nil, errors.New("the connection was dropped")
		} else if p != nil {
			panic(p)
		}
	}()
	served := *r
	if served.Body == nil {
		served.Body = http.NoBody
	}
	w := &recorder{header: http.Header{}, status: http.StatusOK}
	s.ServeHTTP(w, &served)
	return &http.Response{StatusCode: w.status, Header: w.header, Body: io.NopCloser(&w.Buffer)}, nil
}

// A recorder replaces httptest's, so that the program does not link that package.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
