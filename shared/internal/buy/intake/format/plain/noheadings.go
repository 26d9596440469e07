package plain

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// unknownTable finds a table in which no heading is known, so that a person can be asked about its columns. It must
// look like a price list, or have answers by position. Otherwise the error is [catalog.ErrOtherFormat].
func unknownTable(in *catalog.Input) (*table.Table, error) {
	t, err := in.Table(func(cells []string) int { return headerLikeness(cells, in.Columns) })
	if err != nil {
		return nil, err
	}
	t = t.PastPlaceholders()
	answered := slices.ContainsFunc(in.Columns.For(t.Header.Cells), func(answer string) bool { return answer != "" })
	if answered || hasHeadings(t) && holdsPrices(t) {
		return t, nil
	}
	return nil, catalog.ErrOtherFormat
}

// headerLikeness rates a row with no known heading as the header. An answered heading counts most, then having no
// amounts, and then the number of cells, so that a table with no header starts at its first row.
func headerLikeness(cells []string, said columns.Answers) int {
	const forWords, forAnswer = 10_000, 20_000
	likeness := filled(cells)
	if likeness < 2 {
		return 0
	}
	// A cell that holds a separator shows that the row was cut at the wrong one.
	miscut := slices.ContainsFunc(cells, func(cell string) bool { return strings.ContainsAny(cell, ";|") })
	switch {
	case miscut:
		return 1
	case slices.ContainsFunc(cells, func(cell string) bool { return said.Of(cell) != "" }):
		return likeness + forAnswer
	case !slices.ContainsFunc(cells, isAmount):
		return likeness + forWords
	}
	return likeness
}

func isAmount(cell string) bool { return hint.OfCell(cell, value.Point).IsAmount() }

// hasHeadings reports whether a table's first row is a header and not an offer. A header has no amounts.
// It may have years, if it also has a known heading or a word above a column of amounts.
func hasHeadings(t *table.Table) bool {
	cells := t.Header.Cells[:min(len(t.Header.Cells), maxColumns)]
	if slices.ContainsFunc(t.Header.Cells, func(cell string) bool { return isAmount(cell) && !table.IsYear(cell) }) {
		return false
	}
	if !slices.ContainsFunc(cells, table.IsYear) {
		return true
	}
	d := &detector{in: &catalog.Input{}, table: t}
	for i, title := range cells {
		if _, known := parseHeading(title); known || title != "" && !isAmount(title) && d.mostly(&column{index: i}, hint.Cell.IsAmount) {
			return true
		}
	}
	return false
}

// holdsPrices reports whether some column of a table holds amounts, and shows by its cells or its heading that they are money.
func holdsPrices(t *table.Table) bool {
	d := &detector{in: &catalog.Input{}, table: t}
	named, numbers := false, 0
	for i, title := range t.Header.Cells[:min(len(t.Header.Cells), maxColumns)] {
		c := &column{title: title, index: i}
		amounts, _ := d.count(c, hint.Cell.IsAmount)
		_, noted := moneyNotes(title)
		saysSo := (c.topic() == hint.Price || c.topic() == hint.Total && noted.sign != "") && d.mostly(c, hint.Cell.IsAmount)
		if len(title) < 40 && (saysSo || 2*amounts > len(d.rows()) && d.some(c, is(hint.Money, hint.Fraction))) {
			return true
		}
		h, known := parseHeading(title)
		named = named || known && h.role.isName()
		if large, _ := d.count(c, func(cell hint.Cell) bool { return cell.Kind == hint.Whole && cell.Number >= 10 }); 2*large > len(d.rows()) {
			numbers++
		}
	}
	// A list with one price for each finish or region may have only whole amounts.
	const fewestInMatrix = 4
	return named && numbers >= fewestInMatrix
}

// isOffer reports whether the row taken for the header is really an offer, because the table has no header.
func isOffer(header table.Row, l *layout) bool {
	return l.read[price].answered && l.breakColumns == nil && isAmount(header.Cell(l.at[price]))
}

// widen adds a blank heading to a sheet's header for each further column that its first rows fill, as saving it as CSV would.
func widen(t *table.Table) {
	seen := 0
	for row := range t.Rows {
		for len(t.Header.Cells) < min(len(row.Cells), maxColumns) {
			t.Header.Cells = append(t.Header.Cells, "")
		}
		if seen++; seen == sampleSize {
			return
		}
	}
}

func withoutHeadings(t *table.Table) *table.Table {
	bare := *t
	bare.Header.Cells = make([]string, len(t.Header.Cells))
	return &bare
}
