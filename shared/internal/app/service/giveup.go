package service

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// GiveUp closes a purchase that stopped short, without what it still lacks. id is any run of its family.
// It takes the right to apply the first purchase, and sends nothing.
func (s *Service) GiveUp(ctx context.Context, who auth.Principal, id string) (Run, error) {
	if _, err := s.Run(ctx, who, id); err != nil {
		return Run{}, err
	}
	purchases := s.purchases()
	first, err := purchases.First(ctx, who.Org, id)
	if err != nil {
		return Run{}, err
	}
	begun, err := purchases.Begun(ctx, who.Org, first)
	if err != nil {
		return Run{}, err
	}
	if !begun {
		return Run{}, refusal.New(refusal.InvalidInput, "Run %s has not been applied, so it has no rest to do without.", id).
			Then("To buy none of it, decline it or let it expire.")
	}
	if _, err := s.mandate(ctx, who, first); err != nil {
		return Run{}, err
	}
	err = purchases.GiveUp(ctx, who.Org, first, who.Name)
	for tries := 1; errors.Is(err, apply.ErrMoved) && tries < maxBeginnings; tries++ {
		err = purchases.GiveUp(ctx, who.Org, first, who.Name)
	}
	if err != nil {
		return Run{}, err
	}
	return s.Run(ctx, who, id)
}

// mayGiveUp reports whether who may apply the first purchase of a run's family. The run's own rights have been read.
func (s *Service) mayGiveUp(ctx context.Context, who auth.Principal, d *dossier) (bool, error) {
	if d.Family.First == "" || !d.Family.Missing {
		return d.May.Settle, nil
	}
	record, err := s.runs.Get(ctx, d.record.Org, d.Family.First)
	if err != nil {
		return false, err
	}
	first := &dossier{record: record}
	first.Run = record.ID
	if err := s.readResult(ctx, first); err != nil {
		return false, err
	}
	if err := s.readDecision(ctx, first); err != nil {
		return false, err
	}
	may, err := s.may(who, first)
	return may.Settle, err
}
