package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// applyBackend is the part of a backend that applies plans.
type applyBackend interface {
	Apply(ctx context.Context, who auth.Principal, id string, a service.Application) (*receipt.Receipts, error)
	Receipts(ctx context.Context, who auth.Principal, id string) (*receipt.Receipts, error)
	Outlook(ctx context.Context, who auth.Principal, id string) (service.Outlook, error)
	Settle(ctx context.Context, who auth.Principal, id string, finding apply.Settlement) (*receipt.Receipts, error)
	GiveUp(ctx context.Context, who auth.Principal, id string) (service.Run, error)
}

func (a *app) applyCommands() []*cobra.Command {
	return []*cobra.Command{a.applyCommand(), a.receiptsCommand(), a.settleCommand(), a.giveUpCommand(), a.sandboxCommand()}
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
			ucp.EnvHandler + " names the token's payment handler, for a checkout that offers several.\n" +
			"A shop that ships is paid only if the request has a full destination.\n" +
			"Running it again carries on where it was cut off, and never pays twice.\n" +
			"The exit status is 0 only if everything is bought.",
		Example: `  rehearsal apply RUN --dry-run --condition '{"kind": "stock_out"}'` + "\n  rehearsal apply RUN",
		RunE: func(cmd *cobra.Command, args []string) error {
			var r *receipt.Receipts
			err := a.connected(func(ctx context.Context, c client, args []string) (err error) {
				if !application.DryRun {
					a.warnOfHandOvers(ctx, c, args[0])
				}
				if r, err = a.applyToEnd(ctx, c, args[0], application); err != nil {
					return err
				}
				return a.printReceipts(ctx, c, r)
			})(cmd, args)
			switch {
			case err != nil && !application.DryRun:
				return a.applyFailure(cmd.Context(), args[0], r, err)
			case err == nil && !r.Bought:
				return errNo
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&application.DryRun, "dry-run", false, "apply it to a sandbox, in which every supplier takes orders; nothing is sent or stored")
	cmd.Flags().BoolVar(&application.BuyAgain, "buy-again", false, "go on although another run has bought the same items for the same destination")
	conditionFlags(cmd, &application.Conditions, &application.Already)
	return cmd
}

// warnOfHandOvers says, before a purchase begins, where its goods go and which of its orders will be left to a person.
// If that cannot be found out, applying fails for the same cause and reports it.
func (a *app) warnOfHandOvers(ctx context.Context, c client, id string) {
	outlook, err := c.Outlook(ctx, c.who, id)
	if err != nil || outlook.Begun || !outlook.Enabled {
		return
	}
	out := newPrinter(a.Stderr)
	if outlook.Destination != "" {
		out.line("Deliver to: %s", outlook.Destination)
	}
	if outlook.Says != "" {
		out.line("%s", outlook.Says)
	}
	for _, h := range outlook.HandOver {
		out.line("  %s", h.Says)
	}
}

// applyToEnd applies a run, and follows a server's worker until it has finished.
// With an error it returns the receipts as they were last heard, if they were.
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
	if err != nil {
		return nil, err
	}
	return follow(ctx, c, r)
}

// follow asks for a purchase's receipts until it has finished, or its worker has stopped.
func follow(ctx context.Context, c client, r *receipt.Receipts) (*receipt.Receipts, error) {
	began, seenWorking := time.Now(), false
	for r.State != receipt.Finished {
		// A purchase that has long been silent reads as interrupted until its new worker has written.
		if r.State == receipt.Interrupted && (seenWorking || time.Since(began) > time.Minute) {
			return r, refusal.New(refusal.RunFailed, "The server has stopped applying run %s; its log has the cause.", r.Run)
		}
		seenWorking = r.State == receipt.Applying
		select {
		case <-ctx.Done():
			return r, ctx.Err()
		case <-time.After(min(50*time.Millisecond+time.Since(began)/10, 2*time.Second)):
		}
		next, err := c.Receipts(ctx, c.who, r.Run)
		if err != nil {
			return r, err
		}
		r = next
	}
	return r, nil
}

func (a *app) receiptsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "receipts RUN", Short: "Show what became of a plan that was applied", Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			r, err := c.Receipts(ctx, c.who, args[0])
			if err != nil {
				return err
			}
			return a.printReceipts(ctx, c, r)
		}),
	}
}

func (a *app) printReceipts(ctx context.Context, c client, r *receipt.Receipts) error {
	return a.print(r, func(out *printer) {
		if r.DryRun {
			out.styled(faint, "This is a dry run: no merchant was reached, and nothing is stored.")
		}
		says, whole := wholePurchase(ctx, c, r)
		out.styled(strong, "%s", says)
		begun := "applied"
		if r.ByHand {
			begun = "first recorded as ordered by hand"
		}
		out.line("Plan %s of run %s, approved by %s and %s by %s at %s.", r.Plan, r.Run, words.List(r.Approvers), begun, r.AppliedBy, stamp(r.BeganAt))
		if r.State != receipt.Finished {
			a.printPurchaseSteps(ctx, c, out, r)
			return
		}
		figures := func(predicted, actual receipt.Figures, first ...string) []string {
			return append(first, r.Money().Format(predicted.Spend), r.Money().Format(actual.Spend), arrival(predicted), arrival(actual))
		}
		var rows []row
		var details []string
		for _, one := range r.Receipts {
			style := bad
			switch one.Outcome {
			case merchant.Applied:
				style = good
			case merchant.Undone, merchant.HandedOver:
				style = plain
			}
			rows = append(rows, row{style, figures(one.Predicted, one.Actual, string(one.Order), one.Supplier, outcomeOf(r, one))})
			details = append(details, receiptLines(one)...)
		}
		paid := "Paid "
		if r.DryRun {
			paid = "In the sandbox "
		}
		totals := []row{{strong, figures(r.Predicted, r.Actual, "In all", "", "")}}
		if whole != nil && whole.Paid != r.Actual.Spend {
			totals = []row{
				{plain, figures(r.Predicted, r.Actual, "This run", "", "")},
				{strong, []string{"In all", "", "with its other runs", "", r.Money().Format(whole.Paid), "", ""}},
			}
		}
		out.gap()
		out.table([]string{"Order", "Supplier", "Outcome", "Predicted ", paid, "Predicted arrival", "Promised"}, append(rows, totals...))
		out.section("Receipts", details)
		a.printPurchaseSteps(ctx, c, out, r)
	})
}

// wholePurchase returns the sentence that heads some receipts, and the total of their run's family if it has one.
// Receipts know only of their own run, so where other runs or a person have gone on from it, the standing speaks for them.
func wholePurchase(ctx context.Context, c client, r *receipt.Receipts) (string, *standing.FamilyTotal) {
	if r.DryRun || r.State != receipt.Finished {
		return r.Says, nil
	}
	run, err := c.Run(ctx, c.who, r.Run) // A failure is reported with the next steps.
	whole := run.Standing.Family
	if err != nil || whole == nil || whole.Paid == r.Actual.Spend && whole.GivenUp == nil && r.Bought == (whole.Missing == "") {
		return r.Says, nil
	}
	return run.Standing.Says, whole
}

// outcomeOf returns an order's outcome for the table, which must not show a dry run's hand-over as paid.
func outcomeOf(r *receipt.Receipts, one receipt.Receipt) string {
	handed := slices.ContainsFunc(r.HandOver, func(h receipt.HandOver) bool { return h.Order == one.Order })
	switch {
	case handed && one.Outcome == merchant.Applied:
		return "would be handed over"
	case one.SettledBy != "":
		return string(one.Outcome) + " (settled)"
	}
	return string(one.Outcome)
}

func arrival(f receipt.Figures) string {
	if f.Arrival.IsZero() {
		return "-"
	}
	return f.Arrival.Format("Mon 2 Jan 2006 15:04")
}

func receiptLines(one receipt.Receipt) []string {
	lines := []string{string(one.Order) + ": " + one.Says}
	if n := len(one.Settlements); n > 2 {
		lines = append(lines, fmt.Sprintf("  It has been settled %d times; --json lists them all.", n))
	}
	if one.Ref != "" && one.Outcome != merchant.Held && one.Outcome != merchant.Undone {
		lines = append(lines, "  "+one.Supplier+" knows it as "+one.Ref)
	}
	switch {
	case one.Shop != "":
		lines = append(lines, "  The shop: "+one.Shop)
	case one.Link == "":
	case one.Outcome == merchant.Held || one.Outcome == merchant.Undone:
		lines = append(lines, "  "+one.Supplier+" gave this link with its refusal: "+one.Link)
	default:
		lines = append(lines, "  "+one.Link)
	}
	if one.Cart != nil {
		lead := "Open the cart with this order in it. "
		if one.Link != "" {
			lead = "If that link has lapsed, open the cart with this order in it. "
		}
		lines = append(lines, "  "+strings.TrimSpace(lead+one.Cart.Note()), "  "+one.Cart.URL)
	}
	if one.Link != "" || one.Cart != nil {
		return lines
	}
	for _, goods := range one.Goods {
		if goods.URL != "" && one.Outcome == merchant.HandedOver {
			lines = append(lines, "  "+goods.URL)
		}
	}
	return lines
}
