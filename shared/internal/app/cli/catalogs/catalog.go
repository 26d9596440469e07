package catalogs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *app) catalogCommand() *cobra.Command {
	var ref intake.Ref
	var query catalogs.OfferQuery
	var most int
	cmd := &cobra.Command{
		Use: "catalog FILE|URL", Short: "Show a catalog as it was read", Args: cobra.ExactArgs(1),
		Long: "Show the offers that were read from a file or a shop, the rows that were skipped and why,\n" +
			"and what a request would still have to say. With --json, every offer is listed.",
		Example: "  rehearsal catalog offers.csv\n  rehearsal catalog https://shop.example --search \"dome tent\"",
	}
	readFlags := columnFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := query.Options(time.Now(), intake.LocalZone())
		if err != nil {
			return err
		}
		var kind columns.Kind
		if kind, ref.Columns, err = readFlags(); err != nil {
			return err
		}
		file, err := a.openCatalog(cmd.Context(), args[0], ref)
		if err != nil {
			return err
		}
		v, err := a.viewCatalog(cmd.Context(), file, ref, kind, options)
		if err != nil {
			return err
		}
		return a.printCatalog(v, args[0], query.Q, cmp.Or(max(most, 0), max(len(v.Offers), len(v.Skipped), doc.MaxItems)))
	}
	flags := cmd.Flags()
	flags.StringVar(&ref.Currency, "currency", "", "the `code` of prices that name no currency")
	flags.StringVar(&ref.Supplier, "supplier", "", "the supplier's `name`, for rows that give none")
	flags.StringVar(&ref.Decimal, "decimal", "", "the `mark` before a price's cents: point or comma")
	flags.StringVar(&ref.Dates, "dates", "", "the `order` in a date such as 01/02/2027: dmy or mdy")
	flags.StringVar(&query.At, "at", "", "the `time` at which prices hold, such as 2026-11-30T22:30Z (default: now)")
	flags.StringVar(&query.Timezone, "timezone", "", "the `zone` of times that name no offset (default: this machine's)")
	flags.StringVar(&query.Country, "country", "", "the destination's country `code`, for shipping fees")
	flags.StringVar(&query.Q, "search", "", "rank the offers by these `words`")
	flags.IntVar(&most, "limit", 40, "the most `rows` in the table, or 0 for all")
	return cmd
}

// viewCatalog reads a file with the remembered meanings of its columns.
// If some are still unclear and a person is at the terminal, it asks about them and reads the file again.
func (a *app) viewCatalog(ctx context.Context, file intake.File, ref intake.Ref, kind columns.Kind, o view.Options) (*view.CatalogView, error) {
	for asked := false; ; asked = true {
		var err error
		if file.Defaults.Memory, err = a.recallLayouts(ctx); err != nil {
			a.Err.Line("What was said earlier of tables' columns is not used, since it cannot be read: %v", err)
		}
		v, err := catalogs.ShowAs(file, ref, kind, o)
		open := err == nil && len(v.Questions) > 0
		if why := refusal.As(err); why != nil {
			open = slices.ContainsFunc(why.Problems, columns.IsQuestion)
		}
		if asked || !open || !a.CanAsk() {
			return v, a.withAnswerHint(err, file.Label)
		}
		err = a.WithBackend(func() error { return a.chooseColumns(ctx, file, ref, kind) })
		if err != nil && !errors.Is(err, term.ErrUnanswered) {
			return nil, err
		}
	}
}

func (a *app) withAnswerHint(err error, path string) error {
	if why := refusal.As(err); why != nil && slices.ContainsFunc(why.Problems, columns.IsQuestion) {
		return why.Then("Or answer once for every file with these headings: %s", a.Command(`columns --column "HEADING=MEANING"`, path))
	}
	return err
}

// printCatalog prints a view. Unanswered questions count as bad input, since some of the view may be wrong.
func (a *app) printCatalog(v *view.CatalogView, path, words string, most int) error {
	var questions refusal.Problems
	for _, q := range v.Questions {
		questions.Add(q.Place, q.Message, q.Remedy)
	}
	open := a.withAnswerHint(questions.Err(), path)
	if !a.JSON {
		return cmp.Or(a.Print(v, func() { a.printView(v, words, most) }), open)
	}
	for _, warning := range v.Warnings {
		a.Err.Line("%s: %s", v.Name, warning)
	}
	if open == nil {
		return a.PrintJSON(v)
	}
	return cmp.Or(a.PrintJSON(struct {
		*view.CatalogView
		Error refusal.Error `json:"error"`
	}{v, session.ForJSON(refusal.As(open))}), session.ErrReported)
}

func (a *app) openCatalog(ctx context.Context, name string, ref intake.Ref) (intake.File, error) {
	if !request.IsAddress(name) {
		data, _, err := catalogs.ReadFile(name, name)
		return intake.File{Note: doc.CatalogNote{Name: filepath.Base(name)}, Label: name, Data: data}, err
	}
	address, fault := request.Address(name)
	if fault != nil {
		return intake.File{}, refusal.Invalid("The catalog's URL %s.", fault.Cause).Then("%s", fault.Remedy)
	}
	ref.URL = address
	live, err := a.Shops()
	if err != nil {
		return intake.File{}, err
	}
	return live.Fetch(ctx, ref, true)
}

func (a *app) printView(v *view.CatalogView, sought string, most int) {
	if v.List != nil {
		a.printList(v.Name, v.List, most)
		a.Out.Section("Warnings", slices.Concat(v.Warnings, v.List.Warnings))
		return
	}
	t := v.Totals
	a.Out.Strong("%s, read as %s: %s, %s available, from %s; %s skipped.", v.Name, v.Format,
		words.Count(t.Offers, "offer"), words.Number(t.Available), words.Count(t.Suppliers, "supplier"), words.Count(t.Skipped, "row"))
	if strings.TrimSpace(sought) != "" {
		a.Out.Line("Offers that fit %q: %s. These are suggestions; confirm those that will do with rehearsal match.", sought, words.Number(t.Matching))
	}
	if len(v.Offers) > 0 {
		a.Out.Gap()
		a.printOffers(v.Offers[:min(most, len(v.Offers))])
	}
	if len(v.Offers) > most {
		a.Out.Faint("  These are the first %s of %s. See more with --limit, --search or --json.", words.Number(most), words.Number(len(v.Offers)))
	}
	var terms, needs []string
	for _, s := range v.Suppliers {
		var said, lists []string
		for _, key := range slices.Sorted(maps.Keys(s.Terms)) {
			if catalog.Term(key).ListForm() != nil {
				lists = append(lists, s.Name+"'s "+key+": "+s.Terms[key])
			} else {
				said = append(said, key+" "+s.Terms[key])
			}
		}
		if said != nil {
			terms = append(terms, s.Name+": "+strings.Join(said, ", "))
		}
		terms = append(terms, lists...)
		if s.NeedsCountry {
			needs = append(needs, fmt.Sprintf("%s: the destination's country, since it gives its shipping by country (%s). See its fees, times and services with --country %s",
				s.Name, words.List(s.Countries), s.Countries[0]))
			s.Needs = slices.DeleteFunc(slices.Clone(s.Needs), func(need string) bool { return need != view.NeedsCurrency })
		}
		if len(s.Needs) > 0 {
			needs = append(needs, s.Name+": "+describeNeeds(s.Needs))
		}
	}
	a.Out.ShortSection("Terms", terms, most)
	a.Out.ShortSection("A request has to give", needs, most)
	a.Out.ShortSection("Skipped", skippedLines(v.Skipped), most)
	a.Out.ShortSection("Warnings", v.Warnings, most)
}

func describeNeeds(needs []string) string {
	var parts []string
	if needs[0] == view.NeedsCurrency {
		parts, needs = []string{"currency beside the catalog, unless it is the budget's"}, needs[1:]
	}
	if len(needs) > 0 {
		parts = append(parts, words.List(needs)+" under suppliers")
	}
	return strings.Join(parts, "; ")
}

// skippedLines gives one line to the rows that share a reason.
func skippedLines(skipped []view.SkippedRow) (lines []string) {
	var reasons []string
	numbers := map[string][]int{}
	for _, s := range skipped {
		reason := strings.TrimSpace(s.Reason + " " + s.Remedy)
		if numbers[reason] == nil {
			reasons = append(reasons, reason)
		}
		numbers[reason] = append(numbers[reason], s.Line)
	}
	for _, reason := range reasons {
		where := fmt.Sprint("Line ", numbers[reason][0])
		if more := len(numbers[reason]) - 1; more > 0 {
			where += " and " + words.Number(more) + " more"
		}
		lines = append(lines, where+": "+reason)
	}
	return lines
}

func (a *app) printOffers(offers []view.OfferView) {
	var rows term.Rows
	for _, o := range offers {
		style, stock := term.Plain, "untracked"
		if !o.Available {
			style, stock = term.Faint, "unavailable"
		} else if o.Stock != nil {
			stock = fmt.Sprint(*o.Stock)
		}
		if o.Title == o.Key {
			o.Title = ""
		}
		if o.Variant != "" {
			o.Title = strings.TrimSpace(o.Title + " (" + o.Variant + ")")
		}
		// The key is never clipped, since it is there to be copied.
		rows.Add(style, fmt.Sprint(o.Line), term.Clip(o.Supplier), o.Key, term.Clip(o.Title), o.Price+" "+o.Currency, stock, o.Shipping, o.Delivery, offerNotes(&o))
	}
	headings := []string{"Line ", "Supplier", "Item", "Title", "Unit price ", "Stock ", "Shipping ", "Delivery", "Notes"}
	// Leave out the columns that are empty in every row.
	for column := range slices.Backward(headings) {
		if !slices.ContainsFunc(rows, func(r term.Row) bool { return r.Cells[column] != "" }) {
			headings = slices.Delete(headings, column, column+1)
			for i := range rows {
				rows[i].Cells = slices.Delete(rows[i].Cells, column, column+1)
			}
		}
	}
	a.Out.Table(rows, headings...)
}

func offerNotes(o *view.OfferView) string {
	var notes []string
	note := func(holds bool, format string, args ...any) {
		if holds {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(o.InDoubt, "in doubt")
	note(o.Pack > 1, "pack of %d for %s", o.Pack, o.PackPrice)
	note(o.MinQuantity > 1, "at least %d", o.MinQuantity)
	note(o.Multiple > 1, "in multiples of %d", o.Multiple)
	for i, b := range o.Breaks {
		note(i > 0, "%s from %d", b.Price, b.From)
	}
	if sale := o.Sale; sale != nil {
		note(sale.Active, "on sale, usually %s", sale.Regular)
		note(!sale.Active, "sale price %s at another time", sale.Price)
	}
	note(o.Preorder && o.ShipsAt != 0, "preorder, ships %s", o.ShipsAt)
	note(o.Preorder && o.ShipsAt == 0, "preorder with no date")
	for _, option := range o.ShippingOptions {
		note(true, "or by %s", option)
	}
	note(o.NotShipped, "not shipped to the destination")
	note(o.Shipping == "" && o.Fees != nil, "ships to %s", strings.Join(slices.Sorted(maps.Keys(o.Fees)), " "))
	return strings.Join(notes, "; ")
}

func (a *app) printList(name string, l *list.ShoppingList, most int) {
	a.Out.Strong("%s, read as a shopping list: %s, %s in all.", name, words.Count(len(l.Items), "item"), words.Count(int(l.Units), "unit"))
	a.Out.Gap()
	var rows term.Rows
	for _, item := range l.Items[:min(most, len(l.Items))] {
		if item.Optional && !strings.HasSuffix(item.Name, list.OptionalSuffix) {
			item.Name += list.OptionalSuffix
		}
		rows.Add(term.Plain, fmt.Sprint(item.Quantity), item.Name, strings.Join(item.AnyOf, ", "))
	}
	a.Out.Table(rows, "Quantity ", "Item", "Any of")
	if len(l.Items) > most {
		a.Out.Faint("  These are the first %s. See more with --limit or --json.", words.Number(most))
	}
	var skipped []view.SkippedRow
	for _, s := range l.Skipped {
		skipped = append(skipped, view.SkippedRow{Line: s.Line, Reason: s.Reason, Remedy: s.Remedy})
	}
	a.Out.ShortSection("Skipped", skippedLines(skipped), most)
}
