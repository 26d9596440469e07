package store

import (
	"context"
	"time"
)

const detachedTimeout = 10 * time.Second

// Detached returns a context that lasts ten seconds, even if ctx is cancelled. Use it to finish a write,
// or to read whether a failed commit took effect: cancellation often loses the reply to one that did.
func Detached(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), detachedTimeout)
}
