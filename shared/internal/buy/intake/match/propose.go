package match

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/search"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
)

// A Hit is a listing that may do for an item.
type Hit struct {
	Listing
	// Likely means that it is safe to confirm without a close look.
	Likely bool
	// Exact means that it has one of the item's names, and Confirmed and Rejected are what a person said.
	Exact, Confirmed, Rejected bool
	ByModel                    bool
	score                      int
}

// A Matcher holds the listings of some catalogs.
type Matcher struct{ listings []Listing }

// New returns a matcher for the offers of some catalogs.
func New(catalogs []*catalog.Catalog) *Matcher {
	var rows []*catalog.Offer
	for _, c := range catalogs {
		for i := range c.Offers {
			rows = append(rows, &c.Offers[i])
		}
	}
	return &Matcher{listings: Listings(rows)}
}

// Propose returns up to limit hits for each item, the best first.
func (m *Matcher) Propose(items []doc.Item, answers []Answer, limit int) [][]Hit {
	keys := map[string]bool{}
	for _, a := range answers {
		keys[text.Fold(a.Key)] = true
	}
	for _, item := range items {
		for _, ref := range item.Offers {
			keys[text.Fold(ref.Key)] = true
		}
	}
	d := NewDirectory(m.listings, keys)
	all := make([][]Hit, len(items))
	for i, item := range items {
		said := map[int]bool{}
		for _, a := range answers {
			for _, at := range d.Holds(a.Pairing) {
				if text.Fold(a.Item) == text.Fold(item.Name) {
					said[at] = !a.Rejected
				}
			}
		}
		for _, ref := range item.Offers {
			for _, at := range d.Find(ref.Supplier, ref.Key) {
				said[at] = true
			}
		}
		query := search.Parse(item.Name)
		for at, l := range m.listings {
			yes, answered := said[at]
			names := l.named().All()
			hit := Hit{Listing: l, Confirmed: yes, Rejected: answered && !yes, score: query.Score(&l.named().Names)}
			hit.Exact = slices.ContainsFunc(names[:], func(name string) bool { return text.Fold(name) == text.Fold(item.Name) })
			if hit.Likely = !hit.Rejected && (hit.Exact || yes); hit.Likely {
				hit.score += 1 << 30
			}
			if hit.score > 0 {
				all[i] = append(all[i], hit)
			}
		}
		slices.SortStableFunc(all[i], func(x, y Hit) int { return cmp.Compare(y.score, x.score) })
		all[i] = all[i][:min(len(all[i]), limit)]
	}
	return all
}
