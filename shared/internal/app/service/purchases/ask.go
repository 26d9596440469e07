package purchases

import (
	"context"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// An Ask is the state of a request for approval. A first approval makes one too, since it puts the run in the other approvers'
// inbox and fixes its plan.
type Ask struct {
	State AskState `json:"state" enum:"pending,standing,unmet,withdrawn,replaced,stale"`
	// Plan is the only one that can be approved, if that has been fixed. Quoted and ExpiresAt are its own.
	Plan      string       `json:"plan,omitzero"`
	Quoted    money.Amount `json:"quoted,omitzero"`
	ExpiresAt time.Time    `json:"expires_at,omitzero"`
	Says      string       `json:"says,omitzero" doc:"How the plan has changed since it was chosen, or why it could not be offered"`
	// EndedBy and EndedAt say who withdrew or replaced it, and ReplacedBy with which run.
	EndedBy    string    `json:"ended_by,omitzero"`
	EndedAt    time.Time `json:"ended_at,omitzero"`
	ReplacedBy string    `json:"replaced_by,omitzero"`
	Changes    []string  `json:"changes,omitempty" doc:"The first of the changes that make it stale"`
}

// An AskState is the state of an [Ask], apart from expiry.
type AskState string

// The states of an ask.
const (
	AskPending   AskState = "pending"  // its run has no report yet
	AskStanding  AskState = "standing" // it awaits approval
	AskUnmet     AskState = "unmet"    // the plan could not be offered, so the run is like one that nobody asked about
	AskWithdrawn AskState = "withdrawn"
	AskReplaced  AskState = "replaced"
	AskStale     AskState = "stale" // the source had changed when it was last read
)

// askOf returns the ask of an undecided run, or nil if nobody has asked, approved or found it stale.
// It reads one record. The report is read only on the first look at an ask, or when an approval alone fixes the plan.
func (s *Service) askOf(ctx context.Context, record run.Run, history decision.ApprovalHistory) (*Ask, error) {
	recorded, err := s.recordedAsk(ctx, record)
	if err != nil {
		return nil, err
	}
	var ask Ask
	if offer := recorded.Offer; offer != nil {
		ask.Plan, ask.Quoted, ask.ExpiresAt, ask.Says = offer.Subject, money.Amount(offer.Quoted), offer.Expires, offer.Says
	}
	unmet := recorded.Offer != nil && recorded.Offer.Subject == ""
	first, approved := history.First()
	if approved && ask.Plan == "" {
		report, err := s.readableReport(ctx, record)
		if err != nil {
			return nil, err
		}
		ask = Ask{Plan: first.Subject}
		if report != nil && report.Plan(ask.Plan) != nil {
			ask.Quoted, ask.ExpiresAt = report.Plan(ask.Plan).Quoted, report.Plan(ask.Plan).ExpiresAt
		}
	}
	switch end := recorded.End; {
	case end != nil:
		ask.State, ask.EndedBy, ask.EndedAt, ask.ReplacedBy = AskWithdrawn, end.By, end.At, end.Successor
		if end.Successor != "" {
			ask.State = AskReplaced
		}
	case len(recorded.Changes) > 0:
		ask.State, ask.Changes = AskStale, recorded.Changes
	case approved:
		ask.State = AskStanding
	case !inputOf(record).Asked || record.State == run.Failed:
		return nil, nil
	case record.State == run.Running:
		ask.State = AskPending
	case unmet:
		ask.State = AskUnmet
	default:
		ask.State = AskStanding
	}
	return &ask, nil
}

// recordedAsk returns a run's stored ask. The first call after the report is written looks up the wanted plan and stores it as
// the offer, which is the same whoever calls. An ask from a release that named no plan offers them all.
func (s *Service) recordedAsk(ctx context.Context, record run.Run) (decision.Ask, error) {
	recorded, err := s.decisions.Ask(ctx, record.Org, record.ID)
	asked := inputOf(record).Ask
	if err != nil || recorded.Offer != nil || asked == nil || record.State != run.Complete {
		return recorded, err
	}
	report, err := s.readableReport(ctx, record)
	if err != nil || report == nil {
		return recorded, err
	}
	plan, says := asked.Wanted.Find(report)
	offer := &decision.Offer{Says: says}
	if plan != nil {
		offer.Subject, offer.Hash, offer.Quoted, offer.Expires = plan.ID, plan.Hash, int64(plan.Quoted), plan.ExpiresAt
	}
	return s.decisions.Amend(ctx, record.Org, record.ID, func(a *decision.Ask) bool {
		missing := a.Offer == nil
		a.Offer = offer
		return missing
	})
}

// Withdraw takes back a request for approval, after which its run cannot be approved.
// Doing so again changes nothing. Only an administrator may withdraw somebody else's.
func (s *Service) Withdraw(ctx context.Context, who auth.Principal, id string) (Run, error) {
	record, err := s.recordFor(ctx, who, policy.Rehearse, id)
	if err != nil {
		return Run{}, err
	}
	history, err := s.decisions.History(ctx, who.Org, id)
	if err != nil {
		return Run{}, err
	}
	if !awaitsApprovers(record, history) {
		return Run{}, refusal.New(refusal.NotFound, "Nobody has asked for approval of run %s.", id).Then("List the runs that await approval, and withdraw one of those.")
	}
	if !s.mayWithdraw(who, record) {
		return Run{}, refusal.New(refusal.Forbidden, "Run %s is somebody else's request for approval.", id).
			Then("Have them or an administrator withdraw it, or decline it if you may approve.")
	}
	if err := s.decisions.Withdraw(ctx, who.Org, id, who.Name); err != nil {
		return Run{}, err
	}
	return s.viewFor(ctx, who, record)
}

// awaitsApprovers reports whether a run was put before approvers, by asking or by a first approval.
func awaitsApprovers(record run.Run, history decision.ApprovalHistory) bool {
	_, approved := history.First()
	return approved || inputOf(record).Asked
}

func (s *Service) mayWithdraw(who auth.Principal, record run.Run) bool {
	return s.Allow(who, policy.Rehearse) == nil && (record.By == who.ID || s.Allow(who, policy.Administer) == nil)
}
