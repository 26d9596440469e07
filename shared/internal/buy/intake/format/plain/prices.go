package plain

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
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

// doubtPrice asks about a price whose heading leaves open what it is for.
func (d *detector) doubtPrice(c *column) {
	packOrUnit := &doubt{why: "It could be the price of a whole pack, or of one unit in it.", choices: []string{"price", "price_per_unit"}}
	// Beside a unit such as "box of 12", a price "per unit" may well be for that box.
	perNamedUnit := c.per == 1 && d.of(unit) != nil && strings.Contains(text.Word(c.title), "unit")
	switch {
	case c.unclear:
		c.doubt = &doubt{why: "Its heading has a note that is not understood, and that could change the price.",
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
		c.doubt = &doubt{why: "Its heading has a note that is not understood, and that could change the price.", choices: []string{c.role.String()}}
	}
	if c := d.of(pricePer); c.canChange() {
		c.doubt = &doubt{why: "A small number here could be a count, or a code for 100 or 1,000 units.", choices: []string{"price_per"}}
		c.concerns = func(_ *reader, cell string) bool { return cell == "2" || cell == "3" }
	}
	d.doubtPacks()
}
