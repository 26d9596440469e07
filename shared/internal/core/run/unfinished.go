package run

import (
	"context"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// The index of running runs has an empty record for each, with the ID RUN/ORG.
// It spans organisations, so it is filed under none of them. Having no values,
// it carries its version in its name.
const (
	indexOrg        = "*"
	indexCollection = "unfinished-runs/1"
)

func indexEntry(r Run) store.Record {
	return store.Record{Key: store.Key{Org: indexOrg, Collection: indexCollection, ID: r.ID + "/" + r.Org}}
}

// Unfinished returns the running runs of every organisation, oldest first.
func (s *Store) Unfinished(ctx context.Context) ([]Run, error) {
	var running []Run
	query := store.Query{Org: indexOrg, Collection: indexCollection, Limit: defaultLimit}
	for {
		page, err := s.records.List(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Records {
			id, org, _ := strings.Cut(entry.ID, "/")
			r, err := s.Get(ctx, org, id)
			if err != nil {
				return nil, fmt.Errorf("list unfinished runs: %w", err)
			}
			// It may have ended since the page was read.
			if r.State == Running {
				running = append(running, r)
			}
		}
		if query.After = page.Next; query.After == "" {
			return running, nil
		}
	}
}
