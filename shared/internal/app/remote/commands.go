package remote

import (
	"context"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

func runPath(id string) string { return "/runs" + segment(id) }

// Run is [service.Service.Run].
func (c *Client) Run(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return ask[service.Run](ctx, c, get(runPath(id)))
}

// Runs is [service.Service.Runs].
func (c *Client) Runs(ctx context.Context, _ auth.Principal, q runs.RunQuery) (service.RunPage, error) {
	return ask[service.RunPage](ctx, c, get("/runs", "after", q.After, "limit", strconv.Itoa(q.Limit), "status", string(q.Status),
		"state", strings.Join(q.States, ","), "q", q.Search))
}

// Cancel is [service.Service.Cancel].
func (c *Client) Cancel(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return ask[service.Run](ctx, c, post(runPath(id)+"/cancel", nil))
}

// Report is [service.Service.Report].
func (c *Client) Report(ctx context.Context, _ auth.Principal, id string) ([]byte, error) {
	return c.send(ctx, get(runPath(id)+"/report"))
}

// Cells is [service.Service.Cells].
func (c *Client) Cells(ctx context.Context, _ auth.Principal, id string, q purchases.CellQuery) (purchases.CellPage, error) {
	return ask[purchases.CellPage](ctx, c, get(runPath(id)+"/cells", "plan", q.Plan, "condition", q.Condition, "group", q.Group,
		"role", string(q.Role), "outcome", q.Outcome, "from", strconv.Itoa(q.From), "limit", strconv.Itoa(q.Limit)))
}

// Story is [service.Service.Story].
func (c *Client) Story(ctx context.Context, _ auth.Principal, id, plan, condition string) (purchases.Story, error) {
	return ask[purchases.Story](ctx, c, get(runPath(id)+"/cell", "plan", plan, "condition", condition))
}

// Accept is [service.Service.Accept]. If the run's catalogs came from this
// machine, the server is first given them as they are now.
func (c *Client) Accept(ctx context.Context, who auth.Principal, id, plan string) ([]byte, error) {
	if err := c.resend(ctx, who, id); err != nil {
		return nil, err
	}
	return c.send(ctx, post(runPath(id)+"/accept", map[string]string{"plan": plan}).once(""))
}

// Decline is [service.Service.Decline].
func (c *Client) Decline(ctx context.Context, _ auth.Principal, id, reason string) (decision.Decision, error) {
	return ask[decision.Decision](ctx, c, post(runPath(id)+"/decline", map[string]string{"reason": reason}))
}

// Brief is [service.Service.Brief].
func (c *Client) Brief(ctx context.Context, _ auth.Principal, id string) (*brief.Signed, error) {
	data, err := c.send(ctx, get(runPath(id)+"/brief"))
	if err != nil {
		return nil, err
	}
	return brief.Open(data)
}

// PublicKey is [service.Service.PublicKey].
func (c *Client) PublicKey(ctx context.Context) (sign.PublicKey, error) {
	data, err := c.send(ctx, get("/signing-key").anonymous())
	if err != nil {
		return nil, err
	}
	return sign.ParsePEM(data)
}
