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
func (d *Store) registerBuyer(ctx context.Context, org string, basis *receipt.Basis, o Opening) (*transaction, error) {
	run, again := basis.Brief.Run, o.BuyAgain || o.ByHand
	ids, err := d.allIdentities(ctx, org, run, basis.Snapshot, basis.Plan)
	if err != nil {
		return nil, err
	}
	l, err := d.Link(ctx, org, run)
	if err != nil {
		return nil, err
	}
	tx := &transaction{}
	if err := d.addOutline(ctx, tx, org, basis.Snapshot.Request.Destination); err != nil {
		return nil, err
	}
	if l != nil {
		f, err := d.family(ctx, org, l.First, ids)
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
		if err := tx.write(familyKey(org, l.First), f.roster); err != nil {
			return nil, err
		}
		if l.Rest {
			// The tally has shown that it is no repeat. It is also listed for the whole request, in case the first purchase bought nothing.
			again = true
			ids = latest(ids, len(ids)+len(f.identities), f.identities...)
		}
	}
	for _, id := range ids {
		if err := d.addBuyer(ctx, tx, buyersKey(org, id), run, again); err != nil {
			return nil, err
		}
	}
	return tx, nil
}

// addBuyer adds the run own to one list. Unless again is set, it refuses if an earlier run on the list bought anything.
func (d *Store) addBuyer(ctx context.Context, tx *transaction, key store.Key, own string, again bool) error {
	const remembered = 20
	var earlier buyerList
	unchanged, err := d.read(ctx, key, buyersFormat, &earlier)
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
		b, err := d.readJournal(ctx, key.Org, run)
		switch {
		case err != nil:
			return err
		case b.boughtNothing() && spare < 0:
			spare++
		case !b.boughtNothing() && !again:
			return d.alreadyApplied(ctx, key.Org, run)
		case len(runs) < remembered:
			runs = append(runs, run)
		}
	}
	tx.check(unchanged)
	return tx.write(key, buyerList{buyersFormat, runs})
}

const buyAgain = "See its receipts. If you mean to buy again, say so with --buy-again."

func (d *Store) alreadyApplied(ctx context.Context, org, earlier string) error {
	why := refusal.New(refusal.AlreadyApplied, "Run %s has already been applied for the same items and destination.", earlier).Then(buyAgain)
	first, err := d.First(ctx, org, earlier)
	if err != nil {
		return err
	}
	t, err := d.Tally(ctx, org, first)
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
func (d *Store) Repeated(ctx context.Context, org, run string, basis func() (*receipt.Basis, error)) (string, error) {
	ids, err := d.cachedIdentities(ctx, org, run, basis)
	if err != nil {
		return "", err
	}
	return d.earlierBuyer(ctx, org, run, ids)
}

// KeepAsked stores the identities of what a run that is not a rest asks for, for [Store.Overtaken].
func (d *Store) KeepAsked(ctx context.Context, org, run string, s *doc.Snapshot) error {
	ids, err := d.allIdentities(ctx, org, run, s, nil)
	if err != nil {
		return err
	}
	return d.put(ctx, familyKey(org, run+"/asked"), cachedIdentities{identitiesFormat, ids})
}

// Overtaken returns the first run of a family that has bought all or part of what an undecided run asks for, or "" if there is none.
func (d *Store) Overtaken(ctx context.Context, org, run string) (string, error) {
	var asked cachedIdentities
	if _, err := d.read(ctx, familyKey(org, run+"/asked"), identitiesFormat, &asked); err != nil {
		return "", err
	}
	first, err := d.earlierBuyer(ctx, org, run, asked.Identities)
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

// earlierBuyer returns the first run of the family that last bought goods with one of some identities, ignoring run itself.
func (d *Store) earlierBuyer(ctx context.Context, org, run string, ids []canon.Hash) (string, error) {
	for _, id := range ids {
		var c buyerList
		if _, err := d.read(ctx, buyersKey(org, id), buyersFormat, &c); err != nil {
			return "", err
		}
		for _, other := range c.Runs {
			b, err := d.readJournal(ctx, org, other)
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

func (d *Store) cachedIdentities(ctx context.Context, org, run string, basis func() (*receipt.Basis, error)) ([]canon.Hash, error) {
	key := familyKey(org, run+"/identities")
	cached := cachedIdentities{Format: identitiesFormat}
	if _, err := d.read(ctx, key, identitiesFormat, &cached); err != nil || cached.Identities != nil {
		return cached.Identities, err
	}
	b, err := basis()
	if err != nil {
		return nil, err
	}
	if cached.Identities, err = d.allIdentities(ctx, org, run, b.Snapshot, b.Plan); err != nil {
		return nil, err
	}
	_ = d.put(ctx, key, cached) // If this fails, the next caller works them out again.
	return cached.Identities, nil
}
