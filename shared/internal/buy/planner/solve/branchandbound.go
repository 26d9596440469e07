package solve

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

type search struct {
	*Problem
	Limits
	done <-chan struct{}
	work int64

	facilities []facility // by shop
	arcs       []arc      // by facility
	sharing    []int32    // the arcs that share a stock
	firstDummy int
	trail      []change
	// quota limits the open facilities that count: the parcels allowed, or else the optional items that may be left out.
	quota, quotaLeft int
	// noExtras means that NoExtras can change the optimum, and so must be enforced.
	noExtras bool
	// patternsFirst skips straight to column generation.
	patternsFirst bool
	view          view

	best []purchased
	// cutoff is what a purchase must cost less than: the best one's total, once there is one.
	cutoff money.Amount
	// unexplored is the least bound of a node that was given up.
	unexplored money.Amount
	// splits counts the branches on quantities since a facility was last decided.
	splits int

	duals    []value
	maxPrice value
	lifts    []value // by item

	// The rest is scratch space.
	centre, slope, heading []int64
	moving                 []dual
	ranked                 []*liveFacility
	options                [][]option // by item
	picks                  []pick
	supply                 []int64 // by item
	cheapest               []int32 // by item
	left                   []int64 // by stock
	bills                  []pricing.Bill
	used                   []bool // by shop
	out                    []bool // by item
}

// The rounds of the volume algorithm for one bound. Every node starts from the root's duals, so the root gets more, and
// several passes as the heuristics lower the cutoff.
const (
	nodeRounds = 25
	rootRounds = 300
	rootPasses = 3
)

// Limits on the branching over quantities for one choice of facilities. Reaching a minimum exactly is a subset-sum problem,
// which could use up all the work.
const (
	mostSplits = 2_000
	// roundingNodes applies when only the rounding of lines and tax is at stake.
	roundingNodes = 1_000
)

const unlimited = -1

func newSearch(ctx context.Context, p *Problem, limits Limits, leave omittable) *search {
	s := &search{Problem: p, Limits: limits, done: ctx.Done(), cutoff: min(limits.Most, p.ceiling) + 1, unexplored: money.Beyond + 1, quota: unlimited}
	s.arcs = make([]arc, 0, len(p.lines))
	if limits.Parcels > 0 {
		s.quota = limits.Parcels
	} else if leave.most > 0 {
		s.quota = leave.most
	}
	for j := range p.shops {
		if sh := &p.shops[j]; !sh.dummy || leave.most > 0 && leave.may[p.lines[sh.from].item] {
			s.addFacilities(int32(j))
			if !sh.dummy {
				s.firstDummy = len(s.facilities)
			}
		}
	}
	floors := slices.ContainsFunc(s.facilities, func(st facility) bool { return st.floor > 0 })
	s.noExtras, s.patternsFirst = floors && limits.NoExtras, floors && p.Linear()
	for n, a := range s.arcs {
		if p.lines[a.line].stock >= 0 {
			s.sharing = append(s.sharing, int32(n))
		}
	}
	items, duals := len(p.needs), len(p.needs)+len(s.facilities)
	s.maxPrice = infinite / 2 / value(len(s.arcs)+items)
	s.view = view{arcs: make([]liveArc, 0, len(s.arcs)), pieces: make([]piece, 0, len(s.arcs)), points: make([]point, 0, len(s.arcs))}
	s.duals, s.centre, s.slope, s.heading = make([]value, duals), make([]value, duals), make([]int64, duals), make([]int64, duals)
	s.lifts, s.supply, s.options = make([]value, items), make([]int64, items), make([][]option, items)
	s.cheapest, s.out = make([]int32, items), make([]bool, items)
	s.left, s.bills, s.used = make([]int64, len(p.stocks)), make([]pricing.Bill, len(p.shops)), make([]bool, len(p.shops))
	s.work = 8 * int64(len(s.arcs))
	return s
}

func (s *search) mustStop() bool {
	select {
	case <-s.done:
		return true
	default:
		return s.work >= s.Work || s.Any && s.best != nil
	}
}

// mostWorkBeforePatterns is what the volume algorithm may take before column generation takes over.
const mostWorkBeforePatterns = 200_000_000

// run does the search. Column generation bounds floors best. The volume algorithm bounds packs and price breaks best, and is much
// quicker. So it goes first unless floors are the only difficulty, and column generation takes over if it does not finish.
func (s *search) run() {
	b, bound, ok := s.process(0, 0)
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
		if s.Work = work; s.unexplored >= s.cutoff || s.mustStop() {
			return
		}
		bound, s.unexplored, s.duals = max(bound, s.unexplored), money.Beyond+1, duals
	}
	s.branchAndPrice(bound)
}

// explore searches the purchases that the decisions so far allow, none of which
// costs less than bound.
func (s *search) explore(bound money.Amount, depth int) {
	defer s.undo(len(s.trail))
	if b, bound, ok := s.process(bound, depth); ok {
		s.split(b, bound, depth)
	}
}

func (s *search) split(b branch, bound money.Amount, depth int) {
	if b.arc >= 0 && s.tooManySplits(bound) {
		s.unexplored = min(s.unexplored, bound)
		return
	}
	duals := slices.Clone(s.duals)
	for _, upper := range [...]bool{b.upperFirst, !b.upperFirst} {
		if b.arc < 0 {
			s.splits = 0
		}
		length := len(s.trail)
		if bound < s.cutoff && s.take(b, upper) {
			copy(s.duals, duals)
			s.explore(bound, depth+1)
		}
		s.undo(length)
	}
}

// tooManySplits counts a branch on a quantity, and reports whether this choice of facilities has had too many.
func (s *search) tooManySplits(bound money.Amount) bool {
	s.splits++
	return s.splits > mostSplits || s.splits > roundingNodes && s.cutoff-bound <= s.amountOf(2*s.view.roundoff)
}

// process bounds a node, runs the heuristics and tightens it, for as long as that pays. It returns how to branch and
// the bound, or false if the node is finished.
func (s *search) process(bound money.Amount, depth int) (branch, money.Amount, bool) {
	for pass := 0; bound < s.cutoff; pass++ {
		first := depth == 0 && pass == 0
		if !first && s.mustStop() {
			s.unexplored = min(s.unexplored, bound)
			break
		}
		if !s.propagate() {
			break
		}
		if s.buildView(); s.view.loose == 0 {
			s.considerFixed()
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
		fixed, ok := s.tighten(lifted, s.cutoff)
		if !ok {
			break
		}
		if fixed += s.dropDominated(); s.patternsFirst || fixed <= len(s.view.arcs)/4 && (depth > 0 || pass+1 >= rootPasses) {
			if b, ok := s.choose(relaxed); ok {
				return b, bound, true
			}
		}
	}
	return branch{}, bound, false
}

func (s *search) considerFixed() {
	s.picks = s.picks[:0]
	for n, a := range s.view.arcs {
		s.picks = append(s.picks, pick{int32(n), s.arcs[a.id].lo})
	}
	s.consider()
}

// A branch splits a node in two. If arc is negative, the upper half opens a facility and the lower half closes it.
// Otherwise the upper half has more than split steps of the arc, and the lower half at most that many.
type branch struct {
	facility, arc int32
	split         int64
	upperFirst    bool
}

// take enters one half of a branch, and reports whether that is feasible.
func (s *search) take(b branch, upper bool) bool {
	switch {
	case b.arc < 0 && upper:
		return s.decide(b.facility, open)
	case b.arc < 0:
		return s.decide(b.facility, closed)
	case upper:
		return s.narrow(b.arc, b.split+1, Plenty)
	default:
		return s.narrow(b.arc, 0, b.split)
	}
}

// choose returns how to branch, given the relaxed purchase. It fails if tightening has since fixed every candidate.
func (s *search) choose(relaxed []pick) (branch, bool) {
	if s.view.undecided > 0 {
		return s.chooseFacility()
	}
	return s.chooseArc(relaxed)
}

// chooseFacility picks the most fractional facility, weighted by its opening cost.
func (s *search) chooseFacility() (branch, bool) {
	b, most := branch{arc: -1, upperFirst: true}, int64(-1)
	for j := range s.view.facilities {
		st := &s.view.facilities[j]
		if st.state != undecided {
			continue
		}
		doubt := mulDiv(max(0, st.fee+*s.floorDual(st))+1, st.often*(unit-st.often)/unit, 1)
		if doubt > most {
			b.facility, most = st.id, doubt
		}
	}
	return b, most >= 0
}

// chooseArc branches on what makes the relaxed purchase infeasible: an oversold offer, or a facility below its floor.
// If nothing does, it branches on the dearest line, which separates that purchase from the alternatives.
func (s *search) chooseArc(relaxed []pick) (branch, bool) {
	v := &s.view
	steps, goods := make([]int64, len(v.arcs)), make([]money.Amount, len(v.facilities))
	copy(s.left, s.stocks)
	for _, p := range relaxed {
		l := s.lineOf(p.arc)
		steps[p.arc] = p.steps
		goods[v.arcs[p.arc].facility] = goods[v.arcs[p.arc].facility].Plus(s.cost(l, p.steps))
		s.takeStock(l, p.steps)
	}
	const (
		idle = iota + 1
		picked
		short
		oversold
	)
	var best branch
	var bestKind int
	var bestWeight value
	for n := range v.arcs {
		live := &v.arcs[n]
		a, l := &s.arcs[live.id], s.lineOf(int32(n))
		if a.lo == a.hi {
			continue
		}
		k := min(max(steps[n], a.lo), a.hi)
		b, kind, weight := branch{arc: live.id, split: k}, idle, value(s.cost(l, k))
		switch {
		case l.stock >= 0 && s.left[l.stock] < 0 && k > a.lo:
			kind, b.split = oversold, (a.lo+k-1)/2
		case goods[live.facility] < v.facilities[live.facility].floor && k < a.hi:
			top := &v.pieces[live.to-1]
			kind, weight, b.split, b.upperFirst = short, -max(s.net(live, top, top.hi), 0), k+(a.hi-k)/4, true
		case k > a.lo:
			kind, b.split, b.upperFirst = picked, k-1, true
		case k > 0:
			kind = picked
		}
		if kind > bestKind || kind == bestKind && weight > bestWeight {
			best, bestKind, bestWeight = b, kind, weight
		}
	}
	s.work += 12 * int64(len(v.arcs))
	return best, bestKind > 0
}

func (s *search) lineOf(arc int32) *line { return &s.lines[s.arcs[s.view.arcs[arc].id].line] }

// takeStock takes some steps of a line from s.left, if the line shares its offer's stock.
func (s *search) takeStock(l *line, steps int64) {
	if l.stock >= 0 {
		s.left[l.stock] -= steps * l.offer.Multiple
	}
}
