package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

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
				next.Rows = below(t, next.Header.Line)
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

// isFigure reports whether a cell has digits and no letter.
func isFigure(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter)
}

// standsAbove reports whether a header has a word in a column in which a row has a figure.
func standsAbove(header, row Row) bool {
	for i, heading := range header.Cells {
		if strings.IndexFunc(heading, unicode.IsLetter) == 0 && isFigure(row.Cell(i)) {
			return true
		}
	}
	return false
}

// below returns a table's rows after a line.
func below(t *Table, line int) func(yield func(Row) bool) {
	return func(yield func(Row) bool) {
		for row := range t.Rows {
			if row.Line > line && !yield(row) {
				return
			}
		}
	}
}
