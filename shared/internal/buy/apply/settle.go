package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Settlement is a person's word on an order that its merchant did not confirm as paid.
type Settlement struct {
	Order   doc.OrderID  `json:"order" minLength:"1" doc:"The id of one of the plan's orders, or its supplier's name"`
	Paid    bool         `json:"paid" doc:"Whether the merchant has kept a payment"`
	Amount  money.Amount `json:"amount,omitzero" minimum:"0" doc:"What was paid. Without it, the amount that was settled before, or else the total of a checkout that was left open"`
	Ref     string       `json:"ref,omitzero" maxLength:"200" doc:"The order's number, or another reference"`
	Note    string       `json:"note,omitzero" maxLength:"2000"`
	Confirm bool         `json:"confirm,omitzero" doc:"Record it although it was refused as amount_questioned or order_questioned"`
}

// check refuses a settlement that is not valid, whichever order it is for.
func (s Settlement) check() error {
	const longestRef, longestNote = 200, 8_000
	switch {
	case s.Amount < 0 || s.Amount > money.Max:
		return refusal.New(refusal.InvalidInput, "The amount is negative or impossibly large.").Then("Give what was paid.")
	case s.Amount != 0 && !s.Paid:
		return refusal.New(refusal.InvalidInput, "An order that was not paid has no amount.").Then("Leave the amount out, or say that it was paid.")
	case utf8.RuneCountInString(s.Ref) > longestRef || strings.ContainsFunc(strings.TrimSpace(s.Ref), unicode.IsControl):
		return refusal.New(refusal.InvalidInput, "The reference is not one line of at most %d characters.", longestRef).Then("Give the order's number, and put the rest in a note.")
	case len(s.Note) > longestNote:
		return refusal.New(refusal.InvalidInput, "The note is too long.").Then("Give one of at most 2,000 characters.")
	case !utf8.ValidString(s.Ref) || !utf8.ValidString(s.Note):
		return refusal.New(refusal.InvalidInput, "The reference or the note is not UTF-8 text.").Then("Type it again.")
	}
	return nil
}

// Settle journals a person's word on an order of a purchase that has finished. It sends nothing.
// A later settlement of an order corrects the earlier one, and a repeat writes nothing.
func (s *Store) Settle(ctx context.Context, org string, basis *receipt.Basis, by string, finding Settlement) error {
	for {
		b, err := s.readJournal(ctx, org, basis.Brief.Run)
		if err != nil {
			return err
		}
		line, err := s.settlement(ctx, org, basis, b.Entries, by, finding)
		if err != nil || line == nil {
			return err
		}
		tx := &transaction{}
		if finding.Paid {
			// A purchase that had bought nothing may have been dropped from the buyers of its goods, so add it again.
			tx, err = s.registerBuyer(ctx, org, basis, BeginOptions{ByHand: true})
			if err != nil {
				return err
			}
		}
		err = b.Journal.Append(ctx, line, tx.checks, tx.writes)
		if !checkFailed(err) && !errors.Is(err, durable.ErrLineTaken) {
			return err
		}
	}
}

// BeginByHand begins a purchase in which every starting order is handed over, so that s can be settled.
// It writes nothing if s would be refused.
func (s *Store) BeginByHand(ctx context.Context, org string, basis *receipt.Basis, o BeginOptions, finding Settlement) error {
	first := doc.Entry{By: merchant.Person, Kind: doc.Begin, Format: receipt.JournalFormat, Plan: basis.Plan.Hash}
	if _, err := s.settlement(ctx, org, basis, []doc.Entry{first}, o.By, finding); err != nil {
		return err
	}
	o.ByHand = true
	return s.Begin(ctx, org, basis, o)
}

// settlement returns the line that adds s to a journal, or nil if the journal says so already.
func (s *Store) settlement(ctx context.Context, org string, basis *receipt.Basis, entries []doc.Entry, by string, finding Settlement) (*doc.Entry, error) {
	run := basis.Brief.Run
	if err := finding.check(); err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, damaged(run, errors.New("its journal is missing"))
	}
	facts, err := receipt.ReadFacts(basis.Plan, entries)
	if err != nil {
		return nil, damaged(run, err)
	}
	if facts.State != receipt.Finished {
		return nil, refusal.New(refusal.NotReady, "The purchase of run %s has not finished, so a worker may still pay its orders.", run).
			Then("Wait for it. If it was cut off, apply it again to let it finish.")
	}
	order, err := findOrder(basis, facts, string(finding.Order))
	if err != nil {
		return nil, err
	}
	now, taken := facts.Order(order.ID)
	if finding.Paid && !finding.Confirm && now.Outcome != merchant.Applied {
		if err := s.questionOverlap(ctx, org, basis, order); err != nil {
			return nil, err
		}
	}
	switch {
	case now.Outcome == merchant.Applied && !now.Settled:
		return nil, refusal.New(refusal.AlreadyDecided, "%s confirmed that order %s is paid, so there is nothing to settle.", order.Supplier, order.ID).Then("See the run's receipts.")
	case !taken && !finding.Paid:
		return nil, refusal.New(refusal.InvalidInput, "Order %s is a fallback's, and was never taken up, so it counts as not paid already.", order.ID).Then("Settle it only if you bought it.")
	case finding.Paid && !finding.Confirm && !now.Open() && now.Outcome != merchant.Applied:
		if err := questionOrder(basis, facts, order); err != nil {
			return nil, err
		}
	}
	line := &doc.Entry{
		At: calendar.InstantOf(s.Now()), By: merchant.Person, Kind: merchant.Settled, Format: receipt.SettlementFormat,
		Order: order.ID, Supplier: order.Supplier, Reference: strings.TrimSpace(finding.Ref),
		Reply: doc.Reply{State: merchant.Held, Ref: by, Note: strings.TrimSpace(finding.Note)},
	}
	last := lastOutcome(entries, order.ID)
	if finding.Paid {
		line.State = merchant.Applied
		line.Amount, err = amountPaid(basis.Snapshot.Currency, order, last, finding)
		if err != nil {
			return nil, err
		}
		if last.State == merchant.Applied {
			line.Reference = cmp.Or(line.Reference, last.Reference)
		}
	}
	if repeats(line, last) {
		return nil, nil
	}
	others := slices.DeleteFunc(facts.Orders, func(o receipt.OrderFacts) bool { return o.ID == order.ID })
	line.Reason = basis.Result(append(others, receipt.OrderFacts{Order: order, Outcome: line.State}))
	return line, nil
}

// lastOutcome returns the last settlement of an order, or else its receipt, or else an empty entry.
func lastOutcome(entries []doc.Entry, id doc.OrderID) *doc.Entry {
	for i := len(entries) - 1; i >= 0; i-- {
		if e := &entries[i]; e.Order == id && (e.Kind == merchant.Settled || e.Kind == merchant.Receipt) {
			return e
		}
	}
	return &doc.Entry{}
}

func repeats(line, last *doc.Entry) bool {
	sameFacts := last.State == line.State && last.Amount == line.Amount && last.Reference == line.Reference
	return last.Kind == merchant.Settled && sameFacts && (line.Note == "" || line.Note == last.Note)
}

// amountPaid returns what s says was paid for an order. It refuses an amount that is missing or looks like a typing error.
func amountPaid(c money.Currency, order *doc.Order, last *doc.Entry, s Settlement) (money.Amount, error) {
	// The total of a checkout that was given up says nothing of what was paid afterwards.
	var known money.Amount
	if last.State != merchant.Held && last.State != merchant.Undone {
		known = last.Amount
	}
	const remedy = "Check the amount. If it is right, confirm it: --confirm at the command line."
	switch {
	case s.Amount == 0 && known == 0 && order.Quoted > 0 && last.State != merchant.Unknown:
		return 0, refusal.New(refusal.InvalidInput, "How much was paid for order %s? The plan was to pay %s %s.", order.ID, order.Supplier, c.Format(order.Quoted)).
			Then("Give the amount in %s, with shipping and tax: --amount at the command line.", c.Code)
	case s.Amount == 0 || s.Amount == known:
		return known, nil
	case s.Confirm:
	case s.Amount > order.Cap:
		return 0, refusal.New(refusal.AmountQuestioned, "%s is above the %s that was approved for order %s with %s, which was planned at %s.",
			c.Format(s.Amount), c.Format(order.Cap), order.ID, order.Supplier, c.Format(order.Quoted)).Then(remedy)
	case 2*s.Amount < order.Quoted:
		return 0, refusal.New(refusal.AmountQuestioned, "%s is less than half of the %s that order %s with %s was planned at.",
			c.Format(s.Amount), c.Format(order.Quoted), order.ID, order.Supplier).Then(remedy)
	}
	return s.Amount, nil
}
