package standing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A FamilyTotal is what a first purchase and its rests come to together.
type FamilyTotal struct {
	Paid    money.Amount `json:"paid"`
	InDoubt money.Amount `json:"in_doubt"`
	Missing string       `json:"missing,omitzero" doc:"What is not bought, in words"`
	GivenUp *GivenUp     `json:"given_up,omitzero" doc:"Who chose to do without that, and when"`
	// Address is where a further rest goes.
	Address rest.FamilyAddress `json:"address,omitzero"`
}

// GivenUp says who closed a purchase without what it lacks, and when.
type GivenUp struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

func (f *Facts) familyTotal() *FamilyTotal {
	if f.Family.Unreadable || !f.related() && f.Family.Lacks == "" {
		return nil
	}
	return &FamilyTotal{Paid: f.paidInAll(), InDoubt: f.inDoubtInAll(), Missing: f.Family.Lacks, GivenUp: f.Family.GivenUp, Address: f.Family.Address}
}

func (f *Facts) related() bool { return f.Family.First != "" || len(f.Family.Rests) > 0 }

func (f *Facts) paidAlone() money.Amount {
	if f.Purchase == nil {
		return 0
	}
	return f.Purchase.Paid
}

// paidInAll returns what the whole family has paid. Family.Paid leaves out a purchase that has not finished.
func (f *Facts) paidInAll() money.Amount {
	if f.Purchase != nil && !f.Purchase.Finished {
		return f.Family.Paid.Plus(f.Purchase.Paid)
	}
	return max(f.Family.Paid, f.paidAlone())
}

// inDoubtInAll returns what else the whole family may have paid. While a purchase is under way, its own figure is more exact.
func (f *Facts) inDoubtInAll() money.Amount {
	switch {
	case f.Purchase == nil:
		return f.Family.InDoubt
	case f.Purchase.Finished && f.related():
		return max(f.Family.InDoubt, f.Purchase.InDoubt)
	}
	return f.Purchase.InDoubt
}

func (f *Facts) paidSuppliers() string {
	if len(f.Family.Suppliers) == 0 {
		return suppliers(f.Purchase.with(merchant.Applied))
	}
	return words.Several(f.Family.Suppliers, "supplier")
}

// sayShare follows the family's total with this run's part of it, unless that is all.
func (f *Facts) sayShare() string {
	switch own := f.paidAlone(); own {
	case f.paidInAll():
		return ""
	case 0:
		return " (by other runs of the same purchase)"
	default:
		return " (" + f.Currency.Format(own) + " of it by this run)"
	}
}

// sayFamilyPaid gives the family's total, if other runs have a part in it.
func (f *Facts) sayFamilyPaid() string {
	if f.paidInAll() == f.paidAlone() {
		return ""
	}
	return fmt.Sprintf(" The whole purchase has paid %s.", f.Currency.Format(f.paidInAll()))
}

func (f *Facts) sayLack() string {
	switch family := f.Family; {
	case family.Lacks == "", family.Applying != "":
		return ""
	case family.GivenUp != nil:
		return fmt.Sprintf(" %s chose to do without %s.", family.GivenUp.By, family.Lacks)
	case family.Complete:
		return " Optional, and not bought: " + family.Lacks + "."
	default:
		return " Still missing: " + family.Lacks + "."
	}
}

// declines warns, in a rest, of each supplier that it may buy from although that has declined a payment.
func (f *Facts) declines() (warnings []string) {
	for _, name := range f.Family.Declined {
		if slices.ContainsFunc(f.Family.Without, func(other string) bool { return strings.EqualFold(other, name) }) {
			continue
		}
		warning := name + " declined a payment for this purchase, and may again. Mend the payment before you buy from it"
		if slices.Contains(f.Family.Avoidable, name) {
			warning += ", or go to the first purchase and buy the rest without it"
		}
		warnings = append(warnings, warning+".")
	}
	return warnings
}

// otherWays offers more steps for a run with no plan. It never offers to repeat a rest unchanged, since that would have no plan either.
func (s *steps) otherWays() {
	f := s.Family
	if f.First == "" || f.Outdated {
		s.again()
		return
	}
	s.carryOn(f.Pending, "Carry on with run %s, which is for what is missing.")
	says := fmt.Sprintf("Rehearse what is missing with %s too.", words.Several(f.Without, "supplier"))
	s.add(s.May.Rehearse && len(f.Without) > 0, NextStep{Action: Rest, Says: says, Command: command("again --rest", f.First), Run: f.First})
	says = "Find another supplier. Add its offers to a catalog of this run, and then rehearse it again."
	s.add(s.May.Rehearse, NextStep{Action: Change, Says: says, Command: command("again", s.Run)})
	s.giveUp()
	s.carryOn(f.Doubtful, "Settle the open orders of run %s.")
}

// giveUp offers to close the purchase, once it is known what that does without.
func (s *steps) giveUp() {
	f := s.Family
	says := fmt.Sprintf("Do without %s, and close the purchase. What is paid stays paid.", cmp.Or(f.Lacks, "what is missing"))
	open := f.Missing && !f.Complete && f.GivenUp == nil && f.Doubtful == ""
	s.add(s.May.GiveUp && open, NextStep{Action: GiveUp, Says: says, Command: command("give-up", cmp.Or(f.First, s.Run)), Run: f.First})
}

// restAfterAll offers the rest of a purchase that is closed.
func (s *steps) restAfterAll() {
	if s.Family.GivenUp != nil && s.Family.Missing {
		s.rest()
	}
}

// twiceWarnings names what other runs have paid for, where this run has paid for it too or still might.
func (f *Facts) twiceWarnings(state State) (warnings []string) {
	if state == BriefExpired {
		return f.expiredWarnings()
	}
	if f.Purchase == nil {
		return nil
	}
	for _, o := range f.Purchase.Orders {
		switch {
		case o.Overlap == "":
		case o.Outcome == merchant.Applied:
			warnings = append(warnings, fmt.Sprintf("Bought twice: order %s with %s is paid, and %s too. If one is refunded or was recorded by mistake, settle it as not paid.", o.ID, o.Supplier, o.Overlap))
		case o.Outcome == merchant.HandedOver:
			warnings = append(warnings, fmt.Sprintf("Do not place order %s with %s, since %s.", o.ID, o.Supplier, o.Overlap))
		case o.Outcome == merchant.Unknown, o.Outcome == merchant.Conflict:
			warnings = append(warnings, fmt.Sprintf("Order %s with %s may be a second purchase, since %s.", o.ID, o.Supplier, o.Overlap))
		}
	}
	return warnings
}

// expiredWarnings returns the warnings for an expired brief, from whose checklist and sheets somebody might still order.
func (f *Facts) expiredWarnings() []string {
	const refrain = " Order nothing from this brief."
	switch {
	case f.Repeats.Run != "":
		return []string{f.Repeats.warning() + refrain}
	case f.Family.Outdated:
		return []string{fmt.Sprintf("More of run %s has been bought since this rest was rehearsed, or may have been.%s", f.Family.First, refrain)}
	}
	return nil
}

func (r Repeat) warning() string {
	if r.Finished {
		return fmt.Sprintf("Run %s has already bought these items for the same destination.", r.Run)
	}
	return fmt.Sprintf("Run %s has bought some of these items, or may have, so this would pay for them a second time.", r.Run)
}

// drop offers to close a handed-over order whose goods other runs have paid for.
func (s *steps) drop(o Order) {
	says := fmt.Sprintf("Record order %s with %s as not paid, since %s.", o.ID, o.Supplier, o.Overlap)
	s.add(s.May.Settle, NextStep{Action: Settle, Says: says, Command: command("settle --not-paid", s.Run, string(o.ID)), Order: o.ID})
}
