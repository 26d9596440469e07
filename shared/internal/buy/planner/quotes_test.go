package planner

import (
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// cheapestOf returns the least total of the purchases that pass a test, or money.Beyond.
func cheapestOf(all []purchase, ok func(purchase) bool) money.Amount {
	least := money.Beyond
	for _, p := range all {
		if ok(p) {
			least = min(least, p.total)
		}
	}
	return least
}

// TestQuotesAgainstBruteForce quotes the orders of each proposal at random and plans again, as a freeze does.
// No claim may then be false, and hardly any plan may be beaten by a purchase without extra units.
// A code that takes nothing off is outside the space searched, so it makes no rival.
func TestQuotesAgainstBruteForce(t *testing.T) {
	var plans, proved, best, quoted int
	for seed := range *cases / 25 {
		r := buytest.Seeded(seed)
		s, proposal := propose(t, sharp(seed))
		for range 2 {
			s, proposal = propose(t, r.Quoting(s, proposal.Plans...))
		}
		inTime := func(p purchase) bool { return p.arrives <= s.Request.Deadline }
		check := func(p *doc.Plan, suppliers []doc.Supplier, among func(purchase) bool) {
			t.Helper()
			if p == nil {
				return
			}
			got := measured(s, firstOrders(p))
			rival := func(other purchase) bool { return itemsIn(other) == itemsIn(got) && among(other) && !other.idleCode }
			least := cheapestOf(everyPurchase(s, suppliers), rival)
			if rationale := p.Rationale; rationale.Optimal && p.Quoted() > least || rationale.Gap != nil && p.Quoted()-*rationale.Gap > least {
				t.Fatalf("seed %d: plan %s costs %d and claims %+v, but a purchase costs %d", seed, p.ID, p.Quoted(), rationale, least)
			}
			plain := *s
			plain.Request.NoExtraUnits = true
			if cheapestOf(everyPurchase(&plain, suppliers), rival) >= p.Quoted() {
				best++
			} else {
				t.Logf("seed %d: plan %s is not the cheapest, and says so", seed, p.ID)
			}
			if plans++; p.Rationale.Optimal {
				proved++
			}
			if slices.ContainsFunc(firstOrders(p), func(o *doc.Order) bool { return s.Source.Supplier(o.Supplier).Quote(o.Lines, o.Choice) != nil }) {
				quoted++
			}
		}
		checkOtherClaims(t, seed, s, proposal)
		check(titled(proposal, "Cheapest in time"), s.Source.Suppliers, inTime)
		check(titled(proposal, "Cheapest whatever the date"), s.Source.Suppliers, func(purchase) bool { return true })
		for j, supplier := range s.Source.Suppliers {
			check(titled(proposal, "Everything from "+supplier.Name), s.Source.Suppliers[j:j+1], inTime)
		}
	}
	t.Logf("%d plans: %d start with a quoted order, %d are the cheapest without extra units or cheaper, %d are proved", plans, quoted, best, proved)
	if best < plans*99/100 || proved < plans/2 || quoted < plans/2 {
		t.Error("too few of the plans are the cheapest, proved or quoted")
	}
}

// checkOtherClaims holds that no purchase that works has better items, is faster or has fewer parcels than a plan that is proved the best at that.
func checkOtherClaims(t *testing.T, seed uint64, s *doc.Snapshot, proposal doc.Proposal) {
	t.Helper()
	for title, beats := range map[string]func(other, got purchase) bool{
		"Cheapest in time": func(other, got purchase) bool {
			return itemsIn(other) > itemsIn(got) && !slices.Contains(proposal.Notes, moreMayFit)
		},
		"Fastest":        func(other, got purchase) bool { return itemsIn(other) == itemsIn(got) && other.arrives < got.arrives },
		"Fewest parcels": func(other, got purchase) bool { return itemsIn(other) == itemsIn(got) && other.parcels < got.parcels },
	} {
		p := titled(proposal, title)
		if p == nil || !p.Rationale.Optimal {
			continue
		}
		got := measured(s, firstOrders(p))
		for _, other := range everyPurchase(s, s.Source.Suppliers) {
			if !other.idleCode && other.total <= s.Request.Budget && other.arrives <= s.Request.Deadline && beats(other, got) {
				t.Fatalf("seed %d: %s is %+v, and is beaten by %+v", seed, title, got, other)
			}
		}
	}
}

// TestQuotedPlansHoldInAWorld holds that the planner, the world and the verifier agree on what quoted orders cost.
func TestQuotedPlansHoldInAWorld(t *testing.T) {
	var met, fellBack int
	for seed := range *cases / 30 {
		r := buytest.Seeded(seed)
		s, proposal := propose(t, small(seed))
		s, proposal = propose(t, r.Quoting(s, proposal.Plans...))
		st := newStage(t, s)
		for _, p := range proposal.Plans {
			if cell := st.rehearse(p); cell.Outcome == doc.Met && cell.Fallbacks == 0 {
				if met++; cell.Spend != p.Quoted() {
					t.Fatalf("seed %d: plan %s spends %d, and was planned at %d", seed, p.ID, cell.Spend, p.Quoted())
				}
			}
			for range 6 {
				cell := st.rehearse(p, r.Condition(s).Disruptions...)
				if fellBack += cell.Fallbacks; cell.Spend > p.Cap {
					t.Fatalf("seed %d: plan %s spends %d, above its cap of %d", seed, p.ID, cell.Spend, p.Cap)
				}
			}
		}
	}
	if t.Logf("%d plans met as quoted, %d fallbacks taken", met, fellBack); met == 0 || fellBack == 0 {
		t.Error("the cases show too little")
	}
}

func TestQuotesChangeThePlans(t *testing.T) {
	// By their terms, everything costs $149 at A and $179 at B, and C is late.
	quote := func(s *doc.Snapshot, supplier string, choice doc.Choice, beyond money.Amount, items ...string) {
		frozen, _ := buytest.Freeze(t, *s)
		buytest.Quote(s, new(buytest.OrderWith(frozen, "", supplier, choice, items...)), beyond)
	}
	everything := func(s *doc.Snapshot, supplier string, beyond money.Amount) {
		quote(s, supplier, doc.Choice{}, beyond, "tent", "lantern")
	}
	for _, c := range []struct {
		name   string
		change func(s *doc.Snapshot)
		// total is that of the cheapest plan in time, from is its suppliers, and option the first one's shipping.
		total  money.Amount
		from   []string
		option string
		remedy money.Amount
	}{
		{name: "a cent more changes only the total", change: func(s *doc.Snapshot) { everything(s, "A", 1) }, total: 14901, from: []string{"A"}},
		{name: "a bargain elsewhere", change: func(s *doc.Snapshot) { everything(s, "B", -4000) }, total: 13900, from: []string{"B"}},
		{name: "a bargain for a part", change: func(s *doc.Snapshot) { quote(s, "B", doc.Choice{}, -3000, "lantern") }, total: 13900, from: []string{"A", "B"}},
		{name: "another way to ship is now cheaper", change: func(s *doc.Snapshot) {
			s.Source.Suppliers[0].Terms.ShippingOptions = []doc.ShippingOption{express(1200)}
			everything(s, "A", 500)
		}, total: 15100, from: []string{"A"}, option: "express"},
		{name: "another supplier is now cheaper", change: func(s *doc.Snapshot) {
			s.Source.Suppliers[1].Offer("tent").Prices[0].Each = "101"
			s.Source.Suppliers[1].Offer("lantern").Prices[0].Each = "20"
			s.Request.Budget = 15100
			everything(s, "A", 500)
			quote(s, "A", doc.Choice{}, 500, "lantern")
		}, total: 15100, from: []string{"B"}},
		{name: "the quote is over budget", change: func(s *doc.Snapshot) {
			s.Source.Suppliers, s.Request.Budget = s.Source.Suppliers[:1], 15000
			everything(s, "A", 500)
		}, total: 15400, from: []string{"A"}, remedy: 15400},
	} {
		unfrozen := openCamping()
		unfrozen.Request.Conditions = nil
		c.change(&unfrozen)
		_, proposal := propose(t, unfrozen)
		p := titled(proposal, "Cheapest in time")
		var from []string
		for _, o := range firstOrders(p) {
			from = append(from, o.Supplier)
		}
		if slices.Sort(from); p.Quoted() != c.total || !slices.Equal(from, c.from) || p.Orders[0].ShippingOption != c.option || !p.Rationale.Optimal {
			t.Errorf("%s: got %s", c.name, p.Stored)
		}
		if c.remedy != 0 && (len(proposal.Remedies) == 0 || proposal.Remedies[0].Budget != c.remedy) {
			t.Errorf("%s: the remedies are %+v", c.name, proposal.Remedies)
		}
	}
}

func TestAFallbackCostsItsQuote(t *testing.T) {
	unfrozen := openCamping()
	frozen, _ := buytest.Freeze(t, unfrozen)
	buytest.Quote(&unfrozen, new(buytest.Order(frozen, "", "B", "tent", "lantern")), 700)
	s, proposal := propose(t, unfrozen)
	cell := newStage(t, s).rehearse(titled(proposal, "Cheapest in time"), doc.Disruption{Kind: doc.PaymentDeclined, Supplier: "A"})
	if cell.Outcome != doc.Met || cell.Spend != 17900+700 {
		t.Errorf("got %+v", cell)
	}
}

// TestRefusalsAgainstBruteForce has shops refuse the cheapest plan's first order, and holds the next cheapest plan to its claim.
func TestRefusalsAgainstBruteForce(t *testing.T) {
	avoided := 0
	for seed := range *cases / 25 {
		s, proposal := propose(t, sharp(seed))
		first := titled(proposal, "Cheapest in time")
		if first == nil {
			continue
		}
		order, next := firstOrders(first)[0], buytest.Seeded(seed).Quoting(s)
		refused := doc.RefusedOrder{}
		for _, line := range doc.NewQuote(order.Lines, order.Choice).Lines {
			refused.Offers = append(refused.Offers, line.Offer)
		}
		if seed%2 == 0 {
			refused.Choice = &order.Choice
		}
		supplier := next.Source.Supplier(order.Supplier)
		supplier.Terms.Live, supplier.Refused = true, []doc.RefusedOrder{refused}
		s, proposal = propose(t, next)
		checkOtherClaims(t, seed, s, proposal)
		p := titled(proposal, "Cheapest in time")
		if p == nil {
			continue
		}
		avoided++
		got := measured(s, firstOrders(p))
		least := cheapestOf(everyPurchase(s, s.Source.Suppliers), func(other purchase) bool {
			return itemsIn(other) == itemsIn(got) && other.arrives <= s.Request.Deadline && !other.idleCode
		})
		if p.Rationale.Optimal && p.Quoted() > least {
			t.Fatalf("seed %d: plan %s is proved at %d, but a purchase costs %d", seed, p.ID, p.Quoted(), least)
		}
		for o := range p.All() {
			if s.Source.Supplier(o.Supplier).Refusal(o.Lines, o.Choice) != nil {
				t.Fatalf("seed %d: plan %s has the refused order %+v", seed, p.ID, o)
			}
		}
	}
	if t.Logf("%d plans avoid a refusal", avoided); avoided == 0 {
		t.Error("the cases show too little")
	}
}
