package verify

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A follower makes the second pass. It steps through the plan, and checks that the buyer's entries match at each step.
// The first pass has already checked the replies, so it trusts them.
type follower struct {
	plan    *doc.Plan
	first   canon.Hash
	entries []doc.Entry
	at      int // the next entry to look at
	now     calendar.Instant
	orders  []plannedOrder // the orders that have been started, in the plan's order
	stray   *doc.Departure
}

type plannedOrder struct {
	*doc.Order
	position int
	steps    int // how many of quote, place and pay it has passed
	holds    money.Amount
	gone     bool
}

var verbs = [...]doc.Kind{doc.Quote, doc.Place, doc.Pay}

const (
	isPlaced = 2
	isPaid   = 3
)

// conform returns the first step that was not the plan's, if any.
func (s *follower) conform() *doc.Departure {
	s.at, s.now, s.orders, s.stray = 1, s.entries[0].At, s.orders[:0], nil
	s.start(s.plan.Start)
	for s.stray == nil {
		failed, why := s.round()
		if failed == nil || !s.recover(failed, why) {
			break
		}
	}
	s.expect(doc.Entry{Kind: doc.Finish})
	return s.stray
}

// expect takes the buyer's next entry, which must be want. It returns the reply to it.
func (s *follower) expect(want doc.Entry) doc.Reply {
	if s.stray != nil {
		return doc.Reply{}
	}
	// The first pass has shown that a finish is still to come.
	for s.entries[s.at].By != doc.Buyer {
		s.at++
	}
	got := &s.entries[s.at]
	want.At, want.By = s.now, doc.Buyer
	if want.Kind == doc.Quote || want.Kind == doc.Read || want.Kind == doc.Answered {
		want.Reply = got.Reply
	}
	if !got.Equal(&want) {
		s.stray = &doc.Departure{Line: s.at + 1, Written: *got, Due: want}
		s.stray.Written.Lines = slices.Clone(got.Lines) // The next journal reuses the slice.
		return doc.Reply{}
	}
	s.at++
	return got.Reply
}

// send follows a call to its final reply, through waits, reads and resends.
func (s *follower) send(call doc.Entry) doc.Reply {
	sum := sha256.Sum256([]byte(string(s.first) + "\n" + string(call.Order) + "\n" + string(call.Kind)))
	call.Key = hex.EncodeToString(sum[:16])
	for {
		s.expect(call)
		switch reply := s.expect(doc.Entry{Kind: doc.Answered, Order: call.Order}); reply.Answer {
		case doc.Slow:
			s.now += calendar.Instant(reply.Wait)
		case doc.Unknown:
			if reply = s.expect(doc.Entry{Kind: doc.Read, Order: call.Order, Supplier: call.Supplier}); reply.State != doc.IsPlaced {
				return reply
			}
		default:
			return reply
		}
	}
}

// round quotes, places and pays what is wanted, until an order fails.
func (s *follower) round() (*plannedOrder, doc.Reply) {
	start, held := s.now, s.held()
	for step, verb := range verbs {
		for i := range s.orders {
			r := &s.orders[i]
			if r.gone || r.steps != step {
				continue
			}
			s.now = max(s.now, start+calendar.Instant(step*doc.Pace))
			limit := max(0, min(r.Cap, s.plan.Cap-held+r.holds))
			call := doc.Entry{Kind: verb, Order: r.ID, Supplier: r.Supplier}
			if verb != doc.Pay {
				call.Lines, call.Choice = r.Lines, r.Choice
			}
			var reply doc.Reply
			if verb == doc.Quote {
				reply = s.expect(call)
			} else {
				call.Limit = limit
				reply = s.send(call)
			}
			switch {
			case reply.Answer != doc.Done:
				return r, doc.Reply{Reason: reply.Reason, Item: reply.Item}
			case reply.Amount > limit && reply.Reason == doc.CodeNotTaken:
				return r, doc.Reply{Reason: doc.CodeNotTaken}
			case reply.Amount > limit:
				return r, doc.Reply{Reason: doc.AboveLimit}
			}
			held += reply.Amount - r.holds
			r.steps, r.holds = step+1, reply.Amount
			if verb != doc.Pay && r.ArriveBy != 0 && reply.Arrives > r.ArriveBy {
				return r, doc.Reply{Reason: doc.TooLate}
			}
		}
	}
	return nil, doc.Reply{}
}

// recover follows the fallback for a failed order, or the stop, and reports which.
func (s *follower) recover(failed *plannedOrder, why doc.Reply) (fellBack bool) {
	n := slices.IndexFunc(s.plan.Fallbacks, func(f doc.Fallback) bool {
		switch {
		case f.Order != failed.ID, f.Reason != "" && f.Reason != why.Reason:
			return false
		case f.Item != "" && f.Item != why.Item, len(f.Items) > 0 && !slices.Contains(f.Items, why.Item):
			return false
		}
		return s.usable(&f)
	})
	if n < 0 {
		s.expect(doc.Entry{Kind: doc.Stop, Order: failed.ID, Reply: why})
		s.abandon(func(*plannedOrder) bool { return true })
		return false
	}
	f := &s.plan.Fallbacks[n]
	s.expect(doc.Entry{Kind: doc.FellBack, Order: failed.ID, Reply: why, Fallback: n + 1})
	s.abandon(func(r *plannedOrder) bool { return slices.Contains(f.Drop, r.ID) })
	s.start(f.Add)
	return true
}

func (s *follower) usable(f *doc.Fallback) bool {
	var droppable int
	var cost money.Amount
	for i := range s.orders {
		switch r := &s.orders[i]; {
		case slices.Contains(f.Add, r.ID):
			return false
		case slices.Contains(f.Drop, r.ID) && !r.gone && r.steps < isPaid:
			droppable++
		default:
			cost += r.holds
		}
	}
	for _, id := range f.Add {
		cost += s.plan.Order(id).Quoted
	}
	return droppable == len(f.Drop) && cost <= s.plan.Cap
}

func (s *follower) abandon(chosen func(*plannedOrder) bool) {
	for i := range s.orders {
		r := &s.orders[i]
		if r.gone || !chosen(r) {
			continue
		}
		if r.steps == isPlaced || r.steps == isPaid && r.Cancellable {
			s.send(doc.Entry{Kind: doc.Cancel, Order: r.ID, Supplier: r.Supplier})
		}
		r.gone, r.holds = true, 0
	}
}

func (s *follower) start(ids []doc.OrderID) {
	for _, id := range ids {
		o := s.plan.Order(id)
		s.orders = append(s.orders, plannedOrder{Order: o, position: s.plan.Index(id), holds: o.Quoted})
	}
	slices.SortFunc(s.orders, func(a, b plannedOrder) int { return a.position - b.position })
}

func (s *follower) held() (sum money.Amount) {
	for i := range s.orders {
		sum += s.orders[i].holds
	}
	return sum
}
