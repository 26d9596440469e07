package fetch

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
)

// Limits hold for all the requests of a [Visit] together.
type Limits struct {
	Time time.Duration
	// Bytes counts bodies after they are decompressed.
	Bytes    int64
	Requests int
}

// A Visit is a series of requests that share limits. It is not safe for concurrent use.
type Visit struct {
	client   *http.Client
	limits   Limits
	deadline time.Time
	bytes    int64
	requests int
	sleep    func(context.Context, time.Duration) error
}

// Visit starts a visit, and its clock.
func (c *Client) Visit(limits Limits) *Visit {
	return &Visit{client: c.http, limits: limits, deadline: time.Now().Add(limits.Time), sleep: pause.For}
}

// A Request is a GET, or a POST of JSON if it has a Body. It may be sent more
// than once, so it must change nothing.
type Request struct {
	URL    string
	Header map[string]string
	Body   []byte
	// Once gives up at the first failure.
	Once bool
	// Secret disables redirects, which could carry the request's credentials to another host.
	Secret bool
}

const (
	// maxTries holds for a server that says when to come back, and triesWithoutRetryAfter for one that does not.
	maxTries               = 6
	triesWithoutRetryAfter = 3
	firstWait              = 250 * time.Millisecond

	maxFailureBytes = 16 << 10
)

// Do returns the body of a successful reply. Its error is ctx's, or an [*Error].
func (v *Visit) Do(ctx context.Context, r Request) ([]byte, error) {
	if v.requests++; v.requests > v.limits.Requests {
		return nil, &Error{Kind: PastLimit, Cause: fmt.Sprintf("it has more than the limit of %d pages", v.limits.Requests)}
	}
	limited, cancel := context.WithDeadline(ctx, v.deadline)
	defer cancel()
	body, err := v.sendWithRetries(limited, r)
	switch {
	case err == nil:
		return body, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, &Error{Cause: fmt.Sprintf("it took longer than the limit of %g seconds", v.limits.Time.Seconds())}
	}
	return nil, explain(err)
}

// OutOfTime reports whether the visit has used up its time.
func (v *Visit) OutOfTime() bool { return !time.Now().Before(v.deadline) }

func (v *Visit) sendWithRetries(ctx context.Context, r Request) ([]byte, error) {
	for try := 1; ; try++ {
		reply, err := v.send(ctx, r)
		if err != nil {
			return nil, err
		}
		if reply.StatusCode/100 == 2 && reply.StatusCode != http.StatusPartialContent {
			defer reply.Body.Close()
			return v.read(reply)
		}
		failure := answered(reply.StatusCode)
		if r.Body != nil {
			failure.Body, _ = io.ReadAll(io.LimitReader(reply.Body, maxFailureBytes)) // The status will do without it.
		}
		_ = reply.Body.Close()
		wait, told := RetryAfter(reply.Header, time.Now())
		if failure.Kind != Unreachable || r.Once || try == maxTries || !told && try >= triesWithoutRetryAfter {
			return nil, failure
		}
		if !told {
			wait = firstWait << (try - 1)
		}
		if deadline, _ := ctx.Deadline(); wait >= time.Until(deadline) {
			if told {
				failure.Cause += fmt.Sprintf(" and asks for a wait of %.0f seconds, which is past the time limit", wait.Seconds())
			}
			return nil, failure
		}
		if err := v.sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func (v *Visit) send(ctx context.Context, r Request) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL, bytes.NewReader(r.Body))
	if err != nil || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, &Error{Kind: Answered, Cause: "it leads to something that is not a web address"}
	}
	if r.Body != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/json")
	}
	request.Header.Set("User-Agent", "Rehearsal")
	request.Header.Set("Cache-Control", "no-cache")
	for name, value := range r.Header {
		request.Header.Set(name, value)
	}
	client := *v.client
	if r.Secret {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	return client.Do(request)
}

// read returns a reply's body. The transport undoes a gzip encoding, and a feed
// that is itself a gzip file is opened here. Both stop at the limit.
func (v *Visit) read(reply *http.Response) ([]byte, error) {
	left := v.limits.Bytes - v.bytes
	tooLarge := &Error{Kind: PastLimit, Cause: fmt.Sprintf("it is larger than the limit of %g MiB", float64(v.limits.Bytes)/(1<<20))}
	if reply.ContentLength > left {
		return nil, tooLarge
	}
	if encoding := strings.ToLower(reply.Header.Get("Content-Encoding")); encoding == "br" || encoding == "zstd" || encoding == "deflate" {
		return nil, &Error{Cause: "it sent " + encoding + " compression, which was not asked for"}
	}
	body, err := io.ReadAll(io.LimitReader(reply.Body, left+1))
	if err == nil && int64(len(body)) <= left && bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		var unpacked *gzip.Reader
		if unpacked, err = gzip.NewReader(bytes.NewReader(body)); err == nil {
			body, err = io.ReadAll(io.LimitReader(unpacked, left+1))
		}
	}
	if v.bytes += int64(len(body)); v.bytes > v.limits.Bytes {
		return nil, tooLarge
	}
	return body, err
}

// RetryAfter reads a Retry-After header, which holds seconds or a date. A date is compared
// with the Date header, or with now if there is none. told is false if there is no valid header.
func RetryAfter(h http.Header, now time.Time) (wait time.Duration, told bool) {
	const longest = 1e9
	written := strings.TrimSpace(h.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(written, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longest) * float64(time.Second)), true
	}
	at, err := http.ParseTime(written)
	if err != nil {
		return 0, false
	}
	sent, _ := http.ParseTime(h.Get("Date"))
	return max(0, at.Sub(cmp.Or(sent, now))), true
}
