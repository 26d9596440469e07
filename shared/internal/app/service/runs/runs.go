// Package runs does what is the same for every kind of run: finding, listing, starting, cancelling and declining it.
package runs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Workflow runs the state machine of one kind of run.
type Workflow interface {
	// Ensure starts a run's execution unless one is under way. It may be called any number of times. If the execution has stopped
	// without ending the run, it returns a refusal that says why.
	Ensure(ctx context.Context, record run.Run) error
	// Stop ends a run's execution, if it has one.
	Stop(ctx context.Context, org, run string) error
}

// A Service carries out the commands that do not depend on a run's kind.
type Service struct {
	base.Deps
	Store     *run.Store
	Decisions *decision.Store
	workflows map[string]Workflow
	onFailed  func(ctx context.Context, org, id string)
}

// New returns a Service. workflows has one for each kind of run. onFailed is called
// for a run that is cancelled or has lost its workflow, and so cannot clean up after itself.
func New(deps base.Deps, workflows map[string]Workflow, maxRuns int, onFailed func(ctx context.Context, org, id string)) *Service {
	return &Service{deps, run.NewStore(deps.Records).Limited(maxRuns), decision.NewStore(deps.Records, deps.Now), workflows, onFailed}
}

// ErrOtherKind is returned by a kind that is asked to verify another kind's file.
var ErrOtherKind = errors.New("the file belongs to another kind of run")

// UnknownKind returns the refusal for a run whose kind this release lacks, as when a later release shares its data.
func UnknownKind(record run.Run) error {
	return refusal.New(refusal.Disabled, "Run %s is of the kind %.64q, which this release of Rehearsal does not know.", record.ID, record.Kind).
		Then("Use the release that started it, or a later one.")
}

// Get returns the record of a run, if who may read.
func (s *Service) Get(ctx context.Context, who auth.Principal, id string) (run.Run, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return run.Run{}, err
	}
	return s.Store.Get(ctx, who.Org, id)
}

// Resume starts every unfinished run again, as after a crash.
func (s *Service) Resume(ctx context.Context) error {
	unfinished, err := s.Store.Unfinished(ctx)
	for _, record := range unfinished {
		s.Ensure(ctx, record)
	}
	return err
}

// Revive is [Service.Ensure] for a run that is being read. It leaves alone one that is so new that it may still be starting.
func (s *Service) Revive(ctx context.Context, record run.Run) run.Run {
	const grace = 3 * time.Second
	if s.Now().Sub(record.Created) < grace {
		return record
	}
	return s.Ensure(ctx, record)
}

// Ensure sees that an unfinished run is being worked on, and fails it if its workflow has died.
// A run of an unknown kind is left for a release that knows it.
func (s *Service) Ensure(ctx context.Context, record run.Run) run.Run {
	workflow := s.workflows[record.Kind]
	if record.State != run.Running || workflow == nil {
		return record
	}
	err := workflow.Ensure(ctx, record)
	if why := refusal.As(err); why != nil {
		var ended run.Run
		if ended, err = s.Store.Fail(ctx, record.Org, record.ID, s.Now(), why); err == nil {
			s.onFailed(ctx, record.Org, record.ID)
			return ended
		}
	}
	if err != nil {
		s.Log.ErrorContext(ctx, "could not start a run", "org", record.Org, "run", record.ID, "error", err)
	}
	return record
}

// CheckRunLimit refuses early when the user has too many runs in flight, to avoid reading catalogs for nothing. A run whose
// execution has died is failed here, and so no longer counts.
func (s *Service) CheckRunLimit(ctx context.Context, who auth.Principal) error {
	running, err := s.Store.InFlight(ctx, who.Org, who.ID)
	if err != nil || s.Store.CheckLimit(running) == nil {
		return err
	}
	return s.Store.CheckLimit(slices.DeleteFunc(running, func(r run.Run) bool { return s.Revive(ctx, r).State != run.Running }))
}

// Cancel fails a run that is still running and stops its workflow. It returns the run's record.
func (s *Service) Cancel(ctx context.Context, who auth.Principal, id string) (record run.Run, err error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return record, err
	}
	if record, err = s.Store.Get(ctx, who.Org, id); err != nil {
		return record, err
	}
	if record.By != who.ID {
		if err := s.Allow(who, policy.Administer); err != nil {
			return record, err
		}
	}
	workflow := s.workflows[record.Kind]
	if workflow == nil {
		return record, UnknownKind(record)
	}
	if record.State != run.Running {
		return record, nil
	}
	why := refusal.New(refusal.Cancelled, "%s cancelled run %s.", who.Name, id).Then("Rehearse again when you are ready.")
	if record, err = s.Store.Fail(ctx, who.Org, id, s.Now(), why); err != nil {
		return record, err
	}
	if err := workflow.Stop(ctx, who.Org, id); err != nil {
		s.Log.WarnContext(ctx, "could not stop a cancelled run", "org", who.Org, "run", id, "error", err)
	}
	s.onFailed(ctx, who.Org, id)
	return record, nil
}

// CheckComplete says why a run has no report, unless it has one.
func CheckComplete(record run.Run) error {
	switch record.State {
	case run.Running:
		return refusal.New(refusal.NotReady, "Run %s has no report yet.", record.ID).Then("Wait for it to finish.")
	case run.Failed:
		return record.Failure
	default:
		return nil
	}
}

// Undecidable rewords the reason why a run's report cannot be read, for somebody who wants to decide on it.
func Undecidable(err error) error {
	if why := refusal.As(err); why != nil && why.Code != refusal.NotFound && why.Code != refusal.IncompleteEvidence && why.Code != refusal.Forbidden {
		return refusal.New(refusal.IncompleteEvidence, "There is no report to decide on. %s", why.Message).Then("%s", why.Remedy)
	}
	return err
}

// Decline decides against every plan of a run.
func (s *Service) Decline(ctx context.Context, who auth.Principal, id, reason string) (decision.Decision, error) {
	if err := s.Allow(who, policy.Approve); err != nil {
		return decision.Decision{}, err
	}
	const longest = 2_000
	if len(reason) > longest {
		return decision.Decision{}, refusal.New(refusal.InvalidInput, "A reason may have %s bytes.", words.Number(longest)).Then("Give a shorter one.")
	}
	record, err := s.Store.Get(ctx, who.Org, id)
	if err == nil {
		err = Undecidable(CheckComplete(record))
	}
	if err != nil {
		return decision.Decision{}, err
	}
	return s.Decisions.Decline(ctx, who.Org, id, who.ID, who.Name, strings.TrimSpace(reason))
}
