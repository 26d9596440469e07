// Package remote is a client of a server's HTTP API, with the same commands as the service.
//
// Each command is documented on the service's method of the same name. It takes a principal only to match that method: the server
// learns who asks from the token.
package remote

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Client talks to one server. It is not safe for concurrent use.
type Client struct {
	dir   string // the data folder
	login login
	http  *http.Client
}

// New returns a client of the server at address, with nobody signed in. dir is the data folder.
func New(dir, address string) (*Client, error) {
	if !strings.Contains(address, "://") {
		host, _, _ := strings.Cut(address, "/")
		address = map[bool]string{true: "http://", false: "https://"}[auth.IsLoopback(host)] + address
	}
	u, err := url.Parse(address)
	if err != nil || !auth.Private(address) {
		return nil, refusal.New(refusal.InvalidInput, "A server's address must be https, with no password in it; only this machine's own may be http.").
			Then("Give the address of its page, such as https://rehearsal.example.com.")
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, TLSHandshakeTimeout: 15 * time.Second, ResponseHeaderTimeout: 5 * time.Minute}
	// A redirect could carry a token, or a body that holds one, to another host.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		dir: dir, login: login{Format: loginFormat, Server: u.Scheme + "://" + strings.ToLower(u.Host)},
		http: &http.Client{Transport: transport, CheckRedirect: stay},
	}, nil
}

// Server returns the server's address.
func (c *Client) Server() string { return c.login.Server }

// Close releases the client's connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// A call is one request to the API.
type call struct {
	method, path string
	body         any
	// public calls bear no token.
	public bool
	// key makes a POST safe to repeat.
	key string
}

// get takes the query as names and values in turn, and leaves out empty values.
func get(path string, query ...string) call {
	values := url.Values{}
	for i := 0; i < len(query); i += 2 {
		if query[i+1] != "" {
			values.Set(query[i], query[i+1])
		}
	}
	return call{method: http.MethodGet, path: strings.TrimSuffix(path+"?"+values.Encode(), "?")}
}

func post(path string, body any) call { return call{method: http.MethodPost, path: path, body: body} }

func (r call) anonymous() call {
	r.public = true
	return r
}

func (r call) withKey(key string) call {
	if r.key = key; key == "" {
		r.key = rand.Text()
	}
	return r
}

// segment makes any text one part of a path.
func segment(text string) string {
	if strings.Trim(text, ".") == "" {
		text += " "
	}
	return "/" + url.PathEscape(text)
}

// decode makes a call and decodes its JSON reply.
func decode[T any](ctx context.Context, c *Client, r call) (reply T, err error) {
	data, err := c.send(ctx, r)
	if err == nil && json.Unmarshal(data, &reply) != nil {
		err = c.unexpected("something other than the API's JSON")
	}
	return reply, err
}

// send makes a call and returns its reply's bytes. It renews the token when
// need be, and repeats what is safe to repeat while the server is busy or unreachable.
func (c *Client) send(ctx context.Context, r call) ([]byte, error) {
	canRenew := !r.public && c.login.RefreshToken != ""
	renew := canRenew && time.Until(c.login.Expires) < 30*time.Second
	for tries := 1; ; tries++ {
		if renew {
			if err := c.renew(ctx); err != nil {
				return nil, err
			}
			canRenew = false
		}
		data, err := c.try(ctx, r)
		denied := refusal.Is(err, refusal.Unauthenticated) && !r.public
		switch renew = denied && canRenew; {
		case renew:
		case denied:
			return nil, c.signInAgain(err)
		case tries < 3 && refusal.Is(err, refusal.Unavailable) && (r.method == http.MethodGet || r.key != ""):
			if err := pause.For(ctx, time.Duration(tries*tries)*200*time.Millisecond); err != nil {
				return nil, err
			}
		default:
			return data, err
		}
	}
}

func (c *Client) try(ctx context.Context, r call) (_ []byte, err error) {
	var body []byte
	if r.body != nil {
		if body, err = json.Marshal(r.body, jsontext.AllowInvalidUTF8(true)); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, r.method, c.Server()+"/api"+r.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if r.key != "" {
		request.Header.Set("Idempotency-Key", r.key)
	}
	if !r.public && c.login.IDToken != "" {
		request.Header.Set("Authorization", "Bearer "+c.login.IDToken)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, 256<<20))
	switch {
	case err != nil:
		return nil, c.unreachable(ctx, err)
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, c.refused(response.StatusCode, data)
	}
	return data, nil
}

// refused turns a problem back into the refusal that the service gave.
func (c *Client) refused(status int, data []byte) error {
	var problem struct {
		refusal.Error
		Detail string `json:"detail"`
	}
	if json.Unmarshal(data, &problem) == nil && problem.Code != "" {
		problem.Message = problem.Detail
		return &problem.Error
	}
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		return refusal.New(refusal.Unavailable, "%s answered with status %d.", c.Server(), status).Then("Try again in a moment.")
	}
	return c.unexpected(fmt.Sprintf("status %d", status))
}

func (c *Client) unexpected(what string) error {
	return refusal.New(refusal.Internal, "%s answered with %s.", c.Server(), what).Then("Check that this is the address of a Rehearsal server, and that it does not redirect.")
}

// unreachable returns the refusal for a network error. It leaves out the URL that err quotes, which may hold a link's secret.
func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		err = quoted.Err
	}
	return refusal.New(refusal.Unavailable, "%s cannot be reached: %v.", c.Server(), err).Then("Try again, or work on this machine with --local.")
}
