package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use: "cancel RUN", Short: "Cancel a run that has not finished", Args: cobra.ExactArgs(1),
		Long: "Stop a rehearsal, whichever process is working on it. It never touches a decision or an order.\n" +
			"The exit status is 1 if the run had finished or failed already.",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			run, err := a.Backend.Cancel(ctx, a.Who, args[0])
			if err != nil {
				return err
			}
			if run.Status != runs.Cancelled {
				return a.tooLateToCancel(run)
			}
			return a.Print(run, func() {
				a.Out.Line("%s", run.Failure.Message)
				a.Out.Line("To rehearse it after all: %s", a.Command("again", run.ID))
			})
		}),
	}
}

// tooLateToCancel refuses to cancel a run that has ended, and suggests the command that the user may have meant.
func (a *app) tooLateToCancel(run service.Run) error {
	if run.Status == runs.Failed {
		return refusal.New(refusal.AlreadyEnded, "Run %s has failed already, so there is nothing to cancel.", run.ID).Then("To see why: %s", a.Command("show", run.ID))
	}
	why := refusal.New(refusal.AlreadyEnded, "Run %s has finished already, so nothing was cancelled.", run.ID)
	switch run.Status {
	case runs.Open, runs.Awaiting:
		return why.Then("To turn its plans down: %s", a.Command("decline", run.ID))
	case runs.Accepted:
		return why.Then("Its plan is accepted. To take your approval back: %s", a.Command("revoke", run.ID))
	case runs.Applied:
		return why.Then("Its purchase has begun, and only a supplier can cancel an order. To see the orders: %s", a.Command("receipts", run.ID))
	default:
		return why.Then("To see where it stands: %s", a.Command("show", run.ID))
	}
}
