package source

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A seller is a supplier, however its name is spelled.
type seller struct {
	// name is the least spelling among the matching rows, or any if none match.
	name, folded string
	// override holds the request's terms for it, and fallback those that fill in what is missing.
	override, fallback Given
	// rows are its offers that match.
	rows []row
	// checkout is the least UCP address among the shops that its rows were read from.
	checkout string
	// live means that it is asked. hasFee and hasTime say what somebody has typed for all of its rows.
	live, hasFee, hasTime bool
	// listsOptions means that its shipping options are made of the services of its rows.
	listsOptions bool
	// unusedCountries are those, sorted, for which its rows list shipping that the destination cannot use.
	unusedCountries []string
	// others are the terms that stand anywhere else.
	others []stated
	// sells holds the items that any of its rows match, even bad ones.
	sells map[int]bool
	// lastMatched holds the items of its last matching row, which are in sells already.
	lastMatched []int
	// faulty holds the fields in which a bad row of its has been reported.
	faulty map[string]bool
	// kin gives, by folded key, the items that were matched by each other name.
	kin map[string]*[5][]int
	// choices holds what people said of its rows, by folded key and SKU.
	choices map[string]choice
}

// A row is an offer that matches some items.
type row struct {
	*catalog.Offer
	file  string
	items []int
	// cart is that of its catalog.
	cart *doc.CartAddress
	// services are the ways in which it reaches the destination.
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

// match sorts every row of every catalog to its supplier, with one lookup a name.
func (b *builder) match() {
	b.wanted, b.matched = map[string][]int{}, make([]bool, len(b.Request.Items))
	for i, item := range b.Request.Items {
		if item.Offers != nil {
			// Its name matches no offer, but a condition may still call it by that.
			b.known[text.Fold(item.Name)] = []int{i}
			continue
		}
		for _, name := range append([]string{item.Name}, item.AnyOf...) {
			b.wanted[text.Fold(name)] = union(b.wanted[text.Fold(name)], []int{i})
		}
	}
	b.applyChoices()
	for _, c := range b.catalogs {
		for i := range c.Offers {
			b.noteKin(&c.Offers[i])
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
			if o.Prices[0].From == 1 && !b.admit(&counted, r) {
				return
			}
			b.checkNames(r)
			s.rows = b.appendSold(s.rows, r)
			b.noteMatch(s, &o.Names, items)
		}
	}
	for _, c := range b.catalogs {
		b.gatherTerms(c)
		b.ask(c)
		b.judgeSkipped(c)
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

// noteKin records the items that an offer matches by a name other than its key.
func (b *builder) noteKin(o *catalog.Offer) {
	for i, name := range o.All() {
		if i == 0 {
			continue
		}
		items := b.lookUp(name)
		if items == nil {
			continue
		}
		s, key := b.seller(o.Supplier), text.Fold(o.Key)
		if s.kin == nil {
			s.kin = map[string]*[5][]int{}
		}
		if s.kin[key] == nil {
			s.kin[key] = new([5][]int)
		}
		s.kin[key][i] = b.sharedUnion(s.kin[key][i], items)
	}
}

// itemsOf returns the items that a row will do for, sorted. A name that it
// leaves blank is taken from the other rows with its key, since a price break
// seldom repeats the title.
func (b *builder) itemsOf(s *seller, names *catalog.Names) (items []int) {
	var kin *[5][]int
	if s.kin != nil {
		b.buffer = text.AppendFold(b.buffer[:0], names.Key)
		kin = s.kin[string(b.buffer)]
	}
	for i, name := range names.All() {
		if name == "" && kin != nil {
			items = b.sharedUnion(items, kin[i])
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
	if !same(items, s.lastMatched) {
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

// gatherTerms collects what a catalog states of the suppliers that are used.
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
	// Matching rows come along, and do no harm: these count only where those are silent.
	for i := range c.Offers {
		o := &c.Offers[i]
		add(o.Supplier, o.Terms, o.Currency, o.Line)
	}
	for _, t := range c.Terms {
		add(t.Supplier, t.Terms, t.Currency, t.Line)
	}
}
