package service

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// withdrawCarts takes out of a plan's lists the link to each cart that nobody should fill: all of them
// unless the plan's acceptance stands, and then those of the orders that are paid, may be paid,
// were replaced, or have goods that another run has paid for.
func (s *Service) withdrawCarts(ctx context.Context, who auth.Principal, id string, snapshot *doc.Snapshot, plan *doc.Plan, lists ...*orders.BuyingList) error {
	if len(snapshot.Carts) == 0 {
		return nil
	}
	toPlace, err := s.toPlace(ctx, who, id, plan)
	if err != nil {
		return err
	}
	for _, list := range lists {
		for i := range list.Orders {
			if o := &list.Orders[i]; !toPlace(o.ID) {
				o.Cart, o.CartSays = nil, ""
			}
		}
	}
	return nil
}

// toPlace returns the test of whether one of a plan's orders is for a person to place.
func (s *Service) toPlace(ctx context.Context, who auth.Principal, id string, plan *doc.Plan) (func(doc.OrderID) bool, error) {
	run, err := s.Run(ctx, who, id)
	if err != nil {
		return nil, err
	}
	if run.Status != Applied || run.Decision.Subject != plan.ID {
		stands := run.Status == Accepted && run.Decision.Subject == plan.ID
		return func(doc.OrderID) bool { return stands }, nil
	}
	all, err := s.Receipts(ctx, who, id)
	if err != nil {
		return nil, err
	}
	overlaps := s.overlaps(ctx, who.Org, id)
	return func(order doc.OrderID) bool {
		if _, boughtElsewhere := overlaps[order]; boughtElsewhere {
			return false
		}
		return all.State == receipt.Finished && !all.Bought && !slices.ContainsFunc(all.Receipts, func(one receipt.Receipt) bool {
			return one.Order == order && one.Outcome != merchant.HandedOver && one.Outcome != merchant.Held
		})
	}, nil
}
