package ucp

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// recallPay asks whether the merchant remembers a payment's key. Sending the payment itself could
// charge again if it does not, so the key goes with a request to open a checkout. A merchant
// must refuse a key that it has seen with another request, and otherwise opens a checkout that lapses.
func (d *dealing) recallPay(ctx context.Context) doc.Reply {
	switch _, reply := d.ask(ctx, http.MethodPost, "", "", d.call.Key, d.draft()); {
	case reply.Answer == doc.Unknown || reply.Answer == doc.Slow:
		return reply
	case reply.Reason == doc.KeyReused:
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No}
}

// recallCancel asks whether the merchant remembers the key with which a checkout was cancelled.
// If it does, it repeats its answer. Under any other key it refuses, since the checkout is closed.
func (d *dealing) recallCancel(ctx context.Context) doc.Reply {
	c, reply := d.ask(ctx, http.MethodPost, d.call.Ref, "/cancel", d.call.Key, &Checkout{})
	switch {
	case reply.Answer == doc.Unknown || reply.Answer == doc.Slow:
		return reply
	case c != nil && c.Status == Canceled && d.objection(c).Reason == "":
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No}
}
