package cli

import (
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// applyFailure words the failure of the apply command, so that it says what is known to be paid and how to carry on.
// last is the receipts as they were last heard, or nil. A refusal to begin stays as it is.
func (a *app) applyFailure(ctx context.Context, run string, last *receipt.Receipts, err error) error {
	failure, explained := errors.AsType[*service.ApplyError](err)
	heard := "Orders may have been paid."
	if last != nil {
		heard = "The last word was: " + last.Says
	}
	why := refusal.As(err)
	switch {
	case explained && failure.Why.Code == refusal.Cancelled:
		why = refusal.New(refusal.Cancelled, "%s", failure.Why.Message)
	case explained:
		why = refusal.New(failure.Why.Code, "%s The cause: %v.", failure.Why.Message, failure.Cause)
	case ctx.Err() != nil:
		why = refusal.New(refusal.Cancelled, "Applying was interrupted. %s", heard)
	case why == nil:
		why = refusal.New(refusal.Internal, "Applying run %s failed: %v. %s", run, err, heard)
	case last != nil || why.Code == refusal.Unavailable:
		why = refusal.New(why.Code, "%s %s", why.Message, heard)
	default:
		return err
	}
	return why.Then("Apply again to carry on; nothing is paid twice: %s", a.command("apply", run))
}
