package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// explain says in one sentence what went wrong, and what came of it. It reads only the cell's facts.
func explain(s *doc.Snapshot, c *doc.Condition, cell *doc.Cell) string {
	var clauses []string
	for i := range cell.Causes {
		cause := &cell.Causes[i]
		var clause string
		switch cause.Kind {
		case doc.Struck:
			clause = sayStrike(cause, cell, s.Currency)
		case doc.FellBack:
			clause = SayFailure(cause, s.Currency) + ", and the buyer " + sayTurn(cause, cell)
		default:
			clause = SayFailure(cause, s.Currency)
		}
		if !slices.Contains(clauses, clause) {
			clauses = append(clauses, clause)
		}
	}
	const most = 3
	switch {
	case len(clauses) > most:
		clauses = append(clauses[:most-1], "more goes wrong")
	case len(clauses) > 0 || len(c.Disruptions) == 0:
	case s.Rules == doc.FirstRules: // Stored cells of the first rules have this wording.
		clauses = []string{"the disruption does not touch this plan"}
	default:
		clauses = []string{"the mishap does not touch this plan"}
	}
	if cell.Outcome == doc.Stopped && len(clauses) > 0 {
		return doc.Sentence(strings.Join(clauses, "; ") + ", so " + sayResult(s, cell) + ".")
	}
	return doc.Sentence(strings.Join(append(clauses, sayResult(s, cell)), "; ") + ".")
}

// sayTurn says what the buyer does when it takes a fallback.
func sayTurn(c *doc.Cause, cell *doc.Cell) string {
	switch stays := slices.Equal(c.TurnsTo, []string{c.Supplier}); {
	case stays && c.Reason == doc.CodeNotTaken:
		return "orders without it"
	case stays && cell.LostCount > 0:
		return "cuts that order down"
	case stays:
		return "tries a changed order there"
	case len(c.TurnsTo) == 0 && cell.LostCount > 0:
		return "gives up that order"
	}
	return "turns to " + cmp.Or(words.Several(c.TurnsTo, "supplier"), "its fallback")
}

func sayStrike(c *doc.Cause, cell *doc.Cell, currency money.Currency) string {
	switch c.Mishap {
	case doc.LateDelivery:
		return c.Supplier + " delivers " + calendar.Span(c.Delay) + " late"
	case doc.LostReply:
		if cell.DuplicatePayments > 0 {
			return "the reply to the payment is lost"
		}
		return "the reply to the payment is lost, and nothing is paid twice"
	case doc.LostRequest:
		return "the payment is lost on its way and is sent again"
	case doc.Throttled:
		return "the payment is told to wait and is sent again"
	case doc.StockOut:
		return c.Supplier + " still has enough " + cmp.Or(c.Item, "of everything")
	case doc.CodeRefused:
		if c.Rise == 0 {
			return c.Supplier + " refuses the discount code, which leaves its order no dearer"
		}
		return c.Supplier + " refuses the discount code, which adds " + currency.Format(c.Rise)
	default:
	}
	if c.Rise == 0 {
		return "the rise at " + c.Supplier + " leaves its order no dearer"
	}
	return c.Supplier + "'s price rises, within the cap"
}

// SayFailure describes why an order failed.
func SayFailure(c *doc.Cause, currency money.Currency) string {
	if c.Supplier == "" {
		return "the buyer gives up"
	}
	switch c.Reason {
	case doc.OutOfStock:
		if c.Step == doc.Pay {
			return c.Supplier + " runs out of " + c.Item
		}
		return c.Supplier + " has too few of " + c.Item + " in stock"
	case doc.AboveLimit:
		if c.Step == doc.Quote {
			return c.Supplier + "'s order costs " + currency.Format(c.Asked) + ", which is more than the plan may spend on it"
		}
		return c.Supplier + "'s order rises to " + currency.Format(c.Asked) + ", above the " + currency.Format(c.Limit) + " allowed"
	case doc.CodeNotTaken:
		return c.Supplier + " refuses the discount code"
	case doc.UnknownOption:
		return c.Supplier + " does not have the shipping option"
	case doc.Declined:
		return c.Supplier + " declines the payment"
	case doc.BelowMinimum:
		return "the order is below " + c.Supplier + "'s minimum"
	case doc.Rejected:
		return c.Supplier + " refuses the order"
	case doc.TooLate:
		return c.Supplier + " can no longer deliver in time"
	default:
		return c.Supplier + "'s order fails (" + strings.ReplaceAll(string(c.Reason), "_", " ") + ")"
	}
}

func sayResult(s *doc.Snapshot, cell *doc.Cell) string {
	spend := s.Currency.Format(cell.Spend)
	arrives := calendar.InstantOf(cell.Arrival)
	var faults []string
	switch {
	case cell.Outcome == doc.Met && cell.LostCount > 0:
		return "everything but " + words.SeveralOf(cell.LostItems, cell.LostCount, "optional item") + " arrives " + s.Say(arrives) + " for " + spend
	case cell.Outcome == doc.Met:
		return "everything arrives " + s.Say(arrives) + " for " + spend
	case cell.Outcome == doc.Stopped && cell.Arrival.IsZero() && cell.Unbought == "":
		return "the buyer stops and nothing is spent"
	case cell.Unbought != "":
		faults = append(faults, "the basket is left half bought, without "+cell.Unbought)
	case cell.Arrival.IsZero():
		faults = append(faults, "nothing arrives")
	case arrives > s.Request.Deadline:
		faults = append(faults, "the last parcel arrives "+s.Say(arrives)+", "+calendar.Span(int64(arrives-s.Request.Deadline))+" after the deadline")
	}
	if cell.DuplicatePayments > 0 {
		faults = append(faults, "the buyer makes "+words.Count(cell.DuplicatePayments, "duplicate payment"))
	}
	if cell.OpenReservations > 0 {
		faults = append(faults, "the buyer leaves "+s.Currency.Format(cell.Reserved)+" reserved")
	}
	if cell.OverBudget > 0 {
		faults = append(faults, "the budget is passed by "+s.Currency.Format(cell.OverBudget))
	}
	return words.List(faults) + ", with " + spend + " spent"
}
