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
// answers as [Ledger.Recall] does, with created false. Otherwise a
// [Ledger.Limited] may answer with a [refusal.TooManyRuns].
func (l *Ledger) Create(ctx context.Context, r Run, once Idempotency) (stored Run, created bool, err error) {
	return l.CreateWith(ctx, r, once, nil, nil)
}

// CreateWith is [Ledger.Create] with further checks and writes in its commit.
// If one of those checks fails, the error wraps a [*store.CheckError].
func (l *Ledger) CreateWith(ctx context.Context, r Run, once Idempotency, also []store.Check, with []store.Write) (stored Run, created bool, err error) {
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
		claimed, err := once.claimFor(r)
		if err != nil {
			return Run{}, false, err
		}
		checks = append(checks, store.Check{Key: claimed.Key, Test: store.Absent})
		writes = append(writes, store.Write{Record: claimed})
	}
	if err := l.commitWithin(ctx, r, append(checks, also...), append(writes, with...)); err != nil {
		return l.settleCreate(ctx, r, once, err)
	}
	return r, true, nil
}

// settleCreate reads what became of r after its commit returned commitErr.
func (l *Ledger) settleCreate(ctx context.Context, r Run, once Idempotency, commitErr error) (Run, bool, error) {
	ctx, cancel := store.Settling(ctx)
	defer cancel()

	stored, found, err := l.Recall(ctx, r.Org, r.By, once)
	if refusal.Is(err, refusal.KeyReused) {
		return Run{}, false, err
	}
	if once.Key == "" {
		stored, err = l.Get(ctx, r.Org, r.ID)
		found = err == nil && sameStart(stored, r)
	}
	if !found {
		return Run{}, false, fmt.Errorf("create run %s: %w", r.ID, commitErr)
	}
	_, checkFailed := errors.AsType[*store.CheckError](commitErr)
	return stored, !checkFailed && refusal.As(commitErr) == nil && stored.ID == r.ID, nil
}

// sameStart tells a run from another that was given its id.
func sameStart(a, b Run) bool {
	return a.Kind == b.Kind && a.By == b.By && a.Title == b.Title &&
		a.Created.Equal(b.Created) && bytes.Equal(a.Input, b.Input)
}
