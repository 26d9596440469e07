package solve

import (
	"cmp"
	"math"
	"slices"
)

// A solution is the linear program's optimum: some patterns, each at a fractional level.
type solution struct {
	patterns []*pattern // by facility
	levels   []float64
}

func (g *generator) solution() solution {
	type part struct {
		*pattern
		level float64
	}
	var parts []part
	forced := g.forcedArcs()
	for n, c := range g.program.Basis {
		if p, ok := c.Meaning.(*pattern); ok && g.program.Levels[n] > trace && g.allows(p, forced) {
			parts = append(parts, part{p, g.program.Levels[n]})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.facility, b.facility) })
	var m solution
	for _, p := range parts {
		m.patterns, m.levels = append(m.patterns, p.pattern), append(m.levels, p.level)
	}
	return m
}

// pickFrom rounds a solution: it sets g.picks to the patterns whose level is above a half.
func (g *generator) pickFrom(m solution) {
	g.picks = g.picks[:0]
	for n, p := range m.patterns {
		if m.levels[n] <= 0.5+trace {
			continue
		}
		for _, line := range p.lines {
			if at, live := slices.BinarySearchFunc(g.view.arcs, line.arc, func(a liveArc, id int32) int { return cmp.Compare(a.id, id) }); live {
				g.picks = append(g.picks, pick{int32(at), line.steps})
			}
		}
	}
}

// A candidate is a possible branch, with the fraction of the solution that lies in its upper half.
type candidate struct {
	branch
	upper float64
	// stake is what a step of its arc costs, or 1 for a facility. The dearer a step, the more a branch tends to raise the bound.
	stake float64
}

// pins reports whether c comes from [generator.pin], and so does not split a fractional solution.
func (c candidate) pins() bool { return c.stake == 0 }

// candidates returns the branches that split a fractional solution: on facilities or, if there are none, on arcs.
func (g *generator) candidates(m solution) []candidate {
	var onFacilities []candidate
	var whole []solution
	for from, to := 0, 0; from < len(m.patterns); from = to {
		j := m.patterns[from].facility
		var level float64
		for ; to < len(m.patterns) && m.patterns[to].facility == j; to++ {
			level += m.levels[to]
		}
		if g.facilities[j].state == undecided && level < 1-10*trace {
			onFacilities = append(onFacilities, candidate{branch: branch{facility: j, arc: -1}, upper: level, stake: 1})
		} else if to-from > 1 {
			whole = append(whole, solution{m.patterns[from:to], m.levels[from:to]})
		}
	}
	if len(onFacilities) > 0 {
		return onFacilities
	}
	var onArcs []candidate
	for _, one := range whole {
		onArcs = append(onArcs, g.arcCandidates(one)...)
	}
	return onArcs
}

func (g *generator) arcCandidates(m solution) (candidates []candidate) {
	var arcs []int32
	for _, p := range m.patterns {
		for _, line := range p.lines {
			arcs = append(arcs, line.arc)
		}
	}
	slices.Sort(arcs)
	steps := make([]int64, len(m.patterns))
	for _, arc := range slices.Compact(arcs) {
		var mean float64
		for n, p := range m.patterns {
			steps[n] = 0
			if i := slices.IndexFunc(p.lines, func(l patternLine) bool { return l.arc == arc }); i >= 0 {
				steps[n] = p.lines[i].steps
			}
			mean += float64(m.levels[n] * float64(steps[n]))
		}
		least, most := slices.Min(steps), slices.Max(steps)
		if least == most {
			continue
		}
		l := &g.lines[g.arcs[arc].line]
		c := candidate{branch: branch{arc: arc, split: min(max(int64(math.Floor(mean)), least), most-1)}, stake: 1 + float64(g.cost(l, most))/float64(most)}
		for n := range steps {
			if steps[n] > c.split {
				c.upper += m.levels[n]
			}
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// choose is pseudocost branching: it returns the branch expected to raise the bound most on both sides, the more
// promising side first. It fails if everything in the view has since been decided.
func (g *generator) choose(m solution) (candidate, bool) {
	candidates := g.candidates(m)
	if len(candidates) == 0 {
		return g.pin(m)
	}
	score := func(c candidate) float64 { return max(g.expected(c, false), 0.01) * max(g.expected(c, true), 0.01) }
	best := slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(score(a), score(b)) })
	best.upperFirst = g.expected(best, true) < g.expected(best, false)
	return best, true
}

// pin returns a branch for a solution that is integral and yet does not close its node, because it oversells an offer,
// has forbidden extra units or rounds badly. The branch fixes a part of it, which separates it from the alternatives.
func (g *generator) pin(m solution) (candidate, bool) {
	for _, p := range m.patterns {
		if g.facilities[p.facility].state == undecided {
			return candidate{branch: branch{facility: p.facility, arc: -1, upperFirst: true}}, true
		}
	}
	g.pickFrom(m)
	b, ok := g.chooseArc(g.picks)
	if !ok {
		b, ok = g.chooseFacility()
	}
	return candidate{branch: b}, ok
}

// pseudocosts hold the mean rise in the bound, for each unit of solution cut off, that each half of each branch has given.
type pseudocosts struct {
	// own is by facility and then by arc. usual averages over all facilities and over all arcs, for each unit of stake.
	own   []sides
	usual [2]sides
}

// sides holds a mean for the lower half and one for the upper.
type sides [2]struct{ sum, count float64 }

func (g *generator) records(c candidate) (own, usual *sides) {
	if c.arc < 0 {
		return &g.own[c.facility], &g.usual[0]
	}
	return &g.own[len(g.facilities)+int(c.arc)], &g.usual[1]
}

// side returns the index of one half's mean, and the fraction of the solution that entering that half cuts off.
func (c candidate) side(upper bool) (side int, part float64) {
	if upper {
		return 1, 1 - c.upper
	}
	return 0, c.upper
}

func (g *generator) learn(c candidate, upper bool, rise float64) {
	if c.pins() || g.nodes < 0 {
		return // The branch cut no solution off, or the half was never bounded.
	}
	side, part := c.side(upper)
	own, usual := g.records(c)
	rise = max(rise, 0) / max(part, 0.05)
	own[side].sum, own[side].count = own[side].sum+rise, own[side].count+1
	usual[side].sum, usual[side].count = usual[side].sum+rise/c.stake, usual[side].count+1
}

// expected estimates how much one half of a branch will raise the bound. The average for its kind counts as half an observation.
func (g *generator) expected(c candidate, upper bool) float64 {
	side, part := c.side(upper)
	own, usual := g.records(c)
	guess := (float64(usual[side].sum*c.stake) + 1) / (usual[side].count + 1)
	return float64(part*(own[side].sum+float64(guess/2))) / (own[side].count + 0.5)
}
