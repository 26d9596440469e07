package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
)

// An Error is why an address could not be read, in words for whoever gave it.
type Error struct {
	Kind Kind
	// Status is the reply's, for [Answered].
	Status int
	// Cause is a clause, such as "it answered 404 Not Found".
	Cause string
	// Body is the start of the reply to a POST, which may say more. It is the server's own words, and not fit to show.
	Body []byte
}

func (e *Error) Error() string { return e.Cause }

// A Kind classifies an [Error].
type Kind int

// The kinds.
const (
	Unreachable Kind = iota // no whole answer came, or only "not now"
	Answered                // the server said no
	NotPublic
	PastLimit
)

func answered(status int) *Error {
	e := &Error{Kind: Answered, Status: status, Cause: strings.TrimSpace(fmt.Sprintf("it answered %d %s", status, http.StatusText(status)))}
	if status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500 && status != http.StatusNotImplemented {
		e.Kind = Unreachable
	}
	return e
}

// explain describes a failure in our own words, since net/http's errors quote the whole URL.
func explain(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	dns, isDNS := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	network, isNetwork := errors.AsType[net.Error](err)
	op, isOp := errors.AsType[*net.OpError](err)
	cause := "its answer was broken"
	switch {
	case errors.Is(err, errNotPublic):
		return &Error{Kind: NotPublic, Cause: "it leads to an address that is not public"}
	case errors.Is(err, errRedirects):
		cause = fmt.Sprintf("it redirects more than the limit of %d times", maxRedirects)
	case errors.Is(err, errDowngrade):
		cause = "it redirects from https to http"
	case errors.Is(err, http.ErrSchemeMismatch):
		cause = "it speaks http and not https"
	case isDNS && dns.IsNotFound:
		cause = "no host has that name"
	case isDNS:
		cause = "its name could not be looked up"
	case untrusted:
		cause = "its certificate is not trusted"
	case errors.Is(err, context.DeadlineExceeded), isNetwork && network.Timeout():
		cause = "it did not answer in time"
	case isOp && op.Op != "read":
		cause = "no connection could be made"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), isOp:
		cause = "its answer was cut short"
	}
	return &Error{Cause: cause}
}
