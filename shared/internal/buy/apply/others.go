package apply

import (
	"context"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// addOthers counts the purchases outside the family that began after its first: those
// under any of some identities, those that a link ties to it, and the rests of all these.
func (d *Desk) addOthers(ctx context.Context, f *Family, ids []canon.Hash) error {
	claimants, err := d.claimants(ctx, f, ids)
	if err != nil {
		return err
	}
	cousins, err := d.cousins(ctx, f)
	if err != nil {
		return err
	}
	waiting := slices.Sorted(slices.Values(slices.Concat(f.roster.Others, claimants, cousins)))
	counted := append([]string{f.Tally.First}, f.roster.Begun...)
	for len(waiting) > 0 && f.Tally.Missing() {
		run := waiting[0]
		waiting = waiting[1:]
		if slices.Contains(counted, run) {
			continue
		}
		counted = append(counted, run)
		var theirs roster
		unchanged, err := d.read(ctx, familyKey(f.org, run), rosterFormat, &theirs)
		if err != nil {
			return err
		}
		waiting = append(waiting, theirs.Begun...)
		p, err := d.open(ctx, f.org, run)
		if err != nil {
			return err
		}
		f.Others = append(f.Others, p)
		if len(f.Others) <= maxOthers {
			f.restOn(p)
			f.checks = append(f.checks, unchanged)
		}
		f.Tally = f.Family.Tally()
	}
	return nil
}

// claimants returns the runs that have begun under any of some identities since the family's first did.
func (d *Desk) claimants(ctx context.Context, f *Family, ids []canon.Hash) (runs []string, _ error) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		var c claim
		unchanged, err := d.read(ctx, claimKey(f.org, id), claimFormat, &c)
		if err != nil {
			return nil, err
		}
		f.checks = append(f.checks, unchanged)
		if i := slices.Index(c.Runs, f.Tally.First); i >= 0 {
			runs = append(runs, c.Runs[:i]...)
			continue
		}
		later, err := d.since(ctx, f, c.Runs)
		if err != nil {
			return nil, err
		}
		runs = append(runs, later...)
	}
	return runs, nil
}

// cousins serves a family whose first run was itself made from a part-bought purchase.
// It returns the runs that have begun for that purchase since.
func (d *Desk) cousins(ctx context.Context, f *Family) ([]string, error) {
	l, err := d.Link(ctx, f.org, f.Tally.First)
	if err != nil || l == nil {
		return nil, err
	}
	var theirs roster
	unchanged, err := d.read(ctx, familyKey(f.org, l.First), rosterFormat, &theirs)
	if err != nil {
		return nil, err
	}
	f.checks = append(f.checks, unchanged)
	return d.since(ctx, f, slices.Concat(theirs.Begun, theirs.Others))
}

// since returns those of some runs that began after a family's first.
func (d *Desk) since(ctx context.Context, f *Family, runs []string) (later []string, _ error) {
	first := f.Tally.First
	began := f.Members[0].Entries[0].At
	for _, run := range runs {
		b, err := load(ctx, d.Records, f.org, run)
		if err != nil {
			return nil, err
		}
		// A journal counts whole seconds. Within one, the ids tell which run is the newer.
		if len(b.entries) > 0 && (b.entries[0].At > began || b.entries[0].At == began && run > first) {
			later = append(later, run)
		}
	}
	return later, nil
}
