package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Me is a principal with what they may do.
type Me struct {
	auth.Principal
	Permissions []policy.Action `json:"permissions" enum:"read,rehearse,approve,apply,administer"`
	// Rules is the version of the rules that say so.
	Rules string `json:"rules"`
}

// Me needs no permission, so that somebody with none can be told.
func (s *Service) Me(who auth.Principal) Me {
	return Me{who, s.config.Rules.Permissions(who, policy.Stakes{}), s.config.Rules.Version()}
}

func stakes(record run.Run, currency string, p *doc.PlanReport) policy.Stakes {
	input := inputOf(record)
	requester := auth.Principal{Org: record.Org, ID: record.By, Groups: input.Roles}
	return policy.Stakes{WorstSpend: int64(input.Spent.Plus(p.Cap)), Spent: int64(input.Spent), Currency: currency, Requester: requester, Earlier: input.Earlier}
}

// A bench is the seats that one plan needs.
type bench struct {
	rules  *policy.Rules
	org    string
	stakes policy.Stakes
}

func (b bench) permissions(who auth.Principal) (names []string) {
	for _, action := range b.rules.Permissions(who, b.stakes) {
		names = append(names, string(action))
	}
	return names
}

// seat returns the seats that are required, and the approvals with those that
// they fill, which leave the easiest empty. Each is judged by today's rules, on
// the roles that it was given with.
func (b bench) seat(approvals []decision.Approval) (required []string, seated []decision.Approval, err error) {
	if required, err = b.rules.Required(b.stakes); err != nil {
		return nil, nil, err
	}
	if len(approvals) == 0 {
		return required, nil, nil
	}
	mayFill := make([][]string, len(approvals))
	for i, a := range approvals {
		approver := auth.Principal{Org: b.org, ID: a.By, Groups: a.Roles}
		if b.rules.Allow(approver, policy.Approve, b.stakes) != nil {
			continue
		}
		if mayFill[i], err = b.rules.Seats(approver, required, b.stakes); err != nil {
			return nil, nil, err
		}
	}
	for i, name := range policy.Seat(b.rules.HardestFirst(b.org, required, b.stakes), mayFill) {
		if name != "" {
			seated = append(seated, approvals[i])
			seated[len(seated)-1].Seat = name
		}
	}
	return required, seated, nil
}

// sign is [decision.Acceptance.Seat].
func (b bench) sign(approvals []decision.Approval) ([]decision.Approval, error) {
	earlier, last := approvals[:len(approvals)-1], approvals[len(approvals)-1]
	theirs := func(a decision.Approval) bool { return a.By == last.By }
	required, seated, err := b.seat(append(slices.DeleteFunc(slices.Clone(earlier), theirs), last))
	if err != nil {
		return nil, err
	}
	empty := slices.DeleteFunc(slices.Clone(required), func(name string) bool {
		return slices.ContainsFunc(seated, func(a decision.Approval) bool { return a.Seat == name })
	})
	switch {
	case !slices.ContainsFunc(seated, theirs):
		return nil, refusal.New(refusal.Forbidden, "You may fill none of the seats that plan %s still needs: %s. %s", last.Subject, cmp.Or(words.List(empty), "none"), b.stakes.Say()).
			Then("Pass the run's link to somebody who may.")
	case len(empty) == 0:
		return seated, nil
	case slices.ContainsFunc(earlier, theirs):
		return nil, refusal.New(refusal.AlreadyApproved, "You have approved plan %s, and one person cannot fill two seats. It still needs: %s. %s", last.Subject, words.List(empty), b.stakes.Say()).
			Then("Pass the run's link to somebody else.")
	}
	return nil, nil
}

// Approvals is where a run stands with those who must sign it.
type Approvals struct {
	Run            string            `json:"run"`
	Status         Status            `json:"status"`
	Standing       standing.Standing `json:"standing"`
	Rules          string            `json:"rules"`
	Currency       string            `json:"currency"`
	CurrencyDigits int               `json:"currency_digits"`
	// Ask is set for an undecided run that is, or was, before approvers.
	Ask *Ask `json:"ask,omitzero"`
	// Plans has the accepted plan, or else the one that the ask has fixed, or else each that qualifies.
	Plans []PlanSeats `json:"plans"`
	// History is every approval that was given, revoked ones too, oldest first.
	History []decision.Approval `json:"history"`
	// MayRevoke is true if the caller has an approval that can still be taken back.
	MayRevoke bool `json:"may_revoke"`
	// MayWithdraw is true if the run awaits approval, and the caller could withdraw it.
	MayWithdraw bool `json:"may_withdraw"`
}

// PlanSeats are the seats of one plan.
type PlanSeats struct {
	Plan string `json:"plan"`
	// Cap is the amount by which the rules set the seats: the most that applying the plan can spend.
	Cap   money.Amount `json:"cap"`
	Seats []Seat       `json:"seats"`
	// MaySign is true if the caller's approval would be taken, and Last if it would issue the brief.
	MaySign bool `json:"may_sign"`
	Last    bool `json:"last"`
}

// A Seat is a place for one person's approval.
type Seat struct {
	Name     string             `json:"name"`
	Approval *decision.Approval `json:"approval,omitzero"`
}

// Approvals returns a run's seats, and who has filled them.
func (s *Service) Approvals(ctx context.Context, who auth.Principal, id string) (Approvals, error) {
	f, err := s.finished(ctx, who, id)
	if err != nil {
		return Approvals{}, err
	}
	record, err := s.runs.Get(ctx, who.Org, id)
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
	all := Approvals{Run: id, Status: view.Status, Standing: view.Standing, Rules: s.config.Rules.Version(), History: history.Approvals}
	all.Currency, all.CurrencyDigits = f.Report.Currency, f.Report.CurrencyDigits
	all.MayRevoke = history.Closed.IsZero() && view.Status != Declined &&
		slices.ContainsFunc(history.Approvals, func(a decision.Approval) bool { return a.By == who.ID && a.RevokedAt.IsZero() })
	if decided := view.Decision; decided != nil {
		if p := f.Report.Plan(decided.Subject); decided.Outcome == decision.Accepted && p != nil {
			all.Plans = []PlanSeats{issued(*decided, p.Cap, history)}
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
			seats, err := bench{s.config.Rules, who.Org, stakes(record, f.Report.Currency, p)}.show(who, p.ID, history.Standing(p.Hash))
			if err != nil {
				return Approvals{}, err
			}
			seats.MaySign = seats.MaySign && !ended && s.Now().Before(p.ExpiresAt)
			all.Plans = append(all.Plans, seats)
		}
	}
	return all, nil
}

func (b bench) show(who auth.Principal, plan string, given []decision.Approval) (PlanSeats, error) {
	required, seated, err := b.seat(given)
	shown := PlanSeats{Plan: plan, Cap: money.Amount(b.stakes.WorstSpend)}
	for _, name := range required {
		seat := Seat{Name: name}
		if i := slices.IndexFunc(seated, func(a decision.Approval) bool { return a.Seat == name }); i >= 0 {
			seat.Approval = &seated[i]
		}
		shown.Seats = append(shown.Seats, seat)
	}
	full, refused := b.sign(append(given, decision.Approval{By: who.ID, Roles: who.Roles()}))
	shown.MaySign, shown.Last = refused == nil, len(full) > 0
	return shown, err
}

// issued returns the seats as a brief has them, with what has been revoked since.
func issued(decided decision.Decision, most money.Amount, history decision.ApprovalHistory) PlanSeats {
	shown := PlanSeats{Plan: decided.Subject, Cap: most}
	for _, a := range decided.Approvals {
		if revoked, ok := history.Revoked(decision.Decision{Approvals: []decision.Approval{a}}); ok {
			a.RevokedBy, a.RevokedAt = revoked.RevokedBy, revoked.RevokedAt
		}
		shown.Seats = append(shown.Seats, Seat{Name: a.Seat, Approval: &a})
	}
	return shown
}

// Revoke takes back an approval, until its plan is applied. whose is an
// approver's ID, or empty for the principal's own; another's takes an administrator.
func (s *Service) Revoke(ctx context.Context, who auth.Principal, id, whose string) (Approvals, error) {
	action := policy.Read
	if whose = cmp.Or(whose, who.ID); whose != who.ID {
		action = policy.Administer
	}
	if err := s.allow(who, action); err != nil {
		return Approvals{}, err
	}
	if _, err := s.runs.Get(ctx, who.Org, id); err != nil {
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

// A mandate is the right to apply a run's accepted plan.
type mandate struct {
	brief *brief.Signed
	// begun is when applying began, if it has. Then there is nothing to commit, and expiry no longer matters.
	begun time.Time
	// checks and writes belong in the commit that begins the apply. They hold
	// while the brief is unexpired and its approvals stand, and end the right
	// to revoke. If one of the checks fails, ask for the mandate again to learn why.
	checks []store.Check
	writes []store.Write
}

// mandate checks that who may apply a run, and that its brief is this service's own and still stands.
func (s *Service) mandate(ctx context.Context, who auth.Principal, id string) (m mandate, err error) {
	if m.brief, err = s.Brief(ctx, who, id); err != nil {
		return m, err
	}
	record, err := s.runs.Get(ctx, who.Org, id)
	if err != nil {
		return m, err
	}
	if err := s.config.Rules.Allow(who, policy.Apply, stakes(record, m.brief.Currency, &m.brief.Results)); err != nil {
		return m, err
	}
	history, err := s.decisions.History(ctx, who.Org, id)
	if err != nil {
		return m, err
	}
	if err := s.stands(ctx, m.brief, history); err != nil {
		return m, err
	}
	if m.begun = history.Closed; !m.begun.IsZero() {
		return m, nil
	}
	if !s.Now().Before(m.brief.ExpiresAt) {
		return m, refusal.New(refusal.Expired, "The brief of run %s expired at %s.", id, m.brief.ExpiresAt.UTC().Format("2006-01-02 15:04:05 UTC")).
			Then("Rehearse again, and have the new plan approved.")
	}
	unexpired := store.Check{Key: run.Key(who.Org, id), Test: store.Unexpired}
	if m.brief.ExpiresAt.Before(record.Expires) {
		unexpired.Key = s.evidence(who.Org, id).PlanExpiry(m.brief.PlanHash)
	}
	history.Closed = s.Now()
	unchanged, closing, err := history.Save()
	m.checks, m.writes = []store.Check{unchanged, unexpired}, []store.Write{closing}
	return m, err
}

func wasRevoked(a decision.Approval) error {
	return refusal.New(refusal.Revoked, "%s at %s.", a.SayRevoked(), a.RevokedAt.Format("2006-01-02 15:04:05 UTC")).
		Then("Rehearse again, and have the new plan approved.")
}

// stands checks that a brief was signed here, for this run, and that each of its approvals is of its very plan.
func (s *Service) stands(ctx context.Context, b *brief.Signed, history decision.ApprovalHistory) error {
	if a, revoked := history.Revoked(decision.Decision{Approvals: b.Approvals}); revoked {
		return wasRevoked(a)
	}
	key, err := s.PublicKey(ctx)
	if err != nil {
		return err
	}
	unrevoked := history.Standing(b.PlanHash)
	covered := len(b.Approvals) > 0 && !slices.ContainsFunc(b.Approvals, func(a decision.Approval) bool {
		return a.Hash != b.PlanHash || !slices.ContainsFunc(unrevoked, func(given decision.Approval) bool { return given.By == a.By })
	})
	// A purchase that has begun had its key checked then, and must still be finished if that key is lost.
	otherKey := history.Closed.IsZero() && key.Fingerprint() != b.Signer.Fingerprint
	if !covered || otherKey {
		return refusal.New(refusal.IncompleteEvidence, "The brief of run %s is not for the plan that was approved, or was not signed with this key.", b.Run).
			Then("Rehearse again, and have the new plan approved.")
	}
	return nil
}
