package buy

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

func (a *app) askCommand() *cobra.Command {
	within := 24 * time.Hour
	var plan string
	cmd := &cobra.Command{
		Use: "ask REQUEST|RUN [PLAN]", Short: "Ask for approval of one plan, and print a link to pass on", Args: cobra.RangeArgs(1, 2),
		Long: "Rehearse a request, or a run's request again, for approvers who may take a while. The orders are\n" +
			"rehearsed as placed at the end of the window, so that nobody signs arrival times that have gone stale.\n" +
			"Approvers are offered only the plan that you name, or else the recommended one. The exit status is 1\n" +
			"if that plan cannot be offered. Asking for the same thing again shows the request that stands.",
		Example: "  rehearsal ask RUN B --within 8h",
		RunE: a.Connected(func(ctx context.Context, args []string) (err error) {
			if within < time.Second {
				return refusal.Invalid("--within is %s.", within).Then("Give a time such as 24h.")
			}
			if len(args) == 2 {
				if plan != "" && plan != args[1] {
					return refusal.Invalid("Two plans are named: %.100q and %.100q.", args[1], plan).Then("Name one, after the run or with --plan.")
				}
				plan = args[1]
			}
			sub := purchases.Submission{Again: args[0]}
			if !run.ValidID(args[0]) {
				if sub, err = a.ReadRequest(args[0]); err != nil {
					return err
				}
			}
			sub.Within, sub.Plan = int64(within/time.Second), plan
			return a.rehearse(ctx, sub, "")
		}),
	}
	cmd.Flags().Var((*session.Duration)(&within), "within", "how long approvers have, such as 8h or 3d")
	cmd.Flags().StringVar(&plan, "plan", "", "the `id` of the plan to approve; the recommended one by default")
	return cmd
}

// printAsk follows the report of a request for approval with its link, or with why its plan cannot be offered.
func (a *app) printAsk(run service.Run, repeated bool) {
	ask, out := run.Ask, a.Aside()
	if ask == nil {
		return
	}
	out.Gap()
	switch {
	case ask.State == purchases.AskUnmet:
		out.Bad("%s", ask.Says)
	case ask.State == purchases.AskStanding && ask.Plan != "":
		if repeated {
			out.Line("%s asked for this at %s, so it is not asked for again.", run.ByName, term.Time(run.Created))
		}
		out.Strong("Approvers are offered plan %s, at %s, until %s: %s", ask.Plan, run.Result.Currency.Format(ask.Quoted), term.Time(ask.ExpiresAt), a.PageOf(run.ID))
		if ask.Says != "" {
			out.Bad("%s", ask.Says)
		}
	}
}
