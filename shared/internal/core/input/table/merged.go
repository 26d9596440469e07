package table

import (
	"cmp"
	"slices"
	"strings"
)

// A merge is a cell that spans several rows. It counts from 1.
type merge struct {
	column, first, last int
	cell                string
}

// byPlace orders merged cells by column, and then from the top down.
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
