package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Create records r as running, and returns it as stored. Its ID must come from
// [NewID]; its Format, State and ending are ignored.
//
// If once has a key that r.By has used before, Create changes nothing and
// answers as [Store.Recall] does, with created false. Otherwise a
// [Store.Limited] may answer with a [refusal.TooManyRuns].
func (s *Store) Create(ctx context.Context, r Run, once Idempotency) (stored Run, created bool, err error) {
	return s.CreateWith(ctx, r, once, nil, nil)
}

// CreateWith is [Store.Create] with further checks and writes in its commit.
// If one of those checks fails, the error wraps a [*store.CheckError].
func (s *Store) CreateWith(ctx context.Context, r Run, once Idempotency, also []store.Check, with []store.Write) (stored Run, created bool, err error) {
	if !ValidID(r.ID) {
		return Run{}, false, fmt.Errorf("create run: %w id %q", store.ErrInvalid, r.ID)
	}
	r.Format, r.State, r.Ended, r.Failure, r.Result = Format, Running, time.Time{}, nil, nil
	record, err := encode(r)
	if err != nil {
		return Run{}, false, err
	}
	if r, err = decode(record); err != nil {
		return Run{}, false, err
	}
	checks := []store.Check{{Key: record.Key, Test: store.Absent}}
	writes := []store.Write{{Record: record}, {Record: indexEntry(r)}}
	if once.Key != "" {
		used, err := once.recordFor(r)
		if err != nil {
			return Run{}, false, err
		}
		checks = append(checks, store.Check{Key: used.Key, Test: store.Absent})
		writes = append(writes, store.Write{Record: used})
	}
	if err := s.commitWithinLimit(ctx, r, append(checks, also...), append(writes, with...)); err != nil {
		return s.recoverCreate(ctx, r, once, err)
	}
	return r, true, nil
}

// recoverCreate finds out whether a run exists although its commit failed: the reply may have been lost, or another request with
// the same idempotency key may have come first.
func (s *Store) recoverCreate(ctx context.Context, r Run, once Idempotency, commitErr error) (Run, bool, error) {
	ctx, cancel := store.Detached(ctx)
	defer cancel()

	stored, found, err := s.Recall(ctx, r.Org, r.By, once)
	if refusal.Is(err, refusal.KeyReused) {
		return Run{}, false, err
	}
	if once.Key == "" {
		stored, err = s.Get(ctx, r.Org, r.ID)
		found = err == nil && sameStart(stored, r)
	}
	if !found {
		return Run{}, false, fmt.Errorf("create run %s: %w", r.ID, commitErr)
	}
	_, checkFailed := errors.AsType[*store.CheckError](commitErr)
	return stored, !checkFailed && refusal.As(commitErr) == nil && stored.ID == r.ID, nil
}

// sameStart reports whether two records describe the same run, and not two that share an id.
func sameStart(a, b Run) bool {
	return a.Kind == b.Kind && a.By == b.By && a.Title == b.Title &&
		a.Created.Equal(b.Created) && bytes.Equal(a.Input, b.Input)
}
