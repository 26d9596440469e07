package remote

import (
	"cmp"
	"context"
	"strconv"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// ProposeMatches is [service.Service.ProposeMatches].
func (c *Client) ProposeMatches(ctx context.Context, _ auth.Principal, q catalogs.MatchQuery) (catalogs.ProposedMatches, error) {
	return ask[catalogs.ProposedMatches](ctx, c, post("/matches/propose", q))
}

// MatchRequest is [service.Service.MatchRequest]. The files that the request names are sent with it.
func (c *Client) MatchRequest(ctx context.Context, _ auth.Principal, q catalogs.RequestMatchQuery) (_ catalogs.ProposedMatches, err error) {
	q.Name = cmp.Or(q.Name, "request")
	if q.Files, _, err = c.attach(ctx, purchases.Submission{Request: q.Request, Name: q.Name, Dir: q.Dir}); err != nil {
		return catalogs.ProposedMatches{}, err
	}
	return ask[catalogs.ProposedMatches](ctx, c, post("/matches/propose-file", q))
}

// AnswerMatches is [service.Service.AnswerMatches].
func (c *Client) AnswerMatches(ctx context.Context, _ auth.Principal, given catalogs.MatchAnswers) (catalogs.AnsweredMatches, error) {
	return ask[catalogs.AnsweredMatches](ctx, c, post("/matches", given))
}

// Matches is [service.Service.Matches].
func (c *Client) Matches(ctx context.Context, _ auth.Principal, after string, limit int) (catalogs.MatchPage, error) {
	return ask[catalogs.MatchPage](ctx, c, get("/matches", "after", after, "limit", strconv.Itoa(limit)))
}

// ForgetMatches is [service.Service.ForgetMatches].
func (c *Client) ForgetMatches(ctx context.Context, _ auth.Principal, f catalogs.MatchFilter) (catalogs.ForgottenMatches, error) {
	return ask[catalogs.ForgottenMatches](ctx, c, post("/matches/forget", f))
}
