package ucp

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// pay sends a payment: it completes the checkout with the merchant's token. No other code sends one.
func (d *shopCall) pay(ctx context.Context) doc.Reply {
	if reason, note := d.cannotPay(); reason != "" {
		return doc.Reply{Answer: doc.HandedOver, Reason: reason, Note: note}
	}
	as := d.call.Instrument
	if as.Handler == "" {
		// No checkout was read, so only the profile's handlers are known.
		var whyNot string
		as, whyNot = d.instrument(nil)
		if whyNot != "" {
			return doc.Reply{Answer: doc.HandedOver, Reason: merchant.NoHandler, Note: whyNot}
		}
	}
	instrument := Instrument{
		ID: "instrument_1", HandlerID: as.Handler, Type: as.Type, Selected: true,
		Credential: Credential{Type: "token", Token: d.token.Token},
	}
	body := &Checkout{Payment: &Payment{Instruments: []Instrument{instrument}}}
	c, reply := d.ask(ctx, http.MethodPost, d.call.Ref, "/complete", d.call.Key, body)
	if c != nil {
		reply = d.describe(c)
	}
	switch {
	case isUnclear(reply):
	case reply.State == doc.IsPaid:
		reply = d.remarkOnCode(c, reply)
	case reply.State == doc.IsCancelled:
		reply.Answer, reply.Reason = doc.No, doc.OrderCancelled
	case reply.Reason == doc.NeedsPerson:
		reply.Answer = doc.HandedOver
	case reply.Reason == "" || reply.Reason == doc.KeyReused || reply.Reason == doc.UnknownOption || reply.State == merchant.IsPaying:
		// It is not paid yet, and was not refused. Only reading will tell.
		return doc.Reply{Answer: doc.Unknown, Note: reply.Note}
	case reply.Reason == merchant.Rejected && reply.Amount > d.call.Limit:
		reply.Answer, reply.Reason = doc.No, doc.AboveLimit
		if note, dropped := d.dropsCode(c); dropped {
			reply.Reason, reply.Note = doc.CodeNotTaken, note
		}
	default:
		reply.Answer = doc.No
	}
	return reply
}

func (d *shopCall) cannotPay() (doc.Reason, string) {
	switch {
	case d.token.Token == "":
		return merchant.NoToken, ""
	case !d.shop.confidential:
		return merchant.NoToken, "a token is sent only over https"
	}
	return "", ""
}

// recallPay asks whether the merchant remembers a payment's key. Resending the payment could charge again,
// so the key is sent with a request to open a checkout instead. A merchant must refuse a key that it has
// seen with another request. If it has not seen the key, it opens a checkout that is left to lapse.
func (d *shopCall) recallPay(ctx context.Context) doc.Reply {
	switch _, reply := d.ask(ctx, http.MethodPost, "", "", d.call.Key, d.draft()); {
	case isUnclear(reply):
		return reply
	case reply.Reason == doc.KeyReused:
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No}
}

// recallCancel asks whether the merchant remembers the key with which a checkout was cancelled.
// If it does, it repeats its answer. Under any other key it refuses, since the checkout is closed.
func (d *shopCall) recallCancel(ctx context.Context) doc.Reply {
	c, reply := d.ask(ctx, http.MethodPost, d.call.Ref, "/cancel", d.call.Key, &Checkout{})
	switch {
	case isUnclear(reply):
		return reply
	case c != nil && c.Status == Canceled && d.worstError(c).Reason == "":
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No}
}
