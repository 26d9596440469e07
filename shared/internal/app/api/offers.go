package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

func (s *server) offerRoutes() {
	route(s, operation(http.MethodGet, "/catalogs/{name}/offers", "listOffers", "Show a catalog as it was read, a page of offers at a time"),
		func(ctx context.Context, who auth.Principal, in *struct {
			CatalogPath
			catalogs.OfferQuery
			From  int `query:"from" minimum:"0" doc:"The next of the page before"`
			Limit int `query:"limit" default:"50" minimum:"1" maximum:"200"`
		}) (*reply[*view.CatalogView], error) {
			return answer(s.Service.Offers(ctx, who, in.Name, in.Revision, in.OfferQuery, in.From, in.Limit))
		})

	route(s, operation(http.MethodPost, "/offers/search", "searchOffers", "Rank the offers of several catalogs by words"), ofBody(s.Service.SearchOffers))

	read := operation(http.MethodPost, "/lists", "readList", "Read a shopping list into items")
	read.MaxBodyBytes = 2 * list.MaxBytes
	route(s, read, ofBody(s.Service.ReadList))

	preview := operation(http.MethodPost, "/tables/preview", "previewTable", "Show how a table's columns are read, or would be with some answers")
	preview.MaxBodyBytes = 2 * list.MaxBytes
	preview.Description = "Send a file of more than 2 MiB as an upload."
	route(s, preview, ofBody(s.Service.PreviewTable))

	route(s, operation(http.MethodGet, "/layouts", "listLayouts", "List what has been said of tables' columns"), ofCaller(s.Service.Layouts))

	route(s, operation(http.MethodPut, "/layouts", "rememberLayout", "Remember what the columns of every table with these headings mean"), ofBody(s.Service.RememberLayout))

	route(s, operation(http.MethodDelete, "/layouts/{id}", "forgetLayout", "Forget what was said of a table's columns"),
		func(ctx context.Context, who auth.Principal, in *struct {
			ID string `path:"id"`
		}) (*reply[catalogs.RememberedLayout], error) {
			return answer(s.Service.ForgetLayout(ctx, who, in.ID))
		})
}
