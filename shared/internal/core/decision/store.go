package decision

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Store records decisions, approvals and requests for approval. Any number of them may share one database.
type Store struct {
	records store.Records
	now     func() time.Time
}

// NewStore returns a Store that keeps its data in records, and dates it by now.
func NewStore(records store.Records, now func() time.Time) *Store {
	return &Store{records: records, now: now}
}

// Get returns a run's decision, if it has one.
func (s *Store) Get(ctx context.Context, org, run string) (Decision, bool, error) {
	record, err := s.records.Get(ctx, key(org, run))
	if errors.Is(err, store.ErrNotFound) {
		return Decision{}, false, nil
	}
	if err != nil {
		return Decision{}, false, err
	}
	decided, err := decode(record)
	return decided, err == nil, err
}

// Decline decides against every plan of a run, which may have expired.
// If the run has a decision of any kind, that is a [refusal.AlreadyDecided].
func (s *Store) Decline(ctx context.Context, org, run, by, name, reason string) (Decision, error) {
	record, err := encode(Decision{
		Format: Format, Org: org, Run: run, Outcome: Declined,
		By: by, Name: name, At: s.now().UTC(), Reason: reason,
	})
	if err != nil {
		return Decision{}, err
	}
	if len(record.Value) > store.MaxValueBytes {
		return Decision{}, refusal.New(refusal.LimitExceeded,
			"With its reason the decision takes %d bytes, and the limit is %d.", len(record.Value), store.MaxValueBytes).
			Then("Give a shorter reason.")
	}
	commitErr := s.records.Commit(ctx,
		[]store.Check{{Key: record.Key, Test: store.Absent}}, []store.Write{{Record: record}})
	if commitErr == nil {
		return decode(record)
	}

	ctx, cancel := store.Detached(ctx)
	defer cancel()
	stored, err := s.records.Get(ctx, record.Key)
	if err != nil {
		return Decision{}, fmt.Errorf("decline run %s: %w", run, commitErr)
	}
	decided, err := decode(stored)
	if err == nil && stored.Tag != record.Tag {
		return Decision{}, alreadyDecided(decided)
	}
	return decided, err
}

func key(org, run string) store.Key { return store.Key{Org: org, Collection: "decisions", ID: run} }

// encode returns the record of a decision. Its tag is random, so that whoever
// loses the reply to a commit can tell their own record from an equal one.
func encode(d Decision) (store.Record, error) {
	// A name or a reason may come from a terminal in another encoding.
	value, err := json.Marshal(d, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return store.Record{}, fmt.Errorf("encode the decision on run %s: %w", d.Run, err)
	}
	return store.Record{Key: key(d.Org, d.Run), Tag: rand.Text(), Value: value}, nil
}

func decode(record store.Record) (Decision, error) {
	var d Decision
	if err := canon.Decode(record.Value, Format, &d); err != nil {
		return Decision{}, fmt.Errorf("read the decision on run %s: %w", record.ID, err)
	}
	return d, nil
}
