package sandbox

import (
	"bytes"
	"errors"
	"io"
	"net/http"
)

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

// A recorder spares the program from linking net/http/httptest.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
