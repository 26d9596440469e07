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

// sampleSize is how many rows are used to detect the columns. Every row is then checked against the result.
const sampleSize = 300

// rows returns the sample: the first rows that could be offers. It is taken on first use, since most tables never need it.
func (d *detector) rows() []table.Row {
	if d.mark != "" {
		return d.sample
	}
	var marks consensus[value.Mark]
	prices := d.withRole(price, breakPrice)
	if prices == nil && d.of(salePrice) == nil {
		prices = d.all((*column).isUnknown) // Any of them may turn out to be the price.
	}
	d.unsampled = d.all(func(c *column) bool {
		return c.canChange() && (c.role == tax || c.role == minimumOrder) && !rateHeading.MatchString(c.title)
	})
	for row := range d.table.Rows {
		hasNumber := func(c *column) bool { return strings.ContainsAny(row.Cell(c.index), "123456789%") }
		if len(d.sample) >= sampleSize && !slices.ContainsFunc(d.unsampled, hasNumber) {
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
			d.unsampled = slices.DeleteFunc(d.unsampled, hasNumber)
		}
		if len(d.sample) == sampleSize && (!d.extendSample || len(d.unsampled) == 0) || len(d.sample) == 2*sampleSize {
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
func (d *detector) cell(c *column, row int) string {
	if c == nil || isBlank(d.rows()[row].Cell(c.index)) {
		return ""
	}
	return d.sample[row].Cell(c.index)
}

func (d *detector) cells(c *column) []hint.Cell {
	if c.sampled == nil {
		c.sampled = make([]hint.Cell, len(d.rows()))
		for i := range c.sampled {
			c.sampled[i] = hint.OfCell(d.cell(c, i), d.mark)
		}
	}
	return c.sampled
}

func (d *detector) number(c *column, row int) float64 {
	if c == nil {
		return 0
	}
	return d.cells(c)[row].Number
}

func (d *detector) count(c *column, test func(hint.Cell) bool) (passed, given int) {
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

func (d *detector) mostly(c *column, test func(hint.Cell) bool) bool {
	passed, given := d.count(c, test)
	return 2*passed > given
}

func (d *detector) some(c *column, test func(hint.Cell) bool) bool {
	passed, _ := d.count(c, test)
	return passed > 0
}

func is(kinds ...hint.Kind) func(hint.Cell) bool {
	return func(c hint.Cell) bool { return slices.Contains(kinds, c.Kind) }
}

// holds reports whether a test passes for most of the sampled rows to which it applies. It must apply to some.
func (d *detector) holds(test func(row int) (applies, passes bool)) bool {
	balance := 0
	for row := range d.rows() {
		if applies, passes := test(row); applies && passes {
			balance++
		} else if applies {
			balance--
		}
	}
	return balance > 0
}

// always reports whether a test passes for every sampled row to which it applies. It must apply to some.
func (d *detector) always(test func(row int) (applies, passes bool)) bool {
	applied := false
	for row := range d.rows() {
		applies, passes := test(row)
		if applies && !passes {
			return false
		}
		applied = applied || applies
	}
	return applied
}

func (d *detector) distinct(c *column) int {
	seen := map[string]bool{"": true}
	for row := range d.rows() {
		seen[d.cell(c, row)] = true
	}
	return len(seen) - 1
}

// numbersRows reports whether a column holds only row numbers, in any order. Outside the
// first column this needs several rows, since 1, 2 and 3 could be pack sizes.
func (d *detector) numbersRows(c *column) bool {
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

func (d *detector) samples(c *column) []string {
	var q columns.Question
	for row := range d.rows() {
		q.Add(0, d.cell(c, row))
	}
	return q.Samples
}
