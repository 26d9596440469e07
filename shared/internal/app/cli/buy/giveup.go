package buy

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) giveUpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "give-up RUN", Short: "Do without what a purchase still lacks, and close it", Args: cobra.ExactArgs(1),
		Long: "Close a purchase that stopped short, and record who did so and when. RUN is the purchase or any of its rests.\n" +
			"Nothing is sent, and what is paid stays paid. Rests that were rehearsed before can no longer be bought.\n" +
			"To buy what is missing after all: rehearsal again RUN --rest",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			run, err := a.Backend.GiveUp(ctx, a.Who, args[0])
			if err != nil {
				return err
			}
			return a.Print(run, func() {
				a.PrintStanding(run)
				a.Out.Section("Next", a.NextSteps(run, "give-up"))
			})
		}),
	}
}
