package catalogs

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) matchesCommand() *cobra.Command {
	var filter catalogs.MatchFilter
	cmd := &cobra.Command{
		Use: "matches", Short: "List the matches that are remembered, or forget some", Args: cobra.NoArgs,
		RunE: a.Connected(func(ctx context.Context, _ []string) error { return a.listMatches(ctx, filter) }),
	}
	cmd.PersistentFlags().StringVar(&filter.Item, "item", "", "only the matches of this `item`")
	cmd.PersistentFlags().StringVar(&filter.Supplier, "supplier", "", "only the matches at this `supplier`")
	cmd.PersistentFlags().StringVar(&filter.Key, "key", "", "only the matches of the offer with this `key`")
	forget := &cobra.Command{
		Use: "forget [ITEM]", Short: "Forget confirmed and rejected matches", Args: cobra.MaximumNArgs(1),
		Example: "  rehearsal matches forget 'blue pens' --supplier quillco",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				filter.Item = args[0]
			}
			result, err := a.Backend.ForgetMatches(ctx, a.Who, filter)
			if err != nil {
				return err
			}
			if result.Forgotten == 0 && !filter.All {
				return refusal.New(refusal.NotFound, "No such match is remembered.").Then("\"rehearsal matches\" lists those that are.")
			}
			return a.Print(result, func() { a.Out.Line("Forgot %s.", words.Count(result.Forgotten, "answer")) })
		}),
	}
	forget.Flags().BoolVar(&filter.All, "all", false, "forget every match")
	cmd.AddCommand(forget)
	return cmd
}

func (a *app) listMatches(ctx context.Context, filter catalogs.MatchFilter) error {
	const perPage = 200
	var all catalogs.MatchPage
	for after := ""; ; {
		page, err := a.Backend.Matches(ctx, a.Who, after, perPage)
		if err != nil {
			return err
		}
		all.Items = append(all.Items, slices.DeleteFunc(page.Items, func(m catalogs.RememberedMatch) bool { return !filter.Selects(m.Pairing) })...)
		if after = page.Next; after == "" {
			break
		}
	}
	return a.Print(all, func() {
		if len(all.Items) == 0 {
			a.Out.Line("No matches are remembered. Confirm some with \"rehearsal match REQUEST\".")
			return
		}
		var rows term.Rows
		for _, m := range all.Items {
			style, answer := term.Plain, "confirmed"
			if m.Rejected {
				style, answer = term.Faint, "rejected"
			}
			rows.Add(style, term.Clip(m.Item), m.Supplier, m.Key, titleWith(m.Title, m.Variant), answer, m.By, m.At.Local().Format(time.DateOnly))
		}
		a.Out.Table(rows, "Item", "Supplier", "Key", "Title", "Answer", "By", "On")
	})
}
