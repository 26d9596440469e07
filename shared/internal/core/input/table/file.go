package table

import (
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A File is text or a workbook, in which to look for a table.
type File struct {
	// Legacy is the first line that was read as Windows-1252, or 0.
	Legacy int

	sheets []sheet
}

// A sheet is a workbook's, written as CSV with a line a row, or a text, which has no name.
type sheet struct {
	name, text string
	merges     []merge
}

// Open reads a file as a workbook if it is one, and else as text in any encoding.
// Its error is a refusal with one problem, of a workbook that is damaged or too large.
func Open(data []byte) (*File, error) {
	read := readerOf(data)
	if read == nil {
		return FromText(text.Decode(data)), nil
	}
	sheets, err := readWorkbook(data, read)
	if err != nil {
		return nil, err
	}
	return &File{sheets: sheets}, nil
}

// FromText is Open for what [text.Decode] has returned.
func FromText(s string, legacy int) *File {
	return &File{Legacy: legacy, sheets: []sheet{{text: s}}}
}

// Find is [Find] for a file. Of a workbook's visible sheets, the first with the
// best header wins.
func (f *File) Find(score func(cells []string) int) *Table {
	var best *Table
	var found []*Table
	for _, sheet := range f.sheets {
		t := Find(sheet.text, score)
		if t == nil {
			continue
		}
		t.Sheet, t.merges, found = sheet.name, sheet.merges, append(found, t)
		if best == nil || score(t.Header.Cells) > score(best.Header.Cells) {
			best = t
		}
	}
	for _, t := range found {
		if t != best {
			best.OtherSheets = append(best.OtherSheets, t.Sheet)
		}
	}
	return best
}

// Cuts returns the first sheet that is not blank, cut at each of the usual separators
// in turn, for a caller that knows no header. Every row of such a table is in its Rows.
func (f *File) Cuts() (tables []*Table) {
	for _, s := range f.sheets {
		if strings.TrimSpace(s.text) == "" {
			continue
		}
		start, separators := startOf(s.text)
		if s.name != "" {
			separators = ","
		}
		for _, start.separator = range []byte(separators) {
			tables = append(tables, &Table{Sheet: s.name, Separator: start.separator, Rows: start.rows(), merges: s.merges})
		}
		break
	}
	return tables
}
