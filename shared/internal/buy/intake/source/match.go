package source

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A seller is a supplier, however its name is spelled.
type seller struct {
	// name is the spelling that sorts first among the matching rows, or any if none match.
	name, folded string
	// override holds the request's terms for it, and fallback those that fill in what is missing.
	override, fallback Given
	rows               []row
	// checkout is the UCP address that sorts first among the shops that its rows came from.
	checkout string
	// live means that it is asked for quotes. hasFee and hasTime mean that all its rows have these without asking.
	live, hasFee, hasTime bool
	// listsOptions means that its shipping options are made of the services of its rows.
	listsOptions bool
	// unusedCountries are those, sorted, for which its rows list shipping that the destination cannot use.
	unusedCountries []string
	// others are the terms that any catalog states for it, in matching rows or not.
	others []stated
	// sells holds the items that any of its rows match, even bad ones.
	sells map[int]bool
	// lastMatched holds the items of its last matching row, which are in sells already.
	lastMatched []int
	// faulty holds the fields for which one of its rows has been reported as bad.
	faulty map[string]bool
	// itemsByKey gives, for each folded key, the items that its rows match by each of [catalog.Names.All].
	itemsByKey map[string]*[5][]int
	// choices holds the confirmations and rejections of its rows, by folded key and SKU.
	choices map[string]choice
}

type row struct {
	*catalog.Offer
	file  string
	items []int
	cart  *doc.CartAddress
	// services are the shipping services that reach the destination.
	services []catalog.Service
}

func (r row) title() string { return withVariant(r.Title, r.Variant) }

func withVariant(title, variant string) string {
	if variant == "" || title == "" {
		return title
	}
	return title + " (" + variant + ")"
}

func (r row) place(field string) refusal.Place {
	return refusal.Place{File: r.file, Line: r.Line, Field: field}
}

func (b *builder) seller(spelling string) *seller {
	s := b.spellings[spelling]
	if s == nil {
		folded := text.Fold(spelling)
		if s = b.sellers[folded]; s == nil {
			s = &seller{name: spelling, folded: folded, override: b.Overrides[folded], fallback: b.Default}
			b.sellers[folded] = s
		}
		b.spellings[spelling] = s
	}
	return s
}

// match finds the rows that match the items, and groups them by supplier. It looks up each name once.
func (b *builder) match() {
	b.wanted, b.matched = map[string][]int{}, make([]bool, len(b.Request.Items))
	for i, item := range b.Request.Items {
		if item.Offers != nil {
			// Its name matches no offer, but a condition may still call it by that.
			b.known[text.Fold(item.Name)] = []int{i}
			continue
		}
		for _, name := range match.NamesOf(item) {
			b.wanted[text.Fold(name)] = union(b.wanted[text.Fold(name)], []int{i})
		}
	}
	b.applyChoices()
	for _, c := range b.catalogs {
		for i := range c.Offers {
			b.noteItemsOfKey(&c.Offers[i])
		}
	}
	var counted pairCount
	for _, c := range b.catalogs {
		for i := range c.Offers {
			o := &c.Offers[i]
			s := b.seller(o.Supplier)
			items := b.itemsOf(s, &o.Names)
			if items == nil {
				continue
			}
			if len(s.rows) == 0 || o.Supplier < s.name {
				s.name = o.Supplier
			}
			if c.Checkout != "" && (s.checkout == "" || c.Checkout < s.checkout) {
				s.checkout = c.Checkout
			}
			r := row{Offer: o, file: c.Label, items: items, cart: c.Cart}
			// A row for a larger quantity may be only a price break. It is counted once that is known.
			if o.Prices[0].From == 1 && !b.countPairs(&counted, r) {
				return
			}
			b.checkNames(r)
			s.rows = b.appendSold(s.rows, r)
			b.noteMatch(s, &o.Names, items)
		}
	}
	for _, c := range b.catalogs {
		b.gatherTerms(c)
		b.reportQuestions(c)
		b.reportBadRows(c)
	}
}

// appendSold appends a row as it is sold to the destination. One that is not
// shipped there stays in the source, with no stock.
func (b *builder) appendSold(rows []row, r row) []row {
	o, to := r.Offer, b.Request.Destination
	if o.DependsOnRegion(to) {
		b.remark(regional, o.Supplier, o.Key)
	}
	r.Offer, r.services = o.To(to)
	if b.noteUnusedShipping(o, r.Offer); r.Offer == nil {
		b.remark(notShipped, o.Supplier, o.Key)
		closed := *o
		closed.Availability, closed.Delivery = catalog.OutOfStock, doc.Delivery{Unit: doc.BusinessDays, Count: 1}
		closed.Shipping = []catalog.Fee{{Price: value.Price{Amount: "0"}}}
		r.Offer = &closed
	} else if b.FirstRules {
		for _, r.Offer = range o.CopiesTo(to) {
			rows = append(rows, r)
		}
		return rows
	}
	return append(rows, r)
}

func (b *builder) lookUp(name string) []int {
	if name == "" {
		return nil
	}
	b.buffer = text.AppendFold(b.buffer[:0], name)
	return b.wanted[string(b.buffer)]
}

func (b *builder) noteItemsOfKey(o *catalog.Offer) {
	for i, name := range o.All() {
		if i == 0 {
			continue
		}
		items := b.lookUp(name)
		if items == nil {
			continue
		}
		s, key := b.seller(o.Supplier), text.Fold(o.Key)
		if s.itemsByKey == nil {
			s.itemsByKey = map[string]*[5][]int{}
		}
		if s.itemsByKey[key] == nil {
			s.itemsByKey[key] = new([5][]int)
		}
		s.itemsByKey[key][i] = b.sharedUnion(s.itemsByKey[key][i], items)
	}
}

// itemsOf returns the items that a row matches, sorted. A blank name is taken from the other rows with its key, since a price
// break seldom repeats the title.
func (b *builder) itemsOf(s *seller, names *catalog.Names) (items []int) {
	var itemsByKey *[5][]int
	if s.itemsByKey != nil {
		b.buffer = text.AppendFold(b.buffer[:0], names.Key)
		itemsByKey = s.itemsByKey[string(b.buffer)]
	}
	for i, name := range names.All() {
		if name == "" && itemsByKey != nil {
			items = b.sharedUnion(items, itemsByKey[i])
		} else {
			items = b.sharedUnion(items, b.lookUp(name))
		}
	}
	return b.withChoices(s, names, items)
}

func (b *builder) noteMatch(s *seller, names *catalog.Names, items []int) {
	if s.sells == nil {
		s.sells = map[int]bool{}
	}
	if !sameSlice(items, s.lastMatched) {
		for _, i := range items {
			b.matched[i], s.sells[i] = true, true
		}
		s.lastMatched = items
	}
	for _, name := range names.All() {
		if name != "" {
			name = text.Fold(name)
			b.known[name] = union(b.known[name], items)
		}
	}
}

func (b *builder) gatherTerms(c Catalog) {
	type statement struct {
		*seller
		*catalog.Terms
		currency string
	}
	seen := map[statement]bool{}
	add := func(supplier string, terms *catalog.Terms, currency string, line int) {
		s := b.seller(supplier)
		if key := (statement{s, terms, currency}); terms != nil && len(s.rows) > 0 && !seen[key] {
			seen[key] = true
			s.others = append(s.others, stated{terms, currency, refusal.Place{File: c.Label, Line: line}})
		}
	}
	// Matching rows are included. That is harmless, since others is used only for terms that they do not give.
	for i := range c.Offers {
		o := &c.Offers[i]
		add(o.Supplier, o.Terms, o.Currency, o.Line)
	}
	for _, t := range c.Terms {
		add(t.Supplier, t.Terms, t.Currency, t.Line)
	}
}
