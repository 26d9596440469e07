package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

func (s *server) layoutRoutes() {
	preview := operation(http.MethodPost, "/tables/preview", "previewTable", "Show how a table's columns are read, or would be with some answers")
	preview.MaxBodyBytes = 2 * list.MaxBytes
	preview.Description = "Send a file of more than 2 MiB as an upload."
	route(s, preview, func(ctx context.Context, who auth.Principal, in *struct{ Body catalogs.TableInput }) (*reply[*view.TablePreview], error) {
		return answer(s.Service.PreviewTable(ctx, who, in.Body))
	})

	route(s, operation(http.MethodGet, "/layouts", "listLayouts", "List what has been said of tables' columns"),
		func(ctx context.Context, who auth.Principal, _ *struct{}) (*reply[catalogs.Layouts], error) {
			return answer(s.Service.Layouts(ctx, who))
		})

	route(s, operation(http.MethodPut, "/layouts", "rememberLayout", "Remember what the columns of every table with these headings mean"),
		func(ctx context.Context, who auth.Principal, in *struct{ Body columns.Layout }) (*reply[catalogs.RememberedLayout], error) {
			return answer(s.Service.RememberLayout(ctx, who, in.Body))
		})

	route(s, operation(http.MethodDelete, "/layouts/{id}", "forgetLayout", "Forget what was said of a table's columns"),
		func(ctx context.Context, who auth.Principal, in *struct {
			ID string `path:"id"`
		}) (*reply[catalogs.RememberedLayout], error) {
			return answer(s.Service.ForgetLayout(ctx, who, in.ID))
		})
}
