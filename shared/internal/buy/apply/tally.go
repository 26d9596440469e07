package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A keptTally spares a list of runs the reading of a family's snapshots. Nothing that spends money relies on it.
type keptTally struct {
	Format string      `json:"format"`
	Tally  *rest.Tally `json:"tally"`
	// Tags gives the tag that each record behind the tally had, or "" if there was no such record.
	Tags []keptTag `json:"tags"`
}

type keptTag struct {
	Collection string `json:"collection"`
	ID         string `json:"id"`
	Tag        string `json:"tag,omitzero"`
}

// Tally returns what the family that a run began has bought. It reads
// snapshots only if something has happened to the family since it last did.
func (d *Desk) Tally(ctx context.Context, org, first string) (*rest.Tally, error) {
	key := familyKey(org, first+"/tally")
	var kept keptTally
	if _, err := d.read(ctx, key, tallyFormat, &kept); err == nil && kept.Tally != nil && d.unchanged(ctx, org, kept.Tags) {
		return kept.Tally, nil
	}
	f, err := d.Family(ctx, org, first)
	if err != nil {
		return nil, err
	}
	kept = keptTally{Format: tallyFormat, Tally: f.Tally}
	for _, check := range f.checks {
		kept.Tags = append(kept.Tags, keptTag{check.Key.Collection, check.Key.ID, check.Tag})
	}
	if write, err := rewrite(key, kept); err == nil {
		_ = d.Records.Commit(ctx, nil, []store.Write{write}) // If this fails, the next caller works it out again.
	}
	return f.Tally, nil
}

func (d *Desk) unchanged(ctx context.Context, org string, tags []keptTag) bool {
	for _, was := range tags {
		is, err := d.Records.Get(ctx, store.Key{Org: org, Collection: was.Collection, ID: was.ID})
		if err != nil && !errors.Is(err, store.ErrNotFound) || is.Tag != was.Tag {
			return false
		}
	}
	return true
}

// FamilyFacts returns what a run's standing needs to know of its family. short says
// that the run has a purchase of its own that finished without buying everything.
func (d *Desk) FamilyFacts(ctx context.Context, org, run string, short bool) (rest.Facts, error) {
	l, err := d.Link(ctx, org, run)
	if err != nil {
		return rest.Facts{}, err
	}
	isRest := l != nil && l.Rest
	if l != nil && !isRest {
		if begun, err := d.Begun(ctx, org, run); err != nil {
			return rest.Facts{}, err
		} else if !begun {
			return d.repeats(ctx, org, l)
		}
	}
	first := run
	if isRest {
		first = l.First
	}
	var r roster
	if _, err := d.read(ctx, familyKey(org, first), rosterFormat, &r); err != nil {
		return rest.Facts{}, err
	}
	if !isRest && !short && len(r.Rehearsed)+len(r.Begun) == 0 {
		return rest.Facts{}, nil
	}
	t, err := d.Tally(ctx, org, first)
	if err != nil {
		return rest.Facts{}, err
	}
	facts := t.Facts()
	facts.Begun = r.Begun
	facts.Rests = slices.Concat(slices.DeleteFunc(slices.Clone(r.Begun), func(id string) bool { return slices.Contains(r.Rehearsed, id) }), r.Rehearsed)
	if isRest {
		facts.RestOf = first
		facts.Outdated = !slices.Contains(r.Begun, run) && t.Outdated(run, l) != nil
		facts.SoldOut = t.SoldOut(l)
		if l.Shown != nil {
			facts.Without = l.Shown.Without
		}
	}
	return facts, nil
}

// repeats returns the facts of a plain run that has a link and has not begun.
func (d *Desk) repeats(ctx context.Context, org string, l *rest.Link) (rest.Facts, error) {
	t, err := d.Tally(ctx, org, l.First)
	if err != nil || !t.Repeats(l) {
		return rest.Facts{}, err
	}
	return rest.Facts{Repeats: l.First}, nil
}
