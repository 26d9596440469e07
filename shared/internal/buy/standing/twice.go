package standing

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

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

// expiredWarnings serves a brief that has expired, whose checklist and sheets can still be read.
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
