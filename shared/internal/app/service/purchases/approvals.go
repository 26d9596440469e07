package purchases

import (
	"cmp"
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/approval"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// seating returns the seats that a plan needs. worstSpend is the most that applying it can spend.
func (s *Service) seating(record run.Run, currency string, worstSpend money.Amount) approval.Seating {
	input := inputOf(record)
	return approval.Seating{Rules: s.Rules, Org: record.Org, Stakes: policy.Stakes{
		WorstSpend: int64(input.Spent.Plus(worstSpend)), Spent: int64(input.Spent), Currency: currency,
		Requester: auth.Principal{Org: record.Org, ID: record.By, Groups: input.Roles}, Earlier: input.Earlier,
	}}
}

// Approvals is where a run stands with those who must sign it.
type Approvals struct {
	Run            string            `json:"run"`
	Status         runs.Status       `json:"status"`
	Standing       standing.Standing `json:"standing"`
	Rules          string            `json:"rules"`
	Currency       string            `json:"currency"`
	CurrencyDigits int               `json:"currency_digits"`
	// Ask is set for an undecided run that is, or was, before approvers.
	Ask *Ask `json:"ask,omitzero"`
	// Plans has the accepted plan, or else the one that the ask has fixed, or else each that qualifies.
	Plans []approval.PlanSeats `json:"plans"`
	// History is every approval that was given, revoked ones too, oldest first.
	History []decision.Approval `json:"history"`
	// MayRevoke is true if the caller has an approval that can still be taken back.
	MayRevoke bool `json:"may_revoke"`
	// MayWithdraw is true if the run awaits approval, and the caller could withdraw it.
	MayWithdraw bool `json:"may_withdraw"`
}

// Approvals returns a run's seats, and who has filled them.
func (s *Service) Approvals(ctx context.Context, who auth.Principal, id string) (Approvals, error) {
	record, err := s.recordFor(ctx, who, policy.Read, id)
	if err != nil {
		return Approvals{}, err
	}
	f, err := s.openReport(ctx, record)
	if err != nil {
		return Approvals{}, err
	}
	view, err := s.viewFor(ctx, who, record)
	if err != nil {
		return Approvals{}, err
	}
	history, err := s.decisions.History(ctx, who.Org, id)
	if err != nil {
		return Approvals{}, err
	}
	all := Approvals{Run: id, Status: view.Status, Standing: view.Standing, Rules: s.Rules.Version(), History: history.Approvals}
	all.Currency, all.CurrencyDigits = f.Report.Currency, f.Report.CurrencyDigits
	all.MayRevoke = history.Applied.IsZero() && view.Status != runs.Declined &&
		slices.ContainsFunc(history.Approvals, func(a decision.Approval) bool { return a.By == who.ID && a.RevokedAt.IsZero() })
	if decided := view.Decision; decided != nil {
		if p := f.Report.Plan(decided.Subject); decided.Outcome == decision.Accepted && p != nil {
			all.Plans = []approval.PlanSeats{approval.Issued(*decided, p.Cap, history)}
		}
		return all, nil
	}
	if all.Ask, err = s.askOf(ctx, record, history); err != nil {
		return Approvals{}, err
	}
	ask := cmp.Or(all.Ask, &Ask{})
	ended := ask.State == AskWithdrawn || ask.State == AskReplaced
	all.MayWithdraw = !ended && ask.State != AskUnmet && awaitsApprovers(record, history) && s.Now().Before(record.Expires) && s.mayWithdraw(who, record)
	for i := range f.Report.Plans {
		if p := &f.Report.Plans[i]; p.Qualifies && (ask.Plan == "" || ask.Plan == p.ID) {
			seats, err := s.seating(record, f.Report.Currency, p.Cap).Show(who, p.ID, history.InForce(p.Hash))
			if err != nil {
				return Approvals{}, err
			}
			seats.MaySign = seats.MaySign && !ended && s.Now().Before(p.ExpiresAt)
			all.Plans = append(all.Plans, seats)
		}
	}
	return all, nil
}

// Revoke takes back an approval, until its plan is applied. whose is an
// approver's ID, or empty for the principal's own; another's takes an administrator.
func (s *Service) Revoke(ctx context.Context, who auth.Principal, id, whose string) (Approvals, error) {
	action := policy.Read
	if whose = cmp.Or(whose, who.ID); whose != who.ID {
		action = policy.Administer
	}
	if _, err := s.recordFor(ctx, who, action, id); err != nil {
		return Approvals{}, err
	}
	if err := s.recordIssuer(ctx, who.Org, id); err != nil {
		return Approvals{}, err
	}
	if err := s.decisions.Revoke(ctx, who.Org, id, whose, who.Name); err != nil {
		return Approvals{}, err
	}
	return s.Approvals(ctx, who, id)
}
