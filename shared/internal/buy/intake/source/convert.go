package source

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// convert returns a price in the budget's currency, exactly.
func (b *builder) convert(price money.Decimal, currency string, at refusal.Place) money.Decimal {
	budget := b.Currency.Code
	switch rate, ok := b.Request.Rates[currency]; {
	case budget == "" || price == "0":
		return price
	case currency == budget:
	case ok:
		price = price.Times(rate)
		b.UseRate(currency, rate)
	case currency == "":
		if b.firstReport("currency of " + at.File) {
			b.problem(at, "It is not said which currency this is in.", "Set currency on this catalog in the request, or write its code.")
		}
	case !b.LostRates && b.firstReport("rate of "+currency):
		b.problem(at, fmt.Sprintf("This is in %s, the budget is in %s, and there is no rate between them.", currency, budget),
			fmt.Sprintf("Add rates: {%s: …} to the request, with what one %s costs in %s.", currency, currency, budget))
	}
	if b.Currency.Line(price, 1) > money.Max {
		b.problem(at, "The amount is above the limit of "+b.Currency.Format(money.Max)+", which is 10^15 minor units.", "Correct it.")
	}
	return price
}

// amount returns a fee or a threshold in the budget's minor units, rounded half up.
func (b *builder) amount(p value.Price, rowCurrency string, at refusal.Place) money.Amount {
	return b.Currency.Line(b.convert(p.Amount, p.Sign.Code(rowCurrency, b.Currency.Code), at), 1)
}

// KeepUsedRates returns the rates that converted something, and warns of the others. An unused rate is a problem if a catalog's
// symbol, such as "$", was read as the budget's currency but could mean the rate's.
func (b *Built) KeepUsedRates(rates map[string]money.Decimal, budget string) map[string]money.Decimal {
	for _, code := range slices.Sorted(maps.Keys(rates)) {
		if b.usedRates[code] != "" || code == budget {
			continue
		}
		b.Warnings = append(b.Warnings, "The rate for "+code+" is not used, since nothing that could be bought is priced in "+code+".")
		for _, c := range b.catalogs {
			for _, supplier := range slices.Sorted(maps.Keys(c.Symbols)) {
				if sign := c.Symbols[supplier]; sign.Code() == code && sign.Allows(budget) && b.Sells(supplier, -1) {
					b.Problems = append(b.Problems, refusal.Problem{
						Place:   refusal.Place{File: c.Label, Field: "currency"},
						Message: fmt.Sprintf("Its prices in %s could be in %s, like the budget, or in %s, for which a rate is given.", sign, budget, code),
						Remedy:  "Set currency on this catalog in the request.",
					})
				}
			}
		}
	}
	return b.usedRates
}
