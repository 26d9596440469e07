package asl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"time"
)

// A taskState invokes a Task as Step Functions invokes a Lambda function's ARN.
type taskState struct {
	task    Task
	timeout time.Duration // 0 for none
}

func (t taskState) work(ctx context.Context, sc scope, input any) (any, error) {
	payload, err := encode(sc.describe("input"), input)
	if err != nil {
		return nil, err
	}
	timed, cancel := withTimeout(ctx, t.timeout)
	defer cancel()
	output, failure := call(timed, t.task, payload)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case timed.Err() != nil:
		// Even a success is too late: Step Functions would have moved on.
		return nil, failf(errTimeout, "state %q ran for more than %v", sc.state, t.timeout)
	case failure != nil:
		return nil, failure
	case len(output) == 0:
		return nil, nil
	}
	if err := checkSize(sc.describe("result"), output); err != nil {
		return nil, err
	}
	result, err := decode(output)
	if err != nil {
		return nil, failf(errRuntime, "%s is not JSON: %v", sc.describe("result"), err)
	}
	return result, nil
}

func call(ctx context.Context, task Task, input []byte) (output []byte, failure *Error) {
	defer func() {
		if value := recover(); value != nil {
			failure = lambdaFailure(value, panicStack())
		}
	}()
	output, err := task(ctx, input)
	if err != nil {
		return nil, lambdaFailure(err, nil)
	}
	return output, nil
}

// These keep a Cause far below the payload limit, since a larger error could not be caught.
const (
	maxMessageBytes = 16 << 10
	maxFrames       = 32
)

// lambdaFailure describes an error, or a panic's value, as aws-lambda-go does.
func lambdaFailure(value any, stack []frame) *Error {
	typ := reflect.TypeOf(value)
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	message := fmt.Sprint(value)
	if len(message) > maxMessageBytes {
		message = strings.ToValidUTF8(message[:maxMessageBytes], "") + "…"
	}
	cause, err := json.Marshal(struct {
		Message string  `json:"errorMessage"`
		Type    string  `json:"errorType"`
		Stack   []frame `json:"stackTrace,omitempty"`
	}{message, typ.Name(), stack})
	if err != nil {
		cause = []byte(message)
	}
	return &Error{Name: cmp.Or(typ.Name(), "Lambda.Unknown"), Cause: string(cause)}
}

type frame struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Label string `json:"label"`
}

func panicStack() []frame {
	const skip = 4 // Callers, panicStack, its caller, and the runtime's panic
	pcs := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(skip, pcs)])
	var stack []frame
	for {
		f, more := frames.Next()
		stack = append(stack, frame{Path: f.File, Line: f.Line, Label: f.Function})
		if !more {
			return stack
		}
	}
}
