package asl

import (
	"context"
	"errors"
	"fmt"
)

// A flow is a set of states that pass control among themselves: the whole
// machine, or the ItemProcessor of a Map.
type flow struct {
	start  string
	states map[string]*state
}

type state struct {
	inputPath  path
	parameters template
	work       work
	resultPath path
	outputPath path
	retriers   []retrier
	catchers   []catcher
	next       string // empty in a terminal state
}

// work is what a type of state does between its input and its result.
type work func(ctx context.Context, sc scope, input any) (result any, err error)

func (f flow) run(ctx context.Context, sc scope, value any) (any, error) {
	for sc.state = f.start; sc.state != ""; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sc.enter()
		var err error
		if value, sc.state, err = f.states[sc.state].run(ctx, sc, value); err != nil {
			return nil, err
		}
	}
	return value, nil
}

// run attempts s until it succeeds or its retries are spent, and returns its
// output and the state that follows.
func (s *state) run(ctx context.Context, sc scope, input any) (output any, next string, err error) {
	retries := make([]int, len(s.retriers))
	for {
		output, err = s.attempt(ctx, sc, input)
		if ctx.Err() != nil {
			return nil, "", ctx.Err()
		}
		failure, failed := errors.AsType[*Error](err)
		if !failed {
			return output, s.next, err
		}
		delay, ok := s.retry(failure, retries)
		if !ok {
			return s.catch(sc, failure, input)
		}
		if err := sc.Sleep(ctx, delay); err != nil {
			return nil, "", err
		}
		if err := ctx.Err(); err != nil {
			return nil, "", err
		}
	}
}

func (s *state) attempt(ctx context.Context, sc scope, input any) (any, error) {
	value, err := s.inputPath.get(input)
	if err != nil {
		return nil, err
	}
	if value, err = s.parameters.fill(value, nil); err != nil {
		return nil, err
	}
	if value, err = s.work(ctx, sc, value); err != nil {
		return nil, err
	}
	// The result joins the state's whole input, not the part that InputPath chose.
	if value, err = s.resultPath.put(input, value); err != nil {
		return nil, err
	}
	if value, err = s.outputPath.get(value); err != nil {
		return nil, err
	}
	return limited(sc.describe("output"), value)
}

func (sc scope) describe(payload string) string {
	return fmt.Sprintf("the %s of state %q", payload, sc.state)
}

func passInput(_ context.Context, _ scope, input any) (any, error) { return input, nil }

func passResult(result any) work {
	return func(context.Context, scope, any) (any, error) { return result, nil }
}

func fail(name, cause string) work {
	return func(context.Context, scope, any) (any, error) { return nil, &Error{Name: name, Cause: cause} }
}
