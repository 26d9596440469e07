package solve

// A view is the part of the problem that is still open at one node, packed for the inner loops. Each node overwrites it.
type view struct {
	facilities []liveFacility
	arcs       []liveArc
	pieces     []piece
	points     []point
	// undecided counts facilities, and loose the arcs with a choice of steps.
	undecided, loose int
	// roundoff is the most that rounding takes off the bound.
	roundoff value
}

type liveFacility struct {
	*facility
	id       int32
	from, to int32 // its arcs in the view
	points   []point
	// These are set by [search.evaluate]. keep is the share of its arcs' cost that is left after its floor's dual, and gain
	// is how much opening it lowers the bound.
	keep   int64
	gain   value
	chosen bool
	// often is the running mean of chosen, as a fraction of unit.
	often int64
}

type liveArc struct {
	id, item             int32
	facility             int32 // in the view
	from, to             int32 // its pieces
	pointsFrom, pointsTo int32
	forced               bool
	units                int64
	roundoff             value // the most that rounding could take off its pieces' costs
}

// A piece is what is left of a tier, with the cost at each end, tax included.
type piece struct {
	lo, hi      int64
	first, last value
}

// A point is a quantity of an arc that can be optimal at some dual price. Its cost allows for rounding.
type point struct {
	cost   value
	share  int64 // of its item
	item   int32
	forced bool // its arc cannot be left out
	last   bool // of its arc
}

func (s *search) buildView() {
	v := &s.view
	*v = view{facilities: v.facilities[:0], arcs: v.arcs[:0], pieces: v.pieces[:0], points: v.points[:0]}
	for j := range s.facilities {
		st := &s.facilities[j]
		if st.state == closed {
			continue
		}
		live, points := liveFacility{facility: st, id: int32(j), from: int32(len(v.arcs)), keep: whole}, len(v.points)
		for n := st.from; n < st.to; n++ {
			if s.arcs[n].hi > 0 {
				s.addToView(n, st)
			}
		}
		if live.to = int32(len(v.arcs)); live.to == live.from {
			continue
		}
		// If append moves the array, this slice still points at a valid copy.
		live.points = v.points[points:]
		v.facilities, v.roundoff = append(v.facilities, live), v.roundoff+st.roundoff
		if st.state == undecided {
			v.undecided++
		}
	}
	s.work += 12 * int64(len(v.pieces))
}

func (s *search) addToView(n int32, st *facility) {
	v, a := &s.view, &s.arcs[n]
	l := &s.lines[a.line]
	need := s.needs[l.item].Units
	live := liveArc{id: n, item: l.item, facility: int32(len(v.facilities)), from: int32(len(v.pieces)), forced: a.lo > 0, units: l.units}
	live.pointsFrom = int32(len(v.points))
	for _, t := range s.tiersFrom(l, a.lo) {
		p := piece{lo: max(t.lo, a.lo), hi: min(t.hi, a.hi)}
		if p.lo > p.hi {
			break
		}
		var roundoff value
		if p.lo == p.hi || t.perStep >= 0 {
			p.first, p.last = st.weigh(s.valueOf(s.costAt(l, &t, p.lo))), st.weigh(s.valueOf(s.costAt(l, &t, p.hi)))
		} else {
			// Between its ends a piece is linear only if it is not rounded.
			p.first = st.weigh(value(s.currency.Line(t.each, p.lo*l.offer.Multiple<<s.shift)))
			p.last = st.weigh(value(s.currency.Line(t.each, p.hi*l.offer.Multiple<<s.shift)))
			if _, exact := s.currency.Minor(t.each); !exact {
				roundoff = st.weigh(s.half()+1) + 1
			}
		}
		live.roundoff, v.pieces = max(live.roundoff, roundoff), append(v.pieces, p)

		// Past the need, more only costs more. Below it, cost and share are proportional, so only the upper end and 0 can be
		// optimal, if 0 is allowed.
		spare := p.hi*l.units > need
		if spare || p.lo < p.hi && (live.forced || roundoff > 0) {
			v.points = append(v.points, point{cost: p.first - roundoff, share: shareOf(p.lo*l.units, need), item: l.item})
		}
		if !spare {
			v.points = append(v.points, point{cost: p.last - roundoff, share: shareOf(p.hi*l.units, need), item: l.item})
		}
	}
	end := &v.points[len(v.points)-1]
	end.last, end.forced = true, live.forced
	live.to, live.pointsTo = int32(len(v.pieces)), int32(len(v.points))
	v.arcs, v.roundoff = append(v.arcs, live), v.roundoff+live.roundoff
	if a.lo < a.hi {
		v.loose++
	}
}

func (p *piece) at(steps int64) value {
	switch steps {
	case p.lo:
		return p.first
	case p.hi:
		return p.last
	}
	return p.first + mulDiv(p.last-p.first, steps-p.lo, p.hi-p.lo)
}
