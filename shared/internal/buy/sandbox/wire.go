package sandbox

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// The messages here follow the specification's schemas. They share no type with
// the client, so that a field which one side misspells is missed by the other.

// The states of a checkout.
const (
	incomplete = "incomplete"
	escalated  = "requires_escalation"
	ready      = "ready_for_complete"
	completed  = "completed"
	canceled   = "canceled"
)

type object = map[string]any

type requestBody struct {
	ID        string `json:"id"`
	LineItems []struct {
		Item struct {
			ID   string `json:"id"`
			Unit *unit  `json:"quantity_unit"`
		} `json:"item"`
		Quantity int64 `json:"quantity"`
	} `json:"line_items"`
	Fulfillment struct {
		Methods []struct {
			Destinations []Destination `json:"destinations"`
			Selected     string        `json:"selected_destination_id"`
			Groups       []struct {
				Selected string `json:"selected_option_id"`
			} `json:"groups"`
		} `json:"methods"`
	} `json:"fulfillment"`
	Discounts struct {
		Codes []string `json:"codes"`
	} `json:"discounts"`
	Payment struct {
		Instruments []instrument `json:"instruments"`
	} `json:"payment"`
	// PaymentData is the instrument in release 2026-01-11.
	PaymentData instrument `json:"payment_data"`

	// A search of the catalog has these.
	Query      string `json:"query"`
	Pagination struct {
		Cursor string `json:"cursor"`
		Limit  int    `json:"limit"`
	} `json:"pagination"`
}

type instrument struct {
	Handler    string `json:"handler_id"`
	Type       string `json:"type"`
	Credential struct {
		Token string `json:"token"`
	} `json:"credential"`
}

// A Destination is a postal address, as the protocol writes one.
type Destination struct {
	ID         string `json:"id,omitzero"`
	Type       string `json:"type,omitzero"`
	FirstName  string `json:"first_name,omitzero"`
	LastName   string `json:"last_name,omitzero"`
	Street     string `json:"street_address,omitzero"`
	City       string `json:"address_locality,omitzero"`
	Region     string `json:"address_region,omitzero"`
	PostalCode string `json:"postal_code,omitzero"`
	Country    string `json:"address_country,omitzero"`
	Phone      string `json:"phone_number,omitzero"`
}

type checkout struct {
	UCP         object     `json:"ucp"`
	ID          string     `json:"id"`
	Status      string     `json:"status"`
	Currency    string     `json:"currency"`
	LineItems   []lineItem `json:"line_items"`
	Fulfillment object     `json:"fulfillment"`
	Discounts   object     `json:"discounts,omitzero"`
	Totals      []total    `json:"totals"`
	Messages    []message  `json:"messages,omitempty"`
	Links       []object   `json:"links"`
	ContinueURL string     `json:"continue_url,omitzero"`
	Payment     object     `json:"payment,omitzero"`
	Order       object     `json:"order,omitzero"`
	// The reference merchant of release 2026-01-11 has these in place of Order.
	OrderID  string `json:"order_id,omitzero"`
	OrderURL string `json:"order_permalink_url,omitzero"`
}

type lineItem struct {
	ID       string  `json:"id"`
	Item     item    `json:"item"`
	Quantity int64   `json:"quantity"`
	Totals   []total `json:"totals"`
}

type item struct {
	ID    string       `json:"id"`
	Title string       `json:"title"`
	Price money.Amount `json:"price"`
	Unit  *unit        `json:"quantity_unit,omitzero"`
}

// A unit says what a quantity counts: steps of 10^-Scale of it. A price is for a whole one.
type unit struct {
	Code  string `json:"unit"`
	Scale int    `json:"scale"`
	Text  string `json:"display_text"`
}

type total struct {
	Type   string       `json:"type"`
	Amount money.Amount `json:"amount"`
}

type option struct {
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Description any       `json:"description,omitzero"`
	Latest      time.Time `json:"latest_fulfillment_time,omitzero"`
	Totals      []total   `json:"totals"`
	// Total is the fee as the reference merchant of release 2026-01-11 gives it.
	Total *money.Amount `json:"total,omitzero"`
}

type message struct {
	Type     string `json:"type"`
	Code     string `json:"code"`
	Path     string `json:"path,omitzero"`
	Content  string `json:"content"`
	Severity string `json:"severity,omitzero"`
}
