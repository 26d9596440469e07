package decision

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func (m Acceptance) unexpiredAt(now time.Time) error {
	if m.Expires.IsZero() || now.Before(m.Expires) {
		return nil
	}
	return m.expired(m.Expires)
}

// explainExpiry returns the refusal for a commit whose check of ExpiryKey failed.
func (d *Store) explainExpiry(ctx context.Context, m Acceptance) error {
	expiry, err := d.records.Get(ctx, m.ExpiryKey)
	if errors.Is(err, store.ErrNotFound) {
		return refusal.New(refusal.NotFound, "There is no run %q.", m.Run).Then("List the runs to find its id.")
	}
	if err != nil {
		return fmt.Errorf("accept run %s: %w", m.Run, err)
	}
	return m.expired(expiry.Expires)
}

func (m Acceptance) expired(at time.Time) error {
	return refusal.New(refusal.Expired, "Plan %s of run %s expired at %s.", m.Subject, m.Run, formatTime(at)).
		Then("Rehearse again, and decide on the new run.")
}
