package list

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type counter struct {
	*grid
	// each and all are the columns of the quantity and of the total for all boards. Either may be nil.
	each, all                    *column
	units, packs, spares, atHand []*column
	onBoard                      bool
	// boards is more than 1 if each quantity is that many times the row's number of designators.
	boards int64
	// commaMayBeDecimal is set for a table separated by semicolons, where 2,000 may mean two.
	commaMayBeDecimal bool
}

func (g *grid) newCounter(separator byte) *counter {
	c := &counter{
		grid: g, each: g.first(quantity), all: g.first(total), units: g.with(countedIn), packs: g.with(pack), spares: g.with(spare), atHand: g.with(atHand),
		onBoard: g.first(references) != nil, commaMayBeDecimal: separator == ';',
	}
	if c.each != nil && c.each.filled == 0 && (c.onBoard || c.all != nil) {
		c.each = nil
	}
	if c.each != nil && c.all == nil && c.each.filled > 1 && !c.each.isHeadedPerBoard() {
		c.boards = g.factor(g.designatorCount, c.each.amount)
	}
	return c
}

func (c *counter) totalHeading() string {
	switch {
	case c.all != nil && (c.each != nil || c.onBoard && c.factor(c.designatorCount, c.all.amount) != 1):
		return c.all.name()
	case c.boards > 1:
		return c.each.name()
	}
	return ""
}

func (c *counter) written(row int) string {
	for _, from := range []*column{c.all, c.each} {
		if from != nil && from.cells[row] != "" {
			return from.cells[row]
		}
	}
	return ""
}

// count fills in a part's quantities, which are 0 for one that is not needed.
func (c *counter) count(p *part) (fault *SkippedLine) {
	r, written := &c.rows[p.row], c.written(p.row)
	placed := int64(len(r.designators))
	switch {
	case written != "":
		if p.Quantity, fault = c.read(written); fault != nil {
			return fault
		}
	case r.unclear != "" && c.each == nil:
		return &SkippedLine{Reason: "The designators " + text.Quote(r.unclear) + " are no range that can be counted.", Remedy: "Write a range as R1-R4, or add a quantity column."}
	case r.label != "" && c.each == nil && c.all == nil:
		return &SkippedLine{Reason: "The words " + text.Quote(r.label) + " are no designators that can be counted, and the row has no quantity.", Remedy: "Add a quantity column, or write one designator for each part."}
	case c.each != nil || c.all != nil || c.onBoard && placed == 0:
		return &SkippedLine{Reason: "The quantity of " + text.Quote(p.Name) + " is blank.", Remedy: "Write 1 or more, or 0 to leave it out."}
	default:
		p.Quantity = max(placed, 1)
	}
	if fault := c.countPerBoard(p); fault != nil {
		return fault
	}
	size, fault := c.unitSize(p.row)
	if fault != nil {
		return fault
	}
	if size > doc.MaxQuantity/max(p.Quantity, p.PerBoard, 1) {
		return &SkippedLine{Reason: tooMany(p.Name), Remedy: "Ask for fewer."}
	}
	p.Quantity, p.PerBoard = p.Quantity*size, p.PerBoard*size
	for sign, from := range [][]*column{c.atHand, c.spares} {
		for _, cell := range cellsAt(p.row, from) {
			n, fault := c.read(cell)
			if fault != nil {
				return fault
			}
			p.Extra += int64(2*sign-1) * n * size
		}
	}
	return nil
}

// countPerBoard sets the quantity for one board, where a part's quantity is a total.
func (c *counter) countPerBoard(p *part) (fault *SkippedLine) {
	placed, known := c.designatorCount(p.row)
	switch {
	case c.all != nil && c.each != nil && c.each.cells[p.row] != "":
		p.PerBoard, fault = c.read(c.each.cells[p.row])
	case known && (c.all != nil || c.boards > 1):
		p.PerBoard = int64(placed)
	case c.boards > 1:
		p.PerBoard = (p.Quantity + c.boards - 1) / c.boards
	}
	return fault
}

// flags matches what KiBoM writes after a quantity: (DNF) for not fitted, and (DNC) for not to be changed.
var flags = regexp.MustCompile(`(?: \(DN[A-Z]\))+$`)

func withoutFlags(cell string) string {
	if !strings.HasSuffix(cell, ")") {
		return cell
	}
	return flags.ReplaceAllString(cell, "")
}

var numberAndUnit = regexp.MustCompile(`^(\d{1,6}) ?(?:[x×] ?)?(\pL.*)$`)

// read reads a count, which may be zero or name its unit, as "2 dozen" does.
func (c *counter) read(cell string) (int64, *SkippedLine) {
	cell = withoutFlags(cell)
	if n, fault := (value.Notation{}).Count(cell); fault == nil && n == 0 {
		return 0, nil
	}
	n, fault := ParseQuantity(cell)
	if c.commaMayBeDecimal && strings.HasSuffix(cell, ",000") {
		n, fault = value.Notation{}.Quantity(cell)
	}
	if fault == nil {
		return n, nil
	}
	if m := numberAndUnit.FindStringSubmatch(cell); m != nil && isUnit(m[2]) {
		n, _ = ParseQuantity(m[1])
		if n *= unitsIn(m[2]); n > 0 && n <= doc.MaxQuantity {
			return n, nil
		}
		return 0, &SkippedLine{Reason: "The quantity " + text.Quote(cell) + " does not say how many single units that is.", Remedy: "Write the number of units, or the size of a pack, as in 2 boxes of 12."}
	}
	return 0, &SkippedLine{Reason: fault.Say("quantity", cell), Remedy: fault.Remedy}
}

// unitsIn returns how many single units a unit such as "dozen" holds, or 0 if it does not say.
func unitsIn(cell string) int64 {
	unit, ok := goods.ParseUnit(cell)
	if !ok || unit.Count == 1 && unit.Kind != goods.Piece {
		return 0
	}
	return unit.Count
}

// unitSize returns how many single units each of a row's quantity stands for.
func (c *counter) unitSize(row int) (int64, *SkippedLine) {
	if size := unitsIn(cmp.Or(cellsAt(row, c.units)...)); size > 0 {
		return size, nil
	}
	if cell := cmp.Or(cellsAt(row, c.packs)...); cell != "" {
		size, fault := goods.Pack(value.Notation{Decimal: value.Point}, cell)
		if fault != nil {
			return 0, &SkippedLine{Reason: fault.Say("pack", cell), Remedy: fault.Remedy}
		}
		return size, nil
	}
	if from := cmp.Or(c.each, c.all); from != nil {
		return max(1, from.headingUnit().Count), nil
	}
	return 1, nil
}
