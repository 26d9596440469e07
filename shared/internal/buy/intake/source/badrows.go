package source

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// reportQuestions makes a problem of each column question that concerns a row which the request could use.
// Such rows may be misread, so they are removed, and cause no further problems.
func (b *builder) reportQuestions(c Catalog) {
	if c.Reading == nil || len(c.Reading.Questions) == 0 {
		return
	}
	users := map[int][]*seller{}
	for i := range c.Offers {
		o := &c.Offers[i]
		if s := b.seller(o.Supplier); b.itemsOf(s, &o.Names) != nil {
			users[o.Line] = append(users[o.Line], s)
		}
	}
	for i := range c.Skipped {
		if skip := &c.Skipped[i]; skip.Kind == catalog.BadOffer && b.itemsOfSkip(skip) != nil {
			users[skip.Line] = append(users[skip.Line], b.seller(skip.Supplier))
		}
	}
	doubted := map[*seller]bool{}
	concernsUsedRow := func(q columns.Question) (concerns bool) {
		for line, sellers := range users {
			if !q.Concerns(line) {
				continue
			}
			concerns = true
			for _, s := range sellers {
				doubted[s] = true
			}
		}
		return concerns
	}
	b.Problems = append(b.Problems, c.Reading.Problems(c.Label, concernsUsedRow)...)
	for s := range doubted {
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return r.file == c.Label && c.Reading.InDoubt(r.Line) })
		s.noteFault("")
	}
}

func (b *builder) reportBadRows(c Catalog) {
	var harmful []catalog.Skip
	var harmless []*catalog.Skip
	for i := range c.Skipped {
		skip := &c.Skipped[i]
		if skip.Kind == catalog.NoOffer {
			continue
		}
		s, items := b.seller(skip.Supplier), b.itemsOfSkip(skip)
		if items == nil && (skip.Kind != catalog.BadTerms || len(s.rows) == 0) {
			harmless = append(harmless, skip)
			continue
		}
		b.noteMatch(s, &skip.Names, items)
		for _, reason := range skip.Reasons {
			s.noteFault(reason.Field)
		}
		// The answer to a question about the row may fix it.
		if skip.Kind != catalog.BadOffer || !c.Reading.InDoubt(skip.Line) {
			harmful = append(harmful, *skip)
		}
	}
	for _, p := range catalog.Faults(harmful) {
		p.File = c.Label
		b.Problems = append(b.Problems, p)
	}
	if harmless != nil {
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s: Skipped %s that no item was matched to. Line %d: %s",
			c.Name, words.Count(len(harmless), "bad row"), harmless[0].Line, harmless[0].Why()))
	}
}

func (b *builder) itemsOfSkip(skip *catalog.Skip) []int {
	items := b.itemsOf(b.seller(skip.Supplier), &skip.Names)
	for _, name := range skip.Loose {
		items = union(items, b.lookUp(name))
	}
	return items
}

// noteFault records that a problem has been reported in a field of the seller's rows, or in whole rows for "".
func (s *seller) noteFault(field string) {
	if s.faulty == nil {
		s.faulty = map[string]bool{}
	}
	s.faulty[field] = true
}
