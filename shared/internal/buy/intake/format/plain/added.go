package plain

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
)

// Somebody may add columns to a shop's export. Their cells are appended to
// each record's own, and are detected as a plain table's are.

func recordColumns() (all []*column) {
	for i, of := range recordRoles {
		c := &column{index: i, shown: -1, lostRole: unread}
		c.meaning = meaning{of, answeredRank / 2}
		// Most formats lack these, so an added column wins over the record's own cell.
		if slices.Contains([]role{currency, minQuantity, pack, multiple, tax}, of) {
			c.rank = math.MaxInt
		}
		all = append(all, c)
	}
	return all
}

// An addition gives each record the added cells of the row that it came from.
type addition struct {
	// from lists the indexes of the added columns in the file's rows.
	from []int
	rows iter.Seq[table.Row]
	// line and cells are those of the row that the format's reader took last, which is nearly always the record's own.
	line  int
	cells []string
	// byLine is built only for a reader that reads rows ahead of its records.
	byLine map[int][]string
	// fallbacks pairs an added column with the record's cell to use where it is blank.
	fallbacks [][2]int
}

// addedColumns sets the input's reading, and gives the detector the columns that the format does not know or that were answered.
func addedColumns(d *detector, from Translation) *addition {
	a, t := &addition{}, from.Table
	if t == nil {
		return a
	}
	d.reading = columns.NewReading(columns.Catalog, t)
	d.in.Reading = d.reading
	var ignored []int
	for i, answer := range d.in.Columns.For(t.Header.Cells) {
		c := newColumn(t.Header.Cells[i], answer, len(d.columns), i)
		switch {
		case answer == columns.Ignore:
			ignored = append(ignored, i)
		case !c.answered && (from.Knows == nil || from.Knows(c.title)):
			d.reading.Meanings[i] = columns.Auto
		case c.role != unread || c.topic() != hint.Harmless:
			d.columns, a.from = append(d.columns, c), append(a.from, i)
		}
	}
	if a.from == nil && ignored == nil {
		return a
	}
	// The format's reader takes its rows through here, so it never sees a column that is to be ignored.
	a.rows = t.Rows
	t.Rows = func(yield func(table.Row) bool) {
		for row := range a.rows {
			a.line, a.cells = row.Line, a.pick(row, a.cells[:0])
			for _, i := range ignored {
				if i < len(row.Cells) {
					row.Cells[i] = ""
				}
			}
			if filled(row.Cells) > 0 && !yield(row) {
				return
			}
		}
	}
	return a
}

func (a *addition) pick(row table.Row, cells []string) []string {
	for _, i := range a.from {
		cells = append(cells, row.Cell(i))
	}
	return cells
}

// fillBlanksFor makes a record's own cell the fallback for an added column with the same
// role. The price gets none, since an added price may not be for a whole pack.
func (a *addition) fillBlanksFor(l *layout) {
	for own, of := range recordRoles {
		if l.at[of] >= 0 && l.at[of] != own && of != price {
			a.fallbacks = append(a.fallbacks, [2]int{l.at[of], own})
		}
	}
}

// row writes a record and its added cells into cells, and returns them as a row.
func (a *addition) row(rec *Record, cells []string) table.Row {
	rec.fill(cells)
	if a.from != nil {
		added := cells[len(recordRoles):]
		clear(added)
		copy(added, a.cellsAt(rec.Line))
		for _, pair := range a.fallbacks {
			cells[pair[0]] = cmp.Or(cells[pair[0]], cells[pair[1]])
		}
	}
	return table.Row{Line: rec.Line, Cells: cells}
}

func (a *addition) cellsAt(line int) []string {
	if line == a.line {
		return a.cells
	}
	if a.byLine == nil {
		a.byLine = map[int][]string{}
		for row := range a.rows {
			a.byLine[row.Line] = a.pick(row, nil)
		}
	}
	return a.byLine[line]
}
