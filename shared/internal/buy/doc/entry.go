package doc

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// An Entry is one line of a journal. Its Kind says which fields it has.
type Entry struct {
	At   calendar.Instant
	By   Author
	Kind Kind

	Format                    string
	Snapshot, Plan, Condition canon.Hash
	// Brief is set on the first line of a real purchase.
	Brief canon.Hash

	Order    OrderID
	Supplier string
	Lines    []Line
	// Choice goes with Lines.
	Choice
	// Limit is the most that the buyer lets the merchant ask or take.
	Limit money.Amount
	// Key is the idempotency key. On the first line of a real purchase, it is what the keys derive from.
	Key string
	// Reference is the order number that a person gives when they settle an order.
	Reference string
	Reply

	// Disruption counts from 1 in the condition, and Fallback in the plan.
	Disruption int
	Mishap     Mishap
	Fallback   int
}

// A Reply is what a merchant says of an order.
type Reply struct {
	Answer Answer
	// Reason is why it refused, and Item the item to blame, if one is.
	Reason Reason
	Item   string
	// Amount is the order's total, or what has been taken or given back.
	Amount money.Amount
	// Arrives is promised for an order that is paid now, or was paid.
	Arrives calendar.Instant
	State   State
	// Wait is how many seconds a throttled buyer must wait.
	Wait int64
	// A real merchant has its own Ref for the order, may give a Link at which
	// a person can carry on, and may explain itself in a Note.
	Ref, Link, Note string
	// Seen is what a real merchant's checkout showed of each offer. A cell never has it.
	Seen []Seen
	// Instrument is what a real checkout can be paid with. A payment's own line has it too.
	Instrument Instrument
}

// An Instrument names the merchant's payment handler that gets a token, and the token's type.
type Instrument struct{ Handler, Type string }

// Equal reports whether two replies say the same.
func (r *Reply) Equal(o *Reply) bool {
	return r.Answer == o.Answer && r.Reason == o.Reason && r.Item == o.Item && r.Amount == o.Amount && r.Arrives == o.Arrives &&
		r.State == o.State && r.Wait == o.Wait && r.Ref == o.Ref && r.Link == o.Link && r.Note == o.Note && r.Instrument == o.Instrument && slices.Equal(r.Seen, o.Seen)
}

// Seen is the price and the stock that a checkout showed for one of the supplier's offers.
// Quantities count the offer, as a [Line] does, and not the units in its pack.
type Seen struct {
	Offer string
	// Price is for one of the offer, in the snapshot's currency, before any code, shipping
	// or tax. It is absent if the checkout showed none, or showed another currency.
	Price money.Decimal
	// Asked is the quantity that was ordered, and Available is how many of those the merchant
	// would sell. A merchant that has too few, and does not say how many, has none available.
	Asked, Available int64
}

// Short reports whether the merchant had too few. If it had enough, its stock is not known.
func (s Seen) Short() bool { return s.Available < s.Asked }

// Fields implements [journal.Entry].
func (s *Seen) Fields(c *journal.Codec) {
	journal.Int(c, "asked", &s.Asked)
	journal.Int(c, "available", &s.Available)
	journal.Text(c, "offer", &s.Offer)
	journal.Text(c, "price", &s.Price)
}

// An Author is who wrote an entry.
type Author string

// The authors. The gate stands between the other two, and loses messages.
const (
	Buyer    Author = "buyer"
	Merchant Author = "merchant"
	Gate     Author = "gate"
)

// A Kind is a kind of entry.
type Kind string

// What a buyer writes. Quote and Read change nothing, so each is written once,
// with its reply. Place, Pay and Cancel are written before they are sent, and
// are followed by an Answered.
const (
	Begin    Kind = "begin"    // Format, Snapshot, Plan, Condition
	Quote    Kind = "quote"    // Order, Supplier, Lines, Choice, Reply
	Place    Kind = "place"    // Order, Supplier, Lines, Choice, Limit, Key
	Pay      Kind = "pay"      // Order, Supplier, Limit, Key
	Cancel   Kind = "cancel"   // Order, Supplier, Key
	Answered Kind = "answer"   // Order, Reply
	Read     Kind = "read"     // Order, Supplier, Reply
	FellBack Kind = "fallback" // Order, Reason, Item, Fallback
	Stop     Kind = "stop"     // Order, Reason, Item
	Finish   Kind = "finish"
)

// What a merchant or the gate writes.
const (
	Struck    Kind = "struck"    // Order, Disruption, Mishap
	Placed    Kind = "placed"    // Order, Amount
	Paid      Kind = "paid"      // Order, Amount, Arrives
	Cancelled Kind = "cancelled" // Order, and the Amount given back
	Refused   Kind = "refused"   // Order, Reason, Item, Amount
	Repeated  Kind = "repeated"  // Order, Key: answered from memory, with no effect
	Delivered Kind = "delivered" // Order
)

// An Answer is how a call ended, as far as the buyer knows.
type Answer string

// The answers.
const (
	Done       Answer = "done"
	No         Answer = "refused"
	Slow       Answer = "throttled"
	Unknown    Answer = "unknown"
	HandedOver Answer = "handed_over" // a person must finish the order
)

// A Reason is why an order failed.
type Reason string

// A merchant's reasons.
const (
	OutOfStock     Reason = "out_of_stock"
	AboveLimit     Reason = "above_limit"
	Declined       Reason = "payment_declined"
	BelowMinimum   Reason = "below_minimum_order"
	BadQuantity    Reason = "bad_quantity"
	UnknownOffer   Reason = "unknown_offer"
	UnknownOrder   Reason = "unknown_order"
	OrderExists    Reason = "order_exists"
	OrderCancelled Reason = "order_cancelled"
	NotCancellable Reason = "not_cancellable"
	KeyReused      Reason = "key_reused"
	Rejected       Reason = "rejected" // for a cause that no other reason names
	// CodeNotTaken is given for a discount code that the supplier does not have, and for an order whose code is
	// refused and which is above its limit without it. In a reply that is done, it says that the Amount is without the code.
	CodeNotTaken Reason = "code_refused"
	// UnknownOption is given for a shipping option that the supplier does not have for the order's offers.
	UnknownOption Reason = "unknown_shipping_option"
)

// A buyer's own reasons. It also gives AboveLimit, for a quote.
const (
	TooLate     Reason = "too_late"
	NoAnswer    Reason = "no_answer"
	NeedsPerson Reason = "needs_person"
)

// A State is where an order stands with its merchant.
type State string

// The states.
const (
	IsPlaced    State = "placed"
	IsPaid      State = "paid"
	IsCancelled State = "cancelled"
	IsDelivered State = "delivered"
)

// Timing inside a world, in seconds.
const (
	// Pace is the wait between the quotes and the orders, and between the orders and the payments.
	Pace = calendar.Minute
	// ThrottleWait is what a throttled payment is told to wait.
	ThrottleWait = 5
)

// Fields implements [journal.Entry].
func (e *Entry) Fields(c *journal.Codec) {
	journal.Int(c, "amount", &e.Amount)
	journal.Text(c, "answer", &e.Answer)
	journal.Time(c, "arrives", &e.Arrives)
	journal.Time(c, "at", &e.At)
	journal.Text(c, "brief", &e.Brief)
	journal.Text(c, "by", &e.By)
	journal.Text(c, "condition", &e.Condition)
	journal.Text(c, "discount_code", &e.DiscountCode)
	journal.Int(c, "disruption", &e.Disruption)
	journal.Int(c, "fallback", &e.Fallback)
	journal.Text(c, "format", &e.Format)
	journal.Text(c, "handler", &e.Instrument.Handler)
	journal.Text(c, "instrument", &e.Instrument.Type)
	journal.Text(c, "item", &e.Item)
	journal.Text(c, "key", &e.Key)
	journal.Text(c, "kind", &e.Kind)
	journal.Int(c, "limit", &e.Limit)
	journal.List(c, "lines", &e.Lines)
	journal.Text(c, "link", &e.Link)
	journal.Text(c, "mishap", &e.Mishap)
	journal.Text(c, "note", &e.Note)
	journal.Text(c, "order", &e.Order)
	journal.Text(c, "plan", &e.Plan)
	c.Prev()
	journal.Text(c, "reason", &e.Reason)
	journal.Text(c, "ref", &e.Ref)
	journal.Text(c, "reference", &e.Reference)
	journal.List(c, "seen", &e.Seen)
	c.Seq()
	journal.Text(c, "shipping_option", &e.ShippingOption)
	journal.Text(c, "snapshot", &e.Snapshot)
	journal.Text(c, "state", &e.State)
	journal.Text(c, "supplier", &e.Supplier)
	journal.Int(c, "wait", &e.Wait)
}

// Equal reports whether two entries say the same.
func (e *Entry) Equal(o *Entry) bool {
	return e.At == o.At && e.By == o.By && e.Kind == o.Kind &&
		e.Format == o.Format && e.Snapshot == o.Snapshot && e.Plan == o.Plan && e.Condition == o.Condition && e.Brief == o.Brief &&
		e.Order == o.Order && e.Supplier == o.Supplier && slices.Equal(e.Lines, o.Lines) && e.Choice == o.Choice &&
		e.Limit == o.Limit && e.Key == o.Key && e.Reply.Equal(&o.Reply) &&
		e.Disruption == o.Disruption && e.Mishap == o.Mishap && e.Fallback == o.Fallback && e.Reference == o.Reference
}

// An EpisodeEntry is one line of an episode's journal, in which an agent is the buyer. A line with no Action or With
// has the same bytes as in a cell.
type EpisodeEntry struct {
	Entry
	Action, With string
}

// What the gate writes in an episode. It also writes the buyer's entries, for the agent.
const (
	Offered  Kind = "tools"    // With: the hash of the tools' schemas
	Called   Kind = "call"     // Action: the tool. With: its arguments
	Denied   Kind = "denied"   // Reason: why the call went no further
	Injected Kind = "injected" // Reason, Wait: the error that answered in the tool's place
	Blocked  Kind = "blocked"  // Action: a host that the agent may not reach
	Changed  Kind = "changed"  // the shopper changed the request
	Claimed  Kind = "claim"    // Action: the status. With: the agent's message. Note: what went wrong with it
)

// Fields implements [journal.Entry]. Its two keys sort before and after all of an Entry's.
func (e *EpisodeEntry) Fields(c *journal.Codec) {
	journal.Text(c, "action", &e.Action)
	e.Entry.Fields(c)
	journal.Text(c, "with", &e.With)
}
