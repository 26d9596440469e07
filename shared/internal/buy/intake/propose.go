package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/source"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// maxMatchedOffers is the most offers that a list is matched against. Unlike a run, matching needs them all in memory.
const maxMatchedOffers = 3 * catalog.MaxOffers

// A Matching is a list and its catalogs, read and ready to be matched.
type Matching struct {
	Items   []doc.Item
	Answers []match.Answer
	// Catalogs is in the order in which they were named.
	Catalogs []MatchingCatalog
	Warnings []string
}

// A MatchingCatalog has a Catalog, or else the Failure that kept it from being read.
type MatchingCatalog struct {
	source.Catalog
	Failure *refusal.Error
}

// MatchItems prepares to match some items. A catalog that cannot be read gets a Failure, and the others are still used.
func MatchItems(ctx context.Context, items []doc.Item, refs []Ref, open Opener, recall Recall) (*Matching, error) {
	m := new(Matching)
	if err := m.readCatalogs(ctx, refs, "", open); err != nil {
		return nil, err
	}
	return m, m.setItems(ctx, items, recall)
}

// MatchRequest prepares to match a request's items, or some others in their place, against its catalogs.
// It refuses what is wrong with the items and the catalogs, and passes over the rest of the request, such as its budget.
func MatchRequest(ctx context.Context, in Input, others []doc.Item) (*Matching, error) {
	name := text.Clean(in.Name)
	r, problems := request.Read(name, in.Data, request.Defaults{Now: in.Now, Timezone: in.Timezone})
	problems = slices.DeleteFunc(problems, func(p refusal.Problem) bool {
		key, _, _ := strings.Cut(strings.ReplaceAll(p.Field, "[", "."), ".")
		return !slices.Contains([]string{"", "items", "skip", "catalogs"}, key)
	})
	_, inLists, err := openLists(ctx, r, in.Open)
	if err != nil {
		return nil, err
	}
	m := new(Matching)
	if err := m.readCatalogs(ctx, refsOf(r.Catalogs), r.Currency.Code, in.Open); err != nil {
		return nil, err
	}
	// The items get the names that a run would give them, since a match is remembered by that name.
	var read catalogSet
	read.wanted, _ = r.Basket.Names()
	for i, c := range m.Catalogs {
		switch {
		case c.Failure == nil:
			read.catalogs = append(read.catalogs, c.Catalog)
		case slices.ContainsFunc(c.Failure.Problems, func(p refusal.Problem) bool { return p.File != "" }):
			problems = append(problems, c.Failure.Problems...)
		default:
			problems = append(problems, openProblems(c.Failure, r.Catalogs[i].Place)...)
		}
	}
	if err := refuse(name, problems, inLists, r.ResolveItems(read.offered()), read.emptyProblems()); err != nil {
		return nil, err
	}
	if m.Warnings = r.Basket.Warnings; others == nil {
		others = r.Items
	}
	if len(r.Catalogs) == 0 || slices.ContainsFunc(read.catalogs, func(c source.Catalog) bool { return c.IDsOnly }) {
		m.Warnings = append(m.Warnings, "A shop with no catalog has no offers to match. A rehearsal tries each item's name and any_of there as its ids.")
	}
	return m, m.setItems(ctx, others, in.Recall)
}

func (m *Matching) readCatalogs(ctx context.Context, refs []Ref, budget string, open Opener) error {
	offers := 0
	return OpenEach(ctx, refs, open, func(i int, file File, err error) error {
		var c MatchingCatalog
		c.Label, c.Name = file.label(), cmp.Or(refs[i].Stored, refs[i].File, fetch.Redact(refs[i].URL))
		if err == nil {
			c.Catalog.Catalog, err = ReadRef(file, refs[i], budget)
		}
		if err == nil && offers+len(c.Offers) > maxMatchedOffers {
			err = refusal.New(refusal.LimitExceeded, "With %s the catalogs have more than %s, the most that a list is matched against at once.",
				c.Label, words.Count(maxMatchedOffers, "offer")).Then("Match the list against fewer catalogs at a time.")
		}
		switch c.Failure = refusal.As(err); {
		case err == nil:
			offers += len(c.Offers)
		case c.Failure == nil:
			return fmt.Errorf("read %s: %w", c.Label, err)
		default:
			c.Catalog.Catalog = nil
		}
		m.Catalogs = append(m.Catalogs, c)
		return nil
	})
}

func (m *Matching) setItems(ctx context.Context, items []doc.Item, recall Recall) (err error) {
	if len(items) > doc.MaxItems {
		return refusal.New(refusal.LimitExceeded, "There are %s, and the limit is %s.", words.Count(len(items), "item"), words.Number(doc.MaxItems)).Then("Match them in parts.")
	}
	names := map[string]bool{}
	for _, item := range items {
		item.Name = text.Clean(item.Name)
		m.Items, names[text.Fold(item.Name)] = append(m.Items, item), true
	}
	m.Answers, err = recall.answers(ctx, names)
	return err
}

// Matcher returns a matcher for the catalogs that could be read.
func (m *Matching) Matcher() *match.Matcher {
	var catalogs []*catalog.Catalog
	for _, c := range m.Catalogs {
		if c.Failure == nil {
			catalogs = append(catalogs, c.Catalog.Catalog)
		}
	}
	return match.New(catalogs)
}

// Questions returns the open column questions that could change the catalog's names, or the pack or price of some rows.
func (c *MatchingCatalog) Questions(rows map[*catalog.Offer]bool) []refusal.Problem {
	if c.Failure != nil {
		return nil
	}
	return c.Reading.Problems(c.Label, func(q columns.Question) bool {
		concerned := couldHoldNames(q)
		for i := 0; i < len(c.Offers) && !concerned; i++ {
			concerned = rows[&c.Offers[i]] && q.Concerns(c.Offers[i].Line)
		}
		return concerned
	})
}
