package tasks

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/seal"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/task"
)

type nothing struct{}

func snapshot(ctx context.Context, r evidence.Run) (*doc.Snapshot, error) {
	data, err := r.Read(ctx, evidence.Snapshot)
	if err != nil {
		return nil, err
	}
	s, err := doc.ReadSnapshot(data)
	if err != nil {
		return nil, refusal.New(refusal.RunFailed, "The snapshot cannot be read: %v.", err).Then("Rehearse again.")
	}
	return s, nil
}

func (t *Tasks) propose(ctx context.Context, in task.Input) (any, error) {
	r := t.run(in)
	s, err := snapshot(ctx, r)
	if err != nil {
		return nil, err
	}
	proposal, err := planner.Propose(ctx, s)
	if err != nil {
		return nil, err
	}
	data, err := doc.WritePlans(proposal)
	if err != nil {
		return nil, err
	}
	// A run may be resumed by a release with a better planner. The first plans are kept.
	if err := r.Write(ctx, evidence.Proposed, data); !errors.Is(err, store.ErrDifferent) {
		return nothing{}, err
	}
	return nothing{}, nil
}

// seal checks the proposed plans, which it does not trust, and fixes the cells.
func (t *Tasks) seal(ctx context.Context, in task.Input) (any, error) {
	r := t.run(in)
	s, err := snapshot(ctx, r)
	if err != nil {
		return nil, err
	}
	proposed, err := r.Read(ctx, evidence.Proposed)
	if err != nil {
		return nil, err
	}
	proposal, err := doc.ReadPlans(proposed, s)
	if err != nil {
		return nil, refusal.New(refusal.RunFailed, "The planner's proposal is not valid: %v.", err).Then("Name the suppliers to test under plans:, and report this.")
	}
	if proposal, err = withSuggested(ctx, r, s, proposal); err != nil {
		return nil, err
	}
	if proposal, err = storePlans(ctx, r, s, proposal); err != nil {
		return nil, err
	}
	set, shards, err := seal.Seal(s, proposal)
	if err != nil {
		return nil, err
	}
	conditions, err := doc.WriteConditions(set)
	if err != nil {
		return nil, err
	}
	if err := r.Write(ctx, evidence.Conditions, conditions); err != nil {
		return nil, err
	}
	numbers := make([]int, len(shards))
	for i := range numbers {
		numbers[i] = i
	}
	_, err = r.WriteJSON(ctx, evidence.ShardList, evidence.Shards{Format: evidence.ShardsFormat, Shards: shards})
	return map[string][]int{"shards": numbers}, err
}

func (t *Tasks) model(ctx context.Context, in task.Input) (any, error) {
	return nothing{}, t.Model(ctx, in.Org, in.Run)
}

func withSuggested(ctx context.Context, r evidence.Run, s *doc.Snapshot, searched doc.Proposal) (doc.Proposal, error) {
	stored, err := r.Read(ctx, evidence.Suggested)
	if errors.Is(err, store.ErrNotFound) {
		return searched, nil
	}
	var suggested suggest.ExtraPlans
	if err == nil {
		err = canon.Decode(stored, suggest.ExtraPlansFormat, &suggested)
	}
	if err != nil {
		return searched, err
	}
	var outcome suggest.Outcome
	var used usage.Record
	if suggested.Model && suggested.Refused == "" {
		calls := allowance.CallLog{Store: r.Store, Org: r.Org, ID: r.ID}
		switch err := calls.Outcome(ctx, suggest.OutcomeFormat, &outcome); {
		case errors.Is(err, allowance.ErrDamaged):
			outcome = suggest.Outcome{Failure: "The record of the model's plan is damaged."}
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return searched, err
		}
		if used, err = calls.Usage(ctx); errors.Is(err, allowance.ErrDamaged) {
			outcome = suggest.Outcome{Failure: "The record of the model's calls is damaged, so its whole reservation is kept."}
		} else if err != nil {
			return searched, err
		}
	}
	admitted := suggest.Admit(s, searched, suggested, outcome, used)
	if len(admitted.Plans) > len(searched.Plans) && overloads(s, searched, admitted) {
		admitted = suggest.Withdraw(admitted)
	}
	return admitted, nil
}

// overloads reports whether the suggested plans would make a run too large, or cost it its stress conditions.
func overloads(s *doc.Snapshot, searched, admitted doc.Proposal) bool {
	with, _, err := seal.Seal(s, admitted)
	if err != nil || with.Stress == s.Request.Stress {
		return refusal.Is(err, refusal.LimitExceeded)
	}
	without, _, err := seal.Seal(s, searched)
	return err == nil && without.Stress > with.Stress
}

// storePlans stores a run's plans, and returns those that are stored. If an earlier try went on without a model that
// has since finished, its plans are kept.
func storePlans(ctx context.Context, r evidence.Run, s *doc.Snapshot, proposal doc.Proposal) (doc.Proposal, error) {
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
