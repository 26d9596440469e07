package ucp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
)

// maxReplyBytes is the most that is read of an answer about a checkout. A catalog's reader sets its own limit.
const maxReplyBytes = 8 << 20

// A request is one HTTP request, before the agent's headers are added.
type request struct {
	method, address string
	key             string // its Idempotency-Key, if it changes anything
	body            []byte
	rpc             bool // the body is JSON-RPC, and the answer may come as a stream of events
	large           bool // the transport limits the answer's size
}

// A response is what came of one HTTP request. Its status is 0 if no whole reply came.
type response struct {
	status  int
	body    []byte
	wait    int64  // seconds, from Retry-After
	session string // from Mcp-Session-Id
	cause   string // why no reply came, or why the request was not sent
	barred  bool   // it was not sent, and trying again cannot help
	err     error  // the transport's, which may quote an address
}

// denied is the response to a request that was not sent because it could not be authenticated.
func denied(cause string) *response { return &response{status: http.StatusUnauthorized, cause: cause} }

func (r request) build(ctx context.Context) (*http.Request, error) {
	var content io.Reader
	if r.body != nil {
		content = bytes.NewReader(r.body)
	}
	built, err := http.NewRequestWithContext(ctx, r.method, r.address, content)
	if err != nil {
		return nil, err
	}
	// Or net/http would itself resend whatever has an Idempotency-Key, and the journal would not show it.
	built.GetBody = nil
	built.Header.Set("Accept", "application/json")
	built.Header.Set("Request-Id", uuid.NewString())
	if r.rpc {
		built.Header.Set("Accept", "application/json, text/event-stream")
	}
	if r.body != nil {
		built.Header.Set("Content-Type", "application/json")
	}
	if r.key != "" {
		built.Header.Set("Idempotency-Key", r.key)
	}
	return built, nil
}

var unsendable = response{cause: "its address is not valid", barred: true}

// get reads a public document, with no key or credential.
func (c *Client) get(ctx context.Context, address string) response {
	r := request{method: http.MethodGet, address: address}
	built, err := r.build(ctx)
	profile, profileErr := c.agent().address(Newest)
	if err != nil || profileErr != nil {
		return unsendable
	}
	introduce(built.Header, profile)
	return c.exchange(built, r)
}

// exchange sends one request, once, and follows no redirect.
func (c *Client) exchange(built *http.Request, r request) response {
	reply, err := c.Transport.RoundTrip(built)
	if e, ok := errors.AsType[*fetch.Error](err); ok {
		return response{cause: e.Cause, barred: e.Kind == fetch.NotPublic, err: err}
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Op == "dial" {
		return response{cause: "no connection could be made", err: err}
	}
	if err != nil {
		return response{cause: "the connection failed or timed out", err: err}
	}
	defer reply.Body.Close()
	content, read := io.Reader(reply.Body), io.ReadAll
	if !r.large {
		content = io.LimitReader(content, maxReplyBytes)
	}
	if r.rpc {
		read = readAnswer
	}
	data, err := read(content)
	if err != nil {
		return response{cause: "its answer was cut short", err: err}
	}
	wait, _ := fetch.RetryAfter(reply.Header, c.Now().UTC())
	return response{status: reply.StatusCode, body: data, wait: int64(wait / time.Second), session: reply.Header.Get(sessionHeader)}
}

func (r response) note() string {
	return cmp.Or(r.cause, strings.TrimSpace("it answered "+strconv.Itoa(r.status)+" "+http.StatusText(r.status)))
}

// unclear returns the reply for a response that says neither yes nor no.
func (r response) unclear() (doc.Reply, bool) {
	switch {
	case r.status == http.StatusTooManyRequests:
		return doc.Reply{Answer: doc.Slow, Wait: r.wait, Note: r.note()}, true
	case r.status == 0, r.status >= 500, r.status/100 == 3, r.status == http.StatusRequestTimeout:
		return doc.Reply{Answer: doc.Unknown, Wait: r.wait, Note: r.note()}, true
	}
	return doc.Reply{}, false
}

// A failure is the error in a response's body, in any of the forms that merchants use.
type failure struct {
	// ID is set if the answer is a checkout after all.
	ID          string    `json:"id,omitzero"`
	Code        string    `json:"code,omitzero"`
	Content     string    `json:"content,omitzero"`
	ContinueURL string    `json:"continue_url,omitzero"`
	Messages    []Message `json:"messages,omitzero"`
	// RetryAfter is in seconds.
	RetryAfter float64 `json:"retry_after,omitzero"`
	// Errors is [Older]'s list, which its Python merchant puts inside Detail.
	Errors []struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"errors,omitzero"`
	Detail jsontext.Value `json:"detail,omitzero"`
}

func readFailure(data []byte) (f failure) {
	decode(data, &f)
	if f.Detail.Kind() == '{' {
		decode(f.Detail.Clone(), &f)
	}
	if len(f.Errors) > 0 {
		f.Code, f.Content = cmp.Or(f.Code, f.Errors[0].Code), cmp.Or(f.Content, f.Errors[0].Message)
	}
	return f
}

func (f failure) code() string {
	if i := slices.IndexFunc(f.Messages, func(m Message) bool { return m.Type == "error" }); f.Code == "" && i >= 0 {
		return strings.ToLower(f.Messages[i].Code)
	}
	return strings.ToLower(f.Code)
}

const connectTime = 10 * time.Second

func newTransport() *http.Transport {
	return &http.Transport{ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 256 << 10, TLSHandshakeTimeout: connectTime, IdleConnTimeout: connectTime}
}

// Anywhere returns a transport that reaches any address, for a person at their own terminal.
func Anywhere() *http.Transport {
	t := newTransport()
	t.Proxy = http.ProxyFromEnvironment
	return t
}

// Guarded returns a transport that connects only where a catalog may come from.
func Guarded(allowed fetch.Allowed) *http.Transport {
	t := newTransport()
	t.DialContext = allowed.Dial
	return t
}
