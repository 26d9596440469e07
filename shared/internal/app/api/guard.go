package api

import (
	"mime"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// contentPolicy allows nothing but the server's own files: no inline script and no third party.
const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// guard keeps other sites' pages from using the server through their visitor's browser.
func (s *server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")
		// This stops DNS rebinding, where a site points its own name at 127.0.0.1.
		if s.Loopback && !auth.IsLoopback(r.Host) {
			refuse(refusal.New(refusal.Forbidden, "This server has no sign-in, so it answers only to localhost, and not to %.100q.", r.Host).
				Then("Open it at 127.0.0.1 or localhost.")).write(w)
			return
		}
		// A browser never adds a bearer token by itself, so sign-in needs no such check.
		if s.SignIn == nil && origins.Check(r) != nil {
			refuse(refusal.New(refusal.Forbidden, "A page from another origin may not change anything here.").Then("Use this server's own page.")).write(w)
			return
		}
		assumeJSON(r)
		next.ServeHTTP(w, r)
	})
}

// assumeJSON treats a body as JSON when a program sent it with a default type, as "curl -d" does. Another origin's page may send
// those types without a preflight, so this is never done for a browser, which gives every POST an Origin.
func assumeJSON(r *http.Request) {
	if r.Header.Get("Origin") != "" || r.Header.Get("Sec-Fetch-Site") != "" {
		return
	}
	switch kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind {
	case "", "application/x-www-form-urlencoded", "text/plain":
		r.Header.Set("Content-Type", "application/json")
	}
}
