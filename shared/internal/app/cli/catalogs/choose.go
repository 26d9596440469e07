package catalogs

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// RetryWithAnswers calls do, which reads a request's files. If do is refused with questions about their columns
// and a person is at the terminal, it asks the questions, remembers the answers, and calls do again.
func RetryWithAnswers(ctx context.Context, s *session.Session, sub purchases.Submission, do func() error) error {
	a := &app{s}
	asked := map[string]bool{}
	for {
		err := do()
		why := refusal.As(err)
		if why == nil {
			return err
		}
		i := slices.IndexFunc(why.Problems, func(p refusal.Problem) bool { return columns.IsQuestion(p) && !asked[p.File] })
		if i < 0 {
			return err
		}
		label := why.Problems[i].File
		asked[label] = true
		file, ref, kind, found := sub.File().FileCalled(label)
		if sub.Again != "" { // The stored request is not at hand, but the problem names the file by its path.
			var openErr error
			file = intake.File{Label: label}
			file.Data, _, openErr = catalogs.ReadFile(label, label)
			found = openErr == nil
		}
		if !found || !a.CanAsk() {
			return a.withAnswerHint(err, label)
		}
		if chooseErr := a.chooseColumns(ctx, file, ref, kind); errors.Is(chooseErr, term.ErrUnanswered) {
			return err
		} else if chooseErr != nil {
			return chooseErr
		}
	}
}

type chooser struct {
	*app
	file intake.File
	ref  intake.Ref
	kind columns.Kind
	// fixed means that the kind was given, and cannot be changed.
	fixed   bool
	preview *view.TablePreview
}

// chooseColumns shows a table, asks its open questions, lets the user change any column, and remembers the result.
func (a *app) chooseColumns(ctx context.Context, file intake.File, ref intake.Ref, kind columns.Kind) error {
	all, err := a.Backend.Layouts(ctx, a.Who)
	if err != nil {
		return err
	}
	file.Defaults.Memory = all.Memory()
	ch := &chooser{app: a, file: file, ref: ref, kind: kind, fixed: kind != ""}
	if ch.preview, err = previewTable(file, ref, kind); err != nil {
		return err
	}
	if earlier := file.Defaults.Memory.Suggest(ch.preview.Kind, ch.preview.Headings); len(ch.preview.Answers) == 0 && earlier != nil {
		ch.ref.Columns = earlier
		ch.Err.Line("A table with nearly these headings was read with %s. Check that this still holds.", earlier)
	}
	for done := false; !done; {
		if ch.preview, err = previewTable(ch.file, ch.ref, ch.kind); err != nil {
			return err
		}
		ch.kind = ch.preview.Kind
		ch.Err.Gap()
		printPreview(ch.Err, ch.preview)
		if done, err = ch.step(ctx); err != nil {
			return err
		}
	}
	_, err = a.Backend.RememberLayout(ctx, a.Who, layoutOf(ch.preview))
	if err == nil {
		ch.Err.Good("This is remembered for every file with these headings.")
		ch.Err.Gap()
	}
	return err
}

func previewTable(file intake.File, ref intake.Ref, kind columns.Kind) (*view.TablePreview, error) {
	v, err := catalogs.Preview(file, ref, kind)
	if err == nil && len(v.Columns) == 0 {
		why := refusal.Invalid("%s is not a table with headings, so it has no columns to choose.", v.Name).Then("See how it is read with rehearsal catalog.")
		why.Problems = v.Problems
		return nil, why
	}
	return v, err
}

func layoutOf(v *view.TablePreview) columns.Layout {
	return columns.Layout{Kind: v.Kind, Headings: v.Headings, Columns: v.Answers}
}

func (ch *chooser) step(ctx context.Context) (done bool, err error) {
	v := ch.preview
	ch.Err.Gap()
	if i := slices.IndexFunc(v.Columns, func(c view.ColumnView) bool { return c.Question != nil && v.Answers[c.Key] == "" }); i >= 0 {
		return false, ch.choose(ctx, v.Columns[i])
	}
	question := "Press Enter to keep this, or type a column's number to change it"
	if !ch.fixed {
		question += ", or " + string(otherKind(v.Kind)) + " if that is what the file is"
	}
	for {
		answer, err := ch.Ask(ctx, "%s:", question)
		n, _ := strconv.Atoi(answer)
		switch {
		case err != nil || answer == "":
			return true, err
		case n >= 1 && n <= len(v.Columns):
			return false, ch.choose(ctx, v.Columns[n-1])
		case !ch.fixed && strings.EqualFold(answer, string(otherKind(v.Kind))):
			ch.kind, ch.ref.Columns = otherKind(v.Kind), nil
			return false, nil
		}
		ch.Err.Bad("The columns are numbered from 1 to %d.", len(v.Columns))
	}
}

func otherKind(kind columns.Kind) columns.Kind {
	if kind == columns.List {
		return columns.Catalog
	}
	return columns.List
}

// choose asks what one column means. For a question it offers the likeliest meanings first.
func (ch *chooser) choose(ctx context.Context, column view.ColumnView) error {
	all := ch.kind.Meanings()
	offered := all
	if q := column.Question; q != nil {
		ch.Err.Strong("%s", q.Message)
		if len(q.Choices) > 0 {
			offered = nil
			for _, name := range columns.Offered(q.Choices) {
				offered = append(offered, columns.Meaning{Name: name, Label: ch.kind.Label(name)})
			}
		}
	} else {
		ch.Err.Strong("What does the column %q mean?", column.Key)
	}
	for {
		for i, m := range offered {
			ch.Err.Line("  %2d  %s (%s)", i+1, m.Label, m.Name)
		}
		question := "Type a number or a meaning"
		if len(offered) < len(all) {
			question += ", or ? for every meaning"
		}
		answer, err := ch.Ask(ctx, "%s:", question)
		if err != nil {
			return err
		}
		if n, _ := strconv.Atoi(answer); n >= 1 && n <= len(offered) {
			answer = offered[n-1].Name
		}
		if ch.kind.Knows(answer) {
			ch.ref.Columns = maps.Clone(ch.ref.Columns)
			if ch.ref.Columns == nil {
				ch.ref.Columns = columns.Answers{}
			}
			ch.ref.Columns[column.Key] = answer
			return nil
		}
		if answer == "?" {
			offered = all
		}
	}
}

// printPreview prints a line for each column of a table, so that a wide one fits a terminal.
func printPreview(p *term.Printer, v *view.TablePreview) {
	noun := "offer"
	if v.Kind == columns.List {
		noun = "item"
	}
	p.Strong("%s, read as a %s of %s:", v.Name, v.Kind, words.Count(v.Count, noun))
	var rows term.Rows
	for i, column := range v.Columns {
		style, meaning := term.Plain, v.Kind.Label(column.Meaning)
		if column.Question != nil {
			style, meaning = term.Bad, "?"
		} else if column.Meaning == columns.Ignore {
			style = term.Faint
		}
		var values []string
		for _, cells := range v.Rows[:min(len(v.Rows), 3)] {
			values = append(values, ansi.Truncate(term.Escape(cmp.Or(cells[i], "-")), 20, "…"))
		}
		rows.Add(style, strconv.Itoa(i+1), term.Clip(column.Key), meaning, strings.Join(values, " | "))
	}
	p.Table(rows, "Column ", "Heading", "Read as", "First rows")
	var problems []string
	for _, problem := range v.Problems {
		if problem.Line > 0 {
			problem.Message = "Line " + strconv.Itoa(problem.Line) + ": " + problem.Message
		}
		problems = append(problems, problem.Message)
	}
	p.Section("Problems", problems)
}
