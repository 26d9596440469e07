package plain

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file reads carts, orders and quotes: tables in which each price is for a quantity that somebody chose.

// detectCart ignores totals and back orders in a table with no ordered quantity. In a cart,
// it ignores the columns that only repeat the quantities, and checks the totals.
func (d *detector) detectCart() {
	quantity := d.of(ordered)
	if quantity == nil {
		for _, c := range d.withRole(lineTotal, backorder) {
			// They mean nothing with no quantity, which may have been ignored on purpose.
			c.role, c.explained = unread, c.answered || d.has(func(c *column) bool { return c.answered && c.topic() == hint.Quantity })
		}
		return
	}
	// Digi-Key's "Available" is the part of the quantity ordered that is not on back order.
	for _, c := range d.all(func(c *column) bool {
		return c.canChange() && (c.role == available || c.role == stock && d.of(backorder) != nil)
	}) {
		if d.always(func(row int) (bool, bool) {
			return d.cell(c, row) != "", d.cells(c)[row].Kind == hint.Whole && d.number(c, row)+d.number(d.of(backorder), row) == d.number(quantity, row)
		}) {
			c.ignore()
		}
	}
	if c := d.of(item); c.canChange() && d.numbersRows(c) && cmp.Or(d.of(sku), d.of(mpn), d.of(title)) != nil {
		c.ignore()
	}
	given, total := d.of(price), d.of(lineTotal)
	if given == nil || total == nil || d.multiplies(quantity, given, total) {
		d.detectPackPrices(quantity, given)
		d.detectOrderForm(quantity, total)
		return
	}
	// Some of Mouser's orders repeat the unit price where the total belongs.
	if total.canChange() && d.distributors && len(d.rows()) > 2 && d.sameNumbers(total, given) {
		total.ignore()
		return
	}
	d.explainTotals(quantity, given, total)
}

// detectOrderForm recognises a price list in which somebody has filled in
// quantities for only some rows. Its prices hold for any quantity.
func (d *detector) detectOrderForm(quantity, total *column) {
	if quantity.canChange() && !d.distributors && (total == nil || total.canChange()) &&
		d.holds(func(row int) (bool, bool) { return d.number(d.of(price), row) > 0, d.number(quantity, row) == 0 }) {
		quantity.ignore()
		if total != nil {
			total.ignore()
		}
	}
}

// explainTotals looks for a further column that makes a cart's totals add up.
func (d *detector) explainTotals(quantity, given, total *column) {
	takesPart := func(c *column, factor func(float64) float64) bool {
		return c != nil && d.holds(func(row int) (bool, bool) {
			n, cost, whole := d.number(quantity, row), d.number(given, row), d.number(total, row)
			return d.number(c, row) > 1 && whole > 0, comesTo(n*factor(d.number(c, row)), cost, whole)
		})
	}
	if given.canChange() && takesPart(d.of(pack), func(size float64) float64 { return size }) {
		given.per = 1
	}
	for _, c := range d.all((*column).isUnknown) {
		if d.of(discount) == nil && takesPart(c, func(percent float64) float64 { return 1 - percent/100 }) {
			c.role = discount
		} else if d.of(pricePer) == nil && takesPart(c, func(units float64) float64 { return 1 / units }) {
			c.role = pricePer
		}
	}
}

// detectPackPrices takes a cart's price to be per pack if some quantity is not
// a multiple of the pack size, and so cannot count units.
func (d *detector) detectPackPrices(quantity, given *column) {
	for row := range d.rows() {
		if size := d.number(d.of(pack), row); given.canChange() && size > 1 && math.Mod(d.number(quantity, row), size) != 0 {
			given.forPack = true
		}
	}
}

// readOrdered checks a row's total, and makes its price hold from the quantity ordered. A
// smaller quantity may cost more for each, and the file does not say how much more.
// The offer's prices are already for whole packs.
func (r *reader) readOrdered(o *catalog.Offer) {
	quantity := r.number(r.cell(ordered))
	if quantity <= 0 || quantity > doc.MaxQuantity || r.reasons != nil {
		return
	}
	packs, written := quantity, r.number(r.cell(price))
	if r.rowPer > 0 {
		packs /= float64(r.packSize) // The quantity counts what the price is for.
	}
	// The total may leave out a surcharge or a discount that the price of a pack includes.
	total := r.number(r.cell(lineTotal))
	if asWritten := r.rowPer <= 1 && !r.cents && comesTo(quantity, written, total); total > 0 && !asWritten && !r.addsUp(o, packs, total) {
		if packs = quantity; !r.addsUp(o, packs, total) {
			r.fault(lineTotal.String(), fmt.Sprintf("A quantity of %s at %s does not come to the row's total of %s.",
				text.Quote(r.cell(ordered)), text.Quote(r.cell(price)), text.Quote(r.cell(lineTotal))),
				"Correct the row. If the price is for several units or the total holds other charges, say what those columns mean.")
			return
		}
	}
	if r.breakColumns == nil && packs == math.Trunc(packs) && int64(packs) > o.Prices[0].From {
		o.Prices[0].From, r.pricedFromOrder = int64(packs), true
	}
	if waiting := r.number(r.cell(backorder)); waiting > 0 && !o.Tracked {
		o.Tracked, o.Stock = true, int64(max(0, quantity-waiting)*packs/quantity)
	}
}

// addsUp reports whether packs times one of an offer's prices is the total, with or without tax.
func (r *reader) addsUp(o *catalog.Offer, packs, total float64) bool {
	// The written price may have been rounded. slack is its relative error.
	written := r.number(r.cell(price))
	slack := 0.0
	if written > 0 {
		slack = rounding(written) / written
	}
	fits := func(each money.Decimal) bool {
		cost, _ := strconv.ParseFloat(string(each), 64)
		near := func(sum float64) bool { return math.Abs(sum-total) <= sum*slack+2*rounding(total)+1e-9 }
		return near(packs*cost) || near(packs*cost*(1+r.number(r.cell(tax))/100))
	}
	return slices.ContainsFunc(o.Prices, func(b catalog.Break) bool { return fits(b.Each) }) || o.Sale != nil && fits(o.Sale.Each)
}

// detectDistributor corrects the headings that mean something else in a parts distributor's table.
func (d *detector) detectDistributor() {
	if !d.distributors {
		return
	}
	// The lead time is the factory's, and applies only beyond the stock.
	if c := d.of(delivery); c.canChange() && strings.Contains(text.Word(c.title), "lead") {
		c.ignore()
	}
	for _, c := range d.all((*column).isUnknown) {
		// Digi-Key's "Supplier" is who supplies Digi-Key.
		if seller := d.of(supplier); seller.canChange() && c.topic() == hint.Variant && d.holds(func(row int) (bool, bool) {
			return d.cell(c, row) != "", strings.EqualFold(d.cell(c, row), d.cell(seller, row))
		}) {
			seller.ignore()
		}
		// Digi-Key's "Package" is a tape or a reel, while LCSC's is the part's shape.
		for row := range d.rows() {
			if d.of(packaging) == nil && tapeOrReel.MatchString(d.cell(c, row)) {
				c.role = packaging
			}
		}
	}
}

var tapeOrReel = regexp.MustCompile(`(?i)^(cut tape|tape (&|and) reel)`)
