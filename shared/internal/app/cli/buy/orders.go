package buy

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/standing"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type ordersResult struct {
	Run string `json:"run"`
	*orders.BuyingList
	Files []string `json:"files"`
}

func (a *app) ordersCommand() *cobra.Command {
	var q purchases.OrdersQuery
	var dir string
	var replace bool
	cmd := &cobra.Command{
		Use: "orders RUN", Short: "Print what to order from each supplier, or save it as order sheets", Args: cobra.ExactArgs(1),
		Long: "Print every line of the accepted plan, in each shop's own codes and currency. With --out, save it\n" +
			"as SUPPLIER.csv for each supplier, and under upload/ as the files that Digi-Key, Mouser and LCSC take.",
		Example: "  rehearsal orders RUN --out orders\n  rehearsal orders RUN --fallback 2 --out orders   what to buy instead, when something has gone wrong",
		RunE: a.Connected(func(ctx context.Context, args []string) error {
			run, err := a.Backend.Run(ctx, a.Who, args[0])
			if err != nil {
				return err
			}
			list, err := a.Backend.Orders(ctx, a.Who, run.ID, q)
			if err != nil {
				return a.withNextCommand(err, run)
			}
			a.warnBeforeOrdering(ctx, run)
			result := ordersResult{Run: run.ID, BuyingList: list}
			if dir != "" {
				if result.Files, err = a.saveSheets(dir, list.Sheets(), replace); err != nil {
					return err
				}
			}
			return a.Print(result, func() { a.printOrders(result, dir) })
		}),
	}
	cmd.Flags().StringVar(&dir, "out", "", "save the order sheets in this `folder`")
	cmd.Flags().IntVar(&q.Fallback, "fallback", 0, "give the orders of the fallback with this `number`, in place of the plan's")
	cmd.Flags().BoolVar(&replace, "force", false, "replace earlier order sheets that are in the way")
	return cmd
}

func (a *app) withNextCommand(err error, run service.Run) error {
	if !refusal.Is(err, refusal.NoBrief) && !refusal.Is(err, refusal.Revoked) {
		return err
	}
	next := a.Command("show", run.ID)
	if steps := run.Standing.Next; len(steps) > 0 {
		next = a.StepCommand(run.ID, steps[0])
	}
	why := refusal.As(err)
	return refusal.New(why.Code, "%s", why.Message).Then("%s Next: %s", why.Remedy, next)
}

func (a *app) warnBeforeOrdering(ctx context.Context, run service.Run) {
	b, err := a.Backend.Brief(ctx, a.Who, run.ID)
	if err == nil && b.Version == 0 {
		a.Warn("An earlier release rehearsed this run and recorded no SKUs, so each is the catalog's key for the offer. To have the shops' own: %s", a.Command("again", run.ID))
	}
	switch s := run.Standing; {
	case s.State == standing.BoughtNothing || s.State == standing.Stale:
		a.Warn("%s Before you order by hand, see: %s", s.Says, a.Command("show", run.ID))
	case run.Status == runs.Applied:
		a.Warn("This plan has been applied, so some of it may be paid for. Before you order by hand, see: %s", a.Command("receipts", run.ID))
	case err == nil && !run.Now.Before(b.ExpiresAt):
		a.Warn("The brief expired at %s, so prices and stock may have moved, and its approval has lapsed. To renew it: %s", term.Time(b.ExpiresAt), a.Command("again", run.ID))
	}
	session.PrintWarnings(a.Err, run)
}

func (a *app) printOrders(r ordersResult, dir string) {
	money := r.Money()
	if len(r.Orders) == 0 {
		a.Out.Strong("Plan %s of run %s: this fallback orders nothing.", r.Plan, r.Run)
		a.printReplacement(r.Fallback)
		return
	}
	a.Out.Strong("Plan %s of run %s: %s in %s, for %s and at most %s.",
		r.Plan, r.Run, words.Count(r.Len(), "line"), words.Count(len(r.Orders), "order"), money.Format(r.Total), money.Format(r.Limit))
	if r.Fallback != nil {
		a.printReplacement(r.Fallback)
	}
	if dir == "" {
		a.printBuyingList(r.BuyingList)
		flags := "orders --out orders"
		if r.Fallback != nil {
			flags += fmt.Sprintf(" --fallback %d", r.Fallback.Number)
		}
		a.Out.Section("Next", []string{"Save it as a sheet for each supplier:", "  " + a.Command(flags, r.Run)})
		return
	}
	var rows term.Rows
	var uploads, choices, carts []string
	for i := range r.Orders {
		o := &r.Orders[i]
		rows.Add(term.Plain,
			words.Number(o.Turn), o.Supplier, words.Number(len(o.Lines)), o.Money().Format(o.Total), o.Money().Format(o.Limit), filepath.Join(dir, o.Sheet))
		if o.Choice != (doc.Choice{}) {
			choices = append(choices, o.Supplier+": "+o.Checkout()+".")
		}
		carts = append(carts, cartLines(o)...)
		if o.Upload != nil {
			uploads = append(uploads, o.Upload.Shop+": "+filepath.Join(dir, o.Upload.File))
		}
	}
	a.Out.Gap()
	a.Out.Table(rows, "Order ", "Supplier", "Lines ", "Total ", "At most ", "Saved as")
	a.Out.Section("Carts", carts)
	a.Out.Section("At the checkout", choices)
	a.Out.Section("To upload to the shop's own site", uploads)
	a.Out.Gap()
	a.Out.Line("Pay in this order. Stop if an order costs more than its limit, or all of them more than %s.", money.Format(r.Limit))
	a.printSharedLimit(r.BuyingList)
}

func (a *app) printSharedLimit(list *orders.BuyingList) {
	if list.LimitSays != "" {
		a.Out.Gap()
		a.Out.Line("%s", list.LimitSays)
	}
}

func (a *app) printReplacement(f *orders.Replacement) {
	a.Out.Gap()
	a.Out.Strong("Fallback %d: %s", f.Number, f.Says)
	a.Out.Line("%s", f.Effect())
}

func (a *app) printBuyingList(list *orders.BuyingList) {
	for i := range list.Orders {
		o := &list.Orders[i]
		total := o.Money().Format(o.Total)
		if o.Currency != list.Currency {
			total += " (" + list.Money().Format(o.BudgetTotal) + ")"
		}
		a.Out.Gap()
		a.Out.Line("%d. Order from %s: %s, at most %s, arriving %s. %s.",
			o.Turn, o.Supplier, total, o.Money().Format(o.Limit), o.Arrives.Format("Mon, Jan 2, 3:04 PM"), o.Checkout())
		var rows term.Rows
		for j := range o.Lines {
			l := &o.Lines[j]
			money := l.Money()
			rows.Add(term.Plain,
				l.SKU, l.HowMany(), words.Number(l.Units), words.Number(l.Needed), money.FormatPrice(l.UnitPrice), money.Format(l.Total), money.Format(l.Limit), describeLine(l))
		}
		a.Out.Table(rows, "SKU", "Quantity ", "Units ", "Needed ", "Price ", "Total ", "Limit ", "What")
		a.Out.Lines("  ", cartLines(o)...)
	}
	a.printSharedLimit(list)
}

// cartLines gives the link that fills an order's cart, on a line of its own so that it is easy to click or copy.
func cartLines(o *orders.ShopOrder) []string {
	switch {
	case o.Cart != nil:
		return []string{strings.TrimSpace("Open the cart at " + o.Supplier + " with this order in it. " + o.CartSays), "  " + o.Cart.URL}
	case o.CartSays != "":
		return []string{o.Supplier + ": " + o.CartSays}
	}
	return nil
}

// describeLine gives the shop's title for a line, followed by the names and references from the user's own list.
func describeLine(l *orders.ShopLine) string {
	text := l.Title
	if own := slices.DeleteFunc([]string{l.Item, l.Description}, func(name string) bool { return name == "" || name == l.Title }); len(own) > 0 {
		text += ", for " + strings.Join(own, ": ")
	}
	if l.MPN != "" && l.MPN != l.Item && l.MPN != l.SKU {
		text += ", MPN " + l.MPN
	}
	if len(l.References) > 0 {
		text += " [" + strings.Join(l.References, " ") + "]"
	}
	if l.Optional {
		text += " (optional)"
	}
	if l.Extra > 0 {
		text += " (" + words.Count(l.Extra, "extra unit") + ")"
	}
	return text
}
