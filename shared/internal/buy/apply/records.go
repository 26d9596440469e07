package apply

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A transaction collects the checks and writes of one commit.
type transaction struct {
	checks []store.Check
	writes []store.Write
}

// check adds checks. Of two on one record it keeps the earlier, which fails if the record changed in between.
func (tx *transaction) check(checks ...store.Check) {
	for _, check := range checks {
		if !slices.ContainsFunc(tx.checks, func(c store.Check) bool { return c.Key == check.Key }) {
			tx.checks = append(tx.checks, check)
		}
	}
}

func (tx *transaction) write(key store.Key, v any) error {
	value, err := canon.Marshal(v)
	tx.writes = append(tx.writes, store.Write{Record: store.Record{Key: key, Tag: rand.Text(), Value: value}})
	return err
}

// read decodes a record into v, unless there is none. It returns the check that holds while the record stays as it is.
func (s *Store) read(ctx context.Context, key store.Key, format string, v any) (store.Check, error) {
	record, err := s.Records.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return store.Check{Key: key, Test: store.Absent}, nil
	}
	if err != nil {
		return store.Check{}, err
	}
	return store.Check{Key: key, Test: store.HasTag, Tag: record.Tag}, canon.Decode(record.Value, format, v)
}

func (s *Store) put(ctx context.Context, key store.Key, v any) error {
	var tx transaction
	if err := tx.write(key, v); err != nil {
		return err
	}
	return s.Records.Commit(ctx, nil, tx.writes)
}

func checkFailed(err error) bool {
	_, failed := errors.AsType[*store.CheckError](err)
	return failed
}
