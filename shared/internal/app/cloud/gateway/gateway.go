// Package gateway serves an [http.Handler] behind an API Gateway HTTP API,
// in version 2.0 of its payload format.
package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/klauspost/compress/gzhttp"

	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	// maxBodyBytes, once in base64, leaves room for headers in Lambda's 6 MiB.
	maxBodyBytes = (6<<20 - 32<<10) / 4 * 3
	// minGzipBytes is where compressing starts to save a packet.
	minGzipBytes = 1400
	// margin is kept back from the function's time, so that a slow request
	// is answered by the handler and not cut off by Lambda.
	margin = 2 * time.Second
)

// Handler returns the function's handler.
func Handler(h http.Handler) cloud.Handler {
	compress, err := gzhttp.NewWrapper(gzhttp.MinSize(minGzipBytes), gzhttp.EnableZstd(false), gzhttp.ExceptContentTypes([]string{"application/zip"}))
	if err != nil {
		panic(err) // The options are constants.
	}
	compressed := compress(h)
	return func(ctx context.Context, input []byte) ([]byte, error) {
		if deadline, ok := ctx.Deadline(); ok {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, deadline.Add(-margin))
			defer cancel()
		}
		r, err := request(ctx, input)
		if err != nil {
			return nil, fmt.Errorf("read the gateway's event: %w", err)
		}
		w := &reply{header: http.Header{}}
		compressed.ServeHTTP(w, r)
		if w.body.Len() > maxBodyBytes {
			w.refuse()
		}
		return json.Marshal(w.event())
	}
}

func request(ctx context.Context, input []byte) (*http.Request, error) {
	var e events.APIGatewayV2HTTPRequest
	err := json.Unmarshal(input, &e)
	body := []byte(e.Body)
	if err == nil && e.IsBase64Encoded {
		body, err = base64.StdEncoding.DecodeString(e.Body)
	}
	if err != nil {
		return nil, err
	}
	r, err := http.NewRequestWithContext(ctx, e.RequestContext.HTTP.Method, "/", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// The gateway may have decoded the path already, so it is never parsed as a URL:
	// a catalog's name may hold "?", "#" or "%".
	r.URL = &url.URL{Path: e.RawPath, RawQuery: e.RawQueryString}
	if path, err := url.PathUnescape(e.RawPath); err == nil {
		r.URL.Path, r.URL.RawPath = path, e.RawPath
	}
	r.Host, r.RequestURI = e.RequestContext.DomainName, r.URL.RequestURI()
	for name, value := range e.Headers {
		r.Header.Set(name, value)
	}
	return r, nil
}

// A reply gathers a response.
type reply struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (w *reply) Header() http.Header    { return w.header }
func (w *reply) WriteHeader(status int) { w.status = cmp.Or(w.status, status) }

func (w *reply) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.body.Write(p)
}

// refuse replaces a reply that Lambda would drop with a problem, as the API words them.
func (w *reply) refuse() {
	for _, name := range []string{"Content-Encoding", "Content-Length", "Content-Disposition"} {
		w.header.Del(name)
	}
	w.header.Set("Content-Type", "application/problem+json")
	w.status, w.body = http.StatusUnprocessableEntity, bytes.Buffer{}
	_ = json.NewEncoder(&w.body).Encode(map[string]any{
		"type": "about:blank", "title": http.StatusText(w.status), "status": w.status, "code": refusal.LimitExceeded,
		"detail": "The answer is larger than the 4.5 MB that a deployment can send at once.",
		"remedy": "Accept gzip, ask for a smaller page, or download the run's bundle.",
	})
}

func (w *reply) event() events.APIGatewayV2HTTPResponse {
	headers := make(map[string]string, len(w.header))
	for name, values := range w.header {
		headers[name] = strings.Join(values, ", ")
	}
	// Base64 keeps every byte as it was hashed, and makes the size known.
	return events.APIGatewayV2HTTPResponse{
		StatusCode: cmp.Or(w.status, http.StatusOK), Headers: headers,
		Body: base64.StdEncoding.EncodeToString(w.body.Bytes()), IsBase64Encoded: true,
	}
}
