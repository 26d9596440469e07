package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) revokeCommand() *cobra.Command {
	var whose string
	cmd := &cobra.Command{
		Use: "revoke RUN", Short: "Take back your approval, until the plan is applied", Args: cobra.ExactArgs(1),
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			all, err := a.Backend.Revoke(ctx, a.Who, args[0], whose)
			if err != nil {
				return err
			}
			return a.PrintApprovals(ctx, all)
		}),
	}
	cmd.Flags().StringVar(&whose, "by", "", "revoke the approval of the person with this `id`, as an administrator")
	return cmd
}
