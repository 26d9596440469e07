package tasks

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/seal"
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
