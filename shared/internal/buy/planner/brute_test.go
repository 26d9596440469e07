package planner

import (
	"cmp"
	"flag"
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

var cases = flag.Uint64("cases", defaultCases(), "how many seeded cases to compare with brute force")

func defaultCases() uint64 {
	if raceDetector {
		return 300
	}
	return 3000
}

// preferring returns those purchases that pass a test, or all if none does.
func preferring(all []purchase, ok func(purchase) bool) []purchase {
	if some := slices.DeleteFunc(slices.Clone(all), func(p purchase) bool { return !ok(p) }); len(some) > 0 {
		return some
	}
	return all
}

// firstOrders returns the orders that a plan places when nothing goes wrong.
func firstOrders(p *doc.Plan) (orders []*doc.Order) {
	for _, id := range p.Start {
		orders = append(orders, p.Order(id))
	}
	return orders
}

// itemsIn returns a number for the set of items that a purchase buys. It is higher for
// more items and, among sets of one size, for those that are listed first.
func itemsIn(p purchase) (set int) {
	for i, count := range p.units {
		if count > 0 {
			set += 1<<len(p.units) + 1<<(len(p.units)-1-i)
		}
	}
	return set
}

// ofTheBestItems returns the purchases of the best set of items that fits the budget and the deadline,
// or else of the required items alone. It returns false if neither is defined, since all are optional and none fits.
func ofTheBestItems(s *doc.Snapshot, all []purchase) ([]purchase, bool) {
	var required purchase
	for i, item := range s.Request.Items {
		if !item.Optional {
			required.units[i] = 1
		}
	}
	best := itemsIn(required)
	for _, p := range all {
		if p.arrives <= s.Request.Deadline && p.total <= s.Request.Budget {
			best = max(best, itemsIn(p))
		}
	}
	return slices.DeleteFunc(all, func(p purchase) bool { return itemsIn(p) != best }), best > 0
}

// A tally counts the plans that were compared, and those of them that show each thing that could go wrong.
type tally struct{ plans, split, codes, options, extras, leftOut int }

func (n *tally) add(s *doc.Snapshot, p *doc.Plan) {
	count := func(counter *int, shows bool) {
		if shows {
			*counter++
		}
	}
	orders := firstOrders(p)
	n.plans++
	count(&n.split, len(orders) > 1)
	count(&n.codes, slices.ContainsFunc(orders, func(o *doc.Order) bool { return o.DiscountCode != "" }))
	count(&n.options, slices.ContainsFunc(orders, func(o *doc.Order) bool { return o.ShippingOption != "" }))
	count(&n.extras, p.Rationale.Extras != nil && p.Rationale.Extras.Bought)
	bought := measured(s, orders).units
	count(&n.leftOut, slices.Contains(bought[:len(s.Request.Items)], 0))
}

// compareWithBruteForce checks that each plan for a basket is the best of its sort, and is proved to be.
func compareWithBruteForce(t *testing.T, seed uint64, unfrozen doc.Snapshot, seen *tally) {
	byTotal := func(a, b purchase) int { return cmp.Compare(a.total, b.total) }
	byArrival := func(a, b purchase) int { return cmp.Or(cmp.Compare(a.arrives, b.arrives), byTotal(a, b)) }
	byParcels := func(a, b purchase) int { return cmp.Or(cmp.Compare(a.parcels, b.parcels), byTotal(a, b)) }
	s, proposal := propose(t, unfrozen)
	check := func(p *doc.Plan, title string, among []purchase, order func(a, b purchase) int) {
		t.Helper()
		if len(among) == 0 || p == nil {
			if len(among) > 0 || p != nil {
				t.Fatalf("seed %d: %s: brute force found %d purchases, and the search %v", seed, title, len(among), p)
			}
			return
		}
		got, want := measured(s, firstOrders(p)), slices.MinFunc(among, order)
		if order(got, want) != 0 || itemsIn(got) != itemsIn(want) || p.Quoted() != want.total || !p.Rationale.Optimal {
			t.Fatalf("seed %d: %s is %+v, claiming %+v; want %+v, proved", seed, title, got, p.Rationale, want)
		}
		seen.add(s, p)
	}
	inTime := func(p purchase) bool { return p.arrives <= s.Request.Deadline }
	affordable := func(p purchase) bool { return p.total <= s.Request.Budget }
	all, defined := ofTheBestItems(s, everyPurchase(s, s.Source.Suppliers))
	punctual := slices.DeleteFunc(slices.Clone(all), func(p purchase) bool { return !inTime(p) })
	if works := slices.ContainsFunc(punctual, affordable); works == (len(proposal.Advice) > 0) {
		t.Fatalf("seed %d: a purchase works: %t; advice: %q", seed, works, proposal.Advice)
	}
	if !defined {
		return
	}
	sensible := preferring(preferring(all, inTime), affordable)
	check(titled(proposal, "Cheapest in time"), "cheapest", punctual, byTotal)
	check(titled(proposal, "Cheapest whatever the date"), "any date", all, byTotal)
	check(titled(proposal, "Fastest"), "fastest", sensible, byArrival)
	check(titled(proposal, "Fewest parcels"), "fewest", sensible, byParcels)
	for _, p := range proposal.Plans {
		if j := slices.IndexFunc(s.Source.Suppliers, func(s doc.Supplier) bool { return s.Name == p.ID }); j >= 0 {
			if own, _ := ofTheBestItems(s, everyPurchase(s, s.Source.Suppliers[j:j+1])); len(own) > 0 {
				check(p, p.ID, preferring(own, inTime), byTotal)
			}
		}
	}
}

func TestSearchEqualsBruteForce(t *testing.T) {
	var seen tally
	for seed := range *cases {
		compareWithBruteForce(t, seed, sharp(seed), &seen)
	}
	if t.Logf("%+v", seen); min(seen.split, seen.codes, seen.options, seen.extras, seen.leftOut) < seen.plans/50 {
		t.Error("too few of the plans use one of the terms for the comparison to say much about it")
	}
}

// These baskets have sales, cut-offs, time zones, and prices that are finer than a minor unit.
func TestSearchEqualsBruteForceWithCalendarsAndRounding(t *testing.T) {
	var seen tally
	for seed := range *cases / 3 {
		unfrozen := small(seed)
		for i := range unfrozen.Request.Items { // Brute force grows with the product of the quantities.
			item := &unfrozen.Request.Items[i]
			item.Quantity = min(item.Quantity, []int64{50, 6, 3, 2}[len(unfrozen.Request.Items)-1]+int64(1-min(i, 1)))
		}
		compareWithBruteForce(t, seed, withinReach(unfrozen), &seen)
	}
	t.Logf("%+v", seen)
}

// withinReach lowers each threshold and minimum order to what a few dozen of its supplier's cheapest offer cost,
// since brute force tries every way to reach them.
func withinReach(s doc.Snapshot) doc.Snapshot {
	for j := range s.Source.Suppliers {
		supplier := &s.Source.Suppliers[j]
		for _, o := range supplier.Offers {
			reach := s.Currency.Line(o.Prices[0].Each, 24)
			if supplier.Terms.MinimumOrder = min(supplier.Terms.MinimumOrder, reach); supplier.Terms.FreeShippingOver != nil {
				supplier.Terms.FreeShippingOver = new(min(*supplier.Terms.FreeShippingOver, reach))
			}
		}
	}
	return s
}
