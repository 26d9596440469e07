package source

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func (r row) includesTax() bool { return r.Terms != nil && r.Terms.TaxIncluded }

// statesTax reports whether the row's own file says that its price includes tax.
func (r row) statesTax() bool { return r.includesTax() && !r.Terms.TaxPresumed }

// tax returns the rate to add to a supplier's orders. Nothing is added to prices that say they include tax. If that is only
// presumed, a rate that the request gives for this supplier is added. An order has one rate, so prices with and without tax can
// be mixed only if the rate is zero.
func (b *builder) tax(s *seller) money.Decimal {
	net := slices.DeleteFunc(slices.Clone(s.rows), row.includesTax)
	own, given := b.given(s.override, catalog.Tax)
	given = given && own.Tax != "0"
	if given && len(net) < len(s.rows) && !slices.ContainsFunc(s.rows, row.statesTax) {
		b.Warnings = append(b.Warnings, fmt.Sprintf("The %s%% tax that the request gives for %s is added, although a feed's prices usually include tax. If these do, remove it.", own.Tax, s.name))
		return own.Tax
	}
	if len(net) == 0 {
		if given {
			b.Warnings = append(b.Warnings, fmt.Sprintf("%s's prices include tax, so the %s%% that the request gives for it is not added.", s.name, own.Tax))
		}
		return "0"
	}
	// That other prices include tax says nothing of the rate on these.
	untaxed := *s
	untaxed.others = slices.DeleteFunc(slices.Clone(s.others), func(other stated) bool { return other.TaxIncluded })
	rate, _ := b.resolveTerm(&untaxed, catalog.Tax, statedBy(net))
	gross := slices.IndexFunc(s.rows, row.includesTax)
	switch {
	case gross < 0:
		return rate.Tax
	case rate.Tax != "" && rate.Tax != "0":
		here := net[0].place(string(catalog.Tax))
		b.problem(here, fmt.Sprintf("%s's price here needs %s%% tax added, and its price %s includes tax already.", s.name, rate.Tax, elsewhere(s.rows[gross].place(""), here)),
			"One order has one tax rate. Give all of this supplier's prices with tax and a tax of 0%, or all without, or give the two catalogs different suppliers.")
	}
	return "0"
}
