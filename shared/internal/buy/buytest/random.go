package buytest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Random draws small cases that between them use every commercial term. The same seed gives
// the same cases, so a test that fails should print it.
type Random struct{ *rand.Rand }

// Seeded returns the cases of one seed.
func Seeded(seed uint64) Random { return Random{rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](r Random, from ...T) T { return from[r.IntN(len(from))] }

func (r Random) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r Random) price() money.Decimal {
	return money.Decimal(fmt.Sprint(r.IntN(50_000))).Shift(-pick(r, 2, 3, 3, 4))
}

var zones = []string{"America/Los_Angeles", "Europe/Berlin", "Asia/Kolkata", "Australia/Lord_Howe", "America/Santiago", "UTC"}

// Snapshot returns a snapshot, not yet frozen, in which the first supplier sells every item.
// It has only the terms that the first rules know.
func (r Random) Snapshot() doc.Snapshot {
	s := Camping()
	s.Currency = pick(r, s.Currency, s.Currency, money.Currency{Code: "JPY"}, money.Currency{Code: "KWD", Digits: 3})
	// Most order times fall in the days before some zone changes its clocks.
	orderAt := At(pick(r, "2027-03-11T00:00:00Z", "2027-03-25T00:00:00Z", "2027-04-01T00:00:00Z", "2027-09-02T00:00:00Z", "2027-11-04T00:00:00Z")).
		Add(r.Int64N(4*24*60) * calendar.Minute)
	s.Request = doc.Request{
		Budget:  s.Currency.Line(pick[money.Decimal](r, "300", "1500", "9000", "9000"), 1),
		OrderAt: orderAt, Deadline: orderAt.Add(pick(r, 48, 24+r.Int64N(300), 24+r.Int64N(300))*calendar.Hour + 2*doc.Pace), Timezone: pick(r, zones...),
		PriceTolerance: pick[money.Decimal](r, "0", "10", "10", "32.5"), ValidFor: 15 * calendar.Minute,
	}
	for _, name := range []string{"bolt", "café \"crème\"", "nut", "tent"}[:1+r.IntN(4)] {
		s.Request.Items = append(s.Request.Items, doc.Item{Name: name, Quantity: 1 + r.Int64N(6)})
	}
	s.Source.Suppliers = nil
	for i, name := range []string{"A", "B", "C", "Dürer & Söhne"}[:2+r.IntN(3)] {
		supplier := doc.Supplier{Name: name, Terms: r.terms(&s)}
		for j, item := range s.Request.Items {
			if i == 0 || j == 0 || !r.oneIn(4) {
				supplier.Offers = append(supplier.Offers, r.offer(&s, item.Name))
			}
		}
		s.Source.Suppliers = append(s.Source.Suppliers, supplier)
	}
	return s
}

func (r Random) terms(s *doc.Snapshot) doc.Terms {
	amount := func() money.Amount { return s.Currency.Line(r.price(), 1) }
	t := doc.Terms{Shipping: amount() / 4, Tax: pick[money.Decimal](r, "", "", "0", "8.875", "19"), Cancellable: r.oneIn(3)}
	if r.oneIn(3) {
		t.FreeShippingOver = new(amount())
	}
	if r.oneIn(6) {
		t.MinimumOrder = amount() / 2
	}
	if r.oneIn(3) {
		t.Cutoff, t.Timezone = new(calendar.Clock(r.IntN(48)*30*calendar.Minute)), pick(r, zones...)
	}
	if r.oneIn(4) {
		t.DeliversBy = new(calendar.Clock(r.IntN(48) * 30 * calendar.Minute))
	}
	if r.oneIn(4) {
		today := calendar.DateOf(s.Request.OrderAt.UTC())
		t.WorkingDays = calendar.WeekOf(time.Sunday, time.Monday, time.Tuesday, time.Wednesday, time.Thursday)
		t.Holidays = []calendar.Date{today + calendar.Date(r.IntN(3)), today + 4}
	}
	return t
}

func (r Random) offer(s *doc.Snapshot, item string) doc.Offer {
	o := Offer(item, r.price(), pick(r, 48, r.Int64N(100)))
	o.Pack, o.Multiple, o.Prices[0].From = pick[int64](r, 1, 1, 1, 2, 5), pick[int64](r, 1, 1, 1, 2, 3), pick[int64](r, 1, 1, 1, 2)
	if r.oneIn(3) {
		o.Prices = append(o.Prices, doc.Price{From: 3 + r.Int64N(5), Each: o.Prices[0].Each.Times("0.7")})
	}
	near := func() calendar.Instant { return s.Request.OrderAt.Add(pick[int64](r, -3600, 60, 120, 121, 240, 3600)) }
	if r.oneIn(6) {
		o.Sale = &doc.Sale{Each: o.Prices[0].Each.Times("0.95"), From: pick(r, 0, near()), Until: pick(r, 0, near())}
	}
	if r.oneIn(6) {
		o.Stock = new(r.Int64N(7))
	}
	if r.oneIn(10) {
		o.Shipping = s.Currency.Line(r.price(), 1) / 3
	}
	if r.oneIn(12) {
		o.ShipsAt = s.Request.OrderAt.Add(r.Int64N(100) * calendar.Hour)
	}
	o.Delivery = pick(r, o.Delivery, o.Delivery, doc.Delivery{Unit: doc.Minutes, Count: r.Int64N(3)},
		doc.Delivery{Unit: doc.Days, Count: r.Int64N(6)}, doc.Delivery{Unit: doc.BusinessDays, Count: r.Int64N(5)},
		doc.Delivery{Unit: doc.OnDate, Date: calendar.DateOf(s.Request.OrderAt.UTC()) + calendar.Date(r.IntN(6))})
	// Two dates in three also give their time of day, at the destination or as an instant.
	if d := &o.Delivery; d.Unit == doc.OnDate && d.Date%3 == 1 {
		d.By = 9*calendar.Hour + 30*calendar.Minute
	} else if d.Unit == doc.OnDate && d.Date%3 == 2 {
		d.At = calendar.Instant(int64(d.Date)*calendar.Day + 26*calendar.Hour)
	}
	return o
}

// Plan returns a plan that splits the basket at random, with fallbacks up to
// two deep. It is valid, and need not be wise.
func (r Random) Plan(t TB, s *doc.Snapshot) *doc.Plan {
	t.Helper()
	var orders []doc.Order
	var fallbacks []doc.Fallback
	var buy func(items []string, depth int) []doc.OrderID
	buy = func(items []string, depth int) (ids []doc.OrderID) {
		baskets := make([][]string, len(s.Source.Suppliers))
		for _, item := range items {
			n := r.IntN(len(baskets))
			if s.Source.Suppliers[n].Offer(item) == nil {
				n = 0
			}
			baskets[n] = append(baskets[n], item)
		}
		for n, basket := range baskets {
			if len(basket) == 0 {
				continue
			}
			id := doc.OrderID(fmt.Sprint("o", len(orders)+1))
			o := r.order(s, id, &s.Source.Suppliers[n], basket)
			added, answers := r.laterFallbacks(s, o)
			orders, fallbacks, ids = slices.Concat(orders, []doc.Order{o}, added), append(fallbacks, answers...), append(ids, id)
			if depth < 2 && !r.oneIn(3) {
				fallbacks = append(fallbacks, doc.Fallback{Order: id, Item: pick(r, "", "", basket[0]), Drop: []doc.OrderID{id}, Add: buy(basket, depth+1)})
			}
		}
		if depth == 0 && r.oneIn(2) {
			all := slices.Clone(ids)
			fallbacks = slices.Insert(fallbacks, 0, doc.Fallback{Order: pick(r, ids...), Drop: all, Add: buy(items, 2)})
		}
		return ids
	}
	var items []string
	for i, item := range s.Request.Items {
		if i == 0 || !item.Optional || !r.oneIn(4) {
			items = append(items, item.Name)
		}
	}
	buy(items, 0)
	r.Shuffle(len(orders), func(i, j int) { orders[i], orders[j] = orders[j], orders[i] })
	return Plan(t, s, "random", orders, fallbacks...)
}

// Condition returns a condition with up to three disruptions of any kind.
func (r Random) Condition(s *doc.Snapshot) *doc.Condition {
	disruptions := make([]doc.Disruption, r.IntN(4))
	for i := range disruptions {
		d := &disruptions[i]
		d.Kind, d.Supplier, d.Item = pick(r, doc.Mishaps...), pick(r, s.Source.Suppliers...).Name, pick(r, "", pick(r, s.Request.Items...).Name)
		switch {
		case d.Kind == doc.StockOut:
			d.Left = pick[int64](r, 0, 0, 1, 4)
		case d.Kind == doc.PriceRise && r.oneIn(2):
			d.To = r.price()
		case d.Kind == doc.PriceRise:
			d.Percent = pick[money.Decimal](r, "0.5", "7.25", "25")
		case d.Kind == doc.LateDelivery:
			d.Delay = 1 + r.Int64N(3*calendar.Day)
		case r.oneIn(2):
			d.Supplier = ""
		}
	}
	return Condition(disruptions...)
}
