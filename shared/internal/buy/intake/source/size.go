package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// This file keeps a source within its limits. A run's work grows with the number of matching (item, offer) pairs, and a short
// request can have very many, so they are counted before they are built.

// A pairCount counts pairs, and the bytes of their items' names, which a snapshot repeats for each.
type pairCount struct {
	offers, pairs, bytes int
	// ways counts each pair once for every choice of shipping and code.
	ways int
	// widest is the row that matches the most items.
	widest row
}

func (c *pairCount) add(r row, items []doc.Item) {
	c.offers++
	c.pairs += len(r.items)
	for _, i := range r.items {
		c.bytes += len(items[i].Name)
	}
	if len(r.items) > len(c.widest.items) {
		c.widest = r
	}
}

// countPairs adds one offer's pairs to c. Past a limit, it reports a problem and returns false. Runs under the first rules have
// no limits.
func (b *builder) countPairs(c *pairCount, r row) bool {
	c.add(r, b.Request.Items)
	var message, remedy string
	switch {
	case b.FirstRules:
		return true
	case c.pairs-c.offers > doc.MaxSharedPairs:
		message = fmt.Sprintf("Too many items match the same offers: %s alone will do for %s. After each offer's first item, the limit is %s pairs of an item and an offer.",
			text.Quote(c.widest.Key), words.Count(len(c.widest.items), "item"), words.Number(doc.MaxSharedPairs))
		remedy = "Make one item of those that take the same offers, give each a more exact name or any_of, or split the request."
	case c.pairs > doc.MaxPairs:
		message = fmt.Sprintf("The items match too many offers. The limit is %s pairs of an item and an offer.", words.Number(doc.MaxPairs))
		remedy = "Split the request, or use fewer catalogs."
	case c.bytes > doc.MaxPairBytes:
		message = fmt.Sprintf("Counted once for each offer that will do for them, the items' names are past the limit of %d MiB.", doc.MaxPairBytes>>20)
		remedy = "Give the items shorter names, or split the request."
	default:
		return true
	}
	return b.stopAtLimit(c.widest.place(""), message, remedy)
}

// stopAtLimit replaces all problems with one about a limit, and returns false.
func (b *builder) stopAtLimit(at refusal.Place, message, remedy string) bool {
	b.Problems, b.TooLarge = nil, true
	b.problem(at, message, remedy)
	return false
}

// countWays is like countPairs, but counts each pair once for every choice of shipping and code, as the planner does.
func (b *builder) countWays(supplier *doc.Supplier, first row) bool {
	ways := (len(supplier.Terms.ShippingOptions) + 1) * (len(supplier.Terms.Discounts) + 1)
	for n := range supplier.Offers {
		b.built.ways += ways * len(supplier.Offers[n].Items)
	}
	if b.built.ways <= doc.MaxPairs || b.FirstRules {
		return true
	}
	return b.stopAtLimit(first.place("supplier"),
		fmt.Sprintf("There are too many ways to buy the items. The limit is %s pairs of an item and an offer, each counted once for every choice of shipping and code.", words.Number(doc.MaxPairs)),
		"Remove the codes and shipping options that you would not use, or split the request.")
}

// checkNames reports a name of a row that is past its limit. A title is only shown, so it is cut short instead.
func (b *builder) checkNames(r row) {
	for _, name := range [...]struct {
		field, written string
		most           int
	}{{"supplier", r.Supplier, doc.MaxSupplierName}, {"item", r.Key, doc.MaxName}, {"sku", r.SKU, doc.MaxName}, {"mpn", r.MPN, doc.MaxName},
		{"gtin", r.GTIN, doc.MaxName}, {"variant", r.Variant, doc.MaxName}} {
		if len(name.written) > name.most && !b.FirstRules && b.firstReport("long "+name.field+" in "+r.file) {
			b.problem(r.place(name.field), fmt.Sprintf("The %s %s is longer than the limit of %s.", name.field, text.Quote(name.written), words.Count(name.most, "byte")),
				"Shorten it, or check that the column is read as what it holds.")
		}
	}
}

func (b *builder) shortTitle(title string) string {
	if len(title) <= doc.MaxName || b.FirstRules {
		return title
	}
	return strings.ToValidUTF8(title[:doc.MaxName-len("…")], "") + "…"
}

// sameSlice reports whether two lists of items share their memory, as those of rows with one name do.
func sameSlice(x, y []int) bool { return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0]) }

// union joins two sorted lists, and changes neither. It returns one of them if that holds the other.
func union(x, y []int) []int {
	if len(x) < len(y) {
		x, y = y, x
	}
	if sameSlice(x, y) || containsAll(x, y) {
		return x
	}
	both := slices.Concat(x, y)
	slices.Sort(both)
	return slices.Compact(both)
}

// containsAll takes two sorted lists.
func containsAll(all, some []int) bool {
	for _, item := range some {
		at, found := slices.BinarySearch(all, item)
		if !found {
			return false
		}
		all = all[at+1:]
	}
	return true
}

// sharedUnion is [union] with a cache, so that rows which match by the same names share one list.
func (b *builder) sharedUnion(x, y []int) []int {
	const few = 8
	if len(x) == 0 || len(y) == 0 || len(x)+len(y) <= few {
		return union(x, y)
	}
	// A list of items is never changed or resliced, so the address of its first element identifies it.
	key := [2]*int{&x[0], &y[0]}
	if b.unions[key] == nil {
		b.unions[key] = union(x, y)
	}
	return b.unions[key]
}
