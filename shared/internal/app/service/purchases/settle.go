package purchases

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Settle records the principal's word on an order that its merchant did not confirm as paid. It sends nothing.
// If the run was never applied, this begins a purchase that is made by hand.
func (s *Service) Settle(ctx context.Context, who auth.Principal, id string, finding apply.Settlement) (*receipt.Receipts, error) {
	var basis *receipt.Basis
	err := retryIfChanged(func() (err error) {
		basis, err = s.beginByHand(ctx, who, id, finding)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := s.journals().Settle(ctx, who.Org, basis, who.Name, finding); err != nil {
		return nil, err
	}
	s.journals().SignOrWarn(ctx, who.Org, id, s.Signer, s.Log)
	return s.receipts(ctx, who, basis)
}

// beginByHand begins a run's purchase for a first settlement, unless it has begun.
func (s *Service) beginByHand(ctx context.Context, who auth.Principal, id string, finding apply.Settlement) (*receipt.Basis, error) {
	signed, grant, err := s.grant(ctx, who, id)
	if err != nil {
		return nil, err
	}
	right, err := s.authority().RightToRecord(ctx, who, grant)
	if err != nil {
		return nil, err
	}
	basis, err := s.journals().Basis(ctx, who.Org, signed)
	if err != nil || right.Begun {
		return basis, err
	}
	options := apply.BeginOptions{By: who.Name, Checks: right.Checks, Writes: right.Writes}
	return basis, s.journals().BeginByHand(ctx, who.Org, basis, options, finding)
}

// GiveUp closes a purchase that stopped short, without what it still lacks. id is any run of its family.
// It takes the right to apply the first purchase, and sends nothing.
func (s *Service) GiveUp(ctx context.Context, who auth.Principal, id string) (Run, error) {
	if _, err := s.current(ctx, who, id); err != nil {
		return Run{}, err
	}
	journals := s.journals()
	first, err := journals.First(ctx, who.Org, id)
	if err != nil {
		return Run{}, err
	}
	begun, err := journals.Begun(ctx, who.Org, first)
	if err != nil {
		return Run{}, err
	}
	if !begun {
		return Run{}, refusal.New(refusal.InvalidInput, "Run %s has not been applied, so it has no rest to do without.", id).
			Then("To buy none of it, decline it or let it expire.")
	}
	_, grant, err := s.grant(ctx, who, first)
	if err != nil {
		return Run{}, err
	}
	if _, err := s.authority().RightToApply(ctx, who, grant); err != nil {
		return Run{}, err
	}
	if err := retryIfChanged(func() error { return journals.GiveUp(ctx, who.Org, first, who.Name) }); err != nil {
		return Run{}, err
	}
	return s.current(ctx, who, id)
}
