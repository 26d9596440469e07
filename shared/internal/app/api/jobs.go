package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

type uploading struct {
	Size int64 `json:"size" minimum:"0" doc:"The file's exact size in bytes"`
}

// A jobRequest is [service.JobRequest] as a caller may give it.
type jobRequest struct {
	Catalog  *catalogs.CatalogJob `json:"catalog,omitzero"`
	Fetch    *catalogs.FetchJob   `json:"fetch,omitzero"`
	Bundle   *service.BundleJob   `json:"bundle,omitzero"`
	Verify   *service.VerifyJob   `json:"verify,omitzero"`
	Rehearse *submission          `json:"rehearse,omitzero" doc:"For a request whose catalogs are large or must be fetched"`
}

func (s *server) jobRoutes() {
	route(s, operation(http.MethodPost, "/uploads", "createUpload", "Get a link that takes one file, for a job to use"),
		func(ctx context.Context, who auth.Principal, in *struct{ Body uploading }) (*reply[jobs.Upload], error) {
			return answer(s.Service.StartUpload(ctx, who, in.Body.Size))
		})

	create := operation(http.MethodPost, "/jobs", "createJob", "Start work that may outlast a request; give exactly one errand")
	create.DefaultStatus = http.StatusAccepted
	route(s, create, func(ctx context.Context, who auth.Principal, in *struct {
		Key  string `header:"Idempotency-Key" maxLength:"200" doc:"For a rehearse errand"`
		Body jobRequest
	}) (*reply[service.Job], error) {
		e := service.JobRequest{Catalog: in.Body.Catalog, Fetch: in.Body.Fetch, Bundle: in.Body.Bundle, Verify: in.Body.Verify}
		if in.Body.Rehearse != nil {
			command, err := in.Body.Rehearse.command(in.Key)
			if err != nil {
				return nil, err
			}
			e.Rehearse = &command
		}
		return answer(s.Service.StartJob(ctx, who, e))
	})

	route(s, operation(http.MethodGet, "/jobs/{job}", "getJob", "Get a job, and its result once it is done"),
		func(ctx context.Context, who auth.Principal, in *struct {
			Job string `path:"job"`
		}) (*reply[service.Job], error) {
			return answer(s.Service.Job(ctx, who, in.Job))
		})
}
