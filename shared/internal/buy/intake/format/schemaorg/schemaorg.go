// Package schemaorg reads schema.org's products and offers from JSON-LD, and from
// whatever package webpage finds in an HTML page.
package schemaorg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/webpage"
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

// ReadPage is the [catalog.Reader] of an HTML page about products. A page often says
// the same in several ways, so the first that gives an offer is read, and no other:
// JSON-LD, then microdata, then OpenGraph.
func ReadPage(in *catalog.Input) (*catalog.Catalog, error) {
	source, err := in.Markup()
	if err != nil {
		return nil, err
	}
	page, err := webpage.Scan(source)
	if err != nil {
		return nil, err
	}
	best, err := read(in, "schema.org", page.Scripts, page.Broken)
	if err != nil || len(best.Offers) > 0 {
		return best, err
	}
	items, err := page.Microdata()
	if err != nil {
		return nil, err
	}
	next, err := read(in, "microdata", items, nil)
	if err != nil || len(next.Offers) > 0 {
		return next, err
	}
	if len(best.Skipped)+len(best.Terms) == 0 || slices.ContainsFunc(next.Skipped, hasNoSurePrice) {
		best = next
	}
	// OpenGraph would give the lowest price of a range, or one of two that disagree, as if it were sure.
	if !slices.ContainsFunc(best.Skipped, hasNoSurePrice) {
		if next, err = read(in, "opengraph", page.OpenGraph(), nil); err != nil || len(next.Offers) > 0 || len(best.Skipped) == 0 {
			best = next
		}
	}
	if err == nil && len(best.Offers)+len(best.Skipped)+len(best.Terms) == 0 {
		return nil, catalog.ErrOtherFormat
	}
	return best, err
}

// hasNoSurePrice reports whether a skipped entry gives a price, but none that any buyer can count on.
func hasNoSurePrice(skip catalog.Skip) bool {
	why := skip.Why()
	return why == onlyARange || why == notASale || why == membersOnly || strings.HasPrefix(why, twoPrices)
}
