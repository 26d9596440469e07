package buy

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) applyCommand() *cobra.Command {
	var application purchases.Application
	cmd := &cobra.Command{
		Use: "apply RUN", Short: "Buy a run's accepted plan, exactly once", Args: cobra.ExactArgs(1),
		Long: "Order the accepted plan from its merchants, and print a receipt for each order. This spends money.\n" +
			ucp.EnvToken + " is the payment token; without one, each receipt has a link at which to pay.\n" +
			ucp.EnvHandler + " names the token's payment handler, for a checkout that offers several.\n" +
			"A shop that ships is paid only if the request has a full destination.\n" +
			"Running it again carries on where it was cut off, and never pays twice.\n" +
			"The exit status is 0 only if everything is bought.",
		Example: `  rehearsal apply RUN --dry-run --condition '{"kind": "stock_out"}'` + "\n  rehearsal apply RUN",
		RunE: func(cmd *cobra.Command, args []string) error {
			var r *receipt.Receipts
			err := a.Connected(func(ctx context.Context, args []string) (err error) {
				if !application.DryRun {
					a.announcePurchase(ctx, args[0])
				}
				if r, err = a.applyAndWait(ctx, args[0], application); err != nil {
					return err
				}
				return a.printReceipts(ctx, r)
			})(cmd, args)
			switch {
			case err != nil && !application.DryRun:
				return a.applyFailure(cmd.Context(), args[0], r, err)
			case err == nil && !r.Bought:
				return session.ErrNo
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&application.DryRun, "dry-run", false, "apply it to a sandbox, in which every supplier takes orders; nothing is sent or stored")
	cmd.Flags().BoolVar(&application.BuyAgain, "buy-again", false, "go on although another run has bought the same items for the same destination")
	conditionFlags(cmd, &application.Conditions, &application.Already)
	return cmd
}

// announcePurchase says, before a purchase begins, where its goods go and which orders will be left to a person.
// It ignores errors, since applying then fails for the same cause and reports it.
func (a *app) announcePurchase(ctx context.Context, id string) {
	outlook, err := a.Backend.Outlook(ctx, a.Who, id)
	if err != nil || outlook.Begun || !outlook.Enabled {
		return
	}
	a.Err.Lines("Deliver to: ", outlook.Destination)
	a.Err.Lines("", outlook.Says)
	for _, h := range outlook.HandOver {
		a.Err.Line("  %s", h.Says)
	}
}

// applyAndWait applies a run, and waits until the purchase has finished.
// With an error, it returns the last receipts that it read, if any.
func (a *app) applyAndWait(ctx context.Context, id string, application purchases.Application) (*receipt.Receipts, error) {
	var reminders sync.WaitGroup
	defer reminders.Wait()
	done := make(chan struct{})
	defer close(done)
	reminders.Go(func() {
		for wait := 3 * time.Second; ; wait = 15 * time.Second {
			select {
			case <-time.After(wait):
				a.Err.Faint("Waiting for a merchant, or for a call that may still be on its way.")
			case <-done:
				return
			}
		}
	})
	r, err := a.Backend.Apply(ctx, a.Who, id, application)
	if err != nil {
		return nil, err
	}
	if r.State == receipt.Finished {
		return r, nil
	}
	return a.awaitPurchase(ctx, r)
}

// awaitPurchase polls a purchase's receipts until it has finished, or the server's worker has stopped.
func (a *app) awaitPurchase(ctx context.Context, r *receipt.Receipts) (*receipt.Receipts, error) {
	began := time.Now()
	err := pause.Poll(ctx, 50*time.Millisecond, 2*time.Second, func() (bool, error) {
		wasApplying := r.State == receipt.Applying
		next, err := a.Backend.Receipts(ctx, a.Who, r.Run)
		if err != nil {
			return false, err
		}
		r = next
		// A resumed purchase reads as interrupted until its new worker first writes, so it gets a minute to start.
		if r.State == receipt.Interrupted && (wasApplying || time.Since(began) > time.Minute) {
			return false, refusal.New(refusal.RunFailed, "The server has stopped applying run %s; its log has the cause.", r.Run)
		}
		return r.State == receipt.Finished, nil
	})
	return r, err
}

// applyFailure rewrites an error to say what is known to be paid and how to carry on.
// last is the last receipts that were read, or nil. A refusal to begin stays as it is.
func (a *app) applyFailure(ctx context.Context, run string, last *receipt.Receipts, err error) error {
	failure, explained := errors.AsType[*purchases.ApplyError](err)
	paid := "Orders may have been paid."
	if last != nil {
		paid = "The last word was: " + last.Says
	}
	why := refusal.As(err)
	switch {
	case explained && failure.Why.Code == refusal.Cancelled:
		why = refusal.New(refusal.Cancelled, "%s", failure.Why.Message)
	case explained:
		why = refusal.New(failure.Why.Code, "%s The cause: %v.", failure.Why.Message, failure.Cause)
	case ctx.Err() != nil:
		why = refusal.New(refusal.Cancelled, "Applying was interrupted. %s", paid)
	case why == nil:
		why = refusal.New(refusal.Internal, "Applying run %s failed: %v. %s", run, err, paid)
	case last != nil || why.Code == refusal.Unavailable:
		why = refusal.New(why.Code, "%s %s", why.Message, paid)
	default:
		return err
	}
	return why.Then("Apply again to carry on; nothing is paid twice: %s", a.Command("apply", run))
}
