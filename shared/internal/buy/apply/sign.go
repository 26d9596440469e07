package apply

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/journal/durable"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// CheckedPurchase is [Store.Purchase], and also checks a finished journal against its signed head.
func (s *Store) CheckedPurchase(ctx context.Context, org string, basis *receipt.Basis) (*Purchase, error) {
	signed, err := durable.ReadHead(ctx, s.Records, store.Key{Org: org, Collection: headsCollection, ID: basis.Brief.Run})
	if err != nil {
		return nil, err
	}
	p, err := s.Purchase(ctx, org, basis)
	if err != nil {
		return nil, err
	}
	if p.State == receipt.Finished && !p.journal.Extends(signed) {
		return nil, fmt.Errorf("the purchase of run %s is not the one whose head was signed", p.Run)
	}
	p.signed = signed
	return p, nil
}

// ErrUnsigned means that the signer failed to sign a purchase's head.
var ErrUnsigned = errors.New("the receipts are not signed")

// SignReceipts signs and stores the head of a finished purchase, unless that has been done, and returns it.
// The head is nil if the purchase has not finished. If only storing it fails, it is returned with the error.
// A [Worker] has no signer: whoever can pay must not be able to sign.
func (s *Store) SignReceipts(ctx context.Context, org string, basis *receipt.Basis, signer sign.Signer) (_ *Purchase, head []byte, _ error) {
	for {
		p, err := s.CheckedPurchase(ctx, org, basis)
		if err != nil || p.State != receipt.Finished {
			return p, nil, err
		}
		if p.signed.Tag == string(p.Head) {
			return p, p.signed.Value, nil
		}
		head, err = p.SignHead(ctx, signer)
		if err != nil {
			return nil, nil, fmt.Errorf("%w: %w", ErrUnsigned, err)
		}
		err = p.journal.ReplaceHead(ctx, p.signed, head)
		if !checkFailed(err) {
			return p, head, err
		}
	}
}

// SignOrWarn is called when a purchase has finished or been settled. It only logs a failure to sign:
// the money has moved, so the person must still get the receipts, and making a bundle signs them too.
func (s *Store) SignOrWarn(ctx context.Context, org, run string, signer sign.Signer, log *slog.Logger) {
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	basis, err := s.acceptedBasis(ctx, org, run)
	if err == nil {
		_, _, err = s.SignReceipts(ctx, org, basis, signer)
	}
	if err != nil {
		log.WarnContext(ctx, "could not sign a purchase's receipts", "org", org, "run", run, "error", err)
	}
}
