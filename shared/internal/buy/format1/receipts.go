package format1

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Receipt is what became of one order of a purchase.
type Receipt struct {
	Order *doc.Order
	// Entry is the journal's receipt for it, and Settled a person's later finding, if there is one.
	Entry, Settled *doc.Entry
	Outcome        doc.State
	Spend          money.Amount
}

// Say returns the receipt's sentence.
func (r Receipt) Say(s *doc.Snapshot, p *doc.Plan) string {
	supplier, spend, limit, why := r.Order.Supplier, amount(s.Currency, r.Spend), amount(s.Currency, r.Order.Cap), r.why(s, p)
	switch {
	case r.Settled != nil && r.Outcome == "applied":
		return strings.TrimSpace(r.Settled.Ref + " found that " + spend + " was paid. " + r.Settled.Note)
	case r.Settled != nil:
		return strings.TrimSpace(r.Settled.Ref + " found that nothing was paid. " + r.Settled.Note)
	case r.Outcome == "applied" && r.Entry.Reason != "":
		return "Paid " + spend + " to " + supplier + ", but " + why + "."
	case r.Outcome == "applied" && r.Entry.Arrives == 0:
		return "Paid " + spend + " to " + supplier + ", which promised no date."
	case r.Outcome == "applied":
		return "Paid " + spend + " to " + supplier + "."
	case r.Outcome == "undone" && r.Entry.Fallback != 0:
		return "Replaced by the approved fallback, since " + why + "."
	case r.Outcome == "undone":
		return "Paid and then cancelled, since " + why + "."
	case r.Outcome == "conflict":
		return "Left alone, since " + why + "."
	case r.Outcome == "unknown":
		return amount(s.Currency, r.Entry.Amount) + " may have been taken, since " + why + ". Ask " + supplier + ", and then settle it."
	case r.Outcome == "handed_over" && r.Entry.Link != "":
		return "Finish it at the link, for at most " + limit + ", since " + why + "."
	case r.Outcome == "handed_over":
		var lines []string
		for _, line := range r.Order.Lines {
			offer := s.Source.Supplier(supplier).Offer(line.Offer)
			lines = append(lines, goods(line.Quantity, offer.Pack, cmp.Or(offer.Title, line.Offer)))
		}
		return "Order " + series(lines) + " by hand, for at most " + limit + ", since " + why + "."
	}
	return "Not bought, since " + why + "."
}

// reasons gives in words each reason that needs no figure. {S} stands for the supplier.
var reasons = map[doc.Reason]string{
	"payment_declined":    "the payment was declined",
	"below_minimum_order": "it is below {S}'s minimum order",
	"order_cancelled":     "it was cancelled by somebody else, or lapsed",
	"not_cancellable":     "the purchase stopped, and it could not be cancelled",
	"no_answer":           "{S} gave no clear answer",
	"needs_person":        "{S} needs a person to finish the checkout",
	"changed":             "somebody else changed it",
	"wrong_order":         "{S} answered with another checkout's order",
	"undeliverable":       "{S} does not deliver to the destination",
	"no_token":            "there is no payment token for {S}",
	"no_endpoint":         "{S} takes no orders over UCP",
	"key_forgotten":       "too long has passed to send the call again safely",
	"paid_elsewhere":      "somebody else paid it",
	"dependent":           "another order failed",
}

func (r Receipt) why(s *doc.Snapshot, p *doc.Plan) string {
	e, o := r.Entry, r.Order
	switch {
	case e.Reason == doc.OutOfStock:
		return o.Supplier + " has too few of " + cmp.Or(e.Item, "an item")
	case e.Reason == doc.AboveLimit && e.Amount > o.Cap:
		return o.Supplier + " asked " + amount(s.Currency, e.Amount) + ", above the approved " + amount(s.Currency, o.Cap)
	case e.Reason == doc.AboveLimit:
		return o.Supplier + " asked " + amount(s.Currency, e.Amount) + ", which takes the plan above its cap of " + amount(s.Currency, p.Cap)
	case e.Reason == doc.TooLate && e.Arrives != 0:
		return o.Supplier + " promised it for " + whenInFull(s, e.Arrives) + ", and it is needed by " + whenInFull(s, o.ArriveBy)
	case e.Reason == doc.TooLate:
		return "the deadline has passed"
	}
	clause := strings.ReplaceAll(cmp.Or(reasons[e.Reason], "{S} refused it"), "{S}", o.Supplier)
	if note := strings.TrimRight(e.Note, "."); note != "" && !strings.EqualFold(note, clause) {
		clause += " (" + note + ")"
	}
	return clause
}

// Purchase sums up a purchase that has finished, given how many of its orders had each outcome.
func Purchase(c money.Currency, bought bool, outcomes map[doc.State]int, spent, reserved money.Amount) string {
	if bought {
		return "Everything is bought, for " + amount(c, spent) + "."
	}
	var parts []string
	for _, outcome := range [...][2]string{
		{"applied", "paid"}, {"handed_over", "for a person to finish"}, {"held", "held"}, {"undone", "undone"}, {"conflict", "in conflict"}, {"unknown", "unknown"},
	} {
		if n := outcomes[doc.State(outcome[0])]; n > 0 {
			parts = append(parts, count(n, "order")+" "+outcome[1])
		}
	}
	says := fmt.Sprintf("The purchase is not complete: %s. %s is spent", series(parts), amount(c, spent))
	if reserved > 0 {
		says += ", and " + amount(c, reserved) + " more may be"
	}
	return says + "."
}

// Applying is what the receipts say of a purchase that has not finished.
const Applying = "The plan is being applied."
