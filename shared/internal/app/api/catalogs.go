package api

import (
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Paging selects a page of a list. It is exported because Huma fills in only exported fields.
type Paging struct {
	After string `query:"after" maxLength:"200" doc:"The next of the page before"`
	Limit int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

// CatalogPath names a catalog, and perhaps one of its revisions.
type CatalogPath struct {
	Name     string `path:"name"`
	Revision int    `query:"revision" minimum:"0" doc:"The latest, if absent"`
}

// A CatalogName is what a catalog is to be called.
type CatalogName struct {
	Name string `json:"name"`
}

func attachment(name string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": name})
}

func (s *server) catalogRoutes() {
	route(s, operation(http.MethodGet, "/catalogs", "listCatalogs", "List the stored catalogs"), ofPage(s.Service.Catalogs))

	put := operation(http.MethodPut, "/catalogs/{name}", "putCatalog", "Store a file as a catalog's next revision")
	put.MaxBodyBytes, put.BodyReadTimeout = intake.MaxFileBytes+1, 5*time.Minute
	route(s, put, func(ctx context.Context, who auth.Principal, in *struct {
		Name     string `path:"name"`
		Supplier string `query:"supplier"`
		Currency string `query:"currency"`
		Decimal  string `query:"decimal"`
		Dates    string `query:"dates"`
		Base     int    `query:"base" default:"-1" minimum:"-1" doc:"Store it only if this is still the latest revision. 0 asks for a new catalog, and -1 stores it in any case"`
		RawBody  []byte `contentType:"application/octet-stream"`
	}) (*reply[catalogs.Revision], error) {
		settings := catalogs.Settings{Supplier: in.Supplier, Currency: in.Currency, Decimal: in.Decimal, Dates: in.Dates}
		if in.Base < 0 {
			return answer(s.Service.PutCatalog(ctx, who, in.Name, in.RawBody, settings))
		}
		return answer(s.Service.ReviseCatalog(ctx, who, in.Name, in.RawBody, settings, &in.Base))
	})

	route(s, operation(http.MethodPost, "/catalogs/{name}/rename", "renameCatalog", "Give a catalog another name; its former names still lead to it"),
		func(ctx context.Context, who auth.Principal, in *struct {
			Name string `path:"name"`
			Body CatalogName
		}) (*reply[catalogs.Revision], error) {
			return answer(s.Service.RenameCatalog(ctx, who, in.Name, in.Body.Name))
		})

	route(s, operation(http.MethodGet, "/catalogs/{name}", "getCatalog", "Describe a revision of a catalog"),
		func(ctx context.Context, who auth.Principal, in *CatalogPath) (*reply[catalogs.Revision], error) {
			return answer(s.Service.Catalog(ctx, who, in.Name, in.Revision))
		})

	route(s, raw(operation(http.MethodGet, "/catalogs/{name}/file", "getCatalogFile", "Get a revision's file"), "application/octet-stream"),
		func(ctx context.Context, who auth.Principal, in *CatalogPath) (*file, error) {
			_, data, err := s.Service.CatalogFile(ctx, who, in.Name, in.Revision)
			return &file{ContentType: "application/octet-stream", Disposition: attachment(in.Name), Body: data}, err
		})

	route(s, operation(http.MethodGet, "/catalogs/{name}/revisions", "listRevisions", "List a catalog's revisions, newest first"),
		func(ctx context.Context, who auth.Principal, in *struct {
			Name string `path:"name"`
			Paging
		}) (*reply[catalogs.RevisionPage], error) {
			return answer(s.Service.Revisions(ctx, who, in.Name, in.After, in.Limit))
		})
}
