package source

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A choice holds the items for which people picked the rows with one key and SKU, and those for which they rejected them.
type choice struct{ picked, rejected []int }

// An UnknownOffer is an entry under an item's offers that no catalog has. Item is the item's position.
type UnknownOffer struct {
	Item int
	doc.OfferRef
}

// applyChoices marks the rows that the items name under offers, and those that people have confirmed or rejected.
func (b *builder) applyChoices() {
	keys := match.Keys(b.Request.Items, b.Answers)
	if len(keys) == 0 {
		return
	}
	listings := match.Listings(b.rowsWith(keys))
	directory := match.NewDirectory(listings, keys)
	positions := map[string]int{}
	for i, item := range b.Request.Items {
		// An item that names its offers takes exactly those, whatever is remembered.
		if item.Offers == nil {
			positions[text.Fold(item.Name)] = i
		}
		for _, ref := range item.Offers {
			found := directory.Find(ref.Supplier, ref.Key)
			if found == nil {
				b.UnknownOffers = append(b.UnknownOffers, UnknownOffer{i, ref})
			}
			for _, at := range found {
				b.choose(listings[at], choice{picked: []int{i}})
			}
		}
	}
	var outdated, barred []string
	for _, a := range b.Answers {
		item, asked := positions[text.Fold(a.Item)]
		if !asked {
			continue
		}
		found, held := directory.Find(a.Supplier, a.Key), directory.FindUnchanged(a.Pairing)
		if a.Rejected {
			// A rejection changes a run only where the offer has the item's exact name.
			held = slices.DeleteFunc(held, func(at int) bool { return !b.hasNameOf(listings[at], item) })
		}
		items := []int{item}
		if twin, split := positions[text.Fold(a.Item+list.OptionalSuffix)]; split && b.Request.Items[twin].Optional {
			items = union(items, []int{twin}) // An answer about an item also holds for its optional units.
		}
		for _, at := range held {
			if a.Rejected {
				b.choose(listings[at], choice{rejected: items})
			} else {
				b.choose(listings[at], choice{picked: items})
			}
		}
		switch {
		case len(held) > 0:
			b.Used = append(b.Used, a)
			if a.Rejected {
				barred = append(barred, fmt.Sprintf("%s's %s has the name of the item %s, but was rejected for it, and is left out", a.Supplier, a.Key, text.Quote(a.Item)))
			}
		case len(found) > 0 && !a.Rejected && !b.hasNameOf(listings[found[0]], item):
			now := listings[found[0]]
			why := fmt.Sprintf("%s's %s was %s when it was confirmed for %s, and is now %s, so it is left out until it is confirmed again",
				a.Supplier, a.Key, text.Quote(withVariant(a.Title, a.Variant)), text.Quote(a.Item), text.Quote(withVariant(now.Title(), now.Variant())))
			outdated, b.whyUnmatched[item] = append(outdated, why), why+"."
		}
	}
	b.warnOfFirstFew(outdated)
	b.warnOfFirstFew(barred)
}

// warnOfFirstFew adds a warning for each of the first few sentences, which have no full stop, and counts the rest.
func (b *builder) warnOfFirstFew(sentences []string) {
	const shown = 5
	for i, sentence := range sentences[:min(len(sentences), shown)] {
		if more := len(sentences) - shown; i == shown-1 && more > 0 {
			sentence += "; the same goes for " + words.Count(more, "other offer")
		}
		b.Warnings = append(b.Warnings, sentence+".")
	}
}

// rowsWith returns the rows that have one of some folded keys as key or SKU, and the rows that share a key with those.
// Bad rows are among them, so that a fault in a chosen offer is reported as that fault.
func (b *builder) rowsWith(keys map[string]bool) (rows []*catalog.Offer) {
	in := func(set map[string]bool, name string) bool {
		b.buffer = text.AppendFold(b.buffer[:0], name)
		return name != "" && set[string(b.buffer)]
	}
	shared := map[string]bool{}
	for _, c := range b.catalogs {
		for names := range c.RowNames {
			if in(keys, names.Key) || in(keys, names.SKU) {
				shared[text.Fold(names.Key)] = true
			}
		}
	}
	for _, c := range b.catalogs {
		for i := range c.Offers {
			if in(shared, c.Offers[i].Key) {
				rows = append(rows, &c.Offers[i])
			}
		}
		for i := range c.Skipped {
			if skip := &c.Skipped[i]; skip.Kind != catalog.NoOffer && in(shared, skip.Key) {
				rows = append(rows, &catalog.Offer{Supplier: skip.Supplier, Names: skip.Names})
			}
		}
	}
	return rows
}

func (b *builder) hasNameOf(l match.Listing, item int) bool {
	return slices.ContainsFunc(l.Rows, func(o *catalog.Offer) bool {
		names := o.All()
		return slices.ContainsFunc(names[:], func(name string) bool { return slices.Contains(b.lookUp(name), item) })
	})
}

func (b *builder) choose(l match.Listing, c choice) {
	s := b.seller(l.Supplier())
	if s.choices == nil {
		s.choices = map[string]choice{}
	}
	for _, o := range l.Rows {
		id := string(match.AppendID(nil, o.Key, o.SKU))
		s.choices[id] = choice{union(s.choices[id].picked, c.picked), union(s.choices[id].rejected, c.rejected)}
	}
}

// withChoices adds to a row's items those that it was confirmed for, and removes those that it was rejected for.
func (b *builder) withChoices(s *seller, names *catalog.Names, items []int) []int {
	if s.choices == nil {
		return items
	}
	b.buffer = match.AppendID(b.buffer[:0], names.Key, names.SKU)
	c := s.choices[string(b.buffer)]
	if c.rejected == nil {
		return b.sharedUnion(items, c.picked)
	}
	var kept []int
	for _, item := range union(items, c.picked) {
		if !slices.Contains(c.rejected, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
