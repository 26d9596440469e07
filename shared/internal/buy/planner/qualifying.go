package planner

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// Qualifying returns one of the plans that [Propose] would give, which is wanted and meets
// the required conditions, or nil if none does. It spares the search for advice and remedies.
func Qualifying(ctx context.Context, s *doc.Snapshot, wanted func(*doc.Plan) bool) (*doc.Plan, error) {
	m := newMarket(ctx, s)
	var candidates slate
	for _, e := range m.propose().entries {
		if wanted(e.Plan) {
			candidates.entries = append(candidates.entries, e)
		}
	}
	best := m.recommend(&candidates)
	if m.cutOff() || best == nil {
		return nil, m.err
	}
	return best.Plan, nil
}
