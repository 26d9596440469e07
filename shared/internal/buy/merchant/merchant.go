// Package merchant is the executor's view of whoever sells: a virtual world
// in a rehearsal, or real shops.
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
	// Ref is a real merchant's own name for the order, once it has given one.
	Ref string
	// Instrument goes with a real Pay, and is what the Read before it found. Resend means that a payment has been
	// sent already. The Read then has that one's Instrument, and must find the same, since a key binds the bytes.
	Instrument doc.Instrument
	Resend     bool
	// Summed has a real merchant sent one line for each offer, as in a purchase whose journal
	// gives no root for its keys. Such a purchase may have to send the same bytes again.
	Summed bool
}

// A Merchant answers calls. A call that may or may not have arrived is answered
// doc.Unknown; an error means only that the caller should stop where it is.
type Merchant interface {
	Call(ctx context.Context, c Call) (doc.Reply, error)
}
