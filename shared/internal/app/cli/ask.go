package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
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
		RunE: a.connected(func(ctx context.Context, c client, args []string) (err error) {
			if within < time.Second {
				return refusal.New(refusal.InvalidInput, "--within is %s.", within).Then("Give a time such as 24h.")
			}
			if len(args) == 2 {
				if plan != "" && plan != args[1] {
					return refusal.New(refusal.InvalidInput, "Two plans are named: %.100q and %.100q.", args[1], plan).Then("Name one, after the run or with --plan.")
				}
				plan = args[1]
			}
			sub := service.Submission{Again: args[0]}
			if !run.ValidID(args[0]) {
				if sub, err = a.submission(args[0]); err != nil {
					return err
				}
			}
			sub.Within, sub.Plan = int64(within/time.Second), plan
			return a.rehearse(ctx, c, sub, "")
		}),
	}
	cmd.Flags().Var((*span)(&within), "within", "how long approvers have, such as 8h or 3d")
	cmd.Flags().StringVar(&plan, "plan", "", "the `id` of the plan to approve; the recommended one by default")
	return cmd
}

// sayWhatIsAsked ends the output for a request for approval, and returns errNo if its plan could not be offered.
// Under --json, standard output holds only the report, so this goes to standard error.
func (a *app) sayWhatIsAsked(c client, ended service.Run, repeated bool) error {
	ask := ended.Ask
	if ask == nil {
		return nil
	}
	out := newPrinter(a.Stdout)
	if a.json {
		out = newPrinter(a.Stderr)
	}
	out.gap()
	if ask.State == service.AskUnmet {
		out.styled(bad, "%s", ask.Says)
		return errNo
	}
	if ask.State != service.AskStanding || ask.Plan == "" {
		return nil
	}
	if repeated {
		out.line("%s asked for this at %s, so it is not asked for again.", ended.ByName, stamp(ended.Created))
	}
	out.styled(strong, "Approvers are offered plan %s, at %s, until %s: %s", ask.Plan, ended.Result.Currency.Format(ask.Quoted), stamp(ask.ExpiresAt), c.pageOf(ended.ID))
	if ask.Says != "" {
		out.styled(bad, "%s", ask.Says)
	}
	return nil
}

func (a *app) withdrawCommand() *cobra.Command {
	return &cobra.Command{
		Use: "withdraw RUN", Short: "Withdraw a request for approval, so that its run cannot be approved", Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			withdrawn, err := c.Withdraw(ctx, c.who, args[0])
			if err != nil {
				return err
			}
			return a.print(withdrawn, func(out *printer) {
				if ask := withdrawn.Ask; ask != nil && ask.ReplacedBy != "" {
					out.line("Run %s was already replaced by run %s. To withdraw that one: %s", withdrawn.ID, ask.ReplacedBy, a.command("withdraw", ask.ReplacedBy))
					return
				}
				out.line("The request for approval of run %s is withdrawn. It has left the inbox, and cannot be approved.", withdrawn.ID)
			})
		}),
	}
}
