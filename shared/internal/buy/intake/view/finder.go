package view

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/trim"
)

// A Finder searches catalogs one after another, and keeps only the best offers.
type Finder struct {
	// Options must have a Limit.
	Options Options
	best    []OfferView
	names   index
}

// Add searches one more catalog, and returns its view without offers or skipped rows.
func (f *Finder) Add(name string, c *catalog.Catalog) *CatalogView {
	v := show(name, c, f.Options, &f.names)
	for _, offer := range v.Offers {
		offer.Catalog = name
		f.best = append(f.best, offer)
	}
	slices.SortStableFunc(f.best, func(x, y OfferView) int { return cmp.Compare(y.Score, x.Score) })
	f.best = slices.Delete(f.best, min(len(f.best), f.Options.Limit), len(f.best))
	v.Offers, v.Skipped, v.Next = nil, nil, 0
	// Copy the strings, so that the text of the whole file can be freed.
	trim.Detach(&f.best)
	trim.Detach(v)
	return v
}

// Best returns the best offers of all the catalogs, best first.
func (f *Finder) Best() []OfferView {
	f.names.chooseKeys(f.best)
	return f.best
}
