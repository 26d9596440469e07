package rest

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A FamilyAddress says where a family's next rest goes, and how far that may be changed.
type FamilyAddress struct {
	Latest     doc.Destination `json:"latest" doc:"The destination of the purchase that began last, which a further rest keeps"`
	Fixed      doc.Destination `json:"fixed" doc:"The fields that a rest cannot change, since something is bought for them or in doubt"`
	Incomplete bool            `json:"incomplete,omitzero" doc:"A shop that ships will not be paid until the latest destination is completed"`
}

// address needs the tally's Others.
func (f *Family) address(t *Tally) (a FamilyAddress) {
	shipped := false
	for _, p := range f.Members {
		a.Latest = p.Snapshot.Request.Destination
		if p.mayHaveBought() {
			a.Fixed = a.Latest
		}
		shipped = shipped || slices.ContainsFunc(p.Receipts.Receipts, func(one receipt.Receipt) bool {
			return one.Reason == merchant.NoDestination || p.Snapshot.Source.Supplier(one.Supplier).Terms.Ships
		})
	}
	if len(t.Others) > 0 {
		a.Fixed = a.Latest
	}
	a.Incomplete = shipped && a.Latest.Missing() != nil
	return a
}

func (p Purchase) mayHaveBought() bool {
	return p.Receipts.State != receipt.Finished || slices.ContainsFunc(p.Receipts.Receipts, func(one receipt.Receipt) bool {
		return one.Outcome == merchant.Applied || inDoubt(one.Outcome)
	})
}

// After returns the destination of a rest that is made from another, which has not begun.
// That keeps its own, unless the family's says more or rules it out.
func (a FamilyAddress) After(own doc.Destination) doc.Destination {
	if a.Latest.Completes(own) || !own.Completes(a.Fixed) {
		return a.Latest
	}
	return own
}

// Refusal is that of a rest whose destination changes a field that is fixed.
func (a FamilyAddress) Refusal(first string) error {
	return refusal.New(refusal.InvalidInput, "The rest of run %s must keep its destination, since something is bought or in doubt for %s.", first, a.Fixed.Say()).
		Then("Only add the fields that it lacks. To buy for another address, rehearse a new request.")
}

// CheckHeading returns why a rest cannot have some currency and destination, or nil if it can.
func (f *Family) CheckHeading(t *Tally, c money.Currency, to doc.Destination) error {
	if c.Code != f.First().Currency.Code {
		return refusal.New(refusal.InvalidInput, "The rest of run %s must keep its currency.", t.First).Then("Change it back. To buy anything else, rehearse a new request.")
	}
	if !to.Completes(t.Address.Fixed) {
		return t.Address.Refusal(t.First)
	}
	return nil
}
