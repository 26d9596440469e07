package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const whereKey = " WHERE org = ? AND collection = ? AND id = ?"

// Commit implements [store.Records].
func (s *Store) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if err := store.ValidateCommit(checks, writes); err != nil {
		return err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	err := transact(ctx, s.db, func(tx *sql.Tx) error {
		// The clock is read under the write lock, so that waiting for the lock
		// cannot carry a commit past an expiry.
		now := s.now().UnixMilli()
		for _, c := range checks {
			if err := check(ctx, tx, c, now); err != nil {
				return err
			}
		}
		for _, w := range writes {
			if err := write(ctx, tx, w); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

// transact runs do under the write lock, which the data source has every
// transaction take as it begins.
func transact(ctx context.Context, db *sql.DB, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() // does nothing after Commit
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func check(ctx context.Context, tx *sql.Tx, c store.Check, nowMillis int64) error {
	var (
		tag     string
		expires sql.NullInt64
	)
	err := tx.QueryRowContext(ctx, "SELECT tag, expires FROM records"+whereKey,
		c.Key.Org, c.Key.Collection, c.Key.ID).Scan(&tag, &expires)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	exists, holds := err == nil, false
	switch c.Test {
	case store.Absent:
		holds = !exists
	case store.HasTag:
		holds = exists && tag == c.Tag
	case store.Unexpired:
		holds = exists && (!expires.Valid || nowMillis < expires.Int64)
	}
	if !holds {
		return &store.CheckError{Check: c}
	}
	return nil
}

func write(ctx context.Context, tx *sql.Tx, w store.Write) error {
	if w.Delete {
		_, err := tx.ExecContext(ctx, "DELETE FROM records"+whereKey, w.Org, w.Collection, w.ID)
		return err
	}
	expires := sql.NullInt64{Int64: w.Expires.UnixMilli(), Valid: !w.Expires.IsZero()}
	_, err := tx.ExecContext(ctx, "REPLACE INTO records (org, collection, id, tag, expires, value) VALUES (?, ?, ?, ?, ?, ?)",
		w.Org, w.Collection, w.ID, w.Tag, expires, w.Value)
	return err
}
