package apply

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// admit adds a run that is about to begin to the family's roster, or says why it may not begin.
func (f *Family) admit(run string, l *rest.Link, again bool) error {
	if !l.Rest {
		if !again && f.Tally.Repeats(l) {
			return f.Tally.Advise(refusal.New(refusal.AlreadyApplied, "Run %s has already been applied for some of these items.", l.First).Then(buyAgain))
		}
		f.roster.Others = latest(f.roster.Others, maxOthers, run)
		return nil
	}
	if slices.Contains(f.roster.Begun, run) {
		return ErrMoved // Another caller has just begun this very run.
	}
	if why := f.Tally.Outdated(run, l); why != nil {
		return why
	}
	return f.markBegun(run)
}

func (f *Family) markBegun(run string) error {
	if slices.Contains(f.roster.Begun, run) {
		return nil
	}
	if err := f.CheckRestLimit(); err != nil {
		return err
	}
	f.roster.Begun = append(f.roster.Begun, run)
	return nil
}

// CheckRestLimit refuses when the family has had as many rests as it may.
func (f *Family) CheckRestLimit() error {
	if len(f.roster.Begun) < maxRests {
		return nil
	}
	return refusal.New(refusal.LimitExceeded, "Run %s has had %d rests, which is the limit.", f.Tally.First, maxRests).
		Then("Rehearse what is missing as a request of its own.")
}

// CheckRest refuses a rest that could not begin, so that nobody approves it. Any other run passes.
func (d *Store) CheckRest(ctx context.Context, org, run string) error {
	l, err := d.Link(ctx, org, run)
	if err != nil || l == nil || !l.Rest {
		return err
	}
	t, err := d.Tally(ctx, org, l.First)
	if err != nil {
		return err
	}
	if why := t.Outdated(run, l); why != nil {
		return why
	}
	return nil
}

// First returns the purchase of which a run is a rest, or else the run itself.
func (d *Store) First(ctx context.Context, org, run string) (string, error) {
	l, err := d.Link(ctx, org, run)
	if err != nil || l == nil || !l.Rest {
		return run, err
	}
	return l.First, nil
}

// PartBought returns the partly bought family that a new run would repeat, or nil. That is the
// family of the run that it is made from, or else that of the latest purchase of the same goods.
func (d *Store) PartBought(ctx context.Context, org, madeFrom string, s *doc.Snapshot) (*Family, error) {
	candidates, err := d.repeatCandidates(ctx, org, madeFrom, s)
	if err != nil {
		return nil, err
	}
	for _, run := range candidates {
		first, err := d.First(ctx, org, run)
		if err != nil {
			return nil, err
		}
		t, err := d.Tally(ctx, org, first)
		if err != nil {
			return nil, err
		}
		if !t.PartBought() || len(t.Others) > 0 && !t.Missing() {
			continue
		}
		f, err := d.Family(ctx, org, first)
		if to := s.Request.Destination; err != nil || to.Completes(f.First().Request.Destination) || to.Completes(f.Tally.Address.Fixed) {
			return f, err
		}
	}
	return nil, nil
}

func (d *Store) repeatCandidates(ctx context.Context, org, madeFrom string, s *doc.Snapshot) (runs []string, _ error) {
	if madeFrom != "" {
		begun, err := d.Begun(ctx, org, madeFrom)
		if err != nil {
			return nil, err
		}
		if begun {
			runs = append(runs, madeFrom)
		}
		l, err := d.Link(ctx, org, madeFrom)
		if err != nil {
			return nil, err
		}
		if l != nil {
			runs = append(runs, l.First)
		}
	}
	ids, err := d.allIdentities(ctx, org, "", s, nil)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		var c buyerList
		if _, err := d.read(ctx, buyersKey(org, id), buyersFormat, &c); err != nil {
			return nil, err
		}
		if len(c.Runs) > 0 && !slices.Contains(runs, c.Runs[0]) {
			runs = append(runs, c.Runs[0])
		}
	}
	return runs, nil
}
