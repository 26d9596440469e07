package planner

import (
	"cmp"
	"flag"
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

var cases = flag.Uint64("cases", defaultCases(), "how many seeded cases to compare with brute force")

func defaultCases() uint64 {
	if raceDetector {
		return 300
	}
	return 3000
}

// units counts what is bought of each item, up to its need.
type units [4]int8

// An outcome is what brute force keeps of a purchase besides its total.
type outcome struct {
	units   units
	arrives calendar.Instant
	parcels int
}

// everyOrder tries every quantity of every line of one supplier, and returns
// the least total for each outcome. It shares no code with the search.
func everyOrder(s *doc.Snapshot, supplier *doc.Supplier) map[outcome]money.Amount {
	type slot struct {
		offer, item int
		arrives     calendar.Instant
		costs       map[int64]money.Amount // by quantity
	}
	paid := s.Request.OrderAt.Add(2 * doc.Pace)
	var slots []slot
	for n := range supplier.Offers {
		o := &supplier.Offers[n]
		for _, name := range o.Items {
			sl := slot{n, s.Item(name), pricing.Arrival(s, &supplier.Terms, pricing.Way{}, o, paid), map[int64]money.Amount{}}
			for q := o.Prices[0].From; ; q++ {
				if q%o.Multiple == 0 {
					sl.costs[q] = s.Currency.Line(pricing.Each(o, q, paid), q)
					if q*o.Pack >= s.Request.Items[sl.item].Quantity && q >= o.Prices[len(o.Prices)-1].From {
						break
					}
				}
			}
			slots = append(slots, sl)
		}
	}
	totals, taken := map[outcome]money.Amount{}, make([]int64, len(supplier.Offers))
	var try func(slots []slot, so outcome, bill pricing.Bill)
	try = func(slots []slot, so outcome, bill pricing.Bill) {
		if len(slots) == 0 {
			if so.parcels > 0 && bill.Goods >= supplier.Terms.MinimumOrder {
				keepLeast(totals, so, bill.Total(&supplier.Terms))
			}
			return
		}
		try(slots[1:], so, bill)
		sl, o := slots[0], &supplier.Offers[slots[0].offer]
		for q, cost := range sl.costs {
			if taken[sl.offer] += q; o.Stock == nil || taken[sl.offer] <= *o.Stock {
				next, more := outcome{so.units, max(so.arrives, sl.arrives), 1}, bill
				next.units[sl.item] = int8(min(int64(so.units[sl.item])+q*o.Pack, s.Request.Items[sl.item].Quantity))
				more.Add(o, cost)
				try(slots[1:], next, more)
			}
			taken[sl.offer] -= q
		}
	}
	try(slots, outcome{}, pricing.Bill{})
	return totals
}

func keepLeast(totals map[outcome]money.Amount, o outcome, total money.Amount) {
	if known, ok := totals[o]; !ok || total < known {
		totals[o] = total
	}
}

// A purchase is one way to buy the whole request.
type purchase struct {
	outcome
	total money.Amount
}

// everyPurchase combines every order of each supplier with every one of the others.
func everyPurchase(s *doc.Snapshot, suppliers []doc.Supplier) []purchase {
	var need units
	for i, item := range s.Request.Items {
		need[i] = int8(item.Quantity)
	}
	all := []purchase{{}}
	for j := range suppliers {
		totals := map[outcome]money.Amount{}
		for _, p := range all {
			totals[p.outcome] = p.total
		}
		for order, total := range everyOrder(s, &suppliers[j]) {
			for _, p := range all {
				sum := outcome{arrives: max(p.arrives, order.arrives), parcels: p.parcels + 1}
				for i := range need {
					sum.units[i] = min(need[i], p.units[i]+order.units[i])
				}
				keepLeast(totals, sum, p.total+total)
			}
		}
		all = all[:0]
		for o, total := range totals {
			all = append(all, purchase{o, total})
		}
	}
	return slices.DeleteFunc(all, func(p purchase) bool { return p.units != need })
}

// preferring returns those purchases that pass a test, or all if none does.
func preferring(all []purchase, ok func(purchase) bool) []purchase {
	if some := slices.DeleteFunc(slices.Clone(all), func(p purchase) bool { return !ok(p) }); len(some) > 0 {
		return some
	}
	return all
}

// measured returns a plan's first orders as brute force would see them.
func measured(s *doc.Snapshot, p *doc.Plan) purchase {
	got := purchase{outcome: outcome{parcels: len(p.Start)}}
	for _, id := range p.Start {
		o := p.Order(id)
		supplier := s.Source.Supplier(o.Supplier)
		bill, arrives := pricing.Order(s, supplier, o.Choice, o.Lines, s.Request.OrderAt.Add(2*doc.Pace))
		got.total, got.arrives = got.total+bill.Total(&supplier.Terms), max(got.arrives, arrives)
	}
	return got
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
			got, want := measured(s, p), slices.MinFunc(among, order)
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
