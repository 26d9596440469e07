package buy

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
)

func (a *app) demoCommand() *cobra.Command {
	var f rehearseFlags
	cmd := &cobra.Command{
		Use: "demo [EXAMPLE]", Short: "Rehearse a built-in example, by default the camping trip", Args: cobra.MaximumNArgs(1),
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			return a.rehearse(ctx, purchases.Submission{Example: append(args, example.All()[0].Name)[0], Model: f.model()}, f.out)
		}),
	}
	for _, e := range example.All() {
		cmd.ValidArgs = append(cmd.ValidArgs, e.Name)
		cmd.Example += fmt.Sprintf("  rehearsal demo %-12s %s\n", e.Name, e.About)
	}
	f.add(cmd)
	return cmd
}
