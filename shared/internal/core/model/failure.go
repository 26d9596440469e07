package model

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
)

// A Failure is a request that got no reply.
type Failure struct {
	// Reason is a few words of our own, fit for a report.
	Reason string
	// Unbilled is true only if the model cannot have worked on the request.
	Unbilled bool
	// Rejected is true if the provider turned down what the model made of the
	// request. The model has stopped, but its work may be billed.
	Rejected bool
	// Transient is true if the same request may do better in a moment.
	Transient bool
	Err       error
}

func (f *Failure) Error() string { return fmt.Sprintf("%s: %v", f.Reason, f.Err) }

func (f *Failure) Unwrap() error { return f.Err }

// statusOverloaded is what some providers send in place of 503.
const statusOverloaded = 529

// Classify returns the failure for an SDK's error. status is the HTTP
// response's, or 0 if there was none.
func Classify(status int, err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	f := &Failure{Err: err}
	op, _ := errors.AsType[*net.OpError](err)
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case status == http.StatusTooManyRequests:
		f.Reason, f.Unbilled, f.Transient = "it was throttled", true, true
	case status == http.StatusServiceUnavailable || status == statusOverloaded:
		f.Reason, f.Unbilled, f.Transient = "it was unavailable", true, true
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		f.Reason, f.Unbilled = "access was denied", true
	case status == http.StatusFailedDependency:
		// This is how Bedrock reports a tool call that the model garbled.
		f.Reason, f.Rejected, f.Transient = "the provider rejected its reply", true, true
	case status > http.StatusNotImplemented || status == http.StatusInternalServerError || status == http.StatusRequestTimeout:
		// A gateway may give up on a model that goes on working.
		f.Reason, f.Transient = "the provider failed", true
	case status >= 300:
		f.Reason, f.Unbilled = "the request was refused", true
	case distrusted || op != nil && (op.Op == "dial" || op.Op == "proxyconnect"):
		f.Reason, f.Unbilled = "it could not be reached", true
	case errors.Is(err, context.DeadlineExceeded):
		f.Reason = "it did not answer in time"
	case errors.Is(err, context.Canceled):
		f.Reason, f.Transient = "it was interrupted", true
	default:
		f.Reason, f.Transient = "its reply could not be read", true
	}
	if status >= 300 {
		f.Reason += fmt.Sprintf(" (HTTP %d)", status)
	}
	return f
}

// maxReplyBytes is far above the longest reply that a request allows.
const maxReplyBytes = 1 << 20

// HTTPClient returns a client for a provider's SDK. It bounds each reply, and
// follows no redirect, which would send a request twice. A nil transport is the default one.
func HTTPClient(transport http.RoundTripper) *http.Client {
	if transport == nil {
		transport = http.DefaultTransport
	}
	return &http.Client{
		Transport:     bounded{transport},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type bounded struct{ next http.RoundTripper }

func (b bounded) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := b.next.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, err
}
