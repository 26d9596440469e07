package api

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// OrdersPath names a run's list of what to buy, or that of a fallback.
type OrdersPath struct {
	RunPath
	Fallback int `query:"fallback" minimum:"0" doc:"The number of one of the plan's fallbacks, from 1, to have its list in place of the plan's"`
}

// PlanChoice names one of a run's plans.
type PlanChoice struct {
	Plan string `query:"plan" doc:"Any of the run's plans; without it, the accepted one"`
}

func (s *server) orderRoutes() {
	route(s, operation(http.MethodGet, "/runs/{run}/orders", "getOrders", "Get everything to buy, in each shop's own codes and currency"),
		func(ctx context.Context, who auth.Principal, in *struct {
			OrdersPath
			PlanChoice
		}) (*reply[*orders.BuyingList], error) {
			return answer(s.Service.Orders(ctx, who, in.Run, purchases.OrdersQuery{Plan: in.Plan, Fallback: in.Fallback}))
		})

	route(s, operation(http.MethodGet, "/runs/{run}/fallbacks", "listFallbacks", "List a plan's fallbacks, each with everything that it buys"),
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			PlanChoice
			From int `query:"from" minimum:"0" doc:"The next of the page before"`
		}) (*reply[purchases.FallbackPage], error) {
			return answer(s.Service.Fallbacks(ctx, who, in.Run, in.Plan, in.From))
		})

	route(s, raw(operation(http.MethodGet, "/runs/{run}/orders.csv", "getOrderSheet", "Get one of the accepted plan's order sheets"), "text/csv"),
		func(ctx context.Context, who auth.Principal, in *struct {
			OrdersPath
			File string `query:"file" required:"true" doc:"An order's sheet or its upload's file, as getOrders names them"`
		}) (*file, error) {
			list, err := s.Service.Orders(ctx, who, in.Run, purchases.OrdersQuery{Fallback: in.Fallback})
			if err != nil {
				return nil, err
			}
			var paths []string
			for _, sheet := range list.Sheets() {
				if sheet.Path == in.File {
					return &file{ContentType: "text/csv; charset=utf-8", Disposition: attachment(strings.ReplaceAll(sheet.Path, "/", "-")), Body: sheet.CSV()}, nil
				}
				paths = append(paths, sheet.Path)
			}
			return nil, refusal.New(refusal.NotFound, "Run %s has no order sheet %.120q.", in.Run, in.File).Then("Its sheets are %s.", strings.Join(paths, ", "))
		})

	route(s, raw(operation(http.MethodGet, "/runs/{run}/orders.zip", "getOrderSheets", "Get all the accepted plan's order sheets as a zip"), "application/zip"),
		func(ctx context.Context, who auth.Principal, in *OrdersPath) (*file, error) {
			list, err := s.Service.Orders(ctx, who, in.Run, purchases.OrdersQuery{Fallback: in.Fallback})
			if err != nil {
				return nil, err
			}
			var zipped smallBuffer
			archive := bundle.NewZip(&zipped, s.Service.Now())
			err = errors.Join(export.WriteSheets(list, "", archive), archive.Close())
			return &file{ContentType: "application/zip", Disposition: attachment("orders-" + in.Run + ".zip"), Body: zipped.data.Bytes()}, err
		})
}
