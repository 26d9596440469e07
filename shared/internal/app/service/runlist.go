package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A RunQuery selects a page of runs, newest first.
type RunQuery struct {
	After  string
	Limit  int
	Status Status   // any, if empty
	States []string // of its standing; any, if empty
	Search string   // in the title or the ID, in any letter case
}

// A RunPage is part of a list of runs.
type RunPage struct {
	Runs []Run  `json:"runs"`
	Next string `json:"next,omitzero" doc:"The after of the next page. Only a page without it is the last: a long search may give a short or empty page before that"`
}

// searchTime is how long one call looks for matches. It is well within what a gateway allows a request.
const searchTime = 10 * time.Second

// Runs lists the organisation's runs. It looks until the page is full or the runs are
// at an end. If that takes too long, it returns what it has, and where to go on from.
func (s *Service) Runs(ctx context.Context, who auth.Principal, q RunQuery) (RunPage, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return RunPage{}, err
	}
	wanted, err := q.wanted()
	if err != nil {
		return RunPage{}, err
	}
	var page RunPage
	stop := s.Now().Add(searchTime)
	for after, batch := q.After, q.Limit+1; ; batch = 200 {
		records, next, err := s.runs.List(ctx, who.Org, after, batch)
		if err != nil {
			return RunPage{}, err
		}
		for i, record := range records {
			view, matches, err := s.match(ctx, who, record, q, wanted)
			switch {
			case err != nil:
				return RunPage{}, err
			case matches && len(page.Runs) == q.Limit:
				page.Next = after
				return page, nil
			case matches:
				page.Runs = append(page.Runs, view)
			}
			after = record.ID
			if more := next != "" || i+1 < len(records); more && s.Now().After(stop) {
				page.Next = after
				return page, nil
			}
		}
		if next == "" {
			return page, nil
		}
	}
}

// match returns a run's view if the query selects it.
func (s *Service) match(ctx context.Context, who auth.Principal, record run.Run, q RunQuery, wanted []standing.State) (Run, bool, error) {
	if !strings.Contains(strings.ToLower(record.Title+" "+record.ID), strings.ToLower(q.Search)) {
		return Run{}, false, nil
	}
	record = s.revive(ctx, record)
	if !couldBeAny(record, wanted, s.Now()) {
		return Run{}, false, nil
	}
	d, err := s.watchedDossier(ctx, who, record)
	if err != nil || !slices.Contains(wanted, d.State()) || q.Status != "" && q.Status != d.status() {
		return Run{}, false, err
	}
	view, err := s.show(ctx, who, d)
	return view, true, err
}

// couldBeAny rules some states out from a run's record alone, so that the inbox reads nothing more of old runs.
func couldBeAny(record run.Run, states []standing.State, now time.Time) bool {
	return slices.ContainsFunc(states, func(state standing.State) bool { return couldBe(record, state, now) })
}

func couldBe(record run.Run, state standing.State, now time.Time) bool {
	switch state {
	case standing.Running:
		return record.State == run.Running
	case standing.Failed, standing.Cancelled:
		return record.State == run.Failed
	case standing.Open, standing.Awaiting, standing.Stale, standing.Accepted:
		return record.State == run.Complete && now.Before(record.Expires)
	default:
		return record.State == run.Complete
	}
}

// wanted returns the states that a run may have if the query is to select it.
func (q RunQuery) wanted() ([]standing.State, error) {
	var states, statuses []string
	var wanted []standing.State
	for _, state := range standing.States() {
		states = append(states, string(state))
		for _, status := range statusesOf(state) {
			if !slices.Contains(statuses, string(status)) {
				statuses = append(statuses, string(status))
			}
		}
		if (q.Status == "" || slices.Contains(statusesOf(state), q.Status)) && (len(q.States) == 0 || slices.Contains(q.States, string(state))) {
			wanted = append(wanted, state)
		}
	}
	if q.Status != "" && !slices.Contains(statuses, string(q.Status)) {
		why := refusal.New(refusal.InvalidInput, "There is no status %.64q.", q.Status)
		if slices.Contains(states, string(q.Status)) {
			return nil, why.Then("That is a state, so give it as --state.")
		}
		return nil, why.Then("Give one of %s.", strings.Join(statuses, ", "))
	}
	for _, state := range q.States {
		if !slices.Contains(states, state) {
			return nil, refusal.New(refusal.InvalidInput, "There is no state %.64q.", state).Then("Give any of %s.", strings.Join(states, ", "))
		}
	}
	return wanted, nil
}
