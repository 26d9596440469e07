package ucp

import (
	"slices"
	"strings"
)

// draft returns the request that opens the order's checkout.
func (d *dealing) draft() *Checkout {
	c := &Checkout{}
	// Two items that one offer serves are two lines, each at its own price break, as they were rehearsed.
	// A quoted order has one line for each offer, since that is how the shop was asked for it.
	summed := d.call.Summed || d.Snapshot.Source.Supplier(d.order.Supplier).Quote(d.order.Lines, d.order.Choice) != nil
	for _, line := range d.order.Lines {
		if i := slices.IndexFunc(c.LineItems, func(l LineItem) bool { return l.Item.ID == line.Offer }); i >= 0 && summed {
			c.LineItems[i].Quantity += line.Quantity
		} else {
			c.LineItems = append(c.LineItems, LineItem{Item: Item{ID: line.Offer}, Quantity: line.Quantity})
		}
	}
	if code := d.order.DiscountCode; code != "" && !d.shop.noCodes {
		c.Discounts = &Discounts{Codes: []string{code}}
	}
	to := d.Snapshot.Request.Destination
	if to.Email != "" || to.Phone != "" {
		c.Buyer = &Buyer{Email: to.Email, Phone: to.Phone}
	}
	if address := d.address(); address != (Address{}) {
		address.ID = "destination_1"
		c.Fulfillment = &Fulfillment{Methods: []Method{{Type: "shipping", Destinations: []Address{address}, Selected: address.ID}}}
	}
	if d.shop.older {
		c.Currency, c.Payment = d.Snapshot.Currency.Code, &Payment{}
	}
	return c
}

func (d *dealing) address() Address {
	to := d.Snapshot.Request.Destination
	a := Address{FirstName: to.Name, Street: to.Street, City: to.City, Region: to.Region, PostalCode: to.PostalCode, Country: to.Country, Phone: to.Phone}
	if space := strings.LastIndexByte(to.Name, ' '); space > 0 {
		a.FirstName, a.LastName = to.Name[:space], to.Name[space+1:]
	}
	return a
}

// amend returns the update that selects each parcel's way of shipping, and takes back a code that blocks
// the checkout. choices tells one such update from another. It returns nil if there is nothing to change.
func (d *dealing) amend(c *Checkout) (update *Checkout, choices string) {
	if d.goods(c).Reason != "" {
		return nil, ""
	}
	// An update replaces the whole checkout, so it repeats the code.
	update = d.draft()
	update.LineItems = nil
	for _, line := range c.LineItems {
		update.LineItems = append(update.LineItems, LineItem{ID: line.ID, Item: Item{ID: line.Item.ID}, Quantity: line.Quantity})
	}
	if d.shop.older {
		update.ID = c.ID
	}
	changed := false
	if c.Fulfillment != nil {
		update.Fulfillment, choices, changed = d.chooseShipping(c)
	}
	if slices.ContainsFunc(c.Messages, func(m Message) bool { return m.Type == "error" && m.refusesCode() }) {
		update.Discounts, choices, changed = &Discounts{Codes: []string{}}, choices+"no code\n", true
	}
	if !changed {
		return nil, ""
	}
	return update, choices
}
