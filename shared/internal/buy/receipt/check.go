package receipt

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A checker reads a journal line by line, and checks each against the plan.
type checker struct {
	plan   *doc.Plan
	orders map[doc.OrderID]*orderHistory
	// started is sorted by when each order was started, and receipts by when each got its receipt.
	started, receipts []*orderHistory
	first, previous   *doc.Entry
	finished          bool
}

// An orderHistory is what a journal shows of one order.
type orderHistory struct {
	*doc.Order
	payKey     string
	instrument doc.Instrument // of that payment, if the journal names it
	asked      money.Amount   // just before the last payment was sent
	// paying means that a payment awaits its answer, and mayBePaid that one
	// got no clear answer or that somebody else seems to have paid.
	paying, mayBePaid bool
	paid              bool
	amount            money.Amount // as paid
	cancelled         bool
	earlier           bool // it was paid or cancelled by an earlier purchase from the same brief
	receipt           *doc.Entry
	settlements       []*doc.Entry
}

func checkEntries(plan *doc.Plan, entries []doc.Entry) (*checker, error) {
	w := &checker{plan: plan, orders: map[doc.OrderID]*orderHistory{}}
	for i := range entries {
		if err := w.add(&entries[i]); err != nil {
			return nil, &LineError{i + 1, err}
		}
	}
	return w, nil
}

func (w *checker) byHand() bool { return w.first.By == merchant.Person }

func (w *checker) add(e *doc.Entry) (err error) {
	switch {
	case w.first == nil:
		err = w.begin(e)
	case w.finished != (e.Kind == merchant.Settled):
		err = errors.New("only a person's settlement follows the finish")
	case e.Kind == merchant.Settled:
		err = w.settle(e)
	default:
		err = w.step(e)
	}
	w.previous = e
	return err
}

func (w *checker) begin(e *doc.Entry) error {
	if e.Kind != doc.Begin || e.Format != JournalFormat || e.Plan != w.plan.Hash {
		return errOtherBrief
	}
	w.first = e
	w.start(w.plan.Start)
	if w.byHand() {
		w.finished = true
		for _, c := range w.started {
			w.leaveToPerson(c, merchant.HandedOver)
		}
	}
	return nil
}

var errOtherBrief = errors.New("it does not begin at this brief")

// leaveToPerson gives a receipt to an order that was never sent to its merchant.
func (w *checker) leaveToPerson(c *orderHistory, outcome doc.State) {
	c.receipt = &doc.Entry{Reply: doc.Reply{State: outcome, Reason: merchant.ByHand}}
	w.receipts = append(w.receipts, c)
}

func (w *checker) start(ids []doc.OrderID) {
	for _, id := range ids {
		if w.orders[id] == nil {
			w.orders[id] = &orderHistory{Order: w.plan.Order(id)}
			w.started = append(w.started, w.orders[id])
		}
	}
}

var errNotTakenUp = errors.New("its order is not one that the plan had taken up")

func (w *checker) step(e *doc.Entry) error {
	c := w.orders[e.Order]
	switch {
	case e.Kind == doc.Finish:
		w.finished = true
		if len(w.receipts) < len(w.orders) {
			return errors.New("an order has no receipt")
		}
		return nil
	case c == nil || e.Supplier != "" && e.Supplier != c.Supplier:
		return errNotTakenUp
	case len(w.receipts) > 0 && e.Kind != merchant.Receipt:
		return errors.New("a step follows the receipts")
	}
	switch e.Kind {
	case doc.Place:
		if !slices.Equal(e.Lines, c.Lines) {
			return errors.New("it orders other goods than the plan does")
		}
		if e.Choice != c.Choice {
			return errors.New("it names another shipping option or code than the plan does")
		}
	case doc.Pay:
		return c.pay(e, w.previous)
	case doc.Answered, doc.Read:
		c.recordReply(e, w.previous)
	case merchant.RecallPay, merchant.RecallCancel:
		c.recall(e)
	case doc.FellBack:
		if e.Fallback < 1 || e.Fallback > len(w.plan.Fallbacks) || w.plan.Fallbacks[e.Fallback-1].Order != e.Order {
			return errors.New("the plan has no such fallback")
		}
		w.start(w.plan.Fallbacks[e.Fallback-1].Add)
	case merchant.Receipt:
		if c.receipt != nil || !c.supports(e) {
			return errors.New("the receipt is repeated, or is not what the merchant's answers show")
		}
		c.receipt = e
		w.receipts = append(w.receipts, c)
	case doc.Cancel, doc.Stop:
	default:
		return fmt.Errorf("%q is no step of a purchase", e.Kind)
	}
	return nil
}

// settle records a settlement. The person may have bought a fallback's order that no worker started.
func (w *checker) settle(e *doc.Entry) error {
	current := e.Format == SettlementFormat
	if current && w.orders[e.Order] == nil && w.plan.Index(e.Order) >= 0 {
		w.start([]doc.OrderID{e.Order})
		w.leaveToPerson(w.orders[e.Order], merchant.Held)
	}
	c := w.orders[e.Order]
	switch {
	case c == nil || e.Supplier != "" && e.Supplier != c.Supplier:
		return errNotTakenUp
	case !current && (c.outcome() != merchant.Unknown || e.Format != "" || w.previous.Format == SettlementFormat):
		return errors.New("it settles what is not unknown")
	case c.receipt.State == merchant.Applied:
		return errors.New("it settles an order that its merchant confirmed as paid")
	case e.State != merchant.Applied && e.State != merchant.Held, e.State == merchant.Held && e.Amount != 0, e.Amount < 0:
		return errors.New("it says neither what was paid nor that nothing was")
	}
	c.settlements = append(c.settlements, e)
	return nil
}

func (c *orderHistory) settled() *doc.Entry {
	if len(c.settlements) == 0 {
		return nil
	}
	return c.settlements[len(c.settlements)-1]
}

func (c *orderHistory) outcome() doc.State {
	last := c.settled()
	if last == nil || last.State == merchant.Held && c.receipt.State == merchant.Undone {
		return c.receipt.State
	}
	return last.State
}

func (c *orderHistory) pay(e, read *doc.Entry) error {
	switch {
	case c.paid || c.payKey != "" && c.payKey != e.Key || e.Key == "":
		return errors.New("it pays an order a second time")
	case read.Kind != doc.Read || read.Order != e.Order || read.State != doc.IsPlaced:
		return errors.New("it pays without reading the order first")
	case read.Amount > c.Cap || c.ArriveBy != 0 && read.Arrives > c.ArriveBy:
		return errors.New("it pays above the order's cap, or for a late delivery")
	case merchant.IsGuess(read.Reason):
		return errors.New("it pays for an order that was to be left to a person")
	case c.instrument != (doc.Instrument{}) && c.instrument != e.Instrument:
		return errors.New("it sends a payment again through another handler")
	case read.Reason == doc.UnknownOption:
		return errors.New("it pays for an order that would not be shipped as the plan says")
	}
	c.payKey, c.instrument = e.Key, e.Instrument
	c.asked = read.Amount
	c.paying = true
	return nil
}

func (c *orderHistory) recordReply(e, previous *doc.Entry) {
	answers := func(verb doc.Kind) bool { return e.Kind == doc.Answered && previous.Kind == verb }
	c.paying = false
	if answers(doc.Pay) && e.Answer == doc.Unknown || e.State == doc.IsPaid || e.State == merchant.IsPaying {
		c.mayBePaid = true
	}
	switch {
	case e.Answer != doc.Done:
	case answers(doc.Cancel) || e.State == doc.IsCancelled:
		c.cancelled = true
	case !c.paid && c.payKey != "" && (answers(doc.Pay) || e.State == doc.IsPaid || e.State == doc.IsDelivered):
		c.paid, c.amount = true, e.Amount
	}
}

// supports reports whether the merchant's replies agree with a receipt.
func (c *orderHistory) supports(e *doc.Entry) bool {
	stands := c.paid && !c.cancelled
	switch e.State {
	case merchant.Applied:
		return stands && (e.Amount == c.amount || c.amount == 0)
	case merchant.Held, merchant.Undone, merchant.HandedOver:
		return !stands
	case merchant.Unknown:
		return c.payKey != ""
	}
	return e.State == merchant.Conflict
}

// recall records whether the merchant remembers a key from an earlier purchase. If it
// remembers a payment's, the next read that shows the order paid confirms that payment.
func (c *orderHistory) recall(e *doc.Entry) {
	if e.Answer != doc.Done {
		return
	}
	c.earlier = true
	if e.Kind == merchant.RecallPay && c.payKey == "" {
		c.payKey = e.Key
	}
}
