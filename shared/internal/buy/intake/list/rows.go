package list

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

type rowReader struct {
	*List
	*grid
	names   *namer
	counts  *counter
	marks   *rowMarks
	parts   []*part
	lastRow int
}

func (r *rowReader) readRows() {
	for i := range r.rows {
		r.read(&r.names.parts[i])
	}
	r.names.setApart(r.parts)
	for _, p := range r.parts {
		r.names.describe(p)
		r.add(p.Entry, r.rows[p.row].written())
	}
	r.total = r.counts.totalHeading()
	r.warn()
}

func (r *rowReader) read(p *part) {
	row := &r.rows[p.row]
	written := row.written()
	if row.Malformed {
		r.fault(row.Line, written, "The row's cells do not fit the header.", "Put quotes around a cell that holds the separator, and close every quote.")
		return
	}
	if r.marks.isMixed(p.row) {
		r.fault(row.Line, written, "The row stands for parts that differ, or of which only some are fitted.", "Give each kind of part a row of its own.")
		return
	}
	fault := r.counts.count(p)
	var unclear *SkippedLine
	p.Optional, unclear = r.marks.isOptional(p.row)
	switch reason := r.whyNoPart(p, fault != nil); {
	case reason != "":
		r.skip(row.Line, written, reason)
		r.Totalled = r.Totalled || slices.ContainsFunc(row.Cells, isTotal)
	case r.marks.isUnwanted(p.row) || fault == nil && p.Quantity == 0:
		if p.Name == "" || notFitted.MatchString(p.Name) {
			p.Name = cmp.Or(strings.Join(p.References[:min(len(p.References), 5)], ", "), p.Name)
		}
		r.skip(row.Line, written, "It is marked as not needed.").Unwanted = p.Name
	case r.continues(p):
		last := r.parts[len(r.parts)-1]
		if r.lastRow = p.row; p.number != "" {
			last.AnyOf = append(append(last.AnyOf, p.Name), p.AnyOf...)
		}
		r.skip(row.Line, written, "It goes with the item on line "+strconv.Itoa(last.Line)+".")
	case r.hasOnlyDesignators(p):
		last := r.parts[len(r.parts)-1]
		r.lastRow, last.References = p.row, slices.Concat(last.References, p.References)
		r.skip(row.Line, written, "It goes with the item on line "+strconv.Itoa(last.Line)+".")
	case r.sharesCell(p.row, quantity, total):
		r.fault(row.Line, written, "The row shares its quantity with a different item above it, in a merged cell.", "Give each item a quantity of its own.")
	case p.Name == "":
		r.fault(row.Line, written, "The row names no item.", "Give its name or part number, or remove it.")
	case fault != nil || unclear != nil:
		fault = cmp.Or(fault, unclear)
		r.fault(row.Line, written, fault.Reason, fault.Remedy).Names = slices.Concat([]string{p.Name}, p.Labels)
	default:
		r.parts, r.lastRow = append(r.parts, p), p.row
	}
}

// charge matches the rows under a priced list that are no items, such as shipping and tax.
var charge = regexp.MustCompile(`(?i)\b(?:sub-?)?total\b|^(?:shipping|postage|delivery|tax|vat|sales tax|discount|versand|mwst)` +
	`(?:$| ?[^\pL ]| (?:and|costs?|fees?|charges?|estimate|est|rate|amount|to|from|at|via)\b)`)

// whyNoPart returns why a row is one of the totals, headings and notes that stand among the parts, or "".
func (r *rowReader) whyNoPart(p *part, uncounted bool) string {
	cells := filled(r.rows[p.row].Cells)
	placed := slices.ContainsFunc(p.References, designator.MatchString)
	switch {
	case placed:
	case isTotal(p.Name), (uncounted || p.Name == "") && p.number == "" && slices.ContainsFunc(cells, charge.MatchString):
		return "It is a total or a charge."
	case uncounted && among("approved checked signature", text.Word(cells[0])), p.Name == "" && !isNumber(r.counts.written(p.row)) && (uncounted || p.References != nil):
		return "It is a note, with no quantity and no part."
	case !uncounted || hasDigit(p.number) || len(cells) > 1 || len(r.columns) < 3 || namesHardware(r.rows[p.row].label):
	case r.Format == "bom" && r.rows[p.row].Cell(0) != "", !hasDigit(p.Name) && (isCapitals(p.Name) || r.opensSection(p.row)):
		return "It is a heading or a note."
	}
	return ""
}

func isCapitals(s string) bool { return s == strings.ToUpper(s) && s != strings.ToLower(s) }

// opensSection reports whether a row has a blank line above it, and a row of three or more cells right below it.
func (r *rowReader) opensSection(row int) bool {
	line, above := r.rows[row].Line, r.Reading.Line
	if row > 0 {
		above = r.rows[row-1].Line
	}
	return above < line-1 && row+1 < len(r.rows) && r.rows[row+1].Line == line+1 && len(filled(r.rows[row+1].Cells)) > 2
}

// continues reports whether a row only adds notes or further part numbers to the row above. It
// then shares that row's merged cells, or repeats its designators and words, or leaves them blank.
func (r *rowReader) continues(p *part) bool {
	if len(r.parts) == 0 || r.lastRow != p.row-1 {
		return false
	}
	if r.sharesCell(p.row, item, title, mpn, code, rating, description, references) && !r.hasOwn(p.row, item, title, rating, detail, references, quantity, total) {
		return !r.hasOwn(p.row, mpn, code) || r.sharesCell(p.row, quantity, total, references)
	}
	last := r.parts[len(r.parts)-1]
	if last.References == nil || p.number == "" {
		return false
	}
	repeats := slices.Equal(p.References, last.References) && slices.Equal(p.words, last.words) && p.Quantity == last.Quantity
	return repeats && p.words != nil || p.References == nil && p.words == nil && last.words != nil && r.counts.written(p.row) == ""
}

// hasOnlyDesignators reports whether a row only continues the designators of the row above, within that row's quantity.
func (r *rowReader) hasOnlyDesignators(p *part) bool {
	if len(r.parts) == 0 || r.lastRow != p.row-1 || !r.rows[p.row].lone || p.References == nil {
		return false
	}
	last := r.parts[len(r.parts)-1]
	return len(last.References) > 1 && int64(len(last.References)+len(p.References)) <= cmp.Or(last.PerBoard, last.Quantity)
}
