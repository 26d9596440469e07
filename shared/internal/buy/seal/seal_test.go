package seal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func ids(conditions []doc.Condition) (list []string) {
	for _, c := range conditions {
		list = append(list, c.ID)
	}
	return list
}

func orB(t *testing.T, change func(*doc.Request)) (*doc.Snapshot, doc.Proposal) {
	draft := buytest.Camping()
	change(&draft.Request)
	s, _ := buytest.Freeze(t, draft)
	p := buytest.Plan(t, s, "p", []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.Order(s, "b", "B", "tent"), buytest.Order(s, "rest", "A", "lantern")},
		doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b", "rest"}})
	return s, doc.Proposal{Plans: []*doc.Plan{p}}
}

func TestRequiredConditions(t *testing.T) {
	s, p := orB(t, func(r *doc.Request) {
		r.Conditions = []doc.Asked{
			{Disruption: doc.Disruption{Kind: doc.PaymentDeclined}}, {ID: "gone", Disruption: doc.Disruption{Kind: doc.StockOut, Item: "tent"}},
			{Disruption: doc.Disruption{Kind: doc.Throttled}}, {ID: "throttled", Disruption: doc.Disruption{Kind: doc.LostReply}},
		}
	})
	want := []string{"as-quoted", "gone:A", "gone:B", "payment-declined:A", "payment-declined:B", "throttled", "throttled#2"}
	if got := ids(Conditions(s, p.Plans, 0)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestStressIsFair(t *testing.T) {
	s, p := orB(t, func(r *doc.Request) { r.Conditions = nil })
	want := []string{
		"as-quoted", "late-delivery:A", "late-delivery:B", "lost-reply", "lost-request", "payment-declined:A", "payment-declined:B",
		"price-rise:A:lantern", "price-rise:A:tent", "price-rise:B:tent", "stock-out:A:lantern", "stock-out:A:tent", "stock-out:B:tent", "throttled",
	}
	if got := ids(Conditions(s, p.Plans, 1)); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if pairs := ids(Conditions(s, p.Plans, 2)); len(pairs) != 1+13+13*12/2 || !slices.Contains(pairs, "stock-out:A:tent+payment-declined:B") {
		t.Errorf("got %d: %q", len(pairs), pairs)
	}
}

func TestACodeIsRefusedOnlyWhereOneIsUsed(t *testing.T) {
	draft := buytest.Camping()
	for i := range draft.Source.Suppliers {
		draft.Source.Suppliers[i].Terms.Discounts = []doc.Discount{{Code: "TEN", Percent: "10"}}
	}
	for role, asked := range map[doc.Role][]doc.Asked{doc.Stress: nil, doc.Required: {{Disruption: doc.Disruption{Kind: doc.CodeRefused}}}} {
		draft.Request.Conditions = asked
		s, _ := buytest.Freeze(t, draft)
		orders := []doc.Order{buytest.Order(s, "a", "A", "tent", "lantern"), buytest.OrderWith(s, "b", "B", doc.Choice{DiscountCode: "TEN"}, "tent", "lantern")}
		p := buytest.Plan(t, s, "p", orders, doc.Fallback{Order: "a", Drop: []doc.OrderID{"a"}, Add: []doc.OrderID{"b"}})
		got := slices.DeleteFunc(Conditions(s, []*doc.Plan{p}, 1), func(c doc.Condition) bool { return !strings.HasPrefix(c.ID, "code") })
		if len(got) != 1 || got[0].ID != "code-refused:B" || got[0].Role != role {
			t.Errorf("got %+v, want one condition for B that is %s", got, role)
		}
	}
}

func TestProbesGoByTheChoiceAndByWhatIsRequired(t *testing.T) {
	draft := buytest.Camping()
	draft.Request.Items[1].Optional = true
	c := &draft.Source.Suppliers[2].Terms
	c.Discounts = []doc.Discount{{Code: "HALF", Percent: "50"}}
	c.ShippingOptions = []doc.ShippingOption{{Name: "express", Shipping: 2050, Delivery: doc.Delivery{Unit: doc.Days, Count: 1}}}
	s, _ := buytest.Freeze(t, draft)
	tent := buytest.OrderWith(s, "c", "C", doc.Choice{ShippingOption: "express", DiscountCode: "HALF"}, "tent")
	var got []string
	for pair := range slices.Chunk(probes(s, []*doc.Plan{buytest.Plan(t, s, "p", []doc.Order{tent, buytest.Order(s, "a", "A", "lantern")})}), 2) {
		d := pair[0].Disruptions[0]
		got = append(got, fmt.Sprint(name(d), " ", d.Delay, " ", d.To))
	}
	// The tent's order is 49.50 + 20.50, capped at 77. At 113.01 the code takes off 56.51, which leaves 56.50.
	// A's parcel holds only the optional lanterns, so no delay of it breaks the plan.
	if want := []string{"late-delivery:C 86280 ", "price-rise:C:tent 0 113.01", "price-rise:A:lantern 0 17"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// wide returns plans that each buy many items from one supplier.
func wide(t *testing.T, suppliers, items, stress int, byDefault bool) (*doc.Snapshot, doc.Proposal) {
	draft := buytest.Camping()
	draft.Request.Items, draft.Request.Conditions, draft.Source.Suppliers = nil, nil, nil
	draft.Request.Stress, draft.Request.StressByDefault = stress, byDefault
	var names []string
	var offers []doc.Offer
	for i := range items {
		names = append(names, fmt.Sprintf("part %04d", i))
		draft.Request.Items, offers = append(draft.Request.Items, doc.Item{Name: names[i], Quantity: 1}), append(offers, buytest.Offer(names[i], "0.1", 1))
	}
	for i := range suppliers {
		draft.Source.Suppliers = append(draft.Source.Suppliers, doc.Supplier{Name: fmt.Sprintf("S%03d", i), Offers: offers})
	}
	s, _ := buytest.Freeze(t, draft)
	var p doc.Proposal
	for _, supplier := range s.Source.Suppliers {
		p.Plans = append(p.Plans, buytest.Plan(t, s, supplier.Name, []doc.Order{buytest.Order(s, "o", supplier.Name, names...)}))
	}
	return s, p
}

func TestLimits(t *testing.T) {
	if _, _, err := Seal(wide(t, 10, 30, 2, false)); !refusal.Is(err, refusal.LimitExceeded) ||
		!strings.Contains(err.Error(), "1,944,390 cells") || !strings.Contains(err.Error(), "Set stress: 1") {
		t.Errorf("too many cells: %v", err)
	}
	if _, _, err := Seal(wide(t, 8, 600, 1, false)); !refusal.Is(err, refusal.LimitExceeded) || !strings.Contains(err.Error(), "4 GiB") {
		t.Errorf("too many bytes: %v", err)
	}
	if set, shards, err := Seal(wide(t, 8, 600, 1, true)); err != nil || set.Stress != 0 || len(set.Conditions) != 1 || len(shards) != 1 {
		t.Errorf("a stress that nobody asked for must drop: %d conditions, %v", len(set.Conditions), err)
	}
}

func TestShardsCoverTheCellsAndKeepToTheirSize(t *testing.T) {
	s, p := wide(t, 6, 60, 1, false)
	set, shards, err := Seal(s, p)
	if err != nil {
		t.Fatal(err)
	}
	g, next := doc.Grid{Snapshot: s, Proposal: p, ConditionSet: set}, 0
	for _, shard := range shards {
		if shard.From != next || shard.From < g.Counted() && shard.To > g.Counted() {
			t.Fatalf("shards %v, with probes from %d", shards, g.Counted())
		}
		next = shard.To
	}
	plan, _ := g.At(0)
	size := int64(len(buytest.Must(new(world.World).Rehearse(t.Context(), s, plan, buytest.Condition()))))
	if estimate := journalSize(plan); next != g.Len() || len(shards) < 3 || estimate < size || estimate > size*5/4 {
		t.Errorf("%d shards end at %d of %d; a journal of %d bytes is estimated at %d", len(shards), next, g.Len(), size, estimate)
	}
}

// TestProbesStraddleTheirEdges holds that the guesses are right wherever a plan works as quoted.
func TestProbesStraddleTheirEdges(t *testing.T) {
	pairs := 0
	for seed := range uint64(400) {
		r := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, r.RichSnapshot())
		if seed%2 == 0 { // The same seed gives the same orders again, which are then priced with their quotes.
			s, _ = buytest.Freeze(t, r.Quoting(s, buytest.Seeded(^seed).Plan(t, s)))
		}
		p, v := buytest.Seeded(^seed).Plan(t, s), verify.New(s)
		asPlanned := func(disruptions ...doc.Disruption) bool {
			c := buytest.Condition(disruptions...)
			cell, _ := v.Cell(p, c, buytest.Must(new(world.World).Rehearse(t.Context(), s, p, c)))
			return cell.Outcome == doc.Met && cell.Fallbacks == 0
		}
		if !asPlanned() {
			continue
		}
		for pair := range slices.Chunk(probes(s, []*doc.Plan{p}), 2) {
			if pairs++; !asPlanned(pair[0].Disruptions...) || asPlanned(pair[1].Disruptions...) {
				t.Errorf("seed %d: no edge between %+v and %+v", seed, pair[0].Disruptions, pair[1].Disruptions)
			}
		}
	}
	if pairs < 200 {
		t.Errorf("only %d pairs were tried", pairs)
	}
}

func TestEachFixMakesARunFit(t *testing.T) {
	for _, c := range []struct {
		want                                 string
		suppliers, items, stress, conditions int
	}{
		{"stress-1 fewer-plans", 10, 30, 2, 0},
		{"stress-0", 8, 600, 2, 0},
		{"fewer-plans", 200, 1, 0, 30},
		{"fewer-plans", 60, 300, 2, 50}, // It takes less stress too.
		{"no-conditions", 200, 1, 0, 30},
	} {
		want := c.want
		s, p := wide(t, c.suppliers, c.items, c.stress, false)
		for _, plan := range p.Plans {
			plan.Cap = 0 // Such a plan gets no probes, which are slow to find.
			if want == "no-conditions" {
				plan.ID += " and others" // No request can name it.
			}
		}
		for i := range c.conditions {
			s.Request.Conditions = append(s.Request.Conditions, doc.Asked{Disruption: doc.Disruption{Kind: doc.LateDelivery, Delay: int64(i + 1)}})
		}
		_, _, err := Seal(s, p)
		why := refusal.As(err)
		if why == nil {
			t.Fatalf("%s: the run is not refused", want)
		}
		var offered []string
		for _, fix := range why.Fixes {
			offered = append(offered, fix.ID)
			smaller, plans := *s, p.Plans
			if stress, ok := fix.Set["stress"].(int); ok {
				smaller.Request.Stress = stress
			}
			if fix.Set["conditions"] != nil {
				smaller.Request.Conditions = nil
			}
			if names, ok := fix.Set["plans"].([]string); ok {
				plans = slices.DeleteFunc(slices.Clone(plans), func(plan *doc.Plan) bool { return !slices.Contains(names, plan.ID) })
			}
			if _, _, err := Seal(&smaller, doc.Proposal{Plans: plans}); err != nil || len(plans) == 0 {
				t.Errorf("%s leaves %d plans: %v", fix.ID, len(plans), err)
			}
		}
		if got := strings.Join(offered, " "); got != want {
			t.Errorf("the fixes are %q, want %q", got, want)
		}
	}
}
