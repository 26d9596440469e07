package decision

import (
	"context"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Document returns the signed document of an acceptance, after checking its
// hash. A decline has none, which is a [refusal.NoBrief].
func (s *Store) Document(ctx context.Context, of Decision) ([]byte, error) {
	if of.Outcome != Accepted {
		return nil, refusal.New(refusal.NoBrief, "Run %s has no brief, because no plan was accepted.", of.Run).
			Then("Rehearse again, and accept a plan.")
	}
	var document []byte
	for i := range of.Parts {
		part, err := s.records.Get(ctx, partKey(of.Org, of.Run, i))
		if err != nil {
			return nil, fmt.Errorf("read the document of run %s: %w", of.Run, err)
		}
		document = append(document, part.Value...)
	}
	if got := canon.Sum(document); got != of.Document {
		return nil, fmt.Errorf("the document of run %s is damaged: its hash is %s, and the decision names %s", of.Run, got, of.Document)
	}
	return document, nil
}

// split returns the writes that store a run's document.
func split(org, run string, document []byte) []store.Write {
	var parts []store.Write
	for part := range slices.Chunk(document, store.MaxValueBytes) {
		parts = append(parts, store.Write{Record: store.Record{Key: partKey(org, run, len(parts)), Value: part}})
	}
	return parts
}

func partKey(org, run string, part int) store.Key {
	return store.Key{Org: org, Collection: DocumentCollection, ID: fmt.Sprintf("%s/%d", run, part)}
}

// DocumentCollection holds the signed documents of acceptances, and nothing else.
const DocumentCollection = "decision-parts"
