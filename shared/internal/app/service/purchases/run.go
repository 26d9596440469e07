package purchases

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A Run is a purchase's rehearsal as it stands now.
type Run struct {
	ID    string `json:"id"`
	Kind  string `json:"kind" enum:"purchase"`
	Title string `json:"title"`
	// By is the ID of whoever started it, and ByName what people call them.
	By      string      `json:"by"`
	ByName  string      `json:"by_name"`
	Created time.Time   `json:"created"`
	Status  runs.Status `json:"status" enum:"running,failed,cancelled,incomplete,no_plan,open,awaiting,expired,accepted,revoked,applied,declined"`
	Earlier string      `json:"earlier,omitzero" doc:"The run that it was made from"`
	// Standing says more than Status does, and what the caller can do next.
	Standing standing.Standing `json:"standing"`
	// Ask is set for an undecided run that is, or was, before approvers.
	Ask *Ask `json:"ask,omitzero"`
	// Told is set if shops were asked for quotes. Accepting a plan, or rehearsing again, asks them again.
	Told *AskedShops `json:"told,omitzero"`
	// Progress is set while it runs, Failure if it failed, and Result once it has a report.
	Progress *evidence.Progress `json:"progress,omitzero"`
	Failure  *refusal.Error     `json:"failure,omitzero"`
	Result   *evidence.Ending   `json:"result,omitzero"`
	Decision *decision.Decision `json:"decision,omitzero"`
	// Now is the service's clock, by which expiry is judged.
	Now time.Time `json:"now"`
}

// current returns a run as it stands now.
func (s *Service) current(ctx context.Context, who auth.Principal, id string) (Run, error) {
	record, err := s.recordFor(ctx, who, policy.Read, id)
	if err != nil {
		return Run{}, err
	}
	return s.viewFor(ctx, who, s.runs.Revive(ctx, record))
}

// ShowRun returns a run as it stands now, with its progress if it is running.
func (s RunKind) ShowRun(ctx context.Context, who auth.Principal, record run.Run) (Run, error) {
	view, err := s.viewFor(ctx, who, record)
	if err != nil || view.Status != runs.Running {
		return view, err
	}
	progress, err := s.evidence(who.Org, record.ID).Progress(ctx)
	view.Progress = &progress
	return view, err
}

// RunStates lists the states of a purchase.
func (RunKind) RunStates() (states []runs.State) {
	for _, state := range standing.States() {
		states = append(states, listed(state))
	}
	return states
}

func listed(state standing.State) runs.State {
	return runs.State{Name: string(state), Statuses: statusesOf(state)}
}

// MatchRun returns a run's view if it has a state and a status that q asks for.
func (s RunKind) MatchRun(ctx context.Context, who auth.Principal, record run.Run, q runs.RunQuery) (Run, bool, error) {
	now := s.Now()
	if !slices.ContainsFunc(standing.States(), func(state standing.State) bool { return couldBe(record, state, now) && q.Admits(listed(state)) }) {
		return Run{}, false, nil
	}
	d, err := s.currentFacts(ctx, who, record)
	if err != nil || !q.Admits(runs.State{Name: string(d.State()), Statuses: []runs.Status{d.status()}}) {
		return Run{}, false, err
	}
	view, err := s.show(ctx, who, d)
	return view, true, err
}

// couldBe rules a state out from a run's record alone, so that the inbox reads nothing more of old runs.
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

// viewFor returns a run as it stands, with the steps that who can take.
func (s *Service) viewFor(ctx context.Context, who auth.Principal, record run.Run) (Run, error) {
	d, err := s.currentFacts(ctx, who, record)
	if err != nil {
		return Run{}, err
	}
	return s.show(ctx, who, d)
}

func (s *Service) show(ctx context.Context, who auth.Principal, f *runFacts) (Run, error) {
	record := f.record
	err := s.readRelatives(ctx, who, f)
	if err != nil {
		return Run{}, err
	}
	if f.May, err = s.may(who, f); err != nil {
		return Run{}, err
	}
	if f.May.GiveUp, err = s.mayGiveUp(ctx, who, f); err != nil {
		return Run{}, err
	}
	input := inputOf(record)
	return Run{
		ID: record.ID, Kind: record.Kind, Title: record.Title, By: record.By, ByName: cmp.Or(input.ByName, record.By), Created: record.Created, Earlier: input.MadeFrom,
		Status: f.status(), Standing: standing.Of(&f.Facts), Failure: record.Failure, Result: f.result, Decision: f.Decision, Ask: f.ask, Told: input.Told, Now: f.Now,
	}, nil
}

// statusesOf returns the statuses that a run in some state can have. The last is that of a run with no decision, if there can be one.
func statusesOf(state standing.State) []runs.Status {
	switch state {
	case standing.Withdrawn, standing.Replaced:
		return []runs.Status{runs.Expired}
	case standing.Stale:
		return []runs.Status{runs.Accepted, runs.Open}
	case standing.BriefExpired:
		return []runs.Status{runs.Accepted}
	case standing.Applying, standing.Interrupted, standing.NeedsSettling, standing.HandedOver, standing.PartBought, standing.BoughtNothing, standing.Closed, standing.Bought:
		return []runs.Status{runs.Applied}
	default:
		return []runs.Status{runs.Status(state)}
	}
}

func (f *runFacts) status() runs.Status {
	statuses := statusesOf(f.State())
	if f.Decision != nil {
		return statuses[0]
	}
	return statuses[len(statuses)-1]
}

// may returns the commands that the rules allow who on a run.
func (s *Service) may(who auth.Principal, f *runFacts) (may standing.May, _ error) {
	may.Rehearse = s.Allow(who, policy.Rehearse) == nil
	may.Cancel = may.Rehearse && (who.ID == f.record.By || s.Allow(who, policy.Administer) == nil)
	may.Withdraw = s.mayWithdraw(who, f.record)
	if f.outline == nil {
		return may, nil
	}
	acceptable := f.Acceptable()
	for _, p := range f.outline.Plans {
		seating := s.seating(f.record, f.Currency.Code, p.Cap)
		switch {
		case f.Decision != nil && f.Decision.Subject == p.ID:
			may.Settle = s.Rules.Allow(who, policy.Apply, seating.Stakes) == nil
			may.Apply = may.Settle && s.CanApply()
		case f.Decision == nil && len(acceptable) > 0 && acceptable[0].ID == p.ID:
			seats, err := seating.Show(who, p.ID, f.history.InForce(p.Hash))
			if err != nil {
				return may, err
			}
			if seats.MaySign {
				may.Sign = append(may.Sign, p.ID)
			}
		}
	}
	return may, nil
}

// mayGiveUp reports whether who may apply the first purchase of a run's family. f.May must have been filled in.
func (s *Service) mayGiveUp(ctx context.Context, who auth.Principal, f *runFacts) (bool, error) {
	if f.Family.First == "" || !f.Family.Missing {
		return f.May.Settle, nil
	}
	record, err := s.record(ctx, f.record.Org, f.Family.First)
	if err != nil {
		return false, err
	}
	first := &runFacts{record: record}
	first.Run = record.ID
	if err := s.readResult(ctx, first); err != nil {
		return false, err
	}
	if err := s.readDecision(ctx, first); err != nil {
		return false, err
	}
	may, err := s.may(who, first)
	return may.Settle, err
}
