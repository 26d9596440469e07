package ucp

import (
	"regexp"
	"slices"
	"strings"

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

var (
	houseNumber = regexp.MustCompile(`\d+`)
	// streetKinds are the words that merchants shorten, and that many streets share.
	streetKinds = strings.Fields(`street st str strasse straße road rd avenue ave av lane ln drive dr boulevard blvd way court ct place pl square sq
		parkway pkwy highway hwy terrace rue via calle de la the north south east west n s e w apt apartment suite ste unit flat floor`)
)

// resembles reports whether an address that a merchant shows is the one that was sent, however it is respelt.
// A postal service may know a town by another name, so a postal code stands for the city.
func (a Address) resembles(sent Address) bool {
	bare := func(text string) string { return strings.ReplaceAll(words(text), " ", "") }
	samePlace := bare(a.City) == bare(sent.City)
	if sent.PostalCode != "" {
		shown, given := bare(a.PostalCode), bare(sent.PostalCode)
		const zip = 5 // A ZIP code may gain or lose its last four digits.
		samePlace = shown == given || min(len(shown), len(given)) == zip && shown[:zip] == given[:zip]
	}
	names := slices.DeleteFunc(strings.Fields(words(sent.Street)), func(word string) bool {
		return slices.Contains(streetKinds, word) || houseNumber.FindString(word) == word
	})
	sameStreet := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
		const stem = 5 // "Hauptstraße" may come back as "Hauptstr."
		letters := []rune(name)
		return strings.Contains(words(a.Street), " "+string(letters[:min(stem, len(letters))]))
	})
	sameHouse := houseNumber.FindString(a.Street) == houseNumber.FindString(sent.Street)
	return a.Country != "" && a.Street != "" && samePlace && sameStreet && sameHouse
}
