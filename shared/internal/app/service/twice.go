package service

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// overlaps returns the orders of a purchase whose goods other runs have paid for. If that cannot be told, the run is still shown.
func (s *Service) overlaps(ctx context.Context, org, id string) map[doc.OrderID]apply.Overlap {
	found, err := s.purchases().Overlaps(ctx, org, id)
	if err != nil && ctx.Err() == nil {
		s.config.Log.WarnContext(ctx, "could not compare a purchase with those of the same goods", "org", org, "run", id, "error", err)
	}
	return found
}

// readOverlaps marks the orders of a run's purchase whose goods other runs have paid for.
func (s *Service) readOverlaps(ctx context.Context, d *dossier) {
	if d.Purchase == nil || !d.Purchase.Finished {
		return
	}
	overlaps := s.overlaps(ctx, d.record.Org, d.Run)
	for i, o := range d.Purchase.Orders {
		if overlap, found := overlaps[o.ID]; found {
			d.Purchase.Orders[i].Overlap = overlap.Clause()
		}
	}
}

// twinOf returns the purchase that has the goods of a plain run which has not begun, if there is one.
func (s *Service) twinOf(ctx context.Context, who auth.Principal, d *dossier) (twin string) {
	var err error
	switch d.State() {
	case standing.Accepted, standing.BriefExpired:
		twin, err = s.purchases().Repeated(ctx, who.Org, d.Run, func() (*receipt.Basis, error) { return s.basis(ctx, who, d.Run) })
	case standing.Open, standing.Awaiting:
		twin, err = s.purchases().Overtaken(ctx, who.Org, d.Run)
	default:
	}
	if err != nil && ctx.Err() == nil {
		s.config.Log.WarnContext(ctx, "could not tell whether a run repeats another", "org", who.Org, "run", d.Run, "error", err)
	}
	return twin
}
