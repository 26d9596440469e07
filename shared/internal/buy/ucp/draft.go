package ucp

import (
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

func (s *shopCall) draft() *Checkout {
	c := &Checkout{}
	// Two items that one offer serves are two lines, each at its own price break, as they were rehearsed.
	// A quoted order has one line for each offer, since that is how the shop was asked for it.
	summed := s.call.Legacy || s.Snapshot.Source.Supplier(s.order.Supplier).Quote(s.order.Lines, s.order.Choice) != nil
	for _, line := range s.order.Lines {
		if i := slices.IndexFunc(c.LineItems, func(l LineItem) bool { return l.Item.ID == line.Offer }); i >= 0 && summed {
			c.LineItems[i].Quantity += line.Quantity
		} else {
			c.LineItems = append(c.LineItems, LineItem{Item: Item{ID: line.Offer}, Quantity: line.Quantity})
		}
	}
	if code := s.order.DiscountCode; code != "" && !s.shop.noCodes {
		c.Discounts = &Discounts{Codes: []string{code}}
	}
	to := s.Snapshot.Request.Destination
	if to.Email != "" || to.Phone != "" {
		c.Buyer = &Buyer{Email: to.Email, Phone: to.Phone}
	}
	if address := s.address(); address != (Address{}) {
		address.ID = "destination_1"
		c.Fulfillment = &Fulfillment{Methods: []Method{{Type: "shipping", Destinations: []Address{address}, Selected: address.ID}}}
	}
	return c
}

func (s *shopCall) address() Address {
	to := s.Snapshot.Request.Destination
	a := Address{FirstName: to.Name, Street: to.Street, City: to.City, Region: to.Region, PostalCode: to.PostalCode, Country: to.Country, Phone: to.Phone}
	if space := strings.LastIndexByte(to.Name, ' '); space > 0 {
		a.FirstName, a.LastName = to.Name[:space], to.Name[space+1:]
	}
	return a
}

// amend returns the update that selects each parcel's shipping option and removes a discount code that blocks
// the checkout, or nil if there is nothing to change. choices goes into the update's idempotency key.
func (s *shopCall) amend(c *Checkout) (update *Checkout, choices string) {
	if s.goods(c).Reason != "" {
		return nil, ""
	}
	// An update replaces the whole checkout, so it repeats the code.
	update = s.draft()
	update.LineItems = nil
	for _, line := range c.LineItems {
		update.LineItems = append(update.LineItems, LineItem{ID: line.ID, Item: Item{ID: line.Item.ID}, Quantity: line.Quantity})
	}
	changed := false
	if c.Fulfillment != nil {
		update.Fulfillment, choices, changed = s.chooseShipping(c)
	}
	if slices.ContainsFunc(c.Messages, func(m Message) bool { return m.Type == "error" && m.refusesCode() }) {
		update.Discounts, choices, changed = &Discounts{Codes: []string{}}, choices+"no code\n", true
	}
	if !changed {
		return nil, ""
	}
	return update, choices
}

const (
	finestScale = 15        // that the protocol allows
	mostSteps   = 1<<53 - 1 // in one line
)

// steps returns the line's quantity for one whole unit, such as 100 at scale 2, or 0 if the scale is not valid.
func (l LineItem) steps() int64 {
	switch unit := l.Item.Unit; {
	case unit == nil:
		return 1
	case unit.Scale < 0 || unit.Scale > finestScale:
		return 0
	default:
		return int64(math.Pow10(unit.Scale))
	}
}

// units returns how many whole units a line holds, and whether there is no fraction left over.
func (l LineItem) units() (whole int64, exact bool) {
	steps := l.steps()
	if steps == 0 || l.Quantity < 0 || l.Quantity > mostSteps {
		return 0, false
	}
	return l.Quantity / steps, l.Quantity%steps == 0
}

// rescaled returns the update that restates the quantities at the merchant's scale, or nil if they are right.
// Only the first reply shows the scale: a quantity of 2 may have meant 0.02 lb, where 2 lb is 200.
func (s *shopCall) rescaled(c *Checkout) *Checkout {
	update, changed := s.draft(), false
	shown := slices.Clone(c.LineItems)
	for i := range update.LineItems {
		want := &update.LineItems[i]
		at := slices.IndexFunc(shown, func(l LineItem) bool { return l.Item.ID == want.Item.ID })
		if at < 0 {
			return nil
		}
		got := shown[at]
		shown = slices.Delete(shown, at, at+1)
		steps := got.steps()
		if steps == 0 || want.Quantity > mostSteps/steps {
			return nil
		}
		want.ID = got.ID
		want.Quantity *= steps
		changed = changed || steps > 1 && got.Quantity != want.Quantity
	}
	if !changed {
		return nil
	}
	if c.Fulfillment != nil {
		update.Fulfillment, _, _ = s.chooseShipping(c)
	}
	return update
}

// checkoutIDs maps an offer's id to its id at the checkout, where the two differ. A Shopify
// storefront names an offer by SKU or handle, and its checkout knows only the variant's global id.
type checkoutIDs map[string]string

// checkoutIDs returns those of the order's offers. Only a checkout on the storefront's own host is taken to be Shopify's.
func (s *shopCall) checkoutIDs() checkoutIDs {
	cart := s.Snapshot.Cart(s.order.Supplier)
	if cart == nil || cart.Form != doc.ShopifyCart || s.Redirect != nil || !sameHost(cart.URL, s.order.Endpoint) {
		return nil
	}
	ids := checkoutIDs{}
	for _, line := range s.order.Lines {
		if item, known := cart.Item(line.Offer); known && !strings.HasPrefix(line.Offer, doc.ShopifyVariantPrefix) {
			ids[line.Offer] = doc.ShopifyVariantPrefix + item.ID
		}
	}
	return ids
}

func sameHost(a, b string) bool {
	x, errA := url.Parse(a)
	y, errB := url.Parse(b)
	return errA == nil && errB == nil && strings.EqualFold(x.Host, y.Host)
}

func (ids checkoutIDs) toShop(body *Checkout) *Checkout {
	if body == nil || len(ids) == 0 {
		return body
	}
	c := *body
	c.LineItems = slices.Clone(c.LineItems)
	for i, line := range c.LineItems {
		if id, differs := ids[line.Item.ID]; differs {
			c.LineItems[i].Item.ID = id
		}
	}
	return &c
}

func (ids checkoutIDs) fromShop(c *Checkout) {
	for i, line := range c.LineItems {
		for offer, id := range ids {
			if line.Item.ID == id {
				c.LineItems[i].Item.ID = offer
			}
		}
	}
}
