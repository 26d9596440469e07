package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// The size of a sheet.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
)

// A sheet is one of a workbook's, or else a whole text file, which has only its text.
type sheet struct {
	name string
	// A workbook's text holds each row's cells end to end, with "\n" after the row. The blank
	// cells are left out, and cells gives the place of the others. This takes 8 bytes a cell.
	text   string
	cells  []place
	merges []merge
}

// A place is a cell's column, counted from 1, and its length in bytes.
type place struct{ column, size int32 }

func (sc *scanner) nextInSheet(buffer []string) (Row, bool) {
	for {
		line, rest, ok := strings.Cut(sc.rest, "\n")
		if !ok {
			return Row{}, false
		}
		row := Row{Line: sc.line, Cells: buffer[:0]}
		sc.rest, sc.line = rest, sc.line+1
		for ; line != ""; sc.cells = sc.cells[1:] {
			column, cell := int(sc.cells[0].column), line[:sc.cells[0].size]
			line = line[len(cell):]
			if sc.separator == ',' {
				cell = unwrap(cell)
			}
			row.Cells = append(row.Cells, make([]string, min(column, maxCells)-len(row.Cells))...)
			if row.Malformed = column > maxCells; !row.Malformed {
				row.Cells[column-1] = cell
			}
		}
		if len(row.Cells) > 0 && (sc.separator == ',' || row.splitAt(sc.separator)) {
			return row, true
		}
	}
}

// splitAt mends a row of a CSV file that a spreadsheet program split at its commas, although
// it has another separator. It reports false if the row is then blank.
func (r *Row) splitAt(separator byte) (ok bool) {
	for i, cell := range r.Cells {
		if strings.ContainsAny(cell, `,"`) {
			r.Cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	sc := scanner{rest: strings.Join(r.Cells, ",") + "\n", line: r.Line, separator: separator}
	*r, ok = sc.next(r.Cells)
	return ok
}

// A sheetWriter collects a workbook's cells, sheet by sheet. It applies the same limits to every format.
type sheetWriter struct {
	// sheets holds those that are finished and visible, and count includes the hidden ones.
	sheets    []sheet
	count     int
	bytesLeft int

	text   strings.Builder
	cells  []place
	merges []merge
	// line and column are those of the last cell that was added.
	line, column int
}

// put adds a cell, at a place that counts from 1. Cells must come in reading order.
func (w *sheetWriter) put(line, column int, cell string) error {
	switch cell = text.Clean(cell); {
	case unwrap(cell) == "":
		return nil
	case line > sheetRows || column > sheetColumns:
		return tooLarge("1,048,576 rows and 16,384 columns")
	case column < 1 || line < max(w.line, 1) || line == w.line && column <= w.column:
		return damaged()
	case line > w.line:
		w.bytesLeft -= line - w.line
		w.text.WriteString(strings.Repeat("\n", line-max(w.line, 1)))
		w.line, w.column = line, 1
	}
	w.text.WriteString(cell)
	w.cells = append(w.cells, place{int32(column), int32(len(cell))})
	w.bytesLeft -= column - w.column + len(cell)
	w.column = column
	if w.bytesLeft < 0 {
		return tooMuchText()
	}
	return nil
}

// merge records a merged cell. One within a single row, such as a title, is ignored.
func (w *sheetWriter) merge(m merge) error {
	if m.column > 0 && m.column <= maxCells && m.first > 0 && m.last > m.first {
		w.merges = append(w.merges, m)
	}
	if len(w.merges) > sheetRows {
		return tooLarge("a million merged cells")
	}
	return nil
}

func (w *sheetWriter) finish(name string, visible bool) error {
	if w.text.WriteByte('\n'); visible {
		slices.SortFunc(w.merges, byPlace)
		w.sheets = append(w.sheets, sheet{name: text.Clean(name), text: w.text.String(), cells: w.cells, merges: w.merges})
	}
	*w = sheetWriter{sheets: w.sheets, count: w.count + 1, bytesLeft: w.bytesLeft}
	if w.count > maxSheets {
		return tooManySheets()
	}
	return nil
}

// A merge is a cell that spans several rows. It counts from 1.
type merge struct {
	column, first, last int
	cell                string
}

func byPlace(a, b merge) int {
	return cmp.Or(cmp.Compare(a.column, b.column), cmp.Compare(a.first, b.first))
}

// IsMergedUp reports whether a row's cell, in a column that counts from 0, is the lower part of a merged cell.
func (t *Table) IsMergedUp(line, column int) bool {
	at, _ := slices.BinarySearchFunc(t.merges, merge{column: column + 1, first: line}, byPlace)
	return at > 0 && t.merges[at-1].column == column+1 && t.merges[at-1].last >= line
}

// spreadMerged copies each merged cell down the rows that it spans, as a person reads it, and takes
// the new sheet's size from out. A row with no digit is left alone, since it only continues a header or a note.
func (s *sheet) spreadMerged(out *sheetWriter) error {
	merges := slices.SortedFunc(slices.Values(s.merges), func(a, b merge) int { return cmp.Compare(a.first, b.first) })
	var open []merge
	for row := range (scanner{rest: s.text, cells: s.cells, line: 1, separator: ','}).rows() {
		if row.Malformed {
			return nil
		}
		for ; len(merges) > 0 && merges[0].first <= row.Line; merges = merges[1:] {
			if m := merges[0]; m.first == row.Line && row.Cell(m.column-1) != "" {
				m.cell = row.Cells[m.column-1]
				open = append(open, m)
			}
		}
		// Merges do not overlap, so there is at most one for a column.
		if open = slices.DeleteFunc(open, func(m merge) bool { return m.last < row.Line }); len(open) > maxCells {
			return damaged()
		}
		cells := row.Cells
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, "0123456789") }) {
			for _, m := range open {
				cells = append(cells, make([]string, max(0, m.column-len(cells)))...)
				cells[m.column-1] = cmp.Or(cells[m.column-1], m.cell)
			}
		}
		for i, cell := range cells {
			if err := out.put(row.Line, i+1, cell); err != nil {
				return err
			}
		}
	}
	s.text, s.cells = out.text.String()+"\n", out.cells
	return nil
}
