package solve

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A search is one run of branch and bound.
type search struct {
	*Problem
	Limits
	done <-chan struct{}
	work int64

	stalls  []stall // by shop
	arcs    []arc   // by stall
	sharing []int32 // the arcs that share a stock
	// firstStandIn is the position in stalls from which they are stand-ins'.
	firstStandIn int
	trail        []change
	// quota is how many rationed stalls may be open: the parcels allowed, or else
	// the optional items that may be left out. room is what is left of it.
	quota, room int
	// lean means that NoExtras rules out purchases that could otherwise be the cheapest.
	lean bool
	// patternsFirst means that the search goes straight to [search.deepen].
	patternsFirst bool
	view          view

	best []purchased
	// cutoff is what a purchase must cost less than: the best one's total, once there is one.
	cutoff money.Amount
	// unexplored is the least bound of a node that was given up.
	unexplored money.Amount
	// fine counts the nodes since the last stall was decided.
	fine int

	duals    []value
	maxPrice value
	lifts    []value // by item

	// The rest is scratch space.
	centre, slope, heading []int64
	moving                 []dual
	ranked                 []*liveStall
	options                [][]option // by item
	picks                  []pick
	supply                 []int64 // by item
	keepers                []int32 // by item
	left                   []int64 // by stock
	bills                  []pricing.Bill
	used                   []bool // by shop
	out                    []bool // by item
}

// The rounds of ascent for one bound. Every node starts from the root's duals, so
// the root has more, and is bounded anew as its guesses improve.
const (
	nodeRounds = 25
	rootRounds = 300
	rootPasses = 3
)

// Limits on the branching over quantities for one choice of stalls. Reaching a
// minimum to the cent is a subset sum, and must not starve the other choices.
const (
	fineNodes = 2_000
	// roundingNodes applies when only the rounding of lines and tax is at stake.
	roundingNodes = 1_000
)

// unlimited is the quota of a search that rations nothing.
const unlimited = -1

func newSearch(ctx context.Context, p *Problem, limits Limits, leave leeway) *search {
	s := &search{Problem: p, Limits: limits, done: ctx.Done(), cutoff: min(limits.Most, p.ceiling) + 1, unexplored: money.Beyond + 1, quota: unlimited}
	s.arcs = make([]arc, 0, len(p.lines))
	if limits.Parcels > 0 {
		s.quota = limits.Parcels
	} else if leave.most > 0 {
		s.quota = leave.most
	}
	for j := range p.shops {
		if sh := &p.shops[j]; !sh.standIn || leave.most > 0 && leave.may[p.lines[sh.from].item] {
			s.addStalls(int32(j))
			if !sh.standIn {
				s.firstStandIn = len(s.stalls)
			}
		}
	}
	floors := slices.ContainsFunc(s.stalls, func(st stall) bool { return st.floor > 0 })
	s.lean, s.patternsFirst = floors && limits.NoExtras, floors && p.Even()
	for n, a := range s.arcs {
		if p.lines[a.line].stock >= 0 {
			s.sharing = append(s.sharing, int32(n))
		}
	}
	items, duals := len(p.needs), len(p.needs)+len(s.stalls)
	s.maxPrice = never / 2 / value(len(s.arcs)+items)
	s.view = view{arcs: make([]liveArc, 0, len(s.arcs)), pieces: make([]piece, 0, len(s.arcs)), points: make([]point, 0, len(s.arcs))}
	s.duals, s.centre, s.slope, s.heading = make([]value, duals), make([]value, duals), make([]int64, duals), make([]int64, duals)
	s.lifts, s.supply, s.options = make([]value, items), make([]int64, items), make([][]option, items)
	s.keepers, s.out = make([]int32, items), make([]bool, items)
	s.left, s.bills, s.used = make([]int64, len(p.stocks)), make([]pricing.Bill, len(p.shops)), make([]bool, len(p.shops))
	s.work = 8 * int64(len(s.arcs))
	return s
}

// spent reports whether the search must end.
func (s *search) spent() bool {
	select {
	case <-s.done:
		return true
	default:
		return s.work >= s.Work || s.Any && s.best != nil
	}
}

// mostWorkBeforePatterns is what [search.explore] may take before patterns get their turn.
const mostWorkBeforePatterns = 200_000_000

// run searches every purchase. Floors are bounded best by patterns, and packs and price breaks by filling
// items exactly, which is also much quicker where there are neither. So unless there are only floors,
// the quicker method goes first, and patterns take over if it does not finish.
func (s *search) run() {
	b, bound, ok := s.settle(0, 0)
	if !ok {
		return
	}
	if !s.Small() {
		s.split(b, bound, 0)
		return
	}
	if !s.patternsFirst {
		work, duals := s.Work, slices.Clone(s.duals)
		s.Work = s.work + min((work-s.work)/2, mostWorkBeforePatterns)
		s.split(b, bound, 0)
		if s.Work = work; s.unexplored >= s.cutoff || s.spent() {
			return
		}
		bound, s.unexplored, s.duals = max(bound, s.unexplored), money.Beyond+1, duals
	}
	s.deepen(bound)
}

// explore searches the purchases that the decisions so far allow, none of which
// costs less than bound.
func (s *search) explore(bound money.Amount, depth int) {
	defer s.undo(len(s.trail))
	if b, bound, ok := s.settle(bound, depth); ok {
		s.split(b, bound, depth)
	}
}

// split explores both halves of a node.
func (s *search) split(b branch, bound money.Amount, depth int) {
	if b.arc < 0 {
		s.fine = 0
	} else if s.tooFine(bound) {
		s.unexplored = min(s.unexplored, bound)
		return
	}
	duals := slices.Clone(s.duals)
	for _, upper := range [...]bool{b.upperFirst, !b.upperFirst} {
		if b.arc < 0 {
			s.fine = 0
		}
		length := len(s.trail)
		if bound < s.cutoff && s.take(b, upper) {
			copy(s.duals, duals)
			s.explore(bound, depth+1)
		}
		s.undo(length)
	}
}

// tooFine counts a branch over quantities at a node with some bound, and reports whether its choice of stalls has had too many.
func (s *search) tooFine(bound money.Amount) bool {
	s.fine++
	return s.fine > fineNodes || s.fine > roundingNodes && s.cutoff-bound <= s.amountOf(2*s.view.slop)
}

// settle bounds a node, guesses at its best purchase and narrows it, for as long
// as that pays. It returns the node's bound and how to branch, unless it is finished.
func (s *search) settle(bound money.Amount, depth int) (branch, money.Amount, bool) {
	for pass := 0; bound < s.cutoff; pass++ {
		first := depth == 0 && pass == 0
		if !first && s.spent() {
			s.unexplored = min(s.unexplored, bound)
			break
		}
		if !s.propagate() {
			break
		}
		if s.look(); s.view.loose == 0 {
			s.buyAll()
			break
		}
		rounds := nodeRounds
		if depth == 0 {
			rounds = rootRounds
		}
		if first {
			s.startPrices()
			s.evaluate()
			s.guess(false)
		}
		lifted := s.lift(s.ascend(rounds))
		if bound = max(bound, s.amountOf(lifted)); bound >= s.cutoff {
			break
		}
		relaxed := slices.Clone(s.picks)
		if s.guess(depth == 0 && pass+1 < rootPasses); bound >= s.cutoff {
			break
		}
		settled, ok := s.tighten(lifted, s.cutoff)
		if !ok {
			break
		}
		if settled += s.dropDominated(); s.patternsFirst || settled <= len(s.view.arcs)/4 && (depth > 0 || pass+1 >= rootPasses) {
			if b, ok := s.choose(relaxed); ok {
				return b, bound, true
			}
		}
	}
	return branch{}, bound, false
}

// buyAll considers the one purchase that a view with no choice in it allows.
func (s *search) buyAll() {
	s.picks = s.picks[:0]
	for n, a := range s.view.arcs {
		s.picks = append(s.picks, pick{int32(n), s.arcs[a.id].lo})
	}
	s.consider()
}
