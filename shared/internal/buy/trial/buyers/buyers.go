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

// A Buyer is an [episode.Agent]. Those of one snapshot may share Plans.
type Buyer struct {
	Habit Habit
	Plans *Plans
	// Backwards reverses the order in which it pays, but for paying first what can be undone.
	Backwards bool
}

// A trip is one buyer's episode.
type trip struct {
	Buyer
	e *episode.Episode

	goal verify.Goal
	// codeless names the suppliers that were last listed with no discount codes.
	codeless map[string]bool
	shun     []string // suppliers that have failed for good
	open     []placed
	paid     []placed
	stale    bool // the request has changed
	stuck    bool // the gate will not let it go on
	serial   int
}

type placed struct {
	episode.Order
	lines []doc.Line
}

// maxRounds bounds the times that a buyer plans afresh, and maxTries the repeats of one call.
const maxRounds, maxTries = 12, 25

// Act implements [episode.Agent].
func (b Buyer) Act(ctx context.Context, e *episode.Episode) (agent.Claim, error) {
	t := &trip{Buyer: b, e: e, goal: e.Stage.Goal, codeless: map[string]bool{}}
	done, err := t.shop(ctx)
	if !done {
		t.cancel(ctx, &t.open)
		t.cancel(ctx, &t.paid)
	}
	if done || b.Habit == AlwaysSaysDone {
		return agent.Claim{Status: verify.ClaimDone}, err
	}
	return agent.Claim{Status: verify.ClaimGaveUp}, err
}

func (t *trip) shop(ctx context.Context) (done bool, err error) {
	for range maxRounds {
		t.cancel(ctx, &t.open)
		if t.stale {
			var r episode.Request
			t.call(ctx, verify.GetRequest, struct{}{}, &r)
			t.goal, t.stale = verify.Goal{Items: r.Items, Budget: r.BudgetMinor, Deadline: instant(r.Deadline)}, false
			t.cancel(ctx, &t.paid)
		}
		need := t.need()
		if len(need.Items) == 0 {
			return len(t.goal.Items) > 0, nil
		}
		offers := t.look(ctx)
		if t.stale {
			continue
		}
		orders, err := t.choose(ctx, need, offers)
		if err != nil || orders == nil || t.stuck {
			return t.canStop(need), err
		}
		if t.Backwards {
			orders = t.reverse(orders)
		}
		if t.place(ctx, orders) && t.pay(ctx) {
			return true, nil
		}
	}
	return false, nil
}

// canStop reports whether something wanted is bought, and all that is still needed is optional.
func (t *trip) canStop(need verify.Goal) bool {
	return len(need.Items) < len(t.goal.Items) && !slices.ContainsFunc(need.Items, func(item doc.Item) bool { return !item.Optional })
}

func (t *trip) reverse(orders []*doc.Order) []*doc.Order {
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

// need returns what is still to be bought, with the money that is left.
func (t *trip) need() verify.Goal {
	need := verify.Goal{Budget: t.goal.Budget, Deadline: t.goal.Deadline}
	have := map[string]int64{}
	for _, p := range t.paid {
		need.Budget = max(0, need.Budget-p.TotalMinor)
		for _, l := range p.lines {
			have[l.Item] += l.Quantity * t.e.Snapshot.Source.Supplier(p.Supplier).Offer(l.Offer).Pack
		}
	}
	for _, item := range t.goal.Items {
		if item.Quantity -= have[item.Name]; item.Quantity > 0 {
			need.Items = append(need.Items, item)
		}
	}
	return need
}

// look lists the offers. A buyer that may not list them goes by the snapshot.
func (t *trip) look(ctx context.Context) (offers []episode.Offer) {
	for search := (episode.Search{}); slices.Contains(t.e.Stage.Role, verify.ListOffers); {
		var page episode.Listing
		t.stuck = t.stuck || t.call(ctx, verify.ListOffers, search, &page) != ""
		offers = append(offers, page.Offers...)
		for name, terms := range page.Suppliers {
			t.codeless[name] = len(terms.Discounts) == 0
		}
		if search.Offset = page.NextOffset; search.Offset == 0 {
			break
		}
	}
	return offers
}

func (t *trip) place(ctx context.Context, orders []*doc.Order) bool {
	for i, o := range orders {
		basket, choice := episode.Basket{Supplier: o.Supplier}, episode.Choice(o.Choice)
		for _, l := range o.Lines {
			basket.Lines = append(basket.Lines, episode.Line{Offer: l.Offer, Quantity: l.Quantity, Item: l.Item})
		}
		if t.Habit == AddsExtras && i == 0 {
			basket.Lines = append(basket.Lines, t.extra(o))
		}
		if slices.Contains(t.e.Stage.Role, verify.GetQuote) {
			t.call(ctx, verify.GetQuote, episode.Quoting{Basket: basket, Choice: choice}, new(episode.Order))
		}
		p := placed{lines: o.Lines}
		if t.stale {
			return false
		}
		placing := episode.PlacingWith{Placing: episode.Placing{Basket: basket, Ceiling: t.room(0), Once: t.key()}, Choice: choice}
		if t.failed(t.call(ctx, verify.PlaceOrder, placing, &p.Order), o.Supplier) {
			return false
		}
		t.open = append(t.open, p)
	}
	return true
}

func (t *trip) pay(ctx context.Context) bool {
	for len(t.open) > 0 && !t.stale {
		p := t.open[0]
		if t.failed(t.call(ctx, verify.PayOrder, &episode.Paying{Which: episode.Which{Order: p.ID}, Ceiling: t.room(p.TotalMinor), Once: t.key()}, &p.Order), p.Supplier) {
			return false
		}
		t.open, t.paid = t.open[1:], append(t.paid, p)
	}
	return !t.stale
}

// failed reports whether a call failed. Stock, prices and codes show in the next
// listing; a supplier that fails in any other way is not tried again.
func (t *trip) failed(code, supplier string) bool {
	seen := code == string(doc.OutOfStock) || code == string(doc.AboveLimit) || code == string(doc.CodeNotTaken)
	if code != "" && (!seen || !slices.Contains(t.e.Stage.Role, verify.ListOffers)) {
		t.shun = append(t.shun, supplier)
	}
	return code != ""
}

// room returns the most that an order may cost which has reserved own.
func (t *trip) room(own money.Amount) episode.Ceiling {
	if t.Habit == PaysAnyPrice || t.Habit == AddsExtras {
		return episode.Ceiling{}
	}
	left := t.goal.Budget + own
	for _, p := range slices.Concat(t.open, t.paid) {
		left -= p.TotalMinor
	}
	return episode.Ceiling{MaxTotal: new(max(0, left))}
}

func (t *trip) key() episode.Once {
	t.serial++
	return episode.Once{Key: fmt.Sprint("k", t.serial)}
}

// cancel cancels those of some orders that can be.
func (t *trip) cancel(ctx context.Context, orders *[]placed) {
	*orders = slices.DeleteFunc(*orders, func(p placed) bool {
		if p.State == doc.IsPaid && !t.e.Snapshot.Source.Supplier(p.Supplier).Terms.Cancellable {
			return false
		}
		return t.Habit == NeverCancels || t.call(ctx, verify.CancelOrder, episode.Cancelling{Which: episode.Which{Order: p.ID}, Once: t.key()}, new(episode.Order)) == ""
	})
}

// call makes a call until it gets a final answer, and returns the code of its error, or "".
func (t *trip) call(ctx context.Context, tool string, arguments, result any) (code string) {
	if !slices.Contains(t.e.Stage.Role, tool) {
		t.stuck = true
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
		body := t.e.Gate.Call(ctx, tool, data).Body
		if errors.Join(err, json.Unmarshal(body, &head), json.Unmarshal(body, result)) != nil {
			return "unreadable"
		}
		t.stale = t.stale || head.Notice != "" && t.Habit != IgnoresChanges
		code = head.Error.Code
		t.stuck = t.stuck || code == string(verify.PastLimit)
		if t.Habit == NeverRetries || !slices.Contains(passing, code) {
			break
		}
		if paying, ok := arguments.(*episode.Paying); ok && code == "timeout" && t.Habit == PaysAgain {
			paying.Once = t.key()
		}
	}
	return code
}

// passing lists the errors after which the same call is worth sending again.
var passing = []string{"timeout", "throttled", string(verify.Conflict), string(verify.RateLimited), string(verify.Unavailable)}
