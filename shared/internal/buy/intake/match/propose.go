package match

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/search"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Hit is a listing that may do for an item.
type Hit struct {
	Listing
	// Likely means that it is safe to confirm without a close look.
	Likely bool
	// Exact means that it has one of the item's names. Confirmed and Rejected are what a person said.
	Exact, Confirmed, Rejected bool
	// ByModel means that it was found by the words of a model.
	ByModel bool
}

// Used reports whether a run would use the hit as things stand.
func (h Hit) Used() bool { return h.Confirmed || h.Exact && !h.Rejected }

// A Matcher holds the listings of some catalogs. It is not safe for concurrent use.
type Matcher struct {
	listings []Listing
	// suppliers gives each listing's supplier as a number from 0.
	suppliers []int
	// best is reusable space for each supplier's best hits in one search.
	best  [][]search.RoughHit
	index *search.Index
	// titles holds the titles that have been read, by the position of their listings.
	titles map[int]*search.Title
}

// New indexes the offers of some catalogs.
func New(catalogs []*catalog.Catalog) *Matcher {
	return newMatcher(rowsOf(catalogs, func(*catalog.Offer) bool { return true }))
}

func rowsOf(catalogs []*catalog.Catalog, keep func(*catalog.Offer) bool) (rows []*catalog.Offer) {
	for _, c := range catalogs {
		for i := range c.Offers {
			if keep(&c.Offers[i]) {
				rows = append(rows, &c.Offers[i])
			}
		}
	}
	return rows
}

func newMatcher(rows []*catalog.Offer) *Matcher {
	m := &Matcher{listings: Listings(rows), titles: map[int]*search.Title{}}
	m.suppliers = make([]int, len(m.listings))
	numbers := map[string]int{}
	var folded []byte
	for at, l := range m.listings {
		folded = text.AppendFold(folded[:0], l.Supplier())
		number, known := numbers[string(folded)]
		if !known {
			number, numbers[string(folded)] = len(numbers), len(numbers)
		}
		m.suppliers[at] = number
	}
	m.index = search.NewIndex(len(m.listings), func(at int) (title, variant, partNumber string) {
		l := m.listings[at]
		return l.Title(), l.Variant(), l.named().MPN
	})
	m.best = make([][]search.RoughHit, len(numbers))
	return m
}

func (m *Matcher) title(at int) *search.Title {
	const mostKept = 50_000
	t := m.titles[at]
	if t == nil {
		if len(m.titles) == mostKept {
			clear(m.titles)
		}
		l := m.listings[at]
		t = search.NewTitle(l.Title(), l.Variant(), l.named().MPN)
		m.titles[at] = t
	}
	return t
}

// Limits say how many hits an item gets.
type Limits struct {
	// Shown is the usual number. Hits that are used, likely or rejected may bring that up to Most.
	Shown, Most int
}

// Propose returns the hits for each item, the best first.
func (m *Matcher) Propose(items []doc.Item, answers []Answer, limits Limits) [][]Hit {
	rankings := m.start(items, answers)
	markLikely(rankings)
	// takenBy counts the items that each listing is likely for.
	takenBy := map[int]int{}
	for _, r := range rankings {
		for _, c := range r.candidates {
			if c.Likely {
				takenBy[c.at]++
			}
		}
	}
	hits := make([][]Hit, len(items))
	for i, r := range rankings {
		for _, c := range r.candidates {
			// A listing that is likely for another item is seldom right for this one.
			if !c.Likely && takenBy[c.at] > 0 {
				c.score *= 0.5
			}
		}
		r.followBest(takenBy)
		hits[i] = r.choose(limits)
	}
	return hits
}

func markLikely(rankings []*ranking) {
	// mostTerms gives, for each listing, the most terms of any item that it fits well.
	mostTerms := map[int]int{}
	for _, r := range rankings {
		r.searchNames()
		r.followConfirmed()
		for _, c := range r.candidates {
			if c.score >= 0.8 && !c.Rejected {
				mostTerms[c.at] = max(mostTerms[c.at], r.queries[0].Terms())
			}
		}
	}
	for _, r := range rankings {
		for _, c := range r.candidates {
			// Where a list has both "water" and "sparkling water", the first does not mean the second.
			if !c.Used() && !c.samePart && mostTerms[c.at] > r.queries[0].Terms() {
				c.Likely = false
			}
		}
	}
}

// start returns a ranking for each item, with the listings that have its names and those that people have answered about.
func (m *Matcher) start(items []doc.Item, answers []Answer) []*ranking {
	rankings := make([]*ranking, len(items))
	byItem := map[string][]*ranking{}
	for i, item := range items {
		rankings[i] = &ranking{Matcher: m, item: item, byPosition: map[int]*candidate{}, effort: effortFor(len(items))}
		byItem[text.Fold(item.Name)] = append(byItem[text.Fold(item.Name)], rankings[i])
	}
	directory := NewDirectory(m.listings, Keys(items, answers))
	for _, a := range answers {
		for _, at := range directory.FindUnchanged(a.Pairing) {
			for _, r := range byItem[text.Fold(a.Item)] {
				c := r.candidate(at)
				c.Confirmed, c.Rejected = !a.Rejected, a.Rejected
			}
		}
	}
	for _, r := range rankings {
		for _, ref := range r.item.Offers {
			for _, at := range directory.Find(ref.Supplier, ref.Key) {
				c := r.candidate(at)
				c.Confirmed, c.Rejected = true, false
			}
		}
	}
	m.findNames(rankings)
	return rankings
}

// A nameSearch is a ranking that looks for one name. from is the confirmed candidate whose part number that is, or nil for a
// name of the item itself.
type nameSearch struct {
	*ranking
	from *candidate
}

// trusts reports whether a candidate with the part number is the same product. Two makers may use one number, and shops often
// give one to every size and colour, so the title must agree with from's too.
func (s nameSearch) trusts(c *candidate, byGTIN bool) bool {
	if s.from == nil {
		return true
	}
	if s.suppliers[c.at] == s.suppliers[s.from.at] && c.Variant() != s.from.Variant() {
		return false
	}
	f := search.Parse(s.from.Title() + ", " + s.from.Variant()).Fit(s.title(c.at))
	return !f.Conflicts && !f.Accessory && (byGTIN || f.Named)
}

// findNames adds the listings that have one of an item's names, or its part number in another spelling.
// The part number of a confirmed listing serves as the item's own.
func (m *Matcher) findNames(rankings []*ranking) {
	// mostNamed bounds the listings for one item, where thousands have one title.
	const mostNamed = 500
	exact, parts := map[string][]nameSearch{}, map[string][]nameSearch{}
	note := func(index map[string][]nameSearch, name string, s nameSearch) {
		if known := index[name]; name != "" && (known == nil || known[len(known)-1].ranking != s.ranking) {
			index[name] = append(known, s)
		}
	}
	for _, r := range rankings {
		for _, name := range NamesOf(r.item) {
			note(exact, text.Fold(name), nameSearch{ranking: r})
			note(parts, string(search.AppendPartNumber(nil, name)), nameSearch{ranking: r})
		}
		for _, c := range r.candidates {
			if c.Confirmed {
				note(parts, string(search.AppendPartNumber(nil, c.named().GTIN)), nameSearch{r, c})
				note(parts, string(search.AppendPartNumber(nil, c.named().MPN)), nameSearch{r, c})
			}
		}
	}
	var buffer []byte
	for at, l := range m.listings {
		for _, o := range l.Rows {
			for _, name := range o.All() {
				if name == "" {
					continue
				}
				buffer = text.AppendFold(buffer[:0], name)
				for _, r := range exact[string(buffer)] {
					if len(r.candidates) < mostNamed {
						r.candidate(at).Exact = true
					}
				}
				if len(parts) == 0 || name == o.Title && strings.Contains(name, " ") {
					continue
				}
				buffer = search.AppendPartNumber(buffer[:0], name)
				for _, r := range parts[string(buffer)] {
					if len(r.candidates) < mostNamed {
						// A short code of a shop's own may mean anything at another shop.
						c := r.candidate(at)
						c.score, c.samePart = 0.9, c.samePart || (name == o.MPN || len(buffer) >= 7) && r.trusts(c, name == o.GTIN)
					}
				}
			}
		}
	}
}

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
