package apply

import (
	"context"
	"errors"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Facts are the state of a purchase, with a check that it has not changed since.
type Facts struct {
	*receipt.Facts
	Unchanged store.Check
}

// Facts returns the state of a run's purchase, and whether it has one. It reads no evidence, so it is cheap enough for a list of runs.
func (d *Store) Facts(ctx context.Context, org, run string) (f Facts, found bool, err error) {
	j, err := d.readJournal(ctx, org, run)
	if err != nil {
		return Facts{}, false, err
	}
	if len(j.Entries) == 0 {
		return Facts{Unchanged: j.Unchanged()}, false, nil
	}
	plan, err := d.acceptedPlan(ctx, org, run)
	if err != nil {
		return Facts{}, false, err
	}
	f, err = d.facts(ctx, j, plan)
	return f, err == nil, err
}

func (d *Store) facts(ctx context.Context, j *purchaseJournal, plan *doc.Plan) (Facts, error) {
	facts, err := receipt.ReadFacts(plan, j.Entries)
	if err != nil {
		return Facts{}, damaged(j.Key.ID, err)
	}
	if facts.State == receipt.Applying && d.abandoned(ctx, j, facts.UpdatedAt) {
		facts.State = receipt.Interrupted
	}
	return Facts{Facts: facts, Unchanged: j.Unchanged()}, nil
}

// longestSilence is longer than any running worker goes without writing a line.
const longestSilence = 3 * time.Minute

func (d *Store) abandoned(ctx context.Context, j *purchaseJournal, updated time.Time) bool {
	if d.Now().Sub(updated) > longestSilence {
		return true
	}
	if d.Idle == nil || !d.Idle(j.Key.Org, j.Key.ID) {
		return false
	}
	// The worker may have finished it, and left, since the journal was read.
	_, err := d.Records.Get(ctx, j.Unchanged().Key)
	return errors.Is(err, store.ErrNotFound)
}
