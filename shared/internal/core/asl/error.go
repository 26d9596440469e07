package asl

import "fmt"

// The error names that the language reserves and this package implements.
const (
	errAll        = "States.ALL"
	errTaskFailed = "States.TaskFailed"
	errTimeout    = "States.Timeout"
	errDataLimit  = "States.DataLimitExceeded"
	errResultPath = "States.ResultPathMatchFailure"
	errRuntime    = "States.Runtime"
)

// An Error is the failure of a state or of a whole execution.
type Error struct {
	// Name is what Retry and Catch match, such as "States.Timeout".
	Name string
	// Cause is free text. For a task's own error it is Lambda's JSON object,
	// with the keys errorMessage and errorType, and stackTrace after a panic.
	Cause string
}

func (e *Error) Error() string {
	switch {
	case e.Name != "" && e.Cause != "":
		return e.Name + ": " + e.Cause
	case e.Name != "" || e.Cause != "":
		return e.Name + e.Cause
	}
	return "the execution failed"
}

func failf(name, format string, args ...any) *Error {
	return &Error{Name: name, Cause: fmt.Sprintf(format, args...)}
}
