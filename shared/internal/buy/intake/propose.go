package intake

import (
	"context"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// maxMatchedOffers is the most offers that a list is matched against. Unlike a run, matching needs them all in memory.
const maxMatchedOffers = 3 * catalog.MaxOffers

// A Matching is a list and its catalogs, read and ready to be matched.
type Matching struct {
	Items   []doc.Item
	Answers []match.Answer
	// Catalogs and Failures run beside the refs that were read. One of the two is nil at each position.
	Catalogs []*catalog.Catalog
	Failures []*refusal.Error
}

// ReadItems prepares to match some items. A catalog that cannot be read is a failure of its own, and the others still count.
func ReadItems(ctx context.Context, items []doc.Item, refs []Ref, open Opener, recall Recall) (*Matching, error) {
	m := &Matching{Items: slices.Clone(items)}
	for i := range m.Items {
		m.Items[i].Name = text.Clean(items[i].Name)
	}
	if err := m.readCatalogs(ctx, refs, "", open); err != nil {
		return nil, err
	}
	return m, m.recall(ctx, recall)
}

func (m *Matching) readCatalogs(ctx context.Context, refs []Ref, budget string, open Opener) error {
	offers := 0
	return OpenEach(ctx, refs, open, func(i int, file File, err error) error {
		var c *catalog.Catalog
		if err == nil {
			c, err = ReadRef(file, refs[i], budget)
		}
		if err == nil && offers+len(c.Offers) > maxMatchedOffers {
			c, err = nil, refusal.New(refusal.LimitExceeded, "With %s the catalogs have more than %s, the most that a list is matched against at once.",
				file.label(), doc.Count(maxMatchedOffers, "offer")).Then("Match the list against fewer catalogs at a time.")
		}
		failure := refusal.As(err)
		if err != nil && failure == nil {
			return fmt.Errorf("read %s: %w", file.label(), err)
		}
		if c != nil {
			offers += len(c.Offers)
		}
		m.Catalogs, m.Failures = append(m.Catalogs, c), append(m.Failures, failure)
		return nil
	})
}

func (m *Matching) recall(ctx context.Context, recall Recall) (err error) {
	names := map[string]bool{}
	for _, item := range m.Items {
		names[text.Fold(item.Name)] = true
	}
	m.Answers, err = recall.answers(ctx, names)
	return err
}

// Matcher returns a matcher for the catalogs that could be read.
func (m *Matching) Matcher() *match.Matcher {
	return match.New(slices.DeleteFunc(slices.Clone(m.Catalogs), func(c *catalog.Catalog) bool { return c == nil }))
}
