package list

import (
	"slices"
	"strings"
)

// rowMarks tells which rows of a grid are marked as not to be bought, or as optional.
type rowMarks struct {
	*grid
	// out has a test for each column that can mark a row. It is given the row's cell, even a blank one.
	out map[*column]func(cell string) bool
	// blankIsOptional holds the columns in which a blank cell makes its row optional.
	blankIsOptional map[*column]bool
}

func (g *grid) newRowMarks() *rowMarks {
	s := &rowMarks{grid: g, out: map[*column]func(string) bool{}, blankIsOptional: map[*column]bool{}}
	onBoard := g.first(references) != nil
	for _, c := range g.columns {
		switch c.role {
		case unknown, ignored:
		case unwanted:
			s.out[c] = c.leavesOut()
		case optional, required:
			s.out[c], s.blankIsOptional[c] = notFitted.MatchString, c.marksOnlyRequired()
		case wanted:
			blankIsNo := c.blankMeansNo()
			s.out[c] = func(cell string) bool { return saysNo(cell) || cell == "" && blankIsNo }
		case rating:
			s.out[c] = func(cell string) bool { return isTagged(cell) || onBoard && notConnected.MatchString(cell) }
		case link, anyOf:
		default:
			s.out[c] = notFitted.MatchString
			// Outside a bill of materials, "do not fit" may be part of a name.
			if onBoard || c.role == quantity {
				s.out[c] = isTagged
			}
		}
	}
	return s
}

// isTagged reports whether a cell is a mark such as DNP, or starts or ends with one.
func isTagged(cell string) bool {
	return len(cell) < 300 && (notFitted.MatchString(cell) || tagsNoFit.MatchString(cell))
}

// leavesOut returns the test for a column that marks what is not to be bought. In a column of notes, only words such as "DNP"
// count. Otherwise anything but a no does.
func (c *column) leavesOut() func(cell string) bool {
	if c.headed != unwanted && c.count(isMark) > 0 {
		return isMark
	}
	return func(cell string) bool {
		yes, ok := parseYesNo(cell)
		return cell != "" && (yes || !ok) && !among("fit fitted populate populated", strings.ToLower(cell))
	}
}

// blankMeansNo reports whether a column that marks what is to be bought has blank cells, and never says no.
func (c *column) blankMeansNo() bool {
	return c.filled > 0 && c.filled < len(c.cells) && c.count(saysNo) == 0
}

func saysNo(cell string) bool {
	yes, ok := parseYesNo(cell)
	return ok && !yes || isMark(cell)
}

func (s *rowMarks) isUnwanted(row int) bool {
	for c, test := range s.out {
		if test(c.cells[row]) {
			return true
		}
	}
	return s.rows[row].unfitted
}

// isMixed reports whether a row stands for parts that are not alike: KiCad
// has grouped different ones, or only some of its designators are marked.
func (s *rowMarks) isMixed(row int) bool {
	for _, c := range s.columns {
		if c.role != ignored && c.role != unknown && c.role != link && c.role != description && strings.Contains(c.cells[row], "mixed values --") {
			return true
		}
	}
	placed := s.rows[row].designators
	return len(placed) > 2 && slices.ContainsFunc(placed, notFitted.MatchString)
}
