package solve

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// A Fitting is the best choice of optional needs, with its cheapest purchase.
type Fitting struct {
	Result
	// LeftOut names the needs that it does not buy, in their order.
	LeftOut []string
	// Sure means that no better choice of needs, or with nothing found none at all, was missed for lack of work.
	Sure bool
}

// A leeway says which items a purchase may leave out, by their positions, and how many of them.
type leeway struct {
	may  []bool
	most int
}

// standIn returns a shop that gives away all that is needed of an item.
func standIn(need Need) shop {
	gift := &doc.Offer{Items: []string{need.Item}, Prices: []doc.Price{{From: 1, Each: "0"}}, Pack: need.Units, Multiple: 1, Delivery: doc.Delivery{Unit: doc.Minutes}}
	return shop{Shop: Shop{Terms: &doc.Terms{}, Offers: []Offer{{gift, Plenty}}}, standIn: true}
}

// Fit returns the purchase within some limits that leaves out the fewest optional needs. Among those it
// keeps the needs that are listed first, and among those it is the cheapest. It ignores Parcels and Any.
// Half of the work goes on the choice of needs, and the rest on the price.
func (p *Problem) Fit(ctx context.Context, limits Limits) (Fitting, error) {
	limits.Parcels, limits.Any = 0, false
	f := fitter{Problem: p, ctx: ctx, limits: limits, left: limits.Work / 2, sure: true}
	f.fewest()
	if f.witness.Found() {
		f.preferFirst()
	}
	if f.err != nil || !f.witness.Found() {
		return Fitting{Result: Result{Proved: f.sure, Work: limits.Work/2 - f.left}, Sure: f.sure}, f.err
	}

	may := make([]bool, len(p.needs))
	for _, i := range f.leftOut {
		may[i] = true
	}
	limits.Work, limits.Most = limits.Work/2+max(f.left, 0), f.witness.Total
	r, leftOut, err := p.solve(ctx, limits, leeway{may: may, most: len(f.leftOut)})
	if !r.Found() {
		f.witness.Bound, f.witness.Proved, f.witness.Work = r.Bound, r.Bound >= f.witness.Total, r.Work
		r, leftOut = f.witness, f.leftOut
	}
	r.Work += f.limits.Work/2 - f.left
	fitting := Fitting{Result: r, Sure: f.sure}
	for _, i := range leftOut {
		fitting.LeftOut = append(fitting.LeftOut, p.needs[i].Item)
	}
	return fitting, err
}

// A fitter is the searches for the best choice of optional needs.
type fitter struct {
	*Problem
	ctx    context.Context
	err    error
	limits Limits
	left   int64 // of the work
	sure   bool
	// witness is a purchase within the limits that leaves out only the items in leftOut.
	witness Result
	leftOut []int
}

// try looks for any purchase with some leeway, and makes it the witness.
func (f *fitter) try(leave leeway) bool {
	if f.err != nil {
		return false
	}
	limits := f.limits
	limits.Any, limits.Work = true, max(f.left, 0)/4
	r, leftOut, err := f.solve(f.ctx, limits, leave)
	f.left, f.err = f.left-r.Work, err
	if !r.Found() {
		f.sure = f.sure && r.Proved
		return false
	}
	f.witness, f.leftOut = r, leftOut
	return true
}

func (f *fitter) optional() (may []bool, count int) {
	may = make([]bool, len(f.needs))
	for i, need := range f.needs {
		if may[i] = need.Optional; may[i] {
			count++
		}
	}
	return may, count
}

// fewest finds a witness that leaves out as few items as any, by bisection.
func (f *fitter) fewest() {
	may, count := f.optional()
	// A purchase buys something.
	if f.try(leeway{}) || count == 0 || !f.try(leeway{may: may, most: min(count, len(f.needs)-1)}) {
		return
	}
	for low := 1; low < len(f.leftOut); {
		if most := (low + len(f.leftOut) - 1) / 2; !f.try(leeway{may: may, most: most}) {
			low = most + 1
		}
	}
}

// preferFirst goes down the list, and keeps each optional item that a witness can keep beside those kept before it.
func (f *fitter) preferFirst() {
	may, _ := f.optional()
	for i := range may {
		if !may[i] {
			continue
		}
		if may[i] = false; !slices.Contains(f.leftOut, i) {
			continue
		}
		if f.left <= 0 {
			f.sure = false
			return
		}
		may[i] = !f.try(leeway{may: may, most: len(f.leftOut)})
	}
}

// keepOut buys none of an item whose stand-in is open, since an optional item is bought in full or not at all.
func (s *search) keepOut() bool {
	if s.firstStandIn == len(s.stalls) {
		return true
	}
	clear(s.out)
	for _, st := range s.stalls[s.firstStandIn:] {
		s.out[s.lines[s.arcs[st.from].line].item] = st.state == open
	}
	arcs := s.stalls[s.firstStandIn].from
	for n := range arcs {
		if a := &s.arcs[n]; s.out[s.lines[a.line].item] && !s.narrow(n, 0, 0) {
			return false
		}
	}
	s.work += int64(arcs)
	return true
}

// halfOut counts the real lines among s.picks whose item is also left out. It marks the items that are left out in s.out.
func (s *search) halfOut() (lines int) {
	if s.firstStandIn == len(s.stalls) {
		return 0
	}
	clear(s.out)
	for _, p := range s.picks {
		if l := s.lineOf(p.arc); s.shops[l.shop].standIn {
			s.out[l.item] = true
		}
	}
	for _, p := range s.picks {
		if l := s.lineOf(p.arc); s.out[l.item] && !s.shops[l.shop].standIn {
			lines++
		}
	}
	return lines
}
