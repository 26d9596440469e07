package ucp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// card is the type of instrument that a token is, unless it or its handler says otherwise.
const card = "card"

// instrument returns the handler and instrument type to send the token with, or else why none fits.
func (d *shopCall) instrument(offered []handler) (_ doc.Instrument, whyNot string) {
	if len(offered) == 0 {
		offered = d.shop.handlers
	}
	h, whyNot := d.token.choose(offered)
	if whyNot != "" {
		return doc.Instrument{}, whyNot
	}
	types := h.types()
	chosen := doc.Instrument{Handler: h.ID, Type: cmp.Or(d.token.Instrument, card)}
	if d.token.Instrument == "" && len(types) == 1 {
		chosen.Type = types[0]
	}
	switch {
	case len(chosen.Handler)+len(chosen.Type) > longestLink || d.Wallet.hide(chosen.Handler+" "+chosen.Type, shortestSecret) != chosen.Handler+" "+chosen.Type:
		return doc.Instrument{}, "its handler has a name that cannot be recorded"
	case len(types) > 0 && !slices.Contains(types, chosen.Type):
		return doc.Instrument{}, fmt.Sprintf("the token's instrument is %s, and the handler %s takes %s", chosen.Type, h.ID, words.List(types))
	case d.call.Resend && chosen != d.sentBefore():
		return doc.Instrument{}, "a payment was sent through the handler " + d.sentBefore().Handler + ", and cannot be sent again in the same way"
	}
	return chosen, ""
}

// sentBefore returns the instrument of a payment that is to be sent again. A journal that names
// none was written when every token went as a card, to its own handler or to the profile's first.
func (d *shopCall) sentBefore() doc.Instrument {
	if d.call.Instrument.Handler != "" {
		return d.call.Instrument
	}
	var first string
	if len(d.shop.handlers) > 0 {
		first = d.shop.handlers[0].ID
	}
	return doc.Instrument{Handler: cmp.Or(d.token.Handler, first), Type: card}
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
