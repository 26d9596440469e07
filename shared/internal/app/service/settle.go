package service

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Settle records the principal's word on an order that its merchant did not confirm as paid. It sends nothing.
// If the run was never applied, this begins a purchase that is made by hand.
func (s *Service) Settle(ctx context.Context, who auth.Principal, id string, finding apply.Settlement) (*receipt.Receipts, error) {
	basis, err := s.beginByHand(ctx, who, id, finding)
	for tries := 1; errors.Is(err, apply.ErrMoved) && tries < maxBeginnings; tries++ {
		basis, err = s.beginByHand(ctx, who, id, finding)
	}
	if err != nil {
		return nil, err
	}
	if err := s.purchases().Settle(ctx, who.Org, basis, who.Name, finding); err != nil {
		return nil, err
	}
	return s.receipts(ctx, who, basis)
}

// beginByHand begins a run's purchase for a first settlement, unless it has begun.
// The brief may have expired, since a person records an order only after placing it.
func (s *Service) beginByHand(ctx context.Context, who auth.Principal, id string, finding apply.Settlement) (*receipt.Basis, error) {
	m, err := s.mandate(ctx, who, id)
	if err != nil && !refusal.Is(err, refusal.Expired) {
		return nil, err
	}
	basis, err := s.purchases().Basis(ctx, who.Org, m.brief)
	if err != nil {
		return nil, err
	}
	history, err := s.decisions.History(ctx, who.Org, id)
	if err != nil || !history.Closed.IsZero() {
		return basis, err
	}
	// The commit checks this reading of the history, so it is the one in which the approvals must stand.
	if err := s.stands(ctx, m.brief, history); err != nil {
		return nil, err
	}
	history.Closed = s.Now()
	unchanged, closing, err := history.Save()
	if err != nil {
		return nil, err
	}
	opening := apply.Opening{By: who.Name, Checks: []store.Check{unchanged}, Writes: []store.Write{closing}}
	return basis, s.purchases().BeginByHand(ctx, who.Org, basis, opening, finding)
}
