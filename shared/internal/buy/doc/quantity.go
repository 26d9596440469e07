package doc

import (
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Most returns the most of o that a request for the given units of each item could have reason
// to order for its own sake: enough for each item, or for the last price break.
func (o *Offer) Most(units func(item string) int64) int64 {
	var most int64
	for _, item := range o.Items {
		most += max(o.Covering(units(item)), o.RoundUp(o.Prices[len(o.Prices)-1].From))
	}
	return most
}

// Most returns the most of one of a supplier's offers that a plan may order when extra units are allowed.
func (s *Snapshot) Most(supplier *Supplier, o *Offer) int64 {
	most := o.Most(s.units)
	if s.Rules == FirstRules {
		return most
	}
	return most + o.Reaching(s.Currency, supplier.Terms.HighestThreshold())
}

func (s *Snapshot) units(item string) int64 { return s.Need(item).Quantity }

// HasUseFor reports whether a plan may order a quantity of an offer.
// Few lines hold extra units, so the costly search for their limit comes last.
func (s *Snapshot) HasUseFor(supplier *Supplier, o *Offer, quantity int64) bool {
	return quantity <= o.Most(s.units) || !s.Request.NoExtraUnits && quantity <= s.Most(supplier, o)
}

// Reaching returns the least quantity of o that costs some amount even at its lowest price.
// It returns 0 if the amount is 0, or if the offer is free.
func (o *Offer) Reaching(c money.Currency, goods money.Amount) int64 {
	var lowest money.Decimal
	consider := func(each money.Decimal) {
		if each != "0" && (lowest == "" || each.Compare(lowest) < 0) {
			lowest = each
		}
	}
	for _, price := range o.Prices {
		consider(price.Each)
	}
	if o.Sale != nil {
		consider(o.Sale.Each)
	}
	if goods == 0 || lowest == "" {
		return 0
	}
	return o.RoundUp(int64(sort.Search(MaxQuantity, func(n int) bool { return c.Line(lowest, int64(n)) >= goods })))
}

// HighestThreshold returns the cost of goods beyond which buying more earns nothing:
// it meets the minimum order, and has every discount and all the free shipping.
func (t *Terms) HighestThreshold() money.Amount {
	var free money.Amount
	if t.FreeShippingOver != nil {
		free = *t.FreeShippingOver
	}
	for _, option := range t.ShippingOptions {
		if option.FreeShippingOver != nil {
			free = max(free, *option.FreeShippingOver)
		}
	}
	highest := max(t.MinimumOrder, free)
	for _, d := range t.Discounts {
		highest = max(highest, d.Over)
		switch {
		case free == 0:
		case d.Percent == "":
			highest = max(highest, free.Plus(d.Amount))
		case d.Percent.Compare("100") < 0:
			// Free shipping goes by the goods after the discount.
			enough := func(goods int) bool { return money.Amount(goods)-money.Amount(goods).Percent(d.Percent) >= free }
			highest = max(highest, money.Amount(sort.Search(int(money.Max), enough)))
		}
	}
	return highest
}
