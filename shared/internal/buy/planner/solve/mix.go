package solve

import (
	"cmp"
	"math"
	"slices"
)

// A mix is the program's solution: some patterns, each taken in part.
type mix struct {
	patterns []*pattern // by stall
	levels   []float64
}

func (g *generator) mix() mix {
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
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.stall, b.stall) })
	var m mix
	for _, p := range parts {
		m.patterns, m.levels = append(m.patterns, p.pattern), append(m.levels, p.level)
	}
	return m
}

// pickFrom sets g.picks to the patterns of which a mix has more than half.
func (g *generator) pickFrom(m mix) {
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

// A cut is a branch, with the part of a mix that lies in its upper half.
type cut struct {
	branch
	upper float64
	// stake is what a step of its arc costs, or 1 for a stall. The dearer a step, the more a cut tends to raise the bound.
	stake float64
}

// pins reports whether c comes from [generator.pin], and so cuts no mix in two.
func (c cut) pins() bool { return c.stake == 0 }

// cuts returns the branches that would cut a mix in two: those on stalls or, if there are none, those on arcs.
func (g *generator) cuts(m mix) []cut {
	var onStalls []cut
	var whole []mix
	for from, to := 0, 0; from < len(m.patterns); from = to {
		j := m.patterns[from].stall
		var level float64
		for ; to < len(m.patterns) && m.patterns[to].stall == j; to++ {
			level += m.levels[to]
		}
		if g.stalls[j].state == undecided && level < 1-10*trace {
			onStalls = append(onStalls, cut{branch: branch{stall: j, arc: -1}, upper: level, stake: 1})
		} else if to-from > 1 {
			whole = append(whole, mix{m.patterns[from:to], m.levels[from:to]})
		}
	}
	if len(onStalls) > 0 {
		return onStalls
	}
	var onArcs []cut
	for _, one := range whole {
		onArcs = append(onArcs, g.arcCuts(one)...)
	}
	return onArcs
}

// arcCuts returns a branch for each arc on which the patterns of one stall differ.
func (g *generator) arcCuts(m mix) (cuts []cut) {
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
		c := cut{branch: branch{arc: arc, split: min(max(int64(math.Floor(mean)), least), most-1)}, stake: 1 + float64(g.cost(l, most))/float64(most)}
		for n := range steps {
			if steps[n] > c.split {
				c.upper += m.levels[n]
			}
		}
		cuts = append(cuts, c)
	}
	return cuts
}

// choose returns the branch that is expected to raise the bound most on both sides, with the more promising side first.
// It fails if everything in the view has been decided since it was built.
func (g *generator) choose(m mix) (cut, bool) {
	cuts := g.cuts(m)
	if len(cuts) == 0 {
		return g.pin(m)
	}
	score := func(c cut) float64 { return max(g.expected(c, false), 0.01) * max(g.expected(c, true), 0.01) }
	best := slices.MaxFunc(cuts, func(a, b cut) int { return cmp.Compare(score(a), score(b)) })
	best.upperFirst = g.expected(best, true) < g.expected(best, false)
	return best, true
}

// pin returns a branch for a mix that is one whole purchase and yet does not settle its node, because it oversells
// an offer, has a forbidden extra or rounds badly. The branch pins down a part of it, so that its rivals are bounded apart from it.
func (g *generator) pin(m mix) (cut, bool) {
	for _, p := range m.patterns {
		if g.stalls[p.stall].state == undecided {
			return cut{branch: branch{stall: p.stall, arc: -1, upperFirst: true}}, true
		}
	}
	g.pickFrom(m)
	b, ok := g.chooseArc(g.picks)
	if !ok {
		b, ok = g.chooseStall()
	}
	return cut{branch: b}, ok
}
