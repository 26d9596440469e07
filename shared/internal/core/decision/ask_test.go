package decision

import (
	"context"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// firstOfTwo returns somebody's acceptance for a plan that needs two approvals.
func (f *fixture) firstOfTwo(by, plan string) Acceptance {
	m := f.acceptance(plan)
	m.By, m.Name, m.Hash = by, by, canon.Sum([]byte(plan))
	m.Seat = func(approvals []Approval) ([]Approval, error) {
		if len(approvals) < 2 {
			return nil, nil
		}
		return approvals, nil
	}
	return m
}

func TestARivalApprovalOfAnotherPlanComesFirst(t *testing.T) {
	f := newFixture(t)
	m := f.firstOfTwo("ann", "A")
	m.Seat = func([]Approval) ([]Approval, error) {
		_, _, err := f.decisions.Accept(t.Context(), f.firstOfTwo("bob", "B"))
		return nil, err
	}
	_, _, err := f.decisions.Accept(t.Context(), m)
	f.wantRefusal(err, refusal.OtherPlan, "bob has approved plan B")
}

func TestAWithdrawalJustBeforeTheCommitWins(t *testing.T) {
	f := newFixture(t)
	m := f.acceptance("A")
	m.Confirm = func(ctx context.Context) (bool, error) { return true, f.decisions.Withdraw(ctx, org, runID, "Asker") }
	_, _, err := f.decisions.Accept(t.Context(), m)
	f.wantRefusal(err, refusal.Withdrawn, "Asker withdrew")
	f.wantNothingWritten()
}

func TestADecidedRunCannotBeWithdrawn(t *testing.T) {
	f := newFixture(t)
	f.accept(f.acceptance("A"))
	f.wantRefusal(f.decisions.Withdraw(t.Context(), org, runID, "Asker"), refusal.AlreadyDecided, "accepted plan A")
}

// An earlier release let two people approve different plans.
func TestStoredApprovalsOfTwoPlansEndOnTheFirst(t *testing.T) {
	f := newFixture(t)
	history, err := f.decisions.History(t.Context(), org, runID)
	must(t, err)
	history.Approvals = []Approval{
		{By: "ann", Name: "ann", Subject: "A", Hash: canon.Sum([]byte("A"))},
		{By: "bob", Name: "bob", Subject: "B", Hash: canon.Sum([]byte("B"))},
	}
	_, write, err := history.Staged()
	must(t, err)
	must(t, f.records.Commit(t.Context(), nil, []store.Write{write}))

	_, _, err = f.decisions.Accept(t.Context(), f.firstOfTwo("ann", "B"))
	f.wantRefusal(err, refusal.OtherPlan, "ann has approved plan A")
	if decided, _ := f.accept(f.firstOfTwo("bob", "A")); decided.Subject != "A" || len(decided.Approvals) != 2 {
		t.Errorf("got %+v", decided)
	}
}
