package catalogs

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// columnFlags adds the flags that say what a file and its columns are, and returns a function that reads them.
func columnFlags(cmd *cobra.Command) func() (columns.Kind, columns.Answers, error) {
	kind := cmd.Flags().String("as", "", "the `kind` of file that it is: catalog or list")
	pairs := cmd.Flags().StringArray("column", nil, "what a column means, as `HEADING=MEANING`; give it once for each")
	return func() (columns.Kind, columns.Answers, error) {
		if *kind != "" && *kind != string(columns.Catalog) && *kind != string(columns.List) {
			return "", nil, refusal.Invalid("A file cannot be read as %.64q.", *kind).Then("Give --as catalog or --as list.")
		}
		var answers columns.Answers
		for _, pair := range *pairs {
			at := strings.LastIndexAny(pair, "=:")
			if at < 1 {
				return "", nil, refusal.Invalid("%.64q does not give both a heading and a meaning.", pair).Then(`Write it as --column "Case Pack=pack".`)
			}
			if answers == nil {
				answers = columns.Answers{}
			}
			answers[strings.TrimSpace(pair[:at])] = columns.MeaningName(pair[at+1:])
		}
		return columns.Kind(*kind), answers, nil
	}
}

func (a *app) columnsCommand() *cobra.Command {
	var forget bool
	cmd := &cobra.Command{
		Use: "columns [FILE]", Short: "Say what a table's columns mean, or list what has been said", Args: cobra.MaximumNArgs(1),
		Long: "Show what each column of a catalog or a list is read as. In a terminal, choose otherwise.\n" +
			"What you say is remembered for every file with the same headings. With no file, list all that is remembered.",
		Example: "  rehearsal columns prices.csv\n  rehearsal columns prices.csv --column \"Ctn=pack\" --column \"Margin=ignore\"\n  rehearsal columns prices.csv --forget",
	}
	readFlags := columnFlags(cmd)
	cmd.Flags().BoolVar(&forget, "forget", false, "forget what was said of this file's headings, or under this id in the list")
	cmd.RunE = a.Connected(func(ctx context.Context, args []string) error {
		kind, answers, err := readFlags()
		if err != nil {
			return err
		}
		all, err := a.Backend.Layouts(ctx, a.Who)
		switch {
		case err != nil:
			return err
		case len(args) == 0 && (forget || kind != "" || answers != nil):
			return refusal.Invalid("No file is named.").Then("Name the file whose columns these are.")
		case len(args) == 0:
			return a.Print(all, func() { a.printLayouts(all) })
		case forget:
			return a.forgetColumns(ctx, all.Memory(), args[0])
		}
		ref := intake.Ref{Columns: answers}
		file, err := a.openCatalog(ctx, args[0], ref)
		if err != nil {
			return err
		}
		if kind == "" && answers == nil && a.CanAsk() {
			if err = a.chooseColumns(ctx, file, ref, ""); errors.Is(err, term.ErrUnanswered) {
				return refusal.New(refusal.Cancelled, "The columns were not settled, so nothing is remembered.")
			}
			return err
		}
		file.Defaults.Memory = all.Memory()
		return a.showColumns(ctx, file, ref, kind)
	})
	return cmd
}

// showColumns prints a table's preview, after remembering whatever the flags say of it.
func (a *app) showColumns(ctx context.Context, file intake.File, ref intake.Ref, kind columns.Kind) error {
	v, err := previewTable(file, ref, kind)
	if err != nil {
		return err
	}
	answered := kind != "" || ref.Columns != nil
	if answered {
		if _, err := a.Backend.RememberLayout(ctx, a.Who, layoutOf(v)); err != nil {
			return err
		}
	}
	return a.Print(v, func() {
		printPreview(a.Out, v)
		var questions []string
		for _, column := range v.Columns {
			if q := column.Question; q != nil {
				questions = append(questions, q.Message, "  Likeliest: "+strings.Join(q.Choices, ", "), "  "+a.Command("columns --column "+term.Quote(column.Key+"=MEANING"), file.Label))
			}
		}
		a.Out.Section("Questions", questions)
		if answered {
			a.Out.Gap()
			a.Out.Good("This is remembered for every file with these headings.")
		}
	})
}

func (a *app) forgetColumns(ctx context.Context, memory columns.Memory, name string) error {
	id := name
	if _, isID := memory[name]; !isID {
		file, err := a.openCatalog(ctx, name, intake.Ref{})
		if err != nil {
			return err
		}
		file.Defaults.Memory = memory
		layout, found := file.Remembered()
		if !found {
			return refusal.New(refusal.NotFound, "Nothing is remembered of the columns of %s.", name).Then("See what is with %s.", a.Command("columns"))
		}
		id = columns.ID(layout.Headings)
	}
	forgotten, err := a.Backend.ForgetLayout(ctx, a.Who, id)
	if err != nil {
		return err
	}
	return a.Print(forgotten, func() {
		a.Out.Line("Forgot the columns of the %s headed %s.", forgotten.Kind, term.Clip(strings.Join(forgotten.Headings, ", ")))
	})
}

func (a *app) printLayouts(all catalogs.Layouts) {
	if len(all.Items) == 0 {
		a.Out.Line("Nothing is remembered of any table's columns.")
		return
	}
	var rows term.Rows
	for _, one := range all.Items {
		rows.Add(term.Plain, one.ID, string(one.Kind), term.Clip(strings.Join(one.Headings, ", ")), one.Columns.String())
	}
	a.Out.Table(rows, "Id", "Kind", "Headings", "Answers")
}

// recallLayouts returns the remembered meanings of columns, without creating a data folder if there is none.
func (a *app) recallLayouts(ctx context.Context) (columns.Memory, error) {
	dir, err := a.DataDir()
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return nil, nil //nolint:nilerr // With no data folder, nothing is remembered.
	}
	var all catalogs.Layouts
	err = a.WithBackend(func() (err error) {
		all, err = a.Backend.Layouts(ctx, a.Who)
		return err
	})
	return all.Memory(), err
}
