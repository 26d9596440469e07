package apply

import (
	"context"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const claimFormat = "rehearsal.purchase-request/1"

// A claim lists the runs that have begun to buy some goods, newest first.
type claim struct {
	Format string   `json:"format"`
	Runs   []string `json:"runs"`
}

func claimKey(org string, id canon.Hash) store.Key {
	return store.Key{Org: org, Collection: requestsCollection, ID: string(id)}
}

// A guard is what the commit that begins a purchase checks and writes, so that no goods are bought twice.
type guard struct {
	checks []store.Check
	writes []store.Write
}

// check adds some checks. Of two on one record the earlier stays, and it fails if the record changed between the two readings.
func (g *guard) check(checks ...store.Check) {
	for _, check := range checks {
		if !slices.ContainsFunc(g.checks, func(c store.Check) bool { return c.Key == check.Key }) {
			g.checks = append(g.checks, check)
		}
	}
}

func (g *guard) write(key store.Key, v any) error {
	write, err := rewrite(key, v)
	g.writes = append(g.writes, write)
	return err
}

// claims refuses a purchase that would buy something a second time, unless it is no rest and o.BuyAgain is set.
// It never refuses one that is made by hand, since that only records what a person has bought.
// It returns what adds the run to its family, if it has one, and to the claim of each of its identities.
func (d *Desk) claims(ctx context.Context, org string, basis *receipt.Basis, o Opening) ([]store.Check, []store.Write, error) {
	run, again := basis.Brief.Run, o.BuyAgain || o.ByHand
	ids, err := d.allIdentities(ctx, org, run, basis.Snapshot, basis.Plan)
	if err != nil {
		return nil, nil, err
	}
	l, err := d.Link(ctx, org, run)
	if err != nil {
		return nil, nil, err
	}
	var g guard
	if err := d.keepOutline(ctx, &g, org, basis.Snapshot.Request.Destination); err != nil {
		return nil, nil, err
	}
	if l != nil {
		f, err := d.family(ctx, org, l.First, ids)
		if err != nil {
			return nil, nil, err
		}
		if o.ByHand && l.Rest {
			err = f.enrol(run)
		} else {
			err = f.admit(run, l, again)
		}
		if err != nil {
			return nil, nil, err
		}
		// The commit checks the run's own journal itself, and may check no key twice.
		g.check(slices.DeleteFunc(f.checks, func(c store.Check) bool {
			return c.Key.Collection == linesCollection && strings.HasPrefix(c.Key.ID, run+"/")
		})...)
		if err := g.write(familyKey(org, l.First), f.roster); err != nil {
			return nil, nil, err
		}
		if l.Rest {
			// The family's tally has judged it. It also claims the whole list, in case the first purchase bought nothing.
			again = true
			ids = latest(ids, len(ids)+len(f.identities), f.identities...)
		}
	}
	for _, id := range ids {
		if err := d.claim(ctx, &g, claimKey(org, id), run, again); err != nil {
			return nil, nil, err
		}
	}
	return g.checks, g.writes, nil
}

// identities returns the hashes of which two purchases share one if they send
// the same quantities of the same goods to the same place. An item is known in
// three ways: by its name, which outlasts a change of catalog; by the offers that
// it matches, which outlast a change of name or plan; and by those that are bought.
// Without a plan there are only the first two.
func identities(s *doc.Snapshot, p *doc.Plan) ([]canon.Hash, error) {
	return identitiesAt(s, p, s.Request.Destination)
}

func identitiesAt(s *doc.Snapshot, p *doc.Plan, to doc.Destination) ([]canon.Hash, error) {
	matched := map[string][]string{}
	for _, supplier := range s.Source.Suppliers {
		for i := range supplier.Offers {
			for _, item := range supplier.Offers[i].Items {
				matched[item] = append(matched[item], text.Fold(supplier.Name+"\t"+supplier.Offers[i].ID))
			}
		}
	}
	ways := []map[string][]string{namesOf(s.Request.Items), matched}
	if p != nil {
		bought := map[string][]string{}
		for _, id := range p.Start {
			order := p.Order(id)
			for _, line := range order.Lines {
				bought[line.Item] = append(bought[line.Item], text.Fold(order.Supplier+"\t"+line.Offer))
			}
		}
		ways = append(ways, bought)
	}
	var ids []canon.Hash
	for _, known := range ways {
		id, err := identity(s.Request.Items, known, to)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func identityByName(items []doc.Item, to doc.Destination) (canon.Hash, error) {
	return identity(items, namesOf(items), to)
}

func namesOf(items []doc.Item) map[string][]string {
	names := map[string][]string{}
	for _, item := range items {
		names[item.Name] = []string{text.Fold(item.Name)}
	}
	return names
}

// identity hashes some items by what each is known as.
func identity(items []doc.Item, known map[string][]string, to doc.Destination) (canon.Hash, error) {
	place, err := canon.Marshal(to)
	if err != nil {
		return "", err
	}
	goods := map[string]int64{}
	for _, item := range items {
		if len(known[item.Name]) == 0 {
			continue // It is optional, and is not sold or not bought.
		}
		names := slices.Compact(slices.Sorted(slices.Values(known[item.Name])))
		goods[strings.Join(names, "\n")] += item.Quantity
	}
	data, err := canon.Marshal([]any{goods, text.Fold(string(place))})
	return canon.Sum(data), err
}

// claim adds the run called own to one claim.
func (d *Desk) claim(ctx context.Context, g *guard, key store.Key, own string, again bool) error {
	const remembered = 20
	var earlier claim
	unchanged, err := d.read(ctx, key, claimFormat, &earlier)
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
		b, err := load(ctx, d.Records, key.Org, run)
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
	g.check(unchanged)
	return g.write(key, claim{claimFormat, runs})
}

const buyAgain = "See its receipts. If you mean to buy again, say so with --buy-again."

// alreadyApplied returns the refusal of a purchase that repeats an earlier one.
func (d *Desk) alreadyApplied(ctx context.Context, org, earlier string) error {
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
