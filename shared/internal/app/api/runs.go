package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A submission is a request to rehearse. It cannot name a folder on the server.
type submission struct {
	Request  requestText          `json:"request,omitzero"`
	Example  string               `json:"example,omitzero" doc:"The name of a built-in request"`
	Again    string               `json:"again,omitzero" doc:"A run whose request is to meet today's catalogs"`
	Amend    purchases.Amendments `json:"amend,omitzero" doc:"Changes to the request of the run under again"`
	Take     string               `json:"take,omitzero" maxLength:"100" doc:"The id of a remedy in the report of the run under again, to change its request by. Amend beats it"`
	Rest     bool                 `json:"rest,omitzero" doc:"With again: rehearse only what that run's purchase still lacks, with the money that is left"`
	Without  []string             `json:"without,omitempty" maxItems:"1000" doc:"Suppliers to leave out of a rest"`
	Earlier  string               `json:"earlier,omitzero" doc:"The run that this request was made from, to compare it with"`
	Timezone string               `json:"timezone,omitzero" doc:"For a request that names none"`
	Within   int64                `json:"within,omitzero" minimum:"1" doc:"Makes it a request for approval that lasts this many seconds, such as 86400, rehearsed as ordered at the end of them"`
	Plan     string               `json:"plan,omitzero" maxLength:"1000" doc:"With within: the plan to approve, by its id in the run under again; the recommended one if absent. The new run's ask gives its id there"`
	Model    *bool                `json:"model,omitzero" doc:"Whether to ask the model for a plan; if absent, one that is set up is asked"`
	Plans    []suggest.Suggestion `json:"plans,omitempty" maxItems:"10" doc:"An assistant's own plans, which are checked against the snapshot"`
}

// requestText keeps a request's numbers as they were written.
type requestText struct {
	data []byte
	name string // set when its lines mean something to the caller
}

func (t *requestText) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		t.data, t.name = []byte(text), "request"
	} else {
		t.data = slices.Clone(data)
	}
	return nil
}

func (requestText) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Description: "A request, as an object or as YAML text. Its catalogs are stored ones, by name, or addresses.",
		OneOf:       []*huma.Schema{{Type: huma.TypeObject, AdditionalProperties: true}, {Type: huma.TypeString}},
	}
}

func (b *submission) command(key string) (purchases.Submission, error) {
	given := slices.DeleteFunc([]string{string(b.Request.data), b.Example, b.Again}, func(s string) bool { return s == "" })
	if len(given) != 1 {
		return purchases.Submission{}, refusal.New(refusal.InvalidInput, "A run needs exactly one thing to rehearse.").Then("Give one of request, example and again.")
	}
	return purchases.Submission{
		Request: b.Request.data, Name: b.Request.name, Example: b.Example, Again: b.Again, Timezone: b.Timezone, Within: b.Within, Plan: b.Plan,
		Amend: b.Amend, Take: b.Take, Rest: b.Rest, Without: b.Without, Earlier: b.Earlier, Model: b.Model, Plans: b.Plans, Key: key,
	}, nil
}

// RunPath names a run.
type RunPath struct {
	Run string `path:"run"`
}

// CellPath names a cell. Its plan and condition are in the query, since they may hold any character.
type CellPath struct {
	RunPath
	Plan      string `query:"plan" required:"true"`
	Condition string `query:"condition" required:"true"`
}

type started struct {
	Status   int
	Location string `header:"Location"`
	Body     service.Run
}

func (s *server) runRoutes() {
	create := operation(http.MethodPost, "/runs", "createRun", "Freeze a request and start its run")
	create.DefaultStatus = http.StatusCreated
	create.Description = "A repeat with the same Idempotency-Key and body answers 200 with the first run, and a request for approval that already stands answers 200 with its run."
	route(s, create, func(ctx context.Context, who auth.Principal, in *struct {
		Key  string `header:"Idempotency-Key" maxLength:"200"`
		Body submission
	}) (*started, error) {
		command, err := in.Body.command(in.Key)
		if err != nil {
			return nil, err
		}
		run, created, err := s.Service.Rehearse(ctx, who, command)
		out := &started{Status: http.StatusOK, Location: "/api/runs/" + run.ID, Body: run}
		if created {
			out.Status = http.StatusCreated
		}
		return out, err
	})

	route(s, operation(http.MethodGet, "/runs", "listRuns", "List runs, newest first"),
		func(ctx context.Context, who auth.Principal, in *struct {
			Paging
			Status string   `query:"status" enum:"running,failed,cancelled,incomplete,no_plan,open,awaiting,expired,accepted,revoked,applied,declined"`
			States []string `query:"state" doc:"States of a standing, with commas between them; a run may have any"`
			Search string   `query:"q" maxLength:"200" doc:"Text in the title or the id"`
		}) (*reply[service.RunPage], error) {
			return answer(s.Service.Runs(ctx, who, runs.RunQuery{After: in.After, Limit: in.Limit, Status: runs.Status(in.Status), States: in.States, Search: in.Search}))
		})

	route(s, operation(http.MethodGet, "/runs/{run}", "getRun", "Get a run, with its progress, failure or decision"), ofRun(s.Service.Run))

	route(s, operation(http.MethodPost, "/runs/{run}/cancel", "cancelRun", "Cancel a run that has no report yet"), ofRun(s.Service.Cancel))

	route(s, stored[doc.Report](s, operation(http.MethodGet, "/runs/{run}/report", "getReport", "Get a run's report, as the bytes that were hashed")),
		func(ctx context.Context, who auth.Principal, in *RunPath) (*file, error) {
			data, err := s.Service.Report(ctx, who, in.Run)
			return &file{ContentType: "application/json", Body: data}, err
		})

	route(s, operation(http.MethodPost, "/runs/{run}/reopen", "reopenRun", "Get a run's request to change, storing any catalog that was a file"), ofRun(s.Service.Reopen))

	route(s, operation(http.MethodGet, "/runs/{run}/comparison", "compareRuns", "Say what changed since an earlier run, and what that cost"),
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			Earlier string `query:"earlier" maxLength:"100" doc:"The run that this one was made from, if absent"`
		}) (*reply[*compare.Comparison], error) {
			return answer(s.Service.Compare(ctx, who, in.Earlier, in.Run))
		})
}

func (s *server) cellRoutes() {
	route(s, operation(http.MethodGet, "/runs/{run}/cells", "listCells", "List a run's cells, by plan and condition"),
		func(ctx context.Context, who auth.Principal, in *struct {
			RunPath
			Plan      string `query:"plan"`
			Condition string `query:"condition"`
			Group     string `query:"group" doc:"The id of a group in the report"`
			Role      string `query:"role" enum:"required,stress,probe" doc:"Without it, probes are left out"`
			Outcome   string `query:"outcome" enum:"met,stopped,missed,unverified,failed" doc:"failed is any but met"`
			From      int    `query:"from" minimum:"0" doc:"The next of the page before"`
			Limit     int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
		}) (*reply[purchases.CellPage], error) {
			return answer(s.Service.Cells(ctx, who, in.Run, purchases.CellQuery{
				Plan: in.Plan, Condition: in.Condition, Group: in.Group, Role: doc.Role(in.Role), Outcome: in.Outcome, From: in.From, Limit: in.Limit,
			}))
		})

	route(s, operation(http.MethodGet, "/runs/{run}/cell", "getCell", "Get one cell, with its journal told step by step"),
		func(ctx context.Context, who auth.Principal, in *CellPath) (*reply[purchases.Story], error) {
			return answer(s.Service.Story(ctx, who, in.Run, in.Plan, in.Condition))
		})

	route(s, raw(operation(http.MethodGet, "/runs/{run}/journal", "getJournal", "Get one cell's journal"), "application/jsonl"),
		func(ctx context.Context, who auth.Principal, in *CellPath) (*file, error) {
			told, err := s.Service.Story(ctx, who, in.Run, in.Plan, in.Condition)
			if err == nil && told.Outcome == doc.Unverified {
				err = refusal.New(refusal.IncompleteEvidence, "%s", told.Why).Then("The run's bundle has whatever was stored.")
			}
			return &file{ContentType: "application/jsonl", Body: []byte(told.Journal)}, err
		})
}
