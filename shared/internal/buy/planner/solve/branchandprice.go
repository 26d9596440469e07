package solve

import (
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/simplex"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file is branch and price: branch and bound in which column generation bounds each node.

const (
	// mostPatternItems is the most items for which column generation pays, since its linear program grows with their square.
	mostPatternItems = 150
	// diveNodes is the length of the first round, a dive that only looks for a good purchase.
	diveNodes = 40
	// The second round's target is 1/firstReach of the gap above the bound, and each later one is growth times as far.
	firstReach = 12
	growth     = 1.3
	// Optimality is seldom proved when line totals are rounded. So the rounds get at most roundedWork once the best
	// purchase has such a line, and at most roundingWork once rounding could explain the whole gap.
	roundedWork  = 400_000_000
	roundingWork = 10_000_000
)

// A round is one search of the whole tree, for purchases that cost less than a target.
type round struct {
	target money.Amount
	// abandoned is the least bound of a node that the round gave up.
	abandoned money.Amount
	nodes     int // that it may still bound
}

// below returns the total that a purchase must be under to be of interest.
func (g *generator) below() money.Amount { return min(g.cutoff, g.target) }

// highest returns the highest bound at which a node is not pruned.
func (g *generator) highest() float64 { return float64(g.below() - 1) }

// ceiling returns the least amount that a purchase with some bound can cost.
func ceiling(bound float64) money.Amount {
	return money.Amount(math.Ceil(min(max(bound, 0), float64(money.Beyond+1))))
}

// A warmStart is the solver's state at a node, kept for backtracking to it.
type warmStart struct {
	basis    []*simplex.Column
	patterns []*pattern
	prices   []float64
}

func (g *generator) warmStart() warmStart {
	return warmStart{slices.Clone(g.program.Basis), slices.Clone(g.patterns), slices.Clone(g.best)}
}

func (g *generator) restore(to warmStart) {
	if !slices.Equal(g.program.Basis, to.basis) {
		g.work += g.program.Restore(to.basis) / multiplicationsPerStep
	}
	g.patterns = append(g.patterns[:0], to.patterns...)
	copy(g.best, to.prices)
}

// branchAndPrice searches by iterative deepening: each round looks only for purchases a little above the lower bound.
// That prunes most lines even while the best purchase so far is poor, and a round that finds nothing raises the bound.
func (s *search) branchAndPrice(bound money.Amount) {
	if !s.propagate() {
		return
	}
	g := newGenerator(s)
	s.buildView()
	g.buildSubproblems()
	// The first stabilisation box is half a percent of an average price on each side.
	bound = max(bound, ceiling(g.converge(max(1, g.prohibitive()/float64(200*len(s.needs))), 0)))
	root := g.warmStart()
	run := func(target money.Amount, nodes int) {
		if rounded := s.roundedLines(); s.cutoff-bound <= rounded {
			s.Work = min(s.Work, s.work+roundingWork)
		} else if rounded > 0 {
			s.Work = min(s.Work, s.work+roundedWork)
		}
		g.restore(root)
		g.round, g.splits = round{target: target, abandoned: money.Beyond + 1, nodes: nodes}, 0
		g.explore(float64(bound - 1))
		bound = max(bound, min(g.abandoned, g.below()))
	}
	if bound < s.cutoff {
		run(s.cutoff, diveNodes)
	}
	first := bound
	reach := max(1, float64(min(s.cutoff-first, first/50))/firstReach)
	for ; float64(reach*growth) < float64(s.cutoff-first) && bound < s.cutoff && !s.mustStop(); reach = max(reach+1, float64(reach*growth)) {
		if run(first+money.Amount(reach), math.MaxInt); g.abandoned < g.below() {
			break // Later rounds would give up the same nodes, so only the last is of use.
		}
	}
	if bound < s.cutoff && !s.mustStop() {
		run(s.cutoff, math.MaxInt)
	}
	s.unexplored = min(s.unexplored, bound)
}

// roundedLines counts the lines of the best purchase whose cost is rounded, each of which may hide a minor unit.
func (s *search) roundedLines() (count money.Amount) {
	for _, bought := range s.best {
		if s.tiersFrom(&s.lines[bought.line], bought.steps)[0].perStep < 0 {
			count++
		}
	}
	return count
}

// explore searches the purchases that the decisions so far allow, none of which costs less than bound.
// It returns the node's own bound, before anything in it was narrowed.
func (g *generator) explore(bound float64) float64 {
	defer g.undo(len(g.trail))
	g.nodes--
	n := node{bound: bound, first: math.Inf(1)}
	if !g.process(&n) {
		return n.first
	}
	if n.candidate.arc >= 0 && n.candidate.pins() && g.tooManySplits(ceiling(n.bound)) {
		g.abandoned = min(g.abandoned, ceiling(n.bound))
		return n.first
	}
	here := g.warmStart()
	for _, upper := range [...]bool{n.candidate.upperFirst, !n.candidate.upperFirst} {
		if n.candidate.arc < 0 {
			g.splits = 0
		}
		length := len(g.trail)
		if n.bound <= g.highest() && g.take(n.candidate.branch, upper) {
			g.restore(here)
			g.learn(n.candidate, upper, min(g.explore(n.bound), g.highest()+1)-n.bound)
		}
		g.undo(length)
	}
	return n.first
}

// A node is what [generator.process] learns about one node of the tree.
type node struct {
	// first is its bound before it was narrowed.
	bound, first float64
	candidate    candidate
}

// process bounds and tightens a node until the linear program's solution stops changing. It reports whether the node needs branching.
func (g *generator) process(n *node) bool {
	for {
		if g.mustStop() || g.nodes < 0 {
			g.abandoned = min(g.abandoned, ceiling(n.bound))
			return false
		}
		if !g.propagate() {
			return false
		}
		if g.buildView(); g.view.loose == 0 {
			g.considerFixed()
			return false
		}
		g.buildSubproblems()
		// Prices seldom move by more than a tenth of the gap between the node's bound and the cutoff.
		box := max(0.5, min(g.highest()-n.bound, n.bound/200)/10)
		n.bound = max(n.bound, g.converge(box, 0.1))
		if n.first = min(n.first, n.bound); n.bound > g.highest() {
			return false
		}
		m := g.solution()
		g.pickFrom(m)
		g.consider()
		if n.bound > g.highest() || !g.narrowByPrices() || !g.linear && !g.narrowByCovers(n, m) {
			return false
		}
		forced := g.forcedArcs()
		if slices.ContainsFunc(m.patterns, func(p *pattern) bool { return !g.allows(p, forced) }) {
			continue
		}
		var ok bool
		if n.candidate, ok = g.choose(m); ok {
			return true
		}
	}
}
