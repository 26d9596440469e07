package solve

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A draft is a purchase that is being changed, line by line.
type draft struct {
	*search
	byItem [][]pick
	goods  []money.Amount // by facility in the view
}

// topUp is a repair heuristic: it changes s.picks so that the facilities in use reach their floors, and reports whether
// it changed anything. It moves items from other facilities or buys extra, whichever costs least for the goods added.
// It relies on s.bills, s.left and s.out as [search.consider] left them.
func (s *search) topUp(set []*liveFacility) bool {
	short := func(st *liveFacility) bool { return s.used[st.shop] && s.bills[st.shop].Goods < st.floor }
	if !slices.ContainsFunc(set, short) {
		return false
	}
	d := draft{search: s, byItem: make([][]pick, len(s.needs)), goods: make([]money.Amount, len(s.view.facilities))}
	for _, st := range set {
		d.goods[s.view.arcs[st.from].facility] = s.bills[st.shop].Goods
	}
	for _, p := range s.picks {
		item := s.view.arcs[p.arc].item
		d.byItem[item] = append(d.byItem[item], p)
	}
	for _, st := range set {
		for moves := 0; short(st) && moves < 32 && d.raise(st); moves++ {
			s.work += 32
		}
	}
	s.picks = s.picks[:0]
	for _, picks := range d.byItem {
		s.picks = append(s.picks, picks...)
	}
	return true
}

func (d *draft) raise(st *liveFacility) bool {
	lacking := st.floor - d.goods[d.view.arcs[st.from].facility]
	if lacking <= 0 {
		return false
	}
	var best, scratch []pick
	bestRate := infinite
	for n := st.from; n < st.to; n++ {
		a, l := &d.view.arcs[n], d.lineOf(n)
		if d.out[a.item] {
			continue
		}
		var now int64
		if i := slices.IndexFunc(d.byItem[a.item], func(p pick) bool { return p.arc == n }); i >= 0 {
			now = d.byItem[a.item][i].steps
		}
		most := d.view.pieces[a.to-1].hi
		if l.stock >= 0 {
			most = min(most, now+d.left[l.stock]/l.offer.Multiple)
		}
		before, all := d.cost(l, now), d.cost(l, most)
		if most <= now || all <= before {
			continue
		}
		// Enough steps for what is lacking, at their mean price.
		steps := max(d.least(l), min(most, now+1+mulDiv(int64(lacking-1), most-now, int64(all-before))))
		brings := d.cost(l, steps) - before
		if brings <= 0 {
			steps, brings = most, all-before
		}
		var saves money.Amount
		scratch, saves = d.reduceOthers(append(scratch[:0], pick{n, steps}))
		if rate := mulDiv(int64(max(0, brings-saves)), unit, int64(min(brings, lacking))); rate < bestRate {
			best, bestRate = append(best[:0], scratch...), rate
		}
	}
	if d.work += 40 * int64(st.to-st.from); best == nil {
		return false
	}
	item := d.view.arcs[best[0].arc].item
	d.count(d.byItem[item], -1)
	d.count(best, 1)
	d.byItem[item] = best
	return true
}

// reduceOthers appends the item's other picks to one that was raised, reduced as far as the need and their floors allow,
// and returns what that saves.
func (d *draft) reduceOthers(picks []pick) (_ []pick, saves money.Amount) {
	raised := picks[0]
	a := &d.view.arcs[raised.arc]
	spare := raised.steps*a.units - d.needs[a.item].Units
	for _, p := range d.byItem[a.item] {
		if p.arc != raised.arc {
			spare += p.steps * d.view.arcs[p.arc].units
		}
	}
	for _, p := range d.byItem[a.item] {
		if p.arc == raised.arc {
			continue
		}
		other, l := &d.view.arcs[p.arc], d.lineOf(p.arc)
		steps := max(0, p.steps-max(0, spare)/other.units)
		if steps > 0 {
			steps = max(steps, d.least(l))
		}
		saved := d.cost(l, p.steps) - d.cost(l, steps)
		if rest := d.goods[other.facility] - saved; saved > 0 && other.facility != a.facility && (rest == 0 || rest >= d.view.facilities[other.facility].floor) {
			spare, saves, p.steps = spare-(p.steps-steps)*other.units, saves+saved, steps
		}
		if p.steps > 0 {
			picks = append(picks, p)
		}
	}
	return picks, saves
}

// count adds picks to the goods and takes them from the stocks, or with a sign of -1 the reverse.
func (d *draft) count(picks []pick, sign int64) {
	for _, p := range picks {
		l := d.lineOf(p.arc)
		d.goods[d.view.arcs[p.arc].facility] += money.Amount(sign) * d.cost(l, p.steps)
		d.takeStock(l, sign*p.steps)
	}
}
