package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A family is a first purchase and its rests, the later runs that buy what it left unbought. familiesCollection has these
// records: FIRST is a [roster], FIRST/tally a [cachedTally], RUN/link a [link], RUN/needs a [needs], RUN/identities and
// RUN/asked each a [cachedIdentities], and destinations/outlines the organisation's [outlines].
const familiesCollection = "purchase-families"

const (
	rosterFormat = "rehearsal.family/1"
	tallyFormat  = "rehearsal.family-tally/3"
	linkFormat   = "rehearsal.family-link/1"
)

// These limits keep the commit that begins a rest within [store.MaxCommitKeys].
const (
	maxRests      = 30
	maxOthers     = 20
	maxIdentities = 12
)

// A roster lists the runs of a family. The commit that begins a purchase for the
// family also rewrites the roster, so two cannot begin on the same tally.
type roster struct {
	Format string `json:"format"`
	// Rehearsed has the latest rests, and Begun all that have begun.
	Rehearsed []string `json:"rehearsed,omitempty"`
	Begun     []string `json:"begun,omitempty"`
	// Others are the linked runs that have begun and are not rests.
	Others []string `json:"others,omitempty"`
	// Identities are those of the latest rests, under which a run outside the family may buy the same goods.
	Identities []canon.Hash  `json:"identities,omitempty"`
	Waivers    []rest.Waiver `json:"waivers,omitempty"`
}

type link struct {
	Format string `json:"format"`
	rest.Link
	// Identities are those of the run's goods.
	Identities []canon.Hash `json:"identities"`
}

func familyKey(org, id string) store.Key {
	return store.Key{Org: org, Collection: familiesCollection, ID: id}
}

func (d *Store) saveRoster(ctx context.Context, org, first string, r roster, checks ...store.Check) error {
	var tx transaction
	tx.check(checks...)
	if err := tx.write(familyKey(org, first), r); err != nil {
		return err
	}
	return d.Records.Commit(ctx, tx.checks, tx.writes)
}

// Link returns a run's link to a family, or nil if it has none.
func (d *Store) Link(ctx context.Context, org, run string) (*rest.Link, error) {
	var stored link
	found, err := d.read(ctx, familyKey(org, run+"/link"), linkFormat, &stored)
	if err != nil || found.Test == store.Absent {
		return nil, err
	}
	return &stored.Link, nil
}

// SaveLink stores a run's link to a family. Call it before the run is recorded, so that every rest has one.
func (d *Store) SaveLink(ctx context.Context, org, run string, l *rest.Link, s *doc.Snapshot) error {
	ids, err := identities(s, nil)
	if err != nil {
		return err
	}
	return d.put(ctx, familyKey(org, run+"/link"), link{linkFormat, *l, ids})
}

// AddRest adds a newly recorded rest, and the identities of its goods, to its family's roster.
func (d *Store) AddRest(ctx context.Context, org, run string) error {
	var l link
	if _, err := d.read(ctx, familyKey(org, run+"/link"), linkFormat, &l); err != nil {
		return err
	}
	for {
		r := roster{Format: rosterFormat}
		unchanged, err := d.read(ctx, familyKey(org, l.First), rosterFormat, &r)
		if err != nil {
			return err
		}
		r.Rehearsed = latest(r.Rehearsed, maxRests, run)
		r.Identities = latest(r.Identities, maxIdentities, l.Identities...)
		err = d.saveRoster(ctx, org, l.First, r, unchanged)
		if !checkFailed(err) {
			return err
		}
	}
}

// latest moves or adds values to the end of a list, and keeps only the last most.
func latest[T comparable](list []T, most int, values ...T) []T {
	list = slices.DeleteFunc(slices.Clone(list), func(v T) bool { return slices.Contains(values, v) })
	list = append(list, values...)
	return list[max(0, len(list)-most):]
}

// A Family is a first purchase and its rests as they were read, with their tally.
type Family struct {
	rest.Family
	Tally *rest.Tally

	org    string
	roster roster
	// identities are those of the first purchase.
	identities []canon.Hash
	// checks hold for as long as the tally does.
	checks []store.Check
}

// Family reads all the purchases of the family whose first run is given.
func (d *Store) Family(ctx context.Context, org, first string) (*Family, error) {
	return d.family(ctx, org, first, nil)
}

// family is Family, and also counts outside purchases that have one of the identities in more.
func (d *Store) family(ctx context.Context, org, first string, more []canon.Hash) (*Family, error) {
	f := &Family{org: org, roster: roster{Format: rosterFormat}}
	unchanged, err := d.read(ctx, familyKey(org, first), rosterFormat, &f.roster)
	if err != nil {
		return nil, err
	}
	f.checks = append(f.checks, unchanged)
	f.Waivers = f.roster.Waivers
	for _, run := range append([]string{first}, f.roster.Begun...) {
		p, err := d.readMember(ctx, org, run)
		if err != nil {
			return nil, err
		}
		f.Members = append(f.Members, p)
		f.checkUnchanged(p)
	}
	if f.identities, err = identities(f.First(), f.Members[0].Plan); err != nil {
		return nil, err
	}
	f.Tally = f.Family.Tally()
	if !f.Tally.Missing() {
		return f, nil
	}
	missing, err := identityByName(f.Items(f.Tally, f.First()), f.First().Request.Destination)
	if err != nil {
		return nil, err
	}
	missingNow, err := identityByName(f.Items(f.Tally, f.First()), f.Tally.Address.Latest)
	if err != nil {
		return nil, err
	}
	return f, d.addOthers(ctx, f, slices.Concat(f.identities, f.roster.Identities, more, slices.Compact([]canon.Hash{missing, missingNow})))
}

func (f *Family) checkUnchanged(p rest.Purchase) {
	next := durable.LineKey(journalKey(f.org, p.Brief.Run), len(p.Entries))
	f.checks = append(f.checks, store.Check{Key: next, Test: store.Absent})
}

func (d *Store) readMember(ctx context.Context, org, run string) (rest.Purchase, error) {
	basis, err := d.acceptedBasis(ctx, org, run)
	if err != nil {
		return rest.Purchase{}, err
	}
	p, err := d.Purchase(ctx, org, basis)
	if err != nil {
		return rest.Purchase{}, err
	}
	return rest.Purchase{Basis: basis, Receipts: p.Receipts, Entries: p.journal.Entries}, nil
}

// Begun reports whether a run has a purchase.
func (d *Store) Begun(ctx context.Context, org, run string) (bool, error) {
	_, err := d.Records.Get(ctx, durable.LineKey(journalKey(org, run), 0))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// GiveUp records that a family will do without what it has not bought. Doing so again
// changes nothing. It returns [ErrMoved] if a rest begins or an order is settled meanwhile.
func (d *Store) GiveUp(ctx context.Context, org, first, by string) error {
	f, err := d.Family(ctx, org, first)
	if err != nil || f.Tally.Waiver != nil {
		return err
	}
	waiver, err := f.Waive(f.Tally, by, d.Now().UTC().Truncate(time.Second))
	if err != nil {
		return err
	}
	f.roster.Waivers = append(f.roster.Waivers, waiver)
	err = d.saveRoster(ctx, org, first, f.roster, f.checks...)
	if checkFailed(err) {
		return ErrMoved
	}
	return err
}
