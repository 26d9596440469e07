// Package quoted stores what shops answered at their checkouts, and derives their terms from it.
// It does no I/O, so the same answers always give the same terms.
package quoted

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Shop is a supplier that is asked, with all that it has answered. It is stored in a run's recipe.
type Shop struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	// IDsOnly means that it has no catalog, so the request's item names are used as its offer ids.
	IDsOnly bool `json:"ids_only,omitzero"`
	// Currency is the one in which it is asked.
	Currency string `json:"currency"`
	// Personal means that it would not quote without the buyer's name, email and phone.
	Personal bool `json:"personal,omitzero"`
	// Ships means that its profile says so, and that it is not Rehearsal's sandbox.
	Ships bool `json:"ships,omitzero"`
	// Limits holds, by offer, those of which it has fewer than were asked for.
	Limits    map[string]Limit `json:"limits,omitempty"`
	Exchanges []Exchange       `json:"exchanges,omitempty"`

	// Failure is a clause that says why it could not be asked, and Remedy a sentence.
	Failure, Remedy string `json:"-"`
	// Cart is the one that its profile announces, if any.
	Cart *doc.CartAddress `json:"-"`
	// Warnings are whole sentences about the asking itself.
	Warnings []string `json:"-"`
}

// A Limit is the largest quantity of an offer that a shop accepts, and how it refused more.
type Limit struct {
	Most    int64   `json:"most"`
	Refusal Refusal `json:"refusal"`
	Words   string  `json:"words,omitzero"`
}

// An Exchange is one checkout, from its opening to its cancelling.
type Exchange struct {
	Purpose  Purpose          `json:"purpose"`
	At       calendar.Instant `json:"at"`
	Question Question         `json:"question"`
	Answer   Answer           `json:"answer"`
	// Usual names the way of shipping that was the usual one when an order was asked for.
	Usual string `json:"usual,omitzero"`
	// Unexplained marks an order that the shop refused for a reason that no term expresses.
	Unexplained bool `json:"unexplained,omitzero"`
}

// Under returns an exchange's question with its shipping option as some terms name it. An order leaves
// the usual option unnamed, and later answers may have changed which option is the usual one.
func (e *Exchange) Under(t *doc.Terms) Question {
	q := e.Question
	q.ShippingOption = cmp.Or(q.ShippingOption, e.Usual)
	if q.ShippingOption == t.UsualShipping {
		q.ShippingOption = ""
	}
	return q
}

// A Purpose is why a checkout was opened.
type Purpose string

// The purposes.
const (
	Basket Purpose = "basket" // as much of every offer as the request could use
	Single Purpose = "single" // the least of one offer, for its own fee and time
	Search Purpose = "search" // a step towards a threshold or a minimum, or the try of a code
	Order  Purpose = "order"  // an order of a plan
)

// A Question is an order to put in a checkout. Its lines are sorted by offer.
type Question struct {
	Lines []doc.QuoteLine `json:"lines"`
	doc.Choice
}

// Same reports whether two questions are about one order.
func (q Question) Same(other Question) bool {
	return q.Choice == other.Choice && slices.Equal(q.Lines, other.Lines)
}

// Quantity returns how many of an offer the question asks for.
func (q Question) Quantity(offer string) int64 {
	if i := slices.IndexFunc(q.Lines, func(l doc.QuoteLine) bool { return l.Offer == offer }); i >= 0 {
		return q.Lines[i].Quantity
	}
	return 0
}

// An Answer is what a checkout showed. Its amounts are in its own Currency.
type Answer struct {
	// Refusal is set if the shop would not take the order. It may still have shown prices.
	Refusal Refusal `json:"refusal,omitzero"`
	// Offer is the one that the refusal seems to be about, and Words are the shop's.
	Offer string `json:"offer,omitzero"`
	Words string `json:"words,omitzero"`

	Currency string `json:"currency,omitzero"`
	Items    []Item `json:"items,omitempty"`
	// Ways is empty if the shop ships and has not said how. Total then lacks the shipping.
	Ways []Way `json:"ways,omitempty"`

	Goods    money.Amount `json:"goods,omitzero"`
	Discount money.Amount `json:"discount,omitzero"`
	Shipping money.Amount `json:"shipping,omitzero"`
	// Fees are the charges that are neither shipping nor tax. Tax is only what is added to the prices.
	Fees  money.Amount `json:"fees,omitzero"`
	Tax   money.Amount `json:"tax,omitzero"`
	Total money.Amount `json:"total,omitzero"`
	// CodeOff is what the question's code took off, or 0 if it was not applied.
	CodeOff money.Amount `json:"code_off,omitzero"`

	// WantsBuyer means that the shop asked who the buyer is.
	WantsBuyer bool `json:"-"`
}

// A Refusal is why a shop would not take an order.
type Refusal string

// The refusals.
const (
	UnknownID     Refusal = "unknown_id"
	Short         Refusal = "short"
	BelowMinimum  Refusal = "below_minimum"
	Undeliverable Refusal = "undeliverable"
	NoSuchWay     Refusal = "no_such_way"
	BadCode       Refusal = "bad_code"
	// Barred means that the shop wants something other than a different order, such as credentials.
	Barred Refusal = "barred"
	Other  Refusal = "other"
)

// An Item is a line of a checkout. Quantity counts whole units, and Cost is theirs before any discount.
type Item struct {
	Offer    string       `json:"offer"`
	Title    string       `json:"title,omitzero"`
	Quantity int64        `json:"quantity"`
	Cost     money.Amount `json:"cost"`
	// Scale is set if the checkout counts it in fractions of a unit: 2 means hundredths.
	Scale int `json:"scale,omitzero"`
}

// A Way is one way to ship a whole order. One with no name is the only way, or the cheapest for each parcel.
type Way struct {
	Name string       `json:"name,omitzero"`
	Fee  money.Amount `json:"fee"`
	// Delivery is absent if the shop gives no time that can be read.
	Delivery doc.Delivery `json:"delivery,omitzero"`
}

// Whole reports whether the answer's total is the full cost of the order, with shipping.
func (a *Answer) Whole() bool { return a.Refusal == "" && len(a.Ways) > 0 }

// Item returns the line for an offer, or nil.
func (a *Answer) Item(offer string) *Item {
	if i := slices.IndexFunc(a.Items, func(item Item) bool { return item.Offer == offer }); i >= 0 {
		return &a.Items[i]
	}
	return nil
}

// Way returns the way with a name, or nil.
func (a *Answer) Way(name string) *Way {
	if i := slices.IndexFunc(a.Ways, func(w Way) bool { return w.Name == name }); i >= 0 {
		return &a.Ways[i]
	}
	return nil
}

// Priced reports whether the shop has shown a price for an offer.
func (s *Shop) Priced(offer string) bool {
	return slices.ContainsFunc(s.Exchanges, func(e Exchange) bool { return e.Answer.Item(offer) != nil })
}

// Need returns how many of an offer would cover all the items that it will do for.
func Need(r *doc.Request, o *doc.Offer) (need int64) {
	for _, item := range r.Items {
		if o.Serves(item.Name) {
			need += o.Covering(item.Quantity)
		}
	}
	return min(need, doc.MaxQuantity)
}

// Contact names the parts of a destination that only a Personal shop is given.
func Contact(to doc.Destination) (parts []string) {
	for _, part := range [...][2]string{{"name", to.Name}, {"email", to.Email}, {"phone", to.Phone}} {
		if part[1] != "" {
			parts = append(parts, part[0])
		}
	}
	return parts
}

// Why returns a clause that says why a shop takes no order for an offer. Its subject is the shop.
func (l Limit) Why(offer string) string {
	switch l.Refusal {
	case UnknownID:
		return "does not know the id " + inQuotes(offer)
	case Short:
		return "has none of " + inQuotes(offer) + " to sell"
	case Undeliverable:
		return "does not deliver " + inQuotes(offer) + " to the destination"
	}
	return "refuses an order for " + inQuotes(offer) + Saying(l.Words)
}

// Saying returns a shop's words as they are added to a clause, or "" if there are none.
func Saying(words string) string {
	if words == "" {
		return ""
	}
	return " (" + inQuotes(words) + ")"
}

func inQuotes(words string) string { return `"` + words + `"` }
