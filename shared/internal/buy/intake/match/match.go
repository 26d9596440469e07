// Package match proposes offers for a whole list of items, for a person to
// confirm. A run never buys what is only proposed: it uses an offer that has
// an item's exact name, or one that somebody has confirmed.
package match

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/search"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Pairing names an item and one supplier's offer.
type Pairing struct {
	Item     string `json:"item"`
	Supplier string `json:"supplier"`
	Key      string `json:"key"`
	Title    string `json:"title" doc:"The offer's title as the person saw it. The answer lapses if the key comes to have another"`
	Variant  string `json:"variant,omitzero"`
}

// An Answer is what a person said of a pairing: the offer will do for the item, or it will not.
type Answer struct {
	Pairing
	Rejected bool `json:"rejected,omitzero"`
}

// Describes reports whether a listing is still the product that the person saw. Suppliers reuse keys, so it compares the
// titles. If either side has no title, it returns true.
func (p Pairing) Describes(l Listing) bool {
	titled := func(o *catalog.Offer) bool { return o.Title != "" }
	if p.Title == "" || p.Title == p.Key && p.Variant == "" || !slices.ContainsFunc(l.Rows, titled) {
		return true
	}
	return slices.ContainsFunc(l.Rows, func(o *catalog.Offer) bool {
		if p.Variant == "" {
			return search.SameProduct(p.Title, o.Title)
		}
		return search.SameProduct(p.Title+", "+p.Variant, o.Title+", "+o.Variant)
	})
}

// Keys returns the keys that some items name under offers and those that some answers are about, folded.
func Keys(items []doc.Item, answers []Answer) map[string]bool {
	keys := map[string]bool{}
	for _, item := range items {
		for _, ref := range item.Offers {
			keys[text.Fold(ref.Key)] = true
		}
	}
	for _, a := range answers {
		keys[text.Fold(a.Key)] = true
	}
	return keys
}

// NamesOf returns an item's name, and then its alternatives.
func NamesOf(item doc.Item) []string { return append([]string{item.Name}, item.AnyOf...) }
