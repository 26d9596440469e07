package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// This file builds a supplier's shipping options from the services that a feed or a page lists for each offer,
// and reports those that the request cannot use.

type listedOption struct {
	doc.ShippingOption
	// better counts the rows for which it could be faster or cheaper than the usual shipping.
	better int
	// alwaysFree means that every row with it has a threshold for it.
	alwaysFree bool
}

// listedOptions returns the options that the seller's rows list, sorted by name, and the name of its usual way if they agree on one.
// Each has the lowest fee and the shortest time of any row. The other rows get exceptions.
func (b *builder) listedOptions(s *seller) (options []doc.ShippingOption, usual string) {
	byName := map[string]*listedOption{}
	for _, r := range s.rows {
		for _, service := range r.services {
			if service.Delivery.Unit != "" {
				b.noteService(byName, r, service)
			} else if !service.Usual && b.firstReport("untimed service of "+s.folded) {
				b.Warnings = append(b.Warnings, fmt.Sprintf("%s's shipping service %s has no transit time, so no plan uses it. To use it, set %s in the request.",
					s.name, text.Quote(service.Name), setting(s, catalog.ShippingOptions, "[{name: …, shipping: …, delivery: …}]")))
			}
		}
	}
	useful := slices.DeleteFunc(slices.Collect(maps.Values(byName)), func(o *listedOption) bool { return o.better == 0 })
	slices.SortFunc(useful, func(x, y *listedOption) int {
		return cmp.Or(cmp.Compare(y.better, x.better), cmp.Compare(x.Delivery.Count, y.Delivery.Count), cmp.Compare(x.Shipping, y.Shipping), cmp.Compare(x.Name, y.Name))
	})
	if len(useful) > doc.MaxShippingOptions {
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s lists %d further ways to ship. Plans choose among the %d that serve the most offers, and of those the fastest.",
			s.name, len(useful), doc.MaxShippingOptions))
		useful = useful[:doc.MaxShippingOptions]
	}
	for _, o := range useful {
		if !o.alwaysFree {
			o.FreeShippingOver = nil
		}
		options = append(options, o.ShippingOption)
	}
	slices.SortFunc(options, func(x, y doc.ShippingOption) int { return cmp.Compare(x.Name, y.Name) })
	if folded := func(r row) string { return text.Fold(r.usualService()) }; options != nil && sole(s.rows, folded) != "" {
		usual = least(s.rows, row.usualService)
	}
	return options, usual
}

func (b *builder) noteService(byName map[string]*listedOption, r row, service catalog.Service) {
	at := r.place(string(catalog.Shipping))
	fee := b.amount(service.Price, r.Currency, at)
	o := byName[text.Fold(service.Name)]
	if o == nil {
		o = &listedOption{ShippingOption: doc.ShippingOption{Name: service.Name, Shipping: fee, Delivery: service.Delivery}, alwaysFree: true}
		byName[text.Fold(service.Name)] = o
	}
	o.Name, o.Shipping, o.Delivery.Count = min(o.Name, service.Name), min(o.Shipping, fee), min(o.Delivery.Count, service.Delivery.Count)
	if service.Better {
		o.better++
	}
	if service.FreeOver.Amount == "" {
		o.alwaysFree = false
	} else if over := b.amount(service.FreeOver, r.Currency, at); o.FreeShippingOver == nil || over > *o.FreeShippingOver {
		o.FreeShippingOver = &over
	}
}

func (r row) usualService() string {
	if len(r.services) == 0 || !r.services[0].Usual {
		return ""
	}
	return r.services[0].Name
}

func (m *merger) listedExceptions() (exceptions []doc.OptionException) {
	for _, option := range m.terms.ShippingOptions {
		e, name := doc.OptionException{Name: option.Name, Unavailable: true}, text.Fold(option.Name)
		for _, r := range m.rows {
			for _, service := range r.services {
				if service.Delivery.Unit == "" || text.Fold(service.Name) != name {
					continue
				}
				e.Unavailable = false
				if fee := m.amount(service.Price, r.Currency, r.place(string(catalog.Shipping))); fee > option.Shipping {
					e.Shipping = max(e.Shipping, fee)
				}
				if service.Delivery.Count > cmp.Or(e.Delivery, &option.Delivery).Count {
					e.Delivery = &service.Delivery
				}
			}
		}
		if e != (doc.OptionException{Name: option.Name}) {
			exceptions = append(exceptions, e)
		}
	}
	return exceptions
}

// noteUnusedShipping records the countries that an offer ships to, if the destination has no country or the offer has no fee
// for it. local is the offer as it is sold to the destination.
func (b *builder) noteUnusedShipping(listed, local *catalog.Offer) {
	country := b.Request.Destination.Country
	if len(listed.Shipping) == 0 || country != "" && (local == nil || b.ownFee(row{Offer: local}) != nil) {
		return
	}
	if countries := listed.Countries(); !slices.Contains(countries, country) {
		s := b.seller(listed.Supplier)
		s.unusedCountries = append(s.unusedCountries, countries...)
		slices.Sort(s.unusedCountries)
		s.unusedCountries = slices.Compact(s.unusedCountries)
	}
}

// askForCountry reports, once for a seller, that a row lacks a term because the request names no country.
// It returns false if that is not the cause.
func (b *builder) askForCountry(s *seller, r row, term catalog.Term) bool {
	gives := func(f catalog.Fee) bool {
		return f.Country != "" && (term == catalog.Shipping && f.Price.Amount != "" || term == catalog.Delivery && f.Delivery.Unit != "")
	}
	if b.Request.Destination.Country != "" || len(s.unusedCountries) == 0 || !slices.ContainsFunc(r.Shipping, gives) {
		return false
	}
	if b.firstReport("country of " + s.folded) {
		b.problem(r.place(string(term)), s.sayNoCountry()+".", s.giveCountry())
	}
	return true
}

func (s *seller) sayNoCountry() string {
	return fmt.Sprintf("%s gives its shipping by country (%s), and the request names no country", s.name, words.List(s.unusedCountries))
}

func (s *seller) giveCountry() string {
	return fmt.Sprintf("Give the destination's country, as in destination: {country: %s}.", s.unusedCountries[0])
}

// warnOfUnusedShipping says that other terms have taken the place of the shipping that a seller's offers list.
func (b *builder) warnOfUnusedShipping(s *seller) {
	switch country := b.Request.Destination.Country; {
	case len(s.unusedCountries) == 0 || b.reported["country of "+s.folded]:
	case country == "":
		b.Warnings = append(b.Warnings, s.sayNoCountry()+", so no plan uses those fees, times or faster services. "+s.giveCountry())
	default:
		b.Warnings = append(b.Warnings, fmt.Sprintf("Some of %s's offers list shipping to %s and no fee to %s, so no plan uses those fees, times or faster services.",
			s.name, words.List(s.unusedCountries), country))
	}
	if !s.hasOwn(catalog.ShippingOptions) {
		return
	}
	var replaced []string
	for _, r := range s.rows {
		for _, service := range r.services {
			if service.Better {
				replaced = append(replaced, service.Name)
			}
		}
	}
	if slices.Sort(replaced); replaced != nil {
		b.Warnings = append(b.Warnings, fmt.Sprintf("The shipping options that are given for %s replace those that its offers list (%s), so no plan uses those. To use them, remove the given ones.",
			s.name, words.List(slices.Compact(replaced))))
	}
}
