package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A session is a checkout.
type session struct {
	id       string
	supplier *doc.Supplier
	lines    []line
	to       *Destination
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
	closed   *checkout
	taken    money.Amount
	paidWith instrument
	// due is when a completed checkout arrives.
	due calendar.Instant
}

func failure(code, path, format string, args ...any) message {
	return message{Type: "error", Code: code, Path: path, Content: fmt.Sprintf(format, args...), Severity: "recoverable"}
}

// hasBlockingError reports whether a checkout has an error that paying would not fix. Errors come before warnings.
func hasBlockingError(shown *checkout) bool {
	return len(shown.Messages) > 0 && shown.Messages[0].Type == "error" && shown.Messages[0].Code != paymentRequired
}

func (v *visit) fill(c *session) (answer, bool) {
	var lines []line
	sold, _ := v.saleUnit()
	for i, asked := range v.body.LineItems {
		offer := v.supplier.Offer(asked.Item.ID)
		if offer == nil {
			return v.refuse(nil, failure("item_unavailable", linePath(i), "Product %s not found", asked.Item.ID)), false
		}
		if u := asked.Item.Unit; u != nil && (u.Code != sold.Code || u.Scale != sold.Scale) {
			return v.refuse(nil, failure("invalid_quantity", linePath(i), "%s is not sold in that unit", offer.ID)), false
		}
		l, ok := v.newLine(offer, asked.Quantity)
		if !ok {
			return v.refuse(nil, failure("invalid_quantity", linePath(i), "%s is not sold in that quantity", offer.ID)), false
		}
		lines = append(lines, l)
	}
	if len(lines) == 0 {
		return v.problem(http.StatusBadRequest, "invalid_request", "A checkout needs line_items."), false
	}
	way, selected, offered := v.selectedWay(lines)
	if !offered {
		return v.refuse(nil, failure("invalid_option", "$.fulfillment", "These items cannot be shipped in the selected way")), false
	}
	c.lines, c.option, c.codes, c.to = lines, way.Option, v.body.Discounts.Codes, v.destination()
	// The reference merchant ships only when told how, provided that it is told where.
	waits := v.older() && c.to != nil || v.plays(UpdateID)
	c.shipped = selected || !waits
	return answer{}, true
}

// destination returns the address that the request selects, or else its first, or nil.
func (v *visit) destination() *Destination {
	methods := v.body.Fulfillment.Methods
	if len(methods) == 0 || len(methods[0].Destinations) == 0 {
		return nil
	}
	selected := slices.IndexFunc(methods[0].Destinations, func(d Destination) bool { return d.ID == methods[0].Selected })
	to := methods[0].Destinations[max(0, selected)]
	to.ID, to.Type = cmp.Or(to.ID, "destination"), ""
	if v.options.Release >= release0825 {
		to.Type = "shipping_address"
	}
	return &to
}

func linePath(i int) string { return fmt.Sprintf("$.line_items[%d]", i) }

func (v *visit) create() answer {
	c := &session{id: newID("chk_"), supplier: v.supplier}
	if refused, ok := v.fill(c); !ok {
		return refused
	}
	shown := v.show(c)
	if v.older() && shown.Status == incomplete && hasBlockingError(shown) {
		return v.refuse(nil, shown.Messages[0])
	}
	v.sessions[c.id] = c
	return answer{http.StatusCreated, shown}
}

func (v *visit) get() answer {
	v.activate(v.session)
	return answer{http.StatusOK, v.show(v.session)}
}

func (v *visit) update() answer {
	if v.plays(UpdateID) && !v.plays(MCP) && v.body.ID != v.session.id {
		return v.problem(http.StatusUnprocessableEntity, "invalid_request", "An update needs the checkout's id in its body.")
	}
	if v.session.closed != nil {
		return v.alreadyClosed()
	}
	if refused, ok := v.fill(v.session); !ok {
		return refused
	}
	return answer{http.StatusOK, v.show(v.session)}
}

func (v *visit) alreadyClosed() answer {
	return v.problem(http.StatusConflict, "invalid_state", "The checkout is already "+v.session.closed.Status+".")
}

// cancel also undoes a payment, for a supplier whose terms allow it, until the goods have arrived.
func (v *visit) cancel() answer {
	c := v.session
	if c.closed != nil && (c.closed.Status == canceled || !v.supplier.Terms.Cancellable || c.due < v.now()) {
		return v.alreadyClosed()
	}
	if c.closed == nil {
		v.deactivate(c)
	}
	shown := *v.show(c)
	if c.closed != nil {
		v.sell(c, -1)
		v.ledger.Refunds = append(v.ledger.Refunds, v.entry(c, c.taken))
	}
	shown.Status, shown.ContinueURL, shown.Messages = canceled, "", nil
	c.closed = &shown
	return answer{http.StatusOK, c.closed}
}

// refuse says no to a purchase: with a message, or with a status where the release has no better way.
func (v *visit) refuse(shown *checkout, why message) answer {
	switch {
	case v.older() && why.Code == paymentFailed:
		return v.problem(http.StatusPaymentRequired, why.Code, why.Content)
	case v.older():
		return v.problem(http.StatusBadRequest, why.Code, why.Content)
	case shown == nil && v.options.Release == release0123:
		return answer{http.StatusBadRequest, object{"messages": []message{why}}}
	case shown == nil:
		why.Severity = "unrecoverable"
		return answer{http.StatusOK, object{"ucp": object{"version": v.options.Release, "status": "error"}, "messages": []message{why}, "continue_url": v.link()}}
	}
	refused := *shown
	refused.Messages = []message{why}
	if refused.Status == ready {
		refused.Status = incomplete
	}
	return answer{http.StatusOK, refused}
}

type line struct {
	offer *doc.Offer
	// steps is the quantity as a checkout counts it.
	steps int64
	// quantity is the whole units that the line takes from the stock.
	quantity int64
}

var (
	piece = unit{Code: "C62"}
	// pound is the unit of every offer in the play [Scale].
	pound = unit{Code: "LBR", Scale: 2, Text: "lb"}
)

// saleUnit returns what the merchants sell by, and how many steps make a whole one.
func (s *Sandbox) saleUnit() (u unit, steps int64) {
	if s.plays(Scale) {
		return pound, 100
	}
	return piece, 1
}

// shownUnit returns the quantity_unit of an item, which one that is sold by the piece does without.
func (s *Sandbox) shownUnit() *unit {
	if u, _ := s.saleUnit(); u != piece {
		return &u
	}
	return nil
}

// newLine returns the line for some steps of an offer, and whether the offer is sold in that quantity.
func (s *Sandbox) newLine(offer *doc.Offer, steps int64) (line, bool) {
	_, whole := s.saleUnit()
	if steps < 1 || steps > doc.MaxQuantity*whole {
		return line{}, false
	}
	quantity := (steps + whole - 1) / whole
	return line{offer, steps, quantity}, quantity == offer.RoundUp(quantity)
}

func (s *Sandbox) cost(each money.Decimal, l line) money.Amount {
	u, _ := s.saleUnit()
	return s.snapshot.Currency.Line(each.Shift(-u.Scale), l.steps)
}

// goods returns what a checkout holds, in whole units.
func (s *Sandbox) goods(c *session) (goods []Goods) {
	u, _ := s.saleUnit()
	for _, l := range c.lines {
		goods = append(goods, Goods{l.offer.ID, money.Decimal(strconv.FormatInt(l.steps, 10)).Shift(-u.Scale), u.Text})
	}
	return goods
}
