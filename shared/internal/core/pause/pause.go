// Package pause waits for a time or for a condition, and stops early if a context ends.
package pause

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// For waits for d. If ctx ends first, it returns ctx's error.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// Poll calls check until it is done or fails. Each pause is a tenth longer than the last, from first up to longest,
// so polling adds about a tenth to a wait of any length.
func Poll(ctx context.Context, first, longest time.Duration, check func() (done bool, _ error)) error {
	pauses := &backoff.ExponentialBackOff{InitialInterval: first, Multiplier: 1.1, MaxInterval: longest}
	_, err := backoff.Retry(ctx, func() (bool, error) {
		done, err := check()
		if err == nil && !done {
			return false, errors.New("not done yet")
		}
		return done, backoff.Permanent(err)
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}
