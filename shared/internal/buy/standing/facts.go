package standing

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Facts are all that a standing follows from.
type Facts struct {
	Run string
	Now time.Time

	// Running is true until the run has ended, and Failure is set if it ended without a report.
	Running bool
	Failure *refusal.Error

	// Complete, and the fields down to Remedies, come from the report.
	Complete    bool
	Currency    money.Currency
	Recommended string
	// Plans has those that qualify, best first.
	Plans    []Plan
	Deadline time.Time
	// OrderAt is the time of ordering that was rehearsed, unless that was the time of the rehearsal itself.
	OrderAt  time.Time
	Remedies []Remedy

	// Request is the run's request for approval, if it has had one.
	Request *Request
	// Approvals are those that have not been revoked, oldest first.
	Approvals []decision.Approval
	Decision  *decision.Decision
	// Revoked is an approval on which the decision rests, if one has been taken back.
	Revoked *decision.Approval

	// Purchase is set once one has begun.
	Purchase *Purchase
	Family   Family
	May      May
}

// A Plan is what a standing needs of a plan that qualifies.
type Plan struct {
	ID                 string
	Quoted             money.Amount
	OrderBy, ExpiresAt time.Time
}

// A Remedy is a change to the request after which a plan would qualify.
type Remedy struct{ ID, Says string }

// A Request is a request for approval.
type Request struct {
	// Plan is empty for one that names none.
	Plan string
	// Withdrawn, ReplacedBy and Stale each end it.
	Withdrawn  bool
	ReplacedBy string
	Stale      bool
}

// A Purchase is what a run's journal shows.
type Purchase struct {
	// Finished is true once every order has a receipt. Until then, Interrupted is true if nothing is working on it.
	Finished, Interrupted bool
	// Bought is true if this purchase alone has bought all that its run requires.
	Bought        bool
	Paid, InDoubt money.Amount
	// Orders has each order's last outcome, settlements included, once the purchase has finished.
	Orders []Order
}

// An Order is what became of one order.
type Order struct {
	ID       doc.OrderID
	Supplier string
	Outcome  doc.State
}

// A Family is a first purchase and the runs that were made to buy its rest.
type Family struct {
	// First is set for a rest, and Rests for a first purchase, oldest first.
	First string
	Rests []string
	// Complete is true if the family has paid for every item that its first request requires.
	Complete bool
	// Outdated is true of a rest that has not begun and never can, since its items are no longer those that are missing.
	Outdated bool
	// Pending is another run of the family that should be seen to before any further rest is made.
	Pending string
}

// May says which commands would be taken from the person who is looking, as far as the rules and the operator go.
type May struct {
	Rehearse, Cancel, Withdraw bool
	// Sign has the plans of which their approval would be taken.
	Sign []string
	// Apply is false where applying is off. Settle does not depend on that.
	Apply, Settle bool
}

// State returns the state that follows from the facts. It does not depend on May.
func (f *Facts) State() State {
	switch {
	case f.Running:
		return Running
	case f.Failure != nil && f.Failure.Code == refusal.Cancelled:
		return Cancelled
	case f.Failure != nil:
		return Failed
	case f.Purchase != nil:
		return f.purchaseState()
	case f.Decision != nil:
		return f.decidedState()
	}
	return f.undecidedState()
}

func (f *Facts) undecidedState() State {
	asked := f.Request != nil
	switch {
	case !f.Complete:
		return Incomplete
	case f.Recommended == "":
		return NoPlan
	case asked && f.Request.ReplacedBy != "":
		return Replaced
	case f.Family.Outdated:
		return Stale
	case len(f.Acceptable()) == 0:
		return Expired
	case asked && f.Request.Withdrawn:
		return Withdrawn
	case asked && f.Request.Stale:
		return Stale
	case asked || len(f.Approvals) > 0:
		return Awaiting
	}
	return Open
}

func (f *Facts) decidedState() State {
	switch {
	case f.Decision.Verdict == decision.Declined:
		return Declined
	case f.Revoked != nil:
		return Revoked
	case f.Family.Outdated:
		return Stale
	case !f.Now.Before(f.plan().ExpiresAt):
		return BriefExpired
	}
	return Accepted
}

func (f *Facts) purchaseState() State {
	p := f.Purchase
	switch {
	case !p.Finished && p.Interrupted:
		return Interrupted
	case !p.Finished:
		return Applying
	case len(p.with(merchant.Unknown, merchant.Conflict)) > 0:
		return NeedsSettling
	case len(p.with(merchant.HandedOver)) > 0:
		return HandedOver
	case p.Bought:
		return Bought
	case len(p.with(merchant.Applied)) == 0:
		return BoughtNothing
	case f.Family.Complete:
		return Bought
	}
	return PartBought
}

// with returns the orders that have one of some outcomes.
func (p *Purchase) with(outcomes ...doc.State) []Order {
	return slices.DeleteFunc(slices.Clone(p.Orders), func(o Order) bool { return !slices.Contains(outcomes, o.Outcome) })
}

// asked returns the plan to which a request for approval holds the approvers, if one does.
func (f *Facts) asked() string {
	if f.Request == nil || f.Request.Withdrawn {
		return ""
	}
	return f.Request.Plan
}

// plan returns the plan that the standing is about. It has only an ID if the report cannot be read.
func (f *Facts) plan() Plan {
	var accepted, signed string
	if f.Decision != nil {
		accepted = f.Decision.Subject
	}
	if n := len(f.Approvals); n > 0 {
		signed = f.Approvals[n-1].Subject
	}
	id := cmp.Or(accepted, f.asked(), signed, f.Recommended)
	if i := slices.IndexFunc(f.Plans, func(p Plan) bool { return p.ID == id }); i >= 0 {
		return f.Plans[i]
	}
	return Plan{ID: id}
}

// Acceptable returns the plans that have not expired and that no request for approval rules out.
// The one that the standing is about comes first, and then the best.
func (f *Facts) Acceptable() (plans []Plan) {
	own, asked := f.plan().ID, f.asked()
	for _, p := range f.Plans {
		switch {
		case !f.Now.Before(p.ExpiresAt), asked != "" && p.ID != asked:
		case p.ID == own:
			plans = slices.Insert(plans, 0, p)
		default:
			plans = append(plans, p)
		}
	}
	return plans
}
