// Package standing works out a run's state, its warnings and the steps that can be taken next.
// It does no I/O and reads no clock, so every screen shows the same for the same [Facts].
package standing

import (
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Standing is where a run stands, as one person sees it.
type Standing struct {
	State State  `json:"state" enum:"running,failed,cancelled,incomplete,no_plan,open,awaiting,withdrawn,replaced,stale,expired,declined,accepted,brief_expired,revoked,applying,interrupted,needs_settling,handed_over,part_bought,bought_nothing,closed,bought"`
	Label string `json:"label" doc:"The state in a few words"`
	Says  string `json:"says" doc:"The state in a sentence or two"`

	Plan    string       `json:"plan,omitzero" doc:"The accepted plan, else the one that was asked for, else the recommended one"`
	Quoted  money.Amount `json:"quoted,omitzero" doc:"That plan's own total"`
	Paid    money.Amount `json:"paid" doc:"What this run is known to have paid. Each rest has its own"`
	InDoubt money.Amount `json:"in_doubt" doc:"The money in this run's orders that may or may not be paid"`

	Currency       string `json:"currency,omitzero"`
	CurrencyDigits int    `json:"currency_digits"`

	ExpiresAt time.Time    `json:"expires_at,omitzero" doc:"The end of the time in which to accept or apply that plan. It is absent once that no longer matters"`
	Warnings  []string     `json:"warnings" doc:"What to read beside the plan"`
	RestOf    string       `json:"rest_of,omitzero" doc:"The purchase of which this run buys the rest"`
	Rests     []string     `json:"rests" doc:"The runs that were made to buy the rest of this one, oldest first"`
	Family    *FamilyTotal `json:"family,omitzero" doc:"The whole purchase, if this run is a rest or has stopped short"`
	Next      []NextStep   `json:"next" minItems:"1" doc:"What the caller can do, best first"`
}

// Money returns the currency of the amounts.
func (s *Standing) Money() money.Currency {
	return money.Currency{Code: s.Currency, Digits: s.CurrencyDigits}
}

// Offers reports whether one of the next steps has an action.
func (s *Standing) Offers(action Action) bool {
	return slices.ContainsFunc(s.Next, func(step NextStep) bool { return step.Action == action })
}

// A State is a standing in one word.
type State string

// The states of a run that has no decision.
const (
	Running    State = "running"
	Failed     State = "failed"
	Cancelled  State = "cancelled"
	Incomplete State = "incomplete" // it has a report, with cells that are unverified
	NoPlan     State = "no_plan"    // no plan qualifies
	Open       State = "open"       // it can be decided
	Awaiting   State = "awaiting"   // approval has been asked for, or partly given
	Withdrawn  State = "withdrawn"  // the request for approval was taken back
	Replaced   State = "replaced"   // a newer request for approval was made from it
	Stale      State = "stale"      // its offers have changed, or it is a rest whose items are no longer missing
	Expired    State = "expired"
)

// The states of a run that is decided, and has no purchase.
const (
	Declined     State = "declined"
	Accepted     State = "accepted"
	BriefExpired State = "brief_expired"
	Revoked      State = "revoked"
)

// The states of a purchase.
const (
	Applying      State = "applying"
	Interrupted   State = "interrupted"
	NeedsSettling State = "needs_settling" // an order is unknown or in conflict
	HandedOver    State = "handed_over"    // an order waits for a person
	PartBought    State = "part_bought"
	BoughtNothing State = "bought_nothing"
	Closed        State = "closed" // somebody has given up on what is missing
	Bought        State = "bought" // by this run, or together with its rests
)

// States returns every state, in the order of a run's life.
func States() []State {
	return []State{
		Running, Failed, Cancelled, Incomplete, NoPlan, Open, Awaiting, Withdrawn, Replaced, Stale, Expired,
		Declined, Accepted, BriefExpired, Revoked,
		Applying, Interrupted, NeedsSettling, HandedOver, PartBought, BoughtNothing, Closed, Bought,
	}
}

var labels = map[State]string{
	Running: "Running", Failed: "Failed", Cancelled: "Cancelled", Incomplete: "Incomplete", NoPlan: "No plan qualifies",
	Open: "Ready to decide", Awaiting: "Awaiting approval", Withdrawn: "Request withdrawn", Replaced: "Replaced", Stale: "Out of date", Expired: "Expired",
	Declined: "Declined", Accepted: "Accepted", BriefExpired: "Brief expired", Revoked: "Approval revoked",
	Applying: "Placing the orders", Interrupted: "Interrupted", NeedsSettling: "Needs settling", HandedOver: "To order by hand",
	PartBought: "Partly bought", BoughtNothing: "Nothing bought", Closed: "Closed without the rest", Bought: "Bought",
}

// A NextStep is something that can be done next.
type NextStep struct {
	Action  Action `json:"action" enum:"wait,cancel,accept,ask,withdraw,again,take,order_by_hand,apply,settle,rest,change,give_up,open_run,receipts"`
	Says    string `json:"says"`
	Command string `json:"command" doc:"For a POSIX shell. Words in capitals, such as AMOUNT and STREET, are for the person to fill in"`

	Run      string      `json:"run,omitzero" doc:"The run to act on, if it is another"`
	Order    doc.OrderID `json:"order,omitzero" doc:"For settle"`
	Link     string      `json:"link,omitzero" doc:"For settle and receipts: the merchant's own page for an order that it did not complete"`
	Plan     string      `json:"plan,omitzero" doc:"For accept and ask"`
	Take     string      `json:"take,omitzero" doc:"For take: the id of a remedy, or of a fix for a run that failed"`
	Without  []string    `json:"without,omitempty" doc:"For rest: suppliers to leave out, since they declined the payment"`
	BuyAgain bool        `json:"buy_again,omitzero" doc:"For apply: it buys what another run has bought, and is refused without buy_again"`
}

// An Action is the kind of a step.
type Action string

// The actions.
const (
	Wait        Action = "wait"
	Cancel      Action = "cancel"
	Accept      Action = "accept"
	Ask         Action = "ask"
	Withdraw    Action = "withdraw"
	Again       Action = "again"
	Take        Action = "take" // rehearse again with one of the report's remedies
	OrderByHand Action = "order_by_hand"
	Apply       Action = "apply"
	Settle      Action = "settle"
	Rest        Action = "rest"
	Change      Action = "change" // give a rest other offers, and then rehearse it again
	GiveUp      Action = "give_up"
	OpenRun     Action = "open_run"
	Receipts    Action = "receipts"
)

// Of returns the standing that follows from some facts.
func Of(f *Facts) Standing {
	s := Standing{State: f.State(), Currency: f.Currency.Code, CurrencyDigits: f.Currency.Digits, RestOf: f.Family.First}
	if s.RestOf == "" {
		s.Rests = f.Family.Rests
	}
	s.Label, s.Says = labels[s.State], f.say(s.State)
	plan := f.plan()
	s.Plan, s.Quoted = plan.ID, plan.Quoted
	switch s.State {
	case Open, Awaiting, Expired, Accepted, BriefExpired:
		s.ExpiresAt = plan.ExpiresAt.UTC()
	default:
	}
	if f.Purchase != nil {
		s.Paid, s.InDoubt = f.Purchase.Paid, f.Purchase.InDoubt
	}
	s.Family = f.familyTotal()
	s.Warnings, s.Next = f.warnings(s.State), f.next(s.State)
	return s
}
