package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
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
	// ByHand means that a person places the orders, so that no worker is to carry it on.
	ByHand bool
	// AtTerminal means that the worker runs in the person's own process, so that no server is to carry it on unasked.
	AtTerminal bool
	// Checks and Writes are made in the same commit.
	Checks []store.Check
	Writes []store.Write
}

// Begin writes a purchase's first line. It sends nothing.
func (d *Desk) Begin(ctx context.Context, org string, basis *receipt.Basis, o Opening) error {
	b := &book{records: d.Records, org: org, run: basis.Brief.Run}
	b.lines.Reset()
	checks, writes, err := d.claims(ctx, org, basis, o)
	if err != nil {
		return err
	}
	first := doc.Entry{
		At: calendar.InstantOf(d.Now()), By: doc.Buyer, Kind: doc.Begin, Format: receipt.JournalFormat,
		Key:   string(basis.BriefHash), // Every key derives from this, so a restored backup sends the same ones.
		Brief: basis.BriefHash, Plan: basis.Plan.Hash, Snapshot: basis.Snapshot.Hash, Reply: doc.Reply{Note: o.By},
	}
	if o.ByHand {
		first.By = merchant.Person
	}
	err = b.commit(ctx, &first, slices.Concat(o.Checks, checks), slices.Concat(o.Writes, writes, o.indexWrites(Ref{org, b.run})))
	if _, failed := errors.AsType[*store.CheckError](err); failed || errors.Is(err, errOutrun) {
		return ErrMoved
	}
	return err
}
