// Package fetch makes HTTP requests within limits on time, size, requests and redirects.
// A guarded client reaches only public addresses. Errors never include a URL's query, which may hold a secret.
package fetch

import (
	"errors"
	"net"
	"net/http"
	"time"
)

const (
	maxRedirects  = 5
	headerTimeout = 20 * time.Second
)

var (
	errRedirects = errors.New("too many redirects")
	errDowngrade = errors.New("redirect from https to http")
)

// A Client is safe for concurrent use.
type Client struct{ http *http.Client }

// Anywhere returns a client with no limit on addresses, for the local user. It uses the environment's proxy.
func Anywhere() *Client {
	return newClient(&http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext})
}

// Guarded returns a client that connects only to public and allowed addresses.
// It ignores proxy settings, since a proxy would bypass that check.
func Guarded(allowed Allowed) *Client { return newClient(&http.Transport{DialContext: allowed.dial}) }

func newClient(t *http.Transport) *Client {
	t.ForceAttemptHTTP2, t.MaxResponseHeaderBytes, t.MaxIdleConns = true, 256<<10, 16
	t.TLSHandshakeTimeout, t.ResponseHeaderTimeout, t.IdleConnTimeout = connectTimeout, headerTimeout, 10*time.Second
	return &Client{&http.Client{Transport: t, CheckRedirect: checkRedirect}}
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) > maxRedirects:
		return errRedirects
	case next.URL.Scheme != "http" && next.URL.Scheme != "https":
		return &Error{Cause: "it redirects to something that is not a web address"}
	case next.URL.Scheme == "http" && via[len(via)-1].URL.Scheme == "https":
		return errDowngrade
	}
	// Referer would reveal the first URL's query to the next host.
	next.Header.Del("Referer")
	return nil
}
