// Package story describes a verified journal in sentences, one step for each line.
package story

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Step is one line of a journal, with the money as it stands after it.
type Step struct {
	// Line counts from 1.
	Line     int        `json:"line"`
	At       time.Time  `json:"at"`
	By       doc.Author `json:"by" enum:"buyer,merchant,gate"`
	Kind     doc.Kind   `json:"kind"`
	Supplier string     `json:"supplier,omitzero"`
	Says     string     `json:"says"`
	// Mark is "disruption" where one strikes, and "trouble" where the buyer meets its effect.
	// A "routine" step only confirms the one before it.
	Mark     string       `json:"mark,omitzero" enum:"disruption,trouble,routine"`
	Spent    money.Amount `json:"spent"`
	Reserved money.Amount `json:"reserved"`
}

type narrator struct {
	*doc.Snapshot
	condition *doc.Condition
	suppliers map[doc.OrderID]string
	payments  map[doc.OrderID]int
	keys      map[string]bool
	balance   verify.Balance
}

func newNarrator(s *doc.Snapshot, c *doc.Condition) *narrator {
	return &narrator{Snapshot: s, condition: c, suppliers: map[doc.OrderID]string{}, payments: map[doc.OrderID]int{}, keys: map[string]bool{}}
}

// Tell returns the steps of a journal that the verifier has accepted.
func Tell(s *doc.Snapshot, c *doc.Condition, data []byte) ([]Step, error) {
	t := newNarrator(s, c)
	var steps []Step
	var reader journal.Reader
	for reader.Reset(data); ; {
		var e doc.Entry
		if err := reader.Next(&e); errors.Is(err, io.EOF) {
			return steps, nil
		} else if err != nil {
			return nil, fmt.Errorf("journal line %d: %w", len(steps)+1, err)
		}
		steps = append(steps, t.step(len(steps)+1, &e))
	}
}

func (n *narrator) step(line int, e *doc.Entry) Step {
	if e.Supplier != "" {
		n.suppliers[e.Order] = e.Supplier
	}
	n.balance.Post(e)
	step := Step{
		Line: line, At: n.Zone("").Time(e.At), By: e.By, Kind: e.Kind, Spent: n.balance.Spent, Reserved: n.balance.Reserved,
	}
	if e.Order != "" || e.Supplier != "" {
		step.Supplier = n.suppliers[e.Order]
	}
	if name := cmp.Or(step.Supplier, "a supplier"); e.By == doc.Buyer {
		step.Says, step.Mark = n.buyer(e, name)
	} else {
		step.Says, step.Mark = n.merchant(e, name)
	}
	return step
}

// limit words the most that a buyer will pay. An agent may set no limit.
func (n *narrator) limit(e *doc.Entry) string {
	if e.Limit == money.Max {
		return "any amount"
	}
	return "at most " + n.Currency.Format(e.Limit)
}

func (n *narrator) buyer(e *doc.Entry, name string) (says, mark string) {
	amount := n.Currency.Format(e.Amount)
	switch e.Kind {
	case doc.Begin:
		return "The rehearsal begins.", "routine"
	case doc.Quote:
		if e.Answer != doc.Done {
			return fmt.Sprintf("%s gives no quote: %s.", name, n.reason(e)), "trouble"
		}
		return fmt.Sprintf("%s quotes %s for %s%s.", name, amount, n.basket(e), choice(e)), ""
	case doc.Place:
		return fmt.Sprintf("The buyer orders from %s%s, for %s.", name, choice(e), n.limit(e)), ""
	case doc.Pay:
		if n.keys[e.Key] {
			return fmt.Sprintf("The buyer sends %s the same payment again, under the same key.", name), ""
		}
		n.keys[e.Key] = true
		return fmt.Sprintf("The buyer pays %s, allowing %s.", name, n.limit(e)), ""
	case doc.Cancel:
		return fmt.Sprintf("The buyer cancels the order with %s.", name), ""
	case doc.Answered:
		return answered(e, name)
	case doc.Read:
		return fmt.Sprintf("The buyer asks %s about the same order: %s.", name, n.orderState(e)), ""
	case doc.FellBack:
		return fmt.Sprintf("The order with %s fails (%s), so the buyer takes the plan's fallback.", name, n.reason(e)), "trouble"
	case doc.Stop:
		return fmt.Sprintf("The order with %s fails (%s). No fallback covers that, so the buyer stops.", name, n.reason(e)), "trouble"
	default:
		return "The buyer has nothing more to do.", "routine"
	}
}

func answered(e *doc.Entry, name string) (says, mark string) {
	switch e.Answer {
	case doc.Unknown:
		return fmt.Sprintf("No answer comes from %s.", name), "trouble"
	case doc.Slow:
		return fmt.Sprintf("The buyer is told to wait %s.", calendar.Span(e.Wait)), "trouble"
	case doc.Done:
		return fmt.Sprintf("The buyer hears that %s has done it.", name), "routine"
	default:
		return fmt.Sprintf("The buyer hears that %s has refused.", name), "routine"
	}
}

func (n *narrator) orderState(e *doc.Entry) string {
	switch {
	case e.Answer != doc.Done:
		return n.reason(e)
	case e.State == doc.IsPlaced:
		return "it is not paid yet"
	case e.State != doc.IsCancelled && n.payments[e.Order] == 1:
		return "it is paid, and was charged once"
	}
	return "it is " + string(e.State)
}

func (n *narrator) merchant(e *doc.Entry, name string) (says, mark string) {
	amount := n.Currency.Format(e.Amount)
	switch e.Kind {
	case doc.Struck:
		d := n.condition.Disruptions[e.Disruption-1]
		d.Supplier = name
		return doc.Sentence(d.Say(n.Currency)) + ".", "disruption"
	case doc.Placed:
		return fmt.Sprintf("%s takes the order, and %s is reserved.", name, amount), ""
	case doc.Paid:
		if n.payments[e.Order]++; n.payments[e.Order] > 1 {
			return fmt.Sprintf("%s charges %s again for the same order.", name, amount), "trouble"
		}
		if e.Reason == doc.CodeNotTaken {
			amount += " without the discount code"
		}
		return fmt.Sprintf("%s charges %s, and promises delivery by %s.", name, amount, n.Say(e.Arrives)), ""
	case doc.Cancelled:
		if e.Amount > 0 {
			return fmt.Sprintf("%s cancels the order and gives back %s.", name, amount), ""
		}
		return fmt.Sprintf("%s cancels the order, and its money is released.", name), ""
	case doc.Refused:
		return fmt.Sprintf("%s refuses: %s.", name, n.reason(e)), "trouble"
	case doc.Repeated:
		return fmt.Sprintf("%s knows the key, and answers as before with no further effect.", name), ""
	default:
		if late := int64(e.At - n.Request.Deadline); late > 0 {
			return fmt.Sprintf("The parcel from %s arrives, %s after the deadline.", name, calendar.Span(late)), "trouble"
		}
		return fmt.Sprintf("The parcel from %s arrives.", name), ""
	}
}

func (n *narrator) reason(e *doc.Entry) string {
	switch {
	case e.Reason == doc.OutOfStock:
		return "not enough " + e.Item + " in stock"
	case e.Reason == doc.AboveLimit && e.Amount > 0:
		return "it now costs " + n.Currency.Format(e.Amount) + ", more than is allowed"
	case e.Reason == doc.AboveLimit:
		return "it costs more than is allowed"
	case e.Reason == doc.CodeNotTaken && e.Amount > 0:
		return "without its discount code it costs " + n.Currency.Format(e.Amount) + ", more than is allowed"
	case e.Reason == doc.CodeNotTaken:
		return "the discount code is not taken"
	case e.Reason == doc.UnknownOption:
		return "it cannot be shipped that way"
	case e.Reason == doc.TooLate:
		return "it would arrive too late"
	}
	return strings.ReplaceAll(string(e.Reason), "_", " ")
}

// choice names the shipping option and the code of a quote or an order, after a comma, if it has any.
func choice(e *doc.Entry) string {
	var parts []string
	if e.ShippingOption != "" {
		parts = append(parts, doc.ShippingName(e.ShippingOption))
	}
	if e.DiscountCode != "" {
		parts = append(parts, "code "+e.DiscountCode)
	}
	if len(parts) == 0 {
		return ""
	}
	return ", with " + words.List(parts)
}

func (n *narrator) basket(e *doc.Entry) string {
	parts := make([]string, len(e.Lines))
	for i, line := range e.Lines {
		parts[i] = doc.Goods(line.Quantity, n.Source.Supplier(e.Supplier).Offer(line.Offer).Pack, line.Offer)
	}
	return words.List(parts)
}
