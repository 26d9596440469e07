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
// records: FIRST is a [runList], FIRST/tally a [cachedTally], RUN/link a [link], RUN/needs a [needs], RUN/identities and
// RUN/asked each a [cachedIdentities], and destinations/outlines the organisation's [outlines].
const familiesCollection = "purchase-families"

const (
	runListFormat = "rehearsal.family/1"
	tallyFormat   = "rehearsal.family-tally/3"
	linkFormat    = "rehearsal.family-link/1"
)

// These limits keep the commit that begins a rest within [store.MaxCommitKeys].
const (
	maxRests      = 30
	maxOthers     = 20
	maxIdentities = 12
)

// A runList lists the runs of a family. The commit that begins a purchase for the
// family also rewrites the list, so two cannot begin on the same tally.
type runList struct {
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

func (s *Store) saveRuns(ctx context.Context, org, first string, r runList, checks ...store.Check) error {
	var tx transaction
	tx.check(checks...)
	if err := tx.write(familyKey(org, first), r); err != nil {
		return err
	}
	return s.Records.Commit(ctx, tx.checks, tx.writes)
}

// Link returns a run's link to a family, or nil if it has none.
func (s *Store) Link(ctx context.Context, org, run string) (*rest.Link, error) {
	var stored link
	found, err := s.read(ctx, familyKey(org, run+"/link"), linkFormat, &stored)
	if err != nil || found.Test == store.Absent {
		return nil, err
	}
	return &stored.Link, nil
}

// SaveLink stores a run's link to a family. Call it before the run is recorded, so that every rest has one.
func (s *Store) SaveLink(ctx context.Context, org, run string, l *rest.Link, snap *doc.Snapshot) error {
	ids, err := identities(snap, nil)
	if err != nil {
		return err
	}
	return s.put(ctx, familyKey(org, run+"/link"), link{linkFormat, *l, ids})
}

// AddRest adds a newly recorded rest, and the identities of its goods, to its family.
func (s *Store) AddRest(ctx context.Context, org, run string) error {
	var l link
	if _, err := s.read(ctx, familyKey(org, run+"/link"), linkFormat, &l); err != nil {
		return err
	}
	for {
		r := runList{Format: runListFormat}
		unchanged, err := s.read(ctx, familyKey(org, l.First), runListFormat, &r)
		if err != nil {
			return err
		}
		r.Rehearsed = latest(r.Rehearsed, maxRests, run)
		r.Identities = latest(r.Identities, maxIdentities, l.Identities...)
		err = s.saveRuns(ctx, org, l.First, r, unchanged)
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

	org  string
	runs runList
	// identities are those of the first purchase.
	identities []canon.Hash
	// checks hold for as long as the tally does.
	checks []store.Check
}

// Family reads all the purchases of the family whose first run is given.
func (s *Store) Family(ctx context.Context, org, first string) (*Family, error) {
	return s.family(ctx, org, first, nil)
}

// family is Family, and also counts outside purchases that have one of the identities in more.
func (s *Store) family(ctx context.Context, org, first string, more []canon.Hash) (*Family, error) {
	f := &Family{org: org, runs: runList{Format: runListFormat}}
	unchanged, err := s.read(ctx, familyKey(org, first), runListFormat, &f.runs)
	if err != nil {
		return nil, err
	}
	f.checks = append(f.checks, unchanged)
	f.Waivers = f.runs.Waivers
	for _, run := range append([]string{first}, f.runs.Begun...) {
		p, err := s.readMember(ctx, org, run)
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
	return f, s.addOthers(ctx, f, slices.Concat(f.identities, f.runs.Identities, more, slices.Compact([]canon.Hash{missing, missingNow})))
}

func (f *Family) checkUnchanged(p rest.Purchase) {
	next := durable.LineKey(journalKey(f.org, p.Brief.Run), len(p.Entries))
	f.checks = append(f.checks, store.Check{Key: next, Test: store.Absent})
}

func (s *Store) readMember(ctx context.Context, org, run string) (rest.Purchase, error) {
	basis, err := s.acceptedBasis(ctx, org, run)
	if err != nil {
		return rest.Purchase{}, err
	}
	p, err := s.Purchase(ctx, org, basis)
	if err != nil {
		return rest.Purchase{}, err
	}
	return rest.Purchase{Basis: basis, Receipts: p.Receipts, Entries: p.journal.Entries}, nil
}

// Begun reports whether a run has a purchase.
func (s *Store) Begun(ctx context.Context, org, run string) (bool, error) {
	_, err := s.Records.Get(ctx, durable.LineKey(journalKey(org, run), 0))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// GiveUp records that a family will do without what it has not bought. Doing so again
// changes nothing. It returns [ErrMoved] if a rest begins or an order is settled meanwhile.
func (s *Store) GiveUp(ctx context.Context, org, first, by string) error {
	f, err := s.Family(ctx, org, first)
	if err != nil || f.Tally.Waiver != nil {
		return err
	}
	waiver, err := f.Waive(f.Tally, by, s.Now().UTC().Truncate(time.Second))
	if err != nil {
		return err
	}
	f.runs.Waivers = append(f.runs.Waivers, waiver)
	err = s.saveRuns(ctx, org, first, f.runs, f.checks...)
	if checkFailed(err) {
		return ErrMoved
	}
	return err
}

// First returns the purchase of which a run is a rest, or else the run itself.
func (s *Store) First(ctx context.Context, org, run string) (string, error) {
	l, err := s.Link(ctx, org, run)
	if err != nil || l == nil || !l.Rest {
		return run, err
	}
	return l.First, nil
}
