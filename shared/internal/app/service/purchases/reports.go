package purchases

import (
	"bytes"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/story"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// finished opens the evidence of a run that has a report.
func (s *Service) finished(ctx context.Context, who auth.Principal, id string) (*evidence.Finished, error) {
	record, err := s.recordFor(ctx, who, policy.Read, id)
	if err != nil {
		return nil, err
	}
	return s.openReport(ctx, record)
}

func (s *Service) openReport(ctx context.Context, record run.Run) (*evidence.Finished, error) {
	if err := runs.CheckComplete(record); err != nil {
		return nil, err
	}
	var result evidence.Ending
	if err := json.Unmarshal(record.Result, &result); err != nil {
		return nil, fmt.Errorf("read the result of run %s: %w", record.ID, err)
	}
	return s.evidence(record.Org, record.ID).Open(ctx, result)
}

// readableReport returns a finished run's report, or nil if its evidence is damaged. Such a run cannot be approved, and must not fail a list.
func (s *Service) readableReport(ctx context.Context, record run.Run) (*doc.Report, error) {
	f, err := s.openReport(ctx, record)
	if refusal.As(err) != nil {
		return nil, nil //nolint:nilerr // Opening the report gives the cause.
	}
	if err != nil {
		return nil, err
	}
	return f.Report, nil
}

// Report returns a run's report as it is stored.
func (s *Service) Report(ctx context.Context, who auth.Principal, id string) ([]byte, error) {
	f, err := s.finished(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return f.Stored, nil
}

// Snapshot returns a finished run's snapshot as it is stored.
func (s *Service) Snapshot(ctx context.Context, who auth.Principal, id string) ([]byte, error) {
	f, err := s.finished(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return f.Document(ctx, evidence.Snapshot)
}

// Grid returns the snapshot, plans and conditions of a run that has a report.
func (s *Service) Grid(ctx context.Context, who auth.Principal, id string) (*doc.Report, *doc.Grid, error) {
	r, err := s.cellReader(ctx, who, id)
	if err != nil {
		return nil, nil, err
	}
	return r.Report, r.grid, nil
}

type cellReader struct {
	*evidence.Finished
	grid  *doc.Grid
	index []evidence.Entry
}

func (s *Service) cellReader(ctx context.Context, who auth.Principal, id string) (r cellReader, err error) {
	if r.Finished, err = s.finished(ctx, who, id); err != nil {
		return r, err
	}
	if r.grid, err = s.grids.Grid(ctx, r.Run); err != nil {
		return r, err
	}
	if r.grid.Snapshot.Hash != r.Report.SnapshotHash || r.grid.PlansHash != r.Report.PlansHash || r.grid.ConditionsHash != r.Report.ConditionsHash {
		return r, refusal.New(refusal.IncompleteEvidence, "The snapshot, plans or conditions of run %s have changed since its report was written.", id).
			Then("Rehearse again, or restore the evidence from a backup.")
	}
	r.index, err = r.Index(ctx)
	return r, err
}

// A CellView is a cell with its condition spelt out.
type CellView struct {
	doc.Cell
	What  string   `json:"what"`
	Role  doc.Role `json:"role" enum:"required,stress,probe"`
	Group string   `json:"group"`
}

func (r cellReader) view(n int, line []byte) (CellView, error) {
	_, c := r.grid.At(n)
	v := CellView{What: c.Say(r.grid.Snapshot.Currency), Role: c.Role, Group: c.Group()}
	return v, canon.Unmarshal(line, &v.Cell)
}

// A CellQuery selects a page of cells. An empty field matches any.
type CellQuery struct {
	Plan, Condition, Group string
	Role                   doc.Role
	// Outcome may also be "failed", for any but met.
	Outcome     string
	From, Limit int
}

// A CellPage is part of a run's cells, in order of plan and condition.
type CellPage struct {
	Cells []CellView `json:"cells"`
	// Next is the "from" of the next page, if there is one.
	Next int `json:"next,omitzero"`
}

// Cells lists a run's cells.
func (s *Service) Cells(ctx context.Context, who auth.Principal, id string, q CellQuery) (CellPage, error) {
	r, err := s.cellReader(ctx, who, id)
	if err != nil {
		return CellPage{}, err
	}
	if q.Plan != "" && r.grid.PlanIndex(q.Plan) < 0 {
		return CellPage{}, noSuchPlan(r.Report, q.Plan)
	}
	wanted := func(n int) bool {
		p, c := r.grid.At(n)
		return (q.Plan == "" || q.Plan == p.ID) && (q.Condition == "" || q.Condition == c.ID) &&
			(q.Role == c.Role || q.Role == "" && c.Role != doc.Probe) && (q.Group == "" || q.Group == c.Group())
	}
	var page CellPage
	for n, line := range r.Cells(ctx, r.index, func(n int) bool { return n >= q.From && wanted(n) }, &err) {
		if !hasOutcome(line, q.Outcome) {
			continue
		}
		if len(page.Cells) == q.Limit {
			page.Next = n
			break
		}
		v, err := r.view(n, line)
		if err != nil {
			return CellPage{}, err
		}
		page.Cells = append(page.Cells, v)
	}
	return page, err
}

// hasOutcome tests a cell without decoding it. That is safe in canonical JSON, where a quote inside a string is escaped.
func hasOutcome(line []byte, outcome string) bool {
	if outcome == "failed" {
		return !hasOutcome(line, string(doc.Met))
	}
	return outcome == "" || bytes.Contains(line, []byte(`,"outcome":"`+outcome+`"`))
}

// A Story is a cell with its journal as readable steps.
type Story struct {
	CellView
	Steps []story.Step `json:"steps"`
	// Journal is the raw lines. An unverified cell has none, and no steps.
	Journal string `json:"journal"`
}

// Story returns one cell of a run.
func (s *Service) Story(ctx context.Context, who auth.Principal, id, plan, condition string) (Story, error) {
	r, err := s.cellReader(ctx, who, id)
	if err != nil {
		return Story{}, err
	}
	if r.grid.PlanIndex(plan) < 0 {
		return Story{}, noSuchPlan(r.Report, plan)
	}
	cell := r.grid.Find(plan, condition)
	if cell < 0 {
		return Story{}, refusal.New(refusal.NotFound, "Run %s has no condition %.100q.", id, condition).Then("List the plan's cells to see its conditions.")
	}
	var cellStory Story
	var decodeErr error
	for n, line := range r.Cells(ctx, r.index, func(n int) bool { return n == cell }, &err) {
		if cellStory.CellView, decodeErr = r.view(n, line); decodeErr != nil {
			return Story{}, decodeErr
		}
	}
	if err != nil || cellStory.Outcome == doc.Unverified {
		return cellStory, err
	}
	journal, err := r.Journal(ctx, r.index, cell, cellStory.Head)
	if err != nil {
		return Story{}, err
	}
	_, c := r.grid.At(cell)
	cellStory.Journal = string(journal)
	cellStory.Steps, err = story.Tell(r.grid.Snapshot, c, journal)
	return cellStory, err
}

func noSuchPlan(r *doc.Report, plan string) error {
	var ids []string
	for i := range r.Plans {
		ids = append(ids, r.Plans[i].ID)
	}
	why := refusal.New(refusal.NotFound, "Run %s has no plan %.100q.", r.Run, plan)
	if len(ids) == 0 {
		return why.Then("It has no plans at all.")
	}
	return why.Then("Its plans are %s.", words.List(ids))
}
