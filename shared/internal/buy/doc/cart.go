package doc

// A Cart says how a link fills one supplier's cart. It is kept outside the source: no plan depends on it, so a change
// to it does not make a run stale.
type Cart struct {
	Supplier string `json:"supplier"`
	CartAddress
	// Items has the offers that the cart has an id for, sorted by offer.
	Items []CartItem `json:"items"`
}

// A CartAddress is the base URL and the form of the links to a shop's cart.
type CartAddress struct {
	Form    CartForm `json:"form"`
	URL     string   `json:"url"`
	NoCodes bool     `json:"no_codes,omitzero"`
}

// A CartForm is a way to write an order as a link.
type CartForm string

// The forms.
const (
	ShopifyCart   CartForm = "shopify"   // URL/cart/VARIANT:QUANTITY,…?discount=CODE
	PermalinkCart CartForm = "permalink" // UCP's URL/ID:QUANTITY,…?discounts/codes/0=CODE
)

// ShopifyVariantPrefix is what stands before a variant's number in Shopify's global ids.
const ShopifyVariantPrefix = "gid://shopify/ProductVariant/"

// A CartItem is what a shop's cart calls an offer.
type CartItem struct {
	Offer string `json:"offer"`
	ID    string `json:"id"`
	// Scale is set for goods that the cart counts in fractions: 2 means hundredths.
	Scale int `json:"scale,omitzero"`
}

// MaxCartScale is the finest fraction that a cart may count in.
const MaxCartScale = 15

// Cart returns a supplier's cart, or nil if no link can fill it.
func (s *Snapshot) Cart(supplier string) *Cart {
	return named(s.Carts, supplier, func(c *Cart) string { return c.Supplier })
}

// Item returns what the cart calls an offer, and whether it has an id for it.
func (c *Cart) Item(offer string) (CartItem, bool) {
	if item := named(c.Items, offer, func(item *CartItem) string { return item.Offer }); item != nil {
		return *item, true
	}
	return CartItem{}, false
}
