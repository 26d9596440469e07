package remote

import (
	"context"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Orders is [service.Service.Orders].
func (c *Client) Orders(ctx context.Context, _ auth.Principal, id string, q purchases.OrdersQuery) (*orders.BuyingList, error) {
	list, err := ask[orders.BuyingList](ctx, c, get(runPath(id)+"/orders", "plan", q.Plan, "fallback", strconv.Itoa(q.Fallback)))
	return &list, err
}

// Fallbacks is [service.Service.Fallbacks].
func (c *Client) Fallbacks(ctx context.Context, _ auth.Principal, id, plan string, from int) (purchases.FallbackPage, error) {
	return ask[purchases.FallbackPage](ctx, c, get(runPath(id)+"/fallbacks", "plan", plan, "from", strconv.Itoa(from)))
}
