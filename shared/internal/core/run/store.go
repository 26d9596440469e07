package run

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const defaultLimit = 100

// A Store records runs. Any number of them may share one database.
type Store struct {
	records store.Records
	most    int // runs in flight for each principal, or 0 for any number
}

// NewStore returns a Store that keeps its data in records.
func NewStore(records store.Records) *Store { return &Store{records: records} }

// Get returns a run, or a [refusal.NotFound].
func (s *Store) Get(ctx context.Context, org, id string) (Run, error) {
	if !ValidID(id) {
		return Run{}, notFound(id)
	}
	record, err := s.records.Get(ctx, Key(org, id))
	if errors.Is(err, store.ErrNotFound) {
		return Run{}, notFound(id)
	}
	if err != nil {
		return Run{}, err
	}
	return decode(record)
}

func notFound(id string) error {
	return refusal.New(refusal.NotFound, "There is no run %.64q.", id).
		Then("List the runs to find its id.")
}

// List returns up to limit of an organisation's runs, newest first, starting
// after the given id if there is one. A limit below 1 means 100. Unless it is
// empty, next is the id after which the following page starts.
func (s *Store) List(ctx context.Context, org, after string, limit int) (page []Run, next string, err error) {
	if after != "" && !ValidID(after) {
		return nil, "", refusal.New(refusal.InvalidInput, "A page cannot start after %.64q, which is not a run's id.", after).
			Then("Use the value that came with the page before.")
	}
	if limit < 1 {
		limit = defaultLimit
	}
	for {
		found, err := s.records.List(ctx, store.Query{
			Org: org, Collection: runs, After: after, Limit: limit - len(page), Descending: true,
		})
		if err != nil {
			return nil, "", err
		}
		for _, record := range found.Records {
			r, err := decode(record)
			if err != nil {
				return nil, "", err
			}
			page = append(page, r)
		}
		if after = found.Next; after == "" || len(page) == limit {
			return page, after, nil
		}
	}
}
