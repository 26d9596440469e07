package source

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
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
