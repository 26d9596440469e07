package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

type revoking struct {
	By string `json:"by,omitzero" doc:"The id of the approver; the caller, if absent"`
}

func (s *server) approvalRoutes() {
	route(s, operation(http.MethodGet, "/runs/{run}/approvals", "getApprovals", "Get the seats that each plan needs, and who has filled them"),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*reply[purchases.Approvals], error) {
			return answer(s.Service.Approvals(ctx, who, in.Run))
		})

	route(s, operation(http.MethodDelete, "/runs/{run}/ask", "withdrawAsk", "Withdraw a request for approval, after which its run cannot be approved"),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*reply[service.Run], error) {
			return answer(s.Service.Withdraw(ctx, who, in.Run))
		})

	route(s, operation(http.MethodPost, "/runs/{run}/revoke", "revokeApproval", "Take back an approval, until its plan is applied"),
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			Body *revoking
		}) (*reply[purchases.Approvals], error) {
			if in.Body == nil {
				in.Body = &revoking{}
			}
			return answer(s.Service.Revoke(ctx, who, in.Run, in.Body.By))
		})
}
