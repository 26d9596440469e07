package remote

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Compare is [service.Service.Compare].
func (c *Client) Compare(ctx context.Context, _ auth.Principal, earlier, later string) (*compare.Comparison, error) {
	return ask[*compare.Comparison](ctx, c, get(runPath(later)+"/comparison", "earlier", earlier))
}
