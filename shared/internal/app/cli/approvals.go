package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) approvalsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "approvals RUN", Short: "Show the seats that a run's plans need, and who has filled them", Args: cobra.ExactArgs(1),
		RunE: a.Connected(func(ctx context.Context, args []string) error { return a.ShowApprovals(ctx, args[0]) }),
	}
}
