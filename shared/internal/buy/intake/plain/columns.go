package plain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/table"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/value"
)

// A layout is what a header says.
type layout struct {
	basis
	// at gives each role's column, or -1.
	at [roleCount]int
	// sign gives the currency that a column's heading names.
	sign [roleCount]value.Sign
	// unit is what a bare number counts in the delivery column.
	unit string
	// terms lists the roles that are terms and have a column.
	terms []role
	// breakColumns is empty unless price breaks stand side by side.
	breakColumns []breakColumn
	// width counts the columns up to the last that has a heading.
	width int
}

type candidate struct {
	meaning
	column int
	note   string
}

// scaled matches a note that changes what a price's number means.
var scaled = regexp.MustCompile(`(?i)\b(cents?|ct|pence|minor|thousands?|1[., ]?000?)\b`)

func readHeader(header table.Row, c *catalog.Catalog) (*layout, error) {
	cols := &layout{}
	var found []candidate
	var ignored []string
	for column, heading := range header.Cells {
		if b, ok := breakOf(heading); ok && len(cols.breakColumns) < maxBreakColumns {
			b.column = column
			cols.breakColumns = append(cols.breakColumns, b)
		} else if m, note, ok := understand(heading); ok {
			found = append(found, candidate{m, column, note})
		} else if heading != "" {
			ignored = append(ignored, text.Quote(heading))
		}
		if heading != "" {
			cols.width = column + 1
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.rank, b.rank)) })
	// With no column of codes, "Product" or "Name" is the item, and leaves the title to another.
	if i := slices.IndexFunc(found, func(f candidate) bool { return f.role >= item }); i >= 0 && found[i].role == title && found[i].rank > 0 {
		found[i].role = item
	}
	for r := range cols.at {
		cols.at[r] = -1
	}
	for i, f := range found {
		heading := text.Quote(header.Cells[f.column])
		switch first := cols.at[f.role]; {
		case first < 0:
			cols.at[f.role] = f.column
		case found[i-1].meaning == f.meaning && found[i-1].column == first:
			message := fmt.Sprintf("Columns %d and %d both give the %s.", first+1, f.column+1, f.role)
			return nil, catalog.Refuse(header.Line, message, "Rename or remove one of them.")
		default:
			c.Warn("The column %s is ignored, since %s gives the %s.", heading, text.Quote(header.Cells[first]), f.role)
			continue
		}
		if f.role >= shipping {
			cols.terms = append(cols.terms, f.role)
		}
		if f.note == "" || cols.annotate(f.role, f.note) || !f.role.isMoney() {
			continue
		}
		if scaled.MatchString(f.note) {
			return nil, refuseScaled(header, heading)
		}
		if f.role != price || !countsUnits(f.note) && !includesTax(heading) {
			c.Warn("The column %s is read as the %s, with no regard to its note.", heading, f.role)
		}
	}
	if len(ignored) == 1 {
		c.Warn("The column %s is not known, and is ignored.", ignored[0])
	} else if len(ignored) > 1 {
		c.Warn("The columns %s are not known, and are ignored.", listAll(ignored))
	}
	if err := cols.settleBreaks(header); err != nil {
		return nil, err
	}
	cols.readBasis(header, c)
	return cols, cols.check(header)
}

func refuseScaled(header table.Row, heading string) error {
	return catalog.Refuse(header.Line, "The column "+heading+" counts in a way of its own.", "Give what one offer costs, such as 19.99, in a column named price.")
}

// listAll names every column that a real table could have, since any of them may matter.
func listAll(names []string) string {
	const most = 60
	last := len(names) - 1
	if last >= most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), last+2-most)
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// annotate takes in a currency or a unit for a column, and reports whether note was one.
func (cols *layout) annotate(r role, note string) bool {
	if sign, fault := value.ParseSign(note); fault == nil && r.isMoney() {
		cols.sign[r] = sign
		return true
	}
	if unit := strings.TrimPrefix(text.Fold(note), "in "); r == delivery && slices.Contains(timeUnits, unit) {
		cols.unit = unit
		return true
	}
	return false
}

func (cols *layout) check(header table.Row) error {
	var missing []string
	if slices.Max(cols.at[item:title+1]) < 0 {
		missing = append(missing, "item")
	}
	if cols.at[price] < 0 {
		missing = append(missing, "price")
	}
	if missing == nil {
		return nil
	}
	if len(missing) == 1 && missing[0] == "price" && slices.Contains([]string{"qty", "quantity"}, text.Word(header.Cell(cols.at[stock]))) &&
		cols.at[supplier] < 0 && cols.terms == nil {
		return catalog.Refuse(header.Line, "The header has quantities and no price column, so this looks like a shopping list.",
			"Name it under items in the request. If it is a catalog, add a column named price.")
	}
	var unknown []string
	for _, heading := range header.Cells {
		if _, _, ok := understand(heading); !ok && heading != "" {
			unknown = append(unknown, heading)
		}
	}
	remedy := "Add a column named " + strings.Join(missing, " and one named ") + "."
	if near, likely := text.Nearest(missing[0], unknown); likely {
		if missing[0] == "price" && scaled.MatchString(strings.ReplaceAll(near, "_", " ")) {
			return refuseScaled(header, text.Quote(near))
		}
		remedy = fmt.Sprintf("If that is %s, rename it %s.", text.Quote(near), missing[0])
	}
	return catalog.Refuse(header.Line, "The header has no "+strings.Join(missing, " and no ")+" column.", remedy)
}
