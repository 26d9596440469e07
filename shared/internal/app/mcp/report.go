package mcp

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// These keep a reply to a few thousand tokens, however large the run.
const (
	plansShown = 6
	listShown  = 10
	stepsShown = 40
	idsShown   = 50
)

type reportQuery struct {
	Run  string `json:"run" max:"64"`
	Plan string `json:"plan,omitzero" jsonschema:"A plan to show in detail, with the ids of its conditions."`
}

type runBrief struct {
	Run         string        `json:"run"`
	Status      runs.Status   `json:"status"`
	Standing    standingBrief `json:"standing"`
	Answer      string        `json:"answer,omitzero"`
	Recommended string        `json:"recommended,omitzero"`
	Plans       []planBrief   `json:"plans,omitempty"`
	MorePlans   int           `json:"more_plans,omitzero"`
	// MoreIDs lets each plan that is not shown be asked for.
	MoreIDs   []string      `json:"more_plan_ids,omitempty"`
	TradeOffs []string      `json:"trade_offs,omitempty"`
	Advice    []string      `json:"advice,omitempty"`
	Remedies  []remedyBrief `json:"remedies,omitempty"`
	Notes     []string      `json:"notes,omitempty"`
	NotTested []string      `json:"not_tested,omitempty"`
	Next      string        `json:"next,omitzero"`
}

type remedyBrief struct {
	Take string `json:"take"`
	Says string `json:"says"`
}

type planBrief struct {
	ID        string       `json:"id"`
	From      string       `json:"from"`
	By        doc.Proposer `json:"by"`
	Qualifies bool         `json:"qualifies"`
	// Cost is the plan's own total. Spend and WorstSpend are measured, so they are 0 for a plan that stops before it pays.
	Cost       string     `json:"cost"`
	Spend      string     `json:"spend"`
	WorstSpend string     `json:"worst_spend"`
	Arrival    *time.Time `json:"arrival,omitzero"`
	Required   string     `json:"required_met"`
	Stress     string     `json:"stress_met"`
	WhyNot     string     `json:"why_not,omitzero"`
	Extras     string     `json:"extras,omitzero"`
	Gap        string     `json:"gap,omitzero"`
	LeftOut    []string   `json:"left_out,omitempty"`

	// These are given only for a plan that is asked for.
	Orders []string `json:"orders,omitempty"`
	// FallbackCount counts all its fallbacks, and Fallbacks has the first of them.
	FallbackCount int           `json:"fallback_count,omitzero"`
	Fallbacks     []string      `json:"fallbacks,omitempty"`
	LeftOutWhy    []string      `json:"left_out_why,omitempty"`
	Robustness    string        `json:"robustness,omitzero"`
	Drawbacks     []string      `json:"drawbacks,omitempty"`
	Limits        []string      `json:"breaking_points,omitempty"`
	Results       []resultBrief `json:"results,omitempty"`
}

type resultBrief struct {
	Condition string      `json:"condition"`
	Outcome   doc.Outcome `json:"outcome"`
	Why       string      `json:"why"`
}

func (s *Session) report(ctx context.Context, run string) (*doc.Report, error) {
	stored, err := s.Backend.Report(ctx, s.Who, run)
	if err != nil {
		return nil, ofRun(err)
	}
	r := new(doc.Report)
	return r, canon.Decode(stored, doc.ReportFormat, r)
}

func (s *Session) getReport(ctx context.Context, in reportQuery) (runBrief, error) {
	run, err := s.await(ctx, in.Run)
	out := runBrief{Run: run.ID, Status: run.Status, Standing: briefly(run.Standing)}
	if err != nil || run.Status == runs.Running {
		out.Next = "It is still running. Call get_report again."
		return out, err
	}
	if run.Failure != nil {
		return out, withFixes(run.ID, *run.Failure)
	}
	r, err := s.report(ctx, run.ID)
	if err != nil {
		return out, err
	}
	if in.Plan != "" {
		p := r.Plan(in.Plan)
		if p == nil {
			return out, refusal.New(refusal.NotFound, "Run %s has no plan %.100q.", run.ID, in.Plan).Then("Call get_report without a plan to list them.")
		}
		out.Plans, out.Notes = []planBrief{detail(r, p)}, report.IfNoneAsked(r.Asked)
		return out, nil
	}
	for i, p := range report.Ranked(r) {
		// An assistant must learn how its own plans did, wherever they rank.
		if i < plansShown || p.ID == run.Standing.Plan || p.By == doc.ByAssistant || p.By == doc.ByModel {
			out.Plans = append(out.Plans, outline(r, p))
		} else {
			out.MoreIDs = append(out.MoreIDs, p.ID)
		}
	}
	out.MorePlans, out.MoreIDs = len(out.MoreIDs), first(out.MoreIDs, idsShown)
	out.Answer, out.TradeOffs, out.NotTested = r.Answer, cut(r.TradeOffs, listShown), cut(r.NotTested, listShown)
	out.Advice, out.Notes = cut(r.Advice, listShown), slices.Concat(cut(r.Notes, 2*listShown), cut(r.Warnings, listShown))
	if r.Model != nil {
		out.Notes = append(out.Notes, "The server's model: "+r.Model.Says+" "+r.Model.Failure)
	}
	for _, remedy := range r.Remedies {
		out.Remedies = append(out.Remedies, remedyBrief{Take: remedy.ID, Says: remedy.Says})
	}
	if r.Recommended != nil {
		out.Recommended = *r.Recommended
	}
	out.Next = advise(run.Standing)
	return out, nil
}

// cut shortens a list of sentences, and says that it has.
func cut(list []string, most int) []string {
	if len(list) <= most+1 { // The note would be as long as the one entry that it hides.
		return list
	}
	return append(slices.Clone(list[:most]), fmt.Sprintf("And %d more, which the page shows.", len(list)-most))
}

func outline(r *doc.Report, p *doc.PlanReport) planBrief {
	return planBrief{
		ID: p.ID, From: p.Name, By: p.By, Qualifies: p.Qualifies, Cost: r.Money().Format(p.Quoted),
		Spend: r.Money().Format(p.Spend), WorstSpend: r.Money().Format(p.WorstSpend),
		Arrival: p.Arrival, Required: p.Required.String(), Stress: p.Stress.String(),
		WhyNot: p.WhyNot, Extras: p.ExtrasSays, Gap: p.GapSays, LeftOut: cut(p.LeftOut, listShown),
	}
}

func detail(r *doc.Report, p *doc.PlanReport) planBrief {
	b := outline(r, p)
	for i := range p.Orders {
		o := &p.Orders[i]
		var goods []string
		for _, line := range o.Lines {
			goods = append(goods, line.Goods()+" at "+r.Money().FormatPrice(line.Each))
		}
		b.Orders = append(b.Orders, fmt.Sprintf("%s: %s. %s in all: %s.", o.Supplier, words.List(goods), r.Money().Format(o.Total), report.SayCharges(r.Money(), o.Goods(), o)))
	}
	b.FallbackCount, b.LeftOutWhy, b.Robustness = len(p.Fallbacks), cut(p.LeftOutSays, listShown), report.Robustness(&r.Request, p)
	for _, point := range p.BreakingPoints {
		b.Limits = append(b.Limits, point.Says)
	}
	b.Orders, b.Limits, b.Fallbacks, b.Drawbacks = cut(b.Orders, listShown), cut(b.Limits, listShown), cut(p.Fallbacks, listShown), cut(p.Drawbacks, listShown)
	results := slices.Clone(first(p.Results, listShown)) // Failures come first, here and in the groups.
	for _, g := range first(p.Groups, listShown) {
		results = append(results, g.Example)
	}
	for _, result := range results {
		b.Results = append(b.Results, resultBrief{result.Condition, result.Outcome, result.Why})
	}
	return b
}

type cellQuery struct {
	Run       string `json:"run" max:"64"`
	Plan      string `json:"plan"`
	Condition string `json:"condition" jsonschema:"A condition's id, such as as-quoted. get_report gives them for a plan."`
}

type cellBrief struct {
	What    string      `json:"what"`
	Outcome doc.Outcome `json:"outcome"`
	Why     string      `json:"why"`
	Spend   string      `json:"spend"`
	Steps   []string    `json:"steps"`
}

func (s *Session) getCell(ctx context.Context, in cellQuery) (cellBrief, error) {
	r, err := s.report(ctx, in.Run)
	if err != nil {
		return cellBrief{}, err
	}
	told, err := s.Backend.Story(ctx, s.Who, in.Run, in.Plan, in.Condition)
	if why := refusal.As(err); why != nil && why.Code == refusal.NotFound && r.Plan(in.Plan) != nil {
		why.Remedy = "Call get_report with the plan for its conditions."
	}
	out := cellBrief{What: told.What, Outcome: told.Outcome, Why: told.Why, Spend: r.Money().Format(told.Spend)}
	for _, step := range told.Steps {
		// A long journal keeps only what went wrong.
		if step.Mark != "routine" && (step.Mark != "" || len(out.Steps) < stepsShown/2) {
			out.Steps = append(out.Steps, fmt.Sprintf("%d. %.400s", step.Line, step.Says))
		}
	}
	out.Steps = cut(out.Steps, stepsShown)
	return out, err
}
