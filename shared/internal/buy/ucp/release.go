package ucp

import (
	"fmt"
	"net/http"
	"slices"
)

func isKnown(release string) bool { return slices.Contains(Releases(), release) }

// isForeign reports whether the release that an answer names is one that Rehearsal cannot read. A date
// from before the first release is no release at all, and the protocol's reference merchant gives one.
func isForeign(release string) bool { return release > Older && !isKnown(release) }

func unknownRelease(release string) string {
	return fmt.Sprintf("it speaks UCP release %.20q, and Rehearsal knows only those from %s to %s; order on its site, or update Rehearsal", release, Older, Newest)
}

// shape returns a request's body as the shop's release has it.
func (d *dealing) shape(method, id string, body *Checkout) *Checkout {
	if body == nil {
		return nil
	}
	c := *body
	// Over MCP, the id stands beside the checkout. A purchase that an earlier Rehearsal began may
	// be repeating an update, which had an id only in the older release, and must not differ now.
	if method == http.MethodPut && (d.shop.older || d.shop.ofJanuary() && d.shop.channel.transport == REST && !d.call.Summed) {
		c.ID = id
	}
	if c.Fulfillment != nil {
		c.Fulfillment = d.shapeFulfillment(*c.Fulfillment)
	}
	switch {
	case !d.shop.older:
	case c.Payment != nil && len(c.Payment.Instruments) > 0 && c.LineItems == nil:
		instrument := c.Payment.Instruments[0]
		instrument.Selected, instrument.Brand, instrument.LastDigits = false, new(""), new("")
		c.Payment, c.PaymentData = nil, &instrument
	case c.LineItems != nil && c.Payment == nil:
		c.Currency, c.Payment = d.Snapshot.Currency.Code, &Payment{}
	}
	return &c
}

func (d *dealing) shapeFulfillment(f Fulfillment) *Fulfillment {
	f.Methods = slices.Clone(f.Methods)
	for i := range f.Methods {
		method := &f.Methods[i]
		// January's SDK demands the list, even before the lines have ids.
		if method.LineItemIDs == nil && d.shop.ofJanuary() && !d.shop.older && !d.call.Summed {
			method.LineItemIDs = []string{}
		}
		if d.shop.release >= Newest && !d.call.Summed {
			continue
		}
		method.Destinations = slices.Clone(method.Destinations)
		for j := range method.Destinations {
			method.Destinations[j].Type = ""
		}
	}
	return &f
}
