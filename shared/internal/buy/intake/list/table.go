package list

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// readTable works out what a table's columns mean, asks about those in doubt, and reads its rows.
func (l *List) readTable(t *table.Table, answers columns.Answers) error {
	tables := stackOf(t, answers)
	for _, row := range t.Above[:tables.preamble] {
		l.skip(row.Line, strings.Join(filled(row.Cells), " "), "It stands above the header.")
	}
	if t.OtherSheets != nil {
		l.Warnings = append(l.Warnings, "Only the sheet "+text.Quote(t.Sheet)+" was read, and not "+words.List(t.OtherSheets)+".")
	}
	g, err := l.newGrid(tables)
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
	conflicting := g.chooseQuantity()
	g.findUnits()
	g.findName()
	questions := g.findQuestions(conflicting)
	l.record(t, questions)
	switch {
	case questions.blocking && len(questions.asked) == 0:
		return refuse(refusal.InvalidInput, t.Header.Line, "No column of the list names its items.", "Add a column that is headed item, or say which column holds the names.")
	case !questions.blocking:
		g.use(g.all)
		if err := g.findDesignators(); err != nil {
			return err
		}
		r := rowReader{List: l, grid: g, names: g.newNamer(), counts: g.newCounter(t.Separator), marks: g.newRowMarks()}
		r.readRows()
	}
	if len(questions.asked) > 0 { // A row's fault may follow from a column that is still in question.
		l.Skipped = slices.DeleteFunc(l.Skipped, func(s SkippedLine) bool { return s.Faulty })
	}
	slices.SortStableFunc(l.Skipped, func(a, b SkippedLine) int { return cmp.Compare(a.Line, b.Line) })
	return nil
}

func (g *grid) checkCalculated() error {
	for _, c := range g.with(quantity, total) {
		if at := slices.IndexFunc(c.cells, table.IsFormula); at >= 0 {
			return refuse(refusal.InvalidInput, g.rows[at].Line, "The formulas under "+c.name()+" were never calculated, so the list holds no quantities yet.", table.Recalculate)
		}
	}
	return nil
}

func (l *List) record(t *table.Table, questions *questionSet) {
	g := questions.grid
	l.Reading = columns.NewReading(columns.List, t)
	for i, c := range g.columns {
		if q, asked := questions.asked[c]; asked {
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
	// With no header and open questions, it could as well be a catalog.
	l.Evident = onBoard || g.first(quantity, total, references) != nil && !g.priced() && (!g.headless || len(questions.asked) == 0)
	l.Uncounted = questions.uncounted && !g.priced() && !g.headless
}
