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

	route(s, operation(http.MethodPost, "/offers/search", "searchOffers", "Rank the offers of several catalogs by words"),
		func(ctx context.Context, who auth.Principal, in *struct{ Body catalogs.OfferSearch }) (*reply[catalogs.FoundOffers], error) {
			return answer(s.Service.SearchOffers(ctx, who, in.Body))
		})

	read := operation(http.MethodPost, "/lists", "readList", "Read a shopping list into items")
	read.MaxBodyBytes = 2 * list.MaxBytes
	route(s, read, func(ctx context.Context, who auth.Principal, in *struct{ Body catalogs.ListInput }) (*reply[*list.ShoppingList], error) {
		return answer(s.Service.ReadList(ctx, who, in.Body))
	})
}
