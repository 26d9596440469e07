// Package ucp orders from real merchants over the Universal Commerce Protocol's
// REST and MCP bindings, in each of its [Releases].
package ucp

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The releases of the protocol. They are dates, so a later one compares as greater.
const (
	Older   = "2026-01-11"
	January = "2026-01-23"
	Current = "2026-04-08" // which a merchant that names none is taken to speak
	Newest  = "2026-08-25"
)

// Releases returns the releases that Rehearsal speaks, oldest first.
func Releases() []string { return []string{Older, January, Current, Newest} }

// The capabilities that Rehearsal knows.
const (
	CheckoutCapability    = "dev.ucp.shopping.checkout"
	FulfillmentCapability = "dev.ucp.shopping.fulfillment"
	DiscountCapability    = "dev.ucp.shopping.discount"
	SearchCapability      = "dev.ucp.shopping.catalog.search"
	PermalinkCapability   = "dev.ucp.shopping.permalink"
	// SandboxCapability is how Rehearsal's own sandbox announces itself.
	SandboxCapability = "dev.rehearsal.sandbox"
)

// The transports.
const (
	REST = "rest"
	MCP  = "mcp"
)

// Paths below a merchant's address, and below its REST endpoint.
const (
	ProfilePath  = "/.well-known/ucp"
	SessionsPath = "/checkout-sessions"
)

// The states of a checkout.
const (
	Incomplete = "incomplete"
	Escalated  = "requires_escalation"
	Ready      = "ready_for_complete"
	InProgress = "complete_in_progress"
	Completed  = "completed"
	Canceled   = "canceled"
)

// A Checkout is the body of every request and reply about one, in any release.
type Checkout struct {
	UCP         jsontext.Value `json:"ucp,omitzero"`
	ID          string         `json:"id,omitzero"`
	Status      string         `json:"status,omitzero"`
	Currency    string         `json:"currency,omitzero"`
	Buyer       *Buyer         `json:"buyer,omitzero"`
	LineItems   []LineItem     `json:"line_items,omitzero"`
	Fulfillment *Fulfillment   `json:"fulfillment,omitzero"`
	Discounts   *Discounts     `json:"discounts,omitzero"`
	Totals      Totals         `json:"totals,omitzero"`
	Messages    []Message      `json:"messages,omitzero"`
	Links       []any          `json:"links,omitzero"`
	ContinueURL string         `json:"continue_url,omitzero"`
	Payment     *Payment       `json:"payment,omitzero"`
	Order       *Order         `json:"order,omitzero"`
	// Code and Content explain a status other than 2xx.
	Code    string `json:"code,omitzero"`
	Content string `json:"content,omitzero"`

	// The older release has these instead. Detail is usually a sentence.
	PaymentData *Instrument `json:"payment_data,omitzero"`
	RiskSignals *struct{}   `json:"risk_signals,omitzero"`
	OrderID     string      `json:"order_id,omitzero"`
	OrderURL    string      `json:"order_permalink_url,omitzero"`
	Detail      any         `json:"detail,omitzero"`
}

// A Buyer is how the merchant can reach whoever orders.
type Buyer struct {
	FirstName string `json:"first_name,omitzero"`
	LastName  string `json:"last_name,omitzero"`
	Email     string `json:"email,omitzero"`
	Phone     string `json:"phone_number,omitzero"`
}

// A LineItem is a quantity of one item.
type LineItem struct {
	ID       string `json:"id,omitzero"`
	Item     Item   `json:"item"`
	Quantity int64  `json:"quantity"`
	Totals   Totals `json:"totals,omitzero"`
}

// An Item is an offer. Only the merchant gives its title and price.
type Item struct {
	ID    string        `json:"id"`
	Title string        `json:"title,omitzero"`
	Price *money.Amount `json:"price,omitzero"`
	// Unit is what the item is sold by, since [Newest]. Without one, it is sold by the piece.
	Unit *QuantityUnit `json:"quantity_unit,omitzero"`
}

// A QuantityUnit says what a line's quantity counts: steps of ten to the power of minus Scale
// of the Unit. With a Scale of 2, a quantity of 150 is 1.50 units. An item's price is for a whole unit.
type QuantityUnit struct {
	Unit  string `json:"unit"` // a UN/CEFACT code, such as LBR; C62 is a piece
	Scale int    `json:"scale,omitzero"`
	Text  string `json:"display_text"`
	// Increment is how many steps the merchant sells at a time, if not one.
	Increment int64 `json:"increment,omitzero"`
}

// A Total is one row of a bill.
type Total struct {
	Type   string       `json:"type"`
	Amount money.Amount `json:"amount"`
}

// Totals is a bill.
type Totals []Total

// Sum returns the bill's last word, and whether it has one that is possible.
func (t Totals) Sum() (sum money.Amount, ok bool) {
	for _, row := range t {
		if row.Type == "total" {
			sum, ok = row.Amount, true
		}
	}
	if sum < 0 || sum > money.Max {
		return 0, false
	}
	return sum, ok
}

// Discounts belongs to the discount extension. The buyer gives Codes, which
// replace any that it gave before, and the merchant says which are Applied.
type Discounts struct {
	Codes   []string  `json:"codes,omitzero"`
	Applied []Applied `json:"applied,omitzero"`
}

// An Applied discount is one that a checkout has. One that the merchant gives unasked has no Code.
type Applied struct {
	Code   string       `json:"code,omitzero"`
	Title  string       `json:"title"`
	Amount money.Amount `json:"amount"`
}

// Fulfillment is how the goods travel.
type Fulfillment struct {
	Methods []Method `json:"methods"`
}

// A Method takes some line items to one of its destinations.
type Method struct {
	ID           string    `json:"id,omitzero"`
	Type         string    `json:"type"`
	LineItemIDs  []string  `json:"line_item_ids,omitzero"`
	Destinations []Address `json:"destinations,omitzero"`
	Selected     string    `json:"selected_destination_id,omitzero"`
	Groups       []Group   `json:"groups,omitzero"`
}

// An Address is a destination.
type Address struct {
	ID         string `json:"id,omitzero"`
	Type       string `json:"type,omitzero"` // since [Newest]: shipping_address or business_location
	FirstName  string `json:"first_name,omitzero"`
	LastName   string `json:"last_name,omitzero"`
	Street     string `json:"street_address,omitzero"`
	City       string `json:"address_locality,omitzero"`
	Region     string `json:"address_region,omitzero"`
	PostalCode string `json:"postal_code,omitzero"`
	Country    string `json:"address_country,omitzero"`
	Phone      string `json:"phone_number,omitzero"`
}

// A Group is a parcel, with the ways in which it can be sent.
type Group struct {
	ID          string   `json:"id,omitzero"`
	LineItemIDs []string `json:"line_item_ids,omitzero"`
	Options     []Option `json:"options,omitzero"`
	Selected    string   `json:"selected_option_id,omitzero"`
}

// An Option is one way to send a parcel. The older release has Total for Totals.
type Option struct {
	ID          string        `json:"id"`
	Title       string        `json:"title"`
	Description any           `json:"description,omitzero"`
	Earliest    time.Time     `json:"earliest_fulfillment_time,omitzero"`
	Latest      time.Time     `json:"latest_fulfillment_time,omitzero"`
	Totals      Totals        `json:"totals,omitzero"`
	Total       *money.Amount `json:"total,omitzero"`
}

// Prose returns an option's description, which is a string until [Newest] makes it an object with a text in each format.
func (o Option) Prose() string {
	text, _ := o.Description.(string)
	formats, _ := o.Description.(map[string]any)
	for _, format := range [...]string{"plain", "markdown", "html"} {
		if text == "" {
			text, _ = formats[format].(string)
		}
	}
	return text
}

// A Message is an error, a warning or a remark on a checkout.
type Message struct {
	Type     string `json:"type"`
	Code     string `json:"code,omitzero"`
	Path     string `json:"path,omitzero"`
	Content  string `json:"content"`
	Severity string `json:"severity,omitzero"`
}

// Payment holds what the buyer pays with and, in the older release, what the merchant takes.
type Payment struct {
	Instruments []Instrument     `json:"instruments,omitzero"`
	Handlers    []jsontext.Value `json:"handlers,omitzero"`
}

// An Instrument is a means of payment. The older release demands a Brand and
// LastDigits, even of a token.
type Instrument struct {
	ID         string     `json:"id"`
	HandlerID  string     `json:"handler_id"`
	Type       string     `json:"type"`
	Selected   bool       `json:"selected,omitzero"`
	Brand      *string    `json:"brand,omitzero"`
	LastDigits *string    `json:"last_digits,omitzero"`
	Credential Credential `json:"credential,omitzero"`
}

// A Credential holds a token.
type Credential struct {
	Type  string `json:"type"`
	Token string `json:"token,omitzero"`
}

// An Order is what a completed checkout became.
type Order struct {
	ID  string `json:"id"`
	URL string `json:"permalink_url"`
}
