package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

type applying struct {
	Enabled bool `json:"enabled" doc:"Whether this server orders from real merchants; a dry run always works"`
}

func (s *server) applyRoutes() {
	route(s, operation(http.MethodGet, "/applying", "getApplying", "Ask whether applying is turned on"),
		func(context.Context, auth.Principal, *struct{}) (*reply[applying], error) {
			return answer(applying{s.Service.CanApply()}, nil)
		})
	route(s, operation(http.MethodGet, "/runs/{run}/applying", "getOutlook", "Ask which orders applying would hand over to a person, and why"), ofRun(s.Service.Outlook))
	begin := operation(http.MethodPost, "/runs/{run}/apply", "applyRun", "Buy the accepted plan, or resume doing so; a repeat sends nothing new")
	begin.Description = "Get the receipts until their state is finished, and apply again if it is interrupted. " +
		"A refusal is a 409 whose code is disabled, expired, revoked, incomplete_evidence or already_applied; buy_again overrides the last."
	route(s, begin, func(ctx context.Context, who auth.Principal, in *struct {
		RunPath
		Body *purchases.Application
	}) (*reply[*receipt.Receipts], error) {
		return answer(s.Service.Apply(ctx, who, in.Run, *cmp.Or(in.Body, &purchases.Application{})))
	})
	route(s, operation(http.MethodGet, "/runs/{run}/receipts", "getReceipts", "Get what became of each order, with predicted beside actual"), ofRun(s.Service.Receipts))
	settle := operation(http.MethodPost, "/runs/{run}/settle", "settleOrder", "Say whether an order was paid, where its merchant did not confirm that")
	settle.Description = "It sends nothing. On an accepted run that was never applied, it begins a purchase that is made by hand. " +
		"A further settlement corrects the last. A 409 whose code is amount_questioned or order_questioned is overridden by confirm."
	route(s, settle,
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			Body apply.Settlement
		}) (*reply[*receipt.Receipts], error) {
			return answer(s.Service.Settle(ctx, who, in.Run, in.Body))
		})

	giveUp := operation(http.MethodPost, "/runs/{run}/give-up", "giveUpRest", "Close a purchase that stopped short, without what it still lacks")
	giveUp.Description = "It sends nothing, and records who gave up and when. A rest can still be rehearsed afterwards."
	route(s, giveUp, ofRun(s.Service.GiveUp))
}
