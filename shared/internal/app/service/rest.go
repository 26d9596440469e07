package service

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// family returns what a run's standing needs to know of its rests, or of the purchase that it is a rest of.
// partBought says that the run's own purchase has finished without buying everything.
func (s *Service) family(ctx context.Context, record run.Run, partBought bool) (rest.Facts, error) {
	return s.purchases().FamilyFacts(ctx, record.Org, record.ID, partBought)
}
