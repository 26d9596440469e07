package receipt

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A LineError is what is wrong with a journal, and on which line, counted from 1.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// A course is what a journal shows of one order.
type course struct {
	*doc.Order
	payKey    string
	paid      bool
	amount    money.Amount // as paid
	cancelled bool
	receipt   *doc.Entry
	settled   *doc.Entry
}

type reading struct {
	*Basis
	courses  map[doc.OrderID]*course
	receipts []*course
	previous *doc.Entry
	finished bool
}

// Read checks a journal against its basis, and returns its receipts. Its error is a [*LineError].
func Read(b *Basis, data []byte) (*Receipts, error) {
	r := &reading{Basis: b, courses: map[doc.OrderID]*course{}}
	var lines journal.Reader
	lines.Reset(data)
	var first *doc.Entry
	for n := 1; ; n++ {
		e := new(doc.Entry)
		err := lines.Next(e)
		switch {
		case errors.Is(err, io.EOF) && first != nil:
			all := r.summarise(first)
			r.word(all)
			all.Head, all.Lines = lines.Head(), lines.Len()
			return all, nil
		case err == nil && first == nil:
			first, err = e, r.begin(e)
		case err == nil:
			err = r.take(e)
		}
		if err != nil {
			return nil, &LineError{n, err}
		}
		r.previous = e
	}
}

func (r *reading) begin(e *doc.Entry) error {
	if e.Kind != doc.Begin || e.Format != JournalFormat || e.Brief != r.BriefHash || e.Plan != r.Plan.Hash || e.Snapshot != r.Snapshot.Hash {
		return errors.New("it does not begin at this brief")
	}
	r.takeUp(r.Plan.Start)
	return nil
}

func (r *reading) takeUp(ids []doc.OrderID) {
	for _, id := range ids {
		if r.courses[id] == nil {
			r.courses[id] = &course{Order: r.Plan.Order(id)}
		}
	}
}

func (r *reading) take(e *doc.Entry) error {
	c := r.courses[e.Order]
	switch {
	case r.finished != (e.Kind == merchant.Settled):
		return errors.New("only a person's settlement follows the finish")
	case e.Kind == doc.Finish:
		if r.finished = true; len(r.receipts) < len(r.courses) {
			return errors.New("an order has no receipt")
		}
		return nil
	case c == nil || e.Supplier != "" && e.Supplier != c.Supplier:
		return errors.New("its order is not one that the plan had taken up")
	case len(r.receipts) > 0 && e.Kind != merchant.Receipt && e.Kind != merchant.Settled:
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
		return c.pay(e, r.previous)
	case doc.Answered, doc.Read:
		c.hear(e, r.previous)
	case doc.FellBack:
		if e.Fallback < 1 || e.Fallback > len(r.Plan.Fallbacks) || r.Plan.Fallbacks[e.Fallback-1].Order != e.Order {
			return errors.New("the plan has no such fallback")
		}
		r.takeUp(r.Plan.Fallbacks[e.Fallback-1].Add)
	case merchant.Receipt:
		if c.receipt != nil || !c.bears(e) {
			return errors.New("the receipt is repeated, or is not what the merchant's answers show")
		}
		c.receipt, r.receipts = e, append(r.receipts, c)
	case merchant.Settled:
		if c.receipt.State != merchant.Unknown || c.settled != nil || e.State != merchant.Applied && e.State != merchant.Held {
			return errors.New("it settles what is not unknown")
		}
		c.settled = e
	case doc.Cancel, doc.Stop:
	default:
		return fmt.Errorf("%q is no step of a purchase", e.Kind)
	}
	return nil
}

func (c *course) pay(e, look *doc.Entry) error {
	switch {
	case c.paid || c.payKey != "" && c.payKey != e.Key || e.Key == "":
		return errors.New("it pays an order a second time")
	case look.Kind != doc.Read || look.Order != e.Order || look.State != doc.IsPlaced:
		return errors.New("it pays without reading the order first")
	case look.Amount > c.Cap || c.ArriveBy != 0 && look.Arrives > c.ArriveBy:
		return errors.New("it pays above the order's cap, or for a late delivery")
	case look.Reason == doc.UnknownOption:
		return errors.New("it pays for an order that would not be shipped as the plan says")
	}
	c.payKey = e.Key
	return nil
}

func (c *course) hear(e, previous *doc.Entry) {
	answers := func(verb doc.Kind) bool { return e.Kind == doc.Answered && previous.Kind == verb }
	switch {
	case e.Answer != doc.Done:
	case answers(doc.Cancel) || e.State == doc.IsCancelled:
		c.cancelled = true
	case !c.paid && c.payKey != "" && (answers(doc.Pay) || e.State == doc.IsPaid || e.State == doc.IsDelivered):
		c.paid, c.amount = true, e.Amount
	}
}

// bears reports whether what passed with the merchant bears a receipt out.
func (c *course) bears(e *doc.Entry) bool {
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

func (r *reading) summarise(first *doc.Entry) *Receipts {
	b := r.Brief
	all := &Receipts{
		Format: Format, Run: b.Run, Plan: r.Plan.ID, PlanHash: r.Plan.Hash, BriefHash: r.BriefHash, AppliedBy: first.Note,
		BeganAt: first.At.UTC(), UpdatedAt: r.previous.At.UTC(), State: Applying,
		Currency: r.Snapshot.Currency.Code, CurrencyDigits: r.Snapshot.Currency.Digits, Predicted: Figures{Spend: b.Results.Spend},
	}
	if b.Results.Arrival != nil {
		all.Predicted.Arrival = r.local(calendar.InstantOf(*b.Results.Arrival))
	}
	for _, a := range b.Approvals {
		all.Approvers = append(all.Approvers, a.Name)
	}
	if v := r.Snapshot.Version(); v != doc.FirstVersion {
		all.Version = v
	}
	if !r.finished {
		return all
	}
	all.State, all.Bought = Finished, true
	dated, paid := true, false
	for _, c := range r.receipts {
		one := r.receipt(c, all.Approvers)
		all.Receipts = append(all.Receipts, one)
		all.Actual.Spend, all.Reserved = all.Actual.Spend.Plus(one.Actual.Spend), all.Reserved.Plus(one.Reserved)
		replaced := one.Outcome == merchant.Undone && one.Fallback != 0 || one.Outcome == merchant.Held && r.goesWithout(&one)
		all.Bought, paid = all.Bought && (one.Outcome == merchant.Applied || replaced), paid || one.Outcome == merchant.Applied
		dated = dated && (one.Outcome != merchant.Applied || !one.Actual.Arrival.IsZero())
		if one.Actual.Arrival.After(all.Actual.Arrival) {
			all.Actual.Arrival = one.Actual.Arrival
		}
	}
	if all.Bought = all.Bought && paid; all.Bought {
		all.LeftOut, all.Lost = r.unbought(all.Receipts)
	}
	if !all.Bought || !dated {
		all.Actual.Arrival = time.Time{}
	}
	return all
}

// goesWithout reports whether an order was dropped by a fallback that adds nothing, since it held only optional items.
func (r *reading) goesWithout(one *Receipt) bool {
	return one.Fallback >= 1 && one.Fallback <= len(r.Plan.Fallbacks) && len(r.Plan.Fallbacks[one.Fallback-1].Add) == 0
}

// unbought returns the optional items that are not paid for in full, by whether the plan set out to buy them.
func (r *reading) unbought(receipts []Receipt) (leftOut, lost []string) {
	planned, units := map[string]bool{}, map[string]int64{}
	for i := range receipts {
		one := &receipts[i]
		starts := slices.Contains(r.Plan.Start, one.Order)
		for _, g := range one.Goods {
			planned[g.Item] = planned[g.Item] || starts
			if one.Outcome == merchant.Applied {
				units[g.Item] += g.Units
			}
		}
	}
	for _, item := range r.Snapshot.Request.Items {
		switch {
		case !item.Optional || units[item.Name] >= item.Quantity:
		case planned[item.Name]:
			lost = append(lost, item.Name)
		default:
			leftOut = append(leftOut, item.Name)
		}
	}
	return leftOut, lost
}

// local returns an instant in the request's zone, or the zero time for none.
func (r *reading) local(at calendar.Instant) time.Time {
	if at == 0 {
		return time.Time{}
	}
	return r.Snapshot.Zone("").Time(at)
}

func (r *reading) receipt(c *course, approvers []string) Receipt {
	e := c.receipt
	one := Receipt{
		Order: c.ID, Supplier: c.Supplier, Outcome: e.State, Reason: e.Reason, Item: e.Item, PlanHash: r.Plan.Hash, Approvers: approvers,
		Predicted: Figures{Spend: c.Quoted}, Asked: e.Amount, Ref: e.Ref, Link: e.Link, Fallback: e.Fallback, Choice: c.Choice,
	}
	one.ShippingOption = cmp.Or(c.ShippingOption, r.Snapshot.Source.Supplier(c.Supplier).Terms.UsualShipping)
	for _, line := range c.Lines {
		offer := r.Snapshot.Source.Supplier(c.Supplier).Offer(line.Offer)
		one.Goods = append(one.Goods, Goods{Line: line, SKU: offer.SKU, Units: line.Quantity * offer.Pack, Title: offer.Title, URL: offer.URL})
	}
	if i := slices.IndexFunc(r.Brief.Results.Orders, func(o doc.OrderReport) bool { return o.ID == c.ID }); i >= 0 {
		one.Predicted.Arrival = r.local(calendar.InstantOf(r.Brief.Results.Orders[i].Arrives))
	}
	switch {
	case c.settled != nil:
		if one.Outcome, one.SettledBy = c.settled.State, c.settled.Ref; one.Outcome == merchant.Applied {
			one.Actual = Figures{c.settled.Amount, r.local(e.Arrives)}
		}
	case e.State == merchant.Unknown:
		one.Reserved = e.Amount
	case c.paid && !c.cancelled:
		one.Actual = Figures{c.amount, r.local(e.Arrives)}
	}
	return one
}
