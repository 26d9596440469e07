package suggest

import (
	"cmp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// Names corrects names to the snapshot's spelling, ignoring case and outer spaces as a request does. An exact
// match wins. An unknown or ambiguous name is returned unchanged, so that validation refuses it.
type Names struct {
	s                *doc.Snapshot
	suppliers, items spellings
	offers           map[*doc.Supplier]spellings
}

// NamesIn returns the names of a snapshot.
func NamesIn(s *doc.Snapshot) *Names {
	return &Names{
		s: s, offers: map[*doc.Supplier]spellings{},
		suppliers: spell(s.Source.Suppliers, func(s *doc.Supplier) string { return s.Name }),
		items:     spell(s.Request.Items, func(item *doc.Item) string { return item.Name }),
	}
}

// Supplier spells the name of a supplier.
func (n *Names) Supplier(name string) string { return n.suppliers.of(name) }

// Item spells the name of an item.
func (n *Names) Item(name string) string { return n.items.of(name) }

// offer spells the id of an offer. supplier may be nil.
func (n *Names) offer(supplier *doc.Supplier, id string) string {
	if supplier == nil || id == "" || supplier.Offer(id) != nil {
		return id
	}
	if n.offers[supplier] == nil {
		n.offers[supplier] = spell(supplier.Offers, func(o *doc.Offer) string { return o.ID })
	}
	return n.offers[supplier].of(id)
}

// spellChoice spells a shipping option and a code. The supplier's name for its usual way stands for no option.
func spellChoice(t *doc.Terms, option, code string) doc.Choice {
	c := doc.Choice{
		ShippingOption: spell(t.ShippingOptions, func(o *doc.ShippingOption) string { return o.Name }).of(option),
		DiscountCode:   spell(t.Discounts, func(d *doc.Discount) string { return d.Code }).of(code),
	}
	if t.ShippingOption(c.ShippingOption) == nil && text.Fold(option) == text.Fold(cmp.Or(t.UsualShipping, "standard")) {
		c.ShippingOption = ""
	}
	return c
}

type spellings map[string][]string

func spell[T any](things []T, name func(*T) string) spellings {
	all := make(spellings, len(things))
	for i := range things {
		exact := name(&things[i])
		folded := text.Fold(exact)
		all[folded] = append(all[folded], exact)
	}
	return all
}

func (all spellings) of(name string) string {
	fits := all[text.Fold(name)]
	for _, fit := range fits {
		if len(fits) == 1 || fit == strings.TrimSpace(name) {
			return fit
		}
	}
	return name
}
