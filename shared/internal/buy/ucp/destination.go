package ucp

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

func (d *dealing) isSandbox() bool { return d.shop.loopback && d.shop.Has(SandboxCapability) }

// ships reports whether a checkout's goods must be sent somewhere. Rehearsal's own sandbox sends nothing.
func (d *dealing) ships(c *Checkout) bool {
	if d.isSandbox() {
		return false
	}
	return d.shop.Has(FulfillmentCapability) || c.has(FulfillmentCapability) || len(c.methods()) > 0
}

func (d *dealing) lacksDestination(c *Checkout) bool {
	return d.ships(c) && d.Snapshot.Request.Destination.Missing() != nil
}

// blameDestination keeps an order from failing for what a merchant says, or leaves out, when it has no full address.
func (d *dealing) blameDestination(c *Checkout, r doc.Reply) doc.Reply {
	if r.State == doc.IsPlaced && (r.Reason == merchant.Rejected || r.Reason == doc.UnknownOption) && d.lacksDestination(c) {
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

// selectedOptions returns the way in which each parcel is to be sent.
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

// unconfirmed returns how a checkout fails to show that every line is shipped to the destination, or "" if it shows that.
func (d *dealing) unconfirmed(c *Checkout) string {
	if !d.ships(c) {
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
		case !m.Destinations[i].resembles(d.address()):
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
