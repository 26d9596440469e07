package apply

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// admit adds a run that is about to begin to its family, or says why it may not begin.
func (f *Family) admit(run string, l *rest.Link, again bool) error {
	if !l.Rest {
		if !again && f.Tally.Repeats(l) {
			return f.Tally.Advise(refusal.New(refusal.AlreadyApplied, "Run %s has already been applied for some of these items.", l.First).Then(buyAgain))
		}
		f.runs.Others = latest(f.runs.Others, maxOthers, run)
		return nil
	}
	if slices.Contains(f.runs.Begun, run) {
		return ErrMoved // Another caller has just begun this very run.
	}
	if why := f.Tally.Outdated(run, l); why != nil {
		return why
	}
	return f.markBegun(run)
}

func (f *Family) markBegun(run string) error {
	if slices.Contains(f.runs.Begun, run) {
		return nil
	}
	if err := f.CheckRestLimit(); err != nil {
		return err
	}
	f.runs.Begun = append(f.runs.Begun, run)
	return nil
}

// CheckRestLimit refuses when the family has had as many rests as it may.
func (f *Family) CheckRestLimit() error {
	if len(f.runs.Begun) < maxRests {
		return nil
	}
	return refusal.New(refusal.LimitExceeded, "Run %s has had %d rests, which is the limit.", f.Tally.First, maxRests).
		Then("Rehearse what is missing as a request of its own.")
}

// CheckRest refuses a rest that could not begin, so that nobody approves it. Any other run passes.
func (s *Store) CheckRest(ctx context.Context, org, run string) error {
	l, err := s.Link(ctx, org, run)
	if err != nil || l == nil || !l.Rest {
		return err
	}
	t, err := s.Tally(ctx, org, l.First)
	if err != nil {
		return err
	}
	if why := t.Outdated(run, l); why != nil {
		return why
	}
	return nil
}
