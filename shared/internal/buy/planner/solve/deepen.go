package solve

import (
	"math"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/planner/simplex"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// This file is the branch and bound over patterns.

const (
	// mostPatternItems is the most items for which patterns are worth their linear program, which grows with the square.
	mostPatternItems = 150
	// diveNodes is the length of the first round, which only looks for a good purchase.
	diveNodes = 40
	// The second round reaches past the bound by one part in firstReach of the gap, and each later one growth times as far.
	firstReach = 12
	growth     = 1.3
	// Patterns seldom prove a purchase whose lines are rounded. The rounds get no more than roundedWork
	// once the best one has such a line, and no more than roundingWork once only that rounding is at stake.
	roundedWork  = 400_000_000
	roundingWork = 10_000_000
)

// A round is one search of the whole tree, for purchases that cost less than an aspiration.
type round struct {
	aspiration money.Amount
	// abandoned is the least bound of a node that the round gave up.
	abandoned money.Amount
	nodes     int // that it may still bound
}

// below returns what a purchase must cost less than to be of interest.
func (g *generator) below() money.Amount { return min(g.cutoff, g.aspiration) }

// highest returns the highest bound that leaves a node of interest.
func (g *generator) highest() float64 { return float64(g.below() - 1) }

// ceiling returns the least amount that a purchase with some bound can cost.
func ceiling(bound float64) money.Amount {
	return money.Amount(math.Ceil(min(max(bound, 0), float64(money.Beyond+1))))
}

// A bookmark is all that is needed, besides the decisions, to go back to a node.
type bookmark struct {
	basis    []*simplex.Column
	patterns []*pattern
	prices   []float64
}

func (g *generator) bookmark() bookmark {
	return bookmark{slices.Clone(g.program.Basis), slices.Clone(g.patterns), slices.Clone(g.best)}
}

func (g *generator) goBack(to bookmark) {
	if !slices.Equal(g.program.Basis, to.basis) {
		g.work += g.program.Restore(to.basis) / multiplicationsPerStep
	}
	g.patterns = append(g.patterns[:0], to.patterns...)
	copy(g.best, to.prices)
}

// deepen searches in rounds, each of which looks only for purchases that cost little more than
// is known to be unavoidable. That rules most lines out even while the best purchase so far is a
// poor one, and each round that finds nothing raises the bound.
func (s *search) deepen(bound money.Amount) {
	if !s.propagate() {
		return
	}
	g := newGenerator(s)
	s.look()
	g.readMenus()
	// The first box is half a percent of an average price on each side.
	bound = max(bound, ceiling(g.converge(max(1, g.prohibitive()/float64(200*len(s.needs))), 0)))
	root := g.bookmark()
	run := func(aspiration money.Amount, nodes int) {
		if rounded := s.roundedLines(); s.cutoff-bound <= rounded {
			s.Work = min(s.Work, s.work+roundingWork)
		} else if rounded > 0 {
			s.Work = min(s.Work, s.work+roundedWork)
		}
		g.goBack(root)
		g.round, g.fine = round{aspiration: aspiration, abandoned: money.Beyond + 1, nodes: nodes}, 0
		g.explore(float64(bound - 1))
		bound = max(bound, min(g.abandoned, g.below()))
	}
	if bound < s.cutoff {
		run(s.cutoff, diveNodes)
	}
	first := bound
	reach := max(1, float64(min(s.cutoff-first, first/50))/firstReach)
	for ; float64(reach*growth) < float64(s.cutoff-first) && bound < s.cutoff && !s.spent(); reach = max(reach+1, float64(reach*growth)) {
		if run(first+money.Amount(reach), math.MaxInt); g.abandoned < g.below() {
			break // Later rounds would give up the same nodes, so only the last is of use.
		}
	}
	if bound < s.cutoff && !s.spent() {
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
	if !g.settle(&n) {
		return n.first
	}
	if n.cut.arc >= 0 && n.cut.pins() && g.tooFine(ceiling(n.bound)) {
		g.abandoned = min(g.abandoned, ceiling(n.bound))
		return n.first
	}
	here := g.bookmark()
	for _, upper := range [...]bool{n.cut.upperFirst, !n.cut.upperFirst} {
		if n.cut.arc < 0 {
			g.fine = 0
		}
		length := len(g.trail)
		if n.bound <= g.highest() && g.take(n.cut.branch, upper) {
			g.goBack(here)
			g.learn(n.cut, upper, min(g.explore(n.bound), g.highest()+1)-n.bound)
		}
		g.undo(length)
	}
	return n.first
}

// A node is what [generator.settle] finds out about the purchases that some decisions allow.
type node struct {
	// first is its bound before it was narrowed.
	bound, first float64
	cut          cut
}

// settle bounds a node and narrows it, for as long as that changes the program's solution.
// It reports whether the node needs branching.
func (g *generator) settle(n *node) bool {
	for {
		if g.spent() || g.nodes < 0 {
			g.abandoned = min(g.abandoned, ceiling(n.bound))
			return false
		}
		if !g.propagate() {
			return false
		}
		if g.look(); g.view.loose == 0 {
			g.buyAll()
			return false
		}
		g.readMenus()
		// Prices seldom move by more than a tenth of what separates the node from being ruled out.
		box := max(0.5, min(g.highest()-n.bound, n.bound/200)/10)
		n.bound = max(n.bound, g.converge(box, 0.1))
		if n.first = min(n.first, n.bound); n.bound > g.highest() {
			return false
		}
		m := g.mix()
		g.pickFrom(m)
		g.consider()
		if n.bound > g.highest() || !g.narrowByPrices() || !g.even && !g.narrowByFilling(n, m) {
			return false
		}
		forced := g.forcedArcs()
		if slices.ContainsFunc(m.patterns, func(p *pattern) bool { return !g.allows(p, forced) }) {
			continue
		}
		var ok bool
		if n.cut, ok = g.choose(m); ok {
			return true
		}
	}
}
