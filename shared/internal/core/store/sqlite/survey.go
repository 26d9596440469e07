package sqlite

import (
	"context"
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
