// Package doc defines the documents of a rehearsal: the snapshot, plans,
// conditions, journal entries, cells and the report. It does no I/O and no
// pricing. A document's hash is always that of its stored bytes.
package doc

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The stored formats.
const (
	SnapshotFormat   = "rehearsal.snapshot/2"
	PlanFormat       = "rehearsal.plan/1"
	PlansFormat      = "rehearsal.plans/1"
	ConditionsFormat = "rehearsal.conditions/1"
	JournalFormat    = "rehearsal.journal/1"
	ReportFormat     = "rehearsal.report/1"
)

// The versions of a run's evidence. A snapshot's format decides the version of all that follows
// from it. The report, the brief and the receipts keep their format strings, which scripts
// compare, and give any version after the first in a field called "version".
const (
	// FirstVersion is checked byte for byte, so its wording is frozen, in package format1.
	FirstVersion = 1
	// CurrentVersion is checked by its facts, so its wording may change.
	CurrentVersion = 2
)

const firstSnapshotFormat = "rehearsal.snapshot/1"

// Rules is the version of what happens inside a world. Any change that gives
// a cell other journal bytes needs a new one. Snapshots of earlier rules are still read.
const Rules = 2

// FirstRules know nothing of discounts, shipping options, optional items or extra units.
const FirstRules = 1

// Limits on a request.
const (
	MaxItems     = 1_000
	MaxSuppliers = 1_000
	MaxQuantity  = 1_000_000_000      // of an item, a pack, a minimum or a multiple
	MaxDelay     = 730 * calendar.Day // of a delivery, or of its lateness

	// MaxPairs bounds the pairs of an item and an offer that will do for it, and MaxPairBytes the items' names, once for each pair.
	// MaxSharedPairs bounds the pairs after the first of each offer, which a short request and a small catalog can make many of.
	MaxPairs       = 1_000_000
	MaxSharedPairs = 300_000
	MaxPairBytes   = 32 << 20
	// MaxName is the most bytes in the name of an item or an offer, or in a title.
	MaxName         = 1_000
	MaxSupplierName = 256
)

// A Snapshot is a request and its source, frozen. It holds no real time, path
// or row number, so the same request and offers always give the same bytes.
type Snapshot struct {
	Format   string         `json:"format"`
	Rules    int            `json:"rules"`
	Currency money.Currency `json:"currency"`
	Request  Request        `json:"request"`
	Source   Source         `json:"source"`
	// Carts has the suppliers whose carts a link can fill, sorted by supplier.
	Carts []Cart `json:"carts,omitempty"`
	// Zones holds the request's time zone and every supplier's, sorted by name.
	Zones []calendar.Zone `json:"zones"`
	// ListedCurrencies holds the other currencies in which offers are listed, sorted by code.
	ListedCurrencies []money.Currency `json:"listed_currencies,omitempty"`

	// Hash and SourceHash are set by [ReadSnapshot].
	Hash       canon.Hash `json:"-"`
	SourceHash canon.Hash `json:"-"`

	items map[string]int
}

// A Request says what is needed, with every default filled in.
type Request struct {
	Title string `json:"title,omitzero"`
	Items []Item `json:"items"`
	// Times is the number of sets, such as boards, that the items make up, if the request gives more than one.
	Times int64 `json:"times,omitzero"`
	// Skipped names the items of a shopping list that were left out on purpose.
	Skipped []string     `json:"skipped,omitempty"`
	Budget  money.Amount `json:"budget"`
	// Rates gives what one unit of another currency costs in the budget's.
	Rates   map[string]money.Decimal `json:"rates,omitempty"`
	OrderAt calendar.Instant         `json:"order_at"`
	// OrderNow is true when OrderAt was the real time of the freeze.
	OrderNow    bool             `json:"order_now,omitzero"`
	Deadline    calendar.Instant `json:"deadline"`
	Timezone    string           `json:"timezone"`
	Destination Destination      `json:"destination,omitzero"`
	// Plans names the suppliers whose single-supplier plans are the only ones to test.
	Plans []string `json:"plans,omitempty"`
	// Conditions are the required ones besides as-quoted.
	Conditions []Asked `json:"conditions"`
	// Stress is how many disruptions a generated condition combines.
	Stress int `json:"stress"`
	// StressByDefault lets Stress drop to 0 in a run that would pass a limit.
	StressByDefault bool `json:"stress_by_default,omitzero"`
	// PriceTolerance is a percentage.
	PriceTolerance money.Decimal `json:"price_tolerance"`
	// NoExtraUnits forbids buying more only to reach a threshold, a minimum order or a discount.
	NoExtraUnits bool `json:"no_extra_units,omitzero"`
	// ValidFor is in seconds.
	ValidFor int64 `json:"valid_for"`
}

// An Item is one thing that is needed. Quantity counts units, not packs.
type Item struct {
	Name     string   `json:"item"`
	Quantity int64    `json:"quantity"`
	AnyOf    []string `json:"any_of,omitempty"`
	// Optional marks an item that is bought, in full, only if it fits the budget and the deadline.
	Optional bool `json:"optional,omitzero"`
	// PerSet is the part of Quantity that each of the request's [Request.Times] sets accounts for.
	PerSet int64 `json:"per_set,omitzero"`
	// Description is the person's own words for an item that is named by a part number.
	Description string `json:"description,omitzero"`
	// References are the designators of its places on one board, such as R1 and R7.
	References []string `json:"references,omitempty"`
	// Offers, if there are any, are the only ones that will do, whatever the item is called.
	Offers []OfferRef `json:"offers,omitempty"`
}

// An OfferRef names one supplier's offer by the key that its catalog gives it.
type OfferRef struct {
	Supplier string `json:"supplier"`
	Key      string `json:"key"`
}

// A Destination is where the orders go.
type Destination struct {
	Name string `json:"name,omitzero"`
	// Country is an ISO 3166 code of two letters.
	Country    string `json:"country,omitzero"`
	Street     string `json:"street,omitzero"`
	City       string `json:"city,omitzero"`
	Region     string `json:"region,omitzero"`
	PostalCode string `json:"postal_code,omitzero"`
	Email      string `json:"email,omitzero"`
	Phone      string `json:"phone,omitzero"`
}

// An Asked condition is one as the request gives it. Without a supplier it may
// stand for several.
type Asked struct {
	ID string `json:"id,omitzero"`
	Disruption
}

// Version returns the version of all the evidence that follows from the snapshot.
func (s *Snapshot) Version() int {
	if s.Format == firstSnapshotFormat {
		return FirstVersion
	}
	return CurrentVersion
}

// ListedCurrency returns the currency in which an offer's catalog gives its prices.
func (s *Snapshot) ListedCurrency(o *Offer) money.Currency {
	if o.Listed == "" {
		return s.Currency
	}
	for _, c := range s.ListedCurrencies {
		if c.Code == o.Listed {
			return c
		}
	}
	c, _ := money.Lookup(o.Listed) // A snapshot of the first version does not record the decimals.
	return c
}

// ListedPrice returns, as the shop lists it, the price of an offer that costs each in the budget's currency.
func (s *Snapshot) ListedPrice(o *Offer, each money.Decimal) (money.Currency, money.Decimal) {
	if o.Listed != "" {
		if o.Sale != nil && o.Sale.Each.Compare(each) == 0 {
			return s.ListedCurrency(o), o.Sale.Listed
		}
		for _, price := range o.Prices {
			if price.Each.Compare(each) == 0 {
				return s.ListedCurrency(o), price.Listed
			}
		}
	}
	return s.Currency, each
}

// Item returns the position in the request of the item with a name, or -1.
func (s *Snapshot) Item(name string) int {
	if i, ok := s.items[name]; ok {
		return i
	}
	return -1
}

// Need returns the request's item with a name, which must exist.
func (s *Snapshot) Need(name string) *Item { return &s.Request.Items[s.Item(name)] }

// HasOptional reports whether any item is optional.
func (r *Request) HasOptional() bool {
	return slices.ContainsFunc(r.Items, func(item Item) bool { return item.Optional })
}

// PaidAt returns when orders are paid in a round. The round is the number of fallbacks that the executor has taken.
func (s *Snapshot) PaidAt(round int) calendar.Instant {
	return s.Request.OrderAt.Add(int64(round+1) * 2 * Pace)
}

// Zone returns a zone by name; the empty name is the request's.
func (s *Snapshot) Zone(name string) calendar.Zone {
	if name == "" {
		name = s.Request.Timezone
	}
	for _, zone := range s.Zones {
		if zone.Name == name {
			return zone
		}
	}
	return calendar.Zone{}
}

// Say names an instant as the shopper would at the time of ordering.
func (s *Snapshot) Say(at calendar.Instant) string { return s.Zone("").Say(at, s.Request.OrderAt) }
