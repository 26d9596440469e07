package apply

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// The index of unfinished purchases spans all organisations, so that a server can list it when it starts.
// An entry is written with a purchase's first line, and deleted with its finish. Its ID is "RUN/ORG".
const (
	indexOrg        = "*"
	indexCollection = "unfinished-purchases/1"
)

// indexed marks that purchases from before the index existed have been added to it.
var indexed = store.Key{Org: indexOrg, Collection: requestsCollection, ID: "indexed"}

// A Ref names a purchase.
type Ref struct {
	Org string `json:"org"`
	Run string `json:"run"`
}

func (r Ref) entry() store.Record {
	return store.Record{Key: store.Key{Org: indexOrg, Collection: indexCollection, ID: r.Run + "/" + r.Org}}
}

// terminalTag marks the entry of a purchase that has only been applied at a terminal.
const terminalTag = "terminal"

func (o BeginOptions) indexWrites(r Ref) []store.Write {
	if o.ByHand {
		return nil
	}
	entry := r.entry()
	if o.AtTerminal {
		entry.Tag = terminalTag
	}
	return []store.Write{{Record: entry}}
}

// Adopt lets a server resume a purchase that was begun at a terminal, by listing it among the [Store.Unfinished].
func (s *Store) Adopt(ctx context.Context, r Ref) error {
	return s.index(ctx, r, store.Check{Key: r.entry().Key, Test: store.HasTag, Tag: terminalTag})
}

func (s *Store) index(ctx context.Context, r Ref, check store.Check) error {
	err := s.Records.Commit(ctx, []store.Check{check}, []store.Write{{Record: r.entry()}})
	if checkFailed(err) {
		return nil
	}
	return err
}

// Unfinished lists the purchases that a server should resume, in all organisations. It leaves out those that
// were applied only at a terminal, whose owners may have stopped them on purpose and pay with other tokens.
// A damaged one is listed, so that its worker reports the damage.
func (s *Store) Unfinished(ctx context.Context) (all []Ref, _ error) {
	query := store.Query{Org: indexOrg, Collection: indexCollection, Limit: 100}
	for {
		page, err := s.Records.List(ctx, query)
		if err != nil {
			return nil, fmt.Errorf("list the unfinished purchases: %w", err)
		}
		for _, record := range page.Records {
			run, org, _ := strings.Cut(record.ID, "/")
			if b, err := s.readJournal(ctx, org, run); err == nil && b.finished() {
				// A release without the index finished it. If this fails, the next listing tries again.
				_ = s.Records.Commit(ctx, nil, []store.Write{{Record: record, Delete: true}})
				continue
			}
			if record.Tag != terminalTag {
				all = append(all, Ref{org, run})
			}
		}
		if page.Next == "" {
			return all, nil
		}
		query.After = page.Next
	}
}

// IndexEarlier adds to the index the purchases that a release without one left unfinished.
// It does so once for a store. orgs lists the organisations that have records in a collection.
func (s *Store) IndexEarlier(ctx context.Context, orgs func(ctx context.Context, collection string) ([]string, error)) error {
	if _, err := s.Records.Get(ctx, indexed); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	buyers, err := orgs(ctx, linesCollection)
	if err != nil {
		return err
	}
	for _, org := range buyers {
		if err := s.indexOrg(ctx, org); err != nil {
			return err
		}
	}
	return s.Records.Commit(ctx, nil, []store.Write{{Record: store.Record{Key: indexed}}})
}

// indexOrg goes backwards through an organisation's journals, and reads only the last line of each.
func (s *Store) indexOrg(ctx context.Context, org string) error {
	query := store.Query{Org: org, Collection: linesCollection, Limit: 1, Descending: true}
	for {
		page, err := s.Records.List(ctx, query)
		if err != nil || len(page.Records) == 0 {
			return err
		}
		last := page.Records[0]
		run, _, _ := strings.Cut(last.ID, "/")
		if !endsPurchase(last.Value) {
			r := Ref{org, run}
			if err := s.index(ctx, r, store.Check{Key: r.entry().Key, Test: store.Absent}); err != nil {
				return err
			}
		}
		query.After = run + "/"
	}
}

func endsPurchase(line []byte) bool {
	var e struct {
		By   doc.Author `json:"by"`
		Kind doc.Kind   `json:"kind"`
	}
	return json.Unmarshal(line, &e) == nil && (e.Kind == doc.Finish || e.By != doc.Buyer)
}
