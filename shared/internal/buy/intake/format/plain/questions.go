package plain

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

// A worry is the reason for a question about a column.
type worry struct {
	// why is a whole sentence, and choices are the likeliest meanings.
	why     string
	choices []string
	// everyRow means that the column may be a supplier's term, which holds for rows that do not state it.
	everyRow bool
}

// A watch follows a column through the rows, and gathers those whose reading an answer could change.
type watch struct {
	column *column
	// judge returns what there is to worry about in a cell that is not blank, or nil.
	judge func(r *reader, cell string) *worry
	// worry is the first that a row gave.
	worry    *worry
	question columns.Question
}

// watches returns a watch for each column that could need a question.
func (d *draft) watches() (all []*watch) {
	for i, c := range d.columns {
		w := &watch{column: c}
		switch {
		case c.worry != nil:
			w.judge = func(r *reader, cell string) *worry {
				if c.concerns == nil || c.concerns(r, cell) {
					return c.worry
				}
				return nil
			}
		case c.isUnknown():
			w.judge = d.judgeUnknown(c, i < maxColumns)
		case c.twin != nil:
			w.judge = d.judgeTwin(c)
		}
		if w.judge != nil {
			all = append(all, w)
		}
	}
	return all
}

// judgeTwin returns the judge of a column that repeats another in the sample, and may stop doing so further down.
func (d *draft) judgeTwin(c *column) func(*reader, string) *worry {
	judge := d.judgeUnknown(c, true)
	if judge == nil {
		return nil
	}
	return func(r *reader, cell string) *worry {
		if cell == r.row.Cell(c.twin.index) {
			return nil
		}
		return judge(r, cell)
	}
}

// watchRow shows the row that has just been read to every watch.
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
		if found := w.judge(r, cell); found != nil {
			w.worry = cmp.Or(w.worry, found)
			w.question.Add(r.row.Line, cell)
		}
	}
}

// ask puts in the reading a question for each column that some row gave cause to worry about.
func (r *reader) ask(reading *columns.Reading) {
	for _, w := range r.watched {
		if w.worry == nil {
			continue
		}
		q := w.question
		q.Column, q.Why, q.Choices = w.column.shown, w.worry.why, slices.Clone(w.worry.choices)
		if w.column.isUnknown() && isOfFasterShipping(w.column) {
			q.Why, q.Choices = whyFaster, slices.Insert(slices.DeleteFunc(q.Choices, func(c string) bool { return c == columns.Ignore }), 0, columns.Ignore)
		}
		if slices.Sort(q.Lines); w.worry.everyRow {
			q.Lines = nil
		}
		reading.Questions = append(reading.Questions, q)
	}
	for of, c := range r.read {
		asked := func(q columns.Question) bool { return q.Column == c.shown }
		if !c.isOpen() || role(of) == price || slices.ContainsFunc(reading.Questions, asked) {
			continue
		}
		if q, misread := r.misreadColumn(c); misread {
			reading.Questions = append(reading.Questions, q)
		}
	}
	slices.SortFunc(reading.Questions, func(a, b columns.Question) int { return cmp.Compare(a.Column, b.Column) })
}

// mistakenFor gives what a column often is, when it is not what its heading suggests.
var mistakenFor = map[role][]string{
	delivery: {"shipping"}, shipping: {"delivery"}, pack: {"variant"}, tax: {"tax_included"}, salePrice: {"discount", "on_sale"},
	stock: {"status"}, available: {"status"}, pricePer: {"price"},
}

// misreadColumn returns a question about a column of which no cell can be read as its
// heading suggests. The cause is then the heading, and not each of the rows.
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
