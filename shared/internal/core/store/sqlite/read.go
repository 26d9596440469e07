package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const (
	selectFrom = "SELECT id, tag, expires, value FROM records WHERE org = ? AND collection = ?"

	// maxPageBytes ends a page of large values early, to bound its memory.
	maxPageBytes = 4 << 20
)

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Get implements [store.Records].
func (s *Store) Get(ctx context.Context, key store.Key) (store.Record, error) {
	if err := key.Validate(); err != nil {
		return store.Record{}, err
	}
	row := s.db.QueryRowContext(ctx, selectFrom+" AND id = ?", key.Org, key.Collection, key.ID)
	record, err := scanRecord(key.Org, key.Collection, row.Scan)
	if errors.Is(err, sql.ErrNoRows) {
		err = store.ErrNotFound
	}
	if err != nil {
		return store.Record{}, fmt.Errorf("get %s: %w", key, err)
	}
	return record, nil
}

// List implements [store.Records].
func (s *Store) List(ctx context.Context, q store.Query) (store.Page, error) {
	if err := q.Validate(); err != nil {
		return store.Page{}, err
	}
	page, err := s.list(ctx, q)
	if err != nil {
		return store.Page{}, fmt.Errorf("list %s/%s: %w", q.Org, q.Collection, err)
	}
	return page, nil
}

func (s *Store) list(ctx context.Context, q store.Query) (page store.Page, err error) {
	// Rows stream from the primary key's index, so no LIMIT is needed.
	query, args := selectFrom+" AND id > ? ORDER BY id", []any{q.Org, q.Collection, q.After}
	switch {
	case q.Descending && q.After == "":
		query, args = selectFrom+" ORDER BY id DESC", args[:2]
	case q.Descending:
		query = selectFrom + " AND id < ? ORDER BY id DESC"
	}
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return page, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()

	for size := 0; rows.Next(); {
		if n := len(page.Records); n == q.Limit || size >= maxPageBytes {
			page.Next = page.Records[n-1].ID
			break
		}
		record, err := scanRecord(q.Org, q.Collection, rows.Scan)
		if err != nil {
			return page, err
		}
		page.Records = append(page.Records, record)
		size += len(record.Value)
	}
	return page, rows.Err()
}

func scanRecord(org, collection string, scan func(...any) error) (store.Record, error) {
	record := store.Record{Key: store.Key{Org: org, Collection: collection}}
	var expires sql.NullInt64
	err := scan(&record.ID, &record.Tag, &expires, &record.Value)
	if expires.Valid {
		record.Expires = time.UnixMilli(expires.Int64).UTC()
	}
	return record, err
}
