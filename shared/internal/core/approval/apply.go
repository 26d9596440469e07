package approval

import (
	"context"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Grant is what a signed brief allows: applying one plan, until it expires.
type Grant struct {
	Run       string
	PlanHash  canon.Hash
	Approvals []decision.Approval
	// Signer is the fingerprint of the key that signed the brief.
	Signer string
	Stakes policy.Stakes
	// ExpiryKey names a record that expires at Expires, so that a commit can check the time by the database's clock.
	Expires   time.Time
	ExpiryKey store.Key
}

// A Right lets its holder begin to apply a plan, or carry on.
type Right struct {
	// Begun is true if applying has begun. Then there is nothing to commit, and expiry no longer matters.
	Begun bool
	// Checks and Writes belong in the commit that begins applying. The checks fail if an approval has been revoked or
	// the brief has expired meanwhile; ask for the right again to learn which. The writes end the right to revoke.
	Checks []store.Check
	Writes []store.Write
}

// An Authority checks approvals before anything is applied.
type Authority struct {
	Rules     *policy.Rules
	Decisions *decision.Store
	Signer    sign.Signer
	Now       func() time.Time
}

// RightToApply checks that the rules let who apply a plan, that its approvals stand, and that its brief has not expired.
// Expiry is ignored once applying has begun. Otherwise the caller must commit the [Right]'s checks and writes as it begins.
func (a Authority) RightToApply(ctx context.Context, who auth.Principal, g Grant) (Right, error) {
	right, err := a.RightToRecord(ctx, who, g)
	if err != nil || right.Begun {
		return right, err
	}
	if !a.Now().Before(g.Expires) {
		return Right{}, refusal.New(refusal.Expired, "The brief of run %s expired at %s.", g.Run, g.Expires.UTC().Format(timeLayout)).Then(approveAgain)
	}
	right.Checks = append(right.Checks, store.Check{Key: g.ExpiryKey, Test: store.Unexpired})
	return right, nil
}

// RightToRecord is [Authority.RightToApply] for recording what a person did by hand.
// It ignores expiry, since they record it only afterwards.
func (a Authority) RightToRecord(ctx context.Context, who auth.Principal, g Grant) (Right, error) {
	if err := a.Rules.Allow(who, policy.Apply, g.Stakes); err != nil {
		return Right{}, err
	}
	history, err := a.Decisions.History(ctx, who.Org, g.Run)
	if err != nil {
		return Right{}, err
	}
	if err := a.checkApprovals(ctx, g, history); err != nil {
		return Right{}, err
	}
	if !history.Applied.IsZero() {
		return Right{Begun: true}, nil
	}
	history.Applied = a.Now()
	unchanged, closing, err := history.Staged()
	return Right{Checks: []store.Check{unchanged}, Writes: []store.Write{closing}}, err
}

// checkApprovals checks that a brief was signed with our key, and that each of its approvals is for its plan and still stands.
func (a Authority) checkApprovals(ctx context.Context, g Grant, history decision.ApprovalHistory) error {
	if err := CheckUnrevoked(history, g.Approvals); err != nil {
		return err
	}
	key, err := a.Signer.Public(ctx)
	if err != nil {
		return err
	}
	inForce := history.InForce(g.PlanHash)
	unfounded := func(listed decision.Approval) bool {
		return listed.Hash != g.PlanHash || !slices.ContainsFunc(inForce, func(given decision.Approval) bool { return given.By == listed.By })
	}
	approved := len(g.Approvals) > 0 && !slices.ContainsFunc(g.Approvals, unfounded)
	// Work that has begun had its key checked then, and must still be finished if that key is lost.
	otherKey := history.Applied.IsZero() && key.Fingerprint() != g.Signer
	if !approved || otherKey {
		return refusal.New(refusal.IncompleteEvidence, "The brief of run %s is not for the plan that was approved, or was not signed with this key.", g.Run).Then(approveAgain)
	}
	return nil
}

// CheckUnrevoked returns a [refusal.Revoked] if one of a brief's approvals has been taken back.
func CheckUnrevoked(history decision.ApprovalHistory, approvals []decision.Approval) error {
	if a, revoked := history.Revoked(decision.Decision{Approvals: approvals}); revoked {
		return refusal.New(refusal.Revoked, "%s at %s.", a.SayRevoked(), a.RevokedAt.Format(timeLayout)).Then(approveAgain)
	}
	return nil
}

const (
	timeLayout   = "2006-01-02 15:04:05 UTC"
	approveAgain = "Rehearse again, and have the new plan approved."
)
