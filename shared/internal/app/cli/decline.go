package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) declineCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "decline RUN", Short: "Decline every plan of a run", Args: cobra.ExactArgs(1),
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			decided, err := a.Backend.Decline(ctx, a.Who, args[0], reason)
			if err != nil {
				return err
			}
			return a.Print(decided, func() { a.Out.Line("Run %s is declined.", decided.Run) })
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record")
	return cmd
}
