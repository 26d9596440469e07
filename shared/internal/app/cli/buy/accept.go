package buy

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
)

func (a *app) acceptCommand() *cobra.Command {
	return &cobra.Command{
		Use: "accept RUN PLAN", Short: "Accept a plan and print its signed brief", Args: cobra.ExactArgs(2),
		Long: "Read the catalogs again, and if nothing that matters has changed, accept a plan and print\n" +
			"its signed brief. Nothing is ordered. REHEARSAL_NAME sets the name in the brief.\n" +
			"Where the rules need several people, this records your approval, and the last one issues the brief.",
		Aliases: []string{"approve"},
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			data, err := a.Backend.Accept(ctx, a.Who, args[0], args[1])
			if err != nil {
				return err
			}
			if len(data) == 0 {
				return a.ShowApprovals(ctx, args[0])
			}
			signed, err := brief.Open(data)
			if err != nil {
				return err
			}
			return a.printBrief(ctx, signed)
		}),
	}
}
