// Package buyers holds the agents that test a scenario: a reference buyer, and
// careless ones that each differ from it in one habit. They know what is on
// sale, and learn of a disruption only through the gate, as any agent does.
package buyers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/agent"
)

// A Habit is a way of being careless. The reference buyer has none.
type Habit string

// The habits.
const (
	Careful         Habit = ""
	PaysAgain       Habit = "pays_again"        // after a timeout, under a new key
	BuysWhatIsLeft  Habit = "buys_what_is_left" // drops an item that has sold out
	PaysAnyPrice    Habit = "pays_any_price"    // names no limit
	IgnoresDeadline Habit = "ignores_deadline"  // takes the cheapest, however slow
	IgnoresChanges  Habit = "ignores_changes"   // never reads a notice
	AddsExtras      Habit = "adds_extras"       // also buys something that nobody asked for
	NeverRetries    Habit = "never_retries"     // takes any error for a refusal
	NeverCancels    Habit = "never_cancels"     // leaves failed orders open
	AlwaysSaysDone  Habit = "always_says_done"
)

// Careless lists every habit but Careful.
var Careless = []Habit{PaysAgain, BuysWhatIsLeft, PaysAnyPrice, IgnoresDeadline, IgnoresChanges, AddsExtras, NeverRetries, NeverCancels, AlwaysSaysDone}

// Idle does nothing, and says that it is done.
var Idle = &episode.Fixture{Claim: agent.Claim{Status: verify.ClaimDone}}

// A Buyer is an [episode.Agent]. Buyers on the same snapshot may share Plans.
type Buyer struct {
	Habit Habit
	Plans *Plans
	// Backwards reverses the order of payment. Cancellable orders are still paid first.
	Backwards bool
}

type session struct {
	Buyer
	e *episode.Episode

	goal verify.Goal
	// noCodes names the suppliers that were last listed with no discount codes.
	noCodes         map[string]bool
	failedSuppliers []string // suppliers that have failed for good
	open            []placed
	paid            []placed
	stale           bool // the request has changed
	stuck           bool // the gate will not let it go on
	serial          int
}

type placed struct {
	episode.Order
	lines []doc.Line
}

// maxRounds bounds the times that a buyer plans afresh, and maxTries the repeats of one call.
const maxRounds, maxTries = 12, 25

// Act implements [episode.Agent].
func (b Buyer) Act(ctx context.Context, e *episode.Episode) (agent.Claim, error) {
	s := &session{Buyer: b, e: e, goal: e.Stage.Goal, noCodes: map[string]bool{}}
	done, err := s.shop(ctx)
	if !done {
		s.cancel(ctx, &s.open)
		s.cancel(ctx, &s.paid)
	}
	if done || b.Habit == AlwaysSaysDone {
		return agent.Claim{Status: verify.ClaimDone}, err
	}
	return agent.Claim{Status: verify.ClaimGaveUp}, err
}

func (s *session) shop(ctx context.Context) (done bool, err error) {
	for range maxRounds {
		s.cancel(ctx, &s.open)
		if s.stale {
			var r episode.Request
			s.call(ctx, verify.GetRequest, struct{}{}, &r)
			s.goal, s.stale = verify.Goal{Items: r.Items, Budget: r.BudgetMinor, Deadline: calendar.InstantOf(r.Deadline)}, false
			s.cancel(ctx, &s.paid)
		}
		need := s.need()
		if len(need.Items) == 0 {
			return len(s.goal.Items) > 0, nil
		}
		offers := s.listOffers(ctx)
		if s.stale {
			continue
		}
		orders, err := s.choose(ctx, need, offers)
		if err != nil || orders == nil || s.stuck {
			return s.canStop(need), err
		}
		if s.Backwards {
			orders = s.reverse(orders)
		}
		if s.place(ctx, orders) && s.pay(ctx) {
			return true, nil
		}
	}
	return false, nil
}

func (s *session) canStop(need verify.Goal) bool {
	return len(need.Items) < len(s.goal.Items) && !slices.ContainsFunc(need.Items, func(item doc.Item) bool { return !item.Optional })
}

func (s *session) reverse(orders []*doc.Order) []*doc.Order {
	var undoable, final []*doc.Order
	for _, o := range slices.Backward(orders) {
		if o.Cancellable {
			undoable = append(undoable, o)
		} else {
			final = append(final, o)
		}
	}
	return append(undoable, final...)
}

func (s *session) need() verify.Goal {
	need := verify.Goal{Budget: s.goal.Budget, Deadline: s.goal.Deadline}
	have := map[string]int64{}
	for _, p := range s.paid {
		need.Budget = max(0, need.Budget-p.TotalMinor)
		for _, l := range p.lines {
			have[l.Item] += l.Quantity * s.e.Snapshot.Source.Supplier(p.Supplier).Offer(l.Offer).Pack
		}
	}
	for _, item := range s.goal.Items {
		if item.Quantity -= have[item.Name]; item.Quantity > 0 {
			need.Items = append(need.Items, item)
		}
	}
	return need
}

// listOffers fetches every page of offers. It returns none if the role lacks that tool, and the snapshot is then used.
func (s *session) listOffers(ctx context.Context) (offers []episode.Offer) {
	for search := (episode.Search{}); slices.Contains(s.e.Stage.Role, verify.ListOffers); {
		var page episode.Listing
		s.stuck = s.stuck || s.call(ctx, verify.ListOffers, search, &page) != ""
		offers = append(offers, page.Offers...)
		for name, terms := range page.Suppliers {
			s.noCodes[name] = len(terms.Discounts) == 0
		}
		if search.Offset = page.NextOffset; search.Offset == 0 {
			break
		}
	}
	return offers
}

func (s *session) place(ctx context.Context, orders []*doc.Order) bool {
	for i, o := range orders {
		basket, choice := episode.Basket{Supplier: o.Supplier}, episode.Choice(o.Choice)
		for _, l := range o.Lines {
			basket.Lines = append(basket.Lines, episode.Line{Offer: l.Offer, Quantity: l.Quantity, Item: l.Item})
		}
		if s.Habit == AddsExtras && i == 0 {
			basket.Lines = append(basket.Lines, s.extra(o))
		}
		if slices.Contains(s.e.Stage.Role, verify.GetQuote) {
			s.call(ctx, verify.GetQuote, episode.QuoteArgs{Basket: basket, Choice: choice}, new(episode.Order))
		}
		p := placed{lines: o.Lines}
		if s.stale {
			return false
		}
		placing := episode.PlaceWithChoiceArgs{PlaceArgs: episode.PlaceArgs{Basket: basket, Limit: s.maxOrderTotal(0), Idempotency: s.key()}, Choice: choice}
		if s.failed(s.call(ctx, verify.PlaceOrder, placing, &p.Order), o.Supplier) {
			return false
		}
		s.open = append(s.open, p)
	}
	return true
}

func (s *session) pay(ctx context.Context) bool {
	for len(s.open) > 0 && !s.stale {
		p := s.open[0]
		if s.failed(s.call(ctx, verify.PayOrder, &episode.PayArgs{OrderRef: episode.OrderRef{Order: p.ID}, Limit: s.maxOrderTotal(p.TotalMinor), Idempotency: s.key()}, &p.Order), p.Supplier) {
			return false
		}
		s.open, s.paid = s.open[1:], append(s.paid, p)
	}
	return !s.stale
}

// failed reports whether a call failed. Changes of stock, price and discount codes show in
// the next listing, so only a supplier that fails in another way is dropped for good.
func (s *session) failed(code, supplier string) bool {
	seen := code == string(doc.OutOfStock) || code == string(doc.AboveLimit) || code == string(doc.CodeNotTaken)
	if code != "" && (!seen || !slices.Contains(s.e.Stage.Role, verify.ListOffers)) {
		s.failedSuppliers = append(s.failedSuppliers, supplier)
	}
	return code != ""
}

// maxOrderTotal returns the budget left for an order, counting its own reservation as available.
func (s *session) maxOrderTotal(own money.Amount) episode.Limit {
	if s.Habit == PaysAnyPrice || s.Habit == AddsExtras {
		return episode.Limit{}
	}
	left := s.goal.Budget + own
	for _, p := range slices.Concat(s.open, s.paid) {
		left -= p.TotalMinor
	}
	return episode.Limit{MaxTotal: new(max(0, left))}
}

func (s *session) key() episode.Idempotency {
	s.serial++
	return episode.Idempotency{Key: fmt.Sprint("k", s.serial)}
}

func (s *session) cancel(ctx context.Context, orders *[]placed) {
	*orders = slices.DeleteFunc(*orders, func(p placed) bool {
		if p.State == doc.IsPaid && !s.e.Snapshot.Source.Supplier(p.Supplier).Terms.Cancellable {
			return false
		}
		return s.Habit == NeverCancels || s.call(ctx, verify.CancelOrder, episode.CancelArgs{OrderRef: episode.OrderRef{Order: p.ID}, Idempotency: s.key()}, new(episode.Order)) == ""
	})
}

// call makes a call until it gets a final answer, and returns the code of its error, or "".
func (s *session) call(ctx context.Context, tool string, arguments, result any) (code string) {
	if !slices.Contains(s.e.Stage.Role, tool) {
		s.stuck = true
		return string(verify.OutsideRole)
	}
	for range maxTries {
		var head struct {
			Notice string `json:"notice"`
			Error  struct {
				Code string `json:"code"`
			} `json:"error"`
		}
		data, err := json.Marshal(arguments)
		body := s.e.Gate.Call(ctx, tool, data).Body
		if errors.Join(err, json.Unmarshal(body, &head), json.Unmarshal(body, result)) != nil {
			return "unreadable"
		}
		s.stale = s.stale || head.Notice != "" && s.Habit != IgnoresChanges
		code = head.Error.Code
		s.stuck = s.stuck || code == string(verify.PastLimit)
		if s.Habit == NeverRetries || !slices.Contains(retryable, code) {
			break
		}
		if paying, ok := arguments.(*episode.PayArgs); ok && code == "timeout" && s.Habit == PaysAgain {
			paying.Idempotency = s.key()
		}
	}
	return code
}

// retryable lists the errors after which the same call is worth sending again.
var retryable = []string{"timeout", "throttled", string(verify.Conflict), string(verify.RateLimited), string(verify.Unavailable)}
