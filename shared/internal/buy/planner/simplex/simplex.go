// Package simplex solves small linear programs whose columns and costs keep changing:
// minimise the cost of columns, each taken zero or more times, that add up to each row's target.
//
// It is the revised primal simplex method with a dense inverse. Every row starts with a column of its
// own, so there is always a feasible basis, and a solve carries on from where the last one ended.
//
// Its answers are approximate, and are fit only to guide a search. They are the same on every machine,
// because each product is rounded by an explicit conversion, which stops a compiler from fusing it with a sum.
package simplex

import "math"

// A Column is one variable.
type Column struct {
	Entries []Entry
	Cost    float64
	// Meaning is the caller's own data about the column.
	Meaning any
}

// An Entry is what one unit of a column adds to a row.
type Entry struct {
	Row   int
	Value float64
}

// A Program is some rows and a basis for them. The zero Program has no rows.
type Program struct {
	// Basis holds a column for each row, and Levels how much of each is taken.
	Basis  []*Column
	Levels []float64
	// Duals holds each row's dual price: what one more unit of its target would cost, as of the last solve.
	Duals []float64

	targets []float64
	starts  []*Column
	inverse [][]float64 // by position in the basis, then row

	direction []float64
	nonzero   []int
}

const (
	// negligible is the size below which a number in the inverse is rounding error.
	negligible = 1e-11
	// smallestPivot is the least that is divided by.
	smallestPivot = 1e-7
)

// AddRow adds a row with a positive target, and returns its position. It makes start the column
// that has a 1 in that row and nothing else. No column in the basis may have an entry in the row.
func (p *Program) AddRow(target float64, start *Column) int {
	row := len(p.targets)
	start.Entries = []Entry{{row, 1}}
	p.targets, p.starts = append(p.targets, target), append(p.starts, start)
	for i := range p.inverse {
		p.inverse[i] = append(p.inverse[i], 0)
	}
	p.inverse = append(p.inverse, make([]float64, row+1))
	p.inverse[row][row] = 1
	p.Basis, p.Levels, p.Duals = append(p.Basis, start), append(p.Levels, target), append(p.Duals, 0)
	return row
}

// Restore returns to a basis that the program had earlier, and returns how many multiplications that took.
// It works the inverse out afresh, which also clears the rounding errors that had built up.
func (p *Program) Restore(basis []*Column) (work int64) {
	// Rows that were added since have their starting columns.
	stays := make([]bool, len(p.starts))
	for row := len(basis); row < len(stays); row++ {
		stays[row] = true
	}
	var others []*Column
	for _, c := range basis {
		if row := c.Entries[0].Row; c == p.starts[row] {
			stays[row] = true
		} else {
			others = append(others, c)
		}
	}
	copy(p.Basis, p.starts)
	for i, row := range p.inverse {
		clear(row)
		row[i] = 1
	}
	for _, c := range others {
		p.aim(c)
		leaving, largest := -1, smallestPivot
		for i, d := range p.direction {
			if !stays[i] && math.Abs(d) > largest {
				leaving, largest = i, math.Abs(d)
			}
		}
		if leaving >= 0 {
			stays[leaving] = true
			work += int64(len(p.Basis)*(len(c.Entries)+4)) + p.pivot(c, leaving, 0)
		}
	}
	for i, row := range p.inverse {
		var level float64
		for k, v := range row {
			level += float64(v * p.targets[k])
		}
		p.Levels[i] = max(0, level)
	}
	return work + int64(2*len(p.Basis)*len(p.Basis))
}

// Reduced returns a column's reduced cost: its cost less the dual value of its entries.
func (p *Program) Reduced(c *Column) float64 {
	cost, duals := c.Cost, p.Duals
	for _, e := range c.Entries {
		cost -= float64(e.Value * duals[e.Row])
	}
	return cost
}

// Cost returns the cost of the basis.
func (p *Program) Cost() (cost float64) {
	for i, c := range p.Basis {
		cost += float64(c.Cost * p.Levels[i])
	}
	return cost
}

// Solve brings columns into the basis until none would save more than tolerance a unit,
// or until it has made some number of pivots. It returns how many multiplications it made.
func (p *Program) Solve(columns []*Column, tolerance float64, pivots int) (work int64) {
	clear(p.Duals)
	for i, c := range p.Basis {
		if c.Cost != 0 {
			for row, v := range p.inverse[i] {
				p.Duals[row] += float64(c.Cost * v)
			}
			work += int64(len(p.Duals))
		}
	}
	// Partial pricing: scan all the columns once, and then pivot among only those that had a negative reduced cost.
	var shortlist []*Column
	for {
		shortlist = shortlist[:0]
		for _, c := range columns {
			if work += int64(len(c.Entries)) + 2; p.Reduced(c) < -tolerance {
				shortlist = append(shortlist, c)
			}
		}
		if len(shortlist) == 0 {
			return work
		}
		for range 1 + len(shortlist)/4 {
			var entering *Column
			saving := -tolerance
			for _, c := range shortlist {
				work += int64(len(c.Entries)) + 2
				if reduced := p.Reduced(c); reduced < saving {
					entering, saving = c, reduced
				}
			}
			if entering == nil {
				break
			}
			leaving := p.leaving(entering)
			if pivots--; leaving < 0 || pivots < 0 {
				return work
			}
			work += int64(len(p.Basis)*(len(entering.Entries)+4)) + p.pivot(entering, leaving, saving)
		}
	}
}

// aim sets direction to how fast each level falls as a column rises.
func (p *Program) aim(entering *Column) {
	p.direction = p.direction[:0]
	for _, row := range p.inverse {
		var d float64
		for _, e := range entering.Entries {
			d += float64(e.Value * row[e.Row])
		}
		p.direction = append(p.direction, d)
	}
}

// leaving is the ratio test. It returns the position in the basis that a column would take, or -1 if it is unbounded.
func (p *Program) leaving(entering *Column) int {
	p.aim(entering)
	// Harris's rule: of the positions that reach 0 at nearly the same time, the largest pivot is the most stable.
	const nearly = 1e-10
	furthest := math.Inf(1)
	for i, d := range p.direction {
		if d > smallestPivot {
			furthest = min(furthest, (p.Levels[i]+nearly)/d)
		}
	}
	leaving, fastest := -1, smallestPivot
	for i, d := range p.direction {
		if d > fastest && p.Levels[i] <= float64(furthest*d) {
			leaving, fastest = i, d
		}
	}
	return leaving
}

// pivot puts a column with some reduced cost into the basis, and returns how many multiplications that took.
func (p *Program) pivot(entering *Column, leaving int, reduced float64) (work int64) {
	pivotRow, scale := p.inverse[leaving], 1/p.direction[leaving]
	p.nonzero = p.nonzero[:0]
	for row, v := range pivotRow {
		if v > -negligible && v < negligible {
			pivotRow[row] = 0
			continue
		}
		pivotRow[row] = v * scale
		p.Duals[row] += float64(reduced * pivotRow[row])
		p.nonzero = append(p.nonzero, row)
	}
	level := float64(p.Levels[leaving] * scale)
	for i, d := range p.direction {
		if i == leaving || d > -negligible && d < negligible {
			continue
		}
		other := p.inverse[i][:len(pivotRow)]
		for _, row := range p.nonzero {
			other[row] -= float64(d * pivotRow[row])
		}
		p.Levels[i] = max(0, p.Levels[i]-float64(d*level))
		work += int64(len(p.nonzero))
	}
	p.Basis[leaving], p.Levels[leaving] = entering, level
	return work
}
