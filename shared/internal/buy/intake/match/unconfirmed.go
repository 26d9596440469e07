package match

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/search"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// maxCompared bounds the titles that [Unconfirmed] reads word by word, so that it adds little to a large run.
const maxCompared = 10_000

// Unconfirmed returns, for each item, the likely listings that a run would not use, at the suppliers for which lacks is true.
// In very large catalogs it skips the items with the commonest words, which seldom have a likely match.
func Unconfirmed(catalogs []*catalog.Catalog, items []doc.Item, answers []Answer, lacks func(supplier string, item int) bool) [][]Listing {
	named, passing := prefilter(catalogs, items, answers)
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(len(passing[x]), len(passing[y])) })
	kept, searched := map[*catalog.Offer]bool{}, make([]bool, len(items))
	for _, i := range order {
		if len(kept)+len(passing[i]) > maxCompared {
			break
		}
		for _, o := range passing[i] {
			kept[o] = true
		}
		searched[i] = len(passing[i]) > 0
	}
	for _, o := range named {
		kept[o] = true
	}
	m := newMatcher(rowsOf(catalogs, func(o *catalog.Offer) bool { return kept[o] }))
	rankings := m.start(items, answers)
	for i, r := range rankings {
		if r.effort.titles = min(r.effort.titles, 100); !searched[i] {
			r.effort = effort{}
		}
	}
	markLikely(rankings)
	found := make([][]Listing, len(items))
	for i, r := range rankings {
		slices.SortFunc(r.candidates, byRank)
		for _, c := range r.candidates {
			if c.Likely && !c.Used() && lacks(c.Supplier(), i) {
				found[i] = append(found[i], c.Listing)
			}
		}
	}
	return found
}

// prefilter returns the rows that the items or the answers name, and for each item the rows whose titles could be likely.
func prefilter(catalogs []*catalog.Catalog, items []doc.Item, answers []Answer) (named []*catalog.Offer, passing [][]*catalog.Offer) {
	var filter search.Prefilter
	keys, parts, positions := Keys(items, answers), map[string]bool{}, map[string]int{}
	for i, item := range items {
		positions[text.Fold(item.Name)] = i
		for j, name := range NamesOf(item) {
			if keys[text.Fold(name)], parts[string(search.AppendPartNumber(nil, name))] = true, true; j < maxNames {
				filter.Add(search.Parse(name), i)
			}
		}
	}
	for _, a := range answers {
		if i, asked := positions[text.Fold(a.Item)]; asked && !a.Rejected {
			filter.Add(search.Parse(a.Title), i)
		}
	}
	delete(parts, "")
	var buffer []byte
	isNamed := func(name string) bool {
		if buffer = text.AppendFold(buffer[:0], name); name == "" || keys[string(buffer)] {
			return name != ""
		}
		buffer = search.AppendPartNumber(buffer[:0], name)
		return parts[string(buffer)]
	}
	passing = make([][]*catalog.Offer, len(items))
	var passed []int
	named = rowsOf(catalogs, func(o *catalog.Offer) bool {
		passed = filter.Pass(passed[:0], cmp.Or(o.Title, o.Key))
		for _, i := range passed {
			if rows := passing[i]; len(rows) <= maxCompared && (rows == nil || rows[len(rows)-1] != o) {
				passing[i] = append(rows, o)
			}
		}
		return isNamed(o.Key) || isNamed(o.SKU) || isNamed(o.GTIN) || isNamed(o.MPN)
	})
	return named, passing
}
