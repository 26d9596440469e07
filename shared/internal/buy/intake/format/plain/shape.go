package plain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// isDamaged records a fault, and reports true, if a row's cells may be in the wrong columns.
func (r *reader) isDamaged() bool {
	cells, headings := r.row.Cells, len(r.table.Header.Cells)
	switch {
	case r.table.Sheet != "" && !r.row.Malformed: // A workbook's cells are always in their columns.
	case r.row.Malformed:
		r.fault("", "The row has a quote that never closes, or far too many cells.", `Close the quote, and write one inside a cell as "".`)
	case len(cells) > r.width && r.overflows(headings):
		message := fmt.Sprintf("The row has %d cells, and the header names %d.", len(cells), r.width)
		r.fault("", message, fmt.Sprintf("Put quotes around a cell that holds %q.", string(r.table.Separator)))
	case len(cells) < r.width && r.row.Unended && filled(cells) > 1 && len(r.shortLines) == 0 && len(r.catalog.Offers) > 0:
		r.fault("", "The file stops in the middle of this row.", "Save or download it again, or add the cells that are missing.")
	}
	return r.reasons != nil
}

var (
	beforeComma = regexp.MustCompile(`\d$`)
	afterComma  = regexp.MustCompile(`^\d{2,3}\b`)
)

// overflows reports whether a row has extra cells because a separator was not quoted. Cells under
// blank headings are not extra, and blank ones count only if the price looks cut in two.
func (r *reader) overflows(headings int) bool {
	cells := r.row.Cells
	switch {
	case len(cells) <= headings:
		return false
	case filled(cells[headings:]) > 0:
		return true
	}
	cut := r.table.Separator == ',' && !strings.Contains(r.cell(price), ".") &&
		beforeComma.MatchString(r.cell(price)) && afterComma.MatchString(r.row.Cell(r.at[price]+1))
	return cut && len(cells) != r.survey().usualWidth
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// whyNotOffer returns a sentence if the row is a repeated header, a total, a note or a
// row of units, and otherwise "". It applies a note or units to the table.
func (r *reader) whyNotOffer(key string) string {
	seller, cost := r.cell(supplier), r.cell(price)
	if key != "" && cost != "" && cost[0] <= '9' && (seller != "" || cost[0] >= '0' && !isTotal(key)) {
		return ""
	}
	cells := r.row.Cells
	first := cells[slices.IndexFunc(cells, func(cell string) bool { return cell != "" })]
	switch {
	case cost != "" && strings.EqualFold(cost, r.table.Header.Cell(r.at[price])):
		return "The row repeats the header."
	case cost == "" && r.noteCaption():
		return "The row is a note about the prices."
	case (key == "" || isTotal(key)) && (isTotal(first) || isTotal(seller) || isTotal(key)), key == "" && (strings.HasSuffix(text.Word(first), "total") || isLabel(cost)):
		return "The row is a total."
	case filled(cells) == 1 && cost == "" && (key == "" && (first == seller || !slices.Contains(r.at[:], slices.Index(cells, first))) || key != "" && r.at[supplier] >= 0 && seller == "" && r.supplier == "") &&
		!strings.ContainsAny(first, ",;|"):
		return "The row is a heading or a note."
	case key == "" && seller == "" && len(r.catalog.Offers) == 0 && !strings.ContainsAny(strings.Join(cells, ""), "0123456789"):
		for of := range roleCount {
			r.annotate(of, strings.Trim(r.cell(of), "()[]"))
		}
		return "The row gives units."
	}
	return ""
}

// isLabel reports whether a cell is such as "Shipping charge:", which a cart writes beside a sum.
func isLabel(cell string) bool { return strings.HasSuffix(cell, ":") }

func isTotal(cell string) bool {
	if len(cell) < 3 || len(cell) > 16 || strings.IndexByte("0123456789", cell[len(cell)-1]) >= 0 {
		return false
	}
	switch text.Word(cell) {
	case "total", "totals", "totales", "totale", "subtotal", "grandtotal", "sum", "summe", "gesamt", "gesamtsumme":
		return true
	}
	return false
}

// skipAbove records a row that stands above the header. One as wide as the
// header may be an offer that was sorted out of its place.
func (r *reader) skipAbove() {
	skip := catalog.Skip{Line: r.row.Line}
	if len(r.row.Cells) >= r.width && strings.ContainsAny(r.cell(price), "0123456789") {
		skip.Kind, skip.Loose = catalog.BadOffer, looseNames(r.row.Cells)
	}
	r.fault("", "The row is above the header.", "Move it below the header, or delete it if it is only a title.")
	r.skip(skip)
}
