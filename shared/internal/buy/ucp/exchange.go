package ucp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
)

const maxReplyBytes = 8 << 20

// A response is what came of one HTTP request. Its status is 0 if no whole reply came.
type response struct {
	status int
	body   []byte
	wait   int64  // seconds, from Retry-After
	cause  string // why no reply came
	barred bool   // it was never sent, and never will be
}

// exchange sends one request, once, and follows no redirect.
func (c *Client) exchange(ctx context.Context, method, address, key string, body *Checkout) response {
	var content io.Reader
	if body != nil {
		data, err := json.Marshal(body, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return response{cause: "the request could not be encoded", barred: true}
		}
		content = bytes.NewReader(data)
	}
	request, err := http.NewRequestWithContext(ctx, method, address, content)
	if err != nil {
		return response{cause: "its address is not valid", barred: true}
	}
	// Or net/http would itself resend whatever has an Idempotency-Key, and the journal would not show it.
	request.GetBody = nil
	request.Header.Set("Accept", "application/json")
	request.Header.Set("UCP-Agent", "profile="+strconv.QuoteToASCII(c.Agent.Profile()))
	request.Header.Set("Request-Id", uuid.NewString())
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Idempotency-Key", uuid.NewHash(sha256.New(), uuid.Nil, []byte(key), 4).String())
	}
	reply, err := c.Transport.RoundTrip(request)
	if e, ok := errors.AsType[*fetch.Error](err); ok {
		return response{cause: e.Cause, barred: e.Kind == fetch.NotPublic}
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Op == "dial" {
		return response{cause: "no connection could be made"}
	}
	if err != nil {
		return response{cause: "the connection failed or timed out"}
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(io.LimitReader(reply.Body, maxReplyBytes))
	if err != nil {
		return response{cause: "its answer was cut short"}
	}
	return response{status: reply.StatusCode, body: data, wait: c.secondsUntil(reply.Header.Get("Retry-After"))}
}

func (c *Client) secondsUntil(header string) int64 {
	seconds, err := strconv.ParseInt(header, 10, 32)
	if at, dateErr := http.ParseTime(header); err != nil && dateErr == nil {
		seconds = int64(at.Sub(c.Now().UTC()) / time.Second)
	}
	return max(0, seconds)
}

// unsettled returns the reply for a response that says neither yes nor no.
func (r response) unsettled() (doc.Reply, bool) {
	note := cmp.Or(r.cause, "it answered "+strconv.Itoa(r.status)+" "+http.StatusText(r.status))
	switch {
	case r.status == http.StatusTooManyRequests:
		return doc.Reply{Answer: doc.Slow, Wait: r.wait, Note: note}, true
	case r.status == 0, r.status >= 500, r.status/100 == 3, r.status == http.StatusRequestTimeout:
		return doc.Reply{Answer: doc.Unknown, Wait: r.wait, Note: note}, true
	}
	return doc.Reply{}, false
}

func (r response) decode(v any) bool {
	return json.Unmarshal(r.body, v, jsontext.AllowInvalidUTF8(true)) == nil
}
