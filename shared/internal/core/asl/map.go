package asl

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// maxIterations is how many iterations an inline Map runs at once.
const maxIterations = 40

type mapState struct {
	itemsPath      path
	itemSelector   template
	processor      flow
	maxConcurrency int // 0 for no limit of its own
}

// work returns the iterations' outputs in the items' order. The first failure
// cancels the other iterations, and is returned once they have stopped.
func (m mapState) work(ctx context.Context, sc scope, input any) (any, error) {
	selected, err := m.itemsPath.get(input)
	if err != nil {
		return nil, err
	}
	items, ok := selected.([]any)
	if !ok {
		return nil, failf(errRuntime, "%s are not an array", sc.describe("items"))
	}

	outputs := make([]any, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(sc.Concurrency, cmp.Or(m.maxConcurrency, maxIterations), maxIterations))
	for i, item := range items {
		group.Go(func() (err error) {
			outputs[i], err = m.iterate(ctx, sc, input, i, item)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return limited(sc.describe("result"), outputs)
}

func (m mapState) iterate(ctx context.Context, sc scope, input any, index int, item any) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if m.itemSelector != nil {
		contextObject := map[string]any{"Map": map[string]any{"Item": map[string]any{"Index": index, "Value": item}}}
		selected, err := m.itemSelector.fill(input, contextObject)
		if err != nil {
			return nil, err
		}
		if item, err = limited(sc.describe("item"), selected); err != nil {
			return nil, err
		}
	}
	return m.processor.run(ctx, sc, item)
}
