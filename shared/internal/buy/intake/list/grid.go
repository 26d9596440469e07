package list

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Limits on a table, which is held in memory to compare its columns.
const (
	maxColumns     = 300
	maxCells       = 500_000
	maxAllOnBoards = 200_000
)

type grid struct {
	// rows are those in use, out of all. Rows with a single cell are left out while the columns are identified, since a heading
	// or a note may stand in any column.
	rows, all []row
	columns   []*column
	// headless means that the table has no header row.
	headless   bool
	isMergedUp func(line, column int) bool
}

type row struct {
	table.Row
	// lone means that it has a single filled cell.
	lone bool
	// unfitted means that it stands under a heading such as "Do not populate".
	unfitted bool
	// optional means that it stands under a heading such as "Nice to have".
	optional bool
	// tagged has the positions of the cells that ended in "(optional)".
	tagged []int
	// designators are filled in once their columns are known, and unclear is a range among them that cannot be counted.
	designators []string
	unclear     string
	// label is words that stand in place of designators, as for a part that is not on the board.
	label string
}

func (r *row) written() string { return strings.Join(filled(r.Cells), " ") }

// newGrid loads a table. Rows that are clearly not items go to the list's skipped lines.
func (l *List) newGrid(t *stack) (*grid, error) {
	headings := filled(t.Header.Cells)
	g := &grid{headless: len(headings) == 0, isMergedUp: t.isMergedUp}
	width, unfitted, optionalPart := len(t.Header.Cells), false, false
	for r := range t.rows {
		r, other := t.align(r)
		cells := filled(r.Cells)
		written := strings.Join(cells, " ")
		// A section ends at the next heading, or at a blank line after its rows.
		if len(cells) == 1 {
			unfitted = notFitted.MatchString(sectionNoun.ReplaceAllString(written, ""))
		} else if n := len(g.all); n > 0 && g.all[n-1].unfitted && !g.all[n-1].lone && r.Line > g.all[n-1].Line+1 {
			unfitted = false
		}
		opensOptional := len(cells) == 1 && optionalSection.MatchString(written)
		if n := len(g.all); len(cells) == 1 && (width > 1 || opensOptional || strings.HasSuffix(written, ":")) {
			optionalPart = opensOptional
		} else if n > 0 && r.Line > g.all[n-1].Line+1 && (len(l.Skipped) == 0 || l.Skipped[len(l.Skipped)-1].Line < g.all[n-1].Line) {
			optionalPart = false
		}
		switch reason := whyNoItem(cells, headings); {
		case text.Word(written) == "":
		case text.Word(written) == "collatedcomponents":
			// KiCad lists every part by itself, and then all of them again in groups.
			g.all = nil
			l.skip(r.Line, written, "The parts above it are listed again below it.")
		case other != nil && !other.fits:
			if r.Line == other.header.Line {
				l.fault(r.Line, written, "Another table starts here, and its columns do not match those on line "+strconv.Itoa(t.Header.Line)+".",
					"Save it as a list of its own, give it the same columns, or remove it.")
			}
		case reason != "":
			l.skip(r.Line, written, reason)
			l.Totalled = l.Totalled || isTotal(cells[0])
		case opensOptional:
			l.skip(r.Line, written, "It heads the optional items.")
		case t.captions[r.Line]:
			l.skip(r.Line, written, "It heads a table.")
		default:
			// A workbook's cells are always in their columns, even where those have no heading.
			if t.Sheet != "" {
				width = max(width, len(r.Cells))
			}
			r.Malformed = r.Malformed || len(filled(r.Cells[min(len(r.Cells), width):])) > 0
			r.Cells = slices.Clone(r.Cells[:min(len(r.Cells), maxColumns)])
			tagged := cutTags(r.Cells)
			g.all = append(g.all, row{Row: r, lone: len(cells) == 1, unfitted: unfitted, optional: optionalPart, tagged: tagged})
		}
		switch {
		case len(g.all)+len(l.Skipped) > MaxLines:
			return nil, tooLarge(r.Line, words.Count(MaxLines, "line"))
		case len(g.all)*min(width, maxColumns) > maxCells:
			return nil, tooLarge(r.Line, words.Count(maxCells, "cell"))
		case len(filled(r.Cells[min(len(r.Cells), maxColumns):])) > 0 || len(cells) > maxColumns || len(headings) > maxColumns:
			return nil, tooLarge(r.Line, words.Count(maxColumns, "column"))
		}
	}
	for i := range min(width, maxColumns) {
		heading := t.Header.Cell(i)
		g.columns = append(g.columns, &column{index: i, heading: heading, keyword: keyword(heading), topic: hint.OfHeading(heading), headed: roleIn(heading)})
	}
	if full := slices.DeleteFunc(slices.Clone(g.all), func(r row) bool { return r.lone }); width > 2 && 3*len(full) >= len(g.all) {
		g.use(full)
	} else {
		g.use(g.all)
	}
	return g, nil
}

// whyNoItem returns why a row is not an item, whatever its columns mean, or "".
func whyNoItem(cells, headings []string) string {
	switch {
	case slices.Equal(cells, headings):
		return "It repeats the header."
	case isTotal(cells[0]):
		return "It is a total."
	case len(cells) == 1 && strings.HasPrefix(cells[0], "# "):
		return "It is a comment."
	case strings.HasSuffix(cells[0], ":") && (len(cells) == 1 || len(cells) == 2 && len(headings) > 2):
		return "It is a heading or a note."
	}
	return ""
}

func (g *grid) use(rows []row) {
	g.rows = rows
	for _, c := range g.columns {
		c.cells, c.filled, c.tally, c.amounts = make([]string, len(rows)), 0, nil, nil
		for i, r := range rows {
			if cell := r.Cell(c.index); !r.Malformed && !isBlank(cell) {
				c.cells[i], c.filled = cell, c.filled+1
			}
		}
	}
}

// with returns the columns that have one of some roles, in the order of the roles. Within a
// role, a column that a person named comes first, and a Value comes before a Comment or a Device.
func (g *grid) with(roles ...role) (found []*column) {
	rank := func(c *column) int { return slices.Index([]bool{c.answered, c.keyword == "value", true}, true) }
	for _, r := range roles {
		start := len(found)
		for _, c := range g.columns {
			if c.role == r {
				found = append(found, c)
			}
		}
		slices.SortStableFunc(found[start:], func(a, b *column) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return found
}

func (g *grid) first(roles ...role) *column {
	if found := g.with(roles...); found != nil {
		return found[0]
	}
	return nil
}

func cellsAt(row int, columns []*column) (cells []string) {
	for _, c := range columns {
		if c.cells[row] != "" {
			cells = append(cells, c.cells[row])
		}
	}
	return cells
}

func (g *grid) hasOwn(row int, roles ...role) bool {
	return slices.ContainsFunc(g.columns, func(c *column) bool {
		return c.cells[row] != "" && slices.Contains(roles, c.role) && !g.isMergedUp(g.rows[row].Line, c.index)
	})
}

func (g *grid) sharesCell(row int, roles ...role) bool {
	return slices.ContainsFunc(g.columns, func(c *column) bool {
		return slices.Contains(roles, c.role) && g.isMergedUp(g.rows[row].Line, c.index)
	})
}

func (g *grid) findDesignators() error {
	from, all := g.with(references), 0
	for i := range g.rows {
		r := &g.rows[i]
		written := strings.Join(slices.Compact(cellsAt(i, from)), ",")
		if isProse(written) {
			r.designators, r.unclear, r.label = nil, "", written
			continue
		}
		spans, count, unclear := spansOf(written)
		if all += count; all > maxAllOnBoards {
			return tooLarge(r.Line, words.Count(maxAllOnBoards, "designator"))
		}
		r.designators, r.unclear = expandSpans(spans), unclear
	}
	return nil
}
