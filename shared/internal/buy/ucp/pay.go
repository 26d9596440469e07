package ucp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// pay sends a payment: it completes the checkout with the merchant's token. No other code sends one.
func (s *shopCall) pay(ctx context.Context) doc.Reply {
	if reason, note := s.cannotPay(); reason != "" {
		return doc.Reply{Answer: doc.HandedOver, Reason: reason, Note: note}
	}
	as := s.call.Instrument
	if as.Handler == "" {
		// No checkout was read, so only the profile's handlers are known.
		var whyNot string
		as, whyNot = s.instrument(nil)
		if whyNot != "" {
			return doc.Reply{Answer: doc.HandedOver, Reason: merchant.NoHandler, Note: whyNot}
		}
	}
	instrument := Instrument{
		ID: "instrument_1", HandlerID: as.Handler, Type: as.Type, Selected: true,
		Credential: Credential{Type: "token", Token: s.token.Token},
	}
	body := &Checkout{Payment: &Payment{Instruments: []Instrument{instrument}}}
	c, reply := s.ask(ctx, http.MethodPost, s.call.Ref, "/complete", s.call.Key, body)
	if c != nil {
		reply = s.describe(c)
	}
	switch {
	case isUnclear(reply):
	case reply.State == doc.IsPaid:
		reply = s.remarkOnCode(c, reply)
	case reply.State == doc.IsCancelled:
		reply.Answer, reply.Reason = doc.No, doc.OrderCancelled
	case reply.Reason == doc.NeedsPerson:
		reply.Answer = doc.HandedOver
	case reply.Reason == "" || reply.Reason == doc.KeyReused || reply.Reason == doc.UnknownOption || reply.State == merchant.IsPaying:
		// It is not paid yet, and was not refused. Only reading will tell.
		return doc.Reply{Answer: doc.Unknown, Note: reply.Note}
	case reply.Reason == merchant.Rejected && reply.Amount > s.call.Limit:
		reply.Answer, reply.Reason = doc.No, doc.AboveLimit
		if note, dropped := s.dropsCode(c); dropped {
			reply.Reason, reply.Note = doc.CodeNotTaken, note
		}
	default:
		reply.Answer = doc.No
	}
	return reply
}

func (s *shopCall) cannotPay() (doc.Reason, string) {
	switch {
	case s.token.Token == "":
		return merchant.NoToken, ""
	case !s.shop.confidential:
		return merchant.NoToken, "a token is sent only over https"
	}
	return "", ""
}

// recallPay asks whether the merchant remembers a payment's key. Resending the payment could charge again,
// so the key is sent with a request to open a checkout instead. A merchant must refuse a key that it has
// seen with another request. If it has not seen the key, it opens a checkout that is left to lapse.
func (s *shopCall) recallPay(ctx context.Context) doc.Reply {
	switch _, reply := s.ask(ctx, http.MethodPost, "", "", s.call.Key, s.draft()); {
	case isUnclear(reply):
		return reply
	case reply.Reason == doc.KeyReused:
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No}
}

// recallCancel asks whether the merchant remembers the key with which a checkout was cancelled.
// If it does, it repeats its answer. Under any other key it refuses, since the checkout is closed.
func (s *shopCall) recallCancel(ctx context.Context) doc.Reply {
	c, reply := s.ask(ctx, http.MethodPost, s.call.Ref, "/cancel", s.call.Key, &Checkout{})
	switch {
	case isUnclear(reply):
		return reply
	case c != nil && c.Status == Canceled && s.worstError(c).Reason == "":
		return doc.Reply{Answer: doc.Done}
	}
	return doc.Reply{Answer: doc.No}
}

// card is the type of instrument that a token is, unless it or its handler says otherwise.
const card = "card"

// instrument returns the handler and instrument type to send the token with, or else why none fits.
func (s *shopCall) instrument(offered []handler) (_ doc.Instrument, whyNot string) {
	if len(offered) == 0 {
		offered = s.shop.handlers
	}
	h, whyNot := s.token.choose(offered)
	if whyNot != "" {
		return doc.Instrument{}, whyNot
	}
	types := h.types()
	chosen := doc.Instrument{Handler: h.ID, Type: cmp.Or(s.token.Instrument, card)}
	if s.token.Instrument == "" && len(types) == 1 {
		chosen.Type = types[0]
	}
	switch {
	case len(chosen.Handler)+len(chosen.Type) > longestLink || s.Wallet.hide(chosen.Handler+" "+chosen.Type, shortestSecret) != chosen.Handler+" "+chosen.Type:
		return doc.Instrument{}, "its handler has a name that cannot be recorded"
	case len(types) > 0 && !slices.Contains(types, chosen.Type):
		return doc.Instrument{}, fmt.Sprintf("the token's instrument is %s, and the handler %s takes %s", chosen.Type, h.ID, words.List(types))
	case s.call.Resend && chosen != s.sentBefore():
		return doc.Instrument{}, "a payment was sent through the handler " + s.sentBefore().Handler + ", and cannot be sent again in the same way"
	}
	return chosen, ""
}

// sentBefore returns the instrument of a payment that is to be sent again. A journal that names
// none was written when every token went as a card, to its own handler or to the profile's first.
func (s *shopCall) sentBefore() doc.Instrument {
	if s.call.Instrument.Handler != "" {
		return s.call.Instrument
	}
	var first string
	if len(s.shop.handlers) > 0 {
		first = s.shop.handlers[0].ID
	}
	return doc.Instrument{Handler: cmp.Or(s.token.Handler, first), Type: card}
}

// choose returns the one handler that a token is meant for, or else why there is none.
func (m walletEntry) choose(offered []handler) (_ handler, whyNot string) {
	var fit []handler
	var listed []string
	for _, h := range offered {
		if h.ID == "" {
			continue
		}
		if h.ID == m.Handler {
			return h, ""
		}
		if m.Handler == "" || strings.EqualFold(h.Name, m.Handler) {
			fit = append(fit, h)
		}
		listed = append(listed, h.ID)
	}
	switch {
	case len(fit) == 1:
		return fit[0], ""
	case listed == nil:
		return handler{}, "the checkout names no payment handler"
	case m.Handler == "":
		return handler{}, "the token names no handler, and the checkout offers " + words.Several(listed, "handler")
	}
	return handler{}, fmt.Sprintf("the token is for %s, and the checkout offers %s", m.Handler, words.Several(listed, "handler"))
}
