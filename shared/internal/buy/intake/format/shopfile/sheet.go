// Package shopfile holds what the readers of shops' exports share: finding the
// table, going through its rows, and reading flags, counts and prices.
package shopfile

import (
	"iter"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/format/plain"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
)

// A Sheet is an export's table, and the column of each field that its reader uses.
type Sheet struct {
	*table.Table
	// At gives each field's column, or -1.
	At []int
}

// Find returns an export's table, or [catalog.ErrOtherFormat]. Locate returns each field's column or -1, and
// nil if the cells are not the format's header. Of several headers, the one with the most fields wins.
func Find(in *catalog.Input, locate func(cells []string) []int) (Sheet, error) {
	t, err := in.Table(func(cells []string) int {
		return len(slices.DeleteFunc(locate(cells), func(column int) bool { return column < 0 }))
	})
	if err != nil {
		return Sheet{}, err
	}
	return Sheet{Table: t, At: locate(t.Header.Cells)}, nil
}

// Has reports whether the sheet has a column for a field.
func (s Sheet) Has(field int) bool { return s.At[field] >= 0 }

// Cell returns a field of a row. It drops the leading apostrophe that exports add so that a spreadsheet treats the cell as text.
func (s Sheet) Cell(row table.Row, field int) string {
	return strings.TrimPrefix(row.Cell(s.At[field]), "'")
}

// Records returns a record for each row. Read fills it in, unless the row is
// damaged or is a total, a note or the like.
func (s Sheet) Records(read func(row table.Row, rec *plain.Record)) iter.Seq[*plain.Record] {
	return func(yield func(*plain.Record) bool) {
		var rec plain.Record
		for row := range s.Rows {
			if !plain.RejectRow(s.Table, row, &rec) {
				read(row, &rec)
			}
			if !yield(&rec) {
				return
			}
		}
	}
}

// Knows returns a test of whether a heading belongs to a format: it is in the layout, or in the
// list of unread headings. That list is separated by commas or line ends. A trailing * matches any
// ending, and digits are ignored, so "Image 1" also matches "Image 2".
func Knows(layout table.Layout, unread string) func(heading string) bool {
	whole := map[string]bool{}
	var starts []string
	for heading := range strings.FieldsFuncSeq(unread, func(r rune) bool { return r == ',' || r == '\n' }) {
		if start, isStart := strings.CutSuffix(strings.TrimSpace(heading), "*"); isStart {
			starts = append(starts, letters(start))
		} else if name := letters(heading); name != "" {
			whole[name] = true
		}
	}
	return func(heading string) bool {
		name := letters(heading)
		_, read := layout.Field(heading)
		return read || whole[name] || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
	}
}

func letters(heading string) string {
	name, _ := table.Split(heading)
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}
