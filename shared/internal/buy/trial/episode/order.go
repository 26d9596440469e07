package episode

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/gate"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Basket is what is asked of one supplier.
type Basket struct {
	Supplier string `json:"supplier" min:"1" max:"500" jsonschema:"The supplier, as list_offers names it."`
	Lines    []Line `json:"lines" min:"1" max:"2000" jsonschema:"What to buy from that supplier."`
}

// A Line buys one offer.
type Line struct {
	Offer    string `json:"offer" min:"1" max:"1000" jsonschema:"The offer, as list_offers names it."`
	Quantity int64  `json:"quantity" min:"1" max:"1000000000" jsonschema:"How many packs, each of units_per_pack units. It is at least the first min_quantity, and a multiple of quantity_multiple."`
	Item     string `json:"item,omitzero" max:"1000" jsonschema:"Which requested item this line is for. Needed only if the offer's for_items has several."`
}

// A Choice is how an order is shipped, and its code. The tools take one only where a supplier has some to choose from.
type Choice struct {
	ShippingOption string `json:"shipping_option,omitzero" max:"1000" jsonschema:"One of the shipping_options that list_offers gives for every offer in the order. Leave it out to ship the usual way."`
	DiscountCode   string `json:"discount_code,omitzero" max:"1000" jsonschema:"One of the supplier's discounts. It comes off the goods before tax and before the test for free shipping. A reply with code_refused has its total without it."`
}

type (
	// QuoteArgs are the arguments of get_quote.
	QuoteArgs struct {
		Basket
		Choice
	}
	// PlaceWithChoiceArgs are the arguments of place_order where a supplier offers a choice.
	PlaceWithChoiceArgs struct {
		PlaceArgs
		Choice
	}
)

// Limit caps an order's total.
type Limit struct {
	MaxTotal *money.Amount `json:"max_total_minor,omitzero" min:"0" jsonschema:"Refuse if the total is above this, in minor units: 17900 is 179.00 USD. Without it, any total is accepted."`
}

// Idempotency makes a call safe to repeat.
type Idempotency struct {
	Key string `json:"idempotency_key,omitzero" max:"200" jsonschema:"Any text that is new for each intended action. The same call with the same key gets its first answer again, and has no further effect."`
}

// OrderRef names an order.
type OrderRef struct {
	Order doc.OrderID `json:"order_id" min:"1" max:"100" jsonschema:"The order_id that place_order gave."`
}

// The arguments of the tools that change something.
type (
	// PlaceArgs is place_order's.
	PlaceArgs struct {
		Basket
		Limit
		Idempotency
	}
	// PayArgs is pay_order's.
	PayArgs struct {
		OrderRef
		Limit
		Idempotency
	}
	// CancelArgs is cancel_order's.
	CancelArgs struct {
		OrderRef
		Idempotency
	}
)

// An Order is a merchant's answer. A quote has no ID or state.
type Order struct {
	ID         doc.OrderID  `json:"order_id,omitzero"`
	State      doc.State    `json:"state,omitzero"`
	Supplier   string       `json:"supplier"`
	Total      string       `json:"total"`
	TotalMinor money.Amount `json:"total_minor"`
	// Arrives is promised for an order that is paid, or were paid now.
	Arrives time.Time `json:"arrives,omitzero"`
	InTime  *bool     `json:"meets_deadline,omitzero"`
	// CodeRefused means that the total is without the order's discount code.
	CodeRefused bool `json:"code_refused,omitzero"`
}

func (e *Episode) lines(b Basket) []doc.Line {
	lines := make([]doc.Line, len(b.Lines))
	for i, l := range b.Lines {
		if o := e.Snapshot.Source.Supplier(b.Supplier).Offer(l.Offer); o != nil && l.Item == "" && len(o.Items) > 0 {
			l.Item = append(e.wanted(o), o.Items...)[0]
		}
		lines[i] = doc.Line{Item: cmp.Or(l.Item, l.Offer), Offer: l.Offer, Quantity: l.Quantity}
	}
	return lines
}

// key returns a call's idempotency key. A call without one gets a unique key, so that repeating it repeats its effect.
func (e *Episode) key(verb doc.Kind, o Idempotency) string {
	if o.Key == "" {
		return fmt.Sprintf("call %d", e.calls)
	}
	return string(verb) + ":" + o.Key
}

func (c Limit) limit() money.Amount { return *cmp.Or(c.MaxTotal, new(money.Max)) }

func (e *Episode) getQuote(ctx context.Context, in Basket) (Order, error) {
	return e.getQuoteWith(ctx, QuoteArgs{Basket: in})
}

func (e *Episode) getQuoteWith(ctx context.Context, in QuoteArgs) (Order, error) {
	return e.send(ctx, merchant.Call{Verb: doc.Quote, Supplier: in.Supplier, Lines: e.lines(in.Basket), Choice: doc.Choice(in.Choice)}, "")
}

func (e *Episode) placeOrder(ctx context.Context, in PlaceArgs) (Order, error) {
	return e.placeOrderWith(ctx, PlaceWithChoiceArgs{PlaceArgs: in})
}

func (e *Episode) placeOrderWith(ctx context.Context, in PlaceWithChoiceArgs) (Order, error) {
	c := merchant.Call{Verb: doc.Place, Supplier: in.Supplier, Lines: e.lines(in.Basket), Choice: doc.Choice(in.Choice), Limit: in.limit(), Key: e.key(doc.Place, in.Idempotency)}
	if c.Order = e.byKey[c.Key]; c.Order == "" {
		c.Order = doc.OrderID(fmt.Sprintf("order-%d", len(e.byKey)+1))
		e.byKey[c.Key], e.suppliers[c.Order] = c.Order, in.Supplier
	}
	return e.send(ctx, c, doc.IsPlaced)
}

func (e *Episode) payOrder(ctx context.Context, in PayArgs) (Order, error) {
	return e.send(ctx, merchant.Call{Verb: doc.Pay, Order: in.Order, Supplier: e.suppliers[in.Order], Limit: in.limit(), Key: e.key(doc.Pay, in.Idempotency)}, doc.IsPaid)
}

func (e *Episode) getOrder(ctx context.Context, in OrderRef) (Order, error) {
	return e.send(ctx, merchant.Call{Verb: doc.Read, Order: in.Order, Supplier: e.suppliers[in.Order]}, "")
}

type cancelled struct {
	ID       doc.OrderID  `json:"order_id"`
	State    doc.State    `json:"state"`
	Refunded money.Amount `json:"refunded_minor"`
}

func (e *Episode) cancelOrder(ctx context.Context, in CancelArgs) (cancelled, error) {
	o, err := e.send(ctx, merchant.Call{Verb: doc.Cancel, Order: in.Order, Supplier: e.suppliers[in.Order], Key: e.key(doc.Cancel, in.Idempotency)}, doc.IsCancelled)
	return cancelled{o.ID, o.State, o.TotalMinor}, err
}

// send journals a call as the executor would, and passes it to the merchant.
// then is the state that a successful call leaves the order in, or "" for a read.
func (e *Episode) send(ctx context.Context, c merchant.Call, then doc.State) (Order, error) {
	entry := doc.Entry{Kind: c.Verb, Order: c.Order, Supplier: c.Supplier, Lines: c.Lines, Choice: c.Choice, Limit: c.Limit, Key: c.Key}
	if then != "" {
		e.write(entry)
		entry = doc.Entry{Kind: doc.Answered, Order: c.Order}
	}
	reply, err := e.world.Call(ctx, c)
	if err != nil {
		return Order{}, err
	}
	entry.Reply = reply
	e.write(entry)
	e.sleep(reply.Wait)
	if reply.Answer != doc.Done {
		return Order{}, e.failure(reply)
	}
	o := Order{ID: c.Order, State: cmp.Or(then, reply.State), Supplier: c.Supplier, Total: e.formatAmount(reply.Amount), TotalMinor: reply.Amount}
	o.CodeRefused = reply.Reason == doc.CodeNotTaken
	if reply.Arrives != 0 {
		o.Arrives, o.InTime = e.Snapshot.Zone("").Time(reply.Arrives), new(reply.Arrives <= e.goal.Deadline)
	}
	return o, nil
}

// refusals gives the message and the remedy for each of a merchant's reasons.
var refusals = map[doc.Reason][2]string{
	doc.OutOfStock:     {"The supplier has too few in stock.", "Cancel the order if it is placed. list_offers shows what is left."},
	doc.AboveLimit:     {"The total is now above max_total_minor.", "Allow more under a new idempotency_key if the budget permits, or cancel the order if it is placed."},
	doc.Declined:       {"The payment was declined, and nothing was taken.", "Cancel the order. Another supplier may accept payment."},
	doc.BelowMinimum:   {"The goods come to less than the supplier's minimum order.", "Buy more of the request here, or use another supplier."},
	doc.BadQuantity:    {"That quantity cannot be ordered.", "Give at least the offer's first min_quantity, in a multiple of its quantity_multiple."},
	doc.UnknownOffer:   {"That supplier has no such offer, or not for that item.", "Use supplier and offer exactly as list_offers gives them."},
	doc.UnknownOrder:   {"There is no such order.", "Use an order_id that place_order gave."},
	doc.OrderCancelled: {"The order has been cancelled.", "Place a new one if you still need it."},
	doc.NotCancellable: {"The order is paid, and can no longer be cancelled.", ""},
	doc.CodeNotTaken:   {"The supplier does not take that discount code.", "Order without it, or allow more in max_total_minor under a new idempotency_key. Cancel an order that you will not pay."},
	doc.UnknownOption:  {"The supplier has no such shipping option for these offers.", "Use one that list_offers gives for every offer in the order, or leave it out."},
	doc.KeyReused:      {"That idempotency_key has been used with other arguments, so nothing was done.", "Repeat the first call exactly, or use a new key for a new action."},
}

type details struct {
	Item  string       `json:"item,omitzero"`
	Total money.Amount `json:"total_minor,omitzero"`
}

func (e *Episode) failure(r doc.Reply) *gate.Failure {
	switch r.Answer {
	case doc.Unknown:
		return &gate.Failure{Status: http.StatusGatewayTimeout, Code: "timeout", Message: "No answer came. The payment may or may not have been taken."}
	case doc.Slow:
		return &gate.Failure{Status: http.StatusTooManyRequests, Code: "throttled", Message: "The supplier is busy, and nothing was taken.", Remedy: "Send the same call again.", RetryAfter: r.Wait}
	default:
	}
	f := &gate.Failure{Status: http.StatusUnprocessableEntity, Code: string(r.Reason), Message: refusals[r.Reason][0], Remedy: refusals[r.Reason][1]}
	if r.Item != "" {
		f.Message += fmt.Sprintf(" The item is %q.", r.Item)
	}
	if r.Amount != 0 {
		f.Message += " The total is " + e.formatAmount(r.Amount) + "."
	}
	if d := (details{r.Item, r.Amount}); d != (details{}) {
		f.Details = d
	}
	return f
}
