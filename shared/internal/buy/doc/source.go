package doc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Source is the offers that match a request, with their suppliers' terms.
// Every price and amount in it is in the budget's currency.
type Source struct {
	// Suppliers is sorted by name.
	Suppliers []Supplier `json:"suppliers"`
}

// A Supplier is a shop, with what it sells of the request.
type Supplier struct {
	Name  string `json:"name"`
	Terms Terms  `json:"terms"`
	// Offers is sorted by ID.
	Offers []Offer `json:"offers"`
	// Quotes is sorted by [ShopQuote.Compare]. Only a supplier whose terms are Live has any.
	Quotes []ShopQuote `json:"quotes,omitempty"`
	// Refused is in the order in which the shop refused them. Only a supplier whose terms are Live has any.
	Refused []RefusedOrder `json:"refused,omitempty"`
}

// Terms apply to each order from one supplier. Thresholds compare with the
// cost of the goods, before shipping and tax, and are reached at equality.
type Terms struct {
	Shipping         money.Amount  `json:"shipping"`
	FreeShippingOver *money.Amount `json:"free_shipping_over,omitzero"`
	MinimumOrder     money.Amount  `json:"minimum_order,omitzero"`
	// UsualShipping is the supplier's name, if it has one, for the way of shipping
	// that Shipping, FreeShippingOver and each offer's Delivery describe.
	UsualShipping string `json:"usual_shipping,omitzero"`
	// ShippingOptions are its other ways, sorted by name.
	ShippingOptions []ShippingOption `json:"shipping_options,omitempty"`
	// Discounts is sorted by code. An order may use one.
	Discounts []Discount `json:"discounts,omitempty"`
	// Tax is a percentage of shipping and of the goods less their discount. Absent is not the same as
	// "0": the report then says that tax is not included.
	Tax money.Decimal `json:"tax,omitzero"`
	// DeliversBy is the time at the destination by which a day's deliveries
	// are in. Absent, it is the end of the day.
	DeliversBy *calendar.Clock `json:"delivers_by,omitzero"`
	// Cutoff is the last time, in Timezone, at which a payment ships that day.
	Cutoff *calendar.Clock `json:"cutoff,omitzero"`
	// Timezone is the request's when absent.
	Timezone    string        `json:"timezone,omitzero"`
	WorkingDays calendar.Week `json:"working_days,omitzero"`
	// Holidays is sorted.
	Holidays []calendar.Date `json:"holidays,omitempty"`
	// Cancellable means that a paid order can be undone until it arrives.
	Cancellable bool `json:"cancellable,omitzero"`
	// PayDespite lists, sorted, which of [LowTotal] and [UnclearDelivery] do not keep an order from being paid.
	PayDespite []Reason `json:"pay_despite,omitempty"`
	// DeliveryTyped means that a supplier whose terms were learnt from its checkout was also given a delivery time.
	DeliveryTyped bool `json:"delivery_typed,omitzero"`
	// UCP is the merchant's base URL.
	UCP string `json:"ucp,omitzero"`
	// Live means that the terms were learnt from the shop's checkout, which was given the destination.
	Live bool `json:"live,omitzero"`
	// Ships means that a shop which was asked said that it ships, and is not Rehearsal's sandbox. It is paid only with a full address.
	Ships bool `json:"ships,omitzero"`
}

// An Offer is one thing that a supplier sells. Its prices, stock, minimum and
// multiple count offers, each of which holds Pack units.
type Offer struct {
	// ID is unique for the supplier, and the same however the catalog is ordered.
	ID    string `json:"id"`
	Title string `json:"title,omitzero"`
	URL   string `json:"url,omitzero"`
	// SKU is the code by which the supplier takes an order for it, where that is not
	// its ID. MPN is its maker's part number.
	SKU string `json:"sku,omitzero"`
	MPN string `json:"mpn,omitzero"`
	// Items names the request's items that it matches, sorted.
	Items []string `json:"items"`
	// Prices is sorted by From. The first From is the least that can be ordered.
	Prices []Price `json:"prices"`
	Sale   *Sale   `json:"sale,omitzero"`
	// Listed is the catalog's currency, where that is not the budget's.
	Listed   string `json:"listed,omitzero"`
	Pack     int64  `json:"pack"`
	Multiple int64  `json:"multiple"`
	// Stock is absent when it is untracked or covers [Snapshot.Most], so that
	// a large count can move without changing the source.
	Stock *int64 `json:"stock,omitzero"`
	// Shipping, when above the supplier's, is what an order with this offer pays instead.
	Shipping money.Amount `json:"shipping,omitzero"`
	// ListedShipping is the fee of an order with this offer, its own or the supplier's, as that
	// was given in the Listed currency. It is absent when the fee was given in any other.
	ListedShipping money.Decimal `json:"listed_shipping,omitzero"`
	Delivery       Delivery      `json:"delivery"`
	// Exceptions lists the shipping options that differ for this offer, sorted by name.
	Exceptions []OptionException `json:"option_exceptions,omitempty"`
	// ShipsAt is when a preorder's delivery time starts to count.
	ShipsAt calendar.Instant `json:"ships_at,omitzero"`
}

// A Price is what each offer costs in a line of at least From.
type Price struct {
	From int64         `json:"from"`
	Each money.Decimal `json:"each"`
	// Listed is Each as the catalog gave it, in the offer's listed currency.
	Listed money.Decimal `json:"listed,omitzero"`
}

// A Sale is a price that holds, where it is lower, from From until just
// before Until. Either end may be absent.
type Sale struct {
	Each   money.Decimal    `json:"each"`
	Listed money.Decimal    `json:"listed,omitzero"`
	From   calendar.Instant `json:"from,omitzero"`
	Until  calendar.Instant `json:"until,omitzero"`
}

// A Delivery is how long an offer takes from payment.
type Delivery struct {
	Unit  Unit          `json:"unit"`
	Count int64         `json:"count,omitzero"`
	Date  calendar.Date `json:"date,omitzero"`
	// A delivery on a date may also give its time of day. By is that time at the destination, and beats
	// the supplier's DeliversBy. At is the very instant, for a time that named its own offset.
	By calendar.Clock   `json:"by,omitzero"`
	At calendar.Instant `json:"at,omitzero"`
}

// A Unit is what a [Delivery] counts.
type Unit string

// The units.
const (
	Minutes      Unit = "minutes"
	Days         Unit = "days"          // the same local time, Count days on
	BusinessDays Unit = "business_days" // the end of the Count-th working day after it ships
	OnDate       Unit = "date"          // the end of Date, unless a time is given
)

// String is also a part of some offers' IDs. If it is reworded, undecided runs with such an offer are refused as changed.
func (d Delivery) String() string {
	switch d.Unit {
	case Minutes:
		if d.Count%60 == 0 {
			return fmt.Sprintf("%dh", d.Count/60)
		}
		return fmt.Sprintf("%d min", d.Count)
	case Days:
		return words.Count(d.Count, "day")
	case BusinessDays:
		return words.Count(d.Count, "business day")
	case OnDate:
		if d.At != 0 {
			return d.At.String()
		}
		if d.By != 0 {
			return d.Date.String() + " " + strings.TrimSuffix(d.By.String(), ":00")
		}
		return d.Date.String()
	}
	return ""
}

// Supplier returns the supplier with a name, or nil.
func (s *Source) Supplier(name string) *Supplier {
	return named(s.Suppliers, name, func(s *Supplier) string { return s.Name })
}

// Offer returns the offer with an ID, or nil. A nil supplier has no offers.
func (s *Supplier) Offer(id string) *Offer {
	if s == nil {
		return nil
	}
	low, high := 0, len(s.Offers)
	for low < high { // By index, since a search by value would copy each offer.
		middle := (low + high) / 2
		if s.Offers[middle].ID < id {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(s.Offers) || s.Offers[low].ID != id {
		return nil
	}
	return &s.Offers[low]
}

// Serves reports whether o will do for an item of the request.
func (o *Offer) Serves(item string) bool {
	_, ok := slices.BinarySearch(o.Items, item)
	return ok
}

// RoundUp returns the least quantity that can be ordered and is at least n.
func (o *Offer) RoundUp(n int64) int64 {
	n = max(n, o.Prices[0].From)
	return (n + o.Multiple - 1) / o.Multiple * o.Multiple
}

// Covering returns the least quantity that can be ordered and holds units.
func (o *Offer) Covering(units int64) int64 { return o.RoundUp((units + o.Pack - 1) / o.Pack) }
