package intake

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// openAtOnce is how many files may be opening or waiting to be read.
const openAtOnce = 4

// OpenEach opens several files at once, and gives each in turn to use with the
// error from opening it. It stops at the first error from use.
func OpenEach(ctx context.Context, refs []Ref, open Opener, use func(i int, file File, err error) error) error {
	type opened struct {
		file File
		err  error
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make([]chan opened, 0, len(refs))
	for i := range refs {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, ref := range refs[len(results):min(i+openAtOnce, len(refs))] {
			result := make(chan opened, 1)
			results = append(results, result)
			running.Go(func() {
				file, err := open(ctx, ref)
				if file.Label == "" && file.Note.Name == "" {
					file.Label = cmp.Or(ref.File, ref.Stored)
				}
				result <- opened{file, err}
			})
		}
		next := <-results[i]
		if err := use(i, next.file, next.err); err != nil {
			return err
		}
	}
	return nil
}

// ReadRef is [ReadCatalog] with the settings of the ref that opened the file.
// Budget is the code of the budget's currency, or "".
func ReadRef(file File, ref Ref, budget string) (*catalog.Catalog, error) {
	return ReadCatalog(file, optionsOf(file, ref, budget))
}

func optionsOf(file File, ref Ref, budget string) Options {
	o := file.withAnswers(ref).Defaults
	o.Supplier, o.Currency = cmp.Or(ref.Supplier, o.Supplier), cmp.Or(ref.Currency, o.Currency)
	o.Decimal, o.Dates, o.Budget = cmp.Or(ref.Decimal, o.Decimal), cmp.Or(ref.Dates, o.Dates), budget
	return o
}

// ReadList reads a shopping list. If it cannot be read at all, the error is a
// refusal whose problem names the file.
func ReadList(file File) (*list.List, error) {
	answers, note := file.Defaults.answersFor(&catalog.Input{Data: file.Data}, columns.List)
	l, err := list.Read(file.Data, answers)
	if err == nil {
		err = checkAnswers(answers, l.Reading)
	}
	if err != nil {
		return nil, file.named(err)
	}
	if note != "" {
		l.Warnings = append(l.Warnings, note)
	}
	return l, nil
}

// openLists adds the shopping lists that a request names to its basket. Unlike catalogs, they are never read again. Bad input
// is returned as problems, and never as the error.
func openLists(ctx context.Context, r *request.Request, open Opener) (layouts []columns.Layout, problems []refusal.Problem, err error) {
	err = OpenEach(ctx, refsOf(r.Basket.Lists), open, func(i int, file File, err error) error {
		named, label := r.Basket.Lists[i], file.label()
		if refused := refusal.As(err); refused != nil {
			problems, r.LostItems = append(problems, openProblems(refused, named.Place)...), true
			return nil
		}
		if err != nil {
			return fmt.Errorf("open list: %w", err)
		}
		l, err := ReadList(file.withAnswers(named.Ref))
		if refused := refusal.As(err); refused != nil {
			problems, r.LostItems = append(problems, refused.Problems...), true
			return nil //nolint:nilerr // It is reported with the other problems.
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", label, err)
		}
		layouts = append(layouts, layoutOf(l.Reading, named.Ref)...)
		problems = append(problems, r.AddList(l, file.name(), func(line int) refusal.Place { return refusal.Place{File: label, Line: line} })...)
		return nil
	})
	return layouts, problems, err
}

func refsOf(named []request.Catalog) []Ref {
	refs := make([]Ref, len(named))
	for i, c := range named {
		refs[i] = c.Ref
	}
	return refs
}

func openProblems(refused *refusal.Error, at refusal.Place) []refusal.Problem {
	remedy := cmp.Or(refused.Remedy, "Correct the file, or remove it from the request.")
	return append([]refusal.Problem{{Place: at, Message: text.Clean(refused.Message), Remedy: text.Clean(remedy)}}, refused.Problems...)
}
