package plain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// This file detects the counts whose headings could mean several things: "Quantity" and "Min Order".

// isVagueQuantity reports whether a column is headed only "Quantity", and nothing has shown yet what that counts.
func (c *column) isVagueQuantity() bool {
	return c.canChange() && !c.explained && c.doubt == nil && (c.role == stock || c.role == unread && c.lostRole == stock) && c.rank >= meanings["quantity"].rank
}

// detectQuantity decides whether "Quantity" is the stock, a price break or what was ordered, or else asks.
func (d *detector) detectQuantity() {
	// Outside a distributor's table, "Min" is as often the level at which a shop restocks.
	if c := d.of(minQuantity); c.canChange() && text.Word(c.title) == "min" && !d.distributors && d.lacks(multiple) {
		c.role = unread
	}
	for _, c := range d.all(func(c *column) bool { return c.isUnknown() && c.topic() == hint.Minimum }) {
		if d.of(breakQuantity) == nil && d.lowersPrice(c) {
			c.role = breakQuantity
		}
	}
	for _, c := range d.all((*column).isVagueQuantity) {
		switch {
		case d.of(ordered) == nil && (d.of(lineTotal) != nil || d.of(backorder) != nil && d.distributors || d.totalsRepeatPrices(c)):
			c.role = ordered
		case d.of(breakQuantity) == nil && d.lowersPrice(c):
			c.role = breakQuantity
		case d.mostly(c, is(hint.Unit)) && !d.some(c, is(hint.Units, hint.Whole)):
			c.role = variant // It is a size, such as 500 g.
		case c.role == stock && d.looksLikeStock(c):
		default:
			c.doubt = &doubt{why: "It could be the stock, the units in a pack or a quantity that was ordered.", choices: []string{"stock", "pack", "ordered", "min_quantity"}}
			if c.role == unread {
				c.doubt = &doubt{why: "It could be the units in a pack or a quantity that was ordered.", choices: []string{"ordered", "pack", "min_quantity"}}
			}
			if d.looksLikeList() {
				c.doubt.why += " If it says how many to buy, the file is a shopping list."
			}
			isStock := c.role == stock
			c.role, c.concerns = unread, func(_ *reader, cell string) bool { return isStock || cell != "1" && cell != "0" }
		}
	}
}

func (d *detector) totalsRepeatPrices(quantity *column) bool {
	return slices.ContainsFunc(d.all((*column).isUnknown), func(total *column) bool {
		return total.topic() == hint.Total && d.always(func(row int) (bool, bool) {
			return true, d.number(quantity, row) == 1 && d.number(total, row) == d.number(d.of(price), row)
		})
	})
}

// lowersPrice reports whether the rows of one thing cost less as a column's count goes up.
func (d *detector) lowersPrice(c *column) bool {
	names := d.all(func(c *column) bool { return c.role.isName() || c.role == supplier })
	cost := d.of(price)
	return d.always(func(row int) (bool, bool) {
		if row == 0 || slices.ContainsFunc(names, func(name *column) bool { return d.cell(name, row) != d.cell(name, row-1) }) {
			return false, false
		}
		return true, (d.number(c, row)-d.number(c, row-1))*(d.number(cost, row)-d.number(cost, row-1)) < 0
	})
}

// looksLikeStock reports whether a column of counts is a seller's stock: the table also gives
// terms or availability, or some counts are 0, or many are unlike pack sizes.
func (d *detector) looksLikeStock(c *column) bool {
	if d.has(func(other *column) bool {
		return other.role >= shipping && other.role != tax || other.role == available || other.role == unread && other.topic() == hint.Stock
	}) {
		return true
	}
	uneven, given := d.count(c, func(cell hint.Cell) bool { return cell.Kind == hint.Whole && !isPackSize(int64(cell.Number)) })
	soldOut := d.some(c, func(cell hint.Cell) bool {
		return cell.Kind == hint.Whole && cell.Number == 0 || cell.Kind == hint.InStock || cell.Kind == hint.NotInStock
	})
	return given == 0 || soldOut || 3*uneven >= given && !d.distributors
}

func isPackSize(n int64) bool { return n <= 10 || n%5 == 0 || n%6 == 0 || n%8 == 0 }

// detectMinimumOrder decides whether a minimum with no currency is money or a count, or else asks.
func (d *detector) detectMinimumOrder() {
	c := d.of(minimumOrder)
	if !c.canChange() || c.sign != "" || moneyWord.MatchString(c.title) || d.some(c, is(hint.Money, hint.Fraction)) {
		return
	}
	// A supplier has one minimum for a whole order, so one that differs between its rows is not that.
	first, differs := map[string]float64{}, false
	for row := range d.rows() {
		if least := d.number(c, row); least > 0 {
			seller := d.cell(d.of(supplier), row)
			first[seller] = cmp.Or(first[seller], least)
			differs = differs || first[seller] != least
		}
	}
	vague := c.rank > 0
	switch {
	case (differs && vague || d.some(c, is(hint.Unit, hint.Units))) && d.lacks(minQuantity):
		d.assign(c, minQuantity)
	case differs && d.of(freeShippingOver) == nil || vague && len(first) > 0 && d.lacks(minQuantity) && d.of(shipping) == nil && d.of(freeShippingOver) == nil:
		c.doubt = &doubt{why: "It could be a number of packs, or an amount of money for a whole order.", choices: []string{"min_quantity", "minimum_order"}, everyRow: true}
	}
}

var moneyWord = regexp.MustCompile(`(?i)value|amount`)

// readLeast returns a row's minimum quantity, and sets the offer's multiple.
func (r *reader) readLeast(o *catalog.Offer) int64 {
	least := max(1, optional(r, minQuantity, value.Notation.Quantity))
	o.Multiple = optional(r, multiple, value.Notation.Quantity)
	if cell := r.cell(minAndMultiple); !isBlank(cell) {
		// LCSC writes 5\5, and Mouser 1 / 1.
		first, second, _ := strings.Cut(strings.ReplaceAll(cell, `\`, "/"), "/")
		if first = strings.TrimSpace(first); !isBlank(first) {
			least = max(least, parse(r, minAndMultiple, first, value.Notation.Quantity))
		}
		if second = strings.TrimSpace(second); !isBlank(second) {
			o.Multiple = parse(r, minAndMultiple, second, value.Notation.Quantity)
		}
	}
	if r.at[breakQuantity] >= 0 {
		least = max(least, optional(r, breakQuantity, value.Notation.Count))
	}
	return least
}
