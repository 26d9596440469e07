package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
)

func (a *app) modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "model", Short: "List the models that are set up, or check them", Args: cobra.NoArgs,
		RunE: a.Connected(func(ctx context.Context, _ []string) error {
			status, err := a.Backend.Model(ctx, a.Who)
			if err != nil {
				return err
			}
			return a.Print(status, func() {
				if !status.Enabled {
					a.Out.Line("No model is set up. Set %s, such as to bedrock, and run \"rehearsal model check\".", usage.EnvModel)
					return
				}
				a.Out.Line("A run or a draft reserves %s, and tries each of these that has a price, in order:", status.Reserve)
				a.Out.Lines("  ", status.Models...)
			})
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "check", Short: "Have each model call a tool and use its result, on the allowance", Args: cobra.NoArgs,
		RunE: a.Connected(func(ctx context.Context, _ []string) error { return a.checkModels(ctx) }),
	})
	return cmd
}

func (a *app) checkModels(ctx context.Context) error {
	status, err := a.Backend.Model(ctx, a.Who)
	if err != nil {
		return err
	}
	if !status.Enabled {
		status.Models = []string{""} // Checking no model is refused, with advice on setting one up.
	}
	var checks []models.ModelCheck
	ok := true
	for _, name := range status.Models {
		check, err := a.Backend.CheckModel(ctx, a.Who, name)
		if err != nil {
			return err
		}
		checks, ok = append(checks, check), ok && check.OK
	}
	return a.Answer(ok, map[string]any{"ok": ok, "models": checks}, func() {
		for _, check := range checks {
			if check.OK {
				a.Out.Good("%s works: %s.", check.Model, session.DescribeBill(check.Usage))
			} else {
				a.Out.Line("%s fails. %s", check.Model, check.Problem)
				if check.Usage.Charged > 0 {
					a.Out.Line("  The allowance was charged for %s.", session.DescribeBill(check.Usage))
				}
			}
		}
	})
}
