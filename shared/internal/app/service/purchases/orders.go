package purchases

import (
	"cmp"
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// An OrdersQuery chooses a list of what to buy.
type OrdersQuery struct {
	// Plan is any of the run's plans, to be looked at. If it is empty, the list is for
	// ordering from: it is the accepted plan's, and is refused unless an acceptance stands.
	Plan string
	// Fallback is the number of one of the plan's fallbacks, from 1, or 0 for the plan itself.
	Fallback int
}

// Orders returns everything to buy for a plan, or for one of its fallbacks.
func (s *Service) Orders(ctx context.Context, who auth.Principal, id string, q OrdersQuery) (*orders.BuyingList, error) {
	snapshot, plan, err := s.planToBuy(ctx, who, id, q.Plan)
	switch {
	case err != nil:
		return nil, err
	case q.Fallback == 0:
		list := orders.Of(snapshot, plan)
		return list, s.withdrawCarts(ctx, who, id, snapshot, plan, list)
	case q.Fallback < 0 || q.Fallback > len(plan.Fallbacks):
		why := refusal.New(refusal.NotFound, "Plan %s of run %s has no fallback %d.", plan.ID, id, q.Fallback)
		if len(plan.Fallbacks) == 0 {
			return nil, why.Then("It has no fallbacks at all.")
		}
		return nil, why.Then("Give a number from 1 to %d.", len(plan.Fallbacks))
	}
	list := orders.OfFallback(snapshot, plan, q.Fallback)
	return list, s.withdrawCarts(ctx, who, id, snapshot, plan, list)
}

// A FallbackPage is the lists of some of a plan's fallbacks, in their order.
type FallbackPage struct {
	Fallbacks []*orders.BuyingList `json:"fallbacks"`
	// Next is the "from" of the next page, if there is one.
	Next int `json:"next,omitzero"`
}

// Fallbacks lists what each of a plan's fallbacks buys, from the one with a number.
// An empty plan means the accepted one.
func (s *Service) Fallbacks(ctx context.Context, who auth.Principal, id, plan string, from int) (FallbackPage, error) {
	snapshot, p, err := s.planToBuy(ctx, who, id, plan)
	if err != nil {
		return FallbackPage{}, err
	}
	from = max(from, 1)
	page := FallbackPage{Fallbacks: orders.Fallbacks(snapshot, p, from)}
	if next := from + len(page.Fallbacks); next <= len(p.Fallbacks) {
		page.Next = next
	}
	return page, s.withdrawCarts(ctx, who, id, snapshot, p, page.Fallbacks...)
}

// planToBuy returns a run's plan with its snapshot. An empty name means the accepted plan.
func (s *Service) planToBuy(ctx context.Context, who auth.Principal, id, name string) (*doc.Snapshot, *doc.Plan, error) {
	r, err := s.cellReader(ctx, who, id)
	if err == nil && name == "" {
		name, err = s.acceptedPlan(ctx, who, r.Report)
	}
	if err != nil {
		return nil, nil, err
	}
	n := r.grid.PlanIndex(name)
	if n < 0 {
		return nil, nil, noSuchPlan(r.Report, name)
	}
	return r.grid.Snapshot, r.grid.Plans[n], nil
}

// acceptedPlan returns the ID of the plan whose acceptance stands, or says why there is none.
func (s *Service) acceptedPlan(ctx context.Context, who auth.Principal, r *doc.Report) (string, error) {
	run, err := s.current(ctx, who, r.Run)
	if err != nil {
		return "", err
	}
	none := func(since, remedy string) (string, error) {
		return "", refusal.New(refusal.NoBrief, "Run %s has no order sheets, since %s.", run.ID, since).Then("%s", remedy)
	}
	switch run.Status {
	case runs.Accepted, runs.Applied:
		return run.Decision.Subject, nil
	case runs.Revoked:
		return "", refusal.New(refusal.Revoked, "Run %s has no order sheets, since an approval of its plan was revoked.", run.ID).
			Then("Rehearse again, and have the new plan approved.")
	case runs.Declined:
		return none(cmp.Or(run.Decision.Name, run.Decision.By)+" declined it", "Rehearse again, and accept a plan.")
	case runs.Awaiting:
		return none("no plan has been accepted: it still awaits approval", "Ask for them again once it is approved.")
	case runs.Open:
		return none("no plan has been accepted", "Accept a plan first.")
	case runs.Expired:
		return none("no plan has been accepted, and its offers have expired", "Rehearse again, and accept a plan.")
	default:
		return none("it has no plan that can be accepted", "Change the request, and rehearse again.")
	}
}

// withdrawCarts removes the link to each cart that nobody should fill. That is all of them unless the plan is accepted. After
// applying, it is those of orders that are paid, may be paid, were replaced, or have goods that another run has paid for.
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

// toPlace returns a function that reports whether an order of the plan is left for a person to place.
func (s *Service) toPlace(ctx context.Context, who auth.Principal, id string, plan *doc.Plan) (func(doc.OrderID) bool, error) {
	run, err := s.current(ctx, who, id)
	if err != nil {
		return nil, err
	}
	if run.Status != runs.Applied || run.Decision.Subject != plan.ID {
		stands := run.Status == runs.Accepted && run.Decision.Subject == plan.ID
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
