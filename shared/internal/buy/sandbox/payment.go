package sandbox

import (
	"net/http"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
)

// The codes of messages about a payment.
const (
	paymentFailed   = "payment_failed"
	paymentRequired = "payment_required"
)

// A handler is a way to pay. Its reverse-domain name is dev.rehearsal.ID.
type handler struct {
	id string
	// instrument is the only type that it takes, if it says so.
	instrument string
}

const (
	usualHandler = "sandbox"
	// lenientHandler takes any token.
	lenientHandler = "lenient"
	// retiredHandler is still in a profile, and in no checkout.
	retiredHandler = "retired"
)

func (s *Sandbox) profileHandlers() []handler {
	if s.plays(OtherHandlers) {
		return s.withLenient(handler{id: retiredHandler})
	}
	return s.checkoutHandlers()
}

func (s *Sandbox) checkoutHandlers() []handler {
	if s.plays(OtherHandlers) && s.options.Release >= release0408 { // Earlier releases cannot name a type.
		return s.withLenient(handler{usualHandler, "wallet"})
	}
	return s.withLenient(handler{id: usualHandler})
}

func (s *Sandbox) withLenient(h handler) []handler {
	if s.plays(AnyToken) {
		return []handler{{id: lenientHandler}, h}
	}
	return []handler{h}
}

// handlerRegistry returns handlers as ucp.payment_handlers has them.
func handlerRegistry(release string, handlers []handler) object {
	registry := object{}
	for _, h := range handlers {
		entry := object{"id": h.id, "version": release}
		if h.instrument != "" {
			entry["available_instruments"] = []object{{"type": h.instrument}}
		}
		registry["dev.rehearsal."+h.id] = []object{entry}
	}
	return registry
}

// olderPayment returns handlers as release 2026-01-11 has them.
func olderPayment(handlers []handler) object {
	var list []object
	for _, h := range handlers {
		list = append(list, object{
			"id": h.id, "name": "dev.rehearsal." + h.id, "version": release0111, "spec": ownSite + h.id,
			"config_schema": ownSite + h.id + ".json", "instrument_schemas": []string{}, "config": object{},
		})
	}
	return object{"handlers": list}
}

func (v *visit) instrument() instrument {
	if given := v.body.Payment.Instruments; len(given) > 0 {
		return given[0]
	}
	return v.body.PaymentData
}

// accepts reports whether an instrument pays. Only a play about handlers looks at more than the token.
func (s *Sandbox) accepts(given instrument) bool {
	if !s.plays(OtherHandlers) && !s.plays(AnyToken) {
		return given.Credential.Token == Token
	}
	return slices.ContainsFunc(s.checkoutHandlers(), func(h handler) bool {
		rightType := h.instrument == "" || h.instrument == given.Type
		rightToken := h.id == lenientHandler || given.Credential.Token == Token
		return h.id == given.Handler && rightType && rightToken
	})
}

// complete takes the payment. Under a new key it charges a completed checkout
// again, as a careless merchant would.
func (v *visit) complete() answer {
	c, agreed, given := v.session, v.session.shown, v.instrument()
	if given.Credential.Token != "" {
		v.ledger.Tokens[given.Handler]++
	}
	if c.closed != nil && c.closed.Status == canceled {
		return v.alreadyClosed()
	}
	v.activate(c)
	shown := v.show(c)
	declines := slices.ContainsFunc(v.disruptions, func(d *disruption) bool { return d.Kind == doc.PaymentDeclined && d.affects(c) })
	switch {
	case shown.Status == escalated:
		return answer{http.StatusOK, shown}
	case hasBlockingError(shown):
		return v.refuse(shown, shown.Messages[0])
	case !c.shipped:
		return v.refuse(shown, failure("missing", "$.fulfillment", "No way of shipping is selected"))
	case c.shown > agreed:
		return v.refuse(shown, failure("price_changed", "$.totals", "The total has risen since it was last read"))
	case declines || !v.accepts(given):
		return v.refuse(shown, failure(paymentFailed, "$.payment", "The payment was declined"))
	}
	if c.closed == nil {
		v.placeOrder(c, shown)
	}
	c.paidWith = given
	c.taken = c.taken.Plus(c.shown)
	v.ledger.Payments = append(v.ledger.Payments, v.entry(c, c.shown))
	return answer{http.StatusOK, c.closed}
}

func (v *visit) placeOrder(c *session, shown *checkout) {
	_, c.due = v.price(c, pricing.Way{Option: c.option})
	v.sell(c, 1)
	id := newID("ord_")
	if v.older() {
		shown.OrderID, shown.OrderURL = id, shown.ContinueURL
	} else {
		shown.Order = object{"id": id, "permalink_url": shown.ContinueURL}
	}
	shown.Status, shown.ContinueURL = completed, ""
	shown.Messages = slices.DeleteFunc(shown.Messages, func(m message) bool { return m.Code == paymentRequired })
	c.closed = shown
}
