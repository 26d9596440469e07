package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// An Overlap is the goods of an order for which other runs have paid.
type Overlap struct{ Items, Runs []string }

// Clause returns it in words that can end a sentence: "run R has paid for toner".
func (o Overlap) Clause() string {
	if len(o.Runs) == 1 {
		return fmt.Sprintf("run %s has paid for %s", o.Runs[0], words.Several(o.Items, "item"))
	}
	return fmt.Sprintf("runs %s have paid for %s", words.List(o.Runs), words.Several(o.Items, "item"))
}

// Overlaps returns those of a purchase's orders that, if paid, buy something a second time.
// It reads a snapshot only on its first look at a run.
func (d *Desk) Overlaps(ctx context.Context, org, run string) (map[doc.OrderID]Overlap, error) {
	own, others, err := d.holdings(ctx, org, run)
	if err != nil || own == nil {
		return nil, err
	}
	found := map[doc.OrderID]Overlap{}
	for _, o := range own.orders {
		if overlap := own.overlap(o.Order, others); overlap.Runs != nil {
			found[o.ID] = overlap
		}
	}
	return found, nil
}

// NoteOverlaps rewrites what a purchase's receipts say of some orders, so that none invites a second payment.
// The receipts in a bundle follow from their own journal alone, and never have this.
func NoteOverlaps(r *receipt.Receipts, overlaps map[doc.OrderID]Overlap) {
	for i := range r.Receipts {
		one := &r.Receipts[i]
		overlap, found := overlaps[one.Order]
		switch {
		case !found:
		case one.Outcome == merchant.HandedOver:
			one.Says = fmt.Sprintf("Do not place this order, since %s. Record it as not paid, unless you have paid it already.", overlap.Clause())
			one.Link, one.Shop, one.Cart = "", "", nil
		case one.Outcome == merchant.Applied:
			one.Says += fmt.Sprintf(" This is bought twice, since %s too.", overlap.Clause())
		default:
			one.Says += fmt.Sprintf(" Do not order it now, since %s.", overlap.Clause())
			if one.Outcome == merchant.Held || one.Outcome == merchant.Undone {
				one.Link = ""
			}
		}
	}
}

// questionTwice refuses to mark an order as paid, unless that is confirmed, if other runs have paid for its goods.
// It leaves all other faults of a settlement to [Desk.settlement].
func (d *Desk) questionTwice(ctx context.Context, org string, basis *receipt.Basis, entries []doc.Entry, s Settlement) error {
	order := newlyPaid(basis, entries, s)
	if order == nil || s.Confirm {
		return nil
	}
	// Keeping the run's identities now spares the search for its kin a second reading of the snapshot.
	if _, err := d.keptIdentities(ctx, org, basis.Brief.Run, func() (*receipt.Basis, error) { return basis, nil }); err != nil {
		return err
	}
	own, others, err := d.holdings(ctx, org, basis.Brief.Run)
	if refusal.Is(err, refusal.IncompleteEvidence) {
		return nil // What a person has paid is recorded even if the first purchase's evidence is gone.
	}
	if err != nil || own == nil {
		return err
	}
	overlap := own.overlap(order, others)
	if overlap.Runs == nil {
		return nil
	}
	return refusal.New(refusal.OrderQuestioned, "Order %s with %s would be a second purchase, since %s.", order.ID, order.Supplier, overlap.Clause()).
		Then("If there was only one payment, it is recorded already. If you paid both, confirm it: --confirm at the command line.")
}

// newlyPaid returns the order that a valid settlement marks as paid, or nil if there is none or it is paid already.
func newlyPaid(basis *receipt.Basis, entries []doc.Entry, s Settlement) *doc.Order {
	if !s.Paid || s.check() != nil || len(entries) == 0 {
		return nil
	}
	facts, err := receipt.ReadFacts(basis.Plan, entries)
	if err != nil || facts.State != receipt.Finished {
		return nil
	}
	order, err := findOrder(basis, facts, string(s.Order))
	if err != nil {
		return nil
	}
	if now, _ := facts.Order(order.ID); now.Outcome == merchant.Applied {
		return nil
	}
	return order
}

// overlap returns the items of which there would be more than was asked for, if an order were paid beside what others have paid.
func (h *holding) overlap(order *doc.Order, others []*holding) (found Overlap) {
	for _, line := range order.Lines {
		good := good{text.Fold(line.Item), offerKey(order, line)}
		units, need := h.units(good, func(o receipt.OrderFacts) bool { return o.ID != order.ID && isPaid(o) }, order)
		need = max(need, h.first.Units[good.item])
		var payers []string
		for _, other := range others {
			theirs, asked := other.units(good, func(o receipt.OrderFacts) bool {
				return isPaid(o) && !other.precedes(o.ID, h.first) && !h.precedes(order.ID, other.first)
			})
			if theirs > 0 {
				units, need = units+theirs, max(need, asked, other.first.Units[good.item])
				payers = append(payers, other.run)
			}
		}
		if payers != nil && units > need {
			found.Items, found.Runs = distinct(append(found.Items, line.Item)), distinct(slices.Concat(found.Runs, payers))
		}
	}
	return found
}

// A good is the same in two runs if it has the same item's name in both, or is the same offer.
type good struct{ item, offer string }

func isPaid(o receipt.OrderFacts) bool { return o.Outcome == merchant.Applied || o.Paid > 0 }

// units returns how many of a good are in the orders that count and in some more, and how many the run asked for.
// It counts no more than that, since what a pack or a minimum adds is not bought twice.
func (h *holding) units(g good, counts func(receipt.OrderFacts) bool, orders ...*doc.Order) (units, asked int64) {
	for _, o := range h.orders {
		if counts(o) {
			orders = append(orders, o.Order)
		}
	}
	for _, order := range orders {
		for _, line := range order.Lines {
			if item, offer := text.Fold(line.Item), offerKey(order, line); item == g.item || offer == g.offer {
				units += line.Quantity * h.Packs[offer]
				asked = max(asked, h.Units[item])
			}
		}
	}
	return min(units, asked), asked
}

// precedes reports whether another family set out to buy in the knowledge of an order, so that it is a repeat and no mistake.
// One that was applied then needed --buy-again. Nothing stops one that is made by hand, so there the order must be older than its rehearsal.
func (h *holding) precedes(id doc.OrderID, later *holding) bool {
	since, corrected := h.heldSince(id)
	byHand := len(later.entries) == 0 || later.entries[0].By == merchant.Person
	if since == 0 || later == h.first || byHand && later.repeats == h.first.run {
		return false
	}
	start := later.Rehearsed
	if !byHand {
		start = later.entries[0].At
	}
	// A journal counts whole seconds. Within one, the ids tell which run is the newer.
	return since < start || since == start && !corrected && h.run < later.run
}

// heldSince returns the time since which an order has been paid or open, or 0 if it is neither.
// corrected means that it counted as not paid before that.
func (h *holding) heldSince(id doc.OrderID) (since calendar.Instant, corrected bool) {
	if slices.ContainsFunc(h.orders, func(o receipt.OrderFacts) bool { return o.ID == id }) {
		since = h.entries[0].At
	}
	for _, e := range h.entries {
		switch {
		case e.Order != id || e.Kind != merchant.Settled && e.Kind != merchant.Receipt:
		case e.State == merchant.Held || e.State == merchant.Undone:
			since = 0
		case since == 0:
			since, corrected = e.At, true
		}
	}
	return since, corrected
}
