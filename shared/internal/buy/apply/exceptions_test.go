package apply

import (
	"slices"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/pricing"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// The ways in which a purchase may part from its rehearsal. docs/apply.md explains each.
const (
	lateBeforePaying = "late before paying"
	riseAtTheQuote   = "a rise at the quote"
	riseRoundedAway  = "a rise that rounding hides"
	shortageUnplaced = "a shortage with no line"
)

// exception returns the name of what explains the first turn at which two endings part, or "".
func exception(s *doc.Snapshot, p *doc.Plan, c *doc.Condition, older bool, rehearsed, applied ending) string {
	for n, got := range applied.turns {
		var want doc.Entry
		if n < len(rehearsed.turns) {
			want = rehearsed.turns[n]
		}
		o, sameFailure := p.Order(got.Order), got.Order == want.Order && got.Reason == want.Reason
		dear := got.Reason == doc.AboveLimit || got.Reason == doc.CodeNotTaken
		switch {
		case sameFailure && got.Fallback == want.Fallback:
			continue
		case got.Reason == doc.TooLate && (delays(s, c, o) || paidLate(rehearsed, o)):
			return lateBeforePaying
		case !sameFailure || got.Item == want.Item:
		case dear && want.Item == "" && rehearsed.callBefore(want).Kind == doc.Quote:
			return riseAtTheQuote
		case dear && want.Item != "" && looksUnchanged(s, o, want, applied):
			return riseRoundedAway
		case got.Reason == doc.OutOfStock && older && lineOf(o, got.Item).Offer == lineOf(o, want.Item).Offer:
			return shortageUnplaced
		}
		break
	}
	return ""
}

func lineOf(o *doc.Order, item string) doc.Line {
	if i := slices.IndexFunc(o.Lines, func(line doc.Line) bool { return line.Item == item }); i >= 0 {
		return o.Lines[i]
	}
	return doc.Line{}
}

func delays(s *doc.Snapshot, c *doc.Condition, o *doc.Order) bool {
	return slices.ContainsFunc(c.Disruptions, func(d doc.Disruption) bool {
		serves := func(line doc.Line) bool {
			return d.Item == "" || s.Source.Supplier(o.Supplier).Offer(line.Offer).Serves(d.Item)
		}
		return d.Kind == doc.LateDelivery && (d.Supplier == "" || d.Supplier == o.Supplier) && slices.ContainsFunc(o.Lines, serves)
	})
}

func paidLate(rehearsed ending, o *doc.Order) bool {
	return slices.ContainsFunc(rehearsed.entries, func(e doc.Entry) bool { return e.Kind == doc.Paid && e.Order == o.ID && e.Arrives > o.ArriveBy })
}

// looksUnchanged reports whether the checkout never showed a dearer line for the item that a rehearsal's turn blames.
func looksUnchanged(s *doc.Snapshot, o *doc.Order, turn doc.Entry, applied ending) bool {
	line := lineOf(o, turn.Item)
	was := s.Currency.Line(pricing.Each(s.Source.Supplier(o.Supplier).Offer(line.Offer), line.Quantity, turn.At), line.Quantity)
	return !slices.ContainsFunc(applied.entries, func(e doc.Entry) bool {
		return e.Order == o.ID && slices.ContainsFunc(e.Seen, func(seen doc.Seen) bool {
			return seen.Offer == line.Offer && s.Currency.Line(seen.Price, line.Quantity) > was
		})
	})
}

func TestEachExceptionIsAsDocumented(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	kit := oneOffer(t, nil)
	rise := func(supplier, item string, to doc.Disruption) doc.Disruption {
		to.Kind, to.Supplier, to.Item = doc.PriceRise, supplier, item
		return to
	}
	instead := func(failed doc.OrderID, item string, id doc.OrderID) doc.Fallback {
		return doc.Fallback{Order: failed, Item: item, Drop: []doc.OrderID{failed}, Add: []doc.OrderID{id}}
	}
	chain := buytest.Plan(t, s, "chain", append(withFallback(t, s).Orders, buytest.Order(s, "c", "C", "tent", "lantern")), instead("a", "", "b"), instead("b", "lantern", "c"))
	for name, c := range map[string]struct {
		s           *doc.Snapshot
		p           *doc.Plan
		disruptions []doc.Disruption
		// rehearsed and applied are the numbers of the fallbacks, with 0 for a stop.
		rehearsed, applied []int
	}{
		lateBeforePaying: {s, withAnyFallback(t, s), []doc.Disruption{{Kind: doc.LateDelivery, Supplier: "A", Delay: 2 * calendar.Day}}, nil, []int{1}},
		riseAtTheQuote:   {s, chain, []doc.Disruption{rise("", "lantern", doc.Disruption{To: "40"})}, []int{1, 0}, []int{1, 2, 0}},
		riseRoundedAway: {
			s, byItem(t, s), []doc.Disruption{rise("A", "tent", doc.Disruption{To: "109.001"}), rise("A", "lantern", doc.Disruption{To: "40"})}, []int{2}, []int{1},
		},
		shortageUnplaced: {
			kit, buytest.Plan(t, kit, "again", []doc.Order{
				buytest.Order(kit, "a", "A", "tent", "lantern"), buytest.Order(kit, "b", "A", "tent", "lantern"), buytest.Order(kit, "c", "B", "tent", "lantern"),
			}, instead("a", "", "b"), instead("b", "lantern", "c")),
			[]doc.Disruption{{Kind: doc.StockOut, Supplier: "A", Left: 1}}, []int{1, 2}, []int{1, 0},
		},
	} {
		numbers := func(end ending) (all []int) {
			for _, e := range end.turns {
				all = append(all, e.Fallback)
			}
			return all
		}
		condition := buytest.Condition(c.disruptions...)
		rehearsed, applied := both(t, c.s, c.p, condition, true)
		if !slices.Equal(numbers(rehearsed), c.rehearsed) || !slices.Equal(numbers(applied), c.applied) || exception(c.s, c.p, condition, true, rehearsed, applied) != name {
			t.Errorf("%s: got %s and %s", name, rehearsed.say(), applied.say())
		}
	}
}
