package solve

// A view is what is left of the problem at one node of the search, packed for
// the loops that go over it again and again. Each node overwrites it.
type view struct {
	stalls []liveStall
	arcs   []liveArc
	pieces []piece
	points []point
	// undecided counts stalls, and loose the arcs with a choice of steps.
	undecided, loose int
	// slop is the most that rounding takes off the bound.
	slop value
}

// A liveStall is one that is not closed.
type liveStall struct {
	*stall
	id       int32
	from, to int32 // its arcs in the view
	points   []point
	// These are set by [search.evaluate]. keep is the share of their cost that
	// its arcs still bear after its reward, and gain what opening it is worth.
	keep   int64
	gain   value
	chosen bool
	// often is how often it has been chosen lately, out of unit.
	often int64
}

// A liveArc is one that may be bought.
type liveArc struct {
	id, item int32
	stall    int32 // in the view
	from, to int32 // its pieces
	// pointsFrom and pointsTo bound its points.
	pointsFrom, pointsTo int32
	forced               bool
	units                int64
	slop                 value // the most that rounding could take off its pieces' costs
}

// A piece is what is left of a tier, with the cost at each end, tax included.
type piece struct {
	lo, hi      int64
	first, last value
}

// A point is a quantity at which an arc may be most worth buying, whatever its
// item's price. Its cost allows for rounding.
type point struct {
	cost   value
	share  int64 // of its item
	item   int32
	forced bool // its arc cannot be left out
	last   bool // of its arc
}

// look builds the view of the current node.
func (s *search) look() {
	v := &s.view
	*v = view{stalls: v.stalls[:0], arcs: v.arcs[:0], pieces: v.pieces[:0], points: v.points[:0]}
	for j := range s.stalls {
		st := &s.stalls[j]
		if st.state == closed {
			continue
		}
		live, points := liveStall{stall: st, id: int32(j), from: int32(len(v.arcs)), keep: whole}, len(v.points)
		for n := st.from; n < st.to; n++ {
			if s.arcs[n].hi > 0 {
				s.lookAt(n, st)
			}
		}
		if live.to = int32(len(v.arcs)); live.to == live.from {
			continue
		}
		// Should points grow and move, this still holds the stall's own.
		live.points = v.points[points:]
		v.stalls, v.slop = append(v.stalls, live), v.slop+st.slop
		if st.state == undecided {
			v.undecided++
		}
	}
	s.work += 12 * int64(len(v.pieces))
}

// lookAt adds an arc to the view.
func (s *search) lookAt(n int32, st *stall) {
	v, a := &s.view, &s.arcs[n]
	l := &s.lines[a.line]
	need := s.needs[l.item].Units
	live := liveArc{id: n, item: l.item, stall: int32(len(v.stalls)), from: int32(len(v.pieces)), forced: a.lo > 0, units: l.units}
	live.pointsFrom = int32(len(v.points))
	for _, t := range s.tiersFrom(l, a.lo) {
		p := piece{lo: max(t.lo, a.lo), hi: min(t.hi, a.hi)}
		if p.lo > p.hi {
			break
		}
		var slop value
		if p.lo == p.hi || t.perStep >= 0 {
			p.first, p.last = st.weigh(s.valueOf(s.costAt(l, &t, p.lo))), st.weigh(s.valueOf(s.costAt(l, &t, p.hi)))
		} else {
			// Between its ends a piece is linear only if it is not rounded.
			p.first = st.weigh(value(s.currency.Line(t.each, p.lo*l.offer.Multiple<<s.shift)))
			p.last = st.weigh(value(s.currency.Line(t.each, p.hi*l.offer.Multiple<<s.shift)))
			if _, exact := s.currency.Minor(t.each); !exact {
				slop = st.weigh(s.half()+1) + 1
			}
		}
		live.slop, v.pieces = max(live.slop, slop), append(v.pieces, p)

		// Past the need, more only costs more. Short of it, cost and share are
		// in proportion, so that all or nothing is best if nothing is allowed.
		spare := p.hi*l.units > need
		if spare || p.lo < p.hi && (live.forced || slop > 0) {
			v.points = append(v.points, point{cost: p.first - slop, share: shareOf(p.lo*l.units, need), item: l.item})
		}
		if !spare {
			v.points = append(v.points, point{cost: p.last - slop, share: shareOf(p.hi*l.units, need), item: l.item})
		}
	}
	end := &v.points[len(v.points)-1]
	end.last, end.forced = true, live.forced
	live.to, live.pointsTo = int32(len(v.pieces)), int32(len(v.points))
	v.arcs, v.slop = append(v.arcs, live), v.slop+live.slop
	if a.lo < a.hi {
		v.loose++
	}
}

// at returns the cost of some steps within a piece.
func (p *piece) at(steps int64) value {
	switch steps {
	case p.lo:
		return p.first
	case p.hi:
		return p.last
	}
	return p.first + mulDiv(p.last-p.first, steps-p.lo, p.hi-p.lo)
}
