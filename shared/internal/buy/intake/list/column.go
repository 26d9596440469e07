package list

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/hint"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

type column struct {
	index   int
	heading string
	// keyword is the heading as one word, and topic is what it seems to be about.
	keyword string
	topic   hint.Topic
	// headed is the role that its heading names, and role is the one in which it is read.
	headed, role role
	answered     bool
	// cells has one entry for each row, with "" for a blank. filled counts the others.
	cells  []string
	filled int
	// tally says how often each cell occurs, and amounts has each as a number. They are made when first needed.
	tally   map[string]int
	amounts []hint.Cell
}

func (c *column) count(test func(cell string) bool) (passed int) {
	if c.tally == nil {
		c.tally = map[string]int{}
		for _, cell := range c.cells {
			c.tally[cell]++
		}
	}
	for cell, times := range c.tally {
		if cell != "" && test(cell) {
			passed += times
		}
	}
	return passed
}

// mostly reports whether at least two in three of the filled cells pass a test.
func (c *column) mostly(test func(cell string) bool) bool { return most(c.count(test), c.filled) }

func most(some, all int) bool { return some > 0 && 3*some >= 2*all }

func (c *column) distinct() int {
	seen := map[string]bool{"": true}
	for _, cell := range c.cells {
		seen[text.Fold(cell)] = true
	}
	return len(seen) - 1
}

func (c *column) amount(row int) (float64, bool) {
	if c.amounts == nil {
		c.amounts = make([]hint.Cell, len(c.cells))
		mark := value.Point
		if c.count(func(cell string) bool { return len(cell) < 20 && value.MarkOf(cell) == value.Comma }) > 0 {
			mark = value.Comma
		}
		for i, cell := range c.cells {
			if hasDigit(cell) {
				c.amounts[i] = hint.OfCell(withoutFlags(cell), mark)
			}
		}
	}
	return c.amounts[row].Number, c.amounts[row].IsAmount()
}

// holds reports whether most filled cells are numbers of some kinds. A zero could be of any kind, so it is passed over.
func (c *column) holds(kinds ...hint.Kind) bool {
	passed, zeros := 0, 0
	for i := range c.cells {
		switch n, ok := c.amount(i); {
		case ok && n == 0:
			zeros++
		case ok && slices.Contains(kinds, c.amounts[i].Kind):
			passed++
		}
	}
	return most(passed, c.filled-zeros) || zeros > 0 && zeros == c.filled && kinds[0] == hint.Whole
}

func (c *column) holdsNumbers() bool { return c.holds(hint.Whole, hint.Fraction, hint.Money) }

func (c *column) says(words string) bool {
	return slices.ContainsFunc(hint.Words(c.heading), func(word string) bool { return among(words, word) })
}

// holdsCounts reports whether the cells could say how many: they are whole, and neither all zero nor long codes.
func (c *column) holdsCounts() bool {
	return c.holds(hint.Whole) && !c.allZero() && !c.mostly(isPartNumber) && c.count(func(cell string) bool { return cell[0] == '-' }) == 0
}

func (c *column) allZero() bool {
	return c.count(func(cell string) bool { return strings.ContainsAny(cell, "123456789") || !hasDigit(cell) }) == 0
}

// numbersRows reports whether the cells only count the rows: from 1, with few gaps, or by tens.
func (c *column) numbersRows() bool {
	steps, last := 0, 0.0
	for i := range c.cells {
		n, ok := c.amount(i)
		if !ok {
			continue
		}
		if n == last+1 || n == last+10 && int(n)%10 == 0 && c.filled > 2 || n == 0 && i == 0 {
			steps++
		}
		last = n
	}
	return most(steps, c.filled)
}

// isOutline reports whether the cells number the rows on several levels, as 1, 1.1, 1.2 and 2 do.
func (c *column) isOutline() bool {
	nested := false
	for i, cell := range c.cells {
		if len(cell) > 12 || strings.Trim(cell, "0123456789.") != "" {
			return false
		}
		nested = nested || i > 0 && cell == c.cells[i-1]+".1"
	}
	return nested && c.index == 0
}

func (c *column) largest() (largest float64) {
	for i := range c.cells {
		if n, ok := c.amount(i); ok {
			largest = max(largest, n)
		}
	}
	return largest
}
