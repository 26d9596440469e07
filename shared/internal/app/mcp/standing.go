package mcp

import (
	"cmp"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A standingBrief is a [standing.Standing] with its amounts in words, as the other replies have them.
type standingBrief struct {
	State     standing.State `json:"state"`
	Label     string         `json:"label"`
	Says      string         `json:"says"`
	Plan      string         `json:"plan,omitzero"`
	Quoted    string         `json:"quoted,omitzero"`
	Paid      string         `json:"paid,omitzero"`
	InDoubt   string         `json:"in_doubt,omitzero"`
	ExpiresAt time.Time      `json:"expires_at,omitzero"`
	Warnings  []string       `json:"warnings,omitempty"`
	RestOf    string         `json:"rest_of,omitzero"`
	Rests     []string       `json:"rests,omitempty"`
	// Next has commands for the person, and not for the assistant.
	Next []standing.NextStep `json:"next" jsonschema:"What the person can do next, best first. The commands are for them to run."`
}

func briefly(s standing.Standing) standingBrief {
	b := standingBrief{
		State: s.State, Label: s.Label, Says: s.Says, Plan: s.Plan, ExpiresAt: s.ExpiresAt,
		Warnings: s.Warnings, RestOf: s.RestOf, Rests: first(s.Rests, listShown), Next: first(s.Next, listShown),
	}
	if s.Quoted > 0 {
		b.Quoted = s.Money().Format(s.Quoted)
	}
	if s.Paid > 0 {
		b.Paid = s.Money().Format(s.Paid)
	}
	if s.InDoubt > 0 {
		b.InDoubt = s.Money().Format(s.InDoubt)
	}
	return b
}

// advise gives a run's best next step in terms of the tools.
func advise(s standing.Standing) string {
	const link = " Give a person the link from get_decision_link."
	if s.State == standing.Open || s.State == standing.Awaiting {
		return "Nothing is bought or accepted." + link
	}
	switch step := s.Next[0]; step.Action {
	case standing.Take:
		return "Ask the person which remedy they want, then call start_rehearsal with this run as again, and with its take."
	case standing.Again:
		return s.Says + " To rehearse it with today's offers, call start_rehearsal with this run as again."
	case standing.Rest:
		return s.Says + " To rehearse only what is missing, call start_rehearsal with " + cmp.Or(step.Run, "this run") + " as again, and with rest. Do not rehearse the whole request again."
	case standing.Change:
		return s.Says + " The same rest would have no plan either. Ask the person for another supplier's offers, or whether they will do without it." + link
	case standing.OpenRun:
		return s.Says + " Call get_report with run " + step.Run + "."
	case standing.Receipts:
		return s.Says
	default:
		return s.Says + " The next step is a person's." + link
	}
}

// withFixes returns the failure of a run, with any fixes that it has in terms of the tools.
func withFixes(run string, why refusal.Error) error {
	if len(why.Fixes) > 0 {
		why.Remedy = "Ask the person which change they want, then call start_rehearsal with " + run + " as again, and with its take."
	}
	for _, fix := range why.Fixes {
		why.Remedy += " Take " + fix.ID + ": " + fix.Says
	}
	return &why
}
