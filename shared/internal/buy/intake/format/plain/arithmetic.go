package plain

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// This file detects columns from the arithmetic between them, such as quantity × unit price = extended price.

// rounding returns an amount's largest rounding error: half of its last digit, or of a cent.
func rounding(amount float64) float64 {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(amount, 'f', -1, 64), ".")
	return 0.5 * math.Pow10(-max(2, len(fraction)))
}

// comesTo reports whether times × part = whole, allowing for the rounding of both amounts.
func comesTo(times, part, whole float64) bool {
	// A cent more allows for a seller who always rounds up.
	return math.Abs(times*part-whole) <= times*rounding(part)+2*rounding(whole)+1e-9
}

// multiplies reports whether count × part = whole in most of the sampled rows that have all three.
func (d *detector) multiplies(count, part, whole *column) bool {
	return d.holds(func(row int) (bool, bool) {
		n, each, total := d.number(count, row), d.number(part, row), d.number(whole, row)
		return n > 1 && each > 0 && total > 0, comesTo(n, each, total)
	})
}

// findExtension looks for a count, a unit price and their product in a table with no known price column. It returns the
// last two, or nil. IsMoney means that they are clearly money, and that no other column could be the price.
func (d *detector) findExtension() (each, total *column, isMoney bool) {
	const mostAmounts = 16
	amounts := d.all(func(c *column) bool {
		return (c.role == unread || c.role == lineTotal || c.role == ordered || c.role == pack || c.isVagueQuantity()) &&
			c.topic() != hint.Harmless && d.mostly(c, hint.Cell.IsAmount)
	})
	if len(amounts) > mostAmounts {
		return nil, nil, false
	}
	saysMoney := func(c *column) bool { return c.sign != "" || c.topic() == hint.Price || d.some(c, is(hint.Money)) }
	isCount := func(c *column) bool { return !saysMoney(c) && !d.some(c, is(hint.Fraction)) }
	saysCount := func(c *column) bool { return c.role != unread || c.topic() == hint.Quantity || c.topic() == hint.Pack }
	for _, count := range amounts {
		for _, part := range amounts {
			// Of two columns of whole numbers, only a heading tells which is the count.
			if part == count || !part.isUnknown() || !isCount(count) || isCount(part) && (!saysCount(count) || saysCount(part)) {
				continue
			}
			for _, whole := range amounts {
				if whole == count || whole == part || !d.multiplies(count, part, whole) {
					continue
				}
				contested := slices.ContainsFunc(amounts, func(c *column) bool {
					return c != part && c != whole && c.isUnknown() && (saysMoney(c) || c.topic() == hint.Sale)
				})
				isPrice := part.topic() == hint.Price || part.topic() == hint.Unknown || part.topic() == hint.Pack
				return part, whole, isPrice && !contested && (saysMoney(part) || saysMoney(whole) || whole.role == lineTotal)
			}
		}
	}
	return nil, nil, false
}

// detectProducts looks for a count and a second amount that the price is a multiple or a factor of.
func (d *detector) detectProducts() {
	given := d.of(price)
	if given == nil {
		return
	}
	amounts := d.all(func(c *column) bool {
		return c.role == lineTotal || c.isUnknown() && c.topic() != hint.Harmless && d.mostly(c, hint.Cell.IsAmount)
	})
	if amounts == nil {
		return
	}
	counts := d.all(func(c *column) bool { return c.role == ordered || c.isVagueQuantity() })
	counts = append(counts, d.all(func(c *column) bool {
		return c.role == pack || c.role == unread && !c.explained && c.topic() != hint.Harmless && d.mostly(c, is(hint.Whole)) && !d.numbersRows(c)
	})...)
	for _, count := range counts {
		for _, other := range amounts {
			switch given = d.of(price); {
			case other == count || other.role != lineTotal && !other.isUnknown() || count.role == lineTotal || count.role == price:
			case d.multiplies(count, given, other):
				d.relate(count, given, other)
			case other.role == unread && d.multiplies(count, other, given):
				d.relate(count, other, given)
			}
		}
	}
}

// relate gives roles to three columns in which count × part = whole. Either part or whole is currently taken for the price.
func (d *detector) relate(count, part, whole *column) {
	given, other := part, whole
	if whole.role == price {
		given, other = whole, part
	}
	// One is a multiple of the other, so they are in one currency.
	given.sign.Refine(other.sign)
	isPack := count.role == pack || count.canChange() && count.role != ordered && d.lacks(pack) && (whole.forPack || count.topic() == hint.Pack)
	isOrder := count.role == ordered || count.canChange() && whole != given && d.of(ordered) == nil &&
		(whole.role == lineTotal || whole.topic() == hint.Total && !stockValue.MatchString(whole.title))
	switch {
	case other.answered:
	case isPack && !given.canChange():
		d.assign(count, pack)
		other.ignore()
	case isPack && given == part && d.of(salePrice) != nil:
		// The sale price is for the same quantity as the price, so the price column must not change.
		d.assign(count, pack)
		given.per = 1
		other.ignore()
	case isPack:
		d.assign(count, pack)
		part.role, whole.role = unitPrice, price
		whole.per, whole.forPack, whole.sign = 0, true, cmp.Or(whole.sign, part.sign)
	case isOrder && (given == part || given.canChange()):
		d.assign(count, ordered)
		d.assign(whole, lineTotal)
		part.role = price
	case count.isVagueQuantity() && stockValue.MatchString(whole.title):
		count.rank = 0 // It is plainly the stock.
		other.ignore()
	default:
		// Ask only about the count, since its answer decides the other two columns.
		other.ignore()
		if count.canChange() {
			count.role, count.doubt = unread, &doubt{why: "Multiplied by one price, it gives another.", choices: []string{"ordered", "pack"}}
			count.concerns = func(r *reader, cell string) bool { return r.number(cell) > 1 }
		}
	}
}

var stockValue = regexp.MustCompile(`(?i)value|wert|valeur|valor|stock|inventory`)

// ignoreDerived ignores the unknown columns that only repeat, or follow from, columns that are read.
func (d *detector) ignoreDerived() {
	given := d.of(price)
	for _, c := range d.all((*column).isUnknown) {
		if c.doubt == nil && c.topic() != hint.Harmless {
			c.copyOf = d.findOriginal(c)
			c.explained = c.copyOf != nil || given != nil && d.followsFrom(c, given)
		}
	}
	// Without a pack size, the price of a case adds nothing to the price of a unit.
	if given.canChange() && d.of(pack) == nil && (given.per == 1 || unitWordHeading.MatchString(text.Word(given.title))) {
		for _, c := range d.all(func(c *column) bool { return c.isUnknown() && c.forPack }) {
			c.explained = true
		}
	}
}

// findOriginal returns the column that c is a copy of, or nil. Two values are not enough, since they could agree by chance.
func (d *detector) findOriginal(c *column) *column {
	for _, other := range d.all(func(other *column) bool { return other.role != unread && other.role != price }) {
		if (other.role == c.lostRole || other.role == ordered || d.distinct(c) > 2) &&
			d.always(func(row int) (bool, bool) { return d.cell(c, row) != "", d.cell(c, row) == d.cell(other, row) }) {
			return other
		}
	}
	return nil
}

// followsFrom reports whether a column is worked out from the price: with shipping or tax, for the whole stock, or as a saving.
func (d *detector) followsFrom(c, given *column) bool {
	if !d.mostly(c, func(cell hint.Cell) bool { return cell.IsAmount() || cell.Kind == hint.Percent }) {
		return false
	}
	with := func(other *column, fits func(own, cost, others float64) bool) bool {
		return other != nil && other != c && d.always(func(row int) (bool, bool) {
			own, cost := d.number(c, row), d.number(given, row)
			return own > 0 && cost > 0, fits(own, cost, d.number(other, row))
		})
	}
	times := func(own, cost, n float64) bool { return comesTo(n, cost, own) }
	saves := func(own, from, to float64) bool {
		return from > to && (math.Abs(100*(from-to)/from-own) <= 0.51 || comesTo(1, own, from-to))
	}
	if with(d.of(stock), times) || with(d.of(minQuantity), times) || with(d.of(salePrice), saves) ||
		with(d.of(shipping), func(own, cost, fee float64) bool { return comesTo(1, own, cost+fee) }) ||
		with(d.of(tax), func(own, cost, rate float64) bool {
			return comesTo(1+rate/100, cost, own) || comesTo(rate/100, cost, own) || given.gross && comesTo(1+rate/100, own, cost)
		}) {
		return true
	}
	// A discount is already in the price if it leads there from a list price.
	return c.topic() == hint.Discount && slices.ContainsFunc(d.withRole(unread), func(list *column) bool {
		return with(list, func(own, cost, listed float64) bool { return saves(own, listed, cost) })
	})
}

// checkUnitPrice records a fault if a row's unit price times its pack size is not its pack price.
func (r *reader) checkUnitPrice() {
	// A price per pound or litre has nothing to do with the count in a pack.
	if u, _ := goods.ParseUnit(r.cell(pack)); u.Kind == goods.Measure || r.unit.Kind == goods.Measure {
		return
	}
	each, whole := r.number(r.cell(unitPrice)), r.number(r.cell(price))
	if each > 0 && whole > 0 && !comesTo(float64(r.packSize), each, whole) {
		r.fault(price.String(), fmt.Sprintf("A pack of %d at %s a unit does not come to its price of %s.", r.packSize, text.Quote(r.cell(unitPrice)), text.Quote(r.cell(price))),
			"Correct the row, or ignore one of the two columns.")
	}
}
