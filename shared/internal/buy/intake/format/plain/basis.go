package plain

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A basis is what a table's numbers count, where that is not whole packs before tax.
type basis struct {
	// inUnits marks the columns that count the units in a pack.
	inUnits [roleCount]bool
	// per is how many units a price is for, or 0 for a whole pack.
	per int64
	// cents means that prices are in hundredths, and gross that they include tax.
	cents, gross bool
}

// readPer returns how many units the row's price is for, or 0 for a whole pack.
func (r *reader) readPer() int64 {
	cell := r.cell(pricePer)
	switch {
	case isBlank(cell):
		return r.per
	case cell == "E":
		return 1
	case cell == "C":
		return 100
	case cell == "M":
		return 1000
	}
	if u, ok := goods.ParseUnit(cell); ok && u.Count == 1 && !strings.ContainsAny(cell, "023456789") && u.Kind != goods.Piece {
		return 0
	} else if ok && u.Kind != goods.Measure {
		return u.Count
	}
	// What stands around the number, as in "per 100" or "100 m", names the units.
	per := parse(r, pricePer, cmp.Or(numberIn.FindString(cell), cell), value.Notation.Quantity)
	if r.unit.Kind == goods.Container {
		per *= r.packSize
	}
	return per
}

var numberIn = regexp.MustCompile(`\d+([.,'’ ]\d+)*`)

// priceOfPacks converts an offer's prices to the cost of one whole pack, with any discount, surcharge and tax amount applied.
func (r *reader) priceOfPacks(o *catalog.Offer) {
	factor, added := big.NewRat(1, 1), new(big.Rat)
	if r.cents {
		factor.SetFrac64(1, 100)
	}
	if cell := r.cell(discount); !isBlank(cell) {
		off := parse(r, discount, cell, func(_ value.Notation, s string) (money.Decimal, *value.Fault) {
			return value.Percent(strings.TrimLeft(s, "-−"), "100")
		})
		factor.Mul(factor, new(big.Rat).Sub(big.NewRat(1, 1), exactly(cmp.Or(off, "0").Shift(-2))))
	}
	for _, of := range [...]role{surcharge, taxAmount} {
		if !isBlank(r.cell(of)) {
			added.Add(added, exactly(r.price(of)))
		}
	}
	share := big.NewRat(1, 1)
	if r.rowPer > 0 {
		share.SetFrac64(r.packSize, r.rowPer)
	}
	restate := func(each *money.Decimal) {
		if *each == "" {
			return
		}
		cost := exactly(*each)
		cost.Mul(cost.Add(cost.Mul(cost, factor), added), share)
		const places = 12 // Only a price per 3, 7 or the like has more.
		restated, ok := money.ParseDecimal(cost.FloatString(places))
		if !ok {
			r.fault(price.String(), "The price of a whole pack has too many digits.", "Correct the price or the pack.")
		}
		*each = restated
	}
	for i := range o.Prices {
		restate(&o.Prices[i].Each)
	}
	if o.Sale != nil {
		restate(&o.Sale.Each)
	}
}

// exactly returns an amount as a fraction, which is 0 if the amount is absent.
func exactly(d money.Decimal) *big.Rat {
	if fraction, ok := new(big.Rat).SetString(string(d)); ok {
		return fraction
	}
	return new(big.Rat)
}

// countInPacks converts quantities that a row gives in single units to whole packs.
func (b *basis) countInPacks(o *catalog.Offer) {
	if o.Pack <= 1 {
		return
	}
	if b.inUnits[minQuantity] {
		for i := range o.Prices {
			o.Prices[i].From = (o.Prices[i].From + o.Pack - 1) / o.Pack
		}
		// Of two breaks that one pack reaches, the higher holds.
		slices.Reverse(o.Prices)
		o.Prices = slices.CompactFunc(o.Prices, func(p, q catalog.Break) bool { return p.From == q.From })
		slices.Reverse(o.Prices)
	}
	if b.inUnits[multiple] {
		o.Multiple /= gcd(o.Multiple, o.Pack)
	}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
