package api

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"path"
	"regexp"
	"runtime/debug"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// An entry collects a request's one line in the log. Of what the caller wrote it takes only well-formed ids, so it holds no
// token, link, query or address.
type entry struct {
	http.ResponseWriter
	status              int
	operation, org, run string
	job                 string
	code                refusal.Code
	cause               string
}

type entryKey struct{}

// logged returns the entry of the request that ctx belongs to.
func logged(ctx context.Context) *entry {
	e, _ := ctx.Value(entryKey{}).(*entry)
	return cmp.Or(e, &entry{})
}

func (e *entry) WriteHeader(status int) {
	if e.status != 0 {
		return // Huma tries to send an error when the caller has gone in mid-reply.
	}
	e.status = status
	if status == http.StatusUnauthorized && e.Header().Get("WWW-Authenticate") == "" {
		e.Header().Set("WWW-Authenticate", `Bearer realm="rehearsal"`)
	}
	e.ResponseWriter.WriteHeader(status)
}

func (e *entry) Write(p []byte) (int, error) {
	e.status = cmp.Or(e.status, http.StatusOK)
	return e.ResponseWriter.Write(p)
}

// Unwrap lets a handler set the connection's deadlines.
func (e *entry) Unwrap() http.ResponseWriter { return e.ResponseWriter }

// named sets the name under which a handler that is not a Huma operation is logged.
func named(name string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		logged(r.Context()).operation = name
		next.ServeHTTP(w, r)
	})
}

// logging logs each request, and answers for a handler that panics.
func (s *server) logging(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e, began := &entry{ResponseWriter: w, operation: "none"}, time.Now()
		defer func() {
			fault := recover()
			answered := e.status != 0
			if fault != nil && fault != http.ErrAbortHandler { //nolint:errorlint // It is panicked as it is.
				e.code, e.cause = refusal.Internal, scrub(slog.AnyValue(fault).String())+"\n"+string(debug.Stack())
				if !answered {
					refuse(serverFailed()).write(e)
					fault = nil
				}
			}
			s.record(r.Context(), e, time.Since(began))
			if fault != nil {
				panic(http.ErrAbortHandler)
			}
		}()
		next.ServeHTTP(e, r.WithContext(context.WithValue(r.Context(), entryKey{}, e)))
	})
}

func (s *server) record(ctx context.Context, e *entry, took time.Duration) {
	attrs := []slog.Attr{slog.String("operation", e.operation), slog.Int("status", cmp.Or(e.status, http.StatusOK)), slog.Int64("ms", took.Milliseconds())}
	for _, id := range [][2]string{{"run", cmp.Or(e.run, path.Base(e.Header().Get("Location")))}, {"job", e.job}} {
		if run.ValidID(id[1]) {
			attrs = append(attrs, slog.String(id[0], id[1]))
		}
	}
	for _, field := range [][2]string{{"org", e.org}, {"code", string(e.code)}, {"error", e.cause}} {
		if field[1] != "" {
			attrs = append(attrs, slog.String(field[0], field[1]))
		}
	}
	level := slog.LevelInfo
	switch {
	case e.cause != "":
		level = slog.LevelError
	case e.operation == "page" || e.operation == "getHealth":
		level = slog.LevelDebug
	}
	s.Log.LogAttrs(ctx, level, "request", attrs...)
}

// addresses matches URLs, email and IP addresses, and tokens.
var addresses = regexp.MustCompile(`\w+://[^\s"]+|[^\s"]+@[^\s"]+|\b\d{1,3}(\.\d{1,3}){3}(:\d+)?|\[[\da-fA-F.]*:[^\]\s]*\](:\d+)?|eyJ[\w.-]+`)

// scrub returns an error's text without what it may have quoted from a connection.
func scrub(text string) string { return addresses.ReplaceAllString(text, "[withheld]") }
