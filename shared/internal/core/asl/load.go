package asl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const maxNameLength = 80

// Load checks a definition and binds each Task state to the task that is keyed
// by its Resource. Whatever is invalid or not implemented is refused, with a
// line for each fault that names the state and the field.
func Load(definition []byte, tasks map[string]Task) (*Machine, error) {
	value, err := decode(definition)
	if err != nil {
		return nil, fmt.Errorf("the definition is not JSON: %w", err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("the definition is not an object")
	}
	// Decoding keeps only one of a repeated key's values, which would hide the other.
	err = new(jsontext.Value(definition).Clone()).Compact(jsontext.AllowDuplicateNames(false))
	if repeated, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("%s: appears twice", strings.Join(slices.Collect(repeated.JSONPointer.Tokens()), "."))
	}

	f := fields{loader: &loader{tasks: tasks, names: map[string]bool{}}, unread: object}
	f.only("Version", "1.0")
	f.only("QueryLanguage", "JSONPath")
	m := &Machine{timeout: f.seconds("TimeoutSeconds", 0), flow: loadFlow(f)}
	if err := errors.Join(f.faults...); err != nil {
		return nil, err
	}
	return m, nil
}

type loader struct {
	tasks  map[string]Task
	names  map[string]bool // of the states so far, at any depth
	faults []error
}

func loadFlow(f fields) flow {
	earlier := len(f.faults)
	f.text("Comment")
	start, _ := f.requiredText("StartAt")
	f.require("States")
	states, _ := take[map[string]any](f, "States", "an object")
	f.close()

	fl := flow{start: start, states: map[string]*state{}}
	for _, name := range slices.Sorted(maps.Keys(states)) {
		if name == "" || utf8.RuneCountInString(name) > maxNameLength {
			f.refuse("States", "the name %q must have 1 to %d characters", name, maxNameLength)
		} else if f.names[name] {
			f.refuse("States", "the name %q is used elsewhere in the machine", name)
		}
		f.names[name] = true
		object, ok := states[name].(map[string]any)
		if !ok {
			f.refuse("States", "%q must be an object", name)
			continue
		}
		fl.states[name] = loadState(f.inState(name, object))
	}
	// A state that was refused may have lost its transitions.
	if len(f.faults) == earlier {
		checkTransitions(f, fl)
	}
	return fl
}

func (l *loader) inState(name string, object map[string]any) fields {
	return fields{loader: l, where: fmt.Sprintf("state %q: ", name), unread: object}
}

// checkTransitions requires that every transition stays within fl, that every
// state can be reached, and that one of them ends the flow.
func checkTransitions(f fields, fl flow) {
	reached, ends := map[string]bool{}, false
	var visit func(from fields, field, name string)
	visit = func(from fields, field, name string) {
		s := fl.states[name]
		if s == nil {
			from.refuse(field, "there is no state %q at this level", name)
			return
		}
		if reached[name] {
			return
		}
		reached[name] = true
		if s.next == "" {
			ends = true
		} else {
			visit(f.inState(name, nil), "Next", s.next)
		}
		for i, c := range s.catchers {
			visit(f.inState(name, nil), fmt.Sprintf("Catch[%d].Next", i), c.next)
		}
	}
	visit(f, "StartAt", fl.start)

	for _, name := range slices.Sorted(maps.Keys(fl.states)) {
		if !reached[name] {
			f.refuse("States", "%q cannot be reached", name)
		}
	}
	if !ends {
		f.refuse("States", "no terminal state can be reached")
	}
}
