package remote

import (
	"cmp"
	"context"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// ProposeMatches is [service.Service.ProposeMatches].
func (c *Client) ProposeMatches(ctx context.Context, _ auth.Principal, q service.MatchQuery) (service.ProposedMatches, error) {
	return ask[service.ProposedMatches](ctx, c, post("/matches/propose", q))
}

// MatchRequest is [service.Service.MatchRequest]. The files that the request names are sent with it.
func (c *Client) MatchRequest(ctx context.Context, _ auth.Principal, q service.RequestMatchQuery) (_ service.ProposedMatches, err error) {
	q.Name = cmp.Or(q.Name, "request")
	if q.Files, _, err = c.attach(ctx, service.Submission{Request: q.Request, Name: q.Name, Dir: q.Dir}); err != nil {
		return service.ProposedMatches{}, err
	}
	return ask[service.ProposedMatches](ctx, c, post("/matches/propose-file", q))
}

// AnswerMatches is [service.Service.AnswerMatches].
func (c *Client) AnswerMatches(ctx context.Context, _ auth.Principal, given service.MatchAnswers) (service.AnsweredMatches, error) {
	return ask[service.AnsweredMatches](ctx, c, post("/matches", given))
}

// Matches is [service.Service.Matches].
func (c *Client) Matches(ctx context.Context, _ auth.Principal, after string, limit int) (service.MatchPage, error) {
	return ask[service.MatchPage](ctx, c, get("/matches", "after", after, "limit", strconv.Itoa(limit)))
}

// ForgetMatches is [service.Service.ForgetMatches].
func (c *Client) ForgetMatches(ctx context.Context, _ auth.Principal, f service.MatchFilter) (service.ForgottenMatches, error) {
	return ask[service.ForgottenMatches](ctx, c, post("/matches/forget", f))
}
