package view

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/trim"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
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

var seed = maphash.MakeSeed()

// An index pairs every name of some offers with its offer's title. It holds hashes, so that the catalogs can be freed.
type index struct {
	entries []struct{ name, title uint64 }
	buffer  []byte
}

func (x *index) hash(name string) uint64 {
	x.buffer = text.AppendFold(x.buffer[:0], name)
	return maphash.Bytes(seed, x.buffer)
}

func (x *index) add(names *catalog.Names) {
	title := x.hash(cmp.Or(names.Title, names.Key))
	for _, name := range names.All() {
		if name != "" {
			x.entries = append(x.entries, struct{ name, title uint64 }{x.hash(name), title})
		}
	}
}

// chooseKeys gives each offer the first of its names that matches nothing with
// another title. One shop's 101 may be a tent, and another's a peg.
func (x *index) chooseKeys(offers []OfferView) {
	type use struct {
		title        uint64
		seen, shared bool
	}
	names := func(o *OfferView) []string { return []string{o.Item, o.SKU, o.GTIN, o.MPN, o.Title} }
	uses := make(map[uint64]use, len(offers))
	for i := range offers {
		for _, name := range names(&offers[i]) {
			uses[x.hash(name)] = use{}
		}
	}
	for _, e := range x.entries {
		if u, wanted := uses[e.name]; wanted {
			uses[e.name] = use{title: e.title, seen: true, shared: u.shared || u.seen && u.title != e.title}
		}
	}
	for i := range offers {
		o := &offers[i]
		all := names(o)
		at := slices.IndexFunc(all, func(name string) bool { return name != "" && !uses[x.hash(name)].shared })
		o.Key, o.KeyShared = all[max(at, 0)], at < 0
	}
}
