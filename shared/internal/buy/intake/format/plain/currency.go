package plain

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

func (r *reader) readCurrency() {
	cell := r.cell(currency)
	if isBlank(cell) {
		return
	}
	if cell != r.lastCurrency {
		sign, fault := value.ParseSign(cell)
		if fault != nil {
			r.fault(currency.String(), fault.Say("currency", cell), fault.Remedy)
			return
		}
		r.lastCurrency, r.lastSign = cell, sign
	}
	r.sign = r.lastSign
}

// currencyCode returns the row's currency. If neither the row nor the request names one
// exactly, it returns the row's sign, which resolveCurrencies replaces later.
func (r *reader) currencyCode() string {
	if !r.sign.IsCode() && r.in.Currency != "" && r.sign.Allows(r.in.Currency) {
		return r.in.Currency
	}
	return string(r.sign)
}

// resolveCurrencies gives a currency to the rows that name none, or only a symbol: their supplier's, or else the budget's.
func (r *reader) resolveCurrencies() {
	c := r.catalog
	open := func(code string) bool { return !value.Sign(code).IsCode() }
	if !slices.ContainsFunc(c.Terms, func(t catalog.SupplierTerms) bool { return open(t.Currency) }) && !anyOpen(c.Offers) {
		return
	}
	s := currencyResolver{reader: r, named: map[string]*consensus[value.Sign]{}, warned: map[value.Sign]bool{}}
	for i := range c.Offers {
		s.see(c.Offers[i].Supplier, c.Offers[i].Currency)
	}
	for _, t := range c.Terms {
		s.see(t.Supplier, t.Currency)
	}
	kept := c.Offers[:0]
	for i := range c.Offers {
		o, ok := &c.Offers[i], true
		if open(o.Currency) {
			o.Currency, ok = s.resolve(o.Supplier, value.Sign(o.Currency))
		}
		if ok {
			kept = append(kept, *o)
			continue
		}
		r.fault(currency.String(), "The row does not say which currency its price is in, and the other rows do not settle it.",
			"Fill in a currency column, or set currency on this catalog in the request.")
		r.skip(catalog.Skip{Line: o.Line, Kind: catalog.BadOffer, Supplier: o.Supplier, Names: o.Names})
	}
	c.Offers = kept
	for i := range c.Terms {
		if t := &c.Terms[i]; open(t.Currency) {
			t.Currency, _ = s.resolve(t.Supplier, value.Sign(t.Currency))
		}
	}
}

func anyOpen(offers []catalog.Offer) bool {
	for i := range offers {
		if !value.Sign(offers[i].Currency).IsCode() {
			return true
		}
	}
	return false
}

type currencyResolver struct {
	*reader
	// named is keyed by the supplier's folded name.
	named map[string]*consensus[value.Sign]
	// foreign means that some row is not in the budget's currency.
	foreign bool
	warned  map[value.Sign]bool
}

func (s *currencyResolver) of(seller string) *consensus[value.Sign] {
	s.key = text.AppendFold(s.key[:0], seller)
	seen := s.named[string(s.key)]
	if seen == nil {
		seen = new(consensus[value.Sign])
		s.named[string(s.key)] = seen
	}
	return seen
}

func (s *currencyResolver) see(seller, code string) {
	sign := value.Sign(code)
	if sign == "" {
		return
	}
	seen := s.of(seller)
	if !seen.first.Refine(sign) {
		seen.mixed = true
	}
	s.foreign = s.foreign || !sign.Allows(s.in.Budget)
}

func (s *currencyResolver) resolve(seller string, sign value.Sign) (code string, ok bool) {
	sign.Refine(s.of(seller).only())
	if sign.IsCode() {
		return string(sign), true
	}
	code = sign.Code(s.in.Budget)
	if sign == "" && s.foreign || sign != "" && code == "" {
		return "", false
	}
	if sign != "" {
		if s.catalog.Symbols == nil {
			s.catalog.Symbols = map[string]value.Sign{}
		}
		if _, noted := s.catalog.Symbols[seller]; !noted {
			s.catalog.Symbols[strings.Clone(seller)] = sign
		}
	}
	if !s.warned[sign] {
		s.warned[sign] = true
		switch {
		case code == "":
			s.catalog.Warn("It does not say which currency its prices are in.")
		case sign == "":
			s.catalog.Warn("Prices that name no currency are read as %s, the budget's.", code)
		case code != sign.Code() || code != s.in.Budget:
			s.catalog.Warn("Prices in %s are read as %s. If that is wrong, set currency on this catalog.", sign, code)
		}
	}
	return code, true
}
