package solve

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// An omittable says which items a purchase may leave out, by position, and how many of them.
type omittable struct {
	may  []bool
	most int
}

// dummy returns a shop that supplies an item free. See [shop.dummy].
func dummy(need Need) shop {
	gift := &doc.Offer{Items: []string{need.Item}, Prices: []doc.Price{{From: 1, Each: "0"}}, Pack: need.Units, Multiple: 1, Delivery: doc.Delivery{Unit: doc.Minutes}}
	return shop{Shop: Shop{Terms: &doc.Terms{}, Offers: []Offer{{gift, Plenty}}}, dummy: true}
}

// Fit returns the purchase within some limits that leaves out the fewest optional needs. Among those it
// keeps the needs that are listed first, and among those it is the cheapest. It ignores Parcels and Any.
// Half of the work goes on the choice of needs, and the rest on the price.
func (p *Problem) Fit(ctx context.Context, limits Limits) (Result, error) {
	limits.Parcels, limits.Any = 0, false
	f := fitter{Problem: p, ctx: ctx, limits: limits, left: limits.Work / 2, sure: true}
	f.fewest()
	if f.incumbent.Found() {
		f.preferFirst()
	}
	if f.err != nil || !f.incumbent.Found() {
		return Result{Proved: f.sure, Sure: f.sure, Work: limits.Work/2 - f.left}, f.err
	}

	may := make([]bool, len(p.needs))
	for _, i := range f.leftOut {
		may[i] = true
	}
	limits.Work, limits.Most = limits.Work/2+max(f.left, 0), f.incumbent.Total
	r, _, err := p.solve(ctx, limits, omittable{may: may, most: len(f.leftOut)})
	if !r.Found() {
		f.incumbent.Bound, f.incumbent.Proved, f.incumbent.Work = r.Bound, r.Bound >= f.incumbent.Total, r.Work
		r = f.incumbent
	}
	r.Work += f.limits.Work/2 - f.left
	r.Sure = f.sure
	return r, err
}

type fitter struct {
	*Problem
	ctx    context.Context
	err    error
	limits Limits
	left   int64 // of the work
	sure   bool
	// incumbent is the best purchase so far within the limits. It leaves out the items in leftOut.
	incumbent Result
	leftOut   []int
}

// try looks for any purchase that leaves out only what it may, and makes that the incumbent.
func (f *fitter) try(leave omittable) bool {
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
	f.incumbent, f.leftOut = r, leftOut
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

// fewest finds a purchase that leaves out the fewest items, by bisection.
func (f *fitter) fewest() {
	may, count := f.optional()
	// At least one item must be bought.
	if f.try(omittable{}) || count == 0 || !f.try(omittable{may: may, most: min(count, len(f.needs)-1)}) {
		return
	}
	for low := 1; low < len(f.leftOut); {
		if most := (low + len(f.leftOut) - 1) / 2; !f.try(omittable{may: may, most: most}) {
			low = most + 1
		}
	}
}

// preferFirst goes down the list, and keeps each optional item that can be bought with those kept before it.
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
		may[i] = !f.try(omittable{may: may, most: len(f.leftOut)})
	}
}

// excludeOmitted buys none of an item whose dummy shop is open, since an optional item is bought in full or not at all.
func (s *search) excludeOmitted() bool {
	if s.firstDummy == len(s.facilities) {
		return true
	}
	clear(s.out)
	for _, st := range s.facilities[s.firstDummy:] {
		s.out[s.lines[s.arcs[st.from].line].item] = st.state == open
	}
	arcs := s.facilities[s.firstDummy].from
	for n := range arcs {
		if a := &s.arcs[n]; s.out[s.lines[a.line].item] && !s.narrow(n, 0, 0) {
			return false
		}
	}
	s.work += int64(arcs)
	return true
}

// partlyOmitted counts the real lines in s.picks whose item is also bought from a dummy shop, and marks such items in s.out.
func (s *search) partlyOmitted() (lines int) {
	if s.firstDummy == len(s.facilities) {
		return 0
	}
	clear(s.out)
	for _, p := range s.picks {
		if l := s.lineOf(p.arc); s.shops[l.shop].dummy {
			s.out[l.item] = true
		}
	}
	for _, p := range s.picks {
		if l := s.lineOf(p.arc); s.out[l.item] && !s.shops[l.shop].dummy {
			lines++
		}
	}
	return lines
}
