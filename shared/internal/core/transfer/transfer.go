// Package transfer moves files that are too large for an API request, by short-lived links that need no other credentials.
package transfer

import (
	"context"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Validity is how long a link works.
const Validity = 15 * time.Minute

// A Link is a request to make with no other credentials.
type Link struct {
	Method string `json:"method" enum:"GET,PUT"`
	// URL may be relative to the API's own.
	URL string `json:"url"`
	// Headers must be sent as they are.
	Headers map[string]string `json:"headers,omitempty"`
}

// Links makes links to the objects of one [store.Evidence].
type Links interface {
	// Upload returns a link that stores exactly size bytes as o, once.
	Upload(ctx context.Context, o store.Object, size int64) (Link, error)
	Download(ctx context.Context, o store.Object, filename string) (Link, error)
}
