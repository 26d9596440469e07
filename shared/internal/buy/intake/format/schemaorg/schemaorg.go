// Package schemaorg reads schema.org's products and offers from JSON-LD, and from
// whatever package webpage finds in an HTML page.
package schemaorg

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
)

// Read is the [catalog.Reader] of a JSON-LD document.
func Read(in *catalog.Input) (*catalog.Catalog, error) {
	document, err := in.JSON()
	if err != nil {
		return nil, err
	}
	if first := document.First().Object(); cmp.Or(first.Get("@context"), first.Get("@type"), first.Get("@graph")) == (jsonview.Value{}) {
		return nil, catalog.ErrOtherFormat
	}
	return read(in, "schema.org", []jsonview.Value{document}, nil)
}

func read(in *catalog.Input, format string, documents []jsonview.Value, broken []catalog.Skip) (*catalog.Catalog, error) {
	g := newGraph(in, documents)
	c, err := plain.Translate(in, plain.Translation{Format: format, Size: len(g.products) + len(g.offers), Records: g.records})
	if err != nil {
		return nil, err
	}
	if g.overBudget() {
		return nil, catalog.TooLarge(0, "references from one part of it to another")
	}
	if len(c.Offers) == 0 {
		g.keepShipping(c, in.DefaultSupplier())
	}
	c.Skipped = append(c.Skipped, broken...)
	slices.SortStableFunc(c.Skipped, func(x, y catalog.Skip) int { return cmp.Compare(x.Line, y.Line) })
	return c, nil
}
