package doc

import (
	"sort"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Limits on one supplier's terms.
const (
	MaxDiscounts       = 8
	MaxShippingOptions = 8
)

// A Choice is what a buyer picks for an order besides its lines.
// The zero Choice ships the supplier's usual way, with no code.
type Choice struct {
	ShippingOption string `json:"shipping_option,omitzero"`
	// DiscountCode names one of the supplier's [Terms.Discounts].
	DiscountCode string `json:"discount_code,omitzero"`
}

// A Discount is what a code takes off an order's goods: Percent of them, rounded half up, or else
// Amount, but never more than they cost. It takes nothing off goods that cost less than Over.
// The minimum order compares with the goods before the discount, and free shipping with those after it.
type Discount struct {
	Code    string        `json:"code"`
	Percent money.Decimal `json:"percent,omitzero"`
	Amount  money.Amount  `json:"amount,omitzero"`
	Over    money.Amount  `json:"over,omitzero"`
}

// A ShippingOption is a way to ship an order besides the supplier's usual one. Its Shipping and
// Delivery replace the supplier's fee and each offer's delivery time, and the supplier's threshold
// does not make it free. An offer's own fee, if higher, and its preorder date still count.
type ShippingOption struct {
	Name             string        `json:"name"`
	Shipping         money.Amount  `json:"shipping"`
	FreeShippingOver *money.Amount `json:"free_shipping_over,omitzero"`
	Delivery         Delivery      `json:"delivery"`
}

// An OptionException says how a shipping option differs for one offer.
type OptionException struct {
	Name        string `json:"name"`
	Unavailable bool   `json:"unavailable,omitzero"`
	// Shipping, when above the option's, is what an order with this offer pays instead.
	Shipping money.Amount `json:"shipping,omitzero"`
	// Delivery, if present, replaces the option's.
	Delivery *Delivery `json:"delivery,omitzero"`
}

// Discount returns the discount with a code, or nil.
func (t *Terms) Discount(code string) *Discount {
	return named(t.Discounts, code, func(d *Discount) string { return d.Code })
}

// ShippingOption returns the option with a name, or nil.
func (t *Terms) ShippingOption(name string) *ShippingOption {
	return named(t.ShippingOptions, name, func(o *ShippingOption) string { return o.Name })
}

// Exception returns how a shipping option differs for o, or nil if it does not.
func (o *Offer) Exception(option string) *OptionException {
	return named(o.Exceptions, option, func(e *OptionException) string { return e.Name })
}

// search returns the position of the entry with a name in a list that is sorted by name, or -1.
func search[T any](list []T, name string, nameOf func(*T) string) int {
	if i := sort.Search(len(list), func(i int) bool { return nameOf(&list[i]) >= name }); i < len(list) && nameOf(&list[i]) == name {
		return i
	}
	return -1
}

// named is search that returns the entry, or nil.
func named[T any](list []T, name string, nameOf func(*T) string) *T {
	if i := search(list, name, nameOf); i >= 0 {
		return &list[i]
	}
	return nil
}
