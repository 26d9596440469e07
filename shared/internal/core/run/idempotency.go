package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Idempotency lets a caller repeat a request without starting a second run.
type Idempotency struct {
	// Key is the caller's name for the request, or empty for none.
	// Each principal of each organisation has keys of their own.
	Key string
	// Fingerprint identifies the request's content.
	Fingerprint string
}

const keyUseFormat = "rehearsal.run-key/1"

// A keyUse is the stored use of an idempotency key.
type keyUse struct {
	Format  string     `json:"format"`
	Request canon.Hash `json:"request"` // of the fingerprint
	Run     string     `json:"run"`
}

// recordKey hashes the principal and the key, which may be any bytes of any length. The principal's length is included so that no
// two pairs give the same text.
func (once Idempotency) recordKey(org, by string) store.Key {
	id := canon.Sum(fmt.Appendf(nil, "%d:%s%s", len(by), by, once.Key))
	return store.Key{Org: org, Collection: "run-keys", ID: string(id)}
}

func (once Idempotency) request() canon.Hash { return canon.Sum([]byte(once.Fingerprint)) }

func (once Idempotency) recordFor(r Run) (store.Record, error) {
	value, err := canon.Marshal(keyUse{Format: keyUseFormat, Request: once.request(), Run: r.ID})
	return store.Record{Key: once.recordKey(r.Org, r.By), Value: value}, err
}

// Recall returns the run that a principal created under a key, if there is one.
// A key that was used with another fingerprint is a [refusal.KeyReused].
func (s *Store) Recall(ctx context.Context, org, by string, once Idempotency) (Run, bool, error) {
	if once.Key == "" {
		return Run{}, false, nil
	}
	record, err := s.records.Get(ctx, once.recordKey(org, by))
	if errors.Is(err, store.ErrNotFound) {
		return Run{}, false, nil
	}
	if err != nil {
		return Run{}, false, err
	}
	var first keyUse
	if err := canon.Decode(record.Value, keyUseFormat, &first); err != nil {
		return Run{}, false, fmt.Errorf("read %s: %w", record.Key, err)
	}
	if first.Request != once.request() {
		return Run{}, false, refusal.New(refusal.KeyReused,
			"The idempotency key %.64q started run %s, from a different request.", once.Key, first.Run).
			Then("Use a new key for a new request.")
	}
	r, err := s.Get(ctx, org, first.Run)
	return r, err == nil, err
}
