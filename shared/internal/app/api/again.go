package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

func (s *server) againRoutes() {
	route(s, operation(http.MethodPost, "/runs/{run}/reopen", "reopenRun", "Get a run's request to change, storing any catalog that was a file"),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*reply[purchases.Reopened], error) {
			return answer(s.Service.Reopen(ctx, who, in.Run))
		})

	route(s, operation(http.MethodGet, "/runs/{run}/comparison", "compareRuns", "Say what changed since an earlier run, and what that cost"),
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			Earlier string `query:"earlier" maxLength:"100" doc:"The run that this one was made from, if absent"`
		}) (*reply[*compare.Comparison], error) {
			return answer(s.Service.Compare(ctx, who, in.Earlier, in.Run))
		})
}
