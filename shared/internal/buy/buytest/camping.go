// Package buytest builds snapshots, plans and conditions for other packages' tests.
package buytest

import (
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // so that tests do not depend on the machine's zones

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// TB is the part of testing.TB that a property test's T has too.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must returns v, and panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// At reads an RFC 3339 time.
func At(text string) calendar.Instant {
	return calendar.InstantOf(Must(time.Parse(time.RFC3339, text)))
}

// Offer returns a plain offer for the item of the same name.
func Offer(item string, price money.Decimal, hours int64) doc.Offer {
	return doc.Offer{
		ID: item, Items: []string{item}, Prices: []doc.Price{{From: 1, Each: price}}, Pack: 1, Multiple: 1,
		Delivery: doc.Delivery{Unit: doc.Minutes, Count: 60 * hours},
	}
}

// Camping returns the camping example, not yet frozen, for a test to change.
func Camping() doc.Snapshot {
	shop := func(name string, tent, lantern money.Decimal, hours int64) doc.Supplier {
		return doc.Supplier{Name: name, Terms: doc.Terms{Shipping: 1000}, Offers: []doc.Offer{Offer("lantern", lantern, hours), Offer("tent", tent, hours)}}
	}
	return doc.Snapshot{
		Currency: money.Currency{Code: "USD", Digits: 2},
		Request: doc.Request{
			Title:    "Family camping trip",
			Items:    []doc.Item{{Name: "tent", Quantity: 1}, {Name: "lantern", Quantity: 2}},
			Budget:   20000,
			OrderAt:  At("2027-06-09T18:00:00-07:00"),
			Deadline: At("2027-06-11T18:00:00-07:00"),
			Timezone: "America/Los_Angeles",
			Plans:    []string{"A", "B", "C"},
			Conditions: []doc.Asked{
				{ID: "a-sells-out", Disruption: doc.Disruption{Kind: doc.StockOut, Supplier: "A", Item: "tent"}},
				{ID: "a-raises-price", Disruption: doc.Disruption{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "209"}},
				{ID: "lost-reply", Disruption: doc.Disruption{Kind: doc.LostReply}},
			},
			PriceTolerance: "10",
			ValidFor:       15 * calendar.Minute,
		},
		Source: doc.Source{Suppliers: []doc.Supplier{shop("A", "109", "15", 24), shop("B", "129", "20", 42), shop("C", "99", "10", 120)}},
	}
}

// Freeze captures the zones that s names, and returns it frozen and as stored.
func Freeze(t TB, s doc.Snapshot) (*doc.Snapshot, []byte) {
	t.Helper()
	names := []string{s.Request.Timezone}
	for _, supplier := range s.Source.Suppliers {
		if supplier.Terms.Timezone != "" {
			names = append(names, supplier.Terms.Timezone)
		}
	}
	slices.Sort(names)
	s.Zones = nil
	for _, name := range slices.Compact(names) {
		s.Zones = append(s.Zones, calendar.Capture(name, Must(time.LoadLocation(name)), s.Request.OrderAt))
	}
	frozen, stored, err := doc.Freeze(s)
	if err != nil {
		t.Fatalf("freeze: %v", err)
	}
	return frozen, stored
}

// Order returns an order for the whole need of some items, each from the
// supplier's first offer that will do, priced and capped as a planner would.
func Order(s *doc.Snapshot, id doc.OrderID, name string, items ...string) doc.Order {
	return OrderWith(s, id, name, doc.Choice{}, items...)
}

// OrderWith is [Order] with a shipping option or a code.
func OrderWith(s *doc.Snapshot, id doc.OrderID, name string, choice doc.Choice, items ...string) doc.Order {
	supplier := s.Source.Supplier(name)
	o := doc.Order{ID: id, Supplier: name, Choice: choice, Cancellable: supplier.Terms.Cancellable, Endpoint: supplier.Terms.UCP}
	for _, item := range items {
		offer := &supplier.Offers[slices.IndexFunc(supplier.Offers, func(o doc.Offer) bool { return o.Serves(item) })]
		o.Lines = append(o.Lines, doc.Line{Item: item, Offer: offer.ID, Quantity: offer.Covering(s.Request.Items[s.Item(item)].Quantity)})
	}
	return Priced(s, o)
}

// Priced returns an order with the quote, cap and latest arrival that a planner would give its lines.
func Priced(s *doc.Snapshot, o doc.Order) doc.Order {
	supplier := s.Source.Supplier(o.Supplier)
	bill, arrives := pricing.Order(s, supplier, o.Choice, o.Lines, s.Request.OrderAt.Add(2*doc.Pace))
	o.Quoted = bill.Total(&supplier.Terms)
	o.Cap = min(o.Quoted.Plus(o.Quoted.PercentDown(s.Request.PriceTolerance)), s.Request.Budget)
	if o.ArriveBy = 0; arrives <= s.Request.Deadline {
		o.ArriveBy = s.Request.Deadline
	}
	return o
}

// Plan completes a plan and returns it as it would be read from storage.
// It starts with every order that no fallback adds.
func Plan(t TB, s *doc.Snapshot, id string, orders []doc.Order, fallbacks ...doc.Fallback) *doc.Plan {
	t.Helper()
	p := &doc.Plan{Format: doc.PlanFormat, ID: id, Snapshot: s.Hash, Cap: s.Request.Budget, Orders: orders, Fallbacks: fallbacks}
	for _, o := range orders {
		if !slices.ContainsFunc(fallbacks, func(f doc.Fallback) bool { return slices.Contains(f.Add, o.ID) }) {
			p.Start = append(p.Start, o.ID)
		}
	}
	read, err := doc.ReadPlans(Must(doc.WritePlans(doc.Proposal{Plans: []*doc.Plan{p}})), s)
	if err != nil {
		t.Fatalf("plan %s: %v", id, err)
	}
	return read.Plans[0]
}

// Condition returns a required condition as it would be read from storage.
func Condition(disruptions ...doc.Disruption) *doc.Condition {
	names := []string{}
	for _, d := range disruptions {
		names = append(names, string(d.Kind))
	}
	c := doc.Condition{ID: strings.Join(names, "+"), Role: doc.Required, Disruptions: disruptions}
	if len(disruptions) == 0 {
		c.ID = doc.AsQuoted
	}
	return &Must(doc.ReadConditions(Must(doc.WriteConditions(doc.ConditionSet{Conditions: []doc.Condition{c}})))).Conditions[0]
}
