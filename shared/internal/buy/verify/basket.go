package verify

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A share is what has come of one item of the request, in units.
type share struct {
	arrived, onTime int64
	// whole is when the last of them arrived, if it has.
	whole calendar.Instant
}

func allOptional(items []doc.Item) bool {
	return !slices.ContainsFunc(items, func(item doc.Item) bool { return !item.Optional })
}

// unpack adds a delivered order to the basket.
func (v *Verifier) unpack(o *order, at calendar.Instant) {
	for i, line := range o.lines {
		n := v.snapshot.Item(line.Item)
		want, share := v.snapshot.Request.Items[n].Quantity, &v.basket[n]
		share.arrived = min(want, share.arrived+min(line.Quantity, want)*o.offers[i].Pack)
		if share.arrived == want && share.whole == 0 {
			share.whole = at
		}
		if at <= v.snapshot.Request.Deadline {
			share.onTime = share.arrived
		}
	}
}

// weigh writes what arrived into a cell. It reports whether every required item
// came in full and on time, or at least one item if none is required.
func (v *Verifier) weigh(cell *doc.Cell) (inTime bool) {
	var unbought []string
	var anything, late bool
	var complete, last calendar.Instant
	for i, item := range v.snapshot.Request.Items {
		share := &v.basket[i]
		cell.UnitsOnTime += share.onTime
		anything, last = anything || share.arrived > 0, max(last, share.whole)
		switch {
		case share.onTime == item.Quantity:
			cell.ItemsOnTime++
		case item.Optional:
			continue
		case share.whole == 0:
			unbought = append(unbought, item.Name)
		default:
			late = true
		}
		complete = max(complete, share.whole)
	}
	inTime = cell.ItemsOnTime > 0 && !late && unbought == nil
	if v.allOptional && !inTime {
		// With nothing required, what came late or in part is all that there is to tell.
		if complete = last; last == 0 {
			for i, item := range v.snapshot.Request.Items {
				if v.basket[i].arrived > 0 {
					unbought = append(unbought, item.Name)
				}
			}
		}
	}
	switch {
	case unbought == nil && complete != 0:
		cell.Arrival = v.snapshot.Zone("").Time(complete)
	case anything:
		cell.UnboughtCount, cell.UnboughtItems = firstFew(unbought)
		cell.Unbought = words.Several(unbought, "item")
	}
	return inTime
}

// lost names the optional items that a plan starts out to buy, and that did not come in full and on time.
func (v *Verifier) lost(p *doc.Plan) []string {
	var names []string
	for i, item := range v.snapshot.Request.Items {
		if item.Optional && v.basket[i].onTime < item.Quantity && v.startsWith(p)[i] {
			names = append(names, item.Name)
		}
	}
	return names
}

// startsWith tells for each item whether a plan buys it when nothing goes wrong.
// A plan's cells are verified together, so the last answer is kept.
func (v *Verifier) startsWith(p *doc.Plan) []bool {
	if v.started.plan != p {
		v.started.plan, v.started.items = p, make([]bool, len(v.basket))
		for _, id := range p.Start {
			for _, line := range p.Order(id).Lines {
				v.started.items[v.snapshot.Item(line.Item)] = true
			}
		}
	}
	return v.started.items
}

// firstFew returns the number of some names, and those that a cell has room for.
func firstFew(names []string) (int, []string) {
	return len(names), slices.Clone(names[:min(len(names), doc.MaxUnbought)])
}
