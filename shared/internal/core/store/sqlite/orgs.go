package sqlite

import (
	"context"
	"errors"
	"fmt"
)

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
