package cli

import (
	"context"
	"crypto/rand"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
)

func (a *app) allowanceCommand() *cobra.Command {
	show := func(b allowance.Balance, err error) error {
		if err != nil {
			return err
		}
		return a.Print(b, func() {
			a.Out.Strong("%s is available for models, of %s granted.", b.Available, b.Granted)
			a.Out.Line("Spent %s, by the providers' own figures.", b.Spent)
			if b.Kept > 0 {
				a.Out.Line("Kept %s more, for calls that had no usage figures.", b.Kept)
			}
			a.Out.Line("Reserved %s for work under way; each run or draft reserves %s.", b.Reserved, b.Reserve)
		})
	}
	cmd := &cobra.Command{
		Use: "allowance", Short: "Show what models have spent and may spend", Args: cobra.NoArgs,
		RunE: a.Connected(func(ctx context.Context, _ []string) error { return show(a.Backend.Allowance(ctx, a.Who)) }),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "top-up AMOUNT", Short: "Add US dollars to the allowance", Example: "  rehearsal allowance top-up 10", Args: cobra.ExactArgs(1),
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			amount, err := usage.ParseAmount(args[0])
			if err != nil {
				return err
			}
			return show(a.Backend.TopUp(ctx, a.Who, amount, rand.Text()))
		}),
	})
	return cmd
}
