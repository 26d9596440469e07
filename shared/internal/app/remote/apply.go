package remote

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Apply is [service.Service.Apply], with the server's payment tokens.
func (c *Client) Apply(ctx context.Context, _ auth.Principal, id string, a purchases.Application) (*receipt.Receipts, error) {
	r, err := ask[receipt.Receipts](ctx, c, post(runPath(id)+"/apply", a).once(""))
	return &r, err
}

// Receipts is [service.Service.Receipts].
func (c *Client) Receipts(ctx context.Context, _ auth.Principal, id string) (*receipt.Receipts, error) {
	r, err := ask[receipt.Receipts](ctx, c, get(runPath(id)+"/receipts"))
	return &r, err
}

// Settle is [service.Service.Settle].
func (c *Client) Settle(ctx context.Context, _ auth.Principal, id string, finding apply.Settlement) (*receipt.Receipts, error) {
	r, err := ask[receipt.Receipts](ctx, c, post(runPath(id)+"/settle", finding))
	return &r, err
}

// Outlook is [service.Service.Outlook].
func (c *Client) Outlook(ctx context.Context, _ auth.Principal, id string) (purchases.Outlook, error) {
	return ask[purchases.Outlook](ctx, c, get(runPath(id)+"/applying"))
}

// GiveUp is [service.Service.GiveUp].
func (c *Client) GiveUp(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return ask[service.Run](ctx, c, call{method: http.MethodPost, path: runPath(id) + "/give-up"})
}
