package purchases

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Bundle writes a run's evidence, with its brief if it has one.
func (s *Service) Bundle(ctx context.Context, who auth.Principal, id string, to bundle.Sink) error {
	f, err := s.finished(ctx, who, id)
	if err != nil {
		return err
	}
	signed, err := s.Brief(ctx, who, id)
	if err != nil && !refusal.Is(err, refusal.NoBrief) {
		return err
	}
	if err := export.Write(ctx, f, signed, to); err != nil || signed == nil {
		return err
	}
	return s.bundleReceipts(ctx, who, signed, to)
}

// SignReceipts signs the receipts of a finished purchase that was left unsigned, by an earlier release or by a failure.
func (s *Service) SignReceipts(ctx context.Context, who auth.Principal, id string) error {
	basis, err := s.basis(ctx, who, id)
	if err == nil {
		_, _, err = s.signedPurchase(ctx, who.Org, basis)
	}
	return err
}

// signedPurchase returns a purchase and its signed head, even if a full disk keeps the head from being stored.
func (s *Service) signedPurchase(ctx context.Context, org string, basis *receipt.Basis) (*apply.Purchase, []byte, error) {
	p, head, err := s.journals().SignReceipts(ctx, org, basis, s.Signer)
	if err != nil && head != nil {
		s.Log.WarnContext(ctx, "could not store a purchase's signed head", "org", org, "run", p.Run, "error", err)
		err = nil
	}
	return p, head, err
}

// bundleReceipts adds a brief's purchase to its bundle, if there is one and it has finished.
func (s *Service) bundleReceipts(ctx context.Context, who auth.Principal, signed *brief.Signed, to bundle.Sink) error {
	basis, err := s.journals().Basis(ctx, who.Org, signed)
	if err != nil {
		return err
	}
	p, head, err := s.signedPurchase(ctx, who.Org, basis)
	switch {
	case refusal.Is(err, refusal.NotFound), err == nil && head == nil:
		return nil
	case errors.Is(err, apply.ErrUnsigned) && refusal.As(err) == nil:
		// On AWS a job may not sign, and the purchase may have finished since the job was started.
		s.Log.WarnContext(ctx, "could not sign a purchase's receipts", "org", who.Org, "run", signed.Run, "error", err)
		return refusal.New(refusal.NotReady, "The receipts of run %s have not been signed yet.", signed.Run).Then("Ask for the bundle again, which signs them.")
	case err != nil:
		return err
	}
	if p.CheckHead(head, signed.Key) != nil {
		// Only the brief's key can vouch for its receipts. If that was lost, the bundle goes without them.
		if key, err := s.Signer.Public(ctx); err != nil || key.Fingerprint() != signed.Signer.Fingerprint {
			return err
		}
	}
	worded, err := p.AsSigned(head)
	if err != nil {
		return err
	}
	receipts, err := canon.Marshal(worded)
	if err != nil {
		return err
	}
	for _, file := range []bundle.File{{Name: receipt.File, Data: receipts}, {Name: receipt.JournalFile, Data: p.Journal}, {Name: receipt.HeadFile, Data: head}} {
		w, err := to.Create(file.Name)
		if err == nil {
			_, err = w.Write(file.Data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Zip writes a run's bundle as a zip file.
func (s *Service) Zip(ctx context.Context, who auth.Principal, id string, w io.Writer) error {
	record, err := s.recordFor(ctx, who, policy.Read, id)
	if err != nil {
		return err
	}
	archive := bundle.NewZip(w, record.Created)
	if err := s.Bundle(ctx, who, id, archive); err != nil {
		return err
	}
	return archive.Close()
}

// ZipName returns the name under which a run's zip is downloaded.
func (s *Service) ZipName(ctx context.Context, who auth.Principal, id string) (string, error) {
	signed, err := s.Brief(ctx, who, id)
	switch {
	case err != nil && !refusal.Is(err, refusal.NoBrief):
		return "", err
	case signed != nil && !signed.RevokedAt.IsZero():
		return "rehearsal-" + id + "-REVOKED.zip", nil
	}
	return "rehearsal-" + id + ".zip", nil
}

// VerifyFile checks a purchase's brief or bundle, whether this service signed it, and whether it has been revoked here.
func (s RunKind) VerifyFile(ctx context.Context, org, name string, file *io.SectionReader) (audit.Verification, error) {
	own, err := s.Signer.Public(ctx)
	if err != nil {
		return audit.Verification{}, err
	}
	register := &audit.Register{Name: "this server", Lookup: func(b *brief.Signed) (time.Time, bool, error) {
		return RevokedAt(ctx, s.Records, org, b)
	}}
	return audit.File(name, file, file.Size(), audit.Options{Own: own, Now: s.Now(), Register: register})
}
