package source

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// This file reports shipping that a feed or a page lists by country, and that the request cannot use.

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
