package service

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// ApplyConfig is how a service applies plans. With the zero value it applies none.
type ApplyConfig struct {
	// Ready, if set, says why no purchase should begin.
	Ready func() error
	// Launch has a worker carry on a purchase that has begun. It may be called
	// any number of times, and may return before or after the worker ends.
	Launch func(ctx context.Context, org, run string) error
	// AtTerminal means that Launch pays with the caller's own tokens, and stops when they do.
	AtTerminal bool
	// Wallet, if set, has the workers' tokens. It serves only to say beforehand which suppliers have none.
	Wallet *ucp.Wallet
	// Presence, if set, shows at once that a purchase has lost its worker. Without it, only a long silence does.
	Presence Presence
}

// CanApply reports whether the operator has turned applying on.
func (s *Service) CanApply() bool { return s.config.Applying.Launch != nil }

func (s *Service) purchases() *apply.Desk {
	desk := &apply.Desk{Records: s.config.Records, Evidence: s.config.Evidence, Now: s.Now}
	if presence := s.config.Applying.Presence; presence != nil {
		desk.Idle = presence.Idle
	}
	return desk
}

// An Application asks that a run's accepted plan be applied.
type Application struct {
	BuyAgain bool `json:"buy_again,omitzero" doc:"Go on although another run has bought the same items for the same destination"`
	DryRun   bool `json:"dry_run,omitzero" doc:"Apply it to a sandbox, and store nothing"`
	// Conditions and Already are for a dry run.
	Conditions []string `json:"conditions,omitempty" maxItems:"100" doc:"For a dry run: JSON texts, each a request's condition or a list of them"`
	Already    []string `json:"already,omitempty" maxItems:"100" doc:"The same, for those that have struck before the first checkout"`
}

// maxBeginnings bounds the tries to begin a purchase whose run keeps changing.
const maxBeginnings = 5

// Apply begins to buy a run's accepted plan, or resumes doing so, and returns
// the receipts so far. Once the purchase has finished it sends nothing.
func (s *Service) Apply(ctx context.Context, who auth.Principal, id string, a Application) (*receipt.Receipts, error) {
	if a.DryRun {
		return s.dryRun(ctx, who, id, a)
	}
	if len(a.Conditions)+len(a.Already) > 0 {
		return nil, refusal.New(refusal.InvalidInput, "A condition cannot be put on real merchants.").Then("Ask for a dry run, or give it to rehearsal sandbox.")
	}
	if presence := s.config.Applying.Presence; presence != nil && s.CanApply() {
		// Otherwise the purchase would read as cut off between its first line and its worker's start.
		release := presence.Hold(who.Org, id)
		defer release()
	}
	basis, err := s.begin(ctx, who, id, a.BuyAgain)
	for tries := 1; errors.Is(err, apply.ErrMoved) && tries < maxBeginnings; tries++ {
		basis, err = s.begin(ctx, who, id, a.BuyAgain)
	}
	if err != nil {
		return nil, unsent(id, err)
	}
	return s.carryOn(ctx, who, basis)
}

// carryOn launches a worker for a purchase that has begun, unless it has finished.
func (s *Service) carryOn(ctx context.Context, who auth.Principal, basis *receipt.Basis) (*receipt.Receipts, error) {
	before, err := s.purchases().Purchase(ctx, who.Org, basis)
	if err != nil {
		return nil, unsent(basis.Brief.Run, err)
	}
	if before.State != receipt.Finished {
		if err := s.config.Applying.Launch(ctx, who.Org, basis.Brief.Run); err != nil {
			return nil, s.cutOff(ctx, who.Org, basis, before.Facts.Facts, err)
		}
	}
	r, err := s.receipts(ctx, who, basis)
	if err != nil {
		return nil, s.cutOff(ctx, who.Org, basis, before.Facts.Facts, err)
	}
	return r, nil
}

// begin makes the one commit that begins a purchase, unless it has been made.
func (s *Service) begin(ctx context.Context, who auth.Principal, id string, again bool) (*receipt.Basis, error) {
	m, err := s.mandate(ctx, who, id)
	switch {
	case err != nil:
	case !s.CanApply():
		err = refusal.New(refusal.Disabled, "Applying is off on this server.").Then("Its operator can turn it on. A dry run works without that.")
	case s.config.Applying.Ready != nil:
		err = s.config.Applying.Ready()
	}
	if err != nil {
		return nil, err
	}
	basis, err := s.purchases().Basis(ctx, who.Org, m.brief)
	if err != nil {
		return nil, err
	}
	atTerminal := s.config.Applying.AtTerminal
	switch {
	case m.begun.IsZero():
		err = s.purchases().Begin(ctx, who.Org, basis, apply.Opening{By: who.Name, BuyAgain: again, AtTerminal: atTerminal, Checks: m.checks, Writes: m.writes})
	case !atTerminal:
		err = s.purchases().Adopt(ctx, apply.Ref{Org: who.Org, Run: id})
	}
	return basis, err
}

func (s *Service) basis(ctx context.Context, who auth.Principal, id string) (*receipt.Basis, error) {
	signed, err := s.Brief(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return s.purchases().Basis(ctx, who.Org, signed)
}

func (s *Service) dryRun(ctx context.Context, who auth.Principal, id string, a Application) (*receipt.Receipts, error) {
	basis, err := s.basis(ctx, who, id)
	if err != nil {
		return nil, err
	}
	var o sandbox.Options
	if err := o.SetConditions(basis.Snapshot, a.Conditions, a.Already); err != nil {
		return nil, err
	}
	r, err := apply.DryRun(ctx, basis, who.Name, s.Now(), o)
	if err != nil {
		return nil, err
	}
	apply.NoteHandOvers(r, basis, s.config.Applying.Wallet)
	return r, nil
}

// An Outlook is what applying a run would do.
type Outlook struct {
	Enabled bool `json:"enabled" doc:"Whether this server orders from real merchants"`
	Begun   bool `json:"begun" doc:"Whether the run's purchase has begun"`
	apply.Forecast
	Currency       string `json:"currency"`
	CurrencyDigits int    `json:"currency_digits"`
}

// Outlook says which of an accepted plan's orders applying would hand over to a person. It reaches no merchant.
func (s *Service) Outlook(ctx context.Context, who auth.Principal, id string) (Outlook, error) {
	basis, err := s.basis(ctx, who, id)
	if err != nil {
		return Outlook{}, err
	}
	history, err := s.decisions.History(ctx, who.Org, id)
	if err != nil {
		return Outlook{}, err
	}
	return Outlook{
		Enabled: s.CanApply(), Begun: !history.Closed.IsZero(), Forecast: apply.Foresee(basis, s.config.Applying.Wallet),
		Currency: basis.Snapshot.Currency.Code, CurrencyDigits: basis.Snapshot.Currency.Digits,
	}, nil
}

// purchase returns a purchase, with its signed head if it has finished.
func (s *Service) purchase(ctx context.Context, who auth.Principal, basis *receipt.Basis) (*apply.Purchase, []byte, error) {
	for tries := 1; ; tries++ {
		p, err := s.purchases().Purchase(ctx, who.Org, basis)
		if err != nil || p.State != receipt.Finished {
			return p, nil, err
		}
		seal, err := s.purchases().Seal(ctx, p, s.config.Signer)
		if errors.Is(err, apply.ErrOtherHead) && tries < 3 {
			continue // A settlement may have been added, and signed, since the journal was read.
		}
		if err != nil && seal != nil {
			// A full disk must not hide the receipts. The next reader signs them again.
			s.config.Log.WarnContext(ctx, "could not store a purchase's signed head", "org", who.Org, "run", p.Run, "error", err)
			err = nil
		}
		return p, seal, err
	}
}

// Receipts returns what has become of a run's brief. It starts nothing.
func (s *Service) Receipts(ctx context.Context, who auth.Principal, id string) (*receipt.Receipts, error) {
	basis, err := s.basis(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return s.receipts(ctx, who, basis)
}

func (s *Service) receipts(ctx context.Context, who auth.Principal, basis *receipt.Basis) (*receipt.Receipts, error) {
	p, _, err := s.purchase(ctx, who, basis)
	if err != nil {
		return nil, err
	}
	if p.State == receipt.Finished {
		apply.NoteOverlaps(p.Receipts, s.overlaps(ctx, who.Org, p.Run))
	}
	return p.Receipts, nil
}

// bundleReceipts adds a brief's purchase to its bundle, if there is one and it has finished.
func (s *Service) bundleReceipts(ctx context.Context, who auth.Principal, signed *brief.Signed, to bundle.Sink) error {
	basis, err := s.purchases().Basis(ctx, who.Org, signed)
	if err != nil {
		return err
	}
	p, seal, err := s.purchase(ctx, who, basis)
	switch {
	case refusal.Is(err, refusal.NotFound), err == nil && seal == nil:
		return nil
	case errors.Is(err, apply.ErrUnsigned):
		// In a deployment, the function that zips may not sign.
		return refusal.New(refusal.NotReady, "The receipts of run %s have not been signed yet.", signed.Run).Then("Open them, which signs them, and ask for the bundle again.")
	case err != nil:
		return err
	}
	if p.CheckSeal(seal, signed.Key) != nil {
		// Only the brief's key can vouch for its receipts. If that was lost, the bundle goes without them.
		if key, err := s.PublicKey(ctx); err != nil || key.Fingerprint() != signed.Signer.Fingerprint {
			return err
		}
	}
	sealed, err := p.AsSealed(seal)
	if err != nil {
		return err
	}
	receipts, err := canon.Marshal(sealed)
	if err != nil {
		return err
	}
	for _, file := range []bundle.File{{Name: receipt.File, Data: receipts}, {Name: receipt.JournalFile, Data: p.Journal}, {Name: receipt.SealFile, Data: seal}} {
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

// ReadRequest reads a request and its catalogs as a rehearsal would, and stores nothing.
func (s *Service) ReadRequest(ctx context.Context, who auth.Principal, sub Submission) (*doc.Snapshot, error) {
	if err := s.allow(who, policy.Rehearse); err != nil {
		return nil, err
	}
	frozen, err := intake.Freeze(ctx, intake.Input{Recall: s.recall(who), Name: sub.Name, Data: sub.Request, Now: s.Now(), Timezone: s.config.Timezone, Open: s.opener(who, sub).open})
	if err != nil {
		return nil, err
	}
	return frozen.Snapshot, nil
}
