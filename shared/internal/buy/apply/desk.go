package apply

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Desk keeps purchases. It reaches no merchant, and any number may share their stores.
type Desk struct {
	Records  store.Records
	Evidence store.Evidence
	Now      func() time.Time
	// Idle, if set, reports whether it is certain that no worker is at a purchase.
	Idle func(org, run string) bool
}

// Basis returns a brief with its plan and its snapshot, each checked against its hash.
func (d *Desk) Basis(ctx context.Context, org string, b *brief.Signed) (*receipt.Basis, error) {
	snapshot, err := evidence.Run{Store: d.Evidence, Org: org, ID: b.Run}.Read(ctx, evidence.Snapshot)
	if err != nil {
		return nil, err
	}
	basis, err := receipt.NewBasis(b, snapshot)
	if err != nil {
		return nil, refusal.New(refusal.IncompleteEvidence, "Run %s cannot be applied: %v.", b.Run, err).Then("Rehearse again, and have the new plan approved.")
	}
	return basis, nil
}

// A Purchase is a journal that has been checked, with its receipts.
type Purchase struct {
	*receipt.Receipts
	Facts   Facts
	Journal []byte
	book    *book
}

// Purchase returns what has become of a brief. One that was never applied is a [refusal.NotFound].
func (d *Desk) Purchase(ctx context.Context, org string, basis *receipt.Basis) (*Purchase, error) {
	run := basis.Brief.Run
	b, err := load(ctx, d.Records, org, run)
	if err != nil {
		return nil, err
	}
	if len(b.entries) == 0 {
		return nil, refusal.New(refusal.NotFound, "Run %s has no receipts, since it has not been applied.", run).Then("Apply it first.")
	}
	r, err := receipt.Read(basis, b.lines.Bytes())
	if err != nil {
		return nil, damaged(run, err)
	}
	facts, err := d.facts(ctx, b, basis.Plan)
	if err != nil {
		return nil, err
	}
	if facts.State == receipt.Interrupted {
		r.State = receipt.Interrupted
		r.Says = "Applying was cut off. " + facts.SayPaid(r.Money()) + " " + CarryOn
	}
	return &Purchase{Receipts: r, Facts: facts, Journal: b.lines.Bytes(), book: b}, nil
}

// CarryOn is the remedy for a purchase that was cut off.
const CarryOn = "Apply again to carry on; nothing is paid twice."

func damaged(run string, err error) error {
	return fmt.Errorf("the purchase of run %s is damaged: %w", run, err)
}

// ErrUnsigned means that a purchase's head has not been signed yet, and that this signer could not sign it.
var ErrUnsigned = errors.New("the receipts are not signed")

// ErrOtherHead means that the stored signature is of a journal that the one in hand neither is nor extends.
var ErrOtherHead = errors.New("is not the one whose head was signed")

// Seal returns the signed head of a purchase that has finished. The first to ask
// signs it, so that whoever holds the merchants' tokens need not hold the key.
// If only storing it fails, it is returned with the error.
func (d *Desk) Seal(ctx context.Context, p *Purchase, signer sign.Signer) ([]byte, error) {
	key := store.Key{Org: p.book.org, Collection: sealsCollection, ID: p.Run}
	check := store.Check{Key: key, Test: store.Absent}
	switch stored, err := d.Records.Get(ctx, key); {
	case err == nil && stored.Tag == string(p.Head):
		return stored.Value, nil
	case err == nil && !bytes.Contains(p.Journal, []byte(`"prev":"`+stored.Tag+`"`)):
		// A signed journal may only grow, by settlements.
		return nil, fmt.Errorf("the purchase of run %s %w", p.Run, ErrOtherHead)
	case err == nil:
		check.Test, check.Tag = store.HasTag, stored.Tag
	case !errors.Is(err, store.ErrNotFound):
		return nil, err
	}
	seal, err := p.Seal(ctx, signer)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnsigned, err)
	}
	err = d.Records.Commit(ctx, []store.Check{check}, []store.Write{{Record: store.Record{Key: key, Tag: string(p.Head), Value: seal}}})
	if _, raced := errors.AsType[*store.CheckError](err); raced {
		return seal, nil // The other signature is as good.
	}
	return seal, err
}
