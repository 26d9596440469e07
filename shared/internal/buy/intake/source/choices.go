package source

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// This file resolves a supplier's discount codes and shipping options.

// standardOption is the name of the option that stands for a supplier's usual way of shipping.
const standardOption = "standard"

func (b *builder) discounts(s *seller, matching []stated) (discounts []doc.Discount) {
	from, _ := b.resolveTerm(s, catalog.Discounts, matching)
	for _, d := range from.Discounts {
		discount := doc.Discount{Code: d.Code, Percent: d.Percent}
		if d.Over.Amount != "" {
			discount.Over = b.amount(d.Over, from.currency, from.place)
		}
		if d.Percent == "" {
			if discount.Amount = b.amount(d.Amount, from.currency, from.place); discount.Amount == 0 {
				continue // It is less than half of the smallest coin.
			}
		}
		if d.Bare && d.Amount.Amount.Compare("100") <= 0 && b.firstReport("bare discount "+d.Code+" "+string(d.Amount.Amount)) {
			b.Warnings = append(b.Warnings, fmt.Sprintf("%s's code %s is read as %s off. For a percentage write %s%%, and for an amount add its currency.",
				s.name, d.Code, b.Currency.Format(discount.Amount), d.Amount.Amount))
		}
		discounts = append(discounts, discount)
	}
	return discounts
}

// options returns a supplier's shipping options, sorted by name, and the name of its usual shipping. Options stated for the
// supplier override those that its offers list, which override the default.
func (b *builder) options(s *seller, matching []stated) (options []doc.ShippingOption, usual string) {
	if !s.hasOwn(catalog.ShippingOptions) {
		options, usual = b.listedOptions(s)
	}
	if s.listsOptions = options != nil; !s.listsOptions {
		return b.statedOptions(s, matching)
	}
	if slices.ContainsFunc(options, func(o doc.ShippingOption) bool { return text.Fold(o.Name) == text.Fold(usual) }) {
		usual = ""
	}
	return options, usual
}

// statedOptions returns a supplier's stated shipping options, sorted by name, except its usual shipping. That one's fee and
// time become the seller's own, so call this before resolving its other terms.
func (b *builder) statedOptions(s *seller, matching []stated) (options []doc.ShippingOption, usual string) {
	from, _ := b.resolveTerm(s, catalog.ShippingOptions, matching)
	if len(from.ShippingOptions) == 0 {
		return nil, ""
	}
	for _, o := range from.ShippingOptions {
		option := doc.ShippingOption{Name: o.Name, Shipping: b.amount(o.Shipping, from.currency, from.place), Delivery: o.Delivery}
		if o.FreeShippingOver.Amount != "" {
			option.FreeShippingOver = new(b.amount(o.FreeShippingOver, from.currency, from.place))
		}
		b.checkDate(s, o.Delivery, from)
		options = append(options, option)
	}
	at := slices.IndexFunc(options, func(o doc.ShippingOption) bool { return text.Fold(o.Name) == standardOption })
	hasFee := s.states(catalog.Shipping) || slices.ContainsFunc(s.rows, func(r row) bool { return b.ownFee(r) != nil })
	hasTime := s.states(catalog.Delivery) || slices.ContainsFunc(s.rows, func(r row) bool { return r.Delivery.Unit != "" })
	switch {
	case at >= 0 && from.Terms == b.Default.Terms:
		s.fallback = withUsual(s.fallback, from, at, true)
	case at >= 0:
		s.override = withUsual(s.override, from, at, from.Terms == s.override.Terms)
	case hasFee && hasTime:
		return options, ""
	default:
		cheapest := slices.MinFunc(options, func(x, y doc.ShippingOption) int { return cmp.Compare(x.Shipping, y.Shipping) })
		at = slices.IndexFunc(options, func(o doc.ShippingOption) bool { return o.Name == cheapest.Name })
		s.override = withUsual(s.override, from, at, true)
		if hasFee || hasTime {
			b.Warnings = append(b.Warnings, fmt.Sprintf("%s does not give both a fee and a delivery time for its usual shipping, so its cheapest option, %s, takes their place.", s.name, cheapest.Name))
		}
	}
	usual = options[at].Name
	return slices.Delete(options, at, at+1), usual
}

func (s *seller) hasOwn(term catalog.Term) bool {
	return says(s.override.Terms, term) || slices.ContainsFunc(s.others, func(other stated) bool { return says(other.Terms, term) })
}

// states is like hasOwn, but also counts the default terms.
func (s *seller) states(term catalog.Term) bool {
	return s.hasOwn(term) || says(s.fallback.Terms, term)
}

func says(t *catalog.Terms, term catalog.Term) bool { return t != nil && t.Say(term, "") != "" }

// withUsual returns a request's terms with the fee, time and threshold of from's option at a position. Unless replace is set,
// it fills in only those that are missing.
func withUsual(g Given, from stated, option int, replace bool) Given {
	var terms catalog.Terms
	if g.Terms != nil {
		terms = *g.Terms
	} else {
		g.Place = from.place
	}
	// A request's amounts are in the budget's currency unless they name another.
	signed := func(p value.Price) value.Price {
		if p.Amount != "" {
			p.Sign = value.Sign(p.Sign.Code(from.currency))
		}
		return p
	}
	o := from.ShippingOptions[option]
	if replace {
		terms.Shipping, terms.Delivery = signed(o.Shipping), o.Delivery
		terms.FreeShippingOver = cmp.Or(signed(o.FreeShippingOver), terms.FreeShippingOver)
	} else {
		terms.Shipping, terms.Delivery = cmp.Or(terms.Shipping, signed(o.Shipping)), cmp.Or(terms.Delivery, o.Delivery)
		terms.FreeShippingOver = cmp.Or(terms.FreeShippingOver, signed(o.FreeShippingOver))
	}
	return Given{Terms: &terms, Place: g.Place}
}

// afterOwnHandling returns an offer's own delivery time for each option that its handling time makes later.
func (b *builder) afterOwnHandling(s *seller, rows []row, options []doc.ShippingOption) (exceptions []doc.OptionException) {
	slowest := slices.MaxFunc(rows, func(x, y row) int { return cmp.Compare(x.Handling, y.Handling) })
	if slowest.Handling == 0 {
		return nil
	}
	handled := *slowest.Offer
	handled.Delivery, slowest.Offer = doc.Delivery{}, &handled // The option's time replaces the row's own.
	for _, option := range options {
		if d := b.afterHandling(s, slowest, option.Delivery); d != option.Delivery {
			exceptions = append(exceptions, doc.OptionException{Name: option.Name, Delivery: &d})
		}
	}
	return exceptions
}

// warnOfSlowRows warns if an option promises one time for offers whose usual times differ. The slower offers may be slow to
// leave the shop, and faster shipping would not help then.
func (b *builder) warnOfSlowRows(supplier *doc.Supplier) {
	if len(supplier.Terms.ShippingOptions) == 0 {
		return
	}
	byTime := func(x, y doc.Offer) int { return cmp.Compare(b.approxMinutes(x.Delivery), b.approxMinutes(y.Delivery)) }
	fastest, slowest := slices.MinFunc(supplier.Offers, byTime), slices.MaxFunc(supplier.Offers, byTime)
	if byTime(fastest, slowest) == 0 {
		return
	}
	for _, option := range supplier.Terms.ShippingOptions {
		if slowest.Exception(option.Name) == nil && b.approxMinutes(option.Delivery) < b.approxMinutes(slowest.Delivery) {
			b.remark(slowOffer, supplier.Name, fmt.Sprintf("%s takes %s, longer than its other offers, but is taken to arrive in %s by %s",
				slowest.ID, slowest.Delivery, option.Delivery, option.Name))
			return
		}
	}
}

// approxMinutes estimates how long a delivery takes, to tell which of two is slower.
func (b *builder) approxMinutes(d doc.Delivery) int64 {
	const day = 24 * 60
	switch d.Unit {
	case doc.Days:
		return d.Count * day
	case doc.BusinessDays:
		return (d.Count + d.Count/5*2) * day
	case doc.OnDate:
		today, _ := b.Want.Zones[0].Local(b.Request.OrderAt)
		return int64(d.Date-today) * day
	}
	return d.Count
}
