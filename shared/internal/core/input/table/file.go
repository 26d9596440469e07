package table

import (
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A File is text or a workbook, in which to look for a table.
type File struct{ sheets []sheet }

// Open reads a file as a workbook if it is one, and otherwise as text in any encoding.
// Its error is a refusal with one problem: the workbook is damaged or too large.
func Open(data []byte) (*File, error) {
	if read := readerOf(data); read != nil {
		return readWorkbook(data, read)
	}
	s, _ := text.Decode(data)
	return FromText(s), nil
}

// FromText is [Open] for what [text.Decode] has returned.
func FromText(s string) *File { return &File{sheets: []sheet{{text: s}}} }

// Find is [Find] for a file. Of a workbook's visible sheets, the first with the
// best header wins.
func (f *File) Find(score func(cells []string) int) *Table {
	var best *Table
	var found []*Table
	for _, sheet := range f.sheets {
		t := sheet.find(score)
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

// Candidates serves a caller that knows no header. It returns the first sheet that is not
// blank, once for each of the usual separators, as a table whose Rows are all of the sheet's.
func (f *File) Candidates() (tables []*Table) {
	for _, s := range f.sheets {
		if strings.TrimSpace(s.text) == "" {
			continue
		}
		start, separators := s.start()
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
