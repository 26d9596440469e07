package runs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A Status is where a run stands, in a word.
type Status string

// The statuses.
const (
	Running    Status = "running"
	Failed     Status = "failed"
	Cancelled  Status = "cancelled"
	Incomplete Status = "incomplete" // it has a report, with cells that are unverified
	NoPlan     Status = "no_plan"    // no plan qualifies
	Open       Status = "open"       // it can be decided
	Awaiting   Status = "awaiting"   // approval has been asked for, or partly given
	Expired    Status = "expired"
	Accepted   Status = "accepted"
	Revoked    Status = "revoked" // accepted, and then an approval was taken back
	Applied    Status = "applied" // accepted, and applying it has begun
	Declined   Status = "declined"
)

// A State says where a run stands in more detail than a [Status]. Each kind has its own.
type State struct {
	Name string
	// Statuses are those that a run in this state can have.
	Statuses []Status
}

// A RunQuery selects a page of runs, newest first.
type RunQuery struct {
	After  string
	Limit  int
	Status Status   // any, if empty
	States []string // of its standing; any, if empty
	Search string   // in the title or the ID, in any letter case
}

// Admits reports whether the query may select a run in some state.
func (q RunQuery) Admits(state State) bool {
	return (q.Status == "" || slices.Contains(state.Statuses, q.Status)) && (len(q.States) == 0 || slices.Contains(q.States, state.Name))
}

// check refuses a status or a state that no run can have.
func (q RunQuery) check(known []State) error {
	var states, statuses []string
	for _, state := range known {
		states = append(states, state.Name)
		for _, status := range state.Statuses {
			if !slices.Contains(statuses, string(status)) {
				statuses = append(statuses, string(status))
			}
		}
	}
	if q.Status != "" && !slices.Contains(statuses, string(q.Status)) {
		why := refusal.New(refusal.InvalidInput, "There is no status %.64q.", q.Status)
		if slices.Contains(states, string(q.Status)) {
			return why.Then("That is a state, so give it as --state.")
		}
		return why.Then("Give one of %s.", strings.Join(statuses, ", "))
	}
	for _, state := range q.States {
		if !slices.Contains(states, state) {
			return refusal.New(refusal.InvalidInput, "There is no state %.64q.", state).Then("Give any of %s.", strings.Join(states, ", "))
		}
	}
	return nil
}

// searchTime is how long one call looks for matches. It is well within what a gateway allows a request.
const searchTime = 10 * time.Second

// List returns a page of an organisation's runs, and the ID after which the next page starts. If filling the
// page takes too long, it returns what it has. known lists the states of every kind, and match shows a run if q selects it.
func List[View any](ctx context.Context, s *Service, who auth.Principal, q RunQuery, known []State, match func(run.Run) (View, bool, error)) (page []View, next string, _ error) {
	if err := cmp.Or(s.Allow(who, policy.Read), q.check(known)); err != nil {
		return nil, "", err
	}
	stop := s.Now().Add(searchTime)
	for after, batch := q.After, q.Limit+1; ; batch = 200 {
		records, further, err := s.Store.List(ctx, who.Org, after, batch)
		if err != nil {
			return nil, "", err
		}
		for i, record := range records {
			if strings.Contains(strings.ToLower(record.Title+" "+record.ID), strings.ToLower(q.Search)) {
				switch view, matches, err := match(record); {
				case err != nil:
					return nil, "", err
				case matches && len(page) == q.Limit:
					return page, after, nil
				case matches:
					page = append(page, view)
				}
			}
			after = record.ID
			if more := further != "" || i+1 < len(records); more && s.Now().After(stop) {
				return page, after, nil
			}
		}
		if further == "" {
			return page, "", nil
		}
	}
}
