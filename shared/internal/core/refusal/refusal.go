// Package refusal defines the errors that a user can act on, each with a stable code, a cause and a remedy.
// Any other error is a failure of the program or its environment.
package refusal

import (
	"errors"
	"fmt"
	"strings"
)

// A Code names a kind of refusal. Scripts rely on these values.
type Code string

// Refusals of a request's content.
const (
	InvalidInput  Code = "invalid_input"
	LimitExceeded Code = "limit_exceeded"
	NotFound      Code = "not_found"
	KeyReused     Code = "key_reused"
	NotReady      Code = "not_ready"
	NoBrief       Code = "no_brief"
	Forbidden     Code = "forbidden"
)

// Refusals that depend on the user or on the moment.
const (
	Unauthenticated Code = "unauthenticated"
	TooManyRuns     Code = "too_many_runs"
	// Unavailable means that a server could not be reached, and that trying again may help.
	Unavailable Code = "unavailable"
)

// CatalogChanged means that a stored catalog has a later revision than the one that a change was based on.
const CatalogChanged Code = "catalog_changed"

// Internal is the code under which any other failure is shown to a script.
const Internal Code = "internal"

// Refusals of a decision.
const (
	SourceChanged      Code = "source_changed"
	Expired            Code = "expired"
	NotQualifying      Code = "not_qualifying"
	IncompleteEvidence Code = "incomplete_evidence"
	AlreadyDecided     Code = "already_decided"
	// AlreadyApproved means that the remaining approvals must come from somebody else.
	AlreadyApproved Code = "already_approved"
	// OtherPlan means that a request for approval, or an earlier approval, has fixed another of the run's plans.
	OtherPlan Code = "other_plan"
	// Withdrawn and Replaced mean that the request for approval has ended.
	Withdrawn Code = "withdrawn"
	Replaced  Code = "replaced"
)

// Refusals to apply a plan, or to revoke its approval.
const (
	Revoked        Code = "revoked"
	AlreadyApplied Code = "already_applied"
	// NothingMissing means that a purchase has nothing left to buy, or that what is left has changed since it was rehearsed.
	NothingMissing Code = "nothing_missing"
	// Disabled means that the operator has not turned the feature on.
	Disabled Code = "disabled"
)

// Refusals of a settlement that looks like a mistake. The person may confirm it.
const (
	AmountQuestioned Code = "amount_questioned"
	// OrderQuestioned means that an order is said to be paid, although another for the same goods is paid or may be.
	OrderQuestioned Code = "order_questioned"
)

// AlreadyEnded means that a run cannot be cancelled, because it has finished or failed.
const AlreadyEnded Code = "already_ended"

// DataLost means that a part of the data folder is gone, which must be restored or given up before work goes on.
const DataLost Code = "data_lost"

// AllowanceSpent means that too little is left to pay for a model.
const AllowanceSpent Code = "allowance_spent"

// Reasons for which a run ends with no report.
const (
	RunFailed Code = "run_failed"
	Cancelled Code = "cancelled"
)

// An Error is a refusal. Message and Remedy are whole sentences.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	// Problems lists every fault that was found in the input.
	Problems []Problem `json:"problems,omitempty"`
	// Changes lists what moved in the source, a sentence each.
	Changes []string `json:"changes,omitempty"`
	// RestOf names a part-bought run that is to be finished, in place of what was refused.
	RestOf string `json:"rest_of,omitzero"`
	// Fixes lists changes to the request of a run that was too large, best first. Any one is enough.
	Fixes []Fix `json:"fixes,omitempty"`
	// Steps are lines that a terminal shows below the remedy. They are never stored or sent.
	Steps []string `json:"-"`
}

// A Fix is a change to a request that makes its run smaller.
type Fix struct {
	ID   string         `json:"id" doc:"Give it as take, with the run under again"`
	Says string         `json:"says"`
	Set  map[string]any `json:"set" doc:"The keys of the request that it replaces, with their new values"`
}

// New returns a refusal with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid returns a refusal with the code [InvalidInput].
func Invalid(format string, args ...any) *Error { return New(InvalidInput, format, args...) }

// Then sets what to do about e, and returns e.
func (e *Error) Then(format string, args ...any) *Error {
	e.Remedy = fmt.Sprintf(format, args...)
	return e
}

// Lines returns everything that e says, a line for each change or problem.
func (e *Error) Lines() []string {
	if len(e.Problems)+len(e.Changes) == 0 {
		return append([]string{strings.TrimSpace(e.Message + " " + e.Remedy)}, e.Steps...)
	}
	lines := []string{e.Message}
	for _, change := range e.Changes {
		lines = append(lines, "  "+change)
	}
	for _, p := range e.Problems {
		lines = append(lines, "  "+p.String())
	}
	if e.Remedy != "" {
		lines = append(lines, e.Remedy)
	}
	return append(lines, e.Steps...)
}

func (e *Error) Error() string { return strings.Join(e.Lines(), "\n") }

// As returns the refusal in err's chain, or nil.
func As(err error) *Error {
	e, _ := errors.AsType[*Error](err)
	return e
}

// Is reports whether err is a refusal with the given code.
func Is(err error, code Code) bool {
	e := As(err)
	return e != nil && e.Code == code
}
