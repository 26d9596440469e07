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

// address returns the family's address. The tally's Others must be set.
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
		return one.Outcome == merchant.Applied || merchant.IsOpen(one.Outcome)
	})
}

// After returns the destination for a rest that is made from one that has not begun and has the destination own.
// It keeps own, unless the family's destination is more complete or conflicts with it.
func (a FamilyAddress) After(own doc.Destination) doc.Destination {
	if a.Latest.Completes(own) || !own.Completes(a.Fixed) {
		return a.Latest
	}
	return own
}

// Refusal returns the error for a rest whose destination changes a fixed field.
func (a FamilyAddress) Refusal(first string) error {
	return refusal.New(refusal.InvalidInput, "The rest of run %s must keep its destination, since something is bought or in doubt for %s.", first, a.Fixed.Say()).
		Then("Only add the fields that it lacks. To buy for another address, rehearse a new request.")
}

// CheckHeading refuses a currency or a destination that a rest may not have.
func (f *Family) CheckHeading(t *Tally, c money.Currency, to doc.Destination) error {
	if c.Code != f.First().Currency.Code {
		return refusal.New(refusal.InvalidInput, "The rest of run %s must keep its currency.", t.First).Then("Change it back. To buy anything else, rehearse a new request.")
	}
	if !to.Completes(t.Address.Fixed) {
		return t.Address.Refusal(t.First)
	}
	return nil
}
