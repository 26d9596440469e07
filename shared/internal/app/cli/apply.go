package cli

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// applyBackend is the part of a backend that applies plans.
type applyBackend interface {
	Apply(ctx context.Context, who auth.Principal, id string, a service.Application) (*receipt.Receipts, error)
	Receipts(ctx context.Context, who auth.Principal, id string) (*receipt.Receipts, error)
	Settle(ctx context.Context, who auth.Principal, id string, finding apply.Settlement) (*receipt.Receipts, error)
}

func (a *app) applyCommands() []*cobra.Command {
	return []*cobra.Command{a.applyCommand(), a.receiptsCommand(), a.settleCommand(), a.sandboxCommand()}
}

// configureApply adds to the options with which a home is about to be opened.
// A server applies only if it is told to, which is for serve to say.
func (a *app) configureApply(o *home.Options) error {
	if !o.Serving {
		adjust(o, home.ApplyAtOnce(os.Getenv))
	}
	return nil
}

func (a *app) applyCommand() *cobra.Command {
	var application service.Application
	cmd := &cobra.Command{
		Use: "apply RUN", Short: "Buy a run's accepted plan, exactly once", Args: cobra.ExactArgs(1),
		Long: "Order the accepted plan from its merchants, and print a receipt for each order. This spends money.\n" +
			ucp.EnvToken + " is the payment token; without one, each receipt has a link at which to pay.\n" +
			"Running it again carries on where it was cut off, and never pays twice.\n" +
			"The exit status is 0 only if everything is bought.",
		Example: `  rehearsal apply RUN --dry-run --condition '{"kind": "stock_out"}'` + "\n  rehearsal apply RUN",
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			r, err := a.applyToEnd(ctx, c, args[0], application)
			if err != nil && ctx.Err() != nil && !application.DryRun {
				return refusal.New(refusal.Cancelled, "Applying was interrupted, and orders may have been paid.").
					Then("Carry on with: %s", a.command("apply", args[0]))
			}
			if err == nil {
				err = a.printReceipts(r)
			}
			if err == nil && !r.Bought {
				return errNo
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&application.DryRun, "dry-run", false, "apply it to a sandbox, in which every supplier takes orders; nothing is sent or stored")
	cmd.Flags().BoolVar(&application.BuyAgain, "buy-again", false, "go on although another run has bought the same items for the same destination")
	conditionFlags(cmd, &application.Conditions, &application.Already)
	return cmd
}

// applyToEnd applies a run, and follows a server's worker until it has finished.
func (a *app) applyToEnd(ctx context.Context, c client, id string, application service.Application) (*receipt.Receipts, error) {
	slow := time.NewTicker(3 * time.Second)
	defer slow.Stop()
	done, told := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(told)
		for {
			select {
			case <-slow.C:
				newPrinter(a.Stderr).styled(faint, "Waiting for a merchant, or for a call that may still be on its way.")
				slow.Reset(15 * time.Second)
			case <-done:
				return
			}
		}
	}()
	defer func() { close(done); <-told }()

	r, err := c.Apply(ctx, c.who, id, application)
	// A purchase that was cut off reads as interrupted until its new worker has written.
	for began := time.Now(); err == nil && r.State != receipt.Finished; {
		if r.State == receipt.Interrupted && time.Since(began) > time.Minute {
			return nil, refusal.New(refusal.RunFailed, "The server has stopped applying run %s; its log has the cause.", id).Then("Apply again to carry on.")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(50*time.Millisecond+time.Since(began)/10, 2*time.Second)):
		}
		r, err = c.Receipts(ctx, c.who, id)
	}
	return r, err
}

func (a *app) receiptsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "receipts RUN", Short: "Show what became of a plan that was applied", Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			r, err := c.Receipts(ctx, c.who, args[0])
			if err != nil {
				return err
			}
			return a.printReceipts(r)
		}),
	}
}

func (a *app) printReceipts(r *receipt.Receipts) error {
	return a.print(r, func(out *printer) {
		if r.DryRun {
			out.styled(faint, "This is a dry run: no merchant was reached, and nothing is stored.")
		}
		out.styled(strong, "%s", r.Says)
		out.line("Plan %s of run %s, approved by %s and applied by %s at %s.", r.Plan, r.Run, doc.List(r.Approvers), r.AppliedBy, stamp(r.BeganAt))
		if r.State != receipt.Finished {
			return
		}
		figures := func(predicted, actual receipt.Figures, first ...string) []string {
			return append(first, r.Money().Format(predicted.Spend), r.Money().Format(actual.Spend), arrival(predicted), arrival(actual))
		}
		var rows []row
		var details, next []string
		for _, one := range r.Receipts {
			style := bad
			switch one.Outcome {
			case merchant.Applied:
				style = good
			case merchant.Undone, merchant.HandedOver:
				style = plain
			case merchant.Unknown:
				next = append(next, a.command("settle --paid", r.Run, string(one.Order)), a.command("settle --not-paid", r.Run, string(one.Order)))
			}
			rows = append(rows, row{style, figures(one.Predicted, one.Actual, string(one.Order), one.Supplier, string(one.Outcome))})
			details = append(details, receiptLines(one)...)
		}
		out.gap()
		out.table([]string{"Order", "Supplier", "Outcome", "Predicted ", "Paid ", "Predicted arrival", "Promised"},
			append(rows, row{strong, figures(r.Predicted, r.Actual, "In all", "", "")}))
		out.section("Receipts", details)
		if slices.ContainsFunc(r.Receipts, func(one receipt.Receipt) bool { return one.Reason == merchant.NoToken }) {
			next = append(next, "Pay at the link; or set REHEARSAL_PAYMENT_TOKEN, and apply a new run with --buy-again.")
		} else if !r.Bought && len(next) == 0 {
			next = append(next, "Applying this run again sends nothing. To try again, rehearse and accept a new one.")
		}
		if !r.DryRun {
			out.section("Next", append(next, "Save the rehearsal, the approval and the purchase as one file that anyone can verify:", "  "+a.command("brief --out purchase.zip", r.Run)))
		}
	})
}

func arrival(f receipt.Figures) string {
	if f.Arrival.IsZero() {
		return "-"
	}
	return f.Arrival.Format("Mon 2 Jan 2006 15:04")
}

func receiptLines(one receipt.Receipt) []string {
	lines := []string{string(one.Order) + ": " + one.Says}
	if one.Ref != "" && one.Outcome != merchant.Held && one.Outcome != merchant.Undone {
		lines = append(lines, "  "+one.Supplier+" knows it as "+one.Ref)
	}
	if one.Link != "" {
		return append(lines, "  "+one.Link)
	}
	for _, goods := range one.Goods {
		if goods.URL != "" && one.Outcome == merchant.HandedOver {
			lines = append(lines, "  "+goods.URL)
		}
	}
	return lines
}
