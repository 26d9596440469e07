package list

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
)

// assignRoles gives each column a role from a person's answer, its heading or its cells. The quantity is chosen later.
func (g *grid) assignRoles(answers []string) {
	for i, c := range g.columns {
		if c.answered = columns.List.Knows(answers[i]); c.answered {
			c.role = role(answers[i])
		} else {
			c.role = c.roleByHeading()
		}
	}
	// If there is a quantity column too, ones and zeros under Required mean yes and no.
	for _, c := range g.unanswered(quantity) {
		if c.keyword == "required" && c.mostly(isYesNo) && c.largest() <= 1 && len(g.with(quantity)) > 1 && g.isCountedBeside(c) {
			c.role = required
		}
	}
	g.findReferences()
	for _, c := range g.unanswered(unknown) {
		c.role = c.roleByCells()
	}
	g.demoteNames()
	// In a list of materials, the first column says what is needed, and not what it is made of.
	if c := g.columns[0]; !c.answered && c.keyword == "material" && g.first(item, title, references) == nil {
		c.role = title
	}
	for _, c := range g.unanswered(ignored, unknown) {
		// A column of notes may be where a part is marked, and a longer remark is asked about.
		if marks := c.count(notFitted.MatchString); marks > 0 && marks == c.count(isMark) {
			c.role = unwanted
		}
	}
}

// isCountedBeside reports whether a row with 0 in one column of quantities has more than that in another.
func (g *grid) isCountedBeside(c *column) bool {
	return slices.ContainsFunc(g.with(quantity), func(other *column) bool {
		return g.anyRow(c.amount, other.amount, func(own, counted float64) bool { return own == 0 && counted > 0 })
	})
}

func (g *grid) unanswered(roles ...role) []*column {
	return slices.DeleteFunc(g.with(roles...), func(c *column) bool { return c.answered })
}

// roleByHeading returns the role that the heading names, unless the cells contradict it.
func (c *column) roleByHeading() role {
	names := slices.Contains(namingRoles, c.headed) || c.headed == anyOf
	switch {
	case c.filled == 0 && c.headed == unknown:
		return ignored
	case c.filled == 0:
		return c.headed
	case (names && c.headed != item || c.headed == ignored && !strings.HasPrefix(c.keyword, "note")) && c.mostly(webAddress.MatchString):
		return link
	case c.headed == anyOf && c.mostly(isYesNo) && !c.mostly(hasLetterOnly):
		return ignored
	case c.keyword == "required" && c.saysYesOrNo():
		return required
	case (c.headed == optional || c.headed == required) && !c.mostly(func(cell string) bool { return isYesNo(cell) || isPriority(cell) }):
		return unknown
	case (c.headed == unknown || c.headed == ignored || c.headed == detail || among(looseQuantities, c.keyword)) && c.holdsPriorities():
		return optional
	case c.keyword == "units" && !c.mostly(hasDigit):
		return countedIn
	case c.headed == quantity && among(looseQuantities, c.keyword) && (c.holds(hint.Fraction, hint.Money) || !c.mostly(hasDigit) || c.keyword == "amount" && c.mostly(hasCents)):
		return unknown
	case c.headed == countedIn && c.holdsNumbers(), c.headed == rating && c.holds(hint.Money):
		return unknown
	case c.headed == wanted && !c.mostly(func(cell string) bool { return isYesNo(cell) || isMark(cell) }):
		return unknown
	case c.headed == references && !strings.Contains(c.keyword, "des") && 3*c.count(startsWithDesignator) < c.filled:
		// In many languages, a reference is a part number.
		if c.mostly(isPartNumber) {
			return code
		}
		return unknown
	case c.keyword == "id" && c.mostly(isPartNumber), c.keyword == "no" && c.mostly(isPartNumber), len(c.keyword) == 1 && c.mostly(isYesNo):
		return unknown
	}
	return c.headed
}

func hasCents(cell string) bool {
	return strings.HasSuffix(cell, ".00") || strings.HasSuffix(cell, ",00")
}

// hasLetterOnly reports whether a cell is one letter, which may be a name as well as a tick.
func hasLetterOnly(cell string) bool { return len(cell) == 1 }

func (c *column) roleByCells() role {
	switch {
	case c.mostly(webAddress.MatchString):
		if strings.Contains(c.keyword, "image") || strings.Contains(c.keyword, "photo") {
			return ignored
		}
		return link
	case c.mostly(shopNumber.MatchString):
		return code
	case c.says("x y rotation angle") && c.topic != hint.Quantity && !hasDigit(c.heading):
		return ignored
	case c.topic == hint.Variant && !c.mostly(isYesNo):
		return detail
	case c.topic == hint.Unknown || c.topic == hint.Harmless || c.topic == hint.Remark:
		if c.says(properties) || c.mostly(measurement.MatchString) {
			return detail
		}
	}
	return unknown
}

// findReferences looks for designators under another heading, such as Eagle's Part.
func (g *grid) findReferences() {
	if g.first(references) != nil {
		return
	}
	counts := g.first(quantity)
	for _, c := range g.unanswered(unknown, title, code, item, rating, ignored) {
		// Some other column must be left to name the items.
		others := slices.ContainsFunc(g.with(append(slices.Clip(namingRoles), unknown)...), func(other *column) bool {
			return other != c && other.filled > 0 && !other.holdsNumbers()
		})
		// In Eagle's list, the parts stand beside a value and a package, and people give them names such as MOTOR.
		if among("part parts", c.keyword) && g.hasHeading("value") && g.hasHeading("package") && c.count(isUsualDesignators) > 0 && (g.hasHeading("device") || 3*c.count(isUsualDesignators) >= c.filled) {
			c.role = references
			return
		}
		if !others || !c.mostly(isUsualDesignators) || c.topic == hint.Harmless {
			continue
		}
		// Names such as D2 are designators only if they are as many as the quantity, or come several to a cell.
		agreeing, several := 0, false
		for i, cell := range c.cells {
			_, placed, _ := spansOf(cell)
			if several = several || placed > 1; counts != nil {
				if n, ok := counts.amount(i); ok && int(n) == placed {
					agreeing++
				}
			}
		}
		if several || most(agreeing, c.filled) || counts == nil && c.headed != item && c.headed != code || strings.Contains(c.keyword, "ref") {
			c.role = references
			return
		}
	}
}

func (g *grid) hasHeading(keyword string) bool {
	return slices.ContainsFunc(g.columns, func(c *column) bool { return c.keyword == keyword })
}

// demoteNames changes the role of columns that are headed like a name, but hold links, row numbers or the like.
func (g *grid) demoteNames() {
	onBoard := g.first(references) != nil
	for _, c := range g.unanswered(item, title, code) {
		others := slices.ContainsFunc(g.columns, func(other *column) bool {
			return other != c && other.filled > 0 && (slices.Contains(namingRoles, other.role) || other.role == unknown && !other.holdsNumbers())
		})
		if c.mostly(webAddress.MatchString) && slices.ContainsFunc(g.columns, func(other *column) bool { return other != c && other.holdsNames() }) {
			c.role = link
			continue
		}
		// Under Item, small numbers count the rows even where some have been taken out.
		numbering := c.numbersRows() || c.largest() < float64(5*c.filled+10) || onBoard && c.role != code && !c.mostly(isPartNumber)
		if others && (c.holds(hint.Whole) && numbering || c.isOutline()) && (c.role != code || strings.HasPrefix(c.keyword, "item")) {
			c.role = ignored
		}
	}
	for _, c := range g.unanswered(title) {
		switch {
		case onBoard && g.first(rating) != nil && among("part component", c.keyword):
			c.role = detail // It is the name of the symbol, such as R or C_Small.
		case onBoard && (c.keyword == "name" || c.keyword == "bezeichnung"):
			c.role = rating
		}
	}
	for _, c := range g.unanswered(rating) {
		// Only a board editor calls a part's value its comment.
		if c.keyword == "comment" && !onBoard && g.first(item, title, description) != nil && c.count(isMark) == 0 {
			c.role = ignored
		}
		// Outside a bill of materials, a plain number under Value is the line's cost.
		if !onBoard && c.holdsNumbers() && g.first(item, title, description) != nil {
			c.role = unknown
		}
	}
}

func (c *column) holdsNames() bool {
	if c.filled < len(c.cells) || c.mostly(webAddress.MatchString) {
		return false
	}
	return slices.Contains(namingRoles, c.role) || c.role == unknown && c.topic == hint.Unknown && !c.holdsNumbers() && c.filled > 1 && c.distinct() == c.filled
}

// findName takes the only column of words as the item if no column names the items, or as the description if only part numbers
// do.
func (g *grid) findName() {
	candidates := g.nameCandidates()
	if len(candidates) != 1 {
		return
	}
	switch c, numbers := candidates[0], g.first(mpn, code); {
	case !g.isNamed() && g.first(references) != nil:
		c.role = rating
	case !g.isNamed():
		c.role = item
	case g.first(item, title, rating, description) == nil && c.topic == hint.Unknown && numbers.distinct() == numbers.filled && c.distinct() == len(g.rows) && !c.mostly(isPartNumber) && c.count(isMark) == 0:
		c.role = description
	}
}

func (g *grid) isNamed() bool {
	return slices.ContainsFunc(g.with(namingRoles...), func(c *column) bool { return c.filled > 0 || len(g.rows) == 0 })
}

// nameCandidates returns the unknown columns that could name the items, the likeliest first.
func (g *grid) nameCandidates() []*column {
	candidates := slices.DeleteFunc(g.unanswered(unknown), func(c *column) bool {
		return c.mostly(isYesNo) || c.mostly(isUnit) || c.holdsNumbers() && !c.mostly(isPartNumber)
	})
	slices.SortStableFunc(candidates, func(a, b *column) int { return b.distinct() - a.distinct() })
	return candidates
}

func isUnit(cell string) bool {
	_, ok := goods.ParseUnit(cell)
	return ok
}
