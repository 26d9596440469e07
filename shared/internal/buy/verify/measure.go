package verify

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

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
func (v *Verifier) measure(p *doc.Plan, c *doc.Condition) doc.Cell {
	request := &v.snapshot.Request
	var cell doc.Cell
	var ledger Ledger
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
			v.unpack(v.market.byID[e.Order], e.At)
		default:
		}
	}
	for _, o := range v.market.orders {
		cell.DuplicatePayments += max(0, o.payments-1)
	}
	cell.Spend, cell.OpenReservations = min(ledger.Spent, money.Beyond), len(ledger.reservations)
	cell.Reserved, cell.OverBudget = min(ledger.Reserved, money.Beyond), min(max(0, ledger.Peak-request.Budget), money.Beyond)

	inTime := v.weigh(&cell)
	switch {
	case inTime && ledger.Peak <= request.Budget && cell.DuplicatePayments+cell.OpenReservations == 0:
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
