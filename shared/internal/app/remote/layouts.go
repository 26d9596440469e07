package remote

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Layouts is [service.Service.Layouts].
func (c *Client) Layouts(ctx context.Context, _ auth.Principal) (catalogs.Layouts, error) {
	return ask[catalogs.Layouts](ctx, c, get("/layouts"))
}

// RememberLayout is [service.Service.RememberLayout].
func (c *Client) RememberLayout(ctx context.Context, _ auth.Principal, layout columns.Layout) (catalogs.RememberedLayout, error) {
	return ask[catalogs.RememberedLayout](ctx, c, call{method: http.MethodPut, path: "/layouts", body: layout})
}

// ForgetLayout is [service.Service.ForgetLayout].
func (c *Client) ForgetLayout(ctx context.Context, _ auth.Principal, id string) (catalogs.RememberedLayout, error) {
	return ask[catalogs.RememberedLayout](ctx, c, call{method: http.MethodDelete, path: "/layouts" + segment(id)})
}
