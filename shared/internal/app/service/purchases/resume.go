package purchases

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Presence knows which purchases have a worker that is alive, in any process that shares the stores.
type Presence interface {
	// Hold says that this process is working on a purchase, until release is called or the process ends.
	Hold(org, run string) (release func())
	// Idle reports whether it is certain that nobody holds a purchase.
	Idle(org, run string) bool
}

// ResumePurchases launches a worker for each of a server's purchases that has none, as after a crash.
// With applying off it does nothing. orgs lists the organisations that have records in a collection.
func (s *Service) ResumePurchases(ctx context.Context, orgs func(ctx context.Context, collection string) ([]string, error)) error {
	if !s.CanApply() {
		return nil
	}
	journals := s.journals()
	// Neither a full disk nor one purchase must keep the others from carrying on.
	failure := journals.IndexEarlier(ctx, orgs)
	unfinished, err := journals.Unfinished(ctx)
	failure = errors.Join(failure, err)
	for _, p := range unfinished {
		if journals.Idle == nil || journals.Idle(p.Org, p.Run) {
			failure = errors.Join(failure, s.config.Applying.Launch(ctx, p.Org, p.Run))
		}
	}
	return failure
}

// An ApplyError is a failure to apply a plan. Why is for the person, and says what
// was paid. Cause may name the machine's files, so a server only logs it.
type ApplyError struct {
	Why   *refusal.Error
	Cause error
}

func (e *ApplyError) Error() string { return e.Why.Message + " The cause: " + e.Cause.Error() }

func (e *ApplyError) Unwrap() []error { return []error{e.Why, e.Cause} }

// failedBeforeLaunch returns the error of an attempt that failed before any worker started. A refusal stays as it is.
func failedBeforeLaunch(run string, cause error) error {
	if refusal.As(cause) != nil {
		return cause
	}
	why := refusal.New(refusal.Internal, "This attempt to apply run %s failed before it sent anything to a merchant.", run)
	return &ApplyError{why.Then(apply.CarryOn), cause}
}

// failedAfterLaunch returns the error of a purchase whose worker failed, or could not be reached. It says what was paid: as the
// worker reported it, or else by the journal, or else as it was before the launch.
func (s *Service) failedAfterLaunch(ctx context.Context, org string, basis *receipt.Basis, before *receipt.Facts, cause error) error {
	run, currency := basis.Brief.Run, basis.Snapshot.Currency
	var paid string
	if known, ok := errors.AsType[*apply.CutOffError](cause); ok {
		paid = known.Facts.SayPaid(currency)
	} else if p, err := s.readDespiteCancel(ctx, org, basis); err == nil {
		paid = p.Facts.SayPaid(currency)
	} else {
		paid = "Its journal cannot be read, so more may be paid than it last showed. " + before.SayPaid(currency)
	}
	why := refusal.New(refusal.Internal, "Applying run %s failed. %s", run, paid)
	if ctx.Err() != nil {
		why = refusal.New(refusal.Cancelled, "Applying run %s was interrupted. %s", run, paid)
	}
	return &ApplyError{why.Then(apply.CarryOn), cause}
}

// readDespiteCancel reads a purchase even if ctx has just ended.
func (s *Service) readDespiteCancel(ctx context.Context, org string, basis *receipt.Basis) (*apply.Purchase, error) {
	ctx, cancel := store.Detached(ctx)
	defer cancel()
	return s.journals().Purchase(ctx, org, basis)
}
