package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// maxMatchBody has room for a thousand items with their offers, or for as many answers as one call may give.
const maxMatchBody = 4 << 20

func (s *server) matchRoutes() {
	propose := operation(http.MethodPost, "/matches/propose", "proposeMatches", "Rank the offers of several catalogs for each item of a list")
	propose.MaxBodyBytes = maxMatchBody
	route(s, propose, func(ctx context.Context, who auth.Principal, in *struct{ Body catalogs.MatchQuery }) (*reply[catalogs.ProposedMatches], error) {
		return answer(s.Service.ProposeMatches(ctx, who, in.Body))
	})

	proposeFile := operation(http.MethodPost, "/matches/propose-file", "matchRequestFile", "Rank the offers for each item of a request file, with the files that it names")
	proposeFile.MaxBodyBytes = maxMatchBody
	route(s, proposeFile, func(ctx context.Context, who auth.Principal, in *struct{ Body catalogs.RequestMatchQuery }) (*reply[catalogs.ProposedMatches], error) {
		return answer(s.Service.MatchRequest(ctx, who, in.Body))
	})

	remember := operation(http.MethodPost, "/matches", "answerMatches", "Confirm or reject offers for items, for the whole organisation")
	remember.MaxBodyBytes = maxMatchBody
	route(s, remember, func(ctx context.Context, who auth.Principal, in *struct{ Body catalogs.MatchAnswers }) (*reply[catalogs.AnsweredMatches], error) {
		return answer(s.Service.AnswerMatches(ctx, who, in.Body))
	})

	route(s, operation(http.MethodGet, "/matches", "listMatches", "List the remembered matches, by item"),
		func(ctx context.Context, who auth.Principal, in *Paging) (*reply[catalogs.MatchPage], error) {
			return answer(s.Service.Matches(ctx, who, in.After, in.Limit))
		})

	route(s, operation(http.MethodPost, "/matches/forget", "forgetMatches", "Forget remembered matches"),
		func(ctx context.Context, who auth.Principal, in *struct{ Body catalogs.MatchFilter }) (*reply[catalogs.ForgottenMatches], error) {
			return answer(s.Service.ForgetMatches(ctx, who, in.Body))
		})
}
