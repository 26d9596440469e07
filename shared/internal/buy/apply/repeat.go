package apply

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const identitiesFormat = "rehearsal.identities/1"

// keptIdentities spare a list of runs the reading of an accepted run's snapshot. Nothing that spends money relies on them.
type keptIdentities struct {
	Format     string       `json:"format"`
	Identities []canon.Hash `json:"identities"`
}

// Repeated returns the first run of the family that has already bought an accepted run's goods, or may have.
// It returns "" if there is none. It calls basis only on its first look at a run.
func (d *Desk) Repeated(ctx context.Context, org, run string, basis func() (*receipt.Basis, error)) (string, error) {
	ids, err := d.keptIdentities(ctx, org, run, basis)
	if err != nil {
		return "", err
	}
	return d.claimant(ctx, org, run, ids)
}

// KeepAsked stores the identities of what a plain run asks for, for [Desk.Overtaken].
func (d *Desk) KeepAsked(ctx context.Context, org, run string, s *doc.Snapshot) error {
	ids, err := d.allIdentities(ctx, org, run, s, nil)
	if err != nil {
		return err
	}
	write, err := rewrite(familyKey(org, run+"/asked"), keptIdentities{identitiesFormat, ids})
	if err != nil {
		return err
	}
	return d.Records.Commit(ctx, nil, []store.Write{write})
}

// Overtaken returns the first run of a family that has bought all or part of what an undecided run asks for, or "" if there is none.
func (d *Desk) Overtaken(ctx context.Context, org, run string) (string, error) {
	var asked keptIdentities
	if _, err := d.read(ctx, familyKey(org, run+"/asked"), identitiesFormat, &asked); err != nil {
		return "", err
	}
	first, err := d.claimant(ctx, org, run, asked.Identities)
	if err != nil || first == "" {
		return "", err
	}
	facts, _, err := d.Facts(ctx, org, first)
	if err != nil || facts.Facts == nil {
		return "", err
	}
	if facts.Bought {
		return first, nil
	}
	t, err := d.Tally(ctx, org, first)
	if err != nil {
		return "", err
	}
	if !t.Complete && t.Waiver == nil && (!t.PartBought() || len(t.Others) > 0 && !t.Missing()) {
		return "", nil
	}
	return first, nil
}

// claimant returns the first run of the family that last bought under any of some identities, leaving one run aside.
func (d *Desk) claimant(ctx context.Context, org, run string, ids []canon.Hash) (string, error) {
	for _, id := range ids {
		var c claim
		if _, err := d.read(ctx, claimKey(org, id), claimFormat, &c); err != nil {
			return "", err
		}
		for _, other := range c.Runs {
			b, err := load(ctx, d.Records, org, other)
			if err != nil {
				return "", err
			}
			if other != run && !b.boughtNothing() {
				return d.First(ctx, org, other)
			}
		}
	}
	return "", nil
}

func (d *Desk) keptIdentities(ctx context.Context, org, run string, basis func() (*receipt.Basis, error)) ([]canon.Hash, error) {
	key := familyKey(org, run+"/identities")
	kept := keptIdentities{Format: identitiesFormat}
	if _, err := d.read(ctx, key, identitiesFormat, &kept); err != nil || kept.Identities != nil {
		return kept.Identities, err
	}
	b, err := basis()
	if err != nil {
		return nil, err
	}
	if kept.Identities, err = d.allIdentities(ctx, org, run, b.Snapshot, b.Plan); err != nil {
		return nil, err
	}
	if write, err := rewrite(key, kept); err == nil {
		_ = d.Records.Commit(ctx, nil, []store.Write{write}) // If this fails, the next caller works them out again.
	}
	return kept.Identities, nil
}
