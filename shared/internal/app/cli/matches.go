package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A matchBackend proposes matches, and remembers what people say of them.
type matchBackend interface {
	ProposeMatches(ctx context.Context, who auth.Principal, q service.MatchQuery) (service.ProposedMatches, error)
	MatchRequest(ctx context.Context, who auth.Principal, q service.RequestMatchQuery) (service.ProposedMatches, error)
	AnswerMatches(ctx context.Context, who auth.Principal, given service.MatchAnswers) (service.AnsweredMatches, error)
	Matches(ctx context.Context, who auth.Principal, after string, limit int) (service.MatchPage, error)
	ForgetMatches(ctx context.Context, who auth.Principal, f service.MatchFilter) (service.ForgottenMatches, error)
}

func (a *app) matchCommands() []*cobra.Command {
	return []*cobra.Command{a.matchCommand(), a.matchesCommand()}
}

func (a *app) matchesCommand() *cobra.Command {
	var filter service.MatchFilter
	cmd := &cobra.Command{
		Use: "matches", Short: "List the matches that are remembered, or forget some", Args: cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, c client, _ []string) error { return a.listMatches(ctx, c, filter) }),
	}
	cmd.PersistentFlags().StringVar(&filter.Item, "item", "", "only the matches of this `item`")
	cmd.PersistentFlags().StringVar(&filter.Supplier, "supplier", "", "only the matches at this `supplier`")
	cmd.PersistentFlags().StringVar(&filter.Key, "key", "", "only the matches of the offer with this `key`")
	forget := &cobra.Command{
		Use: "forget [ITEM]", Short: "Forget confirmed and rejected matches", Args: cobra.MaximumNArgs(1),
		Example: "  rehearsal matches forget 'blue pens' --supplier quillco",
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			if len(args) > 0 {
				filter.Item = args[0]
			}
			result, err := c.ForgetMatches(ctx, c.who, filter)
			if err != nil {
				return err
			}
			if result.Forgotten == 0 && !filter.All {
				return refusal.New(refusal.NotFound, "No such match is remembered.").Then("\"rehearsal matches\" lists those that are.")
			}
			return a.print(result, func(out *printer) { out.line("Forgot %s.", words.Count(result.Forgotten, "answer")) })
		}),
	}
	forget.Flags().BoolVar(&filter.All, "all", false, "forget every match")
	cmd.AddCommand(forget)
	return cmd
}

func (a *app) listMatches(ctx context.Context, c client, filter service.MatchFilter) error {
	const perPage = 200
	var all service.MatchPage
	for after := ""; ; {
		page, err := c.Matches(ctx, c.who, after, perPage)
		if err != nil {
			return err
		}
		all.Items = append(all.Items, slices.DeleteFunc(page.Items, func(m service.RememberedMatch) bool { return !filter.Selects(m.Pairing) })...)
		if after = page.Next; after == "" {
			break
		}
	}
	return a.print(all, func(out *printer) {
		if len(all.Items) == 0 {
			out.line("No matches are remembered. Confirm some with \"rehearsal match REQUEST\".")
			return
		}
		rows := make([]row, len(all.Items))
		for i, m := range all.Items {
			style, answer := plain, "confirmed"
			if m.Rejected {
				style, answer = faint, "rejected"
			}
			rows[i] = row{style, []string{clip(m.Item), m.Supplier, m.Key, titleWith(m.Title, m.Variant), answer, m.By, m.At.Local().Format(time.DateOnly)}}
		}
		out.table([]string{"Item", "Supplier", "Key", "Title", "Answer", "By", "On"}, rows)
	})
}
