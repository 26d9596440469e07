package remote

import (
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Approvals is [service.Service.Approvals].
func (c *Client) Approvals(ctx context.Context, _ auth.Principal, id string) (purchases.Approvals, error) {
	return ask[purchases.Approvals](ctx, c, get(runPath(id)+"/approvals"))
}

// RevokedAt is [purchases.RevokedAt] for the server's records.
func (c *Client) RevokedAt(ctx context.Context, b *brief.Signed) (at time.Time, issued bool, err error) {
	v, err := ask[audit.Verification](ctx, c, post("/verify", jsontext.Value(b.JSON)).once(""))
	return v.RevokedAt, v.Revocation == audit.NotRevoked || v.Revocation == audit.Revoked, err
}

// Withdraw is [service.Service.Withdraw].
func (c *Client) Withdraw(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return ask[service.Run](ctx, c, call{method: http.MethodDelete, path: runPath(id) + "/ask"}.once(""))
}

// Revoke is [service.Service.Revoke].
func (c *Client) Revoke(ctx context.Context, _ auth.Principal, id, whose string) (purchases.Approvals, error) {
	return ask[purchases.Approvals](ctx, c, post(runPath(id)+"/revoke", map[string]string{"by": whose}).once(""))
}
