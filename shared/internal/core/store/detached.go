package store

import (
	"context"
	"time"
)

const detachedTimeout = 10 * time.Second

// Detached returns the context in which to read what became of a commit that
// failed. It outlives ctx briefly, because the end of ctx is a common way to
// lose the reply to a commit that happened.
func Detached(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), detachedTimeout)
}
