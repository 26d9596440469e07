package list

import (
	"math"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
)

// chooseQuantity leaves at most one column as the quantity and one as the total. It returns any others that are equally likely,
// which a person must decide.
func (g *grid) chooseQuantity() (conflicting []*column) {
	headed := g.with(quantity)
	// A column that is blank, all zeros or loosely headed gives way to a better one.
	for _, weak := range []func(c *column) bool{
		func(c *column) bool { return !c.answered },
		(*column).allZero,
		func(c *column) bool { return among(looseQuantities, c.keyword) },
	} {
		if !slices.ContainsFunc(headed, func(c *column) bool { return !weak(c) }) {
			continue
		}
		for _, c := range headed {
			if weak(c) && !c.answered {
				if c.role = unknown; headed[0].answered {
					c.role = ignored
				}
			}
		}
		headed = g.with(quantity)
	}
	if headed == nil {
		g.findQuantity()
	} else {
		conflicting = g.compareQuantities(headed)
	}
	g.findTotal()
	return append(conflicting, g.chooseTotal()...)
}

// compareQuantities keeps one of the columns headed as a quantity, and returns those that contradict it.
func (g *grid) compareQuantities(headed []*column) (conflicting []*column) {
	kept := headed[0]
	for _, c := range headed {
		if g.isPerBoard(c) && !g.isPerBoard(kept) && g.factor(c.amount, kept.amount) > 1 {
			kept = c
		}
	}
	for _, c := range headed {
		switch factor := g.factor(kept.amount, c.amount); {
		case c == kept:
		case factor == 1 && slices.Equal(kept.cells, c.cells):
			c.role = ignored
		case !c.answered && (factor > 1 && g.isPerBoard(kept) || kept.isHeadedPerBoard() && !g.anyRow(kept.amount, c.amount, fallsShort)):
			c.role = total
		default:
			c.role, conflicting = ignored, append(conflicting, c)
		}
	}
	return conflicting
}

// chooseTotal keeps at most one column of totals, and returns those that a person must decide.
func (g *grid) chooseTotal() (conflicting []*column) {
	counts := g.first(quantity)
	kept := false
	for _, c := range g.with(total) {
		switch {
		case c.answered && !kept:
			kept = true
		case c.allZero() && (counts != nil || g.first(references) != nil), counts != nil && (counts.answered || slices.Equal(counts.cells, c.cells)):
			c.role = ignored
		case kept, counts != nil && g.anyRow(counts.amount, c.amount, fallsShort):
			c.role, conflicting = ignored, append(conflicting, c)
		default:
			kept = true
		}
	}
	return conflicting
}

func fallsShort(each, all float64) bool { return all > 0 && all < each }

// findTotal takes an unknown column as the total if it is headed like a quantity or a total, and is a constant multiple of the
// quantities for one board, which must vary.
func (g *grid) findTotal() {
	each := g.first(quantity)
	if each == nil || each.answered || g.first(total) != nil || each.distinct() < 2 || !g.isPerBoard(each) {
		return
	}
	for _, c := range g.unanswered(unknown) {
		if (c.topic == hint.Quantity || c.keyword == "total" && !g.priced()) && c.holdsCounts() && g.factor(each.amount, c.amount) > 1 {
			c.role = total
			return
		}
	}
}

// findQuantity takes an unknown column for the quantity if the rows' own arithmetic shows it to
// be that, or if it is the only column of counts and its heading, in any language, agrees.
func (g *grid) findQuantity() {
	candidates := g.countCandidates()
	proven := slices.DeleteFunc(slices.Clone(candidates), func(c *column) bool {
		price, _ := g.findPricing(c)
		return g.factor(g.designatorCount, c.amount) != 1 && (price == nil || price.holdsCounts() && c.topic != hint.Quantity)
	})
	switch {
	case len(proven) == 1:
		proven[0].role = quantity
	case len(candidates) == 1 && (candidates[0].topic == hint.Quantity || g.headless):
		candidates[0].role = quantity
	}
}

// countCandidates returns the unknown columns that could be the quantity, in a table that has no heading for it.
func (g *grid) countCandidates() []*column {
	return slices.DeleteFunc(g.unanswered(unknown), func(c *column) bool {
		switch c.topic {
		case hint.Quantity:
			return c.allZero() || !c.mostly(hasDigit)
		case hint.Unknown, hint.Pack, hint.Total, hint.Code, hint.Stock, hint.Minimum, hint.Active, hint.Status:
			if c.says("supplier available avail moq") {
				return true
			}
			counted := c.holdsCounts() || c.mostly(isCountOfUnits)
			return !counted || c.index == 0 && c.numbersRows() && (c.filled > 2 || c.topic == hint.Code || c.heading == "" && !g.headless)
		default:
			return true
		}
	})
}

// isCountOfUnits reports whether a cell is such as "2 boxes" or "1 kg".
func isCountOfUnits(cell string) bool { return cell[0] >= '1' && cell[0] <= '9' && isUnit(cell) }

// An amounts gives a number for a row, and reports whether the row has one.
type amounts func(row int) (float64, bool)

func (g *grid) designatorCount(row int) (float64, bool) {
	r := &g.rows[row]
	return float64(len(r.designators)), r.designators != nil && r.unclear == ""
}

func (g *grid) isPerBoard(c *column) bool {
	return c.isHeadedPerBoard() || g.factor(g.designatorCount, c.amount) == 1
}

func (c *column) isHeadedPerBoard() bool {
	return perBoard.MatchString(strings.Join(hint.Words(c.heading), ""))
}

// factor returns the whole number by which one amount is multiplied to give another in most rows, or 0.
func (g *grid) factor(each, all amounts) int64 {
	rows, compared, best := map[int64]int{}, 0, int64(0)
	for i := range g.rows {
		x, hasX := each(i)
		y, hasY := all(i)
		if !hasX || !hasY || x == 0 || y == 0 {
			continue
		}
		if compared++; y/x == math.Trunc(y/x) && y/x < 1e9 {
			factor := int64(y / x)
			if rows[factor]++; rows[factor] > rows[best] {
				best = factor
			}
		}
	}
	if !most(rows[best], compared) {
		return 0
	}
	return best
}

// anyRow reports whether two amounts pass a test in some row that has both.
func (g *grid) anyRow(first, second amounts, test func(x, y float64) bool) bool {
	for i := range g.rows {
		x, hasX := first(i)
		if y, hasY := second(i); hasX && hasY && test(x, y) {
			return true
		}
	}
	return false
}
