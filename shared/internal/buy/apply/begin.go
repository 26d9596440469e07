package apply

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/text"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// ErrMoved means that something that an [Opening] rested on changed before its
// commit. Nothing was written, and a fresh look will say what it was.
var ErrMoved = errors.New("the run changed while it was being applied; try again")

// An Opening is the commit that begins a purchase.
type Opening struct {
	// By names the person who applies.
	By string
	// BuyAgain allows it although another run has bought the same goods.
	BuyAgain bool
	// Checks and Writes are made in the same commit.
	Checks []store.Check
	Writes []store.Write
}

// Begin writes a purchase's first line. It sends nothing.
func (d *Desk) Begin(ctx context.Context, org string, basis *receipt.Basis, o Opening) error {
	b := &book{records: d.Records, org: org, run: basis.Brief.Run}
	b.lines.Reset()
	checks, writes, err := d.claims(ctx, org, basis, o.BuyAgain)
	if err != nil {
		return err
	}
	first := doc.Entry{
		At: calendar.InstantOf(d.Now()), By: doc.Buyer, Kind: doc.Begin, Format: receipt.JournalFormat,
		Brief: basis.BriefHash, Plan: basis.Plan.Hash, Snapshot: basis.Snapshot.Hash, Reply: doc.Reply{Note: o.By},
	}
	err = b.commit(ctx, &first, slices.Concat(o.Checks, checks), slices.Concat(o.Writes, writes))
	if _, failed := errors.AsType[*store.CheckError](err); failed || errors.Is(err, errOutrun) {
		return ErrMoved
	}
	return err
}

const claimFormat = "rehearsal.purchase-request/1"

// A claim lists the runs that have bought some goods, or may have, newest first.
type claim struct {
	Format string   `json:"format"`
	Runs   []string `json:"runs"`
}

// claims returns what adds a run to the claim of each of its identities.
func (d *Desk) claims(ctx context.Context, org string, basis *receipt.Basis, again bool) (checks []store.Check, writes []store.Write, _ error) {
	ids, err := identities(basis.Snapshot, basis.Plan)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range ids {
		check, write, err := d.claim(ctx, store.Key{Org: org, Collection: requestsCollection, ID: string(id)}, basis.Brief.Run, again)
		if err != nil {
			return nil, nil, err
		}
		checks, writes = append(checks, check), append(writes, write)
	}
	return checks, writes, nil
}

// identities returns the hashes of which two purchases share one if they send
// the same quantities of the same goods to the same place. An item is known in
// three ways: by its name, which outlasts a change of catalog; by the offers that
// it matches, which outlast a change of name or plan; and by those that are bought.
func identities(s *doc.Snapshot, p *doc.Plan) ([]canon.Hash, error) {
	named, matched, bought := map[string][]string{}, map[string][]string{}, map[string][]string{}
	for _, item := range s.Request.Items {
		named[item.Name] = []string{text.Fold(item.Name)}
	}
	for _, supplier := range s.Source.Suppliers {
		for i := range supplier.Offers {
			for _, item := range supplier.Offers[i].Items {
				matched[item] = append(matched[item], text.Fold(supplier.Name+"\t"+supplier.Offers[i].ID))
			}
		}
	}
	for _, id := range p.Start {
		order := p.Order(id)
		for _, line := range order.Lines {
			bought[line.Item] = append(bought[line.Item], text.Fold(order.Supplier+"\t"+line.Offer))
		}
	}
	place, err := canon.Marshal(s.Request.Destination)
	if err != nil {
		return nil, err
	}
	var ids []canon.Hash
	for _, known := range []map[string][]string{named, matched, bought} {
		goods := map[string]int64{}
		for _, item := range s.Request.Items {
			if len(known[item.Name]) == 0 {
				continue // It is optional, and is not sold or not bought.
			}
			slices.Sort(known[item.Name])
			goods[strings.Join(slices.Compact(known[item.Name]), "\n")] += item.Quantity
		}
		identity, err := canon.Marshal([]any{goods, text.Fold(string(place))})
		if err != nil {
			return nil, err
		}
		if id := canon.Sum(identity); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// claim returns what adds the run called own to one claim.
func (d *Desk) claim(ctx context.Context, key store.Key, own string, again bool) (store.Check, store.Write, error) {
	const remembered = 20
	check := store.Check{Key: key, Test: store.Absent}
	var earlier claim
	record, err := d.Records.Get(ctx, check.Key)
	if err == nil {
		check.Test, check.Tag, err = store.HasTag, record.Tag, canon.Decode(record.Value, claimFormat, &earlier)
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return check, store.Write{}, err
	}
	runs := []string{own}
	for _, run := range earlier.Runs {
		b, err := load(ctx, d.Records, key.Org, run)
		switch {
		case err != nil:
			return check, store.Write{}, err
		case run == own || b.boughtNothing():
		case !again:
			return check, store.Write{}, refusal.New(refusal.AlreadyApplied, "Run %s has already been applied for the same items and destination.", run).
				Then("See its receipts. If you mean to buy again, say so with --buy-again.")
		case len(runs) < remembered:
			runs = append(runs, run)
		}
	}
	value, err := canon.Marshal(claim{claimFormat, runs})
	return check, store.Write{Record: store.Record{Key: check.Key, Tag: rand.Text(), Value: value}}, err
}

// boughtNothing reports whether a purchase has ended with nothing bought, in doubt or left to a person.
func (b *book) boughtNothing() bool {
	settled := map[doc.OrderID]doc.State{}
	for _, e := range b.entries {
		if e.Kind == merchant.Settled {
			settled[e.Order] = e.State
		}
	}
	return b.finished() && !slices.ContainsFunc(b.entries, func(e doc.Entry) bool {
		outcome := cmp.Or(settled[e.Order], e.State)
		return e.Kind == merchant.Receipt && outcome != merchant.Held && outcome != merchant.Undone
	})
}
