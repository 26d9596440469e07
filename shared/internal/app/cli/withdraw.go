package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) withdrawCommand() *cobra.Command {
	return &cobra.Command{
		Use: "withdraw RUN", Short: "Withdraw a request for approval, so that its run cannot be approved", Args: cobra.ExactArgs(1),
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			withdrawn, err := a.Backend.Withdraw(ctx, a.Who, args[0])
			if err != nil {
				return err
			}
			return a.Print(withdrawn, func() {
				if ask := withdrawn.Ask; ask != nil && ask.ReplacedBy != "" {
					a.Out.Line("Run %s was already replaced by run %s. To withdraw that one: %s", withdrawn.ID, ask.ReplacedBy, a.Command("withdraw", ask.ReplacedBy))
					return
				}
				a.Out.Line("The request for approval of run %s is withdrawn. It has left the inbox, and cannot be approved.", withdrawn.ID)
			})
		}),
	}
}
