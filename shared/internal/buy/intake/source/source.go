// Package source builds a snapshot's source: the offers that match a request,
// with their suppliers' terms. Nothing in it depends on the order of rows or
// catalogs, or on a product that the request cannot use.
package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Want is the part of a request that its source depends on. If the request has problems, Currency and OrderAt may be zero,
// and the checks that need them are skipped.
type Want struct {
	Request  *doc.Request
	Currency money.Currency
	// Zones holds the request's zone first, and any others that are already captured.
	Zones []calendar.Zone
	// Overrides replace the catalogs' terms, and are keyed by folded supplier name.
	Overrides map[string]Given
	// Default fills in what is missing.
	Default Given
	// FirstRules asks for the source as [doc.FirstRules] read catalogs, with no discounts or shipping options.
	FirstRules bool
	// Live allows suppliers to be asked for quotes. Their terms may then lack a fee or a time, which the shop will give.
	Live bool
	// AllStock keeps every stock that a catalog gives, even one that is more than the request could use.
	AllStock bool
	// LostRates means that a missing rate has been reported already.
	LostRates bool
	// Answers are the matches that people have confirmed or rejected.
	Answers []match.Answer
}

// Given holds terms from the request, and where they stand. Terms is nil if it gives none.
type Given struct {
	Terms *catalog.Terms
	Place refusal.Place
}

// A Catalog is one that was read, and what to call it.
type Catalog struct {
	*catalog.Catalog
	// Label is for problems, and Name for warnings.
	Label, Name string
}

// Built is the result of [Build]. Its source is valid only if there are no problems.
type Built struct {
	Source doc.Source
	// Carts is sorted by supplier. NoCarts names the suppliers for which the request wants none.
	Carts   []doc.Cart
	NoCarts []string
	// Zones is sorted by name.
	Zones    []calendar.Zone
	Problems []refusal.Problem
	Warnings []string
	// TooLarge means that the work stopped at a limit. That is then the only problem, and nothing else is complete.
	TooLarge bool
	// Used holds the answers that affected the source.
	Used []match.Answer
	// UnknownOffers are left for the caller to report.
	UnknownOffers []UnknownOffer

	catalogs []Catalog
	// sellers holds every supplier of every catalog, by folded name.
	sellers map[string]*seller
	// wanted maps each folded name in the request to its items, and known does so for the names of matching rows.
	wanted, known map[string][]int
	matched       []bool
	// whyUnmatched is keyed by the item's position.
	whyUnmatched map[int]string
	usedRates    map[string]money.Decimal
}

type builder struct {
	*Built
	Want
	spellings map[string]*seller
	buffer    []byte
	zones     map[string]calendar.Zone
	// reported keeps a problem that many rows share from being said for each.
	reported map[string]bool
	remarks  map[remark]*tally
	// unions is the cache of [builder.sharedUnion], and units has each item's quantity by its name.
	unions map[[2]*int][]int
	units  map[string]int64
	// built counts the pairs of the offers that have been merged.
	built pairCount
}

// Build matches a request against catalogs. An item that matches nothing is
// left for the caller to report.
func Build(want Want, catalogs []Catalog) *Built {
	b := &builder{
		Built: &Built{catalogs: catalogs, sellers: map[string]*seller{}, known: map[string][]int{}, whyUnmatched: map[int]string{}},
		Want:  want, spellings: map[string]*seller{}, zones: map[string]calendar.Zone{},
		reported: map[string]bool{}, remarks: map[remark]*tally{}, unions: map[[2]*int][]int{}, units: map[string]int64{},
	}
	for _, item := range want.Request.Items {
		b.units[item.Name] = item.Quantity
	}
	b.zones[want.Request.Timezone] = want.Zones[0]
	if b.match(); b.TooLarge {
		return b.Built
	}
	var used []*seller
	for _, s := range b.sellers {
		if len(s.rows) > 0 {
			used = append(used, s)
		}
	}
	slices.SortFunc(used, func(x, y *seller) int { return cmp.Compare(x.name, y.name) })
	if len(used) > doc.MaxSuppliers {
		message := fmt.Sprintf("The items match offers from %s, and the limit is %s.", words.Count(len(used), "supplier"), words.Number(doc.MaxSuppliers))
		b.problem(used[doc.MaxSuppliers].rows[0].place("supplier"), message, "Use catalogs with fewer suppliers.")
		return b.Built
	}
	for _, s := range used {
		terms := b.terms(s)
		supplier := doc.Supplier{Name: s.name, Terms: terms, Offers: b.offers(s, terms)}
		if b.TooLarge || !b.countWays(&supplier, s.rows[0]) {
			return b.Built
		}
		if !s.listsOptions {
			b.warnOfSlowRows(&supplier)
		}
		if !b.FirstRules {
			b.warnOfUnusedShipping(s)
		}
		b.Source.Suppliers = append(b.Source.Suppliers, supplier)
	}
	b.Built.Zones = slices.SortedFunc(maps.Values(b.zones), func(x, y calendar.Zone) int { return cmp.Compare(x.Name, y.Name) })
	b.sayRemarks()
	return b.Built
}

func (b *builder) problem(at refusal.Place, message, remedy string) {
	b.Problems = append(b.Problems, refusal.Problem{Place: at, Message: message, Remedy: remedy})
}

func (b *builder) firstReport(subject string) bool {
	reported := b.reported[subject]
	b.reported[subject] = true
	return !reported
}

// A remark is the format of a warning that may apply to many offers. Its %s takes the first of them.
type remark string

const (
	undated    remark = "%s is a preorder with no date, so it counts as out of stock"
	badLink    remark = "The link of %s is not a plain http or https address, and is left out"
	regional   remark = "%s has shipping fees for parts of the country, which count only if the destination gives its region or postal_code"
	notShipped remark = "%s is not shipped to the destination, so it counts as out of stock"
	slowOffer  remark = "%s. If it is slow to leave the shop, give it an available_from date"
	noCost     remark = "%s is listed at a price of 0"
)

type tally struct {
	first string
	count int
}

func (b *builder) remark(r remark, supplier, offer string) {
	if b.remarks[r] == nil {
		b.remarks[r] = &tally{first: supplier + "'s " + offer}
	}
	b.remarks[r].count++
}

func (b *builder) sayRemarks() {
	for _, r := range slices.Sorted(maps.Keys(b.remarks)) {
		warning := fmt.Sprintf(string(r), b.remarks[r].first)
		if more := b.remarks[r].count - 1; more > 0 {
			warning += "; the same goes for " + words.Count(more, "other offer")
		}
		b.Warnings = append(b.Warnings, warning+".")
	}
}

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
