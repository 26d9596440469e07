package service

import (
	"context"
	"errors"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A Run is a rehearsal as it stands now.
type Run struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// By is the ID of whoever started it, and ByName what people call them.
	By      string    `json:"by"`
	ByName  string    `json:"by_name"`
	Created time.Time `json:"created"`
	Status  Status    `json:"status" enum:"running,failed,cancelled,incomplete,no_plan,open,awaiting,expired,accepted,revoked,applied,declined"`
	Earlier string    `json:"earlier,omitzero" doc:"The run that it was made from"`
	// Standing says more than Status does, and what the caller can do next.
	Standing standing.Standing `json:"standing"`
	// Ask is set for an undecided run that is, or was, before approvers.
	Ask *Ask `json:"ask,omitzero"`
	// Told is set if shops were asked for quotes. Accepting a plan, or rehearsing again, asks them again.
	Told *Told `json:"told,omitzero"`
	// Progress is set while it runs, Failure if it failed, and Result once it has a report.
	Progress *evidence.Progress `json:"progress,omitzero"`
	Failure  *refusal.Error     `json:"failure,omitzero"`
	Result   *evidence.Ending   `json:"result,omitzero"`
	Decision *decision.Decision `json:"decision,omitzero"`
	// Now is the service's clock, by which expiry is judged.
	Now time.Time `json:"now"`
}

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

// Run returns a run. If it is unfinished and nothing is working on it, that starts again.
func (s *Service) Run(ctx context.Context, who auth.Principal, id string) (Run, error) {
	if err := s.allow(who, policy.Read); err != nil {
		return Run{}, err
	}
	record, err := s.runs.Get(ctx, who.Org, id)
	if err != nil {
		return Run{}, err
	}
	view, err := s.viewFor(ctx, who, s.revive(ctx, record))
	if err == nil && view.Status == Running {
		progress, err := s.evidence(who.Org, id).Progress(ctx)
		view.Progress = &progress
		return view, err
	}
	return view, err
}

// Resume starts every unfinished run again, as after a crash.
func (s *Service) Resume(ctx context.Context) error {
	unfinished, err := s.runs.Unfinished(ctx)
	for _, record := range unfinished {
		s.ensure(ctx, record)
	}
	return err
}

// revive is ensure for a run that has had time to start.
func (s *Service) revive(ctx context.Context, record run.Run) run.Run {
	const grace = 3 * time.Second
	if s.Now().Sub(record.Created) < grace {
		return record
	}
	return s.ensure(ctx, record)
}

// ensure sees that an unfinished run is being worked on, or else fails it.
func (s *Service) ensure(ctx context.Context, record run.Run) run.Run {
	if record.State != run.Running {
		return record
	}
	err := s.config.Workflow.Ensure(ctx, record.Org, record.ID)
	if why := refusal.As(err); why != nil {
		if errors.Is(err, ErrTooHeavy) {
			why.Fixes = s.lessStress(ctx, record)
		}
		var ended run.Run
		if ended, err = s.runs.Fail(ctx, record.Org, record.ID, s.Now(), why); err == nil {
			s.settle(ctx, record.Org, record.ID)
			return ended
		}
	}
	if err != nil {
		s.config.Log.ErrorContext(ctx, "could not start a run", "org", record.Org, "run", record.ID, "error", err)
	}
	return record
}

// Cancel ends a run that has no report yet, and leaves any other as it is.
// Only an administrator may cancel somebody else's.
func (s *Service) Cancel(ctx context.Context, who auth.Principal, id string) (Run, error) {
	if err := s.allow(who, policy.Rehearse); err != nil {
		return Run{}, err
	}
	record, err := s.runs.Get(ctx, who.Org, id)
	if err != nil {
		return Run{}, err
	}
	if record.By != who.ID {
		if err := s.allow(who, policy.Administer); err != nil {
			return Run{}, err
		}
	}
	if record.State == run.Running {
		why := refusal.New(refusal.Cancelled, "%s cancelled run %s.", who.Name, id).Then("Rehearse again when you are ready.")
		if record, err = s.runs.Fail(ctx, who.Org, id, s.Now(), why); err != nil {
			return Run{}, err
		}
		if err := s.config.Workflow.Stop(ctx, who.Org, id); err != nil {
			s.config.Log.WarnContext(ctx, "could not stop a cancelled run", "org", who.Org, "run", id, "error", err)
		}
		s.settle(ctx, who.Org, id)
	}
	return s.viewFor(ctx, who, record)
}
