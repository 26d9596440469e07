package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A cachedTally saves a list of runs from reading a family's snapshots. Nothing that spends money relies on it.
type cachedTally struct {
	Format string      `json:"format"`
	Tally  *rest.Tally `json:"tally"`
	// Tags gives the tag that each record behind the tally had, or "" if there was no such record.
	Tags []cachedTag `json:"tags"`
}

type cachedTag struct {
	Collection string `json:"collection"`
	ID         string `json:"id"`
	Tag        string `json:"tag,omitzero"`
}

// Tally returns what a family has bought. It reads snapshots only if the family has changed since the last call.
func (s *Store) Tally(ctx context.Context, org, first string) (*rest.Tally, error) {
	key := familyKey(org, first+"/tally")
	var cached cachedTally
	if _, err := s.read(ctx, key, tallyFormat, &cached); err == nil && cached.Tally != nil && s.unchanged(ctx, org, cached.Tags) {
		return cached.Tally, nil
	}
	f, err := s.Family(ctx, org, first)
	if err != nil {
		return nil, err
	}
	cached = cachedTally{Format: tallyFormat, Tally: f.Tally}
	for _, check := range f.checks {
		cached.Tags = append(cached.Tags, cachedTag{check.Key.Collection, check.Key.ID, check.Tag})
	}
	_ = s.put(ctx, key, cached) // If this fails, the next caller works it out again.
	return f.Tally, nil
}

func (s *Store) unchanged(ctx context.Context, org string, tags []cachedTag) bool {
	for _, was := range tags {
		is, err := s.Records.Get(ctx, store.Key{Org: org, Collection: was.Collection, ID: was.ID})
		if err != nil && !errors.Is(err, store.ErrNotFound) || is.Tag != was.Tag {
			return false
		}
	}
	return true
}

// FamilyFacts returns what a run's standing needs to know of its family. short means that the run's own purchase
// finished without buying everything. repeats names a partly bought purchase whose items the run would buy again.
func (s *Store) FamilyFacts(ctx context.Context, org, run string, short bool) (f standing.Family, repeats string, _ error) {
	l, err := s.Link(ctx, org, run)
	if err != nil {
		return f, "", err
	}
	first, isRest := run, l != nil && l.Rest
	if isRest {
		first = l.First
	} else if l != nil {
		if begun, err := s.Begun(ctx, org, run); err != nil {
			return f, "", err
		} else if !begun {
			t, err := s.Tally(ctx, org, l.First)
			if err != nil || !t.Repeats(l) {
				return f, "", err
			}
			return f, l.First, nil
		}
	}
	var r runList
	if _, err := s.read(ctx, familyKey(org, first), runListFormat, &r); err != nil {
		return f, "", err
	}
	if !isRest && !short && len(r.Rehearsed)+len(r.Begun) == 0 {
		return f, "", nil
	}
	t, err := s.Tally(ctx, org, first)
	if err != nil {
		return f, "", err
	}
	f = standing.Family{
		Paid: t.Paid, InDoubt: t.InDoubt, Complete: t.Complete, Missing: t.Missing(), OverBudget: t.Missing() && t.Spent() >= t.Budget,
		Applying: t.Applying, Doubtful: t.Doubtful, Others: t.Others, Declined: t.Declined, Avoidable: t.Avoidable,
		Suppliers: t.Suppliers, Lacks: t.Lacks, Address: t.Address, Rests: latest(r.Begun, 2*maxRests, r.Rehearsed...),
	}
	if t.Waiver != nil {
		f.GivenUp = &standing.GivenUp{By: t.Waiver.By, At: t.Waiver.At}
	}
	if !isRest {
		return f, "", nil
	}
	f.First = first
	f.Outdated = !slices.Contains(r.Begun, run) && t.Outdated(run, l) != nil
	if shortage := t.SoldOut(l); shortage != nil {
		f.SoldOut = shortage.Stock.Supplier
	}
	if l.Shown != nil {
		f.Without = l.Shown.Without
	}
	return f, "", nil
}

// addOthers counts the purchases outside the family that began after its first: those with
// one of some identities, those that are linked to the family, and the rests of all these.
func (s *Store) addOthers(ctx context.Context, f *Family, ids []canon.Hash) error {
	laterBuyers, err := s.laterBuyers(ctx, f, ids)
	if err != nil {
		return err
	}
	laterInParent, err := s.laterInParent(ctx, f)
	if err != nil {
		return err
	}
	waiting := slices.Sorted(slices.Values(slices.Concat(f.runs.Others, laterBuyers, laterInParent)))
	counted := append([]string{f.Tally.First}, f.runs.Begun...)
	for len(waiting) > 0 && f.Tally.Missing() {
		run := waiting[0]
		waiting = waiting[1:]
		if slices.Contains(counted, run) {
			continue
		}
		counted = append(counted, run)
		var theirs runList
		unchanged, err := s.read(ctx, familyKey(f.org, run), runListFormat, &theirs)
		if err != nil {
			return err
		}
		waiting = append(waiting, theirs.Begun...)
		p, err := s.readMember(ctx, f.org, run)
		if err != nil {
			return err
		}
		f.Others = append(f.Others, p)
		if len(f.Others) <= maxOthers {
			f.checkUnchanged(p)
			f.checks = append(f.checks, unchanged)
		}
		f.Tally = f.Family.Tally()
	}
	return nil
}

func (s *Store) laterBuyers(ctx context.Context, f *Family, ids []canon.Hash) (runs []string, _ error) {
	for _, id := range distinct(ids) {
		var c buyerList
		unchanged, err := s.read(ctx, buyersKey(f.org, id), buyersFormat, &c)
		if err != nil {
			return nil, err
		}
		f.checks = append(f.checks, unchanged)
		if i := slices.Index(c.Runs, f.Tally.First); i >= 0 {
			runs = append(runs, c.Runs[:i]...)
			continue
		}
		later, err := s.beganAfter(ctx, f, c.Runs)
		if err != nil {
			return nil, err
		}
		runs = append(runs, later...)
	}
	return runs, nil
}

// laterInParent returns the later runs of the partly bought purchase from which the family's first run was made, if any.
func (s *Store) laterInParent(ctx context.Context, f *Family) ([]string, error) {
	l, err := s.Link(ctx, f.org, f.Tally.First)
	if err != nil || l == nil {
		return nil, err
	}
	var theirs runList
	unchanged, err := s.read(ctx, familyKey(f.org, l.First), runListFormat, &theirs)
	if err != nil {
		return nil, err
	}
	f.checks = append(f.checks, unchanged)
	return s.beganAfter(ctx, f, slices.Concat(theirs.Begun, theirs.Others))
}

func (s *Store) beganAfter(ctx context.Context, f *Family, runs []string) (later []string, _ error) {
	first := f.Tally.First
	began := f.Members[0].Entries[0].At
	for _, run := range runs {
		b, err := s.readJournal(ctx, f.org, run)
		if err != nil {
			return nil, err
		}
		// A journal counts whole seconds. Within one, the ids tell which run is the newer.
		if len(b.Entries) > 0 && (b.Entries[0].At > began || b.Entries[0].At == began && run > first) {
			later = append(later, run)
		}
	}
	return later, nil
}
