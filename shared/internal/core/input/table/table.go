// Package table reads a table as people save it. It takes text or a workbook, finds
// the separator and the header, and gives the rows with their line numbers.
// What the columns mean is for its callers to say.
package table

import (
	"iter"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Table is a header and the rows around it.
type Table struct {
	Header Row
	// Above holds the rows before the header, such as a title.
	Above []Row
	// Sheet is the name of a workbook's sheet, whose rows leave out trailing blank
	// cells. OtherSheets names the others that have a header.
	Sheet       string
	OtherSheets []string
	Separator   byte
	// Lines is an upper bound on the number of rows.
	Lines int
	// Rows yields the rows below the header that are not blank. It can be iterated again, even from inside a
	// loop over it. A row's Cells slice is reused for the next row, but its strings stay valid.
	Rows iter.Seq[Row]

	// merges are the sheet's, in the order of [byPlace].
	merges []merge
}

// A Row is the cells of a line, or of several where a quoted cell spans them.
type Row struct {
	// Line is where the row starts, counted from 1.
	Line int
	// Cells are as [text.Clean] leaves them.
	Cells []string
	// Malformed means that a quote opens and never closes, or that there are more
	// cells than any table has. Cells may then be cut in the wrong places.
	Malformed bool
	// Unended means that the text stops in this row, with no line end.
	Unended bool
}

// Cell returns the cell in a column, or "" if the row has no such column.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// A header must be within this many rows, and bytes, of the start.
const (
	headerRows  = 100
	headerBytes = 256 << 10
)

// Find returns the table in a text from [text.Decode], or nil if it has no
// header. Score says how well a row's cells would do as the header, and 0 means
// not at all. The best row wins, with the separator that made it so.
func Find(s string, score func(cells []string) int) *Table { return sheet{text: s}.find(score) }

func (s sheet) find(score func(cells []string) int) *Table {
	start, candidates := s.start()
	var best *Table
	top, head := 0, start.rest[:min(len(start.rest), headerBytes)]
	for _, separator := range []byte(candidates) {
		sc := start
		sc.rest, sc.separator = head, separator
		var above []Row
		for range headerRows {
			row, ok := sc.next(nil)
			if !ok || row.Unended && len(head) < len(start.rest) {
				break
			}
			if n := score(row.Cells); n > top {
				below := sc
				below.rest = start.rest[len(head)-len(sc.rest):]
				top, best = n, &Table{Header: row, Above: slices.Clip(above), Separator: separator, Rows: below.rows()}
			}
			above = append(above, row)
		}
	}
	if best != nil {
		best.Lines = strings.Count(s.text, "\n")
	}
	return best
}

// start returns a scanner at the first row, and the separators to try, the likeliest first.
func (s sheet) start() (start scanner, candidates string) {
	const usual = ",;\t|"
	start = scanner{rest: s.text, cells: s.cells, line: 1, separator: ','}
	// Excel lets the first line name the separator, as in sep=;
	first, rest, _ := strings.Cut(s.text, "\n")
	hint := strings.TrimLeft(first, `"`)
	if len(first) >= 64 || len(hint) <= 4 || !strings.EqualFold(hint[:4], "sep=") || hint[4] >= 0x80 {
		return start, usual
	}
	if s.cells != nil {
		start.next(nil)
	}
	start.rest, start.line = rest, 2
	return start, hint[4:5] + usual
}

// Split separates a column's name from a note in brackets after it:
// "Price (EUR)" gives "price" and "EUR". The name is a [text.Word].
func Split(heading string) (name, note string) {
	heading = strings.TrimRight(text.Narrow(heading), " *:")
	if open := strings.LastIndexAny(heading, "(["); open > 0 && strings.ContainsAny(heading[len(heading)-1:], ")]") {
		heading, note = heading[:open], strings.TrimSpace(heading[open+1:len(heading)-1])
	}
	return text.Word(heading), note
}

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
