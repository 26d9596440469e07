package apply

import (
	"context"
	"errors"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// GiveUp records a person's word that the family which a run began does without what it lacks.
// Doing so again changes nothing. The commit fails, with [ErrMoved], if a rest begins or an order is settled meanwhile.
func (d *Desk) GiveUp(ctx context.Context, org, first, by string) error {
	f, err := d.Family(ctx, org, first)
	if err != nil || f.Tally.Waiver != nil {
		return err
	}
	waiver, err := f.Waive(f.Tally, by, d.Now().UTC().Truncate(time.Second))
	if err != nil {
		return err
	}
	f.roster.Waivers = append(f.roster.Waivers, waiver)
	var g guard
	g.check(f.checks...)
	if err := g.write(familyKey(org, first), f.roster); err != nil {
		return err
	}
	err = d.Records.Commit(ctx, g.checks, g.writes)
	if _, raced := errors.AsType[*store.CheckError](err); raced {
		return ErrMoved
	}
	return err
}
