package solve

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
)

// This file keeps a quoted search away from the orders that a shop has refused.

func (sh *Shop) hasRefusals() bool {
	return sh.Supplier != nil && len(sh.Supplier.Refused) > 0 && !sh.WaivesRefusals
}

// refusal returns the refused order that rules out one at the shop, or nil.
func (sh *Shop) refusal(o *Order) *doc.RefusedOrder {
	if !sh.hasRefusals() {
		return nil
	}
	return sh.Supplier.Refusal(o.Lines, o.Choice)
}

// avoid adds parts that between them have every purchase of one that a refusal at shop j does not cover:
// those with another choice there, and those that lack one of its offers.
func (q *quotedSearch) avoid(at part, j int, refused *doc.RefusedOrder) {
	add := func(changed Shop) {
		q.waiting = append(q.waiting, part{shops: replaced(at.shops, j, changed), bound: at.bound, plain: at.plain})
	}
	sh := at.shops[j]
	if refused.Choice != nil {
		other := sh
		other.Ways = slices.DeleteFunc(slices.Clone(sh.Ways), func(way pricing.Way) bool { return way.Choice() == *refused.Choice })
		if len(other.Ways) > 0 {
			add(other)
		}
		sh.Ways = []pricing.Way{pricing.WayOf(sh.Terms, *refused.Choice)}
	}
	for _, offer := range refused.Offers {
		without := sh
		without.Offers = slices.Clone(sh.Offers)
		without.Offers[sh.offer(offer)].Left = 0
		add(without)
	}
}
