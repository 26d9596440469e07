package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// choiceChanges says, a sentence each, at which suppliers two plans ship in another way or use other codes.
func choiceChanges(before, after Run) (changes []string) {
	seen := map[string]bool{}
	for _, order := range after.plan().Orders {
		supplier := order.Supplier
		if seen[supplier] {
			continue
		}
		seen[supplier] = true
		oldWays, oldCodes := choicesAt(before, supplier)
		ways, codes := choicesAt(after, supplier)
		if oldWays == nil {
			oldWays = []string{usualWay}
		}
		if !slices.Equal(ways, oldWays) {
			changes = append(changes, fmt.Sprintf("%s now ships by %s, in place of %s.", supplier, words.List(ways), words.List(oldWays)))
		}
		switch {
		case slices.Equal(codes, oldCodes):
		case codes == nil:
			changes = append(changes, fmt.Sprintf("The code %s is no longer used at %s.", words.List(oldCodes), supplier))
		case oldCodes == nil:
			changes = append(changes, fmt.Sprintf("The code %s is now used at %s.", words.List(codes), supplier))
		default:
			changes = append(changes, fmt.Sprintf("The code %s is now used at %s, in place of %s.", words.List(codes), supplier, words.List(oldCodes)))
		}
	}
	return changes
}

const usualWay = "its usual way"

// choicesAt returns the ways of shipping and the codes that a run's plan uses at a supplier, sorted.
func choicesAt(r Run, supplier string) (ways, codes []string) {
	for _, order := range r.plan().Orders {
		if order.Supplier != supplier {
			continue
		}
		way := order.ShippingOption
		if r.Snapshot.Source.Supplier(supplier).Terms.ShippingOption(way) == nil {
			way = "" // A report also names the usual way, and an earlier one may not have.
		}
		ways = append(ways, cmp.Or(way, usualWay))
		if order.DiscountCode != "" {
			codes = append(codes, order.DiscountCode)
		}
	}
	slices.Sort(ways)
	slices.Sort(codes)
	return slices.Compact(ways), codes
}
