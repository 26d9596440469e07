package standing

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Facts are the inputs of a standing.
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
	Plans []Plan
	// Expires is when the last of them can have expired.
	Expires  time.Time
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
	Repeats  Repeat
	May      May
}

// A Plan is what a standing needs of a plan that qualifies.
type Plan struct {
	// Name says where it buys: "A and B".
	ID, Name           string
	Quoted             money.Amount
	OrderBy, ExpiresAt time.Time
}

// A Remedy is a change to the request after which a plan would qualify.
type Remedy struct{ ID, Says string }

// A Request is a request for approval, or the finding that a run's offers have changed.
type Request struct {
	// Plan is the only one that can be approved, if that has been fixed. Warning says how it differs from the one that was chosen.
	Plan, Warning string
	// Stands is true while it awaits approval, expiry aside. Stale, Withdrawn and ReplacedBy each say why it does not.
	Stands, Stale, Withdrawn bool
	ReplacedBy               string
	// EndedBy names who withdrew or replaced it.
	EndedBy string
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
	// Unreadable means that its journal could not be read, so that nothing else is known.
	Unreadable bool
}

// An Order is what became of one order.
type Order struct {
	ID       doc.OrderID
	Supplier string
	Outcome  doc.State
	// Link is where its merchant said that a person can carry on.
	Link string
	// Overlap is set if other runs have paid for some of its goods: "run R has paid for toner".
	Overlap string
}

// A Family is a first purchase and the runs that were made to buy its rest.
type Family struct {
	// First is set for a rest. Rests are all those of the family, oldest first.
	First string
	Rests []string
	// Complete is true if the family has bought its first request, and Missing if a further rest would have something to buy.
	// OverBudget means that no money is left for that.
	Complete, Missing, OverBudget bool
	// Paid is what all its members have paid.
	Paid money.Amount
	// InDoubt is what they may have paid besides. Suppliers names those that are paid, and Lacks says what is missing: "2 × toner".
	InDoubt   money.Amount
	Suppliers []string
	Lacks     string
	// GivenUp is set while the family does without what it lacks.
	GivenUp *GivenUp
	// SoldOut names a supplier that has shown less stock than this rest was rehearsed with.
	SoldOut string
	// Outdated is true of a rest that has not begun and may not, since it is no longer what is missing.
	Outdated bool
	// Applying names a member whose purchase has not finished, and Doubtful one with an order that is not settled.
	// Pending names another rest that has not begun, and still can.
	Applying, Doubtful, Pending string
	// Others are runs outside the family that have bought some of what it lacked.
	Others []string
	// Declined names the suppliers that declined a payment.
	Declined []string
	// Avoidable names those of them whose goods others sell too, and Without the suppliers that this rest leaves out.
	Avoidable, Without []string
	// Address is where a further rest goes.
	Address rest.FamilyAddress
	// Unreadable means that the records or the evidence of a member could not be read.
	Unreadable bool
}

// A Repeat is an earlier purchase whose items a run would buy a second time.
type Repeat struct {
	Run string
	// Finished is true if nothing is left to do for it, and Missing if its rest can be rehearsed.
	Finished, Missing bool
}

// May says which commands the rules and the operator allow the viewer.
type May struct {
	Rehearse, Cancel, Withdraw bool
	// Sign has the plans that they may approve.
	Sign []string
	// Apply is false where applying is off. Settle does not depend on that.
	Apply, Settle bool
	// GiveUp is the right to apply the first purchase of the run's family.
	GiveUp bool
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
	case asked && f.Request.Withdrawn:
		return Withdrawn
	case len(f.Acceptable()) == 0:
		return Expired
	case f.Family.Outdated, asked && f.Request.Stale:
		return Stale
	case asked && f.Request.Stands:
		return Awaiting
	}
	return Open
}

func (f *Facts) decidedState() State {
	switch {
	case f.Decision.Outcome == decision.Declined:
		return Declined
	case f.Revoked != nil:
		return Revoked
	case !f.Now.Before(f.plan().ExpiresAt):
		return BriefExpired
	case f.Family.Outdated:
		return Stale
	}
	return Accepted
}

func (f *Facts) purchaseState() State {
	p := f.Purchase
	switch {
	case p.Unreadable:
		return NeedsSettling
	case !p.Finished && p.Interrupted:
		return Interrupted
	case !p.Finished:
		return Applying
	case len(p.with(merchant.Unknown, merchant.Conflict)) > 0:
		return NeedsSettling
	case len(p.with(merchant.HandedOver)) > 0:
		return HandedOver
	case p.Bought, f.Family.Complete && f.Family.First == "":
		return Bought
	case f.Family.GivenUp != nil:
		return Closed
	case len(p.with(merchant.Applied)) == 0:
		return BoughtNothing
	case f.Family.Complete:
		return Bought
	}
	return PartBought
}

func (p *Purchase) with(outcomes ...doc.State) []Order {
	return slices.DeleteFunc(slices.Clone(p.Orders), func(o Order) bool { return !slices.Contains(outcomes, o.Outcome) })
}

func (f *Facts) asked() string {
	if f.Request == nil {
		return ""
	}
	return f.Request.Plan
}

// plan returns the plan that the standing is about. It has no figures if the report cannot be read.
func (f *Facts) plan() Plan {
	var accepted string
	if f.Decision != nil {
		accepted = f.Decision.Subject
	}
	id := cmp.Or(accepted, f.asked(), f.Recommended)
	if i := slices.IndexFunc(f.Plans, func(p Plan) bool { return p.ID == id }); i >= 0 {
		return f.Plans[i]
	}
	return Plan{ID: id, ExpiresAt: f.Expires}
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
