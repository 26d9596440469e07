package intake

import (
	"cmp"
	"context"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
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

// optionsOf returns the file's default options, overridden by the ref's.
func optionsOf(file File, ref Ref, budget string) Options {
	o := file.withAnswers(ref).Defaults
	o.Supplier, o.Currency = cmp.Or(ref.Supplier, o.Supplier), cmp.Or(ref.Currency, o.Currency)
	o.Decimal, o.Dates, o.Budget = cmp.Or(ref.Decimal, o.Decimal), cmp.Or(ref.Dates, o.Dates), budget
	return o
}
