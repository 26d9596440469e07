package purchases

import (
	"context"
	"errors"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/approval"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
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
	// Presence, if set, shows at once that a purchase has lost its worker. Without it, that shows only after its journal has been
	// idle for a while.
	Presence Presence
}

// CanApply reports whether the operator has turned applying on.
func (s *Service) CanApply() bool { return s.config.Applying.Launch != nil }

func (s *Service) journals() *apply.Store {
	journals := &apply.Store{Records: s.Records, Evidence: s.Evidence, Now: s.Now, Cache: s.journalCache}
	if presence := s.config.Applying.Presence; presence != nil {
		journals.Idle = presence.Idle
	}
	return journals
}

// An Application asks that a run's accepted plan be applied.
type Application struct {
	BuyAgain bool `json:"buy_again,omitzero" doc:"Go on although another run has bought the same items for the same destination"`
	DryRun   bool `json:"dry_run,omitzero" doc:"Apply it to a sandbox, and store nothing"`
	// Conditions and Already are for a dry run.
	Conditions []string `json:"conditions,omitempty" maxItems:"100" doc:"For a dry run: JSON texts, each a request's condition or a list of them"`
	Already    []string `json:"already,omitempty" maxItems:"100" doc:"The same, for those that have struck before the first checkout"`
}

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
		// Without this, the purchase would show as interrupted between its first journal line and its worker's start.
		release := presence.Hold(who.Org, id)
		defer release()
	}
	var basis *receipt.Basis
	err := retryIfChanged(func() (err error) {
		basis, err = s.begin(ctx, who, id, a.BuyAgain)
		return err
	})
	if err != nil {
		return nil, failedBeforeLaunch(id, err)
	}
	return s.launchWorker(ctx, who, basis)
}

// launchWorker starts a worker for a purchase that has begun, unless it has finished, and returns the receipts so far.
func (s *Service) launchWorker(ctx context.Context, who auth.Principal, basis *receipt.Basis) (*receipt.Receipts, error) {
	before, err := s.journals().Purchase(ctx, who.Org, basis)
	if err != nil {
		return nil, failedBeforeLaunch(basis.Brief.Run, err)
	}
	if before.State != receipt.Finished {
		if err := s.config.Applying.Launch(ctx, who.Org, basis.Brief.Run); err != nil {
			return nil, s.failedAfterLaunch(ctx, who.Org, basis, before.Facts.Facts, err)
		}
	}
	r, err := s.receipts(ctx, who, basis)
	if err != nil {
		return nil, s.failedAfterLaunch(ctx, who.Org, basis, before.Facts.Facts, err)
	}
	return r, nil
}

// begin makes the one commit that begins a purchase, unless it has been made.
func (s *Service) begin(ctx context.Context, who auth.Principal, id string, again bool) (*receipt.Basis, error) {
	signed, grant, err := s.grant(ctx, who, id)
	if err != nil {
		return nil, err
	}
	right, err := s.authority().RightToApply(ctx, who, grant)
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
	basis, err := s.journals().Basis(ctx, who.Org, signed)
	if err != nil {
		return nil, err
	}
	atTerminal := s.config.Applying.AtTerminal
	switch {
	case !right.Begun:
		err = s.journals().Begin(ctx, who.Org, basis, apply.BeginOptions{By: who.Name, BuyAgain: again, AtTerminal: atTerminal, Checks: right.Checks, Writes: right.Writes})
	case !atTerminal:
		err = s.journals().Adopt(ctx, apply.Ref{Org: who.Org, Run: id})
	}
	return basis, err
}

func (s *Service) basis(ctx context.Context, who auth.Principal, id string) (*receipt.Basis, error) {
	signed, err := s.Brief(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return s.journals().Basis(ctx, who.Org, signed)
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
		Enabled: s.CanApply(), Begun: !history.Applied.IsZero(), Forecast: apply.Foresee(basis, s.config.Applying.Wallet),
		Currency: basis.Snapshot.Currency.Code, CurrencyDigits: basis.Snapshot.Currency.Digits,
	}, nil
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
	p, err := s.journals().CheckedPurchase(ctx, who.Org, basis)
	if err != nil {
		return nil, err
	}
	if p.State == receipt.Finished {
		apply.NoteOverlaps(p.Receipts, s.overlaps(ctx, who.Org, p.Run))
	}
	return p.Receipts, nil
}

// retryIfChanged calls commit again, a few times, while the records that it read change before it can commit.
func retryIfChanged(commit func() error) error {
	const maxTries = 5
	err := commit()
	for tries := 1; errors.Is(err, apply.ErrMoved) && tries < maxTries; tries++ {
		err = commit()
	}
	return err
}

// grant returns a run's brief, and what it allows.
func (s *Service) grant(ctx context.Context, who auth.Principal, id string) (*brief.Signed, approval.Grant, error) {
	signed, err := s.Brief(ctx, who, id)
	if err != nil {
		return nil, approval.Grant{}, err
	}
	record, err := s.record(ctx, who.Org, id)
	if err != nil {
		return nil, approval.Grant{}, err
	}
	return signed, approval.Grant{
		Run: id, PlanHash: signed.PlanHash, Approvals: signed.Approvals, Signer: signed.Signer.Fingerprint,
		Stakes:  s.seating(record, signed.Currency, signed.Results.Cap).Stakes,
		Expires: signed.ExpiresAt, ExpiryKey: s.expiryKey(record, signed.PlanHash, signed.ExpiresAt),
	}, nil
}

func (s *Service) authority() approval.Authority {
	return approval.Authority{Rules: s.Rules, Decisions: s.decisions, Signer: s.Signer, Now: s.Now}
}

// expiryKey names the record that expires when a plan does: the run's, unless the plan expires earlier and has its own.
func (s *Service) expiryKey(record run.Run, plan canon.Hash, expires time.Time) store.Key {
	if expires.Before(record.Expires) {
		return s.evidence(record.Org, record.ID).PlanExpiry(plan)
	}
	return run.Key(record.Org, record.ID)
}
