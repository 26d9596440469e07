package tasks

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/seal"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func (t *Tasks) model(ctx context.Context, in Input) (any, error) {
	return nothing{}, t.Model(ctx, in.Org, in.Run)
}

// withGuests adds the plans of a model or an assistant, if the run has either.
func withGuests(ctx context.Context, r evidence.Run, s *doc.Snapshot, searched doc.Proposal) (doc.Proposal, error) {
	stored, err := r.Read(ctx, evidence.Guests)
	if errors.Is(err, store.ErrNotFound) {
		return searched, nil
	}
	var guests suggest.ExtraPlans
	if err == nil {
		err = canon.Decode(stored, suggest.ExtraPlansFormat, &guests)
	}
	if err != nil {
		return searched, err
	}
	var outcome suggest.Outcome
	var ledger usage.Record
	if guests.Model && guests.Refused == "" {
		book := allowance.CallLog{Store: r.Store, Org: r.Org, ID: r.ID}
		switch err := book.Outcome(ctx, suggest.OutcomeFormat, &outcome); {
		case errors.Is(err, allowance.ErrDamaged):
			outcome = suggest.Outcome{Failure: "The record of the model's plan is damaged."}
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return searched, err
		}
		if ledger, err = book.Usage(ctx); errors.Is(err, allowance.ErrDamaged) {
			outcome = suggest.Outcome{Failure: "The record of the model's calls is damaged, so its whole reservation is kept."}
		} else if err != nil {
			return searched, err
		}
	}
	admitted := suggest.Admit(s, searched, guests, outcome, ledger)
	if len(admitted.Plans) > len(searched.Plans) && crowded(s, searched, admitted) {
		admitted = suggest.Withdraw(admitted)
	}
	return admitted, nil
}

// crowded reports whether the guests' plans would cost a run its report or its stress.
func crowded(s *doc.Snapshot, searched, admitted doc.Proposal) bool {
	with, _, err := seal.Seal(s, admitted)
	if err != nil || with.Stress == s.Request.Stress {
		return refusal.Is(err, refusal.LimitExceeded)
	}
	without, _, err := seal.Seal(s, searched)
	return err == nil && without.Stress > with.Stress
}

// fixPlans stores a run's plans, and returns those that stand. An earlier try
// may have gone on without a model that has since finished, and its plans stand.
func fixPlans(ctx context.Context, r evidence.Run, s *doc.Snapshot, proposal doc.Proposal) (doc.Proposal, error) {
	plans, err := doc.WritePlans(proposal)
	if err != nil {
		return proposal, err
	}
	if err = r.Write(ctx, evidence.Plans, plans); !errors.Is(err, store.ErrDifferent) || proposal.Model == nil {
		return proposal, err
	}
	if plans, err = r.Read(ctx, evidence.Plans); err != nil {
		return proposal, err
	}
	return doc.ReadPlans(plans, s)
}

// Settle charges a run's calls to the allowance. If it cannot, the run goes on,
// and the office settles the reservation later as an abandoned one.
func (t *Tasks) Settle(ctx context.Context, in Input) {
	if t.Evidence == nil {
		return // There is no model.
	}
	office := allowance.Manager{Records: t.Records, Evidence: t.Evidence, Now: t.Now}
	if err := office.CloseReservation(ctx, in.Org, in.Run); err != nil {
		t.Log.WarnContext(ctx, "could not settle a reservation", "org", in.Org, "run", in.Run, "error", err)
	}
}
