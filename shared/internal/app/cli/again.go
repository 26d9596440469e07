package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) againCommand() *cobra.Command {
	var out, take string
	var amend service.Amendments
	var quantities, without, to []string
	var rest bool
	var model func() *bool
	cmd := &cobra.Command{
		Use: "again RUN", Short: "Rehearse a run's request with today's catalogs, and say what moved", Args: cobra.ExactArgs(1),
		Long: "Rehearse a run's request again, with its lists and catalogs as they are today. The flags change\n" +
			"the request for this run, and leave its file as it is.\n" +
			"For a run that was applied and is only partly bought, --rest rehearses just what is missing, with\n" +
			"the money that is left, at the prices and stock that the shops showed.",
		Example: "  rehearsal again RUN --deadline friday --quantity \"copy paper=30\"\n  rehearsal again RUN --take budget\n  rehearsal again RUN --rest",
		RunE: a.connected(func(ctx context.Context, c client, args []string) (err error) {
			if amend.Quantities, err = readQuantities(quantities); err != nil {
				return err
			}
			if amend.Destination, err = readDestination(to); err != nil {
				return err
			}
			sub := service.Submission{Again: args[0], Amend: amend, Take: take, Rest: rest, Without: without, Model: model()}
			if rest {
				return a.withRestHint(a.rehearse(ctx, c, sub, out), args[0])
			}
			return a.withAgainHint(a.rehearse(ctx, c, sub, out), args[0])
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&rest, "rest", false, "rehearse only what the run's purchase still lacks")
	flags.StringArrayVar(&without, "without", nil, "leave this `supplier` out of the rest")
	flags.StringVar(&take, "take", "", "make the change with this `id`, of those that the run proposes")
	flags.StringVar(&amend.Deadline, "deadline", "", "a new `time` by which everything must arrive")
	flags.StringVar(&amend.OrderAt, "order-at", "", "a new `time` of ordering, or now")
	flags.StringVar(&amend.Budget, "budget", "", "a new `amount` to spend at most")
	flags.Int64Var(&amend.Times, "times", 0, "a new `number` by which to multiply every quantity")
	flags.Func("stress", "a new `number` of disruptions for a stress condition to combine: 0, 1 or 2", func(text string) error {
		if !slices.Contains([]string{"0", "1", "2"}, text) {
			return errors.New("give 0, 1 or 2")
		}
		amend.Stress = new(int(text[0] - '0'))
		return nil
	})
	flags.StringArrayVar(&quantities, "quantity", nil, "a new number of units, as `ITEM=N`; 0 leaves the item out")
	flags.StringArrayVar(&to, "to", nil, "a part of the destination, as `FIELD=VALUE`, such as \"street=1 Main St\"")
	flags.StringVar(&out, "out", "", "also write the evidence bundle to this `folder`")
	model = modelFlags(cmd)
	return cmd
}

// withAgainHint says how to mend a request that is rehearsed again, since editing its file changes nothing.
func (a *app) withAgainHint(err error, run string) error {
	why := refusal.As(err)
	switch {
	case why == nil || len(why.Problems) == 0 || why.Remedy != "":
		return err
	case slices.ContainsFunc(why.Problems, func(p refusal.Problem) bool { return p.Field == "deadline" }):
		return why.Then("To give this run a new deadline: %s", a.command("again --deadline friday", run))
	}
	return why.Then(`This is the request as it was then. Leave an item out with --quantity "ITEM=0"; for any other change, edit the request, ` +
		`run it, and compare the two runs.`)
}

// withRestHint is withAgainHint for a rest, whose hint must never lead to the whole request.
func (a *app) withRestHint(err error, run string) error {
	why := refusal.As(err)
	if why != nil && why.Remedy == "" && slices.ContainsFunc(why.Problems, func(p refusal.Problem) bool { return p.Field == "deadline" }) {
		return why.Then("To give the rest a new deadline: %s", a.command("again --rest --deadline friday", run))
	}
	return err
}

func readDestination(pairs []string) (map[string]string, error) {
	fields := map[string]string{}
	for _, pair := range pairs {
		field, value, found := strings.Cut(pair, "=")
		if !found || value == strings.ToUpper(field) {
			return nil, refusal.New(refusal.InvalidInput, "%.64q does not give a field of the destination and its value.", pair).Then(`Write it as --to "street=1 Main St".`)
		}
		fields[strings.TrimSpace(field)] = value
	}
	return fields, nil
}

func readQuantities(pairs []string) (map[string]int64, error) {
	quantities := map[string]int64{}
	for _, pair := range pairs {
		at := strings.LastIndex(pair, "=")
		n, err := strconv.ParseInt(strings.TrimSpace(pair[at+1:]), 10, 64)
		if at < 1 || err != nil {
			return nil, refusal.New(refusal.InvalidInput, "%.64q does not give an item and a whole number.", pair).Then(`Write it as --quantity "lantern=3".`)
		}
		quantities[strings.TrimSpace(pair[:at])] = n
	}
	return quantities, nil
}

// sayWhatMoved compares a run with the one that it was made from. Under --json,
// standard output holds only the report, so this goes to standard error.
func (a *app) sayWhatMoved(ctx context.Context, c client, run service.Run) {
	// The price of a rest says nothing beside that of the whole.
	if run.Earlier == "" || run.Result == nil || run.Standing.RestOf != "" {
		return
	}
	moved, err := c.Compare(ctx, c.who, run.Earlier, run.ID)
	if err != nil {
		newPrinter(a.Stderr).line("warning: It is not compared with run %s. %v", run.Earlier, err)
		return
	}
	out := newPrinter(a.Stdout)
	if a.json {
		out = newPrinter(a.Stderr)
	}
	const shown = 8
	out.comparison(moved, shown)
	if len(moved.Items) > shown || len(moved.Offers) > shown {
		out.styled(faint, "  See every change with %s", a.command("compare", run.Earlier, run.ID))
	}
	out.gap()
}

func (a *app) compareCommand() *cobra.Command {
	return &cobra.Command{
		Use: "compare [EARLIER] RUN", Short: "Say what changed between two runs, and what that cost", Args: cobra.RangeArgs(1, 2),
		Long: "Compare the plan that was accepted in each run, or else the recommended one. With one run,\n" +
			"compare it with the run that it was made from.",
		RunE: a.connected(func(ctx context.Context, c client, args []string) error {
			args = append([]string{""}, args...)[len(args)-1:]
			moved, err := c.Compare(ctx, c.who, args[0], args[1])
			if err != nil {
				return err
			}
			return a.print(moved, func(out *printer) { out.comparison(moved, max(len(moved.Items), len(moved.Offers))) })
		}),
	}
}

// comparison writes what moved, with no more than most items and offers.
func (p *printer) comparison(c *compare.Comparison, most int) {
	currency := money.Currency{Code: c.After.Currency, Digits: c.After.CurrencyDigits}
	signed := func(difference money.Amount) string {
		switch {
		case c.Difference == nil:
			return ""
		case difference < 0:
			return "-" + currency.Format(-difference)
		}
		return "+" + currency.Format(difference)
	}
	p.styled(strong, "%s", c.Summary)
	p.styled(faint, "Before: %s. Now: %s.", compared(c.Before), compared(c.After))
	var rows []row
	var rest money.Amount
	for i, item := range c.Items {
		if i < most {
			rows = append(rows, row{plain, []string{signed(item.Difference), clip(item.Item), item.Why}})
		} else {
			rest += item.Difference
		}
	}
	if hidden := len(c.Items) - most; hidden > 0 {
		rows = append(rows, row{faint, []string{signed(rest), words.Count(hidden, "other item"), ""}})
	}
	if c.Discount != 0 {
		rows = append(rows, row{plain, []string{signed(c.Discount), "Discount codes", ""}})
	}
	if c.Shipping != 0 {
		rows = append(rows, row{plain, []string{signed(c.Shipping), "Shipping", ""}})
	}
	if c.Tax != 0 {
		rows = append(rows, row{plain, []string{signed(c.Tax), "Tax", ""}})
	}
	if c.Other != 0 {
		rows = append(rows, row{plain, []string{signed(c.Other), "Other charges", ""}})
	}
	if rows != nil {
		p.gap()
		p.table([]string{"Change ", "Item", "Why"}, rows)
	}
	p.section("The orders", c.Choices)
	p.section("The request", c.Request)
	p.shortSection("The offers", c.Offers, most)
	if c.MoreOffers > 0 && most >= len(c.Offers) {
		p.styled(faint, "  and %d more", c.MoreOffers)
	}
}

func compared(r compare.ComparedRun) string {
	switch {
	case r.Accepted:
		return "run " + r.Run + ", whose plan " + r.Plan + " was accepted"
	case r.Plan != "":
		return "run " + r.Run + ", which recommends plan " + r.Plan
	}
	return "run " + r.Run
}
