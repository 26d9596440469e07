package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/remote"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

func (a *app) approvalCommands() []*cobra.Command {
	return []*cobra.Command{a.askCommand(), a.withdrawCommand(), a.approvalsCommand(), a.revokeCommand()}
}

// pageOf returns the address of a run's page.
func (c client) pageOf(id string) string {
	if server, ok := c.backend.(*remote.Client); ok {
		return server.Server() + "/runs/" + id
	}
	return "http://" + servedAt(c.dir) + "/runs/" + id + " (while \"rehearsal serve\" runs)"
}

func (a *app) approvalsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "approvals RUN", Short: "Show the seats that a run's plans need, and who has filled them", Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error { return a.showApprovals(ctx, c, args[0]) }),
	}
}

func (a *app) revokeCommand() *cobra.Command {
	var whose string
	cmd := &cobra.Command{
		Use: "revoke RUN", Short: "Take back your approval, until the plan is applied", Args: cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			all, err := c.Revoke(ctx, c.who, args[0], whose)
			if err != nil {
				return err
			}
			return a.printApprovals(ctx, c, all)
		}),
	}
	cmd.Flags().StringVar(&whose, "by", "", "revoke the approval of the person with this `id`, as an administrator")
	return cmd
}

func (a *app) showApprovals(ctx context.Context, c client, id string) error {
	all, err := c.Approvals(ctx, c.who, id)
	if err != nil {
		return err
	}
	return a.printApprovals(ctx, c, all)
}

func (a *app) printApprovals(ctx context.Context, c client, all service.Approvals) error {
	return a.print(all, func(out *printer) {
		out.styled(strong, "Run %s is %s, under rules %s.", all.Run, cmp.Or(string(all.Standing.State), string(all.Status)), all.Rules)
		run, found := a.runNow(ctx, c, all.Run)
		if found {
			printStanding(out, run)
		}
		var rows []row
		for _, p := range all.Plans {
			most := money.Currency{Code: all.Currency, Digits: all.CurrencyDigits}.Format(p.Cap)
			for _, seat := range p.Seats {
				line := row{faint, []string{p.Plan, most, seat.Name, "nobody yet", "", ""}}
				if given := seat.Approval; given != nil {
					line = row{plain, []string{p.Plan, most, seat.Name, given.Name, given.By, stamp(given.At)}}
				}
				rows = append(rows, line)
			}
		}
		if len(rows) > 0 {
			out.table([]string{"Plan", "Cap ", "Seat", "Approved by", "Id", "At"}, rows)
			out.line("The rules go by a plan's cap, the most that applying it can spend.")
		}
		for _, given := range all.History {
			if !given.RevokedAt.IsZero() {
				out.styled(bad, "%s of plan %s at %s.", given.SayRevoked(), given.Subject, stamp(given.RevokedAt))
			}
		}
		if all.Status == service.Awaiting {
			out.line("The brief is issued when the last seat signs.")
		}
		out.section("Next", a.stepLines(c, run, "approvals"))
	})
}
