package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/jobs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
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

	rehearse := operation(http.MethodPost, "/jobs/rehearse-file", "rehearseFile", "Start a job that rehearses a request file as it is, with the files that it names")
	rehearse.DefaultStatus = http.StatusAccepted
	route(s, rehearse, func(ctx context.Context, who auth.Principal, in *struct {
		Key  string `header:"Idempotency-Key" maxLength:"200"`
		Body requestFile
	}) (*reply[service.Job], error) {
		b := in.Body
		sub := purchases.Submission{
			Request: b.Request, Name: b.Name, Files: b.Files, Timezone: b.Timezone, Within: b.Within,
			Plan: b.Plan, Model: b.Model, Plans: b.Plans, Earlier: b.Earlier, Key: in.Key,
		}
		return answer(s.Service.StartJob(ctx, who, service.JobRequest{Rehearse: &sub}))
	})
}

// A requestFile is a request as it lies on the caller's disk. It cannot name a folder on the server.
type requestFile struct {
	Request  []byte                `json:"request" minLength:"1" doc:"The file's bytes"`
	Name     string                `json:"name" maxLength:"4096" doc:"What problems call it"`
	Timezone string                `json:"timezone,omitzero" doc:"For a request that names none"`
	Within   int64                 `json:"within,omitzero" minimum:"1" doc:"As when creating a run"`
	Plan     string                `json:"plan,omitzero" maxLength:"1000" doc:"As when creating a run"`
	Model    *bool                 `json:"model,omitzero" doc:"As when creating a run"`
	Plans    []suggest.Suggestion  `json:"plans,omitempty" maxItems:"10" doc:"As when creating a run"`
	Earlier  string                `json:"earlier,omitzero" maxLength:"64" doc:"As when creating a run"`
	Files    []catalogs.Attachment `json:"files,omitempty" maxItems:"100" doc:"What stands for each path in it"`
}
