// Package tool defines the functions that a model or an assistant may call.
// A tool's JSON Schema derives from its input type and forbids extra keys.
//
// A field is optional if it is tagged omitempty or omitzero. These tags refine it:
//
//	jsonschema:"…"   its description
//	enum:"a,b"       the values that a string may have
//	min:"1" max:"9"  the bounds of a number, or of the length of a string or a list
package tool

import (
	"bytes"
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Spec is what a caller is told of a tool.
type Spec struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of the arguments, as RFC 8785 JSON.
	Schema jsontext.Value `json:"schema"`
}

// Hash returns a hash of the name, the description and the schema.
func (s Spec) Hash() canon.Hash {
	return canon.Sum(fmt.Appendf(nil, "%q\n%q\n%s", s.Name, s.Description, []byte(s.Schema)))
}

// A Tool is a function with its description. Make one with [New].
type Tool struct {
	Spec
	ReadOnly bool

	validator
	run func(context.Context, []byte) (any, error)
}

// New returns a tool that calls run. In must be a struct that JSON Schema can
// describe; anything else is a fault in the program, and panics.
func New[In, Out any](name, description string, run func(context.Context, In) (Out, error)) Tool {
	schema, text, err := derive(reflect.TypeFor[In]())
	if err != nil {
		panic(fmt.Sprintf("tool %s: %v", name, err))
	}
	return Tool{
		Spec:      Spec{Name: name, Description: description, Schema: text},
		validator: newValidator(schema, text),
		run: func(ctx context.Context, arguments []byte) (any, error) {
			var in In
			if err := canon.Unmarshal(arguments, &in); err != nil {
				return nil, refusal.Invalid("The arguments cannot be read: %v.", err)
			}
			return run(ctx, in)
		},
	}
}

// Reading returns t, marked as a tool that changes nothing.
func (t Tool) Reading() Tool {
	t.ReadOnly = true
	return t
}

// Check validates arguments and returns them as RFC 8785 JSON. No arguments
// count as {}, and a null as a key left out. A refusal lists every fault.
func (t Tool) Check(arguments []byte) ([]byte, error) {
	if len(bytes.TrimSpace(arguments)) == 0 {
		arguments = []byte("{}")
	}
	var value any
	if err := json.Unmarshal(arguments, &value); err != nil {
		return nil, refusal.Invalid("The arguments are not valid JSON: %v.", err).
			Then("Call %s again with one complete JSON object.", t.Name)
	}
	if value == nil {
		value = map[string]any{}
	}
	if err := t.validate(value); err != nil {
		return nil, err
	}
	return canon.Marshal(value)
}

// Call checks the arguments, runs the tool and returns its result as JSON.
// A refusal is for the caller to act on; any other error is a failure.
func (t Tool) Call(ctx context.Context, arguments []byte) ([]byte, error) {
	checked, err := t.Check(arguments)
	if err != nil {
		return nil, err
	}
	return t.CallChecked(ctx, checked)
}

// CallChecked is Call for arguments that [Tool.Check] returned.
func (t Tool) CallChecked(ctx context.Context, checked []byte) ([]byte, error) {
	out, err := t.run(ctx, checked)
	if err != nil {
		return nil, err
	}
	return json.Marshal(out, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// A Set is the tools that one caller is offered.
type Set []Tool

// Specs returns what the caller is told.
func (s Set) Specs() []Spec {
	specs := make([]Spec, len(s))
	for i, t := range s {
		specs[i] = t.Spec
	}
	return specs
}

// Find returns the named tool, or a refusal that lists those there are.
func (s Set) Find(name string) (Tool, error) {
	names := make([]string, len(s))
	for i, t := range s {
		if t.Name == name {
			return t, nil
		}
		names[i] = t.Name
	}
	return Tool{}, refusal.New(refusal.NotFound, "There is no tool %.64q.", name).Then("The tools are %s.", strings.Join(names, ", "))
}

// Call calls the named tool.
func (s Set) Call(ctx context.Context, name string, arguments []byte) ([]byte, error) {
	t, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	return t.Call(ctx, arguments)
}

// maxListed keeps a refusal small in a model's context.
const maxListed = 20

// Explain returns err as the JSON that a caller is shown: {"error": refusal}.
// The cause of any other failure is left out, since it may hold paths or addresses.
func Explain(err error) []byte {
	shown := refusal.Error{Code: refusal.Internal, Message: "The tool failed, through no fault of the call.", Remedy: "Try again."}
	if e := refusal.As(err); e != nil {
		shown = *e
		shown.Problems = e.Problems[:min(len(e.Problems), maxListed)]
		shown.Changes = e.Changes[:min(len(e.Changes), maxListed)]
	}
	data, _ := json.Marshal(map[string]refusal.Error{"error": shown}, jsontext.AllowInvalidUTF8(true)) // Strings and integers always encode.
	return data
}
