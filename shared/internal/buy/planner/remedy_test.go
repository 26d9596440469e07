package planner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// recommended returns the cheapest plan that qualifies for a snapshot, or nil, by a proposal of its own.
func recommended(t *testing.T, unfrozen doc.Snapshot) *doc.Plan {
	t.Helper()
	s, proposal := propose(t, unfrozen)
	return newStage(t, s).qualifier(proposal.Plans, s.Request.Conditions)
}

func TestRemedies(t *testing.T) {
	only := func(s *doc.Snapshot, j int) { s.Source.Suppliers = s.Source.Suppliers[j : j+1] }
	boards := func(s *doc.Snapshot) {
		s.Request.Times, s.Request.Budget = 35, money.Max
		s.Request.Items = []doc.Item{{Name: "tent", Quantity: 35, PerSet: 1}, {Name: "lantern", Quantity: 72, PerSet: 2, References: []string{"D1", "D2"}}}
		only(s, 0)
		s.Source.Suppliers[0].Offer("lantern").Stock = new(int64(65))
	}
	for _, c := range []struct {
		name   string
		change func(s *doc.Snapshot)
		want   []string
	}{
		{"a plan qualifies", func(*doc.Snapshot) {}, nil},
		{"over budget", func(s *doc.Snapshot) { s.Request.Budget = 13700 }, []string{
			"budget: Raise the budget to $149.00: the purchase then arrives Thursday 6:02 PM.",
			"wait: Wait until Monday 7:00 PM: the purchase then costs $129.00 and arrives Monday 6:02 PM.",
			"drop: Leave out lantern: the rest then costs $119.00 and arrives Thursday 6:02 PM.",
		}},
		{"late and over budget", func(s *doc.Snapshot) { only(s, 2); s.Request.Budget = 1000 }, []string{
			"budget-and-wait: Raise the budget to $129.00 and wait until Monday 7:00 PM: the purchase then arrives Monday 6:02 PM.",
		}},
		{"more money shortens the wait", func(s *doc.Snapshot) {
			s.Request.Budget, s.Request.Deadline = 13000, s.Request.OrderAt.Add(calendar.Hour)
		}, []string{
			"wait: Wait until Monday 7:00 PM: the purchase then costs $129.00 and arrives Monday 6:02 PM.",
			"budget-and-wait: Raise the budget to $149.00 and wait until Thursday 7:00 PM: the purchase then arrives Thursday 6:02 PM.",
		}},
		{"optional items", func(s *doc.Snapshot) {
			*s = wishing("mug", "rope")
			only(s, 0)
			s.Request.Budget = 14000
		}, []string{
			"budget: Raise the budget to $149.00: the purchase then arrives Thursday 6:02 PM. That is without mug and rope.",
			"drop: Leave out lantern: the rest then costs $139.00 and arrives Thursday 6:02 PM. That is with mug, but without rope.",
		}},
		{"sold out and over budget", func(s *doc.Snapshot) {
			eachOffer(s, "lantern", func(o *doc.Offer) { o.Stock = new(int64) })
			s.Request.Budget = 11000
		}, []string{"drop-and-budget: Leave out lantern and raise the budget to $119.00: the rest then arrives Thursday 6:02 PM."}},
		{"too little stock", func(s *doc.Snapshot) { only(s, 0); s.Source.Suppliers[0].Offer("lantern").Stock = new(int64(1)) }, []string{
			"fewer: Buy 1 × lantern instead of 2: the purchase then costs $134.00 and arrives Thursday 6:02 PM.",
			"drop: Leave out lantern: the rest then costs $119.00 and arrives Thursday 6:02 PM.",
		}},
		{"boards", boards, []string{
			"fewer: 31 of the 35 boards can be built: that costs $4,349.00 and arrives Thursday 6:02 PM.",
			"drop: Leave out lantern: the rest then costs $3,825.00 and arrives Thursday 6:02 PM.",
		}},
		{"under the minimum", func(s *doc.Snapshot) {
			only(s, 0)
			s.Source.Suppliers[0].Terms.MinimumOrder, s.Request.NoExtraUnits = 15000, true
		}, []string{"extra-units: Allow extra units: the purchase then costs $164.00 and arrives Thursday 6:02 PM."}},
		{"a named plan is late", func(s *doc.Snapshot) { s.Request.Plans = []string{"C"} }, []string{
			"wait: Wait until Monday 7:00 PM: the purchase then costs $129.00 and arrives Monday 6:02 PM.",
		}},
		{"the fallback is over budget", func(s *doc.Snapshot) {
			s.Request.Budget, s.Request.Conditions = 15000, []doc.Asked{{Disruption: doc.Disruption{Kind: doc.StockOut, Item: "tent"}}}
		}, []string{
			"budget: Raise the budget to $179.00: the purchase then costs $149.00 and arrives Thursday 6:02 PM, with enough left for the mishaps that it has to survive.",
			"wait: Wait until Monday 7:00 PM: the purchase then costs $129.00 and arrives Monday 6:02 PM.",
			"drop: Leave out lantern: the rest then costs $119.00 and arrives Thursday 6:02 PM.",
		}},
		{"no time for a delay", func(s *doc.Snapshot) {
			s.Request.Conditions = []doc.Asked{{Disruption: doc.Disruption{Kind: doc.LateDelivery, Delay: 30 * calendar.Hour}}}
		}, []string{"wait: Wait until Saturday 1:00 AM: the purchase then costs $149.00 and arrives Thursday 6:02 PM."}},
		{"ordering now, just before the hour", func(s *doc.Snapshot) {
			only(s, 2)
			s.Request.OrderAt, s.Request.OrderNow = s.Request.OrderAt.Add(55*calendar.Minute), true
		}, []string{"wait: Wait until Monday 8:00 PM: the purchase then costs $129.00 and arrives Monday 6:57 PM."}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := openCamping()
			s.Request.Conditions = nil
			c.change(&s)
			_, proposal := propose(t, s)
			var got []string
			for _, remedy := range proposal.Remedies {
				got = append(got, remedy.ID+": "+remedy.Says)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(c.want, "\n"))
			}
		})
	}
}

// troubled returns a small case that often has no plan that qualifies, for any of several reasons.
func troubled(seed uint64) doc.Snapshot {
	s, r := sharp(seed), buytest.Seeded(seed+1<<32)
	s.Request.Budget, s.Request.OrderNow = money.Amount(300+r.IntN(4000)), r.IntN(2) == 0
	s.Request.Deadline = s.Request.OrderAt.Add((10 + r.Int64N(40)) * calendar.Hour)
	if r.IntN(3) == 0 {
		s.Request.Times = 3
		for i := range s.Request.Items {
			item := &s.Request.Items[i]
			item.PerSet, item.Quantity = 1+item.Quantity/3, 3+item.Quantity
		}
	}
	some := func() string { return s.Source.Suppliers[r.IntN(len(s.Source.Suppliers))].Name }
	if r.IntN(4) == 0 {
		s.Request.Plans = []string{some()}
	}
	if r.IntN(2) == 0 {
		d := []doc.Disruption{
			{Kind: doc.StockOut, Item: s.Request.Items[0].Name}, {Kind: doc.PriceRise, Percent: "8"}, {Kind: doc.PriceRise, Percent: "50"},
			{Kind: doc.PaymentDeclined}, {Kind: doc.LateDelivery, Delay: 20 * calendar.Hour}, {Kind: doc.CodeRefused},
		}[r.IntN(6)]
		d.Supplier = []string{"", some()}[r.IntN(2)]
		s.Request.Conditions = []doc.Asked{{Disruption: d}}
	}
	return s
}

func TestEveryRemedyLeadsToAPlanThatQualifies(t *testing.T) {
	taken := map[string]int{}
	for seed := range *cases / 20 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, proposal := propose(t, troubled(seed))
			if p := newStage(t, s).qualifier(proposal.Plans, s.Request.Conditions); p != nil && len(proposal.Remedies) > 0 {
				t.Fatalf("plan %s qualifies, and yet there are remedies: %+v", p.ID, proposal.Remedies)
			} else if p == nil && len(proposal.Remedies) == 0 {
				taken["none"]++
			}
			for _, remedy := range proposal.Remedies {
				taken[remedy.ID]++
				changed := *s.With(&remedy)
				if recommended(t, changed) == nil {
					t.Fatalf("no plan qualifies after %+v", remedy)
				}
				if later := changed; remedy.Deadline != 0 && s.Request.OrderNow {
					if later.Request.OrderAt = later.Request.OrderAt.Add(orderDrift); recommended(t, later) == nil {
						t.Errorf("no plan qualifies a little later, after %+v", remedy)
					}
				}
				if changed.Request.Budget--; remedy.Budget != 0 && recommended(t, changed) != nil {
					t.Errorf("a smaller budget would do than that of %+v", remedy)
				}
			}
		})
	}
	t.Log(taken)
	for _, id := range []string{"budget", "wait", "drop", "fewer", "budget-and-wait"} {
		if taken[id] == 0 && *cases >= 1000 {
			t.Errorf("no case had the remedy %s", id)
		}
	}
}
