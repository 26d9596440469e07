package ucp

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
)

func isKnown(release string) bool { return slices.Contains(Releases(), release) }

// isUnsupported reports whether a reply's release is one that Rehearsal cannot read. A date before
// the first release is ignored, since the protocol's reference merchant gives one.
func isUnsupported(release string) bool { return release > Older && !isKnown(release) }

func unknownRelease(release string) string {
	return fmt.Sprintf("it speaks UCP release %.20q, and Rehearsal knows only those from %s to %s; order on its site, or update Rehearsal", release, Older, Newest)
}

// shape converts a request's body to the shop's release. A purchase that an earlier version of Rehearsal began
// has Legacy calls, and may be resending a request under its old key, so it gets no field that was not sent then.
func (s *shopCall) shape(method, id string, body *Checkout) *Checkout {
	if body == nil {
		return nil
	}
	c := *body
	// Over MCP, the id stands beside the checkout.
	if method == http.MethodPut && (s.shop.older || s.shop.ofJanuary() && s.shop.channel.transport == REST && !s.call.Legacy) {
		c.ID = id
	}
	if c.Fulfillment != nil {
		c.Fulfillment = s.shapeFulfillment(*c.Fulfillment)
	}
	// The Python reference merchant fails on an item with no title. It puts in the true one itself.
	if s.shop.ofJanuary() && !s.call.Legacy {
		c.LineItems = slices.Clone(c.LineItems)
		for i := range c.LineItems {
			c.LineItems[i].Item.Title = c.LineItems[i].Item.ID
		}
	}
	if s.shop.older {
		s.shapeOlder(&c)
	}
	return &c
}

func (s *shopCall) shapeOlder(c *Checkout) {
	switch {
	case c.Payment != nil && len(c.Payment.Instruments) > 0 && c.LineItems == nil:
		instrument := c.Payment.Instruments[0]
		instrument.Selected, instrument.Brand, instrument.LastDigits = false, new(""), new("")
		c.Payment, c.PaymentData = nil, &instrument
	case c.LineItems != nil && c.Payment == nil:
		c.Currency, c.Payment = s.Snapshot.Currency.Code, &Payment{}
	}
	if s.call.Legacy {
		return
	}
	// The release's Python merchant fails without this, although its schema does not ask for it.
	if c.PaymentData != nil {
		c.RiskSignals = &struct{}{}
	}
	if c.ID == "" && c.Buyer != nil {
		for i := range c.methods() {
			c.Fulfillment.Methods[i].nameDestinations(c.Buyer.Email)
		}
	}
}

// nameDestinations derives each destination's id from the buyer and the address. The Python reference
// merchant stores all buyers' addresses by the ids that they came with, and fails when two share one.
func (m *Method) nameDestinations(email string) {
	for i, to := range m.Destinations {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{email, to.Street, to.City, to.Region, to.PostalCode, to.Country}))
		m.Destinations[i].ID = fmt.Sprintf("destination_%x", sum[:8])
		if m.Selected == to.ID {
			m.Selected = m.Destinations[i].ID
		}
	}
}

func (s *shopCall) shapeFulfillment(f Fulfillment) *Fulfillment {
	f.Methods = slices.Clone(f.Methods)
	for i := range f.Methods {
		method := &f.Methods[i]
		// January's SDK demands the list, even before the lines have ids.
		if method.LineItemIDs == nil && s.shop.ofJanuary() && !s.shop.older && !s.call.Legacy {
			method.LineItemIDs = []string{}
		}
		if s.shop.release >= Newest && !s.call.Legacy {
			continue
		}
		method.Destinations = slices.Clone(method.Destinations)
		for j := range method.Destinations {
			method.Destinations[j].Type = ""
		}
	}
	return &f
}
