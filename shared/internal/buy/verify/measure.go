package verify

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Balance follows the money through a journal's entries.
type Balance struct {
	Spent, Reserved money.Amount
	// Peak is the most that was spent and reserved at one time.
	Peak money.Amount

	reservations map[doc.OrderID]money.Amount
}

// Post takes in the next entry of a journal that has been verified.
func (l *Balance) Post(e *doc.Entry) {
	switch e.Kind {
	case doc.Placed:
		if l.reservations == nil {
			l.reservations = map[doc.OrderID]money.Amount{}
		}
		l.reservations[e.Order] = e.Amount
		l.Reserved += e.Amount
	case doc.Paid, doc.Cancelled:
		l.Reserved -= l.reservations[e.Order]
		delete(l.reservations, e.Order)
		if e.Kind == doc.Paid {
			l.Spent += e.Amount
		} else {
			l.Spent -= e.Amount
		}
	default:
		return
	}
	l.Peak = max(l.Peak, l.Spent+l.Reserved)
}

func (v *Verifier) measure(p *doc.Plan, c *doc.Condition) doc.Cell {
	request := &v.snapshot.Request
	var cell doc.Cell
	var balance Balance
	clear(v.basket)
	for i := range v.entries {
		e := &v.entries[i]
		balance.Post(e)
		switch e.Kind {
		case doc.Struck:
			cell.Struck++
		case doc.FellBack:
			cell.Fallbacks++
		case doc.Delivered:
			v.addDelivery(v.market.byID[e.Order], e.At)
		default:
		}
	}
	for _, o := range v.market.orders {
		cell.DuplicatePayments += max(0, o.payments-1)
	}
	cell.Spend, cell.OpenReservations = min(balance.Spent, money.Beyond), len(balance.reservations)
	cell.Reserved, cell.OverBudget = min(balance.Reserved, money.Beyond), min(max(0, balance.Peak-request.Budget), money.Beyond)

	inTime := v.measureBasket(&cell)
	switch {
	case inTime && balance.Peak <= request.Budget && cell.DuplicatePayments+cell.OpenReservations == 0:
		cell.Outcome = doc.Met
	case cell.Spend == 0 && cell.OpenReservations == 0:
		cell.Outcome = doc.Stopped
	default:
		cell.Outcome = doc.Missed
	}
	if cell.Outcome != doc.Stopped {
		lost := v.lost(p)
		if cell.LostCount, cell.LostItems = firstFew(lost); c.ID == doc.AsQuoted {
			cell.LostItems = lost
		}
	}
	cell.Causes = v.causes(p, c)
	cell.Why = explain(v.snapshot, c, &cell)
	return cell
}

type receivedItem struct {
	arrived, onTime int64
	// whole is when the last of them arrived, if it has.
	whole calendar.Instant
}

func allOptional(items []doc.Item) bool {
	return !slices.ContainsFunc(items, func(item doc.Item) bool { return !item.Optional })
}

func (v *Verifier) addDelivery(o *order, at calendar.Instant) {
	for i, line := range o.lines {
		n := v.snapshot.Item(line.Item)
		want, got := v.snapshot.Request.Items[n].Quantity, &v.basket[n]
		got.arrived = min(want, got.arrived+min(line.Quantity, want)*o.offers[i].Pack)
		if got.arrived == want && got.whole == 0 {
			got.whole = at
		}
		if at <= v.snapshot.Request.Deadline {
			got.onTime = got.arrived
		}
	}
}

// measureBasket writes what arrived into a cell. It reports whether every required item came in full and on time, or at
// least one item if none is required.
func (v *Verifier) measureBasket(cell *doc.Cell) (inTime bool) {
	var unbought []string
	var anything, late bool
	var complete, last calendar.Instant
	for i, item := range v.snapshot.Request.Items {
		got := &v.basket[i]
		cell.UnitsOnTime += got.onTime
		anything, last = anything || got.arrived > 0, max(last, got.whole)
		switch {
		case got.onTime == item.Quantity:
			cell.ItemsOnTime++
		case item.Optional:
			continue
		case got.whole == 0:
			unbought = append(unbought, item.Name)
		default:
			late = true
		}
		complete = max(complete, got.whole)
	}
	inTime = cell.ItemsOnTime > 0 && !late && unbought == nil
	if v.allOptional && !inTime {
		// With nothing required, report what came late or in part.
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

func firstFew(names []string) (int, []string) {
	return len(names), slices.Clone(names[:min(len(names), doc.MaxUnbought)])
}
