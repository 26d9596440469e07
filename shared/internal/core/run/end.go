package run

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Complete ends a run with its result. A zero expires leaves the run's expiry
// as it was. The first ending wins: a run that has ended is returned unchanged,
// so look at its State.
func (s *Store) Complete(ctx context.Context, org, id string, at, expires time.Time, result jsontext.Value) (Run, error) {
	return s.end(ctx, org, id, func(r *Run) {
		r.State, r.Ended, r.Result = Complete, at, result
		if !expires.IsZero() {
			r.Expires = expires
		}
	})
}

// Fail ends a run with the reason for which it has no result. As with
// [Store.Complete], the first ending wins.
func (s *Store) Fail(ctx context.Context, org, id string, at time.Time, why *refusal.Error) (Run, error) {
	if why == nil {
		why = refusal.New(refusal.RunFailed, "The run failed.").Then("Rehearse again.")
	}
	fail := func(r *Run) { r.State, r.Ended, r.Failure = Failed, at, why }
	r, err := s.end(ctx, org, id, fail)
	if refusal.Is(err, refusal.LimitExceeded) {
		// A reason too long to store must not keep the run going for ever.
		why = refusal.New(why.Code, "%.1000s", why.Message).Then("%.1000s", why.Remedy)
		return s.end(ctx, org, id, fail)
	}
	return r, err
}

func (s *Store) end(ctx context.Context, org, id string, change func(*Run)) (Run, error) {
	r, err := s.Get(ctx, org, id)
	if err != nil || r.State != Running {
		return r, err
	}
	change(&r)
	record, err := encode(r)
	if err != nil {
		return Run{}, err
	}
	commitErr := s.records.Commit(ctx,
		[]store.Check{{Key: record.Key, Test: store.HasTag, Tag: string(Running)}},
		[]store.Write{{Record: record}, {Record: indexEntry(r), Delete: true}})
	if commitErr == nil {
		return decode(record)
	}
	// Somebody else may have ended it first, or the reply may have been lost. Either way the stored ending counts.
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	if stored, err := s.Get(ctx, org, id); err == nil && stored.State != Running {
		return stored, nil
	}
	return Run{}, fmt.Errorf("end run %s: %w", id, commitErr)
}
