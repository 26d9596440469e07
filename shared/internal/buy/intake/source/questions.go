package source

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

// ask makes a problem of each question about a catalog's columns that concerns a row which the request
// could use. Such rows may be misread, so they are set aside, and cause no problems of their own.
func (b *builder) ask(c Catalog) {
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
	for _, q := range c.Reading.Questions {
		asked := false
		for line, sellers := range users {
			if !q.Concerns(line) {
				continue
			}
			asked = true
			for _, s := range sellers {
				doubted[s] = true
			}
		}
		if asked {
			p := c.Reading.Problem(q)
			p.File = c.Label
			b.Problems = append(b.Problems, p)
		}
	}
	for s := range doubted {
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return r.file == c.Label && inQuestion(c, r.Line) })
		s.noteFault("")
	}
}

// inQuestion reports whether some question about a catalog's columns concerns a line.
func inQuestion(c Catalog, line int) bool {
	return c.Reading != nil && slices.ContainsFunc(c.Reading.Questions, func(q columns.Question) bool { return q.Concerns(line) })
}
