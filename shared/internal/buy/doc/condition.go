package doc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// AsQuoted is the ID of the condition in which nothing goes wrong.
const AsQuoted = "as-quoted"

// A Condition is what goes wrong in a world.
type Condition struct {
	ID          string       `json:"id"`
	Role        Role         `json:"role"`
	Disruptions []Disruption `json:"disruptions"`
	Plan        string       `json:"plan,omitzero"`

	// Hash is set by [ReadConditions].
	Hash canon.Hash `json:"-"`
}

// A Role is what a condition's cells count for.
type Role string

// The roles.
const (
	Required Role = "required" // decides which plans qualify
	Stress   Role = "stress"   // informs
	Probe    Role = "probe"    // confirms one side of a breaking point
)

// A Disruption is one thing going wrong. It targets each order that is from
// Supplier and has an offer for Item; either, when absent, matches any.
type Disruption struct {
	Kind     Mishap `json:"kind"`
	Supplier string `json:"supplier,omitzero"`
	Item     string `json:"item,omitzero"`
	// Left is the stock that a stock-out leaves.
	Left int64 `json:"left,omitzero"`
	// A price rise has To, a price in the budget's currency, or Percent.
	To      money.Decimal `json:"to,omitzero"`
	Percent money.Decimal `json:"percent,omitzero"`
	// Delay is a late delivery's, in seconds.
	Delay int64 `json:"delay,omitzero"`
}

// A Mishap is a kind of disruption.
type Mishap string

// The kinds of disruption.
const (
	StockOut        Mishap = "stock_out"
	PriceRise       Mishap = "price_rise"
	LateDelivery    Mishap = "late_delivery"
	PaymentDeclined Mishap = "payment_declined"
	LostReply       Mishap = "lost_reply"
	LostRequest     Mishap = "lost_request"
	Throttled       Mishap = "throttled"
	CodeRefused     Mishap = "code_refused"
)

// Mishaps lists every kind of disruption.
var Mishaps = []Mishap{StockOut, PriceRise, LateDelivery, PaymentDeclined, LostReply, LostRequest, Throttled, CodeRefused}

// The sizes of disruptions that give none.
const (
	DefaultRise  money.Decimal = "25"
	DefaultDelay               = 24 * calendar.Hour
)

// InTransit reports whether m affects a message between buyer and supplier, and not the supplier itself.
func (m Mishap) InTransit() bool { return m == LostReply || m == LostRequest || m == Throttled }

// Touches reports whether d is aimed at one of a supplier's offers.
func (d *Disruption) Touches(supplier *Supplier, o *Offer) bool {
	return (d.Supplier == "" || d.Supplier == supplier.Name) && (d.Item == "" || o.Serves(d.Item))
}

// Targets reports whether d is aimed at any line of an order.
func (d *Disruption) Targets(supplier *Supplier, lines []Line) bool {
	return (d.Supplier == "" || d.Supplier == supplier.Name) &&
		slices.ContainsFunc(lines, func(line Line) bool { return d.Touches(supplier, supplier.Offer(line.Offer)) })
}

// Say describes d in a clause: "A sells out of tent".
func (d Disruption) Say(c money.Currency) string {
	supplier, item := cmp.Or(d.Supplier, "a supplier"), cmp.Or(d.Item, "everything")
	payment := "each payment"
	if d.Supplier != "" {
		payment = "the payment to " + d.Supplier
	}
	if d.Item != "" {
		payment += " for " + d.Item
	}
	switch d.Kind {
	case StockOut:
		if d.Left > 0 {
			return fmt.Sprintf("%s has only %s left of %s", supplier, words.Number(d.Left), item)
		}
		return fmt.Sprintf("%s sells out of %s", supplier, item)
	case PriceRise:
		if d.To != "" {
			return fmt.Sprintf("%s raises %s to %s", supplier, item, c.FormatPrice(d.To))
		}
		return fmt.Sprintf("%s raises %s by %s%%", supplier, item, d.Percent)
	case LateDelivery:
		return fmt.Sprintf("%s delivers %s late", supplier, strings.TrimSpace(d.Item+" "+calendar.Span(d.Delay)))
	case PaymentDeclined:
		return payment + " is declined"
	case CodeRefused:
		return supplier + " refuses the discount code"
	case LostReply:
		return "the reply to " + payment + " is lost"
	case LostRequest:
		return payment + " is lost on its way"
	case Throttled:
		return payment + " is told to wait"
	}
	return string(d.Kind)
}

// Say describes the condition in a sentence without its full stop.
func (c *Condition) Say(currency money.Currency) string {
	if len(c.Disruptions) == 0 {
		return "Nothing goes wrong"
	}
	clauses := make([]string, len(c.Disruptions))
	for i, d := range c.Disruptions {
		clauses[i] = d.Say(currency)
	}
	return Sentence(strings.Join(clauses, ", and "))
}

// Sentence capitalises a clause that starts with one of our own words.
// One that starts with somebody's name is left as they spell it.
func Sentence(clause string) string {
	for _, word := range [...]string{"the ", "each ", "a supplier ", "everything ", "nothing "} {
		if strings.HasPrefix(clause, word) {
			return strings.ToUpper(clause[:1]) + clause[1:]
		}
	}
	return clause
}

// Group returns a key that is the same for conditions with the same kinds of disruption at the same suppliers.
func (c *Condition) Group() string {
	var id string
	for i, d := range c.Disruptions {
		if i > 0 {
			id += "+"
		}
		id += string(d.Kind) + ":" + d.Supplier
	}
	return id
}
