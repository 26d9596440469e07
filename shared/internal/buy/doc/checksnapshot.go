package doc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// check validates what a snapshot's readers assume. A person's mistakes are caught earlier; this guards against a forged bundle.
func (s *Snapshot) check() error {
	r := &s.Request
	switch {
	case impossible(s.Currency) || slices.ContainsFunc(s.ListedCurrencies, impossible):
		return errors.New("its currency has an impossible number of decimals")
	case len(r.Items) == 0 || len(r.Items) > MaxItems || len(s.items) != len(r.Items):
		return errors.New("its items are missing, too many or repeated")
	case !inRange(r.Budget) || r.OrderAt <= 0 || r.Deadline < r.OrderAt:
		return errors.New("its budget, order time or deadline is impossible")
	case r.Stress < 0 || r.Stress > 2 || r.ValidFor <= 0:
		return errors.New("its stress or validity is impossible")
	case len(s.Zone("").Offsets) == 0:
		return errors.New("it lacks the request's time zone")
	case !ascending(s.Source.Suppliers, func(s *Supplier) string { return s.Name }):
		return errors.New("its suppliers are not sorted by name")
	case s.Rules == FirstRules && s.hasLaterTerms():
		return errors.New("it has discounts, shipping options, quotes, optional items or a word on extra units, which its rules do not know")
	}
	for _, zone := range s.Zones {
		if !ascending(zone.Offsets, func(o *calendar.Offset) calendar.Instant { return o.From }) ||
			slices.ContainsFunc(zone.Offsets, func(o calendar.Offset) bool { return max(o.Seconds, -o.Seconds) >= calendar.Day }) {
			return fmt.Errorf("zone %s has impossible offsets", zone.Name)
		}
	}
	for _, item := range r.Items {
		if item.Name == "" || !countable(item.Quantity) {
			return fmt.Errorf("item %q has no name or an impossible quantity", item.Name)
		}
	}
	for _, asked := range r.Conditions {
		if err := s.CheckDisruption(asked.Disruption); err != nil {
			return err
		}
	}
	for i := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[i]
		if err := s.checkSupplier(supplier); err != nil {
			return fmt.Errorf("supplier %q: %w", supplier.Name, err)
		}
	}
	return nil
}

// hasLaterTerms reports whether s says anything that [FirstRules] have no meaning for.
func (s *Snapshot) hasLaterTerms() bool {
	return s.Request.NoExtraUnits || s.Request.HasOptional() ||
		slices.ContainsFunc(s.Source.Suppliers, func(supplier Supplier) bool {
			t := &supplier.Terms
			return t.UsualShipping != "" || len(t.ShippingOptions) > 0 || len(t.Discounts) > 0 || t.Live
		})
}

// CheckDisruption reports whether d can happen in a world of this snapshot.
func (s *Snapshot) CheckDisruption(d Disruption) error {
	switch {
	case !slices.Contains(Mishaps, d.Kind), d.Kind == CodeRefused && s.Rules == FirstRules:
		return fmt.Errorf("%q is no kind of disruption", d.Kind)
	case d.Supplier != "" && s.Source.Supplier(d.Supplier) == nil:
		return fmt.Errorf("a disruption names %q, which sells none of the items", d.Supplier)
	case d.Item != "" && s.Item(d.Item) < 0:
		return fmt.Errorf("a disruption names %q, which is not an item", d.Item)
	case d.Left < 0 || d.Delay < 0 || d.Delay > MaxDelay || d.To != "" && d.Percent != "":
		return fmt.Errorf("a %s has an impossible size", d.Kind)
	}
	return nil
}

func (s *Snapshot) checkSupplier(supplier *Supplier) error {
	t := &supplier.Terms
	switch {
	case supplier.Name == "":
		return errors.New("it has no name")
	case !inRange(t.Shipping) || !inRange(t.MinimumOrder) || t.FreeShippingOver != nil && !inRange(*t.FreeShippingOver):
		return errors.New("its terms have an impossible amount")
	case len(s.Zone(t.Timezone).Offsets) == 0:
		return errors.New("its time zone is missing")
	case !slices.IsSorted(t.Holidays) || !ascending(supplier.Offers, func(o *Offer) string { return o.ID }):
		return errors.New("its holidays or offers are not sorted")
	}
	if err := t.checkChoices(); err != nil {
		return err
	}
	for i := range supplier.Offers {
		if o := &supplier.Offers[i]; !s.sound(o) || !t.soundExceptions(o.Exceptions) {
			return fmt.Errorf("offer %q is impossible", o.ID)
		}
	}
	if err := supplier.checkRefused(); err != nil {
		return err
	}
	return supplier.checkQuotes()
}

func (t *Terms) checkChoices() error {
	switch {
	case len(t.Discounts) > MaxDiscounts || !ascending(t.Discounts, func(d *Discount) string { return d.Code }):
		return errors.New("its discounts are too many, repeated or not sorted by code")
	case len(t.ShippingOptions) > MaxShippingOptions || !ascending(t.ShippingOptions, func(o *ShippingOption) string { return o.Name }):
		return errors.New("its shipping options are too many, repeated or not sorted by name")
	}
	for _, d := range t.Discounts {
		if d.Code == "" || !inRange(d.Amount) || !inRange(d.Over) || d.Percent != "" && (d.Amount != 0 || d.Percent.Compare("100") > 0) {
			return fmt.Errorf("discount %q is impossible", d.Code)
		}
	}
	for _, o := range t.ShippingOptions {
		if o.Name == "" || o.Name == t.UsualShipping || !o.Delivery.sound() ||
			!inRange(o.Shipping) || o.FreeShippingOver != nil && !inRange(*o.FreeShippingOver) {
			return fmt.Errorf("shipping option %q is impossible", o.Name)
		}
	}
	return nil
}

func (t *Terms) soundExceptions(exceptions []OptionException) bool {
	return ascending(exceptions, func(e *OptionException) string { return e.Name }) &&
		!slices.ContainsFunc(exceptions, func(e OptionException) bool {
			return t.ShippingOption(e.Name) == nil || !inRange(e.Shipping) || e.Delivery != nil && !e.Delivery.sound()
		})
}

// longest gives the largest count of each unit of delivery time.
var longest = map[Unit]int64{Minutes: MaxDelay / calendar.Minute, Days: MaxDelay / calendar.Day, BusinessDays: MaxDelay / calendar.Day, OnDate: 0}

func (d Delivery) sound() bool {
	most, known := longest[d.Unit]
	timed := d.By != 0 || d.At != 0
	return known && d.Count >= 0 && d.Count <= most && d.By >= 0 && d.By < calendar.Day && d.At >= 0 && (!timed || d.Unit == OnDate)
}

func (s *Snapshot) sound(o *Offer) bool {
	return o.Delivery.sound() &&
		o.ID != "" && countable(o.Pack) && countable(o.Multiple) && inRange(o.Shipping) && (o.Stock == nil || *o.Stock >= 0) &&
		len(o.Prices) > 0 && countable(o.Prices[0].From) && countable(o.Prices[len(o.Prices)-1].From) &&
		ascending(o.Prices, func(p *Price) int64 { return p.From }) &&
		ascending(o.Items, func(item *string) string { return *item }) &&
		!slices.ContainsFunc(o.Items, func(item string) bool { return s.Item(item) < 0 })
}

func impossible(c money.Currency) bool { return c.Digits < 0 || c.Digits > 4 }

func inRange(a money.Amount) bool { return a >= 0 && a <= money.Max }

func countable(n int64) bool { return n >= 1 && n <= MaxQuantity }

// ascending reports whether list is sorted by key, with no key twice.
func ascending[T any, K cmp.Ordered](list []T, key func(*T) K) bool {
	for i := 1; i < len(list); i++ {
		if key(&list[i-1]) >= key(&list[i]) {
			return false
		}
	}
	return true
}
