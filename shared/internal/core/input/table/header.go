package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Layout knows a format's columns by their headings.
type Layout struct {
	fields  int
	fieldOf map[string]int
}

// NewLayout takes each field's headings, separated by "|". A field is identified by its
// index. Case, punctuation and a note in brackets are ignored.
func NewLayout(headings ...string) Layout {
	l := Layout{fields: len(headings), fieldOf: map[string]int{}}
	for field, list := range headings {
		for heading := range strings.SplitSeq(list, "|") {
			l.fieldOf[text.Word(heading)] = field
		}
	}
	return l
}

// Field returns the field that a heading names.
func (l Layout) Field(heading string) (field int, ok bool) {
	if heading == "" || len(heading) > 300 {
		return 0, false
	}
	name, _ := Split(heading)
	field, ok = l.fieldOf[name]
	return field, ok
}

// Locate returns each field's first column in a header, or -1.
func (l Layout) Locate(header []string) []int {
	at := slices.Repeat([]int{-1}, l.fields)
	for column, heading := range header {
		if field, ok := l.Field(heading); ok && at[field] < 0 {
			at[field] = column
		}
	}
	return at
}

var (
	//nolint:misspell // These are not all English.
	madeUpHeading = regexp.MustCompile(`(?i)^(?:column|col|field|unnamed:?|spalte|colonne|columna|colonna|coluna|kolom|kolonne|kolumna?|столбец|列|_c)[ _]?\d{1,3}$`)
	year          = regexp.MustCompile(`^(?:199\d|20[0-9][1-9]|20[1-9]0)$`)
)

// IsYear reports whether a cell is a year, and so may be a heading. 2000 is more likely a count.
func IsYear(cell string) bool { return year.MatchString(cell) }

// IsPlaceholder reports whether a row holds the headings that a program makes up for a sheet,
// such as Column1 or "Unnamed: 1". One of its cells may be the sheet's title.
func IsPlaceholder(cells []string) bool {
	madeUp, others := 0, 0
	for _, cell := range cells {
		if madeUpHeading.MatchString(cell) {
			madeUp++
		} else if cell != "" {
			others++
		}
	}
	return madeUp > 0 && others <= 1 && madeUp+others > 1
}

// PastPlaceholders skips a header of placeholders, if the next row with several cells has
// words above numbers and so is the real header. Otherwise it returns t.
func (t *Table) PastPlaceholders() *Table {
	if !IsPlaceholder(t.Header.Cells) {
		return t
	}
	next := *t
	next.Header, next.Above = Row{}, append(slices.Clip(t.Above), t.Header)
	seen := 0
	for row := range t.Rows {
		row.Cells = slices.Clone(row.Cells)
		switch seen++; {
		case seen > headerRows:
			return t
		case next.Header.Line != 0:
			if standsAbove(next.Header, row) {
				next.Rows = func(yield func(Row) bool) {
					t.Rows(func(row Row) bool { return row.Line <= next.Header.Line || yield(row) })
				}
				return &next
			}
		case len(slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return cell == "" })) < 2:
			next.Above = append(next.Above, row)
		case slices.ContainsFunc(row.Cells, func(cell string) bool { return isFigure(cell) && !IsYear(cell) }):
			return t
		default:
			next.Header = row
		}
	}
	return t
}

func isFigure(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter)
}

func standsAbove(header, row Row) bool {
	for i, heading := range header.Cells {
		if strings.IndexFunc(heading, unicode.IsLetter) == 0 && isFigure(row.Cell(i)) {
			return true
		}
	}
	return false
}
