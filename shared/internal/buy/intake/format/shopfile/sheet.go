// Package shopfile holds what the readers of shops' own formats have in common:
// going through an export's rows, and the flags, counts and prices in its cells.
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

// Cell returns a field of a row, without the apostrophe by which exports keep a
// spreadsheet from taking a code for a number, or -1 for a formula.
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

// Knows returns the test of whether a heading belongs to a format. It does if the
// layout has it, or if it is among the format's unread headings. Those are set apart
// by commas or line ends, and one that ends in * stands for all that start like it.
// Digits do not count, so "Image 1" also stands for "Image 2".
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

// letters returns a heading's name without its digits and any note in brackets.
func letters(heading string) string {
	name, _ := table.Split(heading)
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, name)
}
