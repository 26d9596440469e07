// Package form reads the fields of a YAML or JSON file that a person wrote.
// It records each problem with its line and a remedy, and carries on, so that all are reported together.
package form

import (
	"fmt"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Field is a value and its position. Node is nil if the key was left out.
type Field struct {
	*tree.Node
	// Path is such as items[1].quantity, and Key is what messages call the field.
	Path, Key string
	Line      int
}

// Absent reports whether the field was left out or is null.
func (f Field) Absent() bool { return f.Node == nil || f.Kind == tree.Null }

// Blank reports whether the field is absent or holds only white space.
func (f Field) Blank() bool {
	return f.Absent() || f.Kind == tree.Scalar && strings.TrimSpace(f.Text) == ""
}

// Is reports whether the field holds a value of the given kind.
func (f Field) Is(kind tree.Kind) bool { return f.Node != nil && f.Kind == kind }

// Child returns the field under one of f's keys.
func (f Field) Child(key string, node *tree.Node, line int) Field {
	path := key
	if f.Path != "" {
		path = f.Path + "." + key
	}
	return Field{Node: node, Path: path, Key: key, Line: line}
}

// A Reader reads the fields of one file and collects its problems.
type Reader struct {
	File string
	// Strict is for files that programmers write. Blank text is then a problem instead of
	// counting as absent, keys are compared exactly, and a problem names its key instead of its path.
	Strict bool
	// MaxText is the most bytes that one value may have, or 0 for no limit.
	MaxText int
	// Synonyms maps a word that people use to the keys that they may mean by it, likeliest first.
	Synonyms map[string][]string

	Problems []refusal.Problem
}

// Place returns where a problem with f is reported.
func (r *Reader) Place(f Field) refusal.Place {
	if r.Strict {
		return refusal.Place{File: r.File, Line: max(1, f.Line), Field: f.Key}
	}
	return refusal.Place{File: r.File, Line: f.Line, Field: f.Path}
}

// Report records a problem with f.
func (r *Reader) Report(f Field, message, remedy string) {
	r.Problems = append(r.Problems, refusal.Problem{Place: r.Place(f), Message: message, Remedy: remedy})
}

func (r *Reader) omitted(f Field) bool { return f.Absent() || !r.Strict && f.Blank() }

// Text returns a single value without the space around it, or "" if it is absent or has a problem.
func (r *Reader) Text(f Field) string {
	switch {
	case r.omitted(f):
	case f.Blank():
		r.Report(f, "The "+f.Key+" is blank.", "Fill it in, or remove it.")
	case f.Kind != tree.Scalar:
		r.Report(f, "The "+f.Key+" must be a single value.", "Write one, in quotes if it holds a colon or a bracket.")
	case r.MaxText > 0 && len(f.Text) > r.MaxText:
		r.Report(f, "The "+f.Key+" is longer than the limit of "+words.Count(r.MaxText, "byte")+".", "Shorten it.")
	default:
		return strings.TrimSpace(f.Text)
	}
	return ""
}

// Parse converts a field's text with read. It returns false if the field is absent or has a problem.
func Parse[T any](r *Reader, f Field, read func(string) (T, *value.Fault)) (zero T, ok bool) {
	written := r.Text(f)
	if written == "" {
		return zero, false
	}
	v, fault := read(written)
	if fault != nil {
		r.Report(f, fault.Say(f.Key, written), fault.Remedy)
		return zero, false
	}
	return v, true
}

// List returns a list's entries, which messages call noun. A single value counts as a list of one.
func (r *Reader) List(f Field, noun string) []Field {
	if r.omitted(f) {
		return nil
	}
	if f.Kind != tree.List {
		return []Field{f}
	}
	entries := make([]Field, len(f.Items))
	for i, node := range f.Items {
		entries[i] = Field{Node: node, Path: fmt.Sprintf("%s[%d]", f.Path, i), Key: noun, Line: node.Line}
	}
	return entries
}
