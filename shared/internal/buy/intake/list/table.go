package list

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/table"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/value"
)

type tableReader struct {
	*List
	*table.Table
	layout
	// codes has the first part number of each entry, or "".
	codes []string
}

func (l *List) readTable(t *table.Table, answers columns.Answers) error {
	r := tableReader{List: l, Table: t, layout: columnsOf(t.Header.Cells, answers.For(t.Header.Cells))}
	l.Reading = columns.NewReading(columns.List, t)
	r.checkColumns()
	for meaning, role := range meanings {
		for _, column := range r.layout[role] {
			l.Reading.Meanings[column] = meaning
		}
	}
	l.Format = "table"
	if r.layout[references] != nil || r.layout[mpn] != nil {
		l.Format = "bom"
	}
	l.Evident = !r.priced() && (r.layout[quantity] != nil || r.layout[references] != nil)
	if t.OtherSheets != nil {
		l.Warnings = append(l.Warnings, "Only the sheet "+text.Quote(t.Sheet)+" was read, and not "+doc.List(t.OtherSheets)+".")
	}
	if l.Reading.Questions != nil {
		return nil
	}
	for _, row := range t.Above {
		if cells := filled(row.Cells); len(cells) > 0 {
			l.skip(row.Line, strings.Join(cells, " "), "It stands above the header.")
		}
	}
	for row := range t.Rows {
		r.read(row)
		if err := l.checkSize(row.Line); err != nil {
			return err
		}
	}
	r.partNamesakes()
	r.warnOfColumns()
	return nil
}

// warnOfColumns names those that were not read, and might have changed how many are needed.
func (r *tableReader) warnOfColumns() {
	var ignored []string
	for _, column := range slices.Concat(r.layout[looseQuantity], r.layout[unknown]) {
		ignored = append(ignored, text.Quote(r.Header.Cell(column)))
	}
	if ignored != nil {
		r.Warnings = append(r.Warnings, "Nothing is read from "+doc.List(ignored)+".")
	}
	for row := range r.Rows {
		for _, unit := range r.cells(row, countedIn) {
			if !slices.Contains(singleUnits, text.Word(unit)) {
				r.Warnings = append(r.Warnings, fmt.Sprintf("A quantity counts single units, whatever stands beside it, such as %s on line %d.", text.Quote(unit), row.Line))
				return
			}
		}
	}
}

var singleUnits = []string{"each", "ea", "pc", "pcs", "piece", "pieces", "unit", "units", "stk", "stück"}

// priced reports whether some column looks like a price, even misspelt.
func (r *tableReader) priced() bool {
	return r.layout[price] != nil || slices.ContainsFunc(r.layout[unknown], func(column int) bool {
		_, likely := text.Nearest(r.Header.Cell(column), []string{"price"})
		return likely
	})
}

func (r *tableReader) checkColumns() {
	switch counts := r.layout[quantity]; {
	case len(counts) > 1:
		r.ask(counts[1], "It could be the quantity, as could "+text.Quote(r.Header.Cell(counts[0]))+".")
	case counts != nil || r.layout[references] != nil:
	case r.layout[unknown] != nil:
		r.ask(r.layout[unknown][0], "The list has no quantity column, and this could be it.")
	default:
		r.Warnings = append(r.Warnings, "It has no quantity column, so each line asks for one.")
	}
	if r.layout[item] != nil && r.numbersRows(r.layout[item][0]) && len(slices.Concat(r.layout[mpn:description+1]...)) > 0 {
		r.layout[item] = r.layout[item][1:]
	}
}

func (r *tableReader) ask(column int, why string) {
	q := columns.Question{Column: column, Why: why, Choices: []string{"quantity"}}
	for row := range r.Rows {
		q.Add(row.Line, row.Cell(column))
	}
	r.Reading.Questions = append(r.Reading.Questions, q)
}

// numbersRows reports whether a column only counts the rows, as a BOM's Item does.
func (r *tableReader) numbersRows(column int) bool {
	n := 0
	for row := range r.Rows {
		if cell := row.Cell(column); cell != "" && !isTotal(cell) {
			if n++; cell != strconv.Itoa(n) {
				return false
			}
		}
	}
	return true
}

func (r *tableReader) read(row table.Row) {
	cells := filled(row.Cells)
	written := strings.Join(cells, " ")
	e, partNumber := r.entry(row)
	switch {
	case text.Word(written) == "":
		return
	case slices.Equal(cells, filled(r.Header.Cells)):
		r.skip(row.Line, written, "It repeats the header.")
		return
	case isTotal(cells[0]) || isTotal(e.Name):
		r.skip(row.Line, written, "It is a total.")
		return
	case len(cells) == 1 && strings.HasPrefix(written, "# "):
		r.skip(row.Line, written, "It is a comment.")
		return
	case !row.Torn && r.isNote(row, partNumber):
		r.skip(row.Line, written, "It is a note, with no quantity and no part.")
		return
	case row.Torn || len(filled(row.Cells[min(len(row.Cells), len(r.Header.Cells)):])) > 0:
		r.fault(row.Line, written, "The row's cells do not fit the header.", "Put quotes around a cell that holds the separator, and close every quote.")
		return
	case e.Name == "":
		r.fault(row.Line, written, "The row names no item.", "Give its name or part number, or remove it.")
		return
	}
	count := r.count(row)
	n, fault := quantityOf(count)
	zero, zeroFault := value.Notation{}.Count(count)
	switch {
	case r.isUnwanted(row) || roleOf[text.Word(count)] == unwanted || zeroFault == nil && zero == 0:
		r.skip(row.Line, written, "It is marked as not needed.").Unwanted = e.Name
	case count == "":
		r.fault(row.Line, written, "The quantity of "+text.Quote(e.Name)+" is blank.", "Write 1 or more, or 0 to leave it out.")
	case fault != nil:
		r.fault(row.Line, written, fault.Say("quantity", count), fault.Remedy)
	default:
		e.Quantity = n
		if r.add(e, written); len(r.codes) < len(r.Entries) {
			r.codes = append(r.codes, partNumber)
		}
	}
}

// isNote reports whether a row is one of the remarks that stand under a BOM.
func (r *tableReader) isNote(row table.Row, partNumber string) bool {
	_, fault := quantityOf(r.count(row))
	designated := slices.ContainsFunc(r.references(row), designator.MatchString)
	return fault != nil && r.Format == "bom" && partNumber == "" && !designated && len(r.cells(row, item))+len(r.cells(row, title)) == 0
}

var designator = regexp.MustCompile(`^\pL{1,5}\d+`)

// entry returns a row's names, and its first part number. A description or a
// maker's name is too loose to buy by, and serves only a row with nothing else.
func (r *tableReader) entry(row table.Row) (e Entry, partNumber string) {
	of := func(r2 role) []string { return r.cells(row, r2) }
	names := slices.Concat(of(item), of(mpn))
	if len(of(mpn)) == 0 {
		names = append(names, of(title)...)
	}
	names = append(names, of(code)...)
	e.Line, e.Labels = row.Line, slices.Concat(of(title), of(description))
	if len(names) == 0 {
		names = of(description)[:min(1, len(of(description)))]
	}
	for _, cell := range of(anyOf) {
		names = append(names, filled(cleanCells(strings.NewReplacer(",", "\t", ";", "\t", "|", "\t").Replace(cell)))...)
	}
	if len(names) > 0 {
		e.Name, e.AnyOf = names[0], names[1:]
	}
	return e, cmp.Or(slices.Concat(of(mpn), of(code))...)
}

func (r *tableReader) references(row table.Row) []string {
	return strings.FieldsFunc(strings.Join(r.cells(row, references), ","), func(c rune) bool { return c == ',' || c == ';' || c == ' ' })
}

// count returns a row's quantity as it is written.
func (r *tableReader) count(row table.Row) string {
	refs := r.references(row)
	switch {
	case r.layout[quantity] != nil:
		return row.Cell(r.layout[quantity][0])
	case r.layout[references] == nil:
		return "1"
	case len(refs) == 0 || strings.ContainsAny(strings.Join(refs, ""), "-–.:"):
		return "" // A range such as R1-R4 is not counted by guess.
	}
	return strconv.Itoa(len(refs))
}

func (r *tableReader) isUnwanted(row table.Row) bool {
	return slices.ContainsFunc(r.cells(row, unwanted), func(cell string) bool {
		yes, fault := value.Bool(cell)
		return yes || fault != nil
	})
}

// partNamesakes names by part number the lines that share a name and are
// different parts, which must not be summed.
func (r *tableReader) partNamesakes() {
	first, mixed := map[string]string{}, map[string]bool{}
	for i, e := range r.Entries {
		name, partNumber := text.Fold(e.Name), text.Fold(r.codes[i])
		first[name] = cmp.Or(first[name], partNumber)
		mixed[name] = mixed[name] || partNumber != "" && partNumber != first[name]
	}
	for i := range r.Entries {
		if e := &r.Entries[i]; mixed[text.Fold(e.Name)] && r.codes[i] != "" {
			e.Name, e.Labels = r.codes[i], append(e.Labels, e.Name)
		}
	}
}
