package solve

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A facility is one way to order from a shop: with one shipping option and one code or none, either paying some fee for
// shipping or buying enough to pay none. At most one of a shop's facilities is open. Every order fits a facility that charges
// no more than the order costs, so the bounds stay valid.
type facility struct {
	state    state
	shop     int32
	from, to int32 // its arcs
	way      pricing.Way
	shipping money.Amount // the least that it charges
	floor    money.Amount // the least goods that it takes
	off      money.Amount // the amount that its code takes off
	// weight turns the cost of goods into what is paid for them, after a percentage
	// off and with tax, in units of 1/weightOne.
	weight int64
	// fee is its fixed cost: shipping less any amount off, with tax, less roundoff. roundoff is the most that rounding could save.
	fee, roundoff value
	// floorValue is the least that its goods count for: its floor or, if that is more,
	// the amount off, since a discount never pays out more than the goods cost.
	floorValue value
	// alwaysOpen means that opening it costs nothing, so it starts open.
	alwaysOpen bool
	// inQuota means that it counts towards [search.quota].
	inQuota bool
}

type state int8

const (
	undecided state = iota
	open
	closed
)

// An arc is a line at a facility, with the range of steps that it may still take.
// The range starts at 0 or at a quantity that can be ordered.
type arc struct {
	line, facility int32
	lo, hi         int64
}

const (
	weightOne = 1 << 30
	// maxFees is how many facilities a shop has for its offers' shipping fees. With
	// more fees than that, a facility stands for several and charges the lowest.
	maxFees = 4
)

// A layout is a facility before it has arcs.
type layout struct {
	way        pricing.Way
	fee, floor money.Amount
	lines      []int32
	// varies means that it stands for several fees, of which fee is the lowest.
	varies bool
}

func (s *search) addFacilities(j int32) {
	sh := &s.shops[j]
	var layouts []layout
	for _, way := range sh.Ways {
		for _, next := range s.layouts(sh, way) {
			if !slices.ContainsFunc(layouts, func(l layout) bool { return l.asGoodAs(&next) }) {
				layouts = append(slices.DeleteFunc(layouts, func(l layout) bool { return next.asGoodAs(&l) }), next)
			}
		}
	}
	for _, l := range layouts {
		s.addFacility(j, l)
	}
	if len(layouts) == 1 {
		if st := &s.facilities[len(s.facilities)-1]; st.fee <= 0 && st.floorless() && !st.inQuota {
			st.alwaysOpen, st.state = true, open
		}
	}
}

func (s *search) layouts(sh *shop, way pricing.Way) (layouts []layout) {
	var lines []int32
	var fees []money.Amount
	feeOf := func(n int32) money.Amount { return max(way.Fee(sh.Terms), way.OwnFee(s.lines[n].offer)) }
	for k, arrives := range sh.arrivals[way.Option] {
		if n := sh.from + int32(k); arrives != 0 && (s.By == 0 || arrives <= s.By || sh.dummy) {
			lines, fees = append(lines, n), append(fees, feeOf(n))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	fees = slices.Compact(fees)
	slices.Sort(fees)
	fees = slices.Compact(fees)

	floor := sh.Terms.MinimumOrder
	if way.Code != nil {
		floor = max(floor, way.Code.Over)
	}
	groups := min(len(fees), maxFees)
	for g := range groups {
		lowest, highest, within := fees[g*len(fees)/groups], fees[(g+1)*len(fees)/groups-1], lines
		if g+1 < groups {
			within = slices.DeleteFunc(slices.Clone(lines), func(n int32) bool { return feeOf(n) > highest })
		}
		layouts = append(layouts, layout{way: way, fee: lowest, floor: floor, lines: within, varies: highest > lowest})
	}
	if free, ok := way.FreeAt(sh.Terms); ok {
		layouts = append(layouts, layout{way: way, floor: max(floor, free), lines: lines})
	}
	return layouts
}

// asGoodAs reports whether l takes every order that other takes, for no more.
func (l *layout) asGoodAs(other *layout) bool {
	if l.varies || l.fee > other.fee || l.floor > other.floor || !takesOffAsMuch(l.way.Code, other.way.Code) {
		return false
	}
	rest := l.lines
	for _, n := range other.lines {
		for len(rest) > 0 && rest[0] < n {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0] != n {
			return false
		}
	}
	return true
}

// takesOffAsMuch reports whether code a is worth at least as much as code b on any goods for which both hold.
func takesOffAsMuch(a, b *doc.Discount) bool {
	return b == nil || a != nil && a.Percent.Compare(b.Percent) >= 0 && a.Amount >= b.Amount
}

func (s *search) addFacility(j int32, l layout) {
	sh := &s.shops[j]
	st := facility{shop: j, way: l.way, shipping: l.fee, floor: l.floor, from: int32(len(s.arcs)), inQuota: s.countsInQuota(sh)}
	tax := sh.Terms.Tax
	st.weight = weightOne + int64(min(money.Amount(weightOne).PercentDown(tax), 15*weightOne))
	if tax != "" && tax != "0" {
		st.roundoff = s.half()
	}
	st.fee = st.weigh(s.valueOf(l.fee))
	switch code := l.way.Code; {
	case code == nil:
	case code.Percent == "":
		// A discount that is larger than any order could be is capped at that.
		var goods money.Amount
		for _, n := range l.lines {
			goods = goods.Plus(s.mostCost(&s.lines[n], 0, s.most(&s.lines[n])))
		}
		st.off = min(code.Amount, goods)
		st.fee -= st.weigh(s.valueOf(st.off))
	default:
		st.roundoff += st.weigh(s.half()) + 1
		st.weight = max(0, st.weight-int64(money.Amount(st.weight).PercentDown(code.Percent))-1)
	}
	st.fee -= st.roundoff
	st.floorValue = st.weigh(s.valueOf(max(l.floor, st.off)))
	for _, n := range l.lines {
		s.arcs = append(s.arcs, arc{line: n, facility: int32(len(s.facilities)), hi: s.mostFor(&s.lines[n], l.floor)})
	}
	st.to = int32(len(s.arcs))
	s.facilities = append(s.facilities, st)
}

func (s *search) countsInQuota(sh *shop) bool { return sh.dummy || s.Parcels > 0 }

// mostFor returns the most steps of a line that are of use at a facility with some floor.
func (s *search) mostFor(l *line, floor money.Amount) int64 {
	if floor == 0 || s.NoExtras || s.most(l) == l.plain {
		return l.plain
	}
	steps := divUp(s.quantityFor(s.tiers[l.to-1].each, floor), l.offer.Multiple)
	return min(max(steps, l.plain), s.most(l))
}

// floorless reports whether buying less at the facility always saves what it seems to.
func (st *facility) floorless() bool { return st.floor == 0 && st.floorValue == 0 }

// weigh returns what is paid for goods that cost v, after any percentage off and with tax.
func (st *facility) weigh(v value) value {
	if st.weight != weightOne {
		v = mulDiv(v, st.weight, weightOne)
	}
	return min(v, maxValue)
}
