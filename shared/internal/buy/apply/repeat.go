package apply

import (
	"context"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const buyersFormat = "rehearsal.purchase-request/1"

// A buyerList names the runs that have begun to buy the goods with one identity, newest first.
type buyerList struct {
	Format string   `json:"format"`
	Runs   []string `json:"runs"`
}

func buyersKey(org string, id canon.Hash) store.Key {
	return store.Key{Org: org, Collection: requestsCollection, ID: string(id)}
}

// registerBuyer returns the transaction that adds a run to its family, if it has one, and to the buyers of its goods.
// It refuses a run that would buy something a second time. o.BuyAgain overrides that, except for a rest.
// A purchase by hand is never refused as a repeat, since it only records what a person has already bought.
func (s *Store) registerBuyer(ctx context.Context, org string, basis *receipt.Basis, o BeginOptions) (*transaction, error) {
	run, again := basis.Brief.Run, o.BuyAgain || o.ByHand
	ids, err := s.allIdentities(ctx, org, run, basis.Snapshot, basis.Plan)
	if err != nil {
		return nil, err
	}
	l, err := s.Link(ctx, org, run)
	if err != nil {
		return nil, err
	}
	tx := &transaction{}
	if err := s.addOutline(ctx, tx, org, basis.Snapshot.Request.Destination); err != nil {
		return nil, err
	}
	if l != nil {
		f, err := s.family(ctx, org, l.First, ids)
		if err != nil {
			return nil, err
		}
		if o.ByHand && l.Rest {
			err = f.markBegun(run)
		} else {
			err = f.admit(run, l, again)
		}
		if err != nil {
			return nil, err
		}
		// Appending a line already checks the run's own journal, and a commit may check no key twice.
		tx.check(slices.DeleteFunc(f.checks, func(c store.Check) bool {
			return c.Key.Collection == linesCollection && strings.HasPrefix(c.Key.ID, run+"/")
		})...)
		if err := tx.write(familyKey(org, l.First), f.runs); err != nil {
			return nil, err
		}
		if l.Rest {
			// The tally has shown that it is no repeat. It is also listed for the whole request, in case the first purchase bought nothing.
			again = true
			ids = latest(ids, len(ids)+len(f.identities), f.identities...)
		}
	}
	for _, id := range ids {
		if err := s.addBuyer(ctx, tx, buyersKey(org, id), run, again); err != nil {
			return nil, err
		}
	}
	return tx, nil
}

// addBuyer adds the run own to one list. Unless again is set, it refuses if an earlier run on the list bought anything.
func (s *Store) addBuyer(ctx context.Context, tx *transaction, key store.Key, own string, again bool) error {
	const remembered = 20
	var earlier buyerList
	unchanged, err := s.read(ctx, key, buyersFormat, &earlier)
	if err != nil {
		return err
	}
	if slices.Contains(earlier.Runs, own) {
		return nil // It keeps its place, which tells the later purchases from the earlier.
	}
	runs := []string{own}
	// A run that bought nothing stays while there is room, since a settlement may yet say that it did.
	spare := remembered - 1 - len(earlier.Runs)
	for _, run := range earlier.Runs {
		b, err := s.readJournal(ctx, key.Org, run)
		switch {
		case err != nil:
			return err
		case b.boughtNothing() && spare < 0:
			spare++
		case !b.boughtNothing() && !again:
			return s.alreadyApplied(ctx, key.Org, run)
		case len(runs) < remembered:
			runs = append(runs, run)
		}
	}
	tx.check(unchanged)
	return tx.write(key, buyerList{buyersFormat, runs})
}

const buyAgain = "See its receipts. If you mean to buy again, say so with --buy-again."

func (s *Store) alreadyApplied(ctx context.Context, org, earlier string) error {
	why := refusal.New(refusal.AlreadyApplied, "Run %s has already been applied for the same items and destination.", earlier).Then(buyAgain)
	first, err := s.First(ctx, org, earlier)
	if err != nil {
		return err
	}
	t, err := s.Tally(ctx, org, first)
	if err != nil {
		return why // The repeat is refused even if the earlier run's evidence is gone.
	}
	return t.Advise(why)
}

const identitiesFormat = "rehearsal.identities/1"

// cachedIdentities save a list of runs from reading each snapshot. Nothing that spends money relies on them.
type cachedIdentities struct {
	Format     string       `json:"format"`
	Identities []canon.Hash `json:"identities"`
}

// Repeated returns the first run of a family that has, or may have, already bought an accepted run's goods, or "".
// It calls basis only the first time that it is asked about a run.
func (s *Store) Repeated(ctx context.Context, org, run string, basis func() (*receipt.Basis, error)) (string, error) {
	ids, err := s.cachedIdentities(ctx, org, run, basis)
	if err != nil {
		return "", err
	}
	return s.earlierBuyer(ctx, org, run, ids)
}

// KeepAsked stores the identities of what a run that is not a rest asks for, for [Store.Overtaken].
func (s *Store) KeepAsked(ctx context.Context, org, run string, snap *doc.Snapshot) error {
	ids, err := s.allIdentities(ctx, org, run, snap, nil)
	if err != nil {
		return err
	}
	return s.put(ctx, familyKey(org, run+"/asked"), cachedIdentities{identitiesFormat, ids})
}

// Overtaken returns the first run of a family that has bought all or part of what an undecided run asks for, or "" if there is none.
func (s *Store) Overtaken(ctx context.Context, org, run string) (string, error) {
	var asked cachedIdentities
	if _, err := s.read(ctx, familyKey(org, run+"/asked"), identitiesFormat, &asked); err != nil {
		return "", err
	}
	first, err := s.earlierBuyer(ctx, org, run, asked.Identities)
	if err != nil || first == "" {
		return "", err
	}
	facts, _, err := s.Facts(ctx, org, first)
	if err != nil || facts.Facts == nil {
		return "", err
	}
	if facts.Bought {
		return first, nil
	}
	t, err := s.Tally(ctx, org, first)
	if err != nil {
		return "", err
	}
	if !t.Complete && t.Waiver == nil && (!t.PartBought() || len(t.Others) > 0 && !t.Missing()) {
		return "", nil
	}
	return first, nil
}

// earlierBuyer returns the first run of the family that last bought goods with one of some identities, ignoring run itself.
func (s *Store) earlierBuyer(ctx context.Context, org, run string, ids []canon.Hash) (string, error) {
	for _, id := range ids {
		var c buyerList
		if _, err := s.read(ctx, buyersKey(org, id), buyersFormat, &c); err != nil {
			return "", err
		}
		for _, other := range c.Runs {
			b, err := s.readJournal(ctx, org, other)
			if err != nil {
				return "", err
			}
			if other != run && !b.boughtNothing() {
				return s.First(ctx, org, other)
			}
		}
	}
	return "", nil
}

func (s *Store) cachedIdentities(ctx context.Context, org, run string, basis func() (*receipt.Basis, error)) ([]canon.Hash, error) {
	key := familyKey(org, run+"/identities")
	cached := cachedIdentities{Format: identitiesFormat}
	if _, err := s.read(ctx, key, identitiesFormat, &cached); err != nil || cached.Identities != nil {
		return cached.Identities, err
	}
	b, err := basis()
	if err != nil {
		return nil, err
	}
	if cached.Identities, err = s.allIdentities(ctx, org, run, b.Snapshot, b.Plan); err != nil {
		return nil, err
	}
	_ = s.put(ctx, key, cached) // If this fails, the next caller works them out again.
	return cached.Identities, nil
}

// PartBought returns the partly bought family that a new run would repeat, or nil. That is the
// family of the run that it is made from, or else that of the latest purchase of the same goods.
func (s *Store) PartBought(ctx context.Context, org, madeFrom string, snap *doc.Snapshot) (*Family, error) {
	candidates, err := s.repeatCandidates(ctx, org, madeFrom, snap)
	if err != nil {
		return nil, err
	}
	for _, run := range candidates {
		first, err := s.First(ctx, org, run)
		if err != nil {
			return nil, err
		}
		t, err := s.Tally(ctx, org, first)
		if err != nil {
			return nil, err
		}
		if !t.PartBought() || len(t.Others) > 0 && !t.Missing() {
			continue
		}
		f, err := s.Family(ctx, org, first)
		if to := snap.Request.Destination; err != nil || to.Completes(f.First().Request.Destination) || to.Completes(f.Tally.Address.Fixed) {
			return f, err
		}
	}
	return nil, nil
}

func (s *Store) repeatCandidates(ctx context.Context, org, madeFrom string, snap *doc.Snapshot) (runs []string, _ error) {
	if madeFrom != "" {
		begun, err := s.Begun(ctx, org, madeFrom)
		if err != nil {
			return nil, err
		}
		if begun {
			runs = append(runs, madeFrom)
		}
		l, err := s.Link(ctx, org, madeFrom)
		if err != nil {
			return nil, err
		}
		if l != nil {
			runs = append(runs, l.First)
		}
	}
	ids, err := s.allIdentities(ctx, org, "", snap, nil)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		var c buyerList
		if _, err := s.read(ctx, buyersKey(org, id), buyersFormat, &c); err != nil {
			return nil, err
		}
		if len(c.Runs) > 0 && !slices.Contains(runs, c.Runs[0]) {
			runs = append(runs, c.Runs[0])
		}
	}
	return runs, nil
}
