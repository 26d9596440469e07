package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// The stored formats.
const (
	ExtraPlansFormat = "rehearsal.guests/1"
	OutcomeFormat    = "rehearsal.model-plan/1"
)

// MaxSuggestions is the most plans that a run may be given.
const MaxSuggestions = 10

// ExtraPlans records a run's plans that do not come from the planner. It is stored
// apart from the snapshot, so that the other plans' cells do not depend on it.
type ExtraPlans struct {
	Format string `json:"format"`
	// Plans are those that came with the request.
	Plans []Suggestion `json:"plans,omitempty"`
	// Model is true if a model's plan was requested. Refused says why the model could not be asked, if so.
	Model   bool   `json:"model,omitzero"`
	Refused string `json:"refused,omitzero"`
}

// An Outcome is the result of asking a model for a plan. Nothing in it is trusted.
type Outcome struct {
	Format string `json:"format"`
	// Model is the one that answered last.
	Model string `json:"model,omitzero"`
	// Plan is set, or else Failure. Text is what the model said outside its tools.
	Plan    *Suggestion `json:"plan,omitzero"`
	Failure string      `json:"failure,omitzero"`
	Text    string      `json:"text,omitzero"`
}

// Admit returns a proposal with the extra plans added. An invalid plan is left out with a note.
// outcome and used are read only if a model's plan was requested.
func Admit(s *doc.Snapshot, p doc.Proposal, extra ExtraPlans, outcome Outcome, used usage.Record) doc.Proposal {
	p.Plans, p.Notes = slices.Clone(p.Plans), slices.Clone(p.Notes)
	add := func(id string, by doc.Proposer, suggested Suggestion) (string, error) {
		plan, err := Build(s, freeID(s, p.Plans, id), by, suggested)
		if err != nil {
			return "", err
		}
		plan.Rationale.Titles, plan.Rationale.Unverified = []string{"Proposed by the " + string(by)}, oneLine(suggested.Note)
		p.Plans = append(p.Plans, plan)
		return plan.ID, nil
	}
	for i, suggested := range extra.Plans {
		if _, err := add(fmt.Sprint("assistant-", i+1), doc.ByAssistant, suggested); err != nil {
			p.Notes = append(p.Notes, fmt.Sprintf("The assistant's plan %d was left out: %s.", i+1, oneLine(err.Error())))
		}
	}
	if p.Model = nil; extra.Model {
		p.Model = &doc.ModelPart{Usage: used, Unverified: oneLine(outcome.Text)}
		if slices.ContainsFunc(used.Calls, func(c usage.Call) bool { return c.Model == outcome.Model }) {
			p.Model.Name = outcome.Model
		}
		var err error
		if outcome.Plan == nil {
			p.Model.Failure = oneLine(cmp.Or(extra.Refused, outcome.Failure, "The model did not finish."))
		} else if p.Model.Plan, err = add("model", doc.ByModel, *outcome.Plan); err != nil {
			p.Model.Failure = "The model's plan was left out: " + oneLine(err.Error()) + "."
		} else {
			p.Model.Unverified = cmp.Or(oneLine(outcome.Plan.Note), p.Model.Unverified)
		}
	}
	slices.SortFunc(p.Plans, func(a, b *doc.Plan) int { return cmp.Compare(a.ID, b.ID) })
	return p
}

// Withdraw removes the plans that [Admit] added, for a run that would pass its limits with them.
func Withdraw(p doc.Proposal) doc.Proposal {
	const why = " left out, since the run would have passed its limits."
	if slices.ContainsFunc(p.Plans, func(plan *doc.Plan) bool { return plan.Rationale.By == doc.ByAssistant }) {
		p.Notes = append(slices.Clone(p.Notes), "The assistant's plans were"+why)
	}
	if p.Model != nil && p.Model.Plan != "" {
		p.Model = new(*p.Model)
		p.Model.Plan, p.Model.Failure = "", "The model's plan was"+why
	}
	p.Plans = slices.DeleteFunc(slices.Clone(p.Plans), func(plan *doc.Plan) bool {
		return plan.Rationale.By == doc.ByModel || plan.Rationale.By == doc.ByAssistant
	})
	return p
}

// freeID returns id, or a variant of it, that nobody could take for another plan's or a supplier's.
func freeID(s *doc.Snapshot, plans []*doc.Plan, id string) string {
	for n, free := 2, id; ; n++ {
		if !slices.ContainsFunc(plans, func(p *doc.Plan) bool { return strings.EqualFold(p.ID, free) }) &&
			!slices.ContainsFunc(s.Source.Suppliers, func(other doc.Supplier) bool { return strings.EqualFold(other.Name, free) }) {
			return free
		}
		free = fmt.Sprintf("%s.%d", id, n)
	}
}

// oneLine returns untrusted text as one printable line of bounded length.
func oneLine(said string) string {
	return text.Clean(strings.Join(strings.Fields(fmt.Sprintf("%.1000s", said)), " "))
}
