package receipt

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Facts are the state of a purchase, finished or not. They follow from its plan and its journal alone.
type Facts struct {
	// State is [Applying], [Interrupted] or [Finished].
	State string
	// ByHand means that a person began it by settling an order, so nothing was ever sent.
	ByHand bool
	// Bought is [Receipts.Bought].
	Bought bool
	// Paid and InDoubt are the sums over Orders.
	Paid, InDoubt money.Amount
	// Orders has each order that was started.
	Orders    []OrderFacts
	UpdatedAt time.Time
}

// OrderFacts are the state of one order.
type OrderFacts struct {
	// Order is the plan's. Its Lines are the goods, counted in offers and not in units.
	*doc.Order
	// Outcome follows the last settlement. It is empty until the purchase has finished.
	Outcome doc.State
	// Reason and Item are why the order failed or was handed over, whatever was settled afterwards.
	Reason doc.Reason
	Item   string
	// Link is where its merchant said that a person can carry on, until somebody has settled it.
	Link string
	// Settled means that the outcome is a person's word.
	Settled bool
	// Paid is known to be paid. InDoubt may have been: a payment that has no
	// answer, or the price of an order that is in conflict or handed over.
	Paid, InDoubt money.Amount
}

// Open reports whether an order waits for a person to say what became of it.
func (o OrderFacts) Open() bool { return merchant.IsOpen(o.Outcome) }

// BoughtNothing reports whether the purchase has finished with no order paid, in doubt or left to a person.
func (f *Facts) BoughtNothing() bool {
	return f.State == Finished && !slices.ContainsFunc(f.Orders, func(o OrderFacts) bool { return o.Open() || o.Outcome == merchant.Applied })
}

// Order returns the facts of an order, and whether it was started.
func (f *Facts) Order(id doc.OrderID) (OrderFacts, bool) {
	i := slices.IndexFunc(f.Orders, func(o OrderFacts) bool { return o.ID == id })
	if i < 0 {
		return OrderFacts{}, false
	}
	return f.Orders[i], true
}

// ReadFacts returns the facts of a journal that has at least its first line. Its error is a [*LineError].
func ReadFacts(plan *doc.Plan, entries []doc.Entry) (*Facts, error) {
	w, err := checkEntries(plan, entries)
	if err != nil {
		return nil, err
	}
	return w.facts(), nil
}

func (w *checker) facts() *Facts {
	f := &Facts{State: Applying, ByHand: w.byHand(), UpdatedAt: w.previous.At.UTC()}
	orders := w.started
	if w.finished {
		f.State, f.Bought, orders = Finished, w.bought(), w.receipts
	}
	for _, c := range orders {
		one := c.soFar()
		if w.finished {
			one = c.final()
		}
		f.Orders = append(f.Orders, one)
		f.Paid = f.Paid.Plus(one.Paid)
		f.InDoubt = f.InDoubt.Plus(one.InDoubt)
	}
	return f
}

func (c *orderHistory) soFar() OrderFacts {
	one := OrderFacts{Order: c.Order}
	switch {
	case c.cancelled:
	case c.paid:
		one.Paid = cmp.Or(c.amount, c.asked)
	case c.paying || c.mayBePaid:
		one.InDoubt = cmp.Or(c.asked, c.Quoted)
	}
	return one
}

func (c *orderHistory) final() OrderFacts {
	one := OrderFacts{Order: c.Order, Outcome: c.outcome(), Reason: c.receipt.Reason, Item: c.receipt.Item, Settled: c.settled() != nil}
	if !one.Settled && !c.paid {
		one.Link = c.receipt.Link
	}
	switch {
	case one.Settled:
		one.Paid = c.settled().Amount
	case one.Outcome != merchant.Unknown && c.paid && !c.cancelled:
		one.Paid = c.amount
	case one.Open():
		one.InDoubt = cmp.Or(c.receipt.Amount, c.Quoted)
	}
	return one
}

func (w *checker) bought() bool {
	if w.previous.Format == SettlementFormat {
		return w.previous.Reason == merchant.Completes
	}
	paid := false
	for _, c := range w.receipts {
		switch outcome := c.outcome(); {
		case outcome == merchant.Applied:
			paid = true
		case outcome == merchant.Undone && c.receipt.Fallback != 0:
		case outcome == merchant.Held && w.goesWithout(c):
		default:
			return false
		}
	}
	return paid
}

// goesWithout reports whether an order was dropped by a fallback that adds nothing, since it held only optional items.
func (w *checker) goesWithout(c *orderHistory) bool {
	n := c.receipt.Fallback
	return n >= 1 && n <= len(w.plan.Fallbacks) && len(w.plan.Fallbacks[n-1].Add) == 0
}

// Result returns the Reason of a settlement that leaves a purchase with these orders. The purchase is complete when
// none is open and those that are paid hold every required item, since a person may have bought any of the plan's orders.
func (b *Basis) Result(orders []OrderFacts) doc.Reason {
	units := map[string]int64{}
	for _, o := range orders {
		if o.Open() {
			return ""
		}
		if o.Outcome != merchant.Applied {
			continue
		}
		for _, g := range b.Goods(o.Order) {
			units[g.Item] += g.Units
		}
	}
	short := func(item doc.Item) bool { return !item.Optional && units[item.Name] < item.Quantity }
	switch {
	case len(units) == 0:
		return merchant.NothingBought
	case slices.ContainsFunc(b.Snapshot.Request.Items, short):
		return ""
	}
	return merchant.Completes
}

// Goods returns the lines of one of the plan's orders, with what the snapshot says of their offers.
func (b *Basis) Goods(o *doc.Order) (goods []Goods) {
	for _, line := range o.Lines {
		offer := b.Snapshot.Source.Supplier(o.Supplier).Offer(line.Offer)
		goods = append(goods, Goods{Line: line, SKU: offer.SKU, Units: line.Quantity * offer.Pack, Title: offer.Title, URL: offer.URL})
	}
	return goods
}
