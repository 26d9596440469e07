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
	// Summed merges the lines of each offer into one. It is set for a purchase that an earlier
	// release began, whose first line has no key, since that may have to resend the same bytes.
	Summed bool
}

// A Merchant answers calls. A call that may or may not have arrived is answered
// doc.Unknown; an error means only that the caller should stop where it is.
type Merchant interface {
	Call(ctx context.Context, c Call) (doc.Reply, error)
}
