package source

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// Matched reports whether any row, even a bad one, matches the item at a position.
func (b *Built) Matched(item int) bool { return b.matched[item] }

// Supplier returns the source's spelling of a supplier's name, and whether any
// catalog has that supplier.
func (b *Built) Supplier(name string) (string, bool) {
	if s := b.sellers[text.Fold(name)]; s != nil && s.name != "" {
		return s.name, true
	}
	return "", false
}

// Suppliers returns the names of the suppliers in all the catalogs, sorted,
// or only of those that sell some item.
func (b *Built) Suppliers(selling bool) []string {
	var names []string
	for _, s := range b.sellers {
		if s.name != "" && (!selling || len(s.sells) > 0) {
			names = append(names, s.name)
		}
	}
	slices.Sort(names)
	return names
}

// Sells reports whether a supplier has a row, even a bad one, for the item at
// a position, or for any item if that is negative.
func (b *Built) Sells(supplier string, item int) bool {
	s := b.sellers[text.Fold(supplier)]
	return s != nil && (s.sells[item] || item < 0 && len(s.sells) > 0)
}

// Items returns the positions of the items that go by a name in the request,
// or else of those that an offer with that name matches.
func (b *Built) Items(name string) []int {
	if items := b.wanted[text.Fold(name)]; items != nil {
		return items
	}
	return b.known[text.Fold(name)]
}

// WhyUnmatched explains why the item at a position has lost an offer, such as an outdated confirmation, or returns "".
func (b *Built) WhyUnmatched(item int) string { return b.whyUnmatched[item] }
