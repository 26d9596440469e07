package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func (a *app) catalogCommand() *cobra.Command {
	var ref intake.Ref
	var query service.OfferQuery
	var most int
	cmd := &cobra.Command{
		Use: "catalog FILE|URL", Short: "Show a catalog as it was read", Args: cobra.ExactArgs(1),
		Long: "Show the offers that were read from a file or a shop, the rows that were skipped and why,\n" +
			"and what a request would still have to say. With --json, every offer is listed.",
		Example: "  rehearsal catalog offers.csv\n  rehearsal catalog https://shop.example --search \"dome tent\"",
	}
	said := columnFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := query.Options(time.Now(), intake.LocalZone())
		if err != nil {
			return err
		}
		var kind columns.Kind
		if kind, ref.Columns, err = said(); err != nil {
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

// viewCatalog reads a file with what has been said of its columns. A person at
// the terminal is first asked any question that is still open.
func (a *app) viewCatalog(ctx context.Context, file intake.File, ref intake.Ref, kind columns.Kind, o view.Options) (*view.CatalogView, error) {
	for asked := false; ; asked = true {
		var err error
		if file.Defaults.Memory, err = a.recallLayouts(ctx); err != nil {
			newPrinter(a.Stderr).line("What was said earlier of tables' columns is not used, since it cannot be read: %v", err)
		}
		v, err := service.ShowAs(file, ref, kind, o)
		open := err == nil && len(v.Questions) > 0
		if why := refusal.As(err); why != nil {
			open = slices.ContainsFunc(why.Problems, columns.IsQuestion)
		}
		if asked || !open || !a.canAsk() {
			return v, a.withAnswerHint(err, file.Label)
		}
		c, err := a.connect()
		if err != nil {
			return nil, err
		}
		if err := errors.Join(a.chooseColumns(ctx, c, file, ref, kind), c.Close()); err != nil && !errors.Is(err, errUnanswered) {
			return nil, err
		}
	}
}

// withAnswerHint gives a refusal that has questions about a file's columns the command that answers them.
func (a *app) withAnswerHint(err error, path string) error {
	if why := refusal.As(err); why != nil && slices.ContainsFunc(why.Problems, columns.IsQuestion) {
		return why.Then("Or answer once for every file with these headings: %s", a.command(`columns --column "HEADING=MEANING"`, path))
	}
	return err
}

// printCatalog prints a view. Open questions make it bad input, since some of what it shows may be wrong.
func (a *app) printCatalog(v *view.CatalogView, path, words string, most int) error {
	var questions refusal.Problems
	for _, q := range v.Questions {
		questions.Add(q.Place, q.Message, q.Remedy)
	}
	open := a.withAnswerHint(questions.Err(), path)
	if !a.json {
		return cmp.Or(a.print(v, func(out *printer) { out.catalog(v, words, most) }), open)
	}
	for _, warning := range v.Warnings {
		newPrinter(a.Stderr).line("%s: %s", v.Name, warning)
	}
	if open == nil {
		return a.printJSON(v)
	}
	return cmp.Or(a.printJSON(struct {
		*view.CatalogView
		Error refusal.Error `json:"error"`
	}{v, wholeRefusal(refusal.As(open))}), errReported)
}

func (a *app) openCatalog(ctx context.Context, name string, ref intake.Ref) (intake.File, error) {
	if !request.IsAddress(name) {
		data, _, err := service.ReadFile(name, name)
		return intake.File{Note: doc.CatalogNote{Name: filepath.Base(name)}, Label: name, Data: data}, err
	}
	address, fault := request.Address(name)
	if fault != nil {
		return intake.File{}, refusal.New(refusal.InvalidInput, "The catalog's URL %s.", fault.Cause).Then("%s", fault.Remedy)
	}
	ref.URL = address
	live, err := a.shops()
	if err != nil {
		return intake.File{}, err
	}
	return live.Fetch(ctx, ref, true)
}
