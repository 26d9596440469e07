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

// An Overlap names the items of an order that other runs have paid for, and those runs.
type Overlap struct{ Items, Runs []string }

// Clause returns it in words that can end a sentence: "run R has paid for toner".
func (o Overlap) Clause() string {
	if len(o.Runs) == 1 {
		return fmt.Sprintf("run %s has paid for %s", o.Runs[0], words.Several(o.Items, "item"))
	}
	return fmt.Sprintf("runs %s have paid for %s", words.List(o.Runs), words.Several(o.Items, "item"))
}

// Overlaps returns the orders of a purchase that, if paid, buy something a second time.
func (s *Store) Overlaps(ctx context.Context, org, run string) (map[doc.OrderID]Overlap, error) {
	own, others, err := s.summaries(ctx, org, run)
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

// questionOverlap asks for confirmation before an order is marked as paid, if other runs have paid for its goods.
func (s *Store) questionOverlap(ctx context.Context, org string, basis *receipt.Basis, order *doc.Order) error {
	// Caching the run's identities now saves relatedRuns from reading the snapshot again.
	if _, err := s.cachedIdentities(ctx, org, basis.Brief.Run, func() (*receipt.Basis, error) { return basis, nil }); err != nil {
		return err
	}
	own, others, err := s.summaries(ctx, org, basis.Brief.Run)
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

// overlap returns the items of which there would be more than was asked for, if an order were paid beside what others have paid.
func (h *summary) overlap(order *doc.Order, others []*summary) (found Overlap) {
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

// units returns how many of a good are in orders and in the run's orders that counts accepts, and how many the run
// asked for. The first is at most the second, since extra units from a pack or a minimum are not a double purchase.
func (h *summary) units(tx good, counts func(receipt.OrderFacts) bool, orders ...*doc.Order) (units, asked int64) {
	for _, o := range h.orders {
		if counts(o) {
			orders = append(orders, o.Order)
		}
	}
	for _, order := range orders {
		for _, line := range order.Lines {
			if item, offer := text.Fold(line.Item), offerKey(order, line); item == tx.item || offer == tx.offer {
				units += line.Quantity * h.Packs[offer]
				asked = max(asked, h.Units[item])
			}
		}
	}
	return min(units, asked), asked
}

// precedes reports whether a later purchase began after an order was known, which makes it a deliberate repeat.
// An applied one needed --buy-again. One by hand needs nothing, so the order must be older than its rehearsal.
func (h *summary) precedes(id doc.OrderID, later *summary) bool {
	since, corrected := h.heldSince(id)
	byHand := len(later.journal) == 0 || later.journal[0].By == merchant.Person
	if since == 0 || later == h.first || byHand && later.repeats == h.first.run {
		return false
	}
	start := later.Rehearsed
	if !byHand {
		start = later.journal[0].At
	}
	// A journal counts whole seconds. Within one, the ids tell which run is the newer.
	return since < start || since == start && !corrected && h.run < later.run
}

// heldSince returns the time since which an order has been paid or open, or 0 if it is neither.
// corrected means that it counted as not paid before that.
func (h *summary) heldSince(id doc.OrderID) (since calendar.Instant, corrected bool) {
	if slices.ContainsFunc(h.orders, func(o receipt.OrderFacts) bool { return o.ID == id }) {
		since = h.journal[0].At
	}
	for _, e := range h.journal {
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
