package apply

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// familiesCollection has these records: FIRST is a [roster], FIRST/tally
// a [keptTally], RUN/link a [link], RUN/needs a [needs], and RUN/identities and RUN/asked each a [keptIdentities].
// It also has the organisation's [outlines].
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

// A roster lists the runs of a family. Whichever run begins a purchase for the
// family rewrites it in the same commit, so no two begin on the same tally.
type roster struct {
	Format string `json:"format"`
	// Rehearsed has the latest rests, and Begun all that have begun.
	Rehearsed []string `json:"rehearsed,omitempty"`
	Begun     []string `json:"begun,omitempty"`
	// Others are the plain runs with a link to the family that have begun.
	Others []string `json:"others,omitempty"`
	// Identities are those of the latest rests, under which a run outside the family may buy the same goods.
	Identities []canon.Hash `json:"identities,omitempty"`
	// Waivers are as in a [rest.Family].
	Waivers []rest.Waiver `json:"waivers,omitempty"`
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

// read decodes a record into v, unless there is none. It returns the check that holds while the record stays as it is.
func (d *Desk) read(ctx context.Context, key store.Key, format string, v any) (store.Check, error) {
	record, err := d.Records.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return store.Check{Key: key, Test: store.Absent}, nil
	}
	if err != nil {
		return store.Check{}, err
	}
	return store.Check{Key: key, Test: store.HasTag, Tag: record.Tag}, canon.Decode(record.Value, format, v)
}

// rewrite returns the write that stores v under a new tag.
func rewrite(key store.Key, v any) (store.Write, error) {
	value, err := canon.Marshal(v)
	return store.Write{Record: store.Record{Key: key, Tag: rand.Text(), Value: value}}, err
}

// Link returns what ties a run to a family, or nil if nothing does.
func (d *Desk) Link(ctx context.Context, org, run string) (*rest.Link, error) {
	var stored link
	found, err := d.read(ctx, familyKey(org, run+"/link"), linkFormat, &stored)
	if err != nil || found.Test == store.Absent {
		return nil, err
	}
	return &stored.Link, nil
}

// Tie stores a run's link. It comes before the run is recorded, so that no rest is ever without one.
func (d *Desk) Tie(ctx context.Context, org, run string, l *rest.Link, s *doc.Snapshot) error {
	ids, err := identities(s, nil)
	if err != nil {
		return err
	}
	write, err := rewrite(familyKey(org, run+"/link"), link{linkFormat, *l, ids})
	if err != nil {
		return err
	}
	return d.Records.Commit(ctx, nil, []store.Write{write})
}

// Enrol lists a rest that has been recorded among its family's, with the identities of its goods.
func (d *Desk) Enrol(ctx context.Context, org, run string) error {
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
		write, err := rewrite(unchanged.Key, r)
		if err != nil {
			return err
		}
		err = d.Records.Commit(ctx, []store.Check{unchanged}, []store.Write{write})
		if _, raced := errors.AsType[*store.CheckError](err); !raced {
			return err
		}
	}
}

// latest returns a list with some values at its end, and with no more than most in all.
func latest[T comparable](list []T, most int, values ...T) []T {
	list = slices.DeleteFunc(slices.Clone(list), func(v T) bool { return slices.Contains(values, v) })
	list = append(list, values...)
	return list[max(0, len(list)-most):]
}

// A Family is one as it was read, with its tally.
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

// Family reads all the purchases of the family that a run began.
func (d *Desk) Family(ctx context.Context, org, first string) (*Family, error) {
	return d.family(ctx, org, first, nil)
}

// family also looks for other purchases under some more identities.
func (d *Desk) family(ctx context.Context, org, first string, more []canon.Hash) (*Family, error) {
	f := &Family{org: org, roster: roster{Format: rosterFormat}}
	unchanged, err := d.read(ctx, familyKey(org, first), rosterFormat, &f.roster)
	if err != nil {
		return nil, err
	}
	f.checks = append(f.checks, unchanged)
	f.Waivers = f.roster.Waivers
	for _, run := range append([]string{first}, f.roster.Begun...) {
		p, err := d.open(ctx, org, run)
		if err != nil {
			return nil, err
		}
		f.Members = append(f.Members, p)
		f.restOn(p)
	}
	if f.identities, err = identities(f.First(), f.Members[0].Plan); err != nil {
		return nil, err
	}
	if f.Tally = f.Family.Tally(); !f.Tally.Missing() {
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

// restOn adds the check that a purchase's journal has not grown.
func (f *Family) restOn(p rest.Purchase) {
	next := (&book{org: f.org, run: p.Brief.Run}).key(len(p.Entries))
	f.checks = append(f.checks, store.Check{Key: next, Test: store.Absent})
}

// acceptedBasis returns what the purchase of an accepted run rests on.
func (d *Desk) acceptedBasis(ctx context.Context, org, run string) (*receipt.Basis, error) {
	decisions := decision.NewStore(d.Records, d.Now)
	decided, found, err := decisions.Get(ctx, org, run)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("run %s has no brief", run)
	}
	document, err := decisions.Document(ctx, decided)
	if err != nil {
		return nil, err
	}
	signed, err := brief.Open(document)
	if err != nil {
		return nil, fmt.Errorf("the brief of run %s fails: %w", run, err)
	}
	return d.Basis(ctx, org, signed)
}

// open reads a run's purchase, with all that it rests on.
func (d *Desk) open(ctx context.Context, org, run string) (rest.Purchase, error) {
	basis, err := d.acceptedBasis(ctx, org, run)
	if err != nil {
		return rest.Purchase{}, err
	}
	p, err := d.Purchase(ctx, org, basis)
	if err != nil {
		return rest.Purchase{}, err
	}
	return rest.Purchase{Basis: basis, Receipts: p.Receipts, Entries: p.book.entries}, nil
}

// Begun reports whether a run has a purchase.
func (d *Desk) Begun(ctx context.Context, org, run string) (bool, error) {
	_, err := d.Records.Get(ctx, (&book{org: org, run: run}).key(0))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
