package api

import (
	"context"
	"net/http"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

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

func (s *server) fileRoutes() {
	create := operation(http.MethodPost, "/jobs/rehearse-file", "rehearseFile", "Start a job that rehearses a request file as it is, with the files that it names")
	create.DefaultStatus = http.StatusAccepted
	route(s, create, func(ctx context.Context, who auth.Principal, in *struct {
		Key  string `header:"Idempotency-Key" maxLength:"200"`
		Body requestFile
	}) (*reply[service.Job], error) {
		sub := purchases.Submission{Request: in.Body.Request, Name: in.Body.Name, Timezone: in.Body.Timezone, Within: in.Body.Within, Files: in.Body.Files, Key: in.Key}
		sub.Plan = in.Body.Plan
		sub.Model, sub.Plans, sub.Earlier = in.Body.Model, in.Body.Plans, in.Body.Earlier
		return answer(s.Service.StartJob(ctx, who, service.JobRequest{Rehearse: &sub}))
	})
}
