package plain

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// sampleSize is how many rows are looked at to tell what the columns are. Every row is then checked against the result.
const sampleSize = 300

// rows returns the first rows that could be offers. Most tables leave nothing in doubt, and never need them.
func (d *draft) rows() []table.Row {
	if d.mark != "" {
		return d.sample
	}
	var marks sighting[value.Mark]
	prices := d.all(func(c *column) bool { return c.role == price || c.role == breakPrice })
	if prices == nil && d.of(salePrice) == nil {
		prices = d.all((*column).isUnknown) // Any of them may turn out to be the price.
	}
	d.unseen = d.all(func(c *column) bool {
		return c.isOpen() && (c.role == tax || c.role == minimumOrder) && !rateHeading.MatchString(c.title)
	})
	for row := range d.table.Rows {
		hasNumber := func(c *column) bool { return strings.ContainsAny(row.Cell(c.index), "123456789%") }
		if len(d.sample) >= sampleSize && !slices.ContainsFunc(d.unseen, hasNumber) {
			continue
		}
		if row.Malformed || filled(row.Cells) < 2 || slices.ContainsFunc(row.Cells, isTotal) || slices.Equal(row.Cells, d.table.Header.Cells) ||
			slices.ContainsFunc(prices, func(c *column) bool { return isLabel(row.Cell(c.index)) }) {
			continue
		}
		for _, c := range prices {
			marks.add(value.MarkOf(row.Cell(c.index)))
		}
		row.Cells = slices.Clone(row.Cells)
		if d.sample = append(d.sample, row); len(d.sample) <= sampleSize {
			d.unseen = slices.DeleteFunc(d.unseen, hasNumber)
		}
		if len(d.sample) == sampleSize && (!d.looksFurther || len(d.unseen) == 0) || len(d.sample) == 2*sampleSize {
			break
		}
	}
	usual := value.Point
	if d.table.Separator == ';' {
		usual = value.Comma
	}
	d.mark = cmp.Or(d.in.Notation.Decimal, marks.only(), usual)
	return d.sample
}

// cell returns a column's cell in a row of the sample, or "" if it is blank or there is no such column.
func (d *draft) cell(c *column, row int) string {
	if c == nil || isBlank(d.rows()[row].Cell(c.index)) {
		return ""
	}
	return d.sample[row].Cell(c.index)
}

// cells returns what a column seems to hold in each row of the sample.
func (d *draft) cells(c *column) []hint.Cell {
	if c.sampled == nil {
		c.sampled = make([]hint.Cell, len(d.rows()))
		for i := range c.sampled {
			c.sampled[i] = hint.OfCell(d.cell(c, i), d.mark)
		}
	}
	return c.sampled
}

// number returns a column's number in a row of the sample, or 0.
func (d *draft) number(c *column, row int) float64 {
	if c == nil {
		return 0
	}
	return d.cells(c)[row].Number
}

// count returns how many of a column's sampled cells pass a test, and how many are not blank.
func (d *draft) count(c *column, test func(hint.Cell) bool) (passed, given int) {
	for i, cell := range d.cells(c) {
		if d.cell(c, i) == "" {
			continue
		}
		if given++; test(cell) {
			passed++
		}
	}
	return passed, given
}

// mostly reports whether more than half of a column's sampled cells pass a test.
func (d *draft) mostly(c *column, test func(hint.Cell) bool) bool {
	passed, given := d.count(c, test)
	return 2*passed > given
}

// some reports whether any of a column's sampled cells passes a test.
func (d *draft) some(c *column, test func(hint.Cell) bool) bool {
	passed, _ := d.count(c, test)
	return passed > 0
}

// is returns a test for some kinds of cell.
func is(kinds ...hint.Kind) func(hint.Cell) bool {
	return func(c hint.Cell) bool { return slices.Contains(kinds, c.Kind) }
}

// holds reports whether a claim is true of most of the sampled rows to which it applies, and applies to some.
func (d *draft) holds(claim func(row int) (applies, isTrue bool)) bool {
	balance := 0
	for row := range d.rows() {
		if applies, isTrue := claim(row); applies && isTrue {
			balance++
		} else if applies {
			balance--
		}
	}
	return balance > 0
}

// always reports whether a claim is true of every sampled row to which it applies, and applies to some.
func (d *draft) always(claim func(row int) (applies, isTrue bool)) bool {
	applied := false
	for row := range d.rows() {
		applies, isTrue := claim(row)
		if applies && !isTrue {
			return false
		}
		applied = applied || applies
	}
	return applied
}

// distinct counts the different cells that a column has in the sample.
func (d *draft) distinct(c *column) int {
	seen := map[string]bool{"": true}
	for row := range d.rows() {
		seen[d.cell(c, row)] = true
	}
	return len(seen) - 1
}

// numbersRows reports whether a column only numbers the rows, in whatever order they stand. Away
// from the first column that takes several rows, since 1, 2 and 3 could as well be packs.
func (d *draft) numbersRows(c *column) bool {
	const fewestElsewhere = 6
	numbers, given := d.count(c, func(cell hint.Cell) bool { return cell.Kind == hint.Whole })
	if given < 2 || numbers < given || d.distinct(c) < given || c.shown > 0 && given < fewestElsewhere {
		return false
	}
	lowest, highest := math.Inf(1), 0.0
	for row := range d.rows() {
		if d.cell(c, row) != "" {
			lowest, highest = min(lowest, d.number(c, row)), max(highest, d.number(c, row))
		}
	}
	// Some rows may have been deleted.
	return lowest <= 1 && highest <= 1.25*float64(given)
}

// samples returns a few of a column's cells, to show in a question.
func (d *draft) samples(c *column) []string {
	var q columns.Question
	for row := range d.rows() {
		q.Add(0, d.cell(c, row))
	}
	return q.Samples
}
