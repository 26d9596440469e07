package ucp

import (
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// checkPayable adds to the reply about an open checkout either the reason not to pay it, or the instrument to pay it with.
func (s *shopCall) checkPayable(c *Checkout, r doc.Reply) doc.Reply {
	noToken, why := s.cannotPay()
	r = s.blameDestination(c, r)
	switch {
	case noToken != "" && (r.Reason == "" || r.Reason == merchant.NoDestination):
		r.Reason, r.Note = noToken, why
	case r.Reason == doc.NeedsPerson && noToken == "" && s.lacksDestination(c):
		r.Reason = merchant.NoDestination
	case r.Reason == "":
		r.Reason, r.Note = s.doubt(c, r.Amount)
	}
	if r.Reason != "" {
		return r
	}
	r.Instrument, r.Note = s.instrument(c.handlers())
	if r.Note != "" {
		r.Reason = merchant.NoHandler
	}
	return r
}

// doubt returns the detail that is too uncertain to pay for a checkout, although its merchant would complete it.
func (s *shopCall) doubt(c *Checkout, total money.Amount) (doc.Reason, string) {
	if s.lacksDestination(c) {
		return merchant.NoDestination, ""
	}
	if note := s.unconfirmed(c); note != "" {
		return merchant.UnconfirmedShipping, note
	}
	if s.farBelow(total) && !slices.Contains(s.terms().PayDespite, doc.LowTotal) {
		return doc.LowTotal, ""
	}
	for _, o := range c.selectedOptions() {
		if !s.unclear(o) {
			continue
		}
		if o.Prose() == "" {
			return doc.UnclearDelivery, fmt.Sprintf("%.80q gives no latest time", o.Title)
		}
		return doc.UnclearDelivery, fmt.Sprintf("of %.80q it says %.150q", o.Title, o.Prose())
	}
	return "", ""
}

// farBelow reports whether a total is under half of the order's. A sale that has begun
// since, or a price break that two lines reach together, is in the terms and may explain it.
func (s *shopCall) farBelow(total money.Amount) bool {
	supplier := s.Snapshot.Source.Supplier(s.order.Supplier)
	bill := pricing.Bill{Way: pricing.WayOf(&supplier.Terms, s.order.Choice)}
	asked, _ := s.asked()
	for _, want := range asked {
		offer := supplier.Offer(want.Offer)
		each := pricing.Each(offer, want.Asked, s.Now())
		bill.Add(offer, s.Snapshot.Currency.Line(each, want.Asked))
	}
	expected := min(s.order.Quoted, bill.Total(&supplier.Terms))
	return 2*total < expected
}

// unclear reports whether an option has no readable arrival time, and the terms do not allow paying despite that.
// If the option says nothing about time, a delivery time that the user typed is good enough.
func (s *shopCall) unclear(o Option) bool {
	terms := s.terms()
	if slices.Contains(terms.PayDespite, doc.UnclearDelivery) {
		return false
	}
	_, timing := s.delivery(o)
	typed := !terms.Live || terms.DeliveryTyped
	return timing == TimeUnreadable || timing == TimeAbsent && !typed
}

func (s *shop) isSandbox() bool { return s.loopback && s.Has(SandboxCapability) }

// ships reports whether a checkout's goods must be sent somewhere. Rehearsal's own sandbox sends nothing.
func (s *shopCall) ships(c *Checkout) bool {
	if s.shop.isSandbox() {
		return false
	}
	return s.shop.Has(FulfillmentCapability) || c.has(FulfillmentCapability) || len(c.methods()) > 0
}

func (s *shopCall) lacksDestination(c *Checkout) bool {
	return s.ships(c) && s.Snapshot.Request.Destination.Missing() != nil
}

// blameDestination changes a failure to NoDestination if the lack of a full address may have caused it.
func (s *shopCall) blameDestination(c *Checkout, r doc.Reply) doc.Reply {
	if r.State == doc.IsPlaced && (r.Reason == merchant.Rejected || r.Reason == doc.UnknownOption) && s.lacksDestination(c) {
		r.Reason = merchant.NoDestination
	}
	return r
}

func (m Method) isShipping() bool { return m.Type == "shipping" || m.Type == "" }

func (g Group) selected() (Option, bool) {
	i := slices.IndexFunc(g.Options, func(o Option) bool { return o.ID == g.Selected })
	if g.Selected == "" || i < 0 {
		return Option{}, false
	}
	return g.Options[i], true
}

func (c *Checkout) selectedOptions() (all []Option) {
	for _, method := range c.methods() {
		for _, g := range method.Groups {
			if o, ok := g.selected(); ok {
				all = append(all, o)
			}
		}
	}
	return all
}

// unconfirmed says why a checkout does not show every line as shipped to the destination, or returns "" if it does.
func (s *shopCall) unconfirmed(c *Checkout) string {
	if !s.ships(c) {
		return ""
	}
	var parcels [][]string // the ids of each one's lines
	for _, m := range c.methods() {
		if !m.isShipping() {
			if m.Selected != "" || slices.ContainsFunc(m.Groups, func(g Group) bool { return g.Selected != "" }) {
				return "it is set for " + m.Type
			}
			continue
		}
		i := slices.IndexFunc(m.Destinations, func(a Address) bool { return a.ID == m.Selected })
		switch {
		case m.Selected == "" || i < 0:
			return "no address is selected"
		case !m.Destinations[i].resembles(s.address()):
			to := m.Destinations[i]
			return "the address that it shows is " + doc.Destination{Street: to.Street, City: to.City, PostalCode: to.PostalCode, Country: to.Country}.Say()
		case len(m.Groups) == 0:
			return "it offers no shipping option"
		}
		for _, g := range m.Groups {
			if _, ok := g.selected(); !ok {
				return "a parcel has no shipping option selected"
			}
			if len(g.LineItemIDs) == 0 {
				g.LineItemIDs = m.LineItemIDs
			}
			parcels = append(parcels, g.LineItemIDs)
		}
	}
	for _, line := range c.LineItems {
		// A parcel that names no lines holds them all.
		if !slices.ContainsFunc(parcels, func(ids []string) bool { return len(ids) == 0 || slices.Contains(ids, line.ID) }) {
			return "no parcel holds " + line.Item.ID
		}
	}
	return ""
}
