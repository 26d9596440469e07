package list

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A stack is a sheet's main table with any others that stand above or below it.
// The cells of those are moved to the main table's columns.
type stack struct {
	*table.Table
	// roles are those that the main header's answers and headings give.
	roles []role
	// preamble counts the rows above the main header that belong to no table.
	preamble int
	// sections are in the order of their lines. A table that stands alone has none.
	sections []*section
	// captions holds the lines of their headers and titles.
	captions map[int]bool
}

// A section is the rows from one header to the next.
type section struct {
	header table.Row
	// source gives its column for each of the main table's, or -1. It is nil if the columns are the same.
	source []int
	// fits means that its rows can be moved to the main table's columns without loss.
	fits bool
}

// maxSections bounds the work on a file that is mostly headers. The last section takes all remaining rows, and does not fit.
const maxSections = 1_000

func stackOf(t *table.Table, answers columns.Answers) *stack {
	s := &stack{Table: t, roles: rolesOf(t.Header.Cells, answers.For(t.Header.Cells)), preamble: len(t.Above), captions: map[int]bool{}}
	headings := filled(t.Header.Cells)
	if len(headings) == 0 {
		return s
	}
	s.preamble = preambleOf(t.Above, slices.Contains(s.roles, references))
	// The last two rows are kept, since a header is recognised by its neighbours.
	var before, last table.Row
	seen := 0
	for row := range s.rows {
		if seen++; seen > 2*MaxLines || len(s.sections) > maxSections {
			break
		}
		row.Cells = slices.Clone(row.Cells[:min(len(row.Cells), maxColumns)])
		switch {
		case !s.captions[last.Line] && isForeignHeader(before, last, row):
			s.open(last, before, table.Row{})
			s.check(row)
		case len(s.sections) == 0 && slices.Equal(row.Cells, t.Header.Cells):
		case row.Line == t.Header.Line, slices.Equal(filled(row.Cells), headings):
			s.open(row, last, before)
		case !isHeader(row.Cells):
			s.check(row)
		case row.Line == t.Header.Line+1:
			s.captions[row.Line] = true // It is the header's second line.
		default:
			s.open(row, last, before)
		}
		before, last = last, row
	}
	return s
}

func rolesOf(headings, answers []string) []role {
	roles := make([]role, len(headings))
	for i, heading := range headings {
		if roles[i] = roleIn(heading); answers != nil && columns.List.Knows(answers[i]) {
			roles[i] = role(answers[i])
		}
	}
	return roles
}

func isCounting(r role) bool { return r == quantity || r == total || r == references }

// preambleOf returns how many of the rows above a header come before a table that counts things.
// Above a board's parts, a table of one row is taken to say how many boards there are.
func preambleOf(above []table.Row, onBoard bool) int {
	for i, row := range above {
		if isHeader(row.Cells) && slices.ContainsFunc(rolesOf(row.Cells, nil), isCounting) {
			full := slices.DeleteFunc(slices.Clone(above[i+1:]), func(r table.Row) bool { return len(filled(r.Cells)) < 2 || !slices.ContainsFunc(r.Cells, hasDigit) })
			if len(full) > 1 || len(full) == 1 && !onBoard {
				return i
			}
		}
	}
	return len(above)
}

// isHeader reports whether a row among the items is mostly known headings, or has a quantity's.
func isHeader(cells []string) bool {
	cells = filled(cells)
	if len(cells) < 2 || slices.ContainsFunc(cells, func(cell string) bool { return isNumber(cell) && !table.IsYear(cell) || isUsualDesignators(cell) }) {
		return false
	}
	known, named := 0, false
	for _, cell := range cells {
		switch r := roleIn(cell); {
		case r == unknown, among(retailers, keyword(cell)), r == unwanted, r == wanted:
		case r == quantity && !hasDigit(cell) && !among(looseQuantities, keyword(cell)):
			return true
		default:
			known, named = known+1, named || slices.Contains(namingRoles, r)
		}
	}
	return named && known > 1 && 2*known >= len(cells)
}

// isForeignHeader recognises a header in any language below a board's parts: it has only words, a gap above it, and a number
// below it in a column where the parts have text.
func isForeignHeader(above, row, below table.Row) bool {
	if above.Line == 0 || row.Line == above.Line+1 || below.Line != row.Line+1 || len(filled(row.Cells)) < 2 || slices.ContainsFunc(row.Cells, hasDigit) || isTotal(filled(row.Cells)[0]) {
		return false
	}
	if !slices.ContainsFunc(above.Cells, isUsualDesignators) || len(filled(below.Cells)) > len(filled(row.Cells)) {
		return false
	}
	for i, cell := range row.Cells {
		if cell != "" && isNumber(below.Cell(i)) && above.Cell(i) != "" && !isNumber(above.Cell(i)) {
			return true
		}
	}
	return false
}

func (s *stack) rows(yield func(table.Row) bool) {
	if s.preamble < len(s.Above) {
		for _, row := range slices.Concat(s.Above[s.preamble:], []table.Row{s.Header}) {
			if !yield(row) {
				return
			}
		}
	}
	s.Rows(yield)
}

// open starts a section at a header. The row above is its title if it is one cell with a gap before it.
func (s *stack) open(header, above, earlier table.Row) {
	if len(filled(above.Cells)) == 1 && above.Line > cmp.Or(earlier.Line, s.Header.Line)+1 {
		s.captions[above.Line] = true
	}
	s.captions[header.Line] = true
	next := &section{header: header, fits: len(s.sections) < maxSections}
	if s.sections = append(s.sections, next); slices.Equal(header.Cells, s.Header.Cells) {
		return
	}
	roles := rolesOf(header.Cells, nil)
	next.source = slices.Repeat([]int{-1}, min(len(s.roles), maxColumns))
	words := []role{item, title, rating, description}
	for _, matches := range []func(main, own int) bool{
		func(main, own int) bool {
			return text.Fold(s.Header.Cells[main]) == text.Fold(header.Cells[own]) && (header.Cells[own] != "" || main == own)
		},
		func(main, own int) bool {
			return s.roles[main] == roles[own] && roles[own] != unknown && roles[own] != ignored
		},
		func(main, own int) bool {
			return slices.Contains(words, s.roles[main]) && slices.Contains(words, roles[own])
		},
	} {
		for own := range header.Cells {
			for main := range next.source {
				if next.source[main] < 0 && matches(main, own) && !slices.Contains(next.source, own) {
					next.source[main] = own
				}
			}
		}
	}
	// Its rows must be named, and counted in the way that the main table's are.
	has := func(wanted ...role) (main, own bool) {
		for i, from := range next.source {
			if slices.Contains(wanted, s.roles[i]) {
				main, own = true, own || from >= 0
			}
		}
		return main, own
	}
	needsName, named := has(namingRoles...)
	needsCount, counted := has(quantity, total)
	if !needsCount {
		needsCount, counted = has(references)
	}
	next.fits = next.fits && named == needsName && counted == needsCount
}

// check notes whether a row of the latest section would lose something by being moved.
func (s *stack) check(row table.Row) {
	if len(s.sections) == 0 || len(filled(row.Cells)) < 2 {
		return
	}
	in := s.sections[len(s.sections)-1]
	for own, cell := range row.Cells {
		if in.source == nil || !in.fits {
			return
		}
		heading := in.header.Cell(own)
		switch main := slices.Index(in.source, own); {
		case isBlank(cell):
		case main >= 0:
			// Under Item, a number may only count the rows.
			in.fits = !isNumber(cell) || !among("item items", keyword(heading)) || s.roles[main] == item
		default:
			in.fits = isDispensable(heading) && !isMark(cell) && hint.OfNote(cell).Pack <= 1
		}
	}
}

// isDispensable reports whether a column's heading shows that it does not say what to buy, or how many.
func isDispensable(heading string) bool {
	r, topic := roleIn(heading), hint.OfHeading(heading)
	return r == ignored || r == link || strings.TrimSpace(heading) == "#" || r == unknown && (topic == hint.Price || topic == hint.Total)
}

func (s *stack) sectionAt(line int) *section {
	after, _ := slices.BinarySearchFunc(s.sections, line+1, func(in *section, line int) int { return cmp.Compare(in.header.Line, line) })
	if after == 0 {
		return nil
	}
	return s.sections[after-1]
}

// align returns a row with its cells in the main table's columns, and the section that it is in, if any.
func (s *stack) align(row table.Row) (table.Row, *section) {
	in := s.sectionAt(row.Line)
	if in == nil || in.source == nil || !in.fits || s.captions[row.Line] {
		return row, in
	}
	cells := make([]string, len(in.source))
	for main, own := range in.source {
		cells[main] = row.Cell(own)
	}
	if len(filled(cells)) > 0 {
		row.Cells = cells
	}
	return row, in
}

func (s *stack) isMergedUp(line, column int) bool {
	if in := s.sectionAt(line); in != nil && in.source != nil {
		return column < len(in.source) && in.source[column] >= 0 && s.IsMergedUp(line, in.source[column])
	}
	return s.IsMergedUp(line, column)
}
