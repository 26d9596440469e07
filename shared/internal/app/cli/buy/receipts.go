package buy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) receiptsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "receipts RUN", Short: "Show what became of a plan that was applied", Args: cobra.ExactArgs(1),
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			r, err := a.Backend.Receipts(ctx, a.Who, args[0])
			if err != nil {
				return err
			}
			return a.printReceipts(ctx, r)
		}),
	}
}

func (a *app) printReceipts(ctx context.Context, r *receipt.Receipts) error {
	return a.Print(r, func() {
		if r.DryRun {
			a.Out.Faint("This is a dry run: no merchant was reached, and nothing is stored.")
		}
		says, whole := a.receiptsHeading(ctx, r)
		a.Out.Strong("%s", says)
		begun := "applied"
		if r.ByHand {
			begun = "first recorded as ordered by hand"
		}
		a.Out.Line("Plan %s of run %s, approved by %s and %s by %s at %s.", r.Plan, r.Run, words.List(r.Approvers), begun, r.AppliedBy, term.Time(r.BeganAt))
		if r.State != receipt.Finished {
			a.printPurchaseSteps(ctx, r)
			return
		}
		var rows term.Rows
		addRow := func(style term.Style, predicted, actual receipt.Figures, order, supplier, outcome string) {
			rows.Add(style, order, supplier, outcome, r.Money().Format(predicted.Spend), r.Money().Format(actual.Spend), arrival(predicted), arrival(actual))
		}
		var details []string
		for _, one := range r.Receipts {
			style := term.Bad
			switch one.Outcome {
			case merchant.Applied:
				style = term.Good
			case merchant.Undone, merchant.HandedOver:
				style = term.Plain
			}
			addRow(style, one.Predicted, one.Actual, string(one.Order), one.Supplier, outcomeOf(r, one))
			details = append(details, receiptLines(one)...)
		}
		paid := "Paid "
		if r.DryRun {
			paid = "In the sandbox "
		}
		if whole != nil && whole.Paid != r.Actual.Spend {
			addRow(term.Plain, r.Predicted, r.Actual, "This run", "", "")
			rows.Add(term.Strong, "In all", "", "with its other runs", "", r.Money().Format(whole.Paid), "", "")
		} else {
			addRow(term.Strong, r.Predicted, r.Actual, "In all", "", "")
		}
		a.Out.Gap()
		a.Out.Table(rows, "Order", "Supplier", "Outcome", "Predicted ", paid, "Predicted arrival", "Promised")
		a.Out.Section("Receipts", details)
		a.printPurchaseSteps(ctx, r)
	})
}

// receiptsHeading returns the first sentence of some receipts. Receipts cover only their own run, so if later runs
// or a person have changed the outcome, it returns the standing's sentence instead, with the total of all the runs.
func (a *app) receiptsHeading(ctx context.Context, r *receipt.Receipts) (string, *standing.FamilyTotal) {
	if r.DryRun || r.State != receipt.Finished {
		return r.Says, nil
	}
	run, err := a.Backend.Run(ctx, a.Who, r.Run) // printPurchaseSteps reports a failure.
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

// printPurchaseSteps ends a run's receipts with its state and its next steps.
func (a *app) printPurchaseSteps(ctx context.Context, r *receipt.Receipts) {
	run, found := a.RunNow(ctx, r.Run)
	if !found {
		return
	}
	a.Out.Gap()
	if r.DryRun {
		a.Out.Line("The run itself stands as it did:")
	}
	a.PrintStanding(run)
	lines := a.NextSteps(run, "receipts")
	if run.Standing.State == standing.HandedOver && slices.ContainsFunc(r.Receipts, func(one receipt.Receipt) bool { return one.Reason == merchant.NoToken }) {
		lines = append(lines, "Or record those orders as not paid, set "+ucp.EnvToken+", and buy the rest:", "  "+a.Command("again --rest", r.Run))
	}
	if !r.DryRun && r.State == receipt.Finished {
		lines = append(lines, "Save the rehearsal, the approval and the purchase as one file that anyone can verify:", "  "+a.Command("brief --out purchase.zip", r.Run))
	}
	a.Out.Section("Next", lines)
}
