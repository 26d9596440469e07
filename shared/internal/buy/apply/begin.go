package apply

import (
	"context"
	"errors"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// ErrMoved means that a record changed between being read and the commit that relied on it. Nothing was written, so try again.
var ErrMoved = errors.New("the run changed while it was being applied; try again")

// BeginOptions say who begins a purchase, and how.
type BeginOptions struct {
	// By names the person who applies.
	By string
	// BuyAgain allows it although another run has bought the same goods.
	BuyAgain bool
	// ByHand means that a person places the orders, so no worker may run it.
	ByHand bool
	// AtTerminal means that the worker runs in the person's own process, so a server must not resume it unasked.
	AtTerminal bool
	// Checks and Writes are made in the same commit.
	Checks []store.Check
	Writes []store.Write
}

// Begin writes a purchase's first line. It sends nothing.
func (s *Store) Begin(ctx context.Context, org string, basis *receipt.Basis, o BeginOptions) error {
	tx, err := s.registerBuyer(ctx, org, basis, o)
	if err != nil {
		return err
	}
	first := doc.Entry{
		At: calendar.InstantOf(s.Now()), By: doc.Buyer, Kind: doc.Begin, Format: receipt.JournalFormat,
		Key:   string(basis.BriefHash), // The root of every idempotency key, so a restored backup sends the same keys.
		Brief: basis.BriefHash, Plan: basis.Plan.Hash, Snapshot: basis.Snapshot.Hash, Reply: doc.Reply{Note: o.By},
	}
	if o.ByHand {
		first.By = merchant.Person
	}
	ref := Ref{org, basis.Brief.Run}
	checks := slices.Concat(o.Checks, tx.checks)
	writes := slices.Concat(o.Writes, tx.writes, o.indexWrites(ref))
	err = s.emptyJournal(org, ref.Run).Journal.Append(ctx, &first, checks, writes)
	if checkFailed(err) || errors.Is(err, durable.ErrLineTaken) {
		return ErrMoved
	}
	return err
}
