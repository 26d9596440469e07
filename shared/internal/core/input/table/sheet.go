package table

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// The size of a sheet.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
)

// A sheetWriter takes a workbook's cells, sheet by sheet, and writes each sheet
// as CSV with a line a row. It holds every format to the same limits.
type sheetWriter struct {
	// sheets holds those that are finished and visible, and count includes the hidden ones.
	sheets []sheet
	count  int
	// room is what the finished sheets have left of maxText.
	room int

	text   strings.Builder
	merges []merge
	// line and column are the place of the last cell that was written.
	line, column int
}

// put writes a clean cell, at a place that counts from 1. Cells must come in reading order.
func (w *sheetWriter) put(line, column int, cell string) error {
	switch {
	case cell == "":
		return nil
	case line > sheetRows || column > sheetColumns:
		return tooLarge("1,048,576 rows and 16,384 columns")
	case column < 1 || line < max(w.line, 1) || line == w.line && column <= w.column:
		return damaged()
	case line > w.line:
		w.text.WriteString(strings.Repeat("\n", line-max(w.line, 1)))
		w.line, w.column = line, 1
	}
	for ; w.column < column; w.column++ {
		w.text.WriteByte(',')
	}
	if w.text.WriteString(quoted(cell)); w.text.Len() > w.room {
		return tooMuchText()
	}
	return nil
}

// merge records a merged cell. One within a single row, such as a title, changes nothing.
func (w *sheetWriter) merge(m merge) error {
	if m.column > 0 && m.column <= maxCells && m.first > 0 && m.last > m.first {
		w.merges = append(w.merges, m)
	}
	if len(w.merges) > sheetRows {
		return tooLarge("a million merged cells")
	}
	return nil
}

// finish ends a sheet, and keeps it if it is visible.
func (w *sheetWriter) finish(name string, visible bool) error {
	if w.text.WriteByte('\n'); visible {
		slices.SortFunc(w.merges, byPlace)
		w.sheets = append(w.sheets, sheet{name: text.Clean(name), text: w.text.String(), merges: w.merges})
	}
	*w = sheetWriter{sheets: w.sheets, count: w.count + 1, room: w.room - w.text.Len()}
	if w.count > maxSheets {
		return tooManySheets()
	}
	return nil
}

func quoted(cell string) string {
	if strings.ContainsAny(cell, `,"`) {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}
