package mcp

import (
	"context"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/plantools"
	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

// maxWait is how long a call waits for a run. It is within what clients and Lambda allow a request.
const maxWait = 20 * time.Second

func (s *Session) runTools() tool.Set {
	return tool.Set{
		tool.New("start_rehearsal", "Freeze a purchase request, run the best plans and any of your own under every condition, and return the report. "+
			"Give one of request, example and again. It buys nothing. "+
			"A shop with a UCP checkout is asked for quotes if its terms say quote: live, or if nobody gave its shipping fee or delivery time. It then gets the items and the "+
			"destination's address in unpaid checkouts, which are cancelled, and the name, email and phone only if it will not quote without them. "+
			"Tell the person before you start such a run; quote: never forbids it.", s.start),
		tool.New("get_report", "Read where a run stands, with its report in brief or one plan in detail. It waits a while for a run that is under way.", s.getReport).Reading(),
		tool.New("get_cell", "Read what happened to one plan under one condition, step by step.", s.getCell).Reading(),
		tool.New("get_decision_link", "Get the link at which a person reads the evidence, and accepts or declines. Pass it on: only they may use it.", s.link).Reading(),
		tool.New("get_checklist", "Read what to order from each shop, once a person has accepted a plan. "+
			"An order that is still to be placed may have a link that fills the shop's cart: pass it on whole, for the person to open and pay.", s.getChecklist).Reading(),
	}
}

type rehearsal struct {
	Request  string               `json:"request,omitzero" jsonschema:"YAML text, such as: {items: [{item: tent, quantity: 1}], budget: 200 USD, deadline: friday 18:00, catalogs: [offers.csv]}. Catalogs are stored names or addresses. At a UCP shop with no catalog, an item's name and any_of are tried as its ids. An item may have optional: true. Optional keys: suppliers: {A: {discounts: [{code: X, off: 10%, over: 50}], shipping_options: [{name: express, shipping: 15, delivery: 1 day}]}}, extra_units: false, title, timezone, destination: {country: US}, stress (0 to 2), and conditions that a plan must survive, such as [{kind: stock_out, supplier: A, item: tent}]."`
	Example  string               `json:"example,omitzero" jsonschema:"A built-in request: camping, office or electronics."`
	Again    string               `json:"again,omitzero" jsonschema:"A run whose request is to meet today's catalogs."`
	Take     string               `json:"take,omitzero" max:"100" jsonschema:"With again: the id of one of that run's remedies, such as budget or wait. It changes the request, so ask the person first."`
	Rest     bool                 `json:"rest,omitzero" jsonschema:"With again: rehearse only what that run's purchase still lacks, with the money that is left. Use it for any run that is partly bought."`
	Without  []string             `json:"without,omitempty" max:"100" jsonschema:"With rest: suppliers to leave out."`
	Plans    []suggest.Suggestion `json:"plans,omitempty" max:"10" jsonschema:"Plans of your own. One that is not valid is left out, and the report's notes say why."`
	UseModel bool                 `json:"use_model,omitzero" jsonschema:"Also ask the server's own model for a plan, which costs its operator money."`
}

func (s *Session) start(ctx context.Context, in rehearsal) (runBrief, error) {
	if len(slices.DeleteFunc([]string{in.Request, in.Example, in.Again}, func(s string) bool { return s == "" })) != 1 {
		return runBrief{}, refusal.New(refusal.InvalidInput, "A run needs exactly one thing to rehearse.").Then("Give one of request, example and again.")
	}
	sub := purchases.Submission{Example: in.Example, Again: in.Again, Take: in.Take, Rest: in.Rest, Without: in.Without, Plans: in.Plans, Model: &in.UseModel}
	if in.Request != "" {
		sub.Request, sub.Name = []byte(in.Request), "request"
	}
	run, _, err := s.Backend.Rehearse(ctx, s.Who, sub)
	if err != nil {
		return runBrief{}, err
	}
	return s.getReport(ctx, reportQuery{Run: run.ID})
}

// await returns a run once it has ended, or as it stands when time is short.
func (s *Session) await(ctx context.Context, id string) (service.Run, error) {
	began, longest := time.Now(), maxWait
	if deadline, ok := ctx.Deadline(); ok {
		longest = min(longest, time.Until(deadline)/2)
	}
	var run service.Run
	err := pause.Poll(ctx, 2*time.Millisecond, time.Second, func() (done bool, err error) {
		run, err = s.Backend.Run(ctx, s.Who, id)
		return run.Status != runs.Running || time.Since(began) >= longest, ofRun(err)
	})
	return run, err
}

// ofRun gives an unknown run a remedy that an assistant can follow, since no tool lists runs.
func ofRun(err error) error {
	if why := refusal.As(err); why != nil && why.Code == refusal.NotFound {
		why.Remedy = "Give the run that start_rehearsal or propose_plan returned, or ask the person for its id."
	}
	return err
}

type runQuery struct {
	Run string `json:"run" max:"64"`
}

type decisionLink struct {
	URL      string        `json:"url"`
	Status   runs.Status   `json:"status"`
	Expires  time.Time     `json:"decide_by,omitzero"`
	Standing standingBrief `json:"standing"`
}

func (s *Session) link(ctx context.Context, in runQuery) (decisionLink, error) {
	run, err := s.Backend.Run(ctx, s.Who, in.Run)
	if err != nil {
		return decisionLink{}, ofRun(err)
	}
	site, err := s.Site()
	link := decisionLink{URL: site + "/runs/" + run.ID, Status: run.Status, Standing: briefly(run.Standing)}
	if state := run.Standing.State; state == standing.Open || state == standing.Awaiting {
		link.Expires = run.Standing.ExpiresAt
	}
	return link, err
}

// A subject is the run that a call of one of the plan tools is about.
type subject struct {
	run      string
	snapshot *doc.Snapshot
}

type subjectKey struct{}

func subjectOf(ctx context.Context) subject {
	about, _ := ctx.Value(subjectKey{}).(subject)
	return about
}

// planTools returns the tools that the server's own model has, each with a run to work on.
func (s *Session) planTools() tool.Set {
	tools := plantools.Config{
		Snapshot: func(ctx context.Context) *doc.Snapshot { return subjectOf(ctx).snapshot },
		Take: func(ctx context.Context, p suggest.Suggestion) (string, error) {
			sub := purchases.Submission{Again: subjectOf(ctx).run, Plans: []suggest.Suggestion{p}, Model: new(false)}
			run, _, err := s.Backend.Rehearse(ctx, s.Who, sub)
			return "A new run rehearses it beside the searched plans. Call get_report with run " + run.ID, err
		},
	}.Tools()
	for i, t := range tools {
		tools[i] = t.Scoped("run", "A run that has a report.", func(ctx context.Context, run string) (context.Context, error) {
			stored, err := s.Backend.Snapshot(ctx, s.Who, run)
			if err != nil {
				return nil, ofRun(err)
			}
			snapshot, err := doc.ReadSnapshot(stored)
			return context.WithValue(ctx, subjectKey{}, subject{run, snapshot}), err
		})
	}
	return tools
}
