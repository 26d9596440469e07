package schemaorg

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/webpage"
)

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
