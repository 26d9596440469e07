package doc

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Remedy is a change to a request for which no plan qualifies, after which one would.
// It sets only the fields that it changes.
type Remedy struct {
	// ID is unique among a run's remedies, and names it to "rehearsal again".
	ID string `json:"id"`
	// Says gives the change and its result in a sentence, and in another which optional items its total covers.
	Says string `json:"says"`

	// Drop names the items to leave out.
	Drop     []string         `json:"drop,omitempty"`
	Budget   money.Amount     `json:"budget,omitzero"`
	Deadline calendar.Instant `json:"deadline,omitzero"`
	// Times is the number of sets, such as boards, that can be bought.
	Times int64 `json:"times,omitzero"`
	// Quantities gives the lower quantities of items of which too little can be had.
	Quantities map[string]int64 `json:"quantities,omitempty"`
	ExtraUnits bool             `json:"extra_units,omitzero"`

	// Total and Arrives are those of the cheapest plan that was found with the change.
	Total   money.Amount     `json:"total"`
	Arrives calendar.Instant `json:"arrives"`
}

// With returns the snapshot that a remedy would lead to if no catalog changed, for a planner to try
// the remedy on. It shares its memory and its hash with s, so it is not to be stored.
func (s *Snapshot) With(remedy *Remedy) *Snapshot {
	changed := *s
	r := &changed.Request
	r.Budget, r.Deadline = max(r.Budget, remedy.Budget), max(r.Deadline, remedy.Deadline)
	r.NoExtraUnits = r.NoExtraUnits && !remedy.ExtraUnits
	r.Items, changed.items = nil, make(map[string]int, len(s.items))
	dropped := make(map[string]bool, len(remedy.Drop))
	for _, name := range remedy.Drop {
		dropped[name] = true
	}
	for _, item := range s.Request.Items {
		if remedy.Times != 0 {
			r.Times, item.Quantity = remedy.Times, item.Quantity-item.PerSet*(s.Request.Times-remedy.Times)
		}
		if quantity, lowered := remedy.Quantities[item.Name]; lowered {
			item.Quantity = quantity
		}
		if item.Quantity > 0 && !dropped[item.Name] {
			changed.items[item.Name], r.Items = len(r.Items), append(r.Items, item)
		}
	}
	if len(r.Items) < len(s.Request.Items) {
		changed.forgetMissingItems()
	}
	return &changed
}

// forgetMissingItems removes the offers, suppliers, named plans and conditions that concern only items
// which the request no longer has. It changes none of the lists in place.
func (s *Snapshot) forgetMissingItems() {
	missing := func(item string) bool { return s.Item(item) < 0 }
	before := s.Source
	s.Source.Suppliers = nil
	for _, supplier := range before.Suppliers {
		offers := make([]Offer, 0, len(supplier.Offers))
		for _, o := range supplier.Offers {
			if slices.ContainsFunc(o.Items, missing) {
				o.Items = slices.DeleteFunc(slices.Clone(o.Items), missing)
			}
			if len(o.Items) > 0 {
				offers = append(offers, o)
			}
		}
		if supplier.Offers = offers; len(offers) > 0 {
			s.Source.Suppliers = append(s.Source.Suppliers, supplier)
		}
	}
	idle := func(supplier string) bool {
		return before.Supplier(supplier) != nil && s.Source.Supplier(supplier) == nil
	}
	s.Request.Plans = slices.DeleteFunc(slices.Clone(s.Request.Plans), idle)
	s.Request.Conditions = slices.DeleteFunc(slices.Clone(s.Request.Conditions), func(c Asked) bool {
		return c.Item != "" && missing(c.Item) || idle(c.Supplier)
	})
}
