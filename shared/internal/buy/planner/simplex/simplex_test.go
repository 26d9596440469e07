package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// random returns a program whose starting columns are dear, and its columns.
func random(r *rand.Rand) (*Program, []*Column) {
	var p Program
	var columns []*Column
	rows := 2 + r.IntN(12)
	for range rows {
		start := &Column{Cost: 100}
		p.AddRow(1+r.Float64(), start)
		columns = append(columns, start)
	}
	for range 5 * rows {
		c := &Column{Cost: 10 * r.Float64()}
		for _, row := range r.Perm(rows)[:1+r.IntN(min(rows, 4))] {
			c.Entries = append(c.Entries, Entry{row, float64(1 + r.IntN(3))})
		}
		columns = append(columns, c)
	}
	return &p, columns
}

// checkOptimal demands a proof by duality: the levels meet the targets, no column
// costs less than it is worth by the duals, and the targets are worth the cost.
func checkOptimal(t *testing.T, seed uint64, p *Program, columns []*Column) {
	t.Helper()
	const near = 1e-6
	sums := make([]float64, len(p.targets))
	for i, c := range p.Basis {
		for _, e := range c.Entries {
			sums[e.Row] += e.Value * p.Levels[i]
		}
	}
	var worth float64
	for row, target := range p.targets {
		if worth += target * p.Duals[row]; math.Abs(sums[row]-target) > near {
			t.Fatalf("seed %d: row %d adds up to %v, want %v", seed, row, sums[row], target)
		}
	}
	if slices.Min(p.Levels) < 0 || math.Abs(worth-p.Cost()) > near || slices.ContainsFunc(columns, func(c *Column) bool { return p.Reduced(c) < -near }) {
		t.Fatalf("seed %d: the cost of %v is not proved least by duals worth %v", seed, p.Cost(), worth)
	}
}

func TestSolveCarriesOnThroughChanges(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		p, columns := random(r)
		p.Solve(columns, 1e-9, 1000)
		checkOptimal(t, seed, p, columns)
		basis, levels := slices.Clone(p.Basis), slices.Clone(p.Levels)

		p.Basis[0].Cost += 50
		start := &Column{Cost: 100}
		row := p.AddRow(1, start)
		columns = append(columns, start, &Column{Cost: 1, Entries: []Entry{{0, 1}, {row, 1}}})
		p.Solve(columns, 1e-9, 1000)
		checkOptimal(t, seed, p, columns)

		p.Restore(basis)
		for i, c := range basis {
			if at := slices.Index(p.Basis, c); at < 0 || math.Abs(p.Levels[at]-levels[i]) > 1e-6 {
				t.Fatalf("seed %d: column %d of the earlier basis is missing, or has another level", seed, i)
			}
		}
		p.Solve(columns, 1e-9, 1000)
		checkOptimal(t, seed, p, columns)
	}
}
