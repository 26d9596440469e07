package apply

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Facts are where a purchase stands.
type Facts struct {
	*receipt.Facts
	// Unchanged holds until the journal has another line. A commit that rests on these facts checks it.
	Unchanged store.Check
}

// Facts returns where a run's purchase stands, and whether it has one. It reads no evidence, so a list can afford it.
func (d *Desk) Facts(ctx context.Context, org, run string) (f Facts, found bool, err error) {
	b, err := load(ctx, d.Records, org, run)
	if err != nil {
		return Facts{}, false, err
	}
	if len(b.entries) == 0 {
		return Facts{Unchanged: b.unchanged()}, false, nil
	}
	plan, err := d.acceptedPlan(ctx, org, run)
	if err != nil {
		return Facts{}, false, err
	}
	f, err = d.facts(ctx, b, plan)
	return f, err == nil, err
}

// acceptedPlan returns the plan in a run's brief.
func (d *Desk) acceptedPlan(ctx context.Context, org, run string) (*doc.Plan, error) {
	decisions := decision.NewStore(d.Records, d.Now)
	decided, found, err := decisions.Get(ctx, org, run)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, damaged(run, errors.New("it has no brief"))
	}
	document, err := decisions.Document(ctx, decided)
	if err != nil {
		return nil, err
	}
	var signed struct {
		Plan brief.StoredPlan `json:"plan"`
	}
	if err := json.Unmarshal(document, &signed); err != nil {
		return nil, damaged(run, err)
	}
	plan, err := doc.ReadCheckedPlan(signed.Plan, decided.Hash)
	if err != nil {
		return nil, damaged(run, err)
	}
	return plan, nil
}

func (d *Desk) facts(ctx context.Context, b *book, plan *doc.Plan) (Facts, error) {
	facts, err := receipt.ReadFacts(plan, b.entries)
	if err != nil {
		return Facts{}, damaged(b.run, err)
	}
	if facts.State == receipt.Applying && d.abandoned(ctx, b, facts.UpdatedAt) {
		facts.State = receipt.Interrupted
	}
	return Facts{Facts: facts, Unchanged: b.unchanged()}, nil
}

// silence is longer than any worker that is alive goes without writing.
const silence = 3 * time.Minute

// abandoned reports whether nothing is working on a purchase that had not finished when it was read.
func (d *Desk) abandoned(ctx context.Context, b *book, updated time.Time) bool {
	if d.Now().Sub(updated) > silence {
		return true
	}
	if d.Idle == nil || !d.Idle(b.org, b.run) {
		return false
	}
	// The worker may have finished it, and left, since the journal was read.
	_, err := d.Records.Get(ctx, b.unchanged().Key)
	return errors.Is(err, store.ErrNotFound)
}

// unchanged returns the check that the journal has no further line.
func (b *book) unchanged() store.Check {
	return store.Check{Key: b.key(len(b.entries)), Test: store.Absent}
}
