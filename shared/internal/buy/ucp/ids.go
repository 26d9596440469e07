package ucp

import (
	"net/url"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// This file translates between offers and the ids of a Shopify shop's checkout. Its
// storefront names an offer by SKU or handle, and its checkout knows only the variant's global id.

// checkoutIDs holds, by offer, the id at a checkout of each offer for which the two differ.
type checkoutIDs map[string]string

// checkoutIDs returns those of the order's offers. Only a checkout on the storefront's own host is taken to be Shopify's.
func (d *dealing) checkoutIDs() checkoutIDs {
	cart := d.Snapshot.Cart(d.order.Supplier)
	if cart == nil || cart.Form != doc.ShopifyCart || d.Redirect != nil || !sameHost(cart.URL, d.order.Endpoint) {
		return nil
	}
	ids := checkoutIDs{}
	for _, line := range d.order.Lines {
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

// toShop returns a request with the checkout's ids in its lines.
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

// fromShop puts the offers back in a checkout's lines.
func (ids checkoutIDs) fromShop(c *Checkout) {
	for i, line := range c.LineItems {
		for offer, id := range ids {
			if line.Item.ID == id {
				c.LineItems[i].Item.ID = offer
			}
		}
	}
}
