package cli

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
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			run, err := c.GiveUp(ctx, c.who, args[0])
			if err != nil {
				return err
			}
			return a.print(run, func(out *printer) {
				printStanding(out, run)
				out.section("Next", a.stepLines(c, run, "give-up"))
			})
		}),
	}
}
