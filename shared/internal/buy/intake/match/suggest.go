package match

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// Suggest adds to each item's hits the listings that fit some other names for it, which a model gave.
// They come after those that are used or likely, and are never likely themselves.
func (m *Matcher) Suggest(hits [][]Hit, names [][]string, limits Limits) {
	const closeEnough, mostAdded = 0.6, 4
	var reworded []doc.Item
	var positions []int
	for i, others := range names {
		if len(others) > 0 {
			reworded, positions = append(reworded, doc.Item{Name: others[0], AnyOf: others[1:]}), append(positions, i)
		}
	}
	for n, r := range m.start(reworded, nil) {
		r.searchNames()
		r.candidates = slices.DeleteFunc(r.candidates, func(c *candidate) bool {
			return c.score < closeEnough || c.mismatch || slices.ContainsFunc(hits[positions[n]], func(h Hit) bool { return h.Rows[0] == c.Rows[0] })
		})
		var added []Hit
		for _, h := range r.choose(Limits{Shown: mostAdded, Most: mostAdded}) {
			added = append(added, Hit{Listing: h.Listing, ByModel: true})
		}
		own, leading := hits[positions[n]], 0
		for leading < len(own) && (own[leading].Likely || own[leading].Used()) {
			leading++
		}
		own = slices.Insert(own, leading, added...)
		hits[positions[n]] = own[:min(len(own), limits.Most)]
	}
}
