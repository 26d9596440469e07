package receipt

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/cart"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
)

// A LineError is what is wrong with a journal, and on which line, counted from 1.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

type reading struct {
	*Basis
	*checker
}

// Read checks a journal against its basis, and returns its receipts. Its error is a [*LineError].
func Read(b *Basis, data []byte) (*Receipts, error) {
	var lines journal.Reader
	var entries []doc.Entry
	for lines.Reset(data); ; {
		var e doc.Entry
		err := lines.Next(&e)
		if errors.Is(err, io.EOF) && entries != nil {
			return FromEntries(b, entries, lines.Head())
		}
		if err != nil {
			// A fault in an earlier line comes first.
			_, earlier := b.check(entries)
			return nil, cmp.Or(earlier, error(&LineError{len(entries) + 1, err}))
		}
		entries = append(entries, e)
	}
}

// FromEntries is [Read] for a journal that has been decoded, and has at least one line.
func FromEntries(b *Basis, entries []doc.Entry, head canon.Hash) (*Receipts, error) {
	w, err := b.check(entries)
	if err != nil {
		return nil, err
	}
	all, err := (&reading{b, w}).summarise()
	if err != nil {
		return nil, &LineError{len(entries), err}
	}
	all.Head, all.Lines = head, len(entries)
	return all, nil
}

func (b *Basis) check(entries []doc.Entry) (*checker, error) {
	if len(entries) > 0 && (entries[0].Brief != b.BriefHash || entries[0].Snapshot != b.Snapshot.Hash) {
		return nil, &LineError{1, errOtherBrief}
	}
	return checkEntries(b.Plan, entries)
}

// version returns the receipts' version: the snapshot's, unless the journal has a line that the first version could not write.
func (r *reading) version() int {
	guessed := slices.ContainsFunc(r.receipts, func(c *orderHistory) bool { return merchant.IsGuess(c.receipt.Reason) })
	if guessed || r.byHand() || r.previous.Format == SettlementFormat {
		return doc.CurrentVersion
	}
	return r.Snapshot.Version()
}

func (r *reading) summarise() (*Receipts, error) {
	b, facts := r.Brief, r.facts()
	if r.previous.Format == SettlementFormat && r.previous.Reason != r.Result(facts.Orders) {
		return nil, errors.New("it is wrong about whether the purchase is complete")
	}
	all := &Receipts{
		Format: Format, Run: b.Run, Plan: r.Plan.ID, PlanHash: r.Plan.Hash, BriefHash: r.BriefHash, AppliedBy: r.first.Note,
		BeganAt: r.first.At.UTC(), UpdatedAt: facts.UpdatedAt, ByHand: facts.ByHand, State: facts.State, Bought: facts.Bought,
		Currency: r.Snapshot.Currency.Code, CurrencyDigits: r.Snapshot.Currency.Digits,
		Predicted: Figures{Spend: b.Results.Spend}, Actual: Figures{Spend: facts.Paid},
	}
	if b.Results.Arrival != nil {
		all.Predicted.Arrival = r.local(calendar.InstantOf(*b.Results.Arrival))
	}
	for _, a := range b.Approvals {
		all.Approvers = append(all.Approvers, a.Name)
	}
	if v := r.version(); v != doc.FirstVersion {
		all.Version = v
	}
	if !r.finished {
		all.Reserved = facts.InDoubt
		all.Says = "The plan is being applied. " + facts.SayPaid(all.Money())
		return all, nil
	}
	dated := true
	for _, c := range r.receipts {
		one := r.receipt(c, all.Approvers)
		all.Receipts = append(all.Receipts, one)
		all.Reserved = all.Reserved.Plus(one.Reserved)
		dated = dated && (one.Outcome != merchant.Applied || !one.Actual.Arrival.IsZero())
		if one.Actual.Arrival.After(all.Actual.Arrival) {
			all.Actual.Arrival = one.Actual.Arrival
		}
	}
	if all.Bought {
		all.LeftOut, all.Lost = r.unbought(all.Receipts)
	}
	if !all.Bought || !dated {
		all.Actual.Arrival = time.Time{}
	}
	r.addSentences(all, facts)
	return all, nil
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

func (r *reading) receipt(c *orderHistory, approvers []string) Receipt {
	e, facts := c.receipt, c.final()
	one := Receipt{
		Order: c.ID, Supplier: c.Supplier, Outcome: facts.Outcome, Reason: e.Reason, Item: e.Item, PlanHash: r.Plan.Hash, Approvers: approvers,
		Goods: r.Goods(c.Order), Predicted: Figures{Spend: c.Quoted}, Asked: e.Amount, Ref: e.Ref, Link: e.Link, Fallback: e.Fallback, Choice: c.Choice,
	}
	one.ShippingOption = cmp.Or(c.ShippingOption, r.Snapshot.Source.Supplier(c.Supplier).Terms.UsualShipping)
	if i := slices.IndexFunc(r.Brief.Results.Orders, func(o doc.OrderReport) bool { return o.ID == c.ID }); i >= 0 {
		one.Predicted.Arrival = r.local(calendar.InstantOf(r.Brief.Results.Orders[i].Arrives))
	}
	if one.Outcome == merchant.HandedOver {
		one.Cart, _ = cart.Of(r.Snapshot, c.Order) // The order's checklist says why there is none.
	}
	if one.Outcome == merchant.HandedOver && one.Link == "" {
		one.Shop = c.Endpoint
	}
	switch {
	case facts.Settled:
		r.showSettlements(c, &one)
	case e.State == merchant.Unknown:
		one.Reserved = e.Amount
	case c.paid && !c.cancelled:
		one.Actual = Figures{c.amount, r.local(e.Arrives)}
	}
	return one
}

func (r *reading) showSettlements(c *orderHistory, one *Receipt) {
	last := c.settled()
	one.SettledBy, one.Actual.Spend = last.Ref, last.Amount
	// What a merchant promised for a checkout that was given up says nothing of an order that was placed afterwards.
	sameCheckout := merchant.IsOpen(c.receipt.State)
	if one.Outcome == merchant.Applied && sameCheckout {
		one.Actual.Arrival = r.local(c.receipt.Arrives)
	}
	if last.Format != SettlementFormat {
		return
	}
	one.Link = "" // Nobody is to pay there any more.
	if last.Reference != "" || !sameCheckout {
		one.Ref = last.Reference
	}
	for _, e := range c.settlements {
		one.Settlements = append(one.Settlements, Settled{
			At: e.At.UTC(), By: e.Ref, Paid: e.State == merchant.Applied, Amount: e.Amount, Ref: e.Reference, Note: e.Note,
		})
	}
}
