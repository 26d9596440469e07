package sqlite

import (
	"context"
	"errors"
	"fmt"
)

// Empty reports whether the store has no record at all.
func (s *Store) Empty(ctx context.Context) (empty bool, err error) {
	if err := s.db.QueryRowContext(ctx, "SELECT NOT EXISTS (SELECT 1 FROM records)").Scan(&empty); err != nil {
		return false, fmt.Errorf("look for any record: %w", err)
	}
	return empty, nil
}

// Has reports whether any organisation has a record in a collection.
func (s *Store) Has(ctx context.Context, collection string) (found bool, err error) {
	if err := s.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM records WHERE collection = ?)", collection).Scan(&found); err != nil {
		return false, fmt.Errorf("look for records of %s: %w", collection, err)
	}
	return found, nil
}

// Orgs lists the organisations that have records in a collection. It reads every key, so it is not for everyday use.
func (s *Store) Orgs(ctx context.Context, collection string) (orgs []string, err error) {
	rows, err := s.db.QueryContext(ctx, "SELECT DISTINCT org FROM records WHERE collection = ? ORDER BY org", collection)
	if err != nil {
		return nil, fmt.Errorf("list the organisations with %s: %w", collection, err)
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var org string
		if err := rows.Scan(&org); err != nil {
			return nil, err
		}
		orgs = append(orgs, org)
	}
	return orgs, rows.Err()
}
