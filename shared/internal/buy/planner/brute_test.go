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

func TestSearchEqualsBruteForce(t *testing.T) {
	byTotal := func(a, b purchase) int { return cmp.Compare(a.total, b.total) }
	byArrival := func(a, b purchase) int { return cmp.Or(cmp.Compare(a.arrives, b.arrives), byTotal(a, b)) }
	byParcels := func(a, b purchase) int { return cmp.Or(cmp.Compare(a.parcels, b.parcels), byTotal(a, b)) }
	var compared, split int
	for seed := range *cases {
		unfrozen := small(seed)
		for i := range unfrozen.Request.Items { // Brute force grows with the product of the quantities.
			item := &unfrozen.Request.Items[i]
			item.Quantity = min(item.Quantity, []int64{50, 6, 3, 2}[len(unfrozen.Request.Items)-1]+int64(1-min(i, 1)))
		}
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
			if order(got, want) != 0 || p.Quoted() != want.total || !p.Claim.Optimal {
				t.Fatalf("seed %d: %s is %+v, claiming %+v; want %+v, proved", seed, title, got, p.Claim, want)
			}
			if compared++; got.parcels > 1 {
				split++
			}
		}
		inTime := func(p purchase) bool { return p.arrives <= s.Request.Deadline }
		all := everyPurchase(s, s.Source.Suppliers)
		punctual := slices.DeleteFunc(slices.Clone(all), func(p purchase) bool { return !inTime(p) })
		sensible := preferring(preferring(all, inTime), func(p purchase) bool { return p.total <= s.Request.Budget })
		check(titled(proposal, "Cheapest in time"), "cheapest", punctual, byTotal)
		check(titled(proposal, "Cheapest whatever the date"), "any date", all, byTotal)
		check(titled(proposal, "Fastest"), "fastest", sensible, byArrival)
		check(titled(proposal, "Fewest parcels"), "fewest", sensible, byParcels)
		for _, p := range proposal.Plans {
			if j := slices.IndexFunc(s.Source.Suppliers, func(s doc.Supplier) bool { return s.Name == p.ID }); j >= 0 {
				if own := everyPurchase(s, s.Source.Suppliers[j:j+1]); len(own) > 0 {
					check(p, p.ID, preferring(own, inTime), byTotal)
				}
			}
		}
		if works := slices.ContainsFunc(punctual, func(p purchase) bool { return p.total <= s.Request.Budget }); works == (len(proposal.Advice) > 0) {
			t.Fatalf("seed %d: a purchase works: %t; advice: %q", seed, works, proposal.Advice)
		}
	}
	t.Logf("%d plans compared, %d of them split", compared, split)
}
