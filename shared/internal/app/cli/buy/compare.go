package buy

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) compareCommand() *cobra.Command {
	return &cobra.Command{
		Use: "compare [EARLIER] RUN", Short: "Say what changed between two runs, and what that cost", Args: cobra.RangeArgs(1, 2),
		Long: "Compare the plan that was accepted in each run, or else the recommended one. With one run,\n" +
			"compare it with the run that it was made from.",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			args = append([]string{""}, args...)[len(args)-1:]
			changes, err := a.Backend.Compare(ctx, a.Who, args[0], args[1])
			if err != nil {
				return err
			}
			return a.Print(changes, func() { printComparison(a.Out, changes, max(len(changes.Items), len(changes.Offers))) })
		}),
	}
}

func (a *app) printChanges(ctx context.Context, run service.Run) {
	// A rest covers only part of its earlier run, so their prices cannot be compared.
	if run.Earlier == "" || run.Result == nil || run.Standing.RestOf != "" {
		return
	}
	changes, err := a.Backend.Compare(ctx, a.Who, run.Earlier, run.ID)
	if err != nil {
		a.Warn("It is not compared with run %s. %v", run.Earlier, err)
		return
	}
	out := a.Aside()
	const shown = 8
	printComparison(out, changes, shown)
	if len(changes.Items) > shown || len(changes.Offers) > shown {
		out.Faint("  See every change with %s", a.Command("compare", run.Earlier, run.ID))
	}
	out.Gap()
}

// printComparison prints what changed, with up to limit items and offers.
func printComparison(p *term.Printer, c *compare.Comparison, limit int) {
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
	p.Strong("%s", c.Summary)
	p.Faint("Before: %s. Now: %s.", describeRun(c.Before), describeRun(c.After))
	var rows term.Rows
	var rest money.Amount
	for i, item := range c.Items {
		if i < limit {
			rows.Add(term.Plain, signed(item.Difference), term.Clip(item.Item), item.Why)
		} else {
			rest += item.Difference
		}
	}
	if hidden := len(c.Items) - limit; hidden > 0 {
		rows.Add(term.Faint, signed(rest), words.Count(hidden, "other item"), "")
	}
	addCharge := func(name string, difference money.Amount) {
		if difference != 0 {
			rows.Add(term.Plain, signed(difference), name, "")
		}
	}
	addCharge("Discount codes", c.Discount)
	addCharge("Shipping", c.Shipping)
	addCharge("Tax", c.Tax)
	addCharge("Other charges", c.Other)
	if rows != nil {
		p.Gap()
		p.Table(rows, "Change ", "Item", "Why")
	}
	p.Section("The orders", c.Choices)
	p.Section("The request", c.Request)
	p.ShortSection("The offers", c.Offers, limit)
	if c.MoreOffers > 0 && limit >= len(c.Offers) {
		p.Faint("  and %d more", c.MoreOffers)
	}
}

func describeRun(r compare.ComparedRun) string {
	switch {
	case r.Accepted:
		return "run " + r.Run + ", whose plan " + r.Plan + " was accepted"
	case r.Plan != "":
		return "run " + r.Run + ", which recommends plan " + r.Plan
	}
	return "run " + r.Run
}
