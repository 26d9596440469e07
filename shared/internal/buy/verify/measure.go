package verify

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A share is what has come of one item of the request, in units.
type share struct{ arrived, onTime int64 }

// A Ledger follows the money through a journal's entries.
type Ledger struct {
	Spent, Reserved money.Amount
	// Peak is the most that was spent and reserved at one time.
	Peak money.Amount

	reservations map[doc.OrderID]money.Amount
}

// Post takes in the next entry of a journal that has been verified.
func (l *Ledger) Post(e *doc.Entry) {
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

// measure works out the cell from entries that the first pass found true.
func (v *Verifier) measure(c *doc.Condition) doc.Cell {
	request := &v.snapshot.Request
	var cell doc.Cell
	var ledger Ledger
	var complete calendar.Instant
	clear(v.basket)
	for i := range v.entries {
		e := &v.entries[i]
		ledger.Post(e)
		switch e.Kind {
		case doc.Struck:
			cell.Struck++
		case doc.FellBack:
			cell.Fallbacks++
		case doc.Delivered:
			if v.unpack(v.market.byID[e.Order], e.At) {
				complete = e.At
			}
		default:
		}
	}
	for _, o := range v.market.orders {
		cell.DuplicatePayments += max(0, o.payments-1)
	}
	cell.Spend, cell.OpenReservations = min(ledger.Spent, money.Beyond), len(ledger.reservations)
	cell.Reserved, cell.OverBudget = min(ledger.Reserved, money.Beyond), min(max(0, ledger.Peak-request.Budget), money.Beyond)

	var unbought []string
	for i, item := range request.Items {
		cell.UnitsOnTime += v.basket[i].onTime
		if v.basket[i].onTime == item.Quantity {
			cell.ItemsOnTime++
		}
		if v.basket[i].arrived < item.Quantity {
			unbought = append(unbought, item.Name)
		}
	}
	switch {
	case len(unbought) == 0:
		cell.Arrival = v.snapshot.Zone("").Time(complete)
	case complete != 0:
		cell.UnboughtCount, cell.UnboughtItems = len(unbought), slices.Clone(unbought[:min(len(unbought), doc.MaxUnbought)])
		cell.Unbought = doc.Several(unbought, "item")
	}
	switch {
	case cell.ItemsOnTime == len(request.Items) && ledger.Peak <= request.Budget && cell.DuplicatePayments+cell.OpenReservations == 0:
		cell.Outcome = doc.Met
	case cell.Spend == 0 && cell.OpenReservations == 0:
		cell.Outcome = doc.Stopped
	default:
		cell.Outcome = doc.Missed
	}
	cell.Causes = v.causes(c)
	cell.Why = explain(v.snapshot, c, &cell)
	return cell
}

// unpack adds a delivered order to the basket, and reports whether any of it was needed.
func (v *Verifier) unpack(o *order, at calendar.Instant) (needed bool) {
	for i, line := range o.lines {
		n := v.snapshot.Item(line.Item)
		want, share := v.snapshot.Request.Items[n].Quantity, &v.basket[n]
		needed = needed || share.arrived < want
		share.arrived = min(want, share.arrived+min(line.Quantity, want)*o.offers[i].Pack)
		if at <= v.snapshot.Request.Deadline {
			share.onTime = share.arrived
		}
	}
	return needed
}
