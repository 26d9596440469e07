package rest

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Link connects a run to a family that was missing items when the run was frozen.
type Link struct {
	First string `json:"first"`
	// Rest is false for an ordinary run that was made from the family, or that asks for the same goods.
	Rest bool `json:"rest,omitzero"`
	// Wants is [Family.Wants] of the run's snapshot.
	Wants []int64 `json:"wants"`
	// Spent is what the family had spent then. A rest's budget and approval assume it.
	Spent money.Amount `json:"spent,omitzero"`
	// Shown has the stock that a rest knew of and the suppliers that it left out, when it was frozen At some time.
	Shown *observed.Overlay `json:"shown,omitzero"`
	At    calendar.Instant  `json:"at,omitzero"`
	// Waivers is how many the family had had then.
	Waivers int `json:"waivers,omitzero"`
}

// Outdated returns why a rest that has not begun may not, or nil if it may.
func (t *Tally) Outdated(run string, l *Link) *refusal.Error {
	again := "Rehearse what is missing now with: rehearsal again " + run + " --rest"
	surplus := false
	for i, units := range l.Wants {
		surplus = surplus || units > t.Items[i].Missing
	}
	switch {
	case t.Applying != "":
		return refusal.New(refusal.NothingMissing, "Run %s is buying the rest of run %s, so run %s would buy it a second time.", t.Applying, t.First, run).
			Then("See how that ends with: rehearsal receipts %s", t.Applying)
	case surplus && !t.Missing():
		return t.NothingMissing()
	case surplus:
		return refusal.New(refusal.NothingMissing, "Some of the items of run %s are no longer missing from run %s, so it would buy them a second time.", run, t.First).Then("%s", again)
	case t.Spent() > l.Spent:
		return refusal.New(refusal.NothingMissing, "More has been spent on run %s since its rest was rehearsed, so the budget of run %s no longer holds.", t.First, run).Then("%s", again)
	case t.Waivers > l.Waivers:
		return refusal.New(refusal.NothingMissing, "What was missing from run %s has been given up since run %s was rehearsed.", t.First, run).Then("%s", again)
	}
	if s := t.SoldOut(l); s != nil {
		return refusal.New(refusal.SourceChanged, "%s has shown less of %s than run %s was rehearsed with.", s.Stock.Supplier, s.Stock.Offer, run).Then("%s", again)
	}
	return nil
}

// SoldOut returns a shortage that a rest was rehearsed without, or nil if there is none.
func (t *Tally) SoldOut(l *Link) *Shortage {
	if i := slices.IndexFunc(t.Shortages, l.assumesMoreThan); i >= 0 {
		return &t.Shortages[i]
	}
	return nil
}

// NothingMissing returns the refusal for a rest of a family that lacks nothing.
func (t *Tally) NothingMissing() *refusal.Error {
	switch {
	case t.Doubtful != "":
		return refusal.New(refusal.NothingMissing, "Nothing is known to be missing from run %s, since an order of run %s may have been paid.", t.First, t.Doubtful).
			Then("Settle that order first; one that was not paid is then missing. See: rehearsal receipts %s", t.Doubtful)
	case len(t.Others) > 0:
		return refusal.New(refusal.NothingMissing, "What was missing from run %s has since been ordered by run %s.", t.First, words.List(t.Others)).
			Then("See: rehearsal receipts %s", t.Others[0])
	}
	return refusal.New(refusal.NothingMissing, "Nothing is missing from run %s, since all of it is bought.", t.First).Then("See: rehearsal receipts %s", t.First)
}

// Repeats reports whether an ordinary run asks for more than is missing of an item that the family has some of.
func (t *Tally) Repeats(l *Link) bool {
	for i, units := range l.Wants {
		if c := t.Items[i]; c.Paid+c.InDoubt > 0 && units > c.Missing {
			return true
		}
	}
	return false
}

// Advise sets the remedy of a refused repeat. While the family is neither complete nor closed, it never suggests buying again.
func (t *Tally) Advise(why *refusal.Error) *refusal.Error {
	switch {
	case t.Applying != "":
		why.RestOf = t.First
		return why.Then("Run %s has not finished. Carry on with: rehearsal apply %s", t.Applying, t.Applying)
	case !t.Complete && t.Missing() && t.Waiver == nil:
		why.RestOf = t.First
		return why.Then("That purchase is partly bought. Buy only what is missing with: rehearsal again %s --rest", t.First)
	case t.Doubtful != "":
		why.RestOf = t.First
		return why.Then("One of its orders may or may not be paid. Settle that first, and then buy only what is missing. See: rehearsal receipts %s", t.Doubtful)
	}
	return why
}

// Check returns why a snapshot is not a rest of the family, or nil if it is one.
func (f *Family) Check(t *Tally, s *doc.Snapshot) error {
	if err := f.CheckHeading(t, s.Currency, s.Request.Destination); err != nil {
		return err
	}
	own := "To buy anything else, rehearse a new request."
	var problems refusal.Problems
	positions, wants := f.positions(s), f.Wants(s)
	for _, item := range s.Request.Items {
		switch i, known := positions[item.Name]; {
		case !known || t.Items[i].Missing == 0:
			problems.Add(refusal.Place{Field: "items"}, item.Name+" is not missing from run "+t.First+".", "Leave it out of the rest. "+own)
		case wants[i] > t.Items[i].Missing:
			problems.Add(refusal.Place{Field: "items"}, "Run "+t.First+" lacks only "+words.Number(t.Items[i].Missing)+" of "+item.Name+".", "Ask for no more than that. "+own)
		}
	}
	return problems.Err()
}

// Items returns what is missing, as the items of a request. One that a later snapshot has by the same name is described as it is there.
func (f *Family) Items(t *Tally, later *doc.Snapshot) []doc.Item {
	var items []doc.Item
	for i, item := range f.First().Request.Items {
		if t.Items[i].Missing == 0 {
			continue
		}
		if j := later.Item(item.Name); j >= 0 {
			item.AnyOf, item.Offers = later.Request.Items[j].AnyOf, slices.Clone(later.Request.Items[j].Offers)
		}
		item.Quantity, item.PerSet = t.Items[i].Missing, 0
		items = append(items, item)
	}
	return items
}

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
