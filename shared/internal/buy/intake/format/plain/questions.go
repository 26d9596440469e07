package plain

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

// A doubt is the reason for a question about a column.
type doubt struct {
	// why is a whole sentence, and choices are the likeliest meanings.
	why     string
	choices []string
	// everyRow means that the column may be a supplier's term, which holds for rows that do not state it.
	everyRow bool
}

// A watch checks one column in every row, and collects the rows that an answer could change.
type watch struct {
	column *column
	// check returns the doubt that a cell raises, or nil. The cell is not blank.
	check func(r *reader, cell string) *doubt
	// doubt is the first that was raised.
	doubt    *doubt
	question columns.Question
}

// watches returns a watch for each column that could need a question.
func (d *detector) watches() (all []*watch) {
	for i, c := range d.columns {
		w := &watch{column: c}
		switch {
		case c.doubt != nil:
			w.check = func(r *reader, cell string) *doubt {
				if c.concerns == nil || c.concerns(r, cell) {
					return c.doubt
				}
				return nil
			}
		case c.isUnknown():
			w.check = d.checkUnknown(c, i < maxColumns)
		case c.copyOf != nil:
			w.check = d.checkCopy(c)
		}
		if w.check != nil {
			all = append(all, w)
		}
	}
	return all
}

// checkCopy returns the check for a column that repeats another in the sample, but may differ further down.
func (d *detector) checkCopy(c *column) func(*reader, string) *doubt {
	check := d.checkUnknown(c, true)
	if check == nil {
		return nil
	}
	return func(r *reader, cell string) *doubt {
		if cell == r.row.Cell(c.copyOf.index) {
			return nil
		}
		return check(r, cell)
	}
}

// watchRow runs every watch on the current row.
func (r *reader) watchRow() {
	for _, w := range r.watched {
		if w.column.index >= len(r.row.Cells) {
			return
		}
		cell := r.row.Cells[w.column.index]
		if isBlank(cell) {
			continue
		}
		// Several records of another format may come from one line.
		if n := len(w.question.Lines); n > 0 && w.question.Lines[n-1] == r.row.Line {
			continue
		}
		if found := w.check(r, cell); found != nil {
			w.doubt = cmp.Or(w.doubt, found)
			w.question.Add(r.row.Line, cell)
		}
	}
}

// ask adds a question to the reading for each column that raised a doubt.
func (r *reader) ask(reading *columns.Reading) {
	for _, w := range r.watched {
		if w.doubt == nil {
			continue
		}
		q := w.question
		q.Column, q.Why, q.Choices = w.column.shown, w.doubt.why, slices.Clone(w.doubt.choices)
		if w.column.isUnknown() && isOfFasterShipping(w.column) {
			q.Why, q.Choices = whyFaster, slices.Insert(slices.DeleteFunc(q.Choices, func(c string) bool { return c == columns.Ignore }), 0, columns.Ignore)
		}
		if slices.Sort(q.Lines); w.doubt.everyRow {
			q.Lines = nil
		}
		reading.Questions = append(reading.Questions, q)
	}
	for of, c := range r.read {
		asked := func(q columns.Question) bool { return q.Column == c.shown }
		if !c.canChange() || role(of) == price || slices.ContainsFunc(reading.Questions, asked) {
			continue
		}
		if q, misread := r.misreadColumn(c); misread {
			reading.Questions = append(reading.Questions, q)
		}
	}
	slices.SortFunc(reading.Questions, func(a, b columns.Question) int { return cmp.Compare(a.Column, b.Column) })
}

// mistakenFor gives the likely meanings of a column whose cells do not fit its heading.
var mistakenFor = map[role][]string{
	delivery: {"shipping"}, shipping: {"delivery"}, pack: {"variant"}, tax: {"tax_included"}, salePrice: {"discount", "on_sale"},
	stock: {"status"}, available: {"status"}, pricePer: {"price"},
}

// misreadColumn returns a question about a column in which no cell fits the
// heading. One question then replaces a fault in every row.
func (r *reader) misreadColumn(c *column) (q columns.Question, misread bool) {
	const fewest = 3
	failed := r.unreadable[c.role]
	if failed == nil {
		return q, false
	}
	q = columns.Question{Column: c.shown, Why: "None of its cells can be read as the " + c.role.String() + ".", Choices: slices.Clone(mistakenFor[c.role])}
	q.Choices = append(q.Choices, columns.Ignore)
	for row := range r.table.Rows {
		if cell := row.Cell(c.index); failed[cell] > 0 {
			q.Add(row.Line, cell)
		} else if !isBlank(cell) && cell != c.title {
			return q, false
		}
	}
	return q, len(q.Lines) >= fewest
}
