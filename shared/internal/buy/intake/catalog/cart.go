package catalog

import (
	"net/url"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// InCart is what a link to a shop's cart needs to know about an offer, besides its key.
type InCart struct {
	// VariantID is Shopify's number for it.
	VariantID string
	// Scale is set for goods that UCP counts in fractions: 2 means hundredths.
	Scale int
}

// ShopifyVariant returns Shopify's variant id for an offer, or "". It comes from the catalog,
// from a key that is a global id, or from the offer's link. A SKU is never used.
func (o *Offer) ShopifyVariant() string {
	if o.InCart.VariantID != "" {
		return o.InCart.VariantID
	}
	if rest, isGlobal := strings.CutPrefix(o.Key, doc.ShopifyVariantPrefix); isGlobal {
		number, _, _ := strings.Cut(rest, "?")
		return number
	}
	if link, err := url.Parse(o.URL); err == nil {
		return link.Query().Get("variant")
	}
	return ""
}

// readCart reads the address of a supplier's cart. For "none", it returns an address with no Form.
func readCart(s string) (*doc.CartAddress, *value.Fault) {
	const remedy = `Write a Shopify shop's address, such as https://shop.example, or "permalink" and then a UCP permalink endpoint, or "none".`
	s = text.Clean(s)
	if strings.EqualFold(s, "none") {
		return &doc.CartAddress{}, nil
	}
	at := &doc.CartAddress{Form: doc.ShopifyCart}
	if first, rest, _ := strings.Cut(s, " "); strings.EqualFold(first, string(doc.PermalinkCart)) {
		at.Form, s = doc.PermalinkCart, rest
	}
	address, fault := value.WebAddress(s)
	if fault != nil {
		return nil, &value.Fault{Cause: fault.Cause, Remedy: remedy}
	}
	if at.URL = strings.TrimRight(address, "/"); at.Form == doc.ShopifyCart {
		at.URL = ShopifyRoot(at.URL)
	}
	if !cart.IsAddress(at.URL) {
		return nil, &value.Fault{Cause: "has a query, a fragment or a character that a link cannot start with", Remedy: remedy}
	}
	return at, nil
}

// ShopifyRoot returns a Shopify shop's own address, given that or the address of its cart, a collection or its products.
func ShopifyRoot(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	parts := strings.Split(rest, "/")
	for i, part := range parts {
		if i > 0 && (part == "cart" || part == "collections" || part == "products" || part == "products.json") {
			return scheme + "://" + strings.Join(parts[:i], "/")
		}
	}
	return address
}

// sayCart returns a cart as a request writes it, or "" for nil.
func sayCart(at *doc.CartAddress) string {
	switch {
	case at == nil:
		return ""
	case at.Form == doc.PermalinkCart:
		return string(at.Form) + " " + at.URL
	case at.Form == doc.ShopifyCart:
		return at.URL
	}
	return "none"
}
