package plain

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file detects which column gives the price, and what that price is for.

// detectPrice chooses among several price columns, or looks for one if no heading names the price.
func (d *detector) detectPrice() {
	chosen := d.of(price)
	if chosen == nil && d.of(breakPrice) == nil {
		// The only price is the price, whatever it is called.
		if sale := d.of(salePrice); sale.canChange() && d.of(saleFrom) == nil && d.of(saleUntil) == nil && d.of(onSale) == nil {
			sale.role = price
		} else if each, _, isMoney := d.findExtension(); isMoney {
			each.role = price
		}
		return
	}
	for _, other := range d.all(func(c *column) bool { return c.lostRole == price && c.role == unread }) {
		switch {
		case chosen.answered && other.answered && other.per == 1:
			other.role = unitPrice
		case !chosen.canChange() || !other.canChange():
		case d.prefers(other, chosen):
			d.assign(other, price)
			chosen = other
		case d.prefers(chosen, other):
			other.explained = true
		}
	}
}

// prefers reports whether two columns give one price in two ways, and the first is the one to read.
func (d *detector) prefers(a, b *column) bool {
	if _, agree := a.sign.And(b.sign); !agree {
		wanted := cmp.Or(d.in.Currency, d.in.Budget)
		return a.rank == b.rank && wanted != "" && a.sign.Allows(wanted)
	}
	if a.gross == b.gross {
		return false
	}
	gross, net := a, b
	if b.gross {
		gross, net = b, a
	}
	const highestTax = 1.3
	taxed := d.holds(func(row int) (bool, bool) {
		with, without := d.number(gross, row), d.number(net, row)
		return with > 0 && without > 0, without <= with && with <= without*highestTax
	})
	// Without a tax rate, the price with tax is what is paid. But in some trades "gross" only means before the discount.
	useGross := d.of(tax) == nil && !grossWord.MatchString(gross.title)
	return taxed && a.gross == useGross
}

// unitWordHeading matches the headings in which "unit" may mean either the pack or one thing in it.
var unitWordHeading = regexp.MustCompile(`^(unitprice|orderunitprice|priceea|unitcost|einzelpreis|stückpreis|prixunitaire)`)

const whyUnclear = "Its heading has a note that is not understood, and that could change the price."

// doubtPrice asks about a price whose heading leaves open what it is for.
func (d *detector) doubtPrice(c *column) {
	packOrUnit := &doubt{why: "It could be the price of a whole pack, or of one unit in it.", choices: []string{"price", "price_per_unit"}}
	// Beside a unit such as "box of 12", a price "per unit" may well be for that box.
	perNamedUnit := c.per == 1 && d.of(unit) != nil && strings.Contains(text.Word(c.title), "unit")
	switch {
	case c.unclear:
		c.doubt = &doubt{why: whyUnclear,
			choices: []string{"price", "price_per_unit", "price_per_100", "price_per_1000", "price_with_tax", "price_in_cents"}}
	case perNamedUnit && d.of(pack) == nil:
		c.per = 0
	case perNamedUnit:
		c.doubt, c.concerns = packOrUnit, func(r *reader, _ string) bool { return r.packSize > 1 && r.unit.Kind == goods.Container }
	case d.of(pack) != nil && c.per == 0 && !c.forPack && d.of(pricePer) == nil:
		perUnit := unitWordHeading.MatchString(text.Word(c.title))
		if !perUnit && d.of(unit) == nil {
			return
		}
		c.doubt, c.concerns = packOrUnit, func(r *reader, _ string) bool {
			// A price is for the unit of measure beside it. "Each" could be the pack or what is in it.
			return r.packSize > 1 && r.unit.Kind != goods.Container && r.unit.Count < 2 && (perUnit || r.unit.Kind == goods.Piece)
		}
	}
}

// doubtBasis asks about the columns that are read, but whose numbers could count something else.
func (d *detector) doubtBasis() {
	if c := d.of(price); c.canChange() {
		d.doubtPrice(c)
	}
	for _, c := range d.all(func(c *column) bool { return c.canChange() && c.unclear && c.role == salePrice }) {
		c.doubt = &doubt{why: whyUnclear, choices: []string{c.role.String()}}
	}
	if c := d.of(pricePer); c.canChange() {
		c.doubt = &doubt{why: "A small number here could be a count, or a code for 100 or 1,000 units.", choices: []string{"price_per"}}
		c.concerns = func(_ *reader, cell string) bool { return cell == "2" || cell == "3" }
	}
	d.doubtPacks()
}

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
