package list

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/table"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// readTable works out what a table's columns mean, asks about those in doubt, and reads its rows.
func (l *List) readTable(t *table.Table, answers columns.Answers) error {
	for _, row := range t.Above {
		l.skip(row.Line, strings.Join(filled(row.Cells), " "), "It stands above the header.")
	}
	if t.OtherSheets != nil {
		l.Warnings = append(l.Warnings, "Only the sheet "+text.Quote(t.Sheet)+" was read, and not "+doc.List(t.OtherSheets)+".")
	}
	g, err := l.newGrid(t)
	if err != nil {
		return err
	}
	t.Header.Cells = make([]string, len(g.columns))
	for i, c := range g.columns {
		t.Header.Cells[i] = c.heading
	}
	g.assignRoles(answers.For(t.Header.Cells))
	if err := cmp.Or(g.checkCalculated(), g.findDesignators()); err != nil {
		return err
	}
	rivals := g.settleQuantity()
	g.findUnits()
	g.findName()
	doubts := g.inquire(rivals)
	l.record(t, doubts)
	switch {
	case doubts.stuck && len(doubts.asked) == 0:
		return refuse(refusal.InvalidInput, t.Header.Line, "No column of the list names its items.", "Add a column that is headed item, or say which column holds the names.")
	case !doubts.stuck:
		r := rowReader{List: l, grid: g, names: g.newNamer(), counts: g.newCounter(t.Separator), marks: g.newSieve()}
		r.readRows()
	}
	if len(doubts.asked) > 0 { // A row's fault may follow from a column that is still in question.
		l.Skipped = slices.DeleteFunc(l.Skipped, func(s SkippedLine) bool { return s.Faulty })
	}
	slices.SortStableFunc(l.Skipped, func(a, b SkippedLine) int { return cmp.Compare(a.Line, b.Line) })
	return nil
}

// checkCalculated refuses a table whose quantities are formulas with no results.
func (g *grid) checkCalculated() error {
	for _, c := range g.with(quantity, total) {
		if at := slices.IndexFunc(c.cells, table.IsFormula); at >= 0 {
			return refuse(refusal.InvalidInput, g.rows[at].Line, "The formulas under "+c.name()+" were never calculated, so the list holds no quantities yet.", table.Recalculate)
		}
	}
	return nil
}

// record fills in the list's Reading, its Format and whether it is Evident.
func (l *List) record(t *table.Table, doubts *inquiry) {
	g := doubts.grid
	l.Reading = columns.NewReading(columns.List, t)
	for i, c := range g.columns {
		if q, asked := doubts.asked[c]; asked {
			l.Reading.Questions = append(l.Reading.Questions, q)
		} else {
			l.Reading.Meanings[i] = string(cmp.Or(c.role, ignored))
		}
	}
	if l.Format = "table"; g.first(references, mpn) != nil {
		l.Format = "bom"
	}
	// A board's list may carry prices, but only a catalog says what is available as well.
	onBoard := g.first(references) != nil && !slices.ContainsFunc(g.columns, func(c *column) bool { return c.topic == hint.Active && c.filled > 0 })
	l.Evident = onBoard || g.first(quantity, total, references) != nil && !g.priced()
}

// A rowReader reads the rows of a grid whose columns are settled.
type rowReader struct {
	*List
	*grid
	names  *namer
	counts *counter
	marks  *sieve
	// parts are those that are to be bought.
	parts []*part
	// lastRow is the position of the last row that gave or continued one of them.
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
	if row.Torn {
		r.fault(row.Line, written, "The row's cells do not fit the header.", "Put quotes around a cell that holds the separator, and close every quote.")
		return
	}
	if r.marks.isMixed(p.row) {
		r.fault(row.Line, written, "The row stands for parts that differ, or of which only some are fitted.", "Give each kind of part a row of its own.")
		return
	}
	fault := r.counts.count(p)
	switch reason := r.whyNoPart(p, fault != nil); {
	case reason != "":
		r.skip(row.Line, written, reason)
	case r.marks.isUnwanted(p.row) || fault == nil && p.Quantity == 0:
		if p.Name == "" || notFitted.MatchString(p.Name) {
			p.Name = cmp.Or(strings.Join(p.References[:min(len(p.References), 5)], ", "), p.Name)
		}
		r.skip(row.Line, written, "It is marked as not needed.").Unwanted = p.Name
	case r.continues(p):
		last := r.parts[len(r.parts)-1]
		last.AnyOf, r.lastRow = append(append(last.AnyOf, p.Name), p.AnyOf...), p.row
		r.skip(row.Line, written, "It is another source for the part on line "+strconv.Itoa(last.Line)+".")
	case p.Name == "":
		r.fault(row.Line, written, "The row names no item.", "Give its name or part number, or remove it.")
	case fault != nil:
		r.fault(row.Line, written, fault.Reason, fault.Remedy)
	default:
		r.parts, r.lastRow = append(r.parts, p), p.row
	}
}

// charge matches what stands under a priced list, and is no item.
var charge = regexp.MustCompile(`(?i)\b(?:sub-?)?total\b|^(?:shipping|postage|delivery|tax|vat|sales tax|discount|versand|mwst)\b`)

// whyNoPart returns why a row is one of the totals, headings and notes that stand among the parts, or "".
func (r *rowReader) whyNoPart(p *part, uncounted bool) string {
	cells := filled(r.rows[p.row].Cells)
	placed := slices.ContainsFunc(p.References, designator.MatchString)
	switch {
	case placed:
	case isTotal(p.Name), (uncounted || p.Name == "") && p.number == "" && slices.ContainsFunc(cells, charge.MatchString):
		return "It is a total or a charge."
	case p.Name == "" && (uncounted && !isNumber(r.counts.written(p.row)) || p.References != nil):
		return "It is a note, with no quantity and no part."
	case !uncounted || hasDigit(p.number) || len(cells) > 1 || len(r.columns) < 3:
	case r.Format == "bom" && r.rows[p.row].Cell(0) != "", !hasDigit(p.Name) && p.Name == strings.ToUpper(p.Name) && p.Name != strings.ToLower(p.Name):
		return "It is a heading or a note."
	}
	return ""
}

// continues reports whether a row only gives further part numbers for the row above. It then
// repeats that row's designators, words and quantity, as merged cells do, or leaves them all blank.
func (r *rowReader) continues(p *part) bool {
	if len(r.parts) == 0 || p.number == "" {
		return false
	}
	last := r.parts[len(r.parts)-1]
	if last.References == nil || r.lastRow != p.row-1 {
		return false
	}
	repeats := slices.Equal(p.References, last.References) && slices.Equal(p.words, last.words) && p.Quantity == last.Quantity
	return repeats && p.words != nil || p.References == nil && p.words == nil && last.words != nil && r.counts.written(p.row) == ""
}
