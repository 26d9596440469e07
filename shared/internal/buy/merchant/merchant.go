// Package merchant defines the calls that the executor makes to a seller, simulated or real.
package merchant

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Call is one message to a supplier about one order.
type Call struct {
	// Verb is doc.Quote, doc.Place, doc.Pay, doc.Cancel or doc.Read.
	// A real merchant takes RecallPay and RecallCancel too.
	Verb     doc.Kind
	Order    doc.OrderID
	Supplier string
	// Lines and Choice go with Quote and Place.
	Lines []doc.Line
	doc.Choice
	// Limit goes with Place and Pay. The merchant never asks or takes more.
	Limit money.Amount
	// Key goes with the calls that change something. Sending the same call
	// again with the same key has no further effect.
	Key string
	// Ref is a real merchant's id for the checkout, once it has given one.
	Ref string
	// Instrument goes with a real Pay, and is what the Read before it found. Resend means that a payment was sent
	// before. The Read must then find the same Instrument, since a key may only be reused with the same bytes.
	Instrument doc.Instrument
	Resend     bool
	// Legacy means that an earlier release began the purchase, whose first line then has no key.
	// It may have to resend the same bytes, so it gets no newer fields, and one line for each offer.
	Legacy bool
}

// A Merchant answers calls. A call that may or may not have arrived is answered
// doc.Unknown; an error means only that the caller should stop where it is.
type Merchant interface {
	Call(ctx context.Context, c Call) (doc.Reply, error)
}

// Kinds, authors and states that appear only in the journal of a real purchase.
const (
	// Receipt says what became of an order: Order, Supplier, Fallback, and a
	// Reply whose State is the outcome.
	Receipt doc.Kind = "receipt"
	// Settled is a person's word on an order, after Finish: Format, Order, Supplier, Reference,
	// and a Reply with the outcome, the Amount, their name as Ref and their Note.
	Settled doc.Kind = "settled"
	// RecallPay asks whether the merchant remembers the Key of a payment for a checkout that was found
	// paid, and RecallCancel that of its cancellation for some Fallback, or with none for a stop.
	// The Answer is done if it does, and refused if it does not. Neither pays or cancels anything.
	RecallPay    doc.Kind = "recall_pay"
	RecallCancel doc.Kind = "recall_cancel"
	// Person is the author of Settled, and of the first line of a purchase that is made by hand.
	// That line hands every starting order over, and only settlements follow it.
	Person doc.Author = "person"
	// IsPaying is the state of an order whose payment is being processed.
	IsPaying doc.State = "paying"
)

// The outcomes of a receipt.
const (
	Applied    doc.State = "applied"     // paid
	Held       doc.State = "held"        // not bought, and nothing took its place
	Undone     doc.State = "undone"      // replaced by a fallback, or paid and cancelled
	Conflict   doc.State = "conflict"    // somebody else changed it, so it was left alone
	HandedOver doc.State = "handed_over" // a person must finish it
	Unknown    doc.State = "unknown"     // it may have been paid
)

// IsOpen reports whether an outcome waits for a person to settle it. The order may have been paid, or may yet be.
func IsOpen(outcome doc.State) bool {
	return outcome == Unknown || outcome == Conflict || outcome == HandedOver
}

// Reasons that come from a real merchant. In a reply that is done, the reason says why the order cannot be paid.
const (
	Changed       doc.Reason = "changed"       // its goods or its address are not those that were sent
	WrongOrder    doc.Reason = "wrong_order"   // the answer is about another checkout
	Rejected      doc.Reason = doc.Rejected    // for a cause that only the Note gives
	Undeliverable doc.Reason = "undeliverable" // to the destination
	NoToken       doc.Reason = "no_token"      // there is none that may be sent to this merchant
	NoEndpoint    doc.Reason = "no_endpoint"   // the supplier takes no orders over UCP
)

// The reasons for which a checkout that its merchant would complete is not paid, besides [doc.LowTotal] and [doc.UnclearDelivery].
const (
	NoDestination       doc.Reason = "no_destination"       // it ships, and the request gives no full address
	UnconfirmedShipping doc.Reason = "unconfirmed_shipping" // it does not show every line on its way to that address
	NoHandler           doc.Reason = "no_handler"           // it has no payment handler that the token is known to be for
)

// IsGuess reports whether a reason means that a detail is too uncertain to pay without a person.
func IsGuess(r doc.Reason) bool {
	return r == NoDestination || r == UnconfirmedShipping || r == NoHandler || r == doc.LowTotal || r == doc.UnclearDelivery
}

// ForPerson reports whether a reason hands an open checkout to a person, instead of failing the order.
func ForPerson(r doc.Reason) bool { return r == doc.NeedsPerson || r == NoToken || IsGuess(r) }

// Reasons that come from the executor.
const (
	CutOff        doc.Reason = "cut_off"        // whoever sent the call has not journalled its answer
	KeyForgotten  doc.Reason = "key_forgotten"  // it is too late to send the call again
	PaidElsewhere doc.Reason = "paid_elsewhere" // by somebody else
	Dependent     doc.Reason = "dependent"      // another order failed
)

// The reasons for which a person buys an order, besides those above.
const (
	ByHand        doc.Reason = "by_hand"        // it was never sent to its merchant
	OtherCurrency doc.Reason = "other_currency" // its prices are not in the budget's currency; only a forecast says so
)

// A settlement has one of these reasons if it leaves the purchase complete or empty.
// Lists and the check for repeats can then do without the snapshot and the plan.
const (
	Completes     doc.Reason = "completes"      // all that must be bought is bought
	NothingBought doc.Reason = "nothing_bought" // no order is paid, in doubt or left to a person
)
