package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A session is a checkout.
type session struct {
	id       string
	supplier *doc.Supplier
	lines    []line
	to       []ucp.Address
	// shipped is whether a way of shipping has been selected, and option is that way unless it is the usual one.
	shipped bool
	option  *doc.ShippingOption
	// codes are the discount codes as the buyer gave them.
	codes []string
	// shown is the last total that the buyer was given. No more is ever taken.
	shown money.Amount
	// choice is the option and the code that went into that total.
	choice doc.Choice
	// closed is the checkout as it was completed or cancelled, and taken is what it was charged.
	closed *ucp.Checkout
	taken  money.Amount
	// due is when a completed checkout arrives.
	due calendar.Instant
}

type line struct {
	offer    *doc.Offer
	quantity int64
}

func failure(code, path, format string, args ...any) ucp.Message {
	return ucp.Message{Type: "error", Code: code, Path: path, Content: fmt.Sprintf(format, args...), Severity: "recoverable"}
}

// objects reports whether a checkout has an error. Errors come before warnings.
func objects(shown *ucp.Checkout) bool {
	return len(shown.Messages) > 0 && shown.Messages[0].Type == "error"
}

// fill gives a session what the request asks for, or says why not.
func (v *visit) fill(c *session) (answer, bool) {
	var lines []line
	for i, l := range v.body.LineItems {
		offer := v.supplier.Offer(l.Item.ID)
		switch {
		case offer == nil:
			return v.refuse(nil, failure("item_unavailable", linePath(i), "Product %s not found", l.Item.ID)), false
		case l.Quantity > doc.MaxQuantity || l.Quantity != offer.RoundUp(l.Quantity):
			return v.refuse(nil, failure("invalid_quantity", linePath(i), "%s is not sold in that quantity", l.Item.ID)), false
		}
		lines = append(lines, line{offer, l.Quantity})
	}
	if len(lines) == 0 {
		return v.problem(http.StatusBadRequest, "invalid_request", "A checkout needs line_items."), false
	}
	way, selected, offered := v.selectedWay(lines)
	if !offered {
		return v.refuse(nil, failure("invalid_option", "$.fulfillment", "These items cannot be shipped in the selected way")), false
	}
	if c.option, c.codes = way.Option, nil; v.body.Discounts != nil {
		c.codes = v.body.Discounts.Codes
	}
	// The older release ships only when told how, provided that it is told where.
	c.lines, c.to, c.shipped = lines, nil, true
	if f := v.body.Fulfillment; f != nil && len(f.Methods) > 0 && len(f.Methods[0].Destinations) > 0 {
		c.to = f.Methods[0].Destinations[:1]
		c.to[0].ID = cmp.Or(c.to[0].ID, "destination")
		c.shipped = !v.options.Older || selected
	}
	return answer{}, true
}

func linePath(i int) string { return fmt.Sprintf("$.line_items[%d]", i) }

func (v *visit) create() answer {
	c := &session{id: newID("chk_"), supplier: v.supplier}
	if refused, ok := v.fill(c); !ok {
		return refused
	}
	shown := v.show(c)
	if v.options.Older && shown.Status == ucp.Incomplete && objects(shown) {
		return v.refuse(nil, shown.Messages[0])
	}
	v.sessions[c.id] = c
	return answer{http.StatusCreated, shown}
}

func (v *visit) get() answer {
	v.strike(v.session)
	return answer{http.StatusOK, v.show(v.session)}
}

func (v *visit) update() answer {
	if v.session.closed != nil {
		return v.shut()
	}
	if refused, ok := v.fill(v.session); !ok {
		return refused
	}
	return answer{http.StatusOK, v.show(v.session)}
}

func (v *visit) shut() answer {
	return v.problem(http.StatusConflict, "invalid_state", "The checkout is already "+v.session.closed.Status+".")
}

// complete takes the payment. Under a new key it charges a completed checkout
// again, as a careless merchant would.
func (v *visit) complete() answer {
	c, agreed := v.session, v.session.shown
	if c.closed != nil && c.closed.Status == ucp.Canceled {
		return v.shut()
	}
	v.strike(c)
	shown := v.show(c)
	switch declines := slices.ContainsFunc(v.troubles, func(t *trouble) bool { return t.Kind == doc.PaymentDeclined && t.aimsAt(c) }); {
	case shown.Status == ucp.Escalated:
		return answer{http.StatusOK, shown}
	case objects(shown):
		return v.refuse(shown, shown.Messages[0])
	case !c.shipped:
		return v.refuse(shown, failure("missing", "$.fulfillment", "No way of shipping is selected"))
	case c.shown > agreed:
		return v.refuse(shown, failure("price_changed", "$.totals", "The total has risen since it was last read"))
	case declines || v.token() != Token:
		return v.refuse(shown, failure("payment_failed", "$.payment", "The payment was declined"))
	}
	if c.closed == nil {
		_, c.due = v.price(c, pricing.Way{Option: c.option})
		v.sell(c, 1)
		order := ucp.Order{ID: newID("ord_"), URL: shown.ContinueURL}
		if shown.Status, shown.ContinueURL, c.closed = ucp.Completed, "", shown; v.options.Older {
			shown.OrderID, shown.OrderURL = order.ID, order.URL
		} else {
			shown.Order = &order
		}
	}
	c.taken = c.taken.Plus(c.shown)
	v.ledger.Payments = append(v.ledger.Payments, Payment{v.supplier.Name, c.shown, shown.Currency, c.id, c.choice})
	return answer{http.StatusOK, c.closed}
}

func (v *visit) token() string {
	if p := v.body.Payment; p != nil && len(p.Instruments) > 0 {
		return p.Instruments[0].Credential.Token
	}
	return cmp.Or(v.body.PaymentData, &ucp.Instrument{}).Credential.Token
}

// cancel also undoes a payment, for a supplier whose terms allow it, until the goods have arrived.
func (v *visit) cancel() answer {
	c := v.session
	if c.closed != nil && (c.closed.Status == ucp.Canceled || !v.supplier.Terms.Cancellable || c.due < v.now()) {
		return v.shut()
	}
	if c.closed == nil {
		v.spare(c)
	}
	shown := *v.show(c)
	if c.closed != nil {
		v.sell(c, -1)
		v.ledger.Refunds = append(v.ledger.Refunds, Payment{v.supplier.Name, c.taken, shown.Currency, c.id, c.choice})
	}
	shown.Status, shown.ContinueURL, shown.Messages, c.closed = ucp.Canceled, "", nil, &shown
	return answer{http.StatusOK, c.closed}
}

// refuse says no to a purchase: with a message, or in the older release with a status.
func (v *visit) refuse(shown *ucp.Checkout, why ucp.Message) answer {
	switch {
	case v.options.Older && why.Code == "payment_failed":
		return v.problem(http.StatusPaymentRequired, why.Code, why.Content)
	case v.options.Older:
		return v.problem(http.StatusBadRequest, why.Code, why.Content)
	case shown == nil:
		why.Severity = "unrecoverable"
		return answer{http.StatusOK, ucp.Checkout{UCP: failedEnvelope, Messages: []ucp.Message{why}}}
	}
	refused := *shown
	if refused.Messages = []ucp.Message{why}; refused.Status == ucp.Ready {
		refused.Status = ucp.Incomplete
	}
	return answer{http.StatusOK, refused}
}
