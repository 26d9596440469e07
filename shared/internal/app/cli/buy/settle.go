package buy

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) settleCommand() *cobra.Command {
	var (
		finding apply.Settlement
		unpaid  bool
		amount  string
	)
	cmd := &cobra.Command{
		Use: "settle RUN ORDER --paid|--not-paid", Short: "Record an order that you placed by hand, or whose outcome is unknown", Args: cobra.ExactArgs(2),
		Long: "Record what became of an order that its merchant did not confirm as paid. Nothing is sent.\n" +
			"ORDER is an order's id, or its supplier's name. The run need not have been applied.\n" +
			"If you followed a fallback, settle the order that failed as not paid, and then the fallback's orders as paid.\n" +
			"Settling an order again corrects the record, which keeps both.",
		Example: "  rehearsal settle RUN Acme --paid --amount 179.00 --ref PO-1042\n  rehearsal settle RUN o2 --not-paid",
		RunE: a.Connected(func(ctx context.Context, args []string) (err error) {
			finding.Order = doc.OrderID(args[1])
			if finding.Paid == unpaid {
				return refusal.Invalid("Was order %.100q paid?", args[1]).Then("Give one of --paid and --not-paid.")
			}
			if amount != "" {
				if finding.Amount, err = a.readAmount(ctx, args[0], amount); err != nil {
					return err
				}
			}
			r, err := a.Backend.Settle(ctx, a.Who, args[0], finding)
			if err != nil {
				return err
			}
			return a.printReceipts(ctx, r)
		}),
	}
	cmd.Flags().BoolVar(&finding.Paid, "paid", false, "the merchant has the payment")
	cmd.Flags().BoolVar(&unpaid, "not-paid", false, "the merchant has none, or gave it back")
	cmd.Flags().StringVar(&amount, "amount", "", "the `number` that was paid in the budget's currency, with shipping and tax; by default, the total of a checkout that was left open")
	cmd.Flags().StringVar(&finding.Ref, "ref", "", "the order's number, or another `reference`")
	cmd.Flags().StringVar(&finding.Note, "note", "", "how you know, for the record")
	cmd.Flags().BoolVar(&finding.Confirm, "confirm", false, "record it although the amount or the order was questioned")
	return cmd
}

func (a *app) readAmount(ctx context.Context, run, text string) (money.Amount, error) {
	signed, err := a.Backend.Brief(ctx, a.Who, run)
	if err != nil {
		return 0, err
	}
	var amount money.Amount
	decimal, ok := money.ParseDecimal(text)
	if ok {
		amount, ok = signed.Money().Minor(decimal)
	}
	if !ok || amount == 0 {
		return 0, refusal.Invalid("--amount is %.100q, which is no amount of %s.", text, signed.Currency).
			Then("Write a plain number above zero, such as 179 or 179.50.")
	}
	return amount, nil
}
