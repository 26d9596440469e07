package source

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// judgeSkipped makes a problem of each bad row that the request could use, and
// one warning of the rest.
func (b *builder) judgeSkipped(c Catalog) {
	var harmless []*catalog.Skip
	for i := range c.Skipped {
		skip := &c.Skipped[i]
		if skip.Kind == catalog.NoOffer {
			continue
		}
		s := b.seller(skip.Supplier)
		items := b.itemsOf(s, &skip.Names)
		for _, name := range skip.Loose {
			items = union(items, b.lookUp(name))
		}
		if items == nil && (skip.Kind != catalog.BadTerms || len(s.rows) == 0) {
			harmless = append(harmless, skip)
			continue
		}
		b.noteMatch(s, &skip.Names, items)
		if s.faulty == nil {
			s.faulty = map[string]bool{}
		}
		for _, reason := range skip.Reasons {
			s.faulty[reason.Field] = true
			b.problem(refusal.Place{File: c.Label, Line: skip.Line, Field: reason.Field}, reason.Message, reason.Remedy)
		}
	}
	if harmless != nil {
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s: Skipped %s that this request does not use. Line %d: %s",
			c.Name, doc.Count(len(harmless), "bad row"), harmless[0].Line, harmless[0].Why()))
	}
}
