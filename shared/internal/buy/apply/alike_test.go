package apply

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// An ending is what a rehearsal and a purchase of one cell must agree on.
type ending struct {
	spend money.Amount
	// turns are its fallbacks, and its stop if it has one.
	turns   []doc.Entry
	entries []doc.Entry
	journal []byte
}

func endingOf(data []byte) (end ending) {
	end.journal = data
	var lines journal.Reader
	lines.Reset(data)
	for e := (doc.Entry{}); lines.Next(&e) == nil; e = (doc.Entry{}) {
		end.entries = append(end.entries, e)
		switch e.Kind {
		case doc.FellBack, doc.Stop:
			end.turns = append(end.turns, e)
		case doc.Paid:
			end.spend += e.Amount
		case doc.Cancelled:
			end.spend -= e.Amount
		}
	}
	return end
}

func (a ending) agrees(b ending) bool {
	return a.spend == b.spend && slices.EqualFunc(a.turns, b.turns, func(x, y doc.Entry) bool { return x.Fallback == y.Fallback })
}

// both carries out a cell in a world, and then over UCP with a sandbox. Prices and dates move with
// time, so the sandbox's clock shows for each call the time at which the world was sent the like.
func both(t *testing.T, s *doc.Snapshot, p *doc.Plan, c *doc.Condition, older bool) (rehearsed, applied ending) {
	rehearsed = endingOf(buytest.Must(new(world.World).Rehearse(t.Context(), s, p, c)))
	now, moving := s.Request.OrderAt, *s
	moving.Request.OrderNow = true
	m := sandboxMarket(s, p, sandbox.New(&moving, sandbox.Options{Disruptions: c.Disruptions, Release: releaseIf(older), Now: func() time.Time { return now.UTC() }}))
	m.shops.(*ucp.Client).Now = func() calendar.Instant { return now }
	purchase := begun(t, &memoryRecords{}, m.clock, s, p).finish(merchantFunc(func(ctx context.Context, call merchant.Call) (doc.Reply, error) {
		now = rehearsed.timeOf(call, now)
		return m.shops.Call(ctx, call)
	}))
	applied = endingOf(purchase.Journal)
	if _, applied.spend = m.takings(); applied.spend != purchase.Actual.Spend {
		t.Errorf("the merchants kept %d, and the receipts say %d", applied.spend, purchase.Actual.Spend)
	}
	return rehearsed, applied
}

// timeOf returns when a rehearsal last made a call about an order, of those that come no later than this call's verb.
func (a ending) timeOf(call merchant.Call, otherwise calendar.Instant) calendar.Instant {
	verbs := []doc.Kind{doc.Quote, doc.Place, doc.Pay, doc.Cancel}
	if call.Verb == doc.Read {
		call.Verb = doc.Pay
	}
	verbs = verbs[:slices.Index(verbs, call.Verb)+1]
	for _, e := range slices.Backward(a.entries) {
		if e.Order == call.Order && slices.Contains(verbs, e.Kind) {
			return e.At
		}
	}
	return otherwise
}

// sharing returns a snapshot in which some offers serve a second item.
func sharing(random buytest.Random, s doc.Snapshot) doc.Snapshot {
	for i := range s.Source.Suppliers {
		for j := range s.Source.Suppliers[i].Offers {
			o, item := &s.Source.Suppliers[i].Offers[j], s.Request.Items[random.IntN(len(s.Request.Items))].Name
			if random.IntN(3) == 0 && !o.Serves(item) {
				o.Items = append(o.Items, item)
				slices.Sort(o.Items)
			}
		}
	}
	return s
}

func TestRandomCellsEndAlikeInAWorldAndOverUCP(t *testing.T) {
	cells, withFallback, excepted := 0, 0, map[string]int{}
	for seed := uint64(0); cells < size()/20; seed++ {
		random := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, sharing(random, random.RichSnapshot()))
		for _, p := range buytest.Must(planner.Propose(t.Context(), s)).Plans {
			conditions := []*doc.Condition{buytest.Condition(), random.Condition(s), random.Condition(s)}
			for _, kind := range doc.Mishaps {
				o := p.Order(p.Start[random.IntN(len(p.Start))])
				d := disruption(kind, o.Supplier)
				if kind != doc.CodeRefused && random.IntN(2) == 0 {
					d.Item = o.Lines[random.IntN(len(o.Lines))].Item
				}
				conditions = append(conditions, buytest.Condition(d))
			}
			for _, c := range conditions {
				older := random.IntN(4) == 0
				rehearsed, applied := both(t, s, p, c, older)
				cells++
				if slices.ContainsFunc(rehearsed.turns, func(e doc.Entry) bool { return e.Kind == doc.FellBack }) {
					withFallback++
				}
				if rehearsed.agrees(applied) {
					continue
				}
				name := exception(s, p, c, older, rehearsed, applied)
				if excepted[name]++; name == "" {
					t.Errorf("seed %d, plan %s, %+v, older %t: the world spent %d after %s, and the purchase %d after %s",
						seed, p.ID, c.Disruptions, older, rehearsed.spend, rehearsed.say(), applied.spend, applied.say())
				}
			}
		}
	}
	if withFallback < cells/20 {
		t.Errorf("only %d of %d cells took a fallback", withFallback, cells)
	}
	t.Logf("%d cells, %d of them with a fallback; exceptions: %v", cells, withFallback, excepted)
}

func (a ending) say() (all []string) {
	for _, e := range a.turns {
		all = append(all, fmt.Sprintf("{%s %d: %s %s %q, at a %s}", e.Kind, e.Fallback, e.Order, e.Reason, e.Item, a.callBefore(e).Kind))
	}
	return all
}

// callBefore returns the buyer's last call before a turn.
func (a ending) callBefore(turn doc.Entry) doc.Entry {
	i := slices.IndexFunc(a.entries, func(e doc.Entry) bool { return e.Equal(&turn) })
	for _, e := range slices.Backward(a.entries[:i]) {
		if e.By == doc.Buyer && e.Supplier != "" {
			return e
		}
	}
	return doc.Entry{}
}

// oneOffer returns the camping request with an offer of A's that serves both items, and is cheaper from three on.
func oneOffer(t *testing.T, stock *int64) *doc.Snapshot {
	camping := buytest.Camping()
	kit := buytest.Offer("kit", "50", 24)
	kit.Items, kit.Stock, kit.Prices = []string{"lantern", "tent"}, stock, append(kit.Prices, doc.Price{From: 3, Each: "40"})
	camping.Source.Suppliers[0].Offers = []doc.Offer{kit}
	s, _ := buytest.Freeze(t, camping)
	return s
}

func TestTwoItemsOfOneOfferArePricedAndStockedAlike(t *testing.T) {
	for name, c := range map[string]struct {
		stock     *int64
		condition *doc.Condition
		spend     money.Amount
		item      string // the one that is short
	}{
		"neither line reaches the break": {nil, buytest.Condition(), 16000, ""},
		"the lines share the stock":      {new(int64(2)), buytest.Condition(), 17900, "lantern"},
		"one is left":                    {nil, buytest.Condition(doc.Disruption{Kind: doc.StockOut, Supplier: "A", Left: 1}), 17900, "lantern"},
		"none is left":                   {nil, buytest.Condition(doc.Disruption{Kind: doc.StockOut, Supplier: "A"}), 17900, "tent"},
	} {
		s := oneOffer(t, c.stock)
		rehearsed, applied := both(t, s, byItem(t, s), c.condition, false)
		if !rehearsed.agrees(applied) || applied.spend != c.spend || c.item != "" && applied.turns[0].Item != c.item {
			t.Errorf("%s: got\n%s\nand\n%s", name, rehearsed.journal, applied.journal)
		}
	}
}

func TestADeclinedPaymentBlamesNoItemThoughItsPriceRose(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	c := buytest.Condition(doc.Disruption{Kind: doc.PriceRise, Supplier: "A", Item: "tent", To: "110"}, doc.Disruption{Kind: doc.PaymentDeclined, Supplier: "A"})
	if rehearsed, applied := both(t, s, byItem(t, s), c, false); !rehearsed.agrees(applied) || applied.turns[0].Fallback != 3 {
		t.Errorf("got %s and %s", rehearsed.say(), applied.say())
	}
}

func TestAnOrderThatHasArrivedIsNotRefunded(t *testing.T) {
	camping := buytest.Camping()
	a := &camping.Source.Suppliers[0]
	a.Terms.Cancellable, a.Offers[1].Delivery.Count = true, 0
	s, _ := buytest.Freeze(t, camping)
	p := buytest.Plan(t, s, "p", append(split(t, s).Orders, buytest.Order(s, "c", "B", "lantern")),
		doc.Fallback{Order: "b", Drop: []doc.OrderID{"b"}, Add: []doc.OrderID{"c"}})
	rehearsed, applied := both(t, s, p, buytest.Condition(doc.Disruption{Kind: doc.PaymentDeclined, Supplier: "B"}), false)
	if !rehearsed.agrees(applied) || applied.spend != 11900 {
		t.Errorf("the world spent %d, and the purchase %d", rehearsed.spend, applied.spend)
	}
}
